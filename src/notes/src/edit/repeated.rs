//! New text that starts with the heading that it is meant to go under.

use crate::lines::{filled_lines, slice};
use crate::parts::{BlockKind, Heading};
use crate::structure::Structure;
use crate::target;

/// New text whose first block is a heading.
pub struct Headed<'a> {
    heading: Heading,
    /// The text below the heading.
    pub rest: &'a str,
    is_one_section: bool,
}

impl<'a> Headed<'a> {
    pub fn of(content: &'a str) -> Option<Self> {
        let found = Structure::read(content, 0).found;
        if found.top_blocks.first()?.kind != BlockKind::Heading {
            return None;
        }
        let mut headings = found.headings.into_iter();
        let heading = headings.next()?;
        let is_one_section = headings.all(|later| later.level > heading.level);
        let start = filled_lines(content, heading.body_start..content.len()).start;
        Some(Self {
            heading,
            rest: slice(content, start..content.len()),
            is_one_section,
        })
    }

    pub fn repeats(&self, section: &Heading) -> bool {
        target::has_heading(std::slice::from_ref(section), &self.heading.text)
    }

    /// Whether a request that sends `name` would find this heading.
    pub fn is_named(&self, name: &str) -> bool {
        target::has_heading(std::slice::from_ref(&self.heading), name)
    }

    /// The note's one section of this name and level, if the new one would stand beside it at the
    /// note's end.
    pub fn twin_in<'h>(&self, headings: &'h [Heading], text: &str) -> Option<&'h Heading> {
        let level = self.heading.level;
        let name = format!("{} {}", "#".repeat(level.into()), self.heading.text);
        let twin = target::heading(headings, text, &name).ok()?;
        let has_other_parent = headings
            .iter()
            .any(|other| other.level < level && other.section.start > twin.section.start);
        (self.is_one_section && twin.level == level && !has_other_parent).then_some(twin)
    }
}
