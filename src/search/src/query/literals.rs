//! The words that every match of a regex holds, by which the index narrows it.

use regex_syntax::hir::{Hir, HirKind};
use unicode_normalization::char::is_combining_mark;

use super::logic::Logic;
use crate::text::{Piece, fold};

/// A shorter piece is in so many tokens that looking it up costs more than it saves.
const LEAST_BYTES: usize = 3;
const MOST_PIECES: usize = 32;

/// The folded substrings that every match holds. `regex` must be parsed with letter case kept,
/// because ignoring case turns each letter into a class.
pub fn required_literals(regex: &Hir) -> Logic<String> {
    let logic = required(regex);
    if logic.tests().len() > MOST_PIECES {
        return Logic::ALWAYS;
    }
    logic
}

fn required(regex: &Hir) -> Logic<String> {
    match regex.kind() {
        HirKind::Literal(literal) => pieces(str::from_utf8(&literal.0).unwrap_or_default()),
        HirKind::Capture(group) => required(&group.sub),
        HirKind::Repetition(repeat) if repeat.min > 0 => required(&repeat.sub),
        HirKind::Concat(parts) => Logic::All(parts.iter().map(required).collect()),
        HirKind::Alternation(parts) => {
            let parts: Vec<_> = parts.iter().map(required).collect();
            if parts.iter().any(|part| part.tests().is_empty()) {
                Logic::ALWAYS
            } else {
                Logic::Any(parts)
            }
        }
        _ => Logic::ALWAYS,
    }
}

fn pieces(literal: &str) -> Logic<String> {
    // Folding can join a mark to the letter before it: `J` and a caron become `ǰ`. So the edges are
    // left out.
    let inner = literal
        .trim_start_matches(is_combining_mark)
        .trim_end_matches(is_combining_mark);
    let inner = inner
        .strip_suffix(|c: char| c.is_lowercase() || c.is_uppercase())
        .unwrap_or(inner);
    let pieces = Piece::split(&fold(inner))
        .into_iter()
        .filter(|piece| piece.text().len() >= LEAST_BYTES);
    Logic::All(
        pieces
            .map(|piece| Logic::Is(piece.text().to_owned()))
            .collect(),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn literals(regex: &str) -> Vec<String> {
        let logic = required_literals(&regex_syntax::parse(regex).unwrap());
        logic
            .tests()
            .into_iter()
            .map(|(piece, _)| piece.clone())
            .collect()
    }

    #[test]
    fn only_what_every_match_holds_is_required() {
        assert_eq!(literals("Colou?r.?blind"), ["col", "blin"]);
        assert_eq!(literals(r"(heron|egrets )+ \d(stork)?"), ["hero", "egrets"]);
        assert!(literals("heron|.").is_empty() && literals("(heron)*").is_empty());
    }
}
