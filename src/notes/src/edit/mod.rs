//! Changes to a note's body.

mod addresses;
mod append;
mod block;
mod board;
mod find;
mod joining;
mod placing;
mod repeated;
mod section;
mod table;

use std::borrow::Cow;

pub use append::{Placed, append};
pub use board::is_board;
use protocol::{ErrorKind, Hint, Result, VaultPath, limits};
pub use repeated::Headed;

use crate::edited::Edited;

/// Each edit reads the note again. This bounds the bytes parsed for one request.
const PARSED_BYTES: usize = 256 << 20;
/// Searching is about this many times faster than parsing.
const SEARCHES_PER_PARSE: usize = 32;

#[derive(Debug, Clone, Copy)]
pub enum Target<'a> {
    Text { find: &'a str, all: bool },
    Heading(&'a str),
    Block(&'a str),
}

/// Replaces each target in turn, in the text that the edits before it left.
pub fn edit(path: &VaultPath, text: &str, edits: &[(Target, &str)]) -> Result<Edited> {
    let searches = edits
        .iter()
        .filter(|(target, _)| matches!(target, Target::Text { .. }))
        .count();
    let passes = edits.len() - searches + searches / SEARCHES_PER_PARSE;
    let longest = text.len() + limits::REQUEST_BYTES;
    let mut edited = Cow::Borrowed(text);
    let mut warnings = Vec::new();
    for (index, &(target, replacement)) in edits.iter().enumerate() {
        if passes.saturating_mul(edited.len()) > PARSED_BYTES {
            return Err(ErrorKind::TooLarge
                .because("these are too many edits for so large a note.")
                .hint(Hint::SendFewerEdits));
        }
        let outcome = match target {
            Target::Text { find, all } => {
                find::replace(path, &edited, find, all, replacement, longest)
            }
            Target::Heading(heading) => {
                section::replace(&edited, heading, replacement).map(|section| {
                    warnings.extend(section.warnings);
                    section.text
                })
            }
            Target::Block(id) => block::replace(&edited, id, replacement),
        };
        match outcome {
            Ok(text) => edited = text.into(),
            Err(error) if edits.len() > 1 => return Err(error.at(format!("edits[{index}]"))),
            Err(error) => return Err(error),
        }
    }
    Ok(Edited {
        text: edited.into_owned(),
        warnings,
    })
}
