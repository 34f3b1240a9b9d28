//! The few lines of a note that show why it matched.

use std::cmp::Reverse;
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
        let from_first_word = source.trim_start_matches('\u{feff}').trim_start();
        Self::around(source, source.len() - from_first_word.len())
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
        let offset = at - lead_of(&source[..at]).len();
        Self {
            offset,
            text: shortened(&source[offset..]),
        }
    }
}

/// The last few words of `before`, as far as they stand on its last line.
fn lead_of(before: &str) -> &str {
    let line = before.rsplit(['\n', '\u{feff}']).next().unwrap_or(before);
    let Some((cut, _)) = line.char_indices().nth_back(LEAD_CHARS) else {
        return line.trim_start();
    };
    let tail = &line[cut..];
    match tail.split_once(' ') {
        Some((_, whole_words)) => whole_words.trim_start(),
        None => tail.trim_start(),
    }
}

/// The start of `text`, cut between two words if that loses little.
fn shortened(text: &str) -> &str {
    let Some((cut, _)) = text.char_indices().nth(SNIPPET_CHARS) else {
        return text.trim_end();
    };
    let end = match text[..cut].rfind(char::is_whitespace) {
        Some(space) if space > cut * 7 / 8 => space,
        _ => cut,
    };
    text[..end].trim_end()
}

/// The first place where most of `patterns` stand together, if any of them occurs.
pub fn snippet<'a>(haystack: &Haystack<'a>, patterns: &[Pattern]) -> Option<Snippet<'a>> {
    best_place(haystack, patterns).map(|at| Snippet::around(haystack.source, at))
}

/// The offset of that place.
pub fn best_place(haystack: &Haystack<'_>, patterns: &[Pattern]) -> Option<usize> {
    let most = if patterns.len() == 1 {
        1
    } else {
        OCCURRENCES_WEIGHED
    };
    // Offsets in different forms of the text can't be compared, so the first form with a hit wins.
    for form in Form::ALL {
        let starts_by_pattern: Vec<Vec<usize>> = patterns
            .iter()
            .filter(|pattern| pattern.form() == form)
            .map(|pattern| pattern.starts(haystack, most))
            .filter(|starts| !starts.is_empty())
            .take(PATTERNS_WEIGHED)
            .collect();
        let patterns_near = |at: usize| {
            let near = at..at + NEAR_BYTES;
            let is_near = |starts: &&Vec<usize>| starts.iter().any(|start| near.contains(start));
            starts_by_pattern.iter().filter(is_near).count()
        };
        let all_starts = starts_by_pattern.iter().flatten().copied();
        if let Some(best) = all_starts.min_by_key(|&at| (Reverse(patterns_near(at)), at)) {
            return Some(form.source_offset(haystack.source, best));
        }
    }
    None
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
