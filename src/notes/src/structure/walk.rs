//! One walk over the Markdown parser's events.

use std::ops::Range;

use pulldown_cmark::{Event, LinkType, Tag, TagEnd};

use super::block_id::{self, Container};
use super::found::Collected;
use crate::lines::{filled_lines, line_start, lines, next_line, slice};
use crate::link::Link;
use crate::parts::{BlockKind, Heading, TopBlock};

#[derive(Default)]
pub struct Walk<'a> {
    text: &'a str,
    found: Collected,
    open: Vec<Container>,
    /// The top-level block that ended last.
    previous: Option<Range<usize>>,
    /// The top-level blocks that are found reach this far.
    covered: usize,
    /// The last piece ended inside a block.
    block_goes_on: bool,
    /// The inline content since a block last began or ended.
    run: Option<Range<usize>>,
    /// The destination of each open link that spells its own.
    urls: Vec<Option<String>>,
    /// A link's text reaches at least this far.
    label_end: usize,
    follows_markup: bool,
}

impl<'a> Walk<'a> {
    pub fn new(text: &'a str, start: usize, found: Collected) -> Self {
        Self {
            text,
            found,
            covered: start,
            ..Self::default()
        }
    }

    pub fn finish(mut self, end: usize) -> Collected {
        self.cover_to(end);
        self.found
    }

    /// Whether a new parse that starts with this tag's line reads it alike.
    pub fn can_resume_at(&self, tag: &Tag) -> bool {
        match self.open.as_slice() {
            [] => !matches!(tag, Tag::List(_)),
            [_list] => matches!(tag, Tag::Item),
            _ => false,
        }
    }

    /// The next event will be the first of another piece.
    pub fn pause(&mut self) {
        if let Some(list) = self.open.last() {
            if list.previous.is_some() {
                self.end_block();
                self.block_goes_on = true;
            }
            self.open.clear();
        }
    }

    /// The next piece starts with the rest of the block that ended last.
    pub fn continue_block(&mut self) {
        self.block_goes_on = true;
    }

    pub fn link_definition(&mut self, range: Range<usize>, url: &str) {
        if let Some(label_length) = slice(self.text, range.clone()).find("]:") {
            let after_label = range.start + label_length + "]:".len();
            let link = Link::markdown(self.text, range.clone(), after_label, url);
            self.found.links.extend(link);
        }
        self.found.markup.push(range);
    }

    pub fn take(&mut self, event: Event, range: Range<usize>) {
        let is_plain = matches!(
            event,
            Event::Text(_) | Event::Start(Tag::Link { .. } | Tag::Image { .. })
        );
        if self.follows_markup
            && matches!(event, Event::Text(_))
            && slice(self.text, range.clone()).starts_with('#')
        {
            self.found.hashes_after_markup.push(range.start);
        }
        self.follows_markup = !is_plain;
        match event {
            Event::Start(
                Tag::Link {
                    link_type,
                    dest_url,
                    ..
                }
                | Tag::Image {
                    link_type,
                    dest_url,
                    ..
                },
            ) => {
                let spells_its_url = link_type == LinkType::Inline;
                self.urls
                    .push(spells_its_url.then(|| dest_url.into_string()));
                self.extend_run(range.start..range.start);
            }
            Event::End(TagEnd::Link | TagEnd::Image) => self.end_link(range),
            Event::Start(Tag::Emphasis | Tag::Strong) => self.extend_run(range.start..range.start),
            Event::End(TagEnd::Emphasis | TagEnd::Strong) => {
                if slice(self.text, range.clone()).ends_with('_') {
                    self.found.closing_underscores.push(self.label_end);
                }
                self.extend_run(range);
            }
            Event::Start(tag) => self.begin_block(tag.to_end(), range),
            Event::End(_) => self.end_block(),
            Event::Rule => {
                self.end_run();
                self.block_ended(BlockKind::Rule, range);
            }
            Event::InlineMath(_) if !is_formula(self.text, &range) => self.extend_run(range),
            Event::Code(_) | Event::InlineMath(_) | Event::DisplayMath(_) => {
                self.found.code.push(range.clone());
                self.extend_run(range);
            }
            Event::InlineHtml(_) => {
                self.html(range.clone());
                self.extend_run(range);
            }
            _ => self.extend_run(range),
        }
    }

    fn extend_run(&mut self, range: Range<usize>) {
        self.label_end = range.end;
        self.run.get_or_insert(range.clone()).end = range.end;
    }

    fn end_link(&mut self, range: Range<usize>) {
        let after = slice(self.text, self.label_end..range.end)
            .find("](")
            .map(|at| self.label_end + at + 2);
        if let (Some(url), Some(after)) = (self.urls.pop().flatten(), after) {
            self.found
                .links
                .extend(Link::markdown(self.text, range.clone(), after, &url));
            self.found.markup.push(after..range.end);
        }
        self.extend_run(range);
    }

