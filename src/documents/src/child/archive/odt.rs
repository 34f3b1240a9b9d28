//! OpenDocument's `.odt`: the body as it reads with all tracked changes accepted, and then the notes.

use super::flow::{Block, Flow};
use super::package::Package;
use super::xml::{Node, walk};
use crate::NoText;

pub const CONTENT: &str = "content.xml";
const MANIFEST: &str = "META-INF/manifest.xml";
/// Deleted text, comments, a note's number, reading aids above a word, and a picture's description.
const SKIPPED: [&str; 7] = [
    "tracked-changes",
    "annotation",
    "note-citation",
    "ruby-text",
    "binary-data",
    "svg:title",
    "svg:desc",
];

pub fn read(package: &mut Package, body: &mut Flow) -> Result<(), NoText> {
    if package.optional_text(MANIFEST)?.contains("encryption-data") {
        return Err(NoText::Locked);
    }
    let mut notes = Flow::default();
    let mut open_notes = 0_usize;
    let mut open_paragraphs = 0_usize;
    walk(&package.text(CONTENT)?, &SKIPPED, |node| {
        let flow = if open_notes > 0 {
            &mut notes
        } else {
            &mut *body
        };
        match node {
            Node::Open("note", _) => open_notes += 1,
            Node::Close("note") => open_notes = open_notes.saturating_sub(1),
            Node::Open(name @ ("p" | "h"), attributes) => {
                flow.end_block();
                open_paragraphs += 1;
                if name == "h" {
                    let level = attributes.number("outline-level").unwrap_or(1);
                    flow.block = Block::Heading(level.max(1));
                }
            }
            Node::Close("p" | "h") => {
                flow.close_block();
                open_paragraphs = open_paragraphs.saturating_sub(1);
            }
            Node::Open("list-item", _) => flow.block = Block::Item,
            Node::Text(text) if open_paragraphs > 0 => flow.push_collapsed(text),
            Node::Open("s", spaces) => {
                flow.push(&" ".repeat(spaces.number("c").unwrap_or(1).into()));
            }
            Node::Open("tab", _) => flow.push("\t"),
            Node::Open("line-break", _) => flow.push("\n"),
            Node::Open("table-cell", _) => flow.open_cell(),
            Node::Close("table-cell") => flow.close_cell(),
            Node::Close("table-row") => flow.close_row(),
            _ => {}
        }
    })?;
    body.append(notes);
    Ok(())
}

/// Newer versions of LibreOffice encrypt the whole archive as one member.
pub fn is_wholly_encrypted(package: &Package) -> bool {
    package.has("encrypted-package")
}
