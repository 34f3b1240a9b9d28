//! The passages of a note that are embedded. A change at the end of a note leaves the earlier
//! passages as they are.

use notes::body_start;
use protocol::VaultPath;

use super::prose::{Prose, plain};
use crate::recall::passage::cut;
use crate::recall::terms::title;

const LEAST_CHARS: usize = 220;
const MOST_CHARS: usize = 520;

pub struct Chunk {
    pub offset: usize,
    pub text: String,
}

/// The first passage starts with the note's name, and takes in short properties.
pub fn chunks(path: &VaultPath, note: &str) -> Vec<Chunk> {
    let prose = Prose::of(note);
    let body = body_start(note);
    let mut chunks = Vec::new();
    let mut at = 0;
    while at < prose.text.len() || chunks.is_empty() {
        let rest = &prose.text[at..];
        let first_break = cut(rest, LEAST_CHARS, MOST_CHARS, |mut breaks| breaks.next());
        let length = before_heading(&rest[..first_break]);
        let own = plain(&rest[..length]);
        if at == 0 {
            let offset = if body < prose.offset_in_note(length) {
                body
            } else {
                0
            };
            chunks.push(Chunk {
                offset,
                text: format!("{}: {own}", plain(title(path))),
            });
        } else if own.contains(char::is_alphabetic) {
            chunks.push(Chunk {
                offset: prose.offset_in_note(at),
                text: own,
            });
        }
        at += length;
    }
    chunks
}

/// A heading starts a new subject, unless next to nothing came before it.
fn before_heading(text: &str) -> usize {
    let headings = text.match_indices("\n#").map(|(at, _)| at + 1);
    let mut headings = headings.filter(|&at| text[at..].trim_start_matches('#').starts_with(' '));
    headings
        .find(|&at| at > LEAST_CHARS / 2)
        .unwrap_or(text.len())
}

/// A match shows one page, so no passage of a PDF reaches into the next page.
pub fn chunks_of_pages(path: &VaultPath, text: &[u8], page_ends: &[u64]) -> Vec<Chunk> {
    let mut all = Vec::new();
    let mut start = 0;
    for &end in page_ends {
        let end = text.len().min(end as usize);
        let page = String::from_utf8_lossy(text.get(start..end).unwrap_or_default());
        if !page.trim().is_empty() {
            for mut chunk in chunks(path, &page) {
                chunk.offset += start;
                all.push(chunk);
            }
        }
        start = end;
    }
    all
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(text: &str) -> Vec<String> {
        chunks(&VaultPath::parse("a/Car.md").unwrap(), text)
            .into_iter()
            .map(|chunk| chunk.text)
            .collect()
    }

    #[test]
    fn markup_goes_and_the_name_leads() {
        assert_eq!(texts(""), ["Car: "]);
        assert_eq!(
            texts("# The **Volvo**\r\n<br>see https://example.org/x [[Tyres]]"),
            ["Car: The Volvo see Tyres"]
        );
    }

    #[test]
    fn line_endings_and_empty_lines_change_no_chunk() {
        let log: String = (0..90)
            .map(|number| format!("- entry {number} of this log\n"))
            .collect();
        assert_eq!(
            texts(&format!("\u{feff}{}", log.replace('\n', "\r\n\r\n"))),
            texts(&log)
        );
    }

    #[test]
    fn appending_keeps_all_but_the_last_chunks() {
        let log: String = (0..90)
            .map(|number| format!("- entry {number} of this log\n"))
            .collect();
        let before = texts(&log);
        let after = texts(&format!("{log}- one more\n"));
        assert!(before.len() > 6);
        assert_eq!(before[..before.len() - 1], after[..before.len() - 1]);
    }
}
