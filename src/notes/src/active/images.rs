//! Markdown images with a remote address, written in place or by a label.

use std::collections::HashSet;

use super::address::{remote, unescaped};
use super::{Active, ActiveSet};
use crate::lines::slice;

/// A `[` that is still open.
struct Bracket {
    /// Just after it.
    inside: usize,
    /// It starts an image or stands in one. A stray `[` in an image's text must not hide the image.
    is_in_image: bool,
}

pub fn find(text: &str, found: &mut ActiveSet) {
    if !text.contains("![") {
        return;
    }
    let mut open: Vec<Bracket> = Vec::new();
    let mut paragraph_has_image = false;
    let mut last_closed = 0;
    let mut labels = HashSet::new();
    let mut definitions = Vec::new();
    let mut bytes = text.bytes().enumerate().peekable();
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'\\' => {
                bytes.next_if(|(_, next)| next.is_ascii_punctuation());
            }
            b'!' if bytes.next_if(|(_, next)| *next == b'[').is_some() => {
                open.push(Bracket {
                    inside: at + 2,
                    is_in_image: true,
                });
                paragraph_has_image = true;
            }
            b'[' => open.push(Bracket {
                inside: at + 1,
                is_in_image: open.last().is_some_and(|outer| outer.is_in_image),
            }),
            b']' => {
                let bracket = open.pop();
                let is_image = bracket
                    .as_ref()
                    .map_or(paragraph_has_image, |bracket| bracket.is_in_image);
                // A label holds no brackets.
                let innermost = bracket.filter(|bracket| bracket.inside > last_closed);
                let own_label = innermost.map(|bracket| label(slice(text, bracket.inside..at)));
                last_closed = at;
                let after = slice(text, at + 1..text.len());
                if let Some(rest) = after.strip_prefix(':')
                    && let Some(label) = &own_label
                {
                    definitions.extend(destination(rest).map(|address| (label.clone(), address)));
                }
                if !is_image {
                    continue;
                }
                if let Some(rest) = after.strip_prefix('(') {
                    found.extend(destination(rest).map(Active::Embed));
                }
                labels.extend(own_label);
                labels.extend(following_label(after));
            }
            b'\n' if starts_with_blank_line(slice(text, at + 1..text.len())) => {
                open.clear();
                paragraph_has_image = false;
            }
            _ => {}
        }
    }
    let used = definitions
        .into_iter()
        .filter(|(label, _)| labels.contains(label));
    found.extend(used.map(|(_, address)| Active::Embed(address)));
}

fn starts_with_blank_line(text: &str) -> bool {
    text.trim_start_matches([' ', '\t', '\r']).starts_with('\n')
}

/// The remote address that `text` starts with, past a line end and the marks of a quote.
fn destination(text: &str) -> Option<String> {
    let text = text.trim_start_matches(|c: char| c.is_whitespace() || c == '>');
    if let Some(angled) = text.strip_prefix('<') {
        return remote(&unescaped(angled.split(['>', '<', '\n']).next()?));
    }
    let written = slice(text, 0..bare_destination_length(text));
    remote(&unescaped(written))
}

fn bare_destination_length(text: &str) -> usize {
    let mut depth = 0_usize;
    let mut previous = ' ';
    for (at, character) in text.char_indices() {
        match character {
            _ if character.is_whitespace() => return at,
            // The next destination starts here, and reading each to the word's end would take
            // quadratic time.
            '(' | ':' if previous == ']' => return at,
            _ if previous == '\\' => {}
            '(' => depth += 1,
            ')' if depth == 0 => return at,
            ')' => depth -= 1,
            _ => {}
        }
        previous = character;
    }
    text.len()
}

/// The label in `![text][label]`, given what follows the text's `]`.
fn following_label(text: &str) -> Option<String> {
    let inside = text.trim_start_matches(' ').strip_prefix('[')?;
    inside.split(['[', ']']).next().map(label)
}

/// Labels match in any letter case and spacing. Only letters and digits are kept, so that no two
/// parsers differ.
fn label(text: &str) -> String {
    text.to_lowercase()
        .to_uppercase()
        .chars()
        .filter(|c| c.is_alphanumeric())
        .collect()
}
