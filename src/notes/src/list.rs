//! A note's lists: adding items in a list's own style, and taking one item out.

use std::ops::Range;

use itertools::Itertools;
use protocol::Result;
use pulldown_cmark::{Event, Parser, Tag, TagEnd};

use crate::decoration::without_decoration;
use crate::edit::{Placed, append, is_board};
use crate::frontmatter::body_start;
use crate::lines::{
    filled_lines, line_start, lines, next_line, slice, splice, without_lone_returns,
};
use crate::parts::{BlockKind, Heading, TopBlock};
use crate::structure::Structure;
use crate::target;
use crate::tasks::{after_bullet, checkbox};

/// New items don't belong under these headings.
const FINISHED_SECTIONS: [&str; 6] = [
    "done",
    "completed",
    "finished",
    "bought",
    "archive",
    "archived",
];

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ListItem {
    /// Its first line, without the bullet and the box.
    pub text: String,
    /// It has a box that isn't empty.
    pub is_ticked: bool,
    /// The heading that it stands under.
    pub heading: Option<String>,
    /// Other items stand below it.
    pub has_children: bool,
    /// Its whole lines, with those of its children.
    lines: Range<usize>,
}

impl ListItem {
    /// Whether it stands in the heading's section, at any depth.
    pub fn is_in(&self, heading: &Heading) -> bool {
        heading.section.contains(&self.lines.start)
    }

    /// `note` without this item.
    pub fn removed_from(&self, note: &str) -> String {
        splice(note, [(self.lines.clone(), "")])
    }
}

/// The items at every depth. Code and comments hold none.
pub fn list_items(text: &str) -> Vec<ListItem> {
    let structure = Structure::read(text, body_start(text));
    let mut items = Vec::new();
    for block in &structure.found.top_blocks {
        if matches!(block.kind, BlockKind::List | BlockKind::Quote) {
            let heading = structure.heading_above(block.range.start);
            for (_, mut item) in items_of(text, block) {
                item.heading = heading.map(|heading| heading.text.clone());
                items.push(item);
            }
        }
    }
    items.retain(|item| !item.text.is_empty() && !structure.is_in_comment(item.lines.start));
    items
}

/// A line's text without its bullet and box, if it has them.
pub fn without_list_marker(line: &str) -> &str {
    let line = line.trim();
    let text = after_bullet(line).unwrap_or(line);
    checkbox(text).map_or(text, |(_, rest)| rest.trim())
}

/// Each item of a block, with its depth from 0.
fn items_of(text: &str, block: &TopBlock) -> Vec<(usize, ListItem)> {
    let source = without_lone_returns(slice(text, block.range.clone()));
    let mut items: Vec<(usize, ListItem)> = Vec::new();
    let mut open: Vec<usize> = Vec::new();
    for (event, range) in Parser::new(&source).into_offset_iter() {
        match event {
            Event::Start(Tag::Item) => {
                if let Some((_, parent)) = open.last().and_then(|at| items.get_mut(*at)) {
                    parent.has_children = true;
                }
                // The parser's range may reach into the indentation of the lines around the item.
                let spelled = slice(&source, range.clone());
                let from_bullet = spelled.trim_start_matches([' ', '\t', '\r', '\n', '>']);
                let bullet = block.range.start + range.end - from_bullet.len();
                let filled = from_bullet.trim_end_matches([' ', '\t', '\r', '\n', '>']);
                let first_line = lines(from_bullet).next().unwrap_or_default();
                let status = after_bullet(first_line).and_then(checkbox);
                let end = next_line(text, bullet + filled.len());
                let item = ListItem {
                    text: without_list_marker(first_line).to_owned(),
                    is_ticked: status.is_some_and(|(status, _)| status != ' '),
                    heading: None,
                    has_children: false,
                    lines: line_start(text, bullet)..end,
                };
                items.push((open.len(), item));
                open.push(items.len() - 1);
            }
            Event::End(TagEnd::Item) => {
                open.pop();
            }
            _ => {}
        }
    }
    items
}

/// Where new items would go in a note or a section.
#[derive(Debug)]
pub enum ListPlace {
    List(List),
    /// Nothing is written there yet. The marker is that of the note's other lists, if it has any.
    Empty {
        marker: Option<Marker>,
    },
    /// It holds text that is no list.
    Prose,
}

#[derive(Debug)]
pub struct List {
    marker: Marker,
    end: usize,
    heading: Option<String>,
}

/// How a list's items start.
#[derive(Debug, Clone)]
pub struct Marker {
    indent: String,
    /// The number of the last item, in a numbered list.
    number: Option<u64>,
    /// The bullet, or what follows the number.
    sign: char,
    has_box: bool,
}

