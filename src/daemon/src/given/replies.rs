//! The text of notes in a reply. It is found by the reply's shape, so that it holds for every
//! reading action.

use std::borrow::Cow;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use protocol::{FileKind, Revision, VaultPath};
use serde_json::Value;

use super::text::{Extent, GivenText};

/// One object of a reply that names a file: the reply itself, or a row of one of its lists.
pub struct Excerpt<'a> {
    pub path: VaultPath,
    row: &'a Value,
}

const TEXT_FIELDS: [&str; 5] = ["content", "snippet", "text", "headings", "properties"];

pub fn excerpts(reply: &Value) -> impl Iterator<Item = Excerpt<'_>> {
    let values = reply
        .as_object()
        .into_iter()
        .flat_map(|reply| reply.values());
    let rows = values.filter_map(Value::as_array).flatten();
    std::iter::once(reply).chain(rows).filter_map(Excerpt::of)
}

impl<'a> Excerpt<'a> {
    fn of(row: &'a Value) -> Option<Self> {
        let path = VaultPath::parse(row["path"].as_str()?).ok()?;
        let has_text = TEXT_FIELDS.iter().any(|field| !row[field].is_null());
        // No change replaces a document's text.
        if !has_text || path.kind().is_extracted() {
            return None;
        }
        Some(Self { path, row })
    }

    pub fn add_to(&self, given: &mut GivenText) {
        let revision = self
            .text("revision")
            .and_then(|revision| revision.parse::<Revision>().ok());
        let place = revision.zip(self.number("offset"));
        if let Some(content) = self.text("content")
            && let Some((revision, offset)) = place
        {
            given.add_piece(
                revision,
                offset,
                &self.decoded(content),
                self.number("bytes"),
            );
        } else if let Some(content) = self.text("content")
            && let Some(revision) = revision
            && let Some(is_complete) = self.row["complete"].as_bool()
        {
            // A `read` of several notes gives each from its start.
            let file_bytes = is_complete.then_some(content.len());
            given.add_piece(revision, 0, content.as_bytes(), file_bytes);
        } else if let Some(snippet) = self.text("snippet") {
            // A canvas's offsets count in the text of its cards, and not in its file.
            if let Some((revision, offset)) = place
                && self.path.kind() != FileKind::Canvas
            {
                given.add_piece(revision, offset, snippet.as_bytes(), None);
            } else {
                given.add_lines(revision, snippet, Extent::Part);
            }
        } else if let Some(task) = self.text("text") {
            // The reply doesn't tell which bullet the task's line has.
            let status = self.text("status").unwrap_or(" ");
            let spellings = ["-", "*", "+"].map(|bullet| format!("{bullet} [{status}] {task}"));
            given.add_lines(revision, &spellings.join("\n"), Extent::Part);
        } else {
            let headings = self.row["headings"].as_array().into_iter().flatten();
            let lines: String = headings.map(heading_line).collect();
            given.add_lines(revision, &lines, Extent::Outline);
        }
        let hits = self.row["hits"].as_array().into_iter().flatten();
        for line in hits.filter_map(|hit| hit["text"].as_str()) {
            given.add_lines(revision, line, Extent::Part);
        }
    }

    fn decoded(&self, content: &'a str) -> Cow<'a, [u8]> {
        if self.text("encoding") == Some("base64") {
            STANDARD.decode(content).unwrap_or_default().into()
        } else {
            content.as_bytes().into()
        }
    }

    fn text(&self, field: &str) -> Option<&'a str> {
        self.row[field].as_str()
    }

    fn number(&self, field: &str) -> Option<usize> {
        self.row[field].as_u64().map(|number| number as usize)
    }
}

fn heading_line(heading: &Value) -> String {
    let marks = "#".repeat(heading["level"].as_u64().unwrap_or_default() as usize);
    format!("{marks} {}\n", heading["text"].as_str().unwrap_or_default())
}
