//! The periods that a question names: "on 8 May", "last week", "three days ago", "summer 2021".

use std::sync::LazyLock;

use jiff::ToSpan;
use jiff::civil::Date;
use protocol::text::nfc;
use regex::{Captures, Regex};

use super::names::{self, follows, lists};
use super::period::{NamedPeriod, Period, span};
use super::spoken::Words;
use super::written::{Written, each_date};
use crate::text::{fold_accents, is_unspaced};

/// More than a person names in one question.
const MOST_PERIODS: usize = 8;

/// The periods, and the folded words that name them. A date with a number in it beats a phrase like
/// "last year", which then only gives the date its year.
pub fn periods(
    question: &str,
    today: Date,
    is_stop_word: impl Fn(&str) -> bool,
) -> (Vec<Period>, String) {
    let text = with_ordinals_in_figures(&nfc(&fold_accents(question)));
    let plain = plain_words(&text);
    let relative = relative(&plain, today, is_stop_word);
    let relative_year = relative
        .as_ref()
        .and_then(|named| named.period.whole_year());
    let dates = written(&text, relative_year);
    if !dates.is_empty() {
        return with_their_words(&dates, &text, today);
    }

    let words = Words::of(&plain);
    if let Some(outer) = &relative
        && let Some(part) = words.each().find_map(|at| words.part_of(at, outer.period))
    {
        let (periods, part_words) = with_their_words(&[part], &plain, today);
        let outer_words = &plain[outer.place.clone()];
        return (periods, format!("{part_words} {outer_words}"));
    }
    let counted = words.each().find_map(|at| words.counted(at, today));
    let named = || words.each().find_map(|at| words.named(at, today));
    let spoken = counted.or_else(named).or(relative);
    with_their_words(spoken.as_slice(), &plain, today)
}

/// The periods as `text` means them, and the words in `text` that name them.
fn with_their_words(named: &[NamedPeriod], text: &str, today: Date) -> (Vec<Period>, String) {
    let mut periods = Vec::new();
    let mut words = Vec::new();
    for NamedPeriod { period, place } in named {
        periods.push(opened(*period, &text[..place.start], today));
        words.push(&text[place.clone()]);
    }
    (periods, words.join(" "))
}

pub fn asks_for_the_newest(question: &str) -> bool {
    let plain = plain_words(&fold_accents(question));
    names::NEWEST
        .split(',')
        .any(|word| plain.contains(&plain_words(word)))
}

/// "The twenty second of December" and "December third". "The first May" stays, as "the second may
/// be late" must.
fn with_ordinals_in_figures(text: &str) -> String {
    static ORDINAL: LazyLock<Option<Regex>> = LazyLock::new(|| {
        let units = names::ORDINALS.replace(',', "|");
        Regex::new(&format!(
            "(?-u:\\b)(?:(twenty|thirty)[ -])?({units}|thirtieth)(?-u:\\b)"
        ))
        .ok()
    });
    let in_figures = |found: &Captures| {
        let before = &text[..found.get_match().start()];
        let after = &text[found.get_match().end()..];
        let is_month = |word: Option<&str>| word.and_then(names::month).is_some();
        let word_before = before.split_whitespace().rfind(|word| *word != "the");
        let after_of = after.strip_prefix(" of ");
        let word_after_of =
            after_of.and_then(|rest| rest.split(|c: char| !c.is_alphabetic()).next());
        if !is_month(word_before) && !is_month(word_after_of) {
            return found[0].to_owned();
        }
        let tens = match found.get(1).map(|tens| tens.as_str()) {
            None => 0,
            Some("twenty") => 20,
            Some(_) => 30,
        };
        let units = match names::ORDINALS
            .split(',')
            .position(|name| *name == found[2])
        {
            Some(position) => position + 1,
            // Only "thirtieth" is missing from the list.
            None => 30,
        };
        (tens + units).to_string()
    };
    ORDINAL
        .as_ref()
        .map_or(text.into(), |ordinal| ordinal.replace_all(text, in_figures))
        .into_owned()
}

/// The dates with a number in them. A date without a year takes the year of another date, or else
/// `relative_year`.
fn written(text: &str, relative_year: Option<i16>) -> Vec<NamedPeriod> {
    let mut dates = Vec::new();
    each_date(text, |date, place| dates.push((date, place)));
    dates.truncate(MOST_PERIODS);
    let mut years = dates.iter().map(|(date, _)| date.year);
    let shared_year = years.find(|&year| year != 0).or(relative_year);

    let mut named = Vec::new();
    for (date, place) in dates {
        let year = match date.year {
            0 => shared_year.unwrap_or(0),
            year => year,
        };
        if let Some(period) = Period::written(Written { year, ..date }) {
            named.push(NamedPeriod { period, place });
        }
    }
    if let [from, to] = &named[..]
        && let Some(range) = as_range(text, from, to)
    {
        return vec![range];
    }
    named
}

/// "From May 3 to May 8", or "between May 3 and May 8", as one period.
fn as_range(text: &str, from: &NamedPeriod, to: &NamedPeriod) -> Option<NamedPeriod> {
    let between = text.get(from.place.end..to.place.start)?.trim();
    let is_joined = matches!(between, "-" | "–")
        || lists(names::UP_TO, between)
        || follows(&text[..from.place.start], names::BETWEEN);
    if !is_joined || from.period.first > to.period.last {
        return None;
    }
    Some(NamedPeriod {
        period: Period {
            last: to.period.last,
            ..from.period
        },
        place: from.place.start..to.place.end,
    })
}

/// "Before" and "since" leave one end of a period open. "Before" a day means that day and the week
/// before it, because a note often tells what happened a little earlier.
fn opened(period: Period, text_before: &str, today: Date) -> Period {
    let mut opened = period;
    if follows(text_before, names::BEFORE) {
        if period.first == period.last {
            opened.first = period.first.saturating_sub(1.week());
        } else if !period.recurs {
            opened.first = period.first.saturating_sub(100.years());
            opened.last = period.first.saturating_sub(1.day());
        }
    } else if follows(text_before, names::SINCE) && !period.recurs {
        opened.last = period.last.max(today);
    }
    opened
}

/// The words of `text` between single spaces, with a space at each end. A number is a word, and
/// each letter of an unspaced script is a word too.
fn plain_words(text: &str) -> String {
    let end_word = |plain: &mut String| {
        if !plain.ends_with(' ') {
            plain.push(' ');
        }
    };
    let mut plain = String::from(" ");
    for c in text.chars() {
        if !c.is_alphanumeric() {
            end_word(&mut plain);
        } else if is_unspaced(c) {
            end_word(&mut plain);
            plain.push(c);
            end_word(&mut plain);
        } else {
            plain.push(c);
        }
    }
    end_word(&mut plain);
    plain
}

/// A period that is counted from today, like "yesterday" or "last week".
fn relative(plain: &str, today: Date, is_stop_word: impl Fn(&str) -> bool) -> Option<NamedPeriod> {
    for (unit, steps, phrases) in names::RELATIVE {
        for phrase in phrases.split(',') {
            // The French "hier" is a German stop word.
            if phrase == "hier" && is_stop_word(phrase) {
                continue;
            }
            let phrase = plain_words(phrase);
            if let Some(at) = plain.find(&phrase) {
                let day = today.checked_add(span(unit, steps)?).ok()?;
                return Some(NamedPeriod {
                    period: Period::around(unit, day),
                    place: at + 1..at + phrase.len(),
                });
            }
        }
    }
    None
}