impl ListPlace {
    /// Without a `section`, the note's last section counts that isn't for finished items.
    pub fn find(text: &str, section: Option<&Heading>) -> Self {
        let start = body_start(text);
        let structure = Structure::read(text, start);
        let headings = &structure.found.headings;
        let section = section.or_else(|| open_headings(headings).pop());
        let from = section.map_or(start, |section| section.body_start);
        let mut starts = headings.iter().map(|heading| heading.section.start);
        let to = starts.find(|next| *next >= from).unwrap_or(text.len());

        let is_text = |block: &&TopBlock| {
            !matches!(block.kind, BlockKind::Rule | BlockKind::Comment)
                && !block.kind.is_definition()
                && !structure.is_in_comment(block.range.start)
        };
        let all_blocks = structure.found.top_blocks.iter().filter(is_text);
        let blocks: Vec<&TopBlock> = all_blocks
            .clone()
            .filter(|block| (from..to).contains(&block.range.start))
            .collect();
        if blocks.is_empty() {
            let mut lists = all_blocks.filter(|block| block.kind == BlockKind::List);
            let marker = lists.next_back().and_then(|list| Marker::of(text, list));
            return Self::Empty {
                marker: marker.map(Marker::for_new_list),
            };
        }
        let Some(list) = blocks.iter().rfind(|block| block.kind == BlockKind::List) else {
            return Self::Prose;
        };
        let line_count = |range: &Range<usize>| lines(slice(text, range.clone())).count();
        let blocks_after = blocks
            .iter()
            .filter(|block| block.range.start >= list.range.end);
        let lines_after: usize = blocks_after.map(|block| line_count(&block.range)).sum();
        match Marker::of(text, list) {
            Some(marker) if lines_after < line_count(&list.range) => Self::List(List {
                marker,
                end: filled_lines(text, list.range.clone()).end,
                heading: section.map(|section| section.text.clone()),
            }),
            _ => Self::Prose,
        }
    }
}

/// Adds `items` to the list of a section, or of the note. Where there is no list, they start one.
pub fn add_items(text: &str, heading: Option<&str>, items: &[&str]) -> Result<Placed> {
    if is_board(text) {
        // `append` knows which lane is meant.
        return append(text, heading, &Marker::dash(true).lines(items));
    }
    let structure = Structure::read(text, body_start(text));
    let headings = &structure.found.headings;
    let section = match heading {
        Some(heading) => Some(target::heading(headings, text, heading)?),
        None => None,
    };
    let marker = match ListPlace::find(text, section) {
        ListPlace::List(list) => return Ok(list.add(text, items)),
        ListPlace::Empty { marker } => marker,
        ListPlace::Prose => match List::last_in(text, &structure, section) {
            Some(list) => return Ok(list.add(text, items)),
            None => None,
        },
    };
    let mut heading = heading;
    let open = open_headings(headings).pop();
    if heading.is_none() && open != headings.last() {
        heading = open.map(|heading| heading.text.as_str());
    }
    let marker = marker.unwrap_or_else(|| Marker::dash(false));
    append(text, heading, &marker.lines(items))
}

/// Those that are not for finished items, nor in the section of one that is.
fn open_headings(headings: &[Heading]) -> Vec<&Heading> {
    let mut open = Vec::new();
    let mut finished_until = 0;
    for heading in headings {
        if FINISHED_SECTIONS.contains(&without_decoration(&heading.text).as_str()) {
            // A whole note may be called "Archive".
            let is_title = heading.level == 1 && headings.first() == Some(heading);
            if !is_title {
                finished_until = heading.section.end.max(finished_until);
            }
        } else if heading.section.start >= finished_until {
            open.push(heading);
        }
    }
    open
}

impl List {
    /// The last list right under `section`, whatever follows it. Without a section, the note's last
    /// list that isn't of finished items.
    fn last_in(text: &str, structure: &Structure, section: Option<&Heading>) -> Option<Self> {
        let open = open_headings(&structure.found.headings);
        let is_open = |heading: &Heading| {
            let found = open.binary_search_by_key(&heading.body_start, |it| it.body_start);
            found.is_ok()
        };
        let is_meant = |block: &&TopBlock| {
            let is_in_reach = match (section, structure.heading_above(block.range.start)) {
                (Some(section), Some(above)) => above.body_start == section.body_start,
                (Some(_), None) => false,
                (None, above) => above.is_none_or(is_open),
            };
            block.kind == BlockKind::List
                && is_in_reach
                && !structure.is_in_comment(block.range.start)
        };
        let list = structure.found.top_blocks.iter().rfind(is_meant)?;
        let above = structure.heading_above(list.range.start);
        Some(Self {
            marker: Marker::of(text, list)?,
            end: filled_lines(text, list.range.clone()).end,
            heading: above.map(|heading| heading.text.clone()),
        })
    }

