//! Text that goes from one note to another: a section to a new note, or a whole note into another.

mod definitions;
mod merge;
mod redirects;
mod split;

use std::cmp::Reverse;
use std::ops::Range;

use protocol::{Error, Hint, Result, VaultPath};

pub use self::redirects::{Holder, Redirects};
use crate::frontmatter::body_start;
use crate::lines::{LINE_ENDS, slice, splice};
use crate::resolve::Resolver;
use crate::structure::Structure;

#[derive(Debug, Clone)]
pub struct Transfer {
    pub from: VaultPath,
    pub to: VaultPath,
    /// The section that goes. Without it all goes, and `from` is no more.
    pub heading: Option<String>,
}

/// The two notes afterwards, and where the links to the first now lead.
pub struct Transferred {
    /// None after a merge.
    pub source: Option<String>,
    pub destination: String,
    pub redirects: Redirects,
}

impl Transfer {
    /// `others` are the files that may link to `source`. `files` resolves their links to it, and
    /// all links of `source`. It holds both notes.
    pub fn carry_out(
        &self,
        source: &Holder,
        destination: &Holder,
        others: &[Holder],
        files: &Resolver,
    ) -> Result<Transferred> {
        match &self.heading {
            Some(heading) => split::split(self, source, heading, files),
            None => merge::merge(self, source, destination, others, files),
        }
    }
}

/// Replacements in one text. An edit inside another is void.
struct Edits(Vec<(Range<usize>, String)>);

impl Edits {
    fn new(mut edits: Vec<(Range<usize>, String)>) -> Self {
        edits.sort_by_key(|(range, _)| (range.start, Reverse(range.end)));
        Self(edits)
    }

    /// This part of `text`, with the edits that lie in it.
    fn apply(&self, text: &str, part: Range<usize>) -> String {
        let first = self
            .0
            .partition_point(|(range, _)| range.start < part.start);
        let inside = self.0[first..]
            .iter()
            .take_while(|(range, _)| range.start <= part.end)
            .filter(|(range, _)| range.end <= part.end)
            .map(|(range, new)| (range.start - part.start..range.end - part.start, new));
        splice(slice(text, part.clone()), inside)
    }
}

/// Refuses a board or a drawing, whose plugin drops any text that is not in its own form.
fn plain_structure(note: &Holder) -> Result<Structure> {
    let structure = Structure::read(note.text, body_start(note.text));
    if structure.plugin_block < note.text.len() {
        let why = format!(
            "\"{}\" is a board or a drawing, which can't be split or merged.",
            note.path
        );
        return Err(Error::invalid(why).hint(Hint::ChangeWithEdit));
    }
    Ok(structure)
}

/// Ends the last line of `text` and leaves one empty line after it, so that a new block can start.
fn end_block(text: &mut String, line_end: &str) {
    if text[body_start(text)..].trim_ascii().is_empty() {
        if body_start(text) == text.len() && text.trim_ascii_end().ends_with("---") {
            end_line(text, line_end);
        }
        return;
    }
    end_line(text, line_end);
    let last_line = text.strip_suffix(line_end).unwrap_or(text);
    if !last_line.trim_end_matches([' ', '\t']).ends_with(LINE_ENDS) {
        text.push_str(line_end);
    }
}

fn end_line(text: &mut String, line_end: &str) {
    if !text.ends_with(LINE_ENDS) {
        text.push_str(line_end);
    }
}
