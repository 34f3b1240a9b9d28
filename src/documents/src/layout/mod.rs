//! From the glyphs of a page to its text in reading order: glyphs, lines, blocks, columns,
//! paragraphs.
//!
//! Distances are in ems, which is font sizes, unless they are coordinates.

mod bidi;
mod blocks;
mod columns;
mod glyph;
mod lines;
mod paragraphs;
mod radicals;
mod words;

pub use glyph::Glyph;
use radicals::{Writing, is_radical};
use unicode_normalization::UnicodeNormalization;

/// Text that is turned, such as a stamp in the margin, follows the main text.
pub fn text_of(glyphs: Vec<Glyph>) -> String {
    let mut by_turn: [Vec<Glyph>; 4] = Default::default();
    for glyph in glyphs.into_iter().filter(Glyph::is_finite) {
        by_turn[glyph.quarter_turns].push(glyph);
    }
    by_turn.sort_by_key(|glyphs| std::cmp::Reverse(glyphs.len()));
    let mut texts = Vec::new();
    for glyphs in by_turn {
        let blocks = blocks::of(lines::of(glyphs));
        let text = paragraphs::join(&columns::reading_order(blocks));
        if !text.is_empty() {
            texts.push(text);
        }
    }
    cleaned(&texts.join("\n\n"))
}

/// As someone would type it: without ligatures, radicals, joined forms of Arabic letters, or
/// invisible characters.
pub fn cleaned(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut writing = None;
    for character in text.chars() {
        match character {
            '\n' | '\t' => plain.push(character),
            '\u{ad}' | '\u{200b}' | '\u{feff}' | '\u{fffd}'..='\u{ffff}' => {}
            _ if is_radical(character) => {
                let writing = writing.get_or_insert_with(|| Writing::of(text));
                plain.push(writing.character_for(character));
            }
            '\u{fb00}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}' => {
                plain.extend(std::iter::once(character).nfkc());
            }
            '\u{a0}' => plain.push(' '),
            '\u{2010}' | '\u{2011}' => plain.push('-'),
            _ if character.is_control() => {}
            _ => plain.push(character),
        }
    }
    let plain = plain.trim();
    if plain.is_ascii() {
        plain.to_owned()
    } else {
        plain.nfc().collect()
    }
}
