//! A regex that can't run for long.

use std::fmt;
use std::time::Instant;

use protocol::{Error, ErrorKind, Hint, Result, text};
use regex_automata::util::syntax;
use regex_automata::{Input, meta};
use regex_syntax::hir::{Hir, HirKind, LookSet};

use super::javascript;
use super::literals::required_literals;
use super::logic::Logic;
use crate::text::OVERLAP_BYTES;

/// At worst, each byte of text costs a step for each position of the regex.
const MOST_POSITIONS: usize = 2_000;
const STEPS_BETWEEN_CLOCKS: usize = 100_000_000;

#[derive(Debug, Clone)]
pub struct BoundedRegex {
    source: String,
    regex: meta::Regex,
    /// The regex without its `\b`s, if it has any. They slow a search down tenfold in text that
    /// isn't all ASCII, so this regex is tried first.
    loose: Option<meta::Regex>,
    /// Substrings that the folded text holds wherever it matches.
    pub required: Logic<String>,
    /// Bytes searched between two looks at the clock.
    stride: usize,
    deadline: Instant,
}

impl BoundedRegex {
    /// After `deadline` it matches nothing.
    pub fn compile(source: &str, match_case: bool, deadline: Instant) -> Result<Self> {
        let shown = text::shorten(source, 200);
        let too_large = || {
            ErrorKind::TooLarge
                .because(format!("the regex /{shown}/ is too large."))
                .hint(Hint::UseSmallerRepeats)
        };
        let composed = text::nfc(source);
        let parsed = parse(&composed, !match_case).map_err(|error| {
            let message = error.to_string();
            let reason = message.rsplit("error: ").next().unwrap_or_default();
            Error::invalid(format!("the regex /{shown}/ is invalid: {reason}."))
                .hint(Hint::MendRegex)
        })?;
        let positions = positions(&parsed);
        if positions > MOST_POSITIONS {
            return Err(too_large());
        }
        let builder = meta::Builder::new();
        let regex = builder.build_from_hir(&parsed).map_err(|_| too_large())?;
        let has_word_edges = parsed.properties().look_set().contains_word_unicode();
        let loose = if has_word_edges {
            builder.build_from_hir(&without_word_edges(&parsed)).ok()
        } else {
            None
        };
        let required = match parse(&composed, false) {
            Ok(cased) => required_literals(&cased),
            Err(_) => Logic::ALWAYS,
        };
        Ok(Self {
            source: source.to_owned(),
            regex,
            loose,
            required,
            stride: STEPS_BETWEEN_CLOCKS / positions.max(1),
            deadline,
        })
    }

    pub fn is_match(&self, text: &str) -> bool {
        self.chunks(text).any(|input| occurs(&self.regex, input))
    }

    /// Where the first match starts.
    pub fn find(&self, text: &str) -> Option<usize> {
        self.chunks(text)
            .find_map(|input| self.regex.find(input))
            .map(|found| found.start())
    }

    /// Each chunk still sees the whole text around it, so `^`, `$` and `\b` keep their meaning.
    fn chunks<'a>(&self, text: &'a str) -> impl Iterator<Item = Input<'a>> {
        let starts = (0..=text.len())
            .step_by(self.stride)
            .take_while(|_| Instant::now() < self.deadline);
        let chunks = starts.map(|start| {
            let end = text.ceil_char_boundary(start + self.stride + OVERLAP_BYTES);
            Input::new(text).span(text.floor_char_boundary(start)..end)
        });
        chunks.filter(|chunk| {
            self.loose
                .as_ref()
                .is_none_or(|loose| occurs(loose, chunk.clone()))
        })
    }
}

impl fmt::Display for BoundedRegex {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "/{}/", self.source)
    }
}

/// Tries Rust's syntax, and then JavaScript's. The error is that of Rust's syntax.
fn parse(source: &str, ignore_case: bool) -> std::result::Result<Hir, Box<regex_syntax::Error>> {
    let flags = syntax::Config::new()
        .multi_line(true)
        .crlf(true)
        .case_insensitive(ignore_case);
    let error = match syntax::parse_with(source, &flags) {
        Ok(parsed) => return Ok(parsed),
        Err(error) => Box::new(error),
    };
    syntax::parse_with(&javascript::translate(source), &flags).map_err(|_| error)
}

/// This is faster than the library's `is_match`. When a search from an inner literal gives up,
/// `is_match` falls back to the slowest engine, but `search_half` falls back to the DFA.
fn occurs(regex: &meta::Regex, input: Input<'_>) -> bool {
    regex.search_half(&input.earliest(true)).is_some()
}

/// The result matches wherever `regex` does.
fn without_word_edges(regex: &Hir) -> Hir {
    match regex.kind() {
        HirKind::Look(look) if LookSet::singleton(*look).contains_word_unicode() => Hir::empty(),
        HirKind::Capture(group) => without_word_edges(&group.sub),
        HirKind::Repetition(repeat) => {
            Hir::repetition(repeat.with(without_word_edges(&repeat.sub)))
        }
        HirKind::Concat(parts) => Hir::concat(parts.iter().map(without_word_edges).collect()),
        HirKind::Alternation(parts) => {
            Hir::alternation(parts.iter().map(without_word_edges).collect())
        }
        _ => regex.clone(),
    }
}

/// How long the regex would be with every repeat written out. The parser limits the depth.
fn positions(regex: &Hir) -> usize {
    match regex.kind() {
        HirKind::Empty | HirKind::Class(_) | HirKind::Look(_) => 1,
        HirKind::Literal(literal) => literal.0.len(),
        HirKind::Capture(group) => positions(&group.sub),
        HirKind::Repetition(repeat) => {
            positions(&repeat.sub).saturating_mul(repeat.max.unwrap_or(repeat.min).max(1) as usize)
        }
        HirKind::Concat(parts) | HirKind::Alternation(parts) => {
            parts.iter().map(positions).fold(0, usize::saturating_add)
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn chunks_neither_lose_nor_invent_a_match() {
        let later = Instant::now() + Duration::from_secs(3_600);
        let compile = |source| BoundedRegex {
            stride: 7,
            ..BoundedRegex::compile(source, false, later).unwrap()
        };
        let text = format!("{}needle{}", "é".repeat(20), "x".repeat(OVERLAP_BYTES + 50));
        assert_eq!(compile("NEEDLE").find(&text), Some(40));
        assert!(!compile("^needle").is_match(&text) && !compile(r"lex*\b.").is_match(&text));
    }

    #[test]
    fn word_edges_count_in_any_script() {
        let later = Instant::now() + Duration::from_secs(3_600);
        let find = |source, text| {
            BoundedRegex::compile(source, false, later)
                .unwrap()
                .find(text)
        };
        assert_eq!(find(r"\b\d{2}\b", "é12 345 67"), Some(9));
        assert_eq!(find(r"(\bt|x\B)+", "été"), None);
        assert_eq!(find(r"\Bt", "été"), Some(2));
    }

    #[test]
    fn it_gives_up_at_its_deadline() {
        assert!(
            !BoundedRegex::compile("a", false, Instant::now())
                .unwrap()
                .is_match("a")
        );
    }
}
