//! Replacing literal text below the frontmatter.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ops::Range;
use std::rc::Rc;

use itertools::Itertools;
use memchr::memmem;
use protocol::{Error, ErrorKind, Fact, Hint, Result, VaultPath, text};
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

/// The result may be at most `longest` bytes long.
pub fn replace(
    path: &VaultPath,
    note: &str,
    find: &str,
    all: bool,
    replacement: &str,
    longest: usize,
) -> Result<String> {
    if find.is_empty() {
        let error = ErrorKind::InvalidRequest.of(Fact::EmptyFind);
        return Err(error.hint(Hint::GiveTextToReplace));
    }
    let start = body_start(note);
    let needle = with_line_ends(find, Some("\n"));
    let mut leeway = Leeway {
        any_line_end: find.contains('\n'),
        plain_typography: false,
    };
    let mut body = Body::new(note, start, leeway);
    let mut spellings = unicode_forms(needle.clone());
    let matches_as_sent = spellings
        .iter()
        .any(|spelling| body.matches(spelling).next().is_some());
    if !matches_as_sent {
        // A large note is not held twice.
        drop(body);
        leeway.plain_typography = true;
        body = Body::new(note, start, leeway);
        spellings = unicode_forms(needle.chars().map(plain_twin).collect());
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
    let overlaps = || {
        spellings
            .iter()
            .any(|spelling| body.has_overlapping(spelling))
    };
    if !all && (count > 1 || overlaps()) {
        return Err(ambiguous(note, find, count.max(2), matches()));
    }
    let growth = count.saturating_mul(replacement.len().saturating_sub(needle.len()));
    if growth > longest.saturating_sub(note.len()) {
        return Err(ErrorKind::TooLarge
            .because("the edits would add more than 16 MiB.")
            .hint(Hint::ReplaceLess));
    }
    // The replacement takes the line ends of the line that it lands in.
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

fn unicode_forms(text: String) -> BTreeSet<String> {
    let composed = text::nfc(&text).into_owned();
    let decomposed = text.nfd().collect();
    BTreeSet::from([composed, decomposed, text])
}

/// The differences that a search overlooks.
#[derive(Clone, Copy)]
struct Leeway {
    /// Each CRLF reads as `\n`.
    any_line_end: bool,
    /// Typographic quotes and spaces read as plain ones.
    plain_typography: bool,
}

/// The body as it is searched.
struct Body<'a> {
    text: Cow<'a, str>,
    /// Where the body starts in the note.
    start: usize,
    shortenings: Vec<Shortening>,
}

/// A character of the searched text that takes fewer bytes than it does in the note.
struct Shortening {
    end: usize,
    /// All the bytes that are lost up to here.
    lost: usize,
}

impl<'a> Body<'a> {
    /// `start` is where the body starts in `note`.
    fn new(note: &'a str, start: usize, leeway: Leeway) -> Self {
        let body = slice(note, start..note.len());
        let searched_if = |is_overlooked: bool| if is_overlooked { body } else { "" };
        let line_ends = memmem::find_iter(searched_if(leeway.any_line_end).as_bytes(), "\r\n")
            .map(|at| (at, "\r\n".len(), '\n'));
        let typography = searched_if(leeway.plain_typography)
            .char_indices()
            .filter(|&(_, c)| plain_twin(c) != c)
            .map(|(at, c)| (at, c.len_utf8(), plain_twin(c)));
        let mut text = String::new();
        let mut shortenings = Vec::new();
        let mut copied = 0;
        for (at, length, substitute) in line_ends.merge(typography) {
            text.push_str(slice(body, copied..at));
            text.push(substitute);
            copied = at + length;
            shortenings.push(Shortening {
                end: text.len(),
                lost: copied - text.len(),
            });
        }
        let text = if shortenings.is_empty() {
            Cow::Borrowed(body)
        } else {
            Cow::Owned(text + slice(body, copied..body.len()))
        };
        Self {
            text,
            start,
            shortenings,
        }
    }

    /// The matches, as ranges in the note.
    fn matches(&self, needle: &str) -> impl Iterator<Item = Range<usize>> {
        memmem::find_iter(self.text.as_bytes(), needle)
            .filter(move |at| !self.splits_a_letter(needle, at + needle.len()))
            .map(move |at| self.offset_in_note(at)..self.offset_in_note(at + needle.len()))
    }

    fn offset_in_note(&self, at: usize) -> usize {
        let passed = self
            .shortenings
            .partition_point(|shortening| shortening.end <= at);
        let lost = self.shortenings[..passed]
            .last()
            .map_or(0, |last| last.lost);
        self.start + at + lost
    }

    /// In NFD, "café" starts with the bytes of "cafe". `end` is where the match ends.
    fn splits_a_letter(&self, needle: &str, end: usize) -> bool {
        let next = slice(&self.text, end..self.text.len()).chars().next();
        match (needle.chars().next_back(), next) {
            (Some(last), Some(next)) => compose(last, next).is_some(),
            _ => false,
        }
    }

    /// Whether two matches overlap, as those of "aa" do in "aaa". `matches` gives only the first.
    fn has_overlapping(&self, needle: &str) -> bool {
        let first_and_last = self.text.find(needle).zip(self.text.rfind(needle));
        first_and_last.is_some_and(|(first, last)| first < last && last < first + needle.len())
    }
}

fn missing(note: &str, start: usize, find: &str) -> Error {
    let shown = quote(find);
    if slice(note, 0..start).contains(find) {
        return Error::invalid(format!("{shown} is only in the frontmatter."))
            .hint(Hint::UseSetProperties);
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
    let error = Error::invalid(format!("{shown} is not in the note.")).hint(Hint::CopyExactly);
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
        let start = line_start(note, range.start).max(from);
        let line = slice(note, start..next_line(note, range.start));
        let number = line_number(note, range.start);
        format!("line {number} {}", quote(line.trim()))
    };
    let places = listing(matches.map(place), count);
    Error::invalid(format!("{} matches {count} times.", quote(find)))
        .hint(Hint::NarrowMatch)
        .with_excerpts(format!("The matches: {places}."))
}
