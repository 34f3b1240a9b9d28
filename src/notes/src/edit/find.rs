//! Replacing literal text below the frontmatter.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ops::Range;
use std::rc::Rc;

use itertools::Itertools;
use memchr::memmem;
use protocol::{Error, ErrorKind, Result, VaultPath, text};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::compose;

use super::addresses::Addresses;
use crate::candidates::{COMPARED, listing, nearest, quote};
use crate::frontmatter::body_start;
use crate::lines::{
    line_end_at, line_number, line_start, next_line, slice, splice, with_line_ends,
};
use crate::typography::plain_twin;

const CONTEXT_BYTES: usize = 40;

/// The result may be `longest` bytes long.
pub fn replace(
    path: &VaultPath,
    note: &str,
    find: &str,
    all: bool,
    replacement: &str,
    longest: usize,
) -> Result<String> {
    if find.is_empty() {
        return Err(Error::invalid(
            "\"find\" is empty. Give the text to replace, or use append to add some.",
        ));
    }
    let start = body_start(note);
    let needle = with_line_ends(find, Some("\n"));
    let spellings_of =
        |text: String| BTreeSet::from([text::nfc(&text).into_owned(), text.nfd().collect(), text]);
    let mut body = Body::new(note, start, find.contains('\n'), false);
    let mut spellings = spellings_of(needle.clone());
    if spellings
        .iter()
        .all(|spelling| body.matches(spelling).next().is_none())
    {
        drop(body);
        body = Body::new(note, start, find.contains('\n'), true);
        spellings = spellings_of(needle.chars().map(plain_twin).collect());
    }
    let anywhere = || {
        spellings
            .iter()
            .map(|spelling| body.matches(spelling))
            .kmerge_by(|a, b| a.start < b.start)
    };
    let Some(first) = anywhere().next() else {
        return Err(missing(note, start, find));
    };
    let addresses = Addresses::around(path, note, find, anywhere);
    let matches = || anywhere().filter(|range| !addresses.would_break(range));

    let count = matches().count();
    if count == 0 {
        return Err(addresses.refusal(find, &first));
    }
    if !all
        && (count > 1
            || spellings
                .iter()
                .any(|spelling| body.has_overlapping(spelling)))
    {
        return Err(ambiguous(note, find, count.max(2), matches()));
    }
    if count.saturating_mul(replacement.len().saturating_sub(needle.len()))
        > longest.saturating_sub(note.len())
    {
        return Err(ErrorKind::TooLarge
            .because("the edits would add more than 16 MiB. Replace less at a time."));
    }
    let mut line_limit = 0;
    let mut fitted = Rc::from(replacement);
    let changes = matches().map(|range| {
        if range.start >= line_limit && replacement.contains('\n') {
            line_limit = next_line(note, range.start);
            fitted = with_line_ends(replacement, line_end_at(note, range.start)).into();
        }
        (range, Rc::<str>::clone(&fitted))
    });
    Ok(splice(note, changes))
}

/// The body as it is searched.
struct Body<'a> {
    text: Cow<'a, str>,
    start: usize,
    /// After each character of `text` that is shorter than in the note: its end, and all bytes lost
    /// up to there.
    shortened: Vec<(usize, usize)>,
}

impl<'a> Body<'a> {
    /// `across_lines` gives `\n` for each CRLF, and `plain` gives plain quotes and spaces for typographic ones.
    fn new(note: &'a str, start: usize, across_lines: bool, plain: bool) -> Self {
        let body = slice(note, start..note.len());
        let returns = memmem::find_iter(if across_lines { body.as_bytes() } else { b"" }, "\r\n");
        let twins = (if plain { body } else { "" })
            .char_indices()
            .filter(|&(_, c)| plain_twin(c) != c);
        let changes = returns
            .map(|at| (at, 2, '\n'))
            .merge(twins.map(|(at, c)| (at, c.len_utf8(), plain_twin(c))));
        let mut text = String::new();
        let mut shortened = Vec::new();
        let mut copied = 0;
        for (at, length, character) in changes {
            text.push_str(slice(body, copied..at));
            text.push(character);
            copied = at + length;
            shortened.push((text.len(), copied - text.len()));
        }
        let text = if copied == 0 {
            body.into()
        } else {
            (text + slice(body, copied..body.len())).into()
        };
        Self {
            text,
            start,
            shortened,
        }
    }

    /// Ranges in the note.
    fn matches(&self, needle: &str) -> impl Iterator<Item = Range<usize>> {
        let in_note = |at: usize| {
            let last = self
                .shortened
                .partition_point(|&(end, _)| end <= at)
                .checked_sub(1);
            self.start
                + at
                + last
                    .and_then(|last| self.shortened.get(last))
                    .map_or(0, |(_, lost)| *lost)
        };
        // In NFD, "café" starts with the bytes of "cafe".
        let splits_a_letter = |end: usize| {
            let next = slice(&self.text, end..self.text.len()).chars().next();
            needle
                .chars()
                .next_back()
                .zip(next)
                .is_some_and(|(last, next)| compose(last, next).is_some())
        };
        let found = memmem::find_iter(self.text.as_bytes(), needle)
            .filter(move |at| !splits_a_letter(at + needle.len()));
        found.map(move |at| in_note(at)..in_note(at + needle.len()))
    }

    /// As "aa" has in "aaa", where `matches` gives only the first.
    fn has_overlapping(&self, needle: &str) -> bool {
        let first_and_last = self.text.find(needle).zip(self.text.rfind(needle));
        first_and_last.is_some_and(|(first, last)| first < last && last < first + needle.len())
    }
}

fn missing(note: &str, start: usize, find: &str) -> Error {
    let shown = quote(find);
    if slice(note, 0..start).contains(find) {
        return Error::invalid(format!(
            "{shown} is only in the frontmatter. Use set_properties to change that."
        ));
    }
    let first_line = find
        .lines()
        .find(|line| !line.trim().is_empty())
        .unwrap_or(find);
    let lines = slice(note, start..note.len())
        .lines()
        .filter(|line| !line.trim().is_empty());
    let near: Vec<_> = nearest(first_line, lines.take(COMPARED), |line| line)
        .into_iter()
        .map(quote)
        .collect();
    let error = Error::invalid(format!(
        "{shown} is not in the note. Read the note, and copy the text exactly."
    ));
    if near.is_empty() {
        error
    } else {
        error.with_excerpts(format!("The nearest lines: {}.", near.join(", ")))
    }
}

fn ambiguous(
    note: &str,
    find: &str,
    count: usize,
    matches: impl Iterator<Item = Range<usize>>,
) -> Error {
    let place = |range: Range<usize>| {
        let from = note.floor_char_boundary(range.start.saturating_sub(CONTEXT_BYTES));
        let line = slice(
            note,
            line_start(note, range.start).max(from)..next_line(note, range.start),
        );
        format!(
            "line {} {}",
            line_number(note, range.start),
            quote(line.trim())
        )
    };
    let advice = "Add the text around one match to \"find\", or send \"all\": true.";
    Error::invalid(format!("{} matches {count} times. {advice}", quote(find))).with_excerpts(
        format!("The matches: {}.", listing(matches.map(place), count)),
    )
}
