//! Footnotes and link definitions, and the places that use them. They work only within one note.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use itertools::Itertools;
use protocol::text::fold_name;
use pulldown_cmark::{Event, LinkType, Parser, Tag};

use crate::frontmatter::body_start;
use crate::lines::{filled_lines, line_start, next_line, slice, without_lone_returns};
use crate::structure::PARSER_OPTIONS;

/// Each list is in the order of the text.
pub struct Definitions {
    pub all: Vec<Definition>,
    pub uses: Vec<Use>,
}

pub struct Definition {
    /// The [`key_of`] its label, which starts with `^` for a footnote.
    pub key: String,
    /// From its `[` to the end of its last line.
    pub range: Range<usize>,
    /// The bytes that spell its label, without a footnote's `^`.
    pub label: Range<usize>,
    /// It is in no quote or list, so its lines can go without harm.
    pub stands_alone: bool,
}

pub struct Use {
    pub key: String,
    /// The bytes that spell its label. They are none where the link's text is its label.
    pub label: Range<usize>,
    /// It is written as `[text]`, so another label needs brackets of its own.
    pub is_shortcut: bool,
}

pub fn key_of(label: &str) -> String {
    fold_name(label).split_whitespace().join(" ")
}

impl Definitions {
    pub fn of(text: &str) -> Self {
        let text = &*without_lone_returns(text);
        let start = body_start(text);
        let placed = |range: &Range<usize>| start + range.start..start + range.end;
        let mut all = Vec::new();
        let mut uses = Vec::new();
        let parser = Parser::new_ext(slice(text, start..text.len()), PARSER_OPTIONS);
        let mut events = parser.into_offset_iter();
        for (event, range) in events.by_ref() {
            let range = placed(&range);
            match event {
                Event::FootnoteReference(label) => uses.push(Use {
                    key: key_of(&format!("^{label}")),
                    label: range.start + "[^".len()..range.end - 1,
                    is_shortcut: false,
                }),
                Event::Start(Tag::FootnoteDefinition(label)) => {
                    all.extend(Definition::at(text, range, &format!("^{label}")));
                }
                Event::Start(
                    Tag::Link { link_type, id, .. } | Tag::Image { link_type, id, .. },
                ) => {
                    uses.extend(Use::of_link(text, range, link_type, &id));
                }
                _ => {}
            }
        }
        for (label, definition) in events.reference_definitions().iter() {
            all.extend(Definition::at(text, placed(&definition.span), label));
        }
        all.sort_by_key(|definition| definition.range.start);
        // The parser lets a footnote reach over the link definitions that follow it.
        for next in 1..all.len() {
            let limit = line_start(text, all[next].range.start);
            let earlier = &mut all[next - 1].range;
            if starts_unindented(text, limit) && earlier.start < limit && limit < earlier.end {
                earlier.end = filled_lines(text, earlier.start..limit).end;
            }
        }
        uses.sort_by_key(|used| used.label.start);
        Self { all, uses }
    }

    /// The keys that the `wanted` part of the text needs, also by way of other footnotes. A
    /// definition that nothing uses counts as text.
    pub fn needed_by(&self, wanted: impl Fn(usize) -> bool) -> HashSet<&str> {
        let used: HashSet<&str> = self.uses.iter().map(|used| &*used.key).collect();
        let mut pending = Vec::new();
        for definition in &self.all {
            if !used.contains(&*definition.key) && wanted(definition.range.start) {
                pending.push(&*definition.key);
            }
        }
        let mut inner = HashMap::<&str, Vec<&str>>::new();
        for used in &self.uses {
            match self.around(used.label.start) {
                Some(definition) => inner.entry(&definition.key).or_default().push(&used.key),
                None if wanted(used.label.start) => pending.push(&used.key),
                None => {}
            }
        }
        let mut needed = HashSet::new();
        while let Some(key) = pending.pop() {
            if needed.insert(key) {
                pending.extend(inner.remove(key).unwrap_or_default());
            }
        }
        needed
    }

    fn around(&self, offset: usize) -> Option<&Definition> {
        let passed = self.all.partition_point(|it| it.range.start <= offset);
        let last = self.all[..passed].last()?;
        last.range.contains(&offset).then_some(last)
    }
}

/// A definition that is not indented is no part of the footnote above it.
fn starts_unindented(text: &str, start: usize) -> bool {
    slice(text, start..text.len()).starts_with('[')
}

impl Definition {
    fn at(text: &str, range: Range<usize>, label: &str) -> Option<Self> {
        let written = slice(text, range.clone());
        let start = range.start + written.find('[')?;
        let label_end = range.start + written.find("]:")?;
        let last_character = range.start + written.trim_ascii_end().len() - 1;
        let opening = if label.starts_with('^') { "[^" } else { "[" };
        Some(Self {
            key: key_of(label),
            range: start..next_line(text, last_character),
            label: start + opening.len()..label_end,
            stands_alone: slice(text, line_start(text, start)..start)
                .trim()
                .is_empty(),
        })
    }

    pub fn is_footnote(&self) -> bool {
        self.key.starts_with('^')
    }
}

impl Use {
    /// None for a link that needs no definition.
    fn of_link(text: &str, range: Range<usize>, kind: LinkType, label: &str) -> Option<Self> {
        let written = slice(text, range.clone());
        let after = slice(text, range.end..text.len());
        let is_wikilink = slice(text, 0..range.start).ends_with('[') && after.starts_with(']');
        let label_range = match kind {
            LinkType::Reference => range.start + written.rfind('[')? + 1..range.end - 1,
            LinkType::Collapsed if written.ends_with("[]") => range.end - 1..range.end - 1,
            LinkType::Collapsed => range.end + 1..range.end + 1,
            LinkType::Shortcut if !is_wikilink => range.end..range.end,
            _ => return None,
        };
        Some(Self {
            key: key_of(label),
            label: label_range,
            is_shortcut: kind == LinkType::Shortcut,
        })
    }
}
