//! The language of names such as `2031-02-03 Montag`, told from the notes that exist.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use jiff::ZonedDateTime;
use protocol::VaultPath;
use protocol::text::{fold_name, nfc};

use super::PeriodicNotes;
use crate::moment::Locale;
use crate::period::Period;

/// How many periods before and after are looked at.
const REACH: i32 = 100;
/// Once so many of them have a note, only the languages of those notes are tried further.
const TELLING_NOTES: usize = 5;

struct Guess<'a> {
    locale: Locale,
    /// The note for the time that is asked for.
    own: Option<&'a VaultPath>,
    neighbours: HashSet<&'a VaultPath>,
    /// How many of these it spells to the letter.
    exact: usize,
}

/// The language that names the most notes around `time`, or `usual`. But a note for `time` that
/// exists in any language wins, and is returned too.
pub fn guess<'a>(
    notes: &PeriodicNotes,
    usual: Locale,
    time: &ZonedDateTime,
    existing: &'a [VaultPath],
) -> (Locale, Option<&'a VaultPath>) {
    let existing = existing.iter().filter(|path| path.is_markdown());
    let existing: HashMap<_, _> = existing
        .map(|path| (loosely(path.as_str()), path))
        .collect();
    if existing.is_empty() {
        return (usual, None);
    }
    let find = |guess: &mut Guess<'a>, time: &ZonedDateTime| {
        let spelled = notes.path(&guess.locale, time);
        let found = *existing.get(&loosely(&spelled))?;
        if nfc(found.as_str()) == nfc(&spelled) {
            guess.exact += 1;
        }
        Some(found)
    };
    let mut guesses = Vec::new();
    for &locale in Locale::all() {
        let mut guess = Guess {
            locale: notes.language.with_own_weeks(locale),
            own: None,
            neighbours: HashSet::new(),
            exact: 0,
        };
        // By another language's weeks, last week's note could pass for this week's.
        if notes.period != Period::Day {
            guess.locale.week = usual.week;
        }
        guess.own = find(&mut guess, time);
        guesses.push(guess);
    }

    let mut telling = 0;
    for distance in (1..=REACH).flat_map(|distance| [-distance, distance]) {
        let Some(other) = notes
            .period
            .times(distance)
            .and_then(|span| time.checked_add(span).ok())
        else {
            continue;
        };
        let mut has_note = false;
        for guess in &mut guesses {
            if let Some(found) = find(guess, &other) {
                guess.neighbours.insert(found);
                has_note = true;
            }
        }
        if has_note {
            telling += 1;
        }
        guesses.retain(|guess| {
            telling < TELLING_NOTES || guess.own.is_some() || !guess.neighbours.is_empty()
        });
    }
    guesses.sort_by_key(|guess| Reverse((guess.neighbours.len(), guess.exact)));
    let Some(best) = guesses.first() else {
        return (usual, None);
    };
    // "Listopad" is October in Croatian and November in Czech.
    let is_own = |guess: &&Guess| {
        guess
            .own
            .is_some_and(|own| best.own == Some(own) || !best.neighbours.contains(own))
    };
    match guesses.iter().find(is_own) {
        Some(guess) => (guess.locale, guess.own),
        None => (best.locale, None),
    }
}

/// Versions of Moment differ in letter case, and in the dots of short names.
fn loosely(path: &str) -> String {
    let folded = fold_name(path);
    let name = folded.strip_suffix(".md").unwrap_or(&folded);
    let mut loose = String::with_capacity(name.len());
    let mut follows_letter = false;
    for c in name.chars() {
        if c != '.' || !follows_letter {
            loose.push(c);
        }
        follows_letter = c.is_alphabetic();
    }
    loose
}
