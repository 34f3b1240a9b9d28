//! The text of notes in a reply. It is found by the reply's shape, so that it holds for every
//! reading action.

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
    let rows = reply
        .as_object()
        .into_iter()
        .flatten()
        .filter_map(|(_, list)| list.as_array())
        .flatten();
    std::iter::once(reply).chain(rows).filter_map(|row| {
        let path = VaultPath::parse(row["path"].as_str()?).ok()?;
        let has_text = TEXT_FIELDS.iter().any(|field| !row[field].is_null());
        // No change replaces a PDF's text.
        (has_text && path.kind() != FileKind::Pdf).then_some(Excerpt { path, row })
    })
}

impl Excerpt<'_> {
    pub fn add_to(&self, given: &mut GivenText) {
        let row = self.row;
        let revision = row["revision"]
            .as_str()
            .and_then(|revision| revision.parse::<Revision>().ok());
        let number = |field: &str| row[field].as_u64().map(|number| number as usize);
        let place = revision.zip(number("offset"));
        if let (Some(content), Some((revision, offset))) = (row["content"].as_str(), place) {
            let decoded =
                (row["encoding"] == "base64").then(|| STANDARD.decode(content).unwrap_or_default());
            given.add_piece(
                revision,
                offset,
                decoded.as_deref().unwrap_or(content.as_bytes()),
                number("bytes"),
            );
        } else if let Some(snippet) = row["snippet"].as_str() {
            match place {
                // A canvas's offsets count in the text of its cards.
                Some((revision, offset)) if self.path.kind() != FileKind::Canvas => {
                    given.add_piece(revision, offset, snippet.as_bytes(), None);
                }
                _ => given.add_lines(revision, snippet, Extent::Part),
            }
        } else if let Some(task) = row["text"].as_str() {
            let status = row["status"].as_str().unwrap_or(" ");
            let spellings = ["-", "*", "+"].map(|bullet| format!("{bullet} [{status}] {task}"));
            given.add_lines(revision, &spellings.join("\n"), Extent::Part);
        } else {
            let headings = row["headings"]
                .as_array()
                .into_iter()
                .flatten()
                .map(heading_line);
            given.add_lines(revision, &headings.collect::<String>(), Extent::Outline);
        }
    }
}

fn heading_line(heading: &Value) -> String {
    let marks = "#".repeat(heading["level"].as_u64().unwrap_or_default() as usize);
    format!("{marks} {}\n", heading["text"].as_str().unwrap_or_default())
}
