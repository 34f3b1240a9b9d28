//! The few lines of a note that show why it matched.

use std::ops::Range;

use super::pattern::{Haystack, Pattern};
use crate::text::Form;

const SNIPPET_CHARS: usize = 200;
const LEAD_CHARS: usize = 60;
/// Occurrences this near to each other fit one snippet.
const NEAR_BYTES: usize = 120;
const OCCURRENCES_WEIGHED: usize = 8;
const PATTERNS_WEIGHED: usize = 8;

/// The source's own bytes, from `offset` on.
#[derive(Debug, PartialEq, Eq)]
pub struct Snippet<'a> {
    pub offset: usize,
    pub text: &'a str,
}

impl<'a> Snippet<'a> {
    pub fn opening(source: &'a str) -> Self {
        Self::around(
            source,
            source.len() - source.trim_start_matches('\u{feff}').trim_start().len(),
        )
    }

    /// Where `patterns` stand in this part of the source, or else the part's start.
    pub fn within(source: &'a str, part: Range<usize>, patterns: &[Pattern]) -> Self {
        let haystack = Haystack::new(source.get(part.clone()).unwrap_or_default());
        Self::around(
            source,
            part.start + best_place(&haystack, patterns).unwrap_or(0),
        )
    }

    fn around(source: &'a str, at: usize) -> Self {
        let line = &source[source[..at]
            .rfind(['\n', '\u{feff}'])
            .map_or(0, |end| source.ceil_char_boundary(end + 1))..at];
        let lead = match line.char_indices().nth_back(LEAD_CHARS) {
            Some((cut, _)) => line[cut..]
                .split_once(' ')
                .map_or(&line[cut..], |(_, words)| words),
            None => line,
        };
        let offset = at - lead.trim_start().len();
        let rest = &source[offset..];
        let end = rest
            .char_indices()
            .nth(SNIPPET_CHARS)
            .map_or(rest.len(), |(cut, _)| {
                rest[..cut]
                    .rfind(char::is_whitespace)
                    .filter(|&space| space > cut * 7 / 8)
                    .unwrap_or(cut)
            });
        Self {
            offset,
            text: rest[..end].trim_end(),
        }
    }
}

/// The first place where most of `patterns` stand together, if any of them occurs.
pub fn snippet<'a>(haystack: &Haystack<'a>, patterns: &[Pattern]) -> Option<Snippet<'a>> {
    best_place(haystack, patterns).map(|at| Snippet::around(haystack.source, at))
}

fn best_place(haystack: &Haystack<'_>, patterns: &[Pattern]) -> Option<usize> {
    let most = if patterns.len() == 1 {
        1
    } else {
        OCCURRENCES_WEIGHED
    };
    let (form, at) = Form::ALL.into_iter().find_map(|form| {
        let starts = patterns
            .iter()
            .filter(|pattern| pattern.form() == form)
            .map(|p| p.starts(haystack, most));
        let starts: Vec<_> = starts
            .filter(|starts| !starts.is_empty())
            .take(PATTERNS_WEIGHED)
            .collect();
        let near = |at: usize| {
            starts
                .iter()
                .filter(|own| own.iter().any(|s| (at..at + NEAR_BYTES).contains(s)))
                .count()
        };
        let best = starts
            .iter()
            .flatten()
            .min_by_key(|&&at| (std::cmp::Reverse(near(at)), at))?;
        Some((form, *best))
    })?;
    Some(form.source_offset(haystack.source, at))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown<'a>(text: &'a str, words: &[&str]) -> Snippet<'a> {
        let patterns: Vec<_> = words
            .iter()
            .map(|word| Pattern::text(word, Form::Folded))
            .collect();
        snippet(&Haystack::new(text), &patterns).unwrap()
    }

    #[test]
    fn it_shows_the_line_where_the_words_meet() {
        let text = format!("red only\n{}\n  - a RED İ fox\n", "filler ".repeat(50));
        let found = shown(&text, &["fox", "red"]);
        assert_eq!(found.text, "- a RED İ fox");
        assert!(text[found.offset..].starts_with(found.text));
    }

    #[test]
    fn a_long_line_is_cut_between_characters() {
        let text = format!("{0}needle{0}", "🎉".repeat(9_000));
        let found = shown(&text, &["needle"]);
        assert!(found.text.contains("needle") && found.text.chars().count() == SNIPPET_CHARS);
    }
}