    /// `note` is the text in which the list was found.
    pub fn add(&self, note: &str, items: &[&str]) -> Placed {
        let before = slice(note, 0..self.end);
        let placed = Placed::at_end(before, &self.marker.lines(items));
        Placed {
            text: placed.text + slice(note, self.end..note.len()),
            heading: self.heading.clone(),
            warnings: placed.warnings,
        }
    }
}

impl Marker {
    pub fn dash(has_box: bool) -> Self {
        Self {
            indent: String::new(),
            number: None,
            sign: '-',
            has_box,
        }
    }

    /// That of the list's last item at the top level.
    fn of(text: &str, list: &TopBlock) -> Option<Self> {
        let items = items_of(text, list);
        let (_, last) = items.iter().rfind(|(depth, _)| *depth == 0)?;
        let line = lines(slice(text, last.lines.clone())).next()?;
        let from_bullet = line.trim_start();
        let from_sign = from_bullet.trim_start_matches(|c: char| c.is_ascii_digit());
        Some(Self {
            indent: line.strip_suffix(from_bullet)?.to_owned(),
            number: from_bullet.strip_suffix(from_sign)?.parse().ok(),
            sign: from_sign.chars().next()?,
            has_box: after_bullet(from_bullet).and_then(checkbox).is_some(),
        })
    }

    fn for_new_list(self) -> Self {
        Self {
            number: self.number.map(|_| 0),
            ..self
        }
    }

    /// An item that comes with a box keeps it. Its further lines are indented, to stay in it.
    pub fn lines(&self, items: &[&str]) -> String {
        let mut added = Vec::new();
        for (count, item) in (1..).zip(items) {
            let number = match self.number {
                Some(last) => (last + count).to_string(),
                None => String::new(),
            };
            // A number is a marker only if it counts the items, and not in "3. Mai".
            let counts = |own: u64| {
                let is_next = self.number.is_some_and(|last| own == last + count);
                let is_among_others = items.len() > 1 || self.number.is_some();
                is_next || (is_among_others && (own == count || own == 1))
            };
            let digits = item.split(|c: char| !c.is_ascii_digit()).next();
            let own_number = digits.and_then(|digits| digits.parse().ok());
            let text = match after_bullet(item) {
                Some(text) if own_number.is_none_or(counts) => text,
                _ => item,
            };
            let needs_box = self.has_box && checkbox(text).is_none();
            let open_box = if needs_box { "[ ] " } else { "" };
            let Self { indent, sign, .. } = self;
            let start = format!("{indent}{number}{sign} ");
            let line_break = format!("\n{}", " ".repeat(start.len()));
            let mut filled = text.lines().filter(|line| !line.trim().is_empty());
            added.push(format!("{start}{open_box}{}", filled.join(&line_break)));
        }
        added.join("\n")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn added(note: &str) -> Option<String> {
        match ListPlace::find(note, None) {
            ListPlace::List(list) => Some(list.add(note, &["x", "- y"]).text),
            _ => None,
        }
    }

    #[test]
    fn items_get_the_marker_of_their_list() {
        for (note, wanted) in [
            ("* a\n", "* a\n* x\n* y\n"),
            ("- [x] a\n\t- b", "- [x] a\n\t- b\n- [ ] x\n- [ ] y"),
            ("\u{feff}9) a\r\n", "\u{feff}9) a\r\n10) x\r\n11) y\r\n"),
            ("- a\n- b\n\nBags!\n", "- a\n- b\n- x\n- y\n\nBags!\n"),
            ("- a\n## Done\n- b\n", "- a\n- x\n- y\n## Done\n- b\n"),
        ] {
            assert_eq!(added(note).as_deref(), Some(wanted), "{note:?}");
        }
    }

    #[test]
    fn prose_code_and_comments_are_no_lists() {
        for note in ["a", "- a\n\nb\n", "```\n- a\n```\n", "%%\n\n- a\n\n%%\n"] {
            assert_eq!(added(note), None, "{note:?}");
        }
    }

    #[test]
    fn only_the_lines_of_the_item_go() {
        for (note, wanted) in [
            ("- a\n- [ ] x\n  more\n- b\n", "- a\n- b\n"),
            ("- a\r\n\t- x\r\n\t- b\r\n", "- a\r\n\t- b\r\n"),
            ("> - x\n>\n> - b\n", ">\n> - b\n"),
            ("\u{feff}- x\n\nText", "\u{feff}\nText"),
        ] {
            let items = list_items(note);
            let item = items.iter().find(|item| item.text == "x").unwrap();
            assert_eq!(item.removed_from(note), wanted, "{note:?}");
        }
    }
}
