//! The text of one line. A PDF need not hold spaces, so gaps stand for them.

use super::{Glyph, bidi};

pub const NARROWEST_SPACE: f64 = 0.11;
/// Gaps between letters up to this size, if nearly all are alike, are tracking and not spaces.
const WIDEST_TRACKING: f64 = 0.2;
const WIDEST_TRACKING_BESIDE_SPACES: f64 = 0.8;
/// Text is drawn twice, this close, to make it bold or give it a shadow.
const OVERPRINT: f64 = 0.1;
/// How many glyphs back its first drawing is looked for.
const OVERPRINT_REACH: usize = 200;
const RAISED_DIGITS: [&str; 10] = ["⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"];

pub fn spell(glyphs: Vec<Glyph>, size: f64) -> String {
    let mut glyphs = with_accents_attached(without_overprint(glyphs));
    let has_right_to_left = glyphs
        .iter()
        .any(|glyph| bidi::is_right_to_left(&glyph.text));
    if has_right_to_left {
        glyphs.sort_by(|a, b| a.left.total_cmp(&b.left));
    }
    let space = (NARROWEST_SPACE + tracking(&glyphs, size)) * size;
    let mut pieces = Vec::with_capacity(glyphs.len());
    let mut last = None::<&Glyph>;
    for glyph in &glyphs {
        let is_apart = last.is_some_and(|last| is_apart(last, glyph, space));
        if (is_apart || glyph.is_space()) && pieces.last().is_some_and(|&piece| piece != " ") {
            pieces.push(" ");
        }
        let raised = match (last, pieces.last()) {
            (Some(last), Some(last_piece)) if !is_apart => raised_digit(last, glyph, last_piece),
            _ => None,
        };
        if !glyph.is_space() && !glyph.text.is_empty() {
            pieces.push(raised.unwrap_or(&glyph.text));
        }
        last = Some(glyph);
    }
    if has_right_to_left {
        bidi::to_logical_order(&mut pieces);
    }
    pieces.concat().trim().to_owned()
}

/// Chinese and Japanese have no spaces, and are justified by gaps.
pub fn is_chinese_or_japanese(character: char) -> bool {
    matches!(character, '\u{2e80}'..='\u{312f}' | '\u{3190}'..='\u{9fff}' | '\u{ff00}'..='\u{ff9f}')
}

fn is_apart(last: &Glyph, next: &Glyph, space: f64) -> bool {
    let gap = next.left - last.right;
    let is_justified = || {
        last.text.ends_with(is_chinese_or_japanese)
            && next.text.starts_with(is_chinese_or_japanese)
            && gap < next.size / 2.0
    };
    (gap > space && !is_justified()) || last.left - next.right > next.size
}

/// An exponent or a footnote's mark must not read as one more digit of the number before it.
fn raised_digit(last: &Glyph, next: &Glyph, last_piece: &str) -> Option<&'static str> {
    let rise = (last.baseline - next.baseline) / last.size;
    let starts = rise > 0.2
        && next.size < 0.9 * last.size
        && last_piece.ends_with(|c: char| c.is_ascii_digit());
    let goes_on = rise.abs() < 0.1 && RAISED_DIGITS.contains(&last_piece);
    if !starts && !goes_on {
        return None;
    }
    let digit: usize = next.text.parse().ok()?;
    RAISED_DIGITS.get(digit).copied()
}

/// The extra space that all letters of the line have.
fn tracking(glyphs: &[Glyph], size: f64) -> f64 {
    let letters = glyphs.windows(2).filter(|pair| {
        pair.iter()
            .all(|glyph| glyph.text.starts_with(char::is_alphabetic))
    });
    let mut gaps: Vec<_> = letters
        .map(|pair| (pair[1].left - pair[0].right) / size)
        .collect();
    if gaps.len() < 3 {
        return 0.0;
    }
    let quarter = gaps.len() / 4;
    let (_, &mut usual, _) = gaps.select_nth_unstable_by(quarter, f64::total_cmp);
    let widest = if glyphs.iter().any(Glyph::is_space) {
        WIDEST_TRACKING_BESIDE_SPACES
    } else {
        WIDEST_TRACKING
    };
    if (0.0..widest).contains(&usual) {
        usual
    } else {
        0.0
    }
}

fn without_overprint(glyphs: Vec<Glyph>) -> Vec<Glyph> {
    let mut kept = Vec::<Glyph>::with_capacity(glyphs.len());
    let mut right = f64::MIN;
    for glyph in glyphs {
        let is_same = |own: &Glyph| {
            own.text == glyph.text && (own.left - glyph.left).abs() < OVERPRINT * glyph.size
        };
        let goes_back = glyph.left.midpoint(glyph.right) < right;
        let is_overprint = goes_back && kept.iter().rev().take(OVERPRINT_REACH).any(is_same);
        if !is_overprint {
            right = right.max(glyph.right);
            kept.push(glyph);
        }
    }
    kept
}

/// TeX draws é as an e under a separate accent.
fn with_accents_attached(glyphs: Vec<Glyph>) -> Vec<Glyph> {
    let mut kept = Vec::<Glyph>::with_capacity(glyphs.len());
    for glyph in glyphs {
        match kept.last_mut() {
            Some(last) if let Some(text) = accented(last, &glyph) => last.text = text,
            Some(last) if let Some(text) = accented(&glyph, last) => {
                *last = Glyph { text, ..glyph }
            }
            _ => kept.push(glyph),
        }
    }
    kept
}

fn accented(letter: &Glyph, accent: &Glyph) -> Option<String> {
    let mark = match accent.text.as_str() {
        "`" => '\u{300}',
        "´" => '\u{301}',
        "ˆ" | "^" => '\u{302}',
        "˜" | "~" => '\u{303}',
        "¯" => '\u{304}',
        "˘" => '\u{306}',
        "˙" => '\u{307}',
        "¨" => '\u{308}',
        "˚" => '\u{30a}',
        "˝" => '\u{30b}',
        "ˇ" => '\u{30c}',
        "¸" => '\u{327}',
        "˛" => '\u{328}',
        _ => return None,
    };
    let is_over = (letter.left..letter.right).contains(&accent.left.midpoint(accent.right));
    if !is_over || !letter.text.starts_with(char::is_alphabetic) {
        return None;
    }
    // An i gives up its dot for an accent.
    let letter = letter.text.replace('ı', "i");
    Some(format!("{letter}{mark}"))
}