    fn html(&mut self, range: Range<usize>) {
        let mut rest = slice(self.text, range.clone());
        if ["<pre", "<script", "<style"]
            .iter()
            .any(|tag| rest.trim_start().starts_with(tag))
        {
            self.found.code.push(range.clone());
        }
        while let Some((_, comment)) = rest.split_once("<!--") {
            rest = comment.split_once("-->").map_or("", |(_, rest)| rest);
            self.found
                .code
                .push(range.end - comment.len()..range.end - rest.len());
        }
        self.found.markup.push(range);
    }

    fn begin_block(&mut self, kind: TagEnd, mut range: Range<usize>) {
        self.end_run();
        match kind {
            TagEnd::CodeBlock => self.found.code.push(range.clone()),
            TagEnd::HtmlBlock => self.html(range.clone()),
            TagEnd::Item => {
                // After a tab, the parser starts an item before its bullet.
                let item = slice(self.text, range.clone())
                    .trim_start_matches([' ', '\t', '\r', '\n', '>']);
                range.start = range.end - item.len();
                let has_box = item
                    .split_ascii_whitespace()
                    .nth(1)
                    .is_some_and(|word| word.starts_with('['));
                if has_box {
                    self.found.items.push(range.clone());
                }
            }
            _ => {}
        }
        self.open.push(Container {
            kind,
            range,
            previous: None,
        });
    }

    fn end_block(&mut self) {
        let content = self.run.clone();
        self.end_run();
        let Some(Container {
            kind,
            mut range,
            previous,
        }) = self.open.pop()
        else {
            return;
        };
        // The parser lets a list reach over the link definitions that follow it.
        if let (TagEnd::List(_), Some(last_item)) = (kind, previous) {
            range.end = last_item.end;
        }
        let kind = match kind {
            TagEnd::Heading(level) if self.open.is_empty() => {
                self.heading(level as u8, &range, content.unwrap_or(range.end..range.end))
            }
            TagEnd::List(_) => BlockKind::List,
            TagEnd::BlockQuote(_) => BlockKind::Quote,
            TagEnd::Table => BlockKind::Table,
            TagEnd::CodeBlock => BlockKind::Code,
            TagEnd::HtmlBlock => BlockKind::Html,
            TagEnd::FootnoteDefinition => BlockKind::Footnote,
            _ => BlockKind::Paragraph,
        };
        self.block_ended(kind, range);
    }

    fn block_ended(&mut self, mut kind: BlockKind, mut range: Range<usize>) {
        if let Some(parent) = self.open.last_mut() {
            parent.previous = Some(range);
            return;
        }
        if std::mem::take(&mut self.block_goes_on)
            && let Some(first_part) = self.found.top_blocks.pop()
            && let Some(previous) = self.previous.take()
        {
            kind = first_part.kind;
            range.start = previous.start;
            self.covered = first_part.range.start;
        }
        let start = line_start(self.text, range.start).max(self.covered);
        // A block's range may reach into the indentation of the next one.
        let last_character = slice(self.text, 0..range.end)
            .trim_ascii_end()
            .len()
            .saturating_sub(1);
        let lines = filled_lines(self.text, start..next_line(self.text, last_character));
        self.cover_to(lines.start);
        self.covered = lines.end;
        self.found.top_blocks.push(TopBlock { kind, range: lines });
        self.previous = Some(range);
    }

    /// The parser has no event for link definitions: they are the lines between its blocks.
    fn cover_to(&mut self, offset: usize) {
        let range = filled_lines(self.text, self.covered..offset);
        if !range.is_empty() {
            let kind = BlockKind::LinkDefinitions;
            self.found.top_blocks.push(TopBlock { kind, range });
        }
    }

    fn heading(&mut self, level: u8, range: &Range<usize>, mut content: Range<usize>) -> BlockKind {
        // The parser leaves the backslash of a leading escape out of the text's range.
        if !content.is_empty() && slice(self.text, 0..content.start).ends_with('\\') {
            content.start -= 1;
        }
        let words = lines(slice(self.text, content.clone()))
            .map(str::trim)
            .collect::<Vec<_>>()
            .join(" ");
        // A line of `=` or `-` in a formula underlines nothing.
        if words.starts_with("$$") && words.matches("$$").count() == 1 {
            return BlockKind::Paragraph;
        }
        let section =
            line_start(self.text, range.start)..next_line(self.text, range.end.saturating_sub(1));
        self.found.headings.push(Heading {
            level,
            text: words,
            body_start: section.end,
            section,
            text_range: content,
        });
        BlockKind::Heading
    }

    fn end_run(&mut self) {
        if let Some(run) = self.run.take() {
            let block = block_id::marked_by(self.text, run, &self.open, self.previous.as_ref());
            self.found.blocks.extend(block);
        }
    }
}

/// Two prices, or two wikilinks with a `$` in their names, enclose no formula.
fn is_formula(text: &str, range: &Range<usize>) -> bool {
    let before_a_link = slice(text, range.clone())
        .split("[[")
        .next()
        .unwrap_or_default();
    let next_byte = text.as_bytes().get(range.end);
    let ends_at_a_price = next_byte.is_some_and(u8::is_ascii_digit);
    !before_a_link.contains("]]") && !ends_at_a_price
}
