//! The periods that a question names: "on 8 May", "last week", "three days ago", "summer 2021".

use std::sync::LazyLock;

use itertools::Itertools;
use jiff::ToSpan;
use jiff::civil::Date;
use protocol::text::nfc;
use regex::{Captures, Regex};

use super::names::{self, follows, lists};
use super::period::{Found, Period, span};
use super::spoken::Words;
use super::written::{Written, each_date};
use crate::text::{fold_accents, is_unspaced};

/// More than a person names in one question.
const MOST_PERIODS: usize = 8;

/// The periods, and the folded words that name them. A full date beats "last week", which then
/// counts from it.
pub fn periods(
    question: &str,
    today: Date,
    is_stop_word: impl Fn(&str) -> bool,
) -> (Vec<Period>, String) {
    let text = with_ordinals_in_figures(&nfc(&fold_accents(question)));
    let plain = plain_words(&text);
    let relative = relative(&plain, today, is_stop_word);
    let mut found = written(
        &text,
        relative
            .as_ref()
            .and_then(|(period, _)| period.whole_year()),
    );
    let source = if found.is_empty() { &plain } else { &text };
    let mut also_named_by = None;
    if found.is_empty() {
        let words = Words::of(&plain);
        let part = relative
            .as_ref()
            .and_then(|(outer, _)| words.each().find_map(|at| words.part_of(at, *outer)));
        also_named_by = part
            .as_ref()
            .and(relative.as_ref())
            .map(|(_, place)| &plain[place.clone()]);
        let counted = || words.each().find_map(|at| words.counted(at, today));
        let named = || words.each().find_map(|at| words.named(at, today));
        found.extend(part.or_else(counted).or_else(named).or(relative));
    }
    let named_by = found
        .iter()
        .map(|(_, place)| &source[place.clone()])
        .chain(also_named_by)
        .join(" ");
    (
        found
            .into_iter()
            .map(|(period, place)| opened(period, &source[..place.start], today))
            .collect(),
        named_by,
    )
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
        let is_a_day = is_month(before.split_whitespace().rfind(|word| *word != "the"))
            || is_month(
                after
                    .strip_prefix(" of ")
                    .and_then(|rest| rest.split(|c: char| !c.is_alphabetic()).next()),
            );
        let tens = found
            .get(1)
            .map_or(0, |tens| if tens.as_str() == "twenty" { 20 } else { 30 });
        let units = names::ORDINALS
            .split(',')
            .position(|name| *name == found[2])
            .map_or(30, |at| at + 1);
        if is_a_day {
            (tens + units).to_string()
        } else {
            found[0].to_owned()
        }
    };
    ORDINAL
        .as_ref()
        .map_or(text.into(), |ordinal| ordinal.replace_all(text, in_figures))
        .into_owned()
}

fn written(text: &str, relative_year: Option<i16>) -> Vec<Found> {
    let mut dates = Vec::new();
    each_date(text, |date, place| dates.push((date, place)));
    dates.truncate(MOST_PERIODS);
    let year = dates
        .iter()
        .map(|(date, _)| date.year)
        .find(|&year| year != 0)
        .or(relative_year)
        .unwrap_or(0);
    let period = |date: Written| {
        Period::written(Written {
            year: if date.year == 0 { year } else { date.year },
            ..date
        })
    };
    let found: Vec<_> = dates
        .into_iter()
        .filter_map(|(date, place)| Some((period(date)?, place)))
        .collect();
    if let [(from, first), (to, second)] = &found[..]
        && let Some(between) = text.get(first.end..second.start).map(str::trim)
        && (matches!(between, "-" | "–")
            || lists(names::UP_TO, between)
            || follows(&text[..first.start], names::BETWEEN))
        && from.first <= to.last
    {
        return vec![(
            Period {
                last: to.last,
                ..*from
            },
            first.start..second.end,
        )];
    }
    found
}

/// "Before" and "since" leave one end open. A day stays a day, since what came before it is told on
/// it.
fn opened(period: Period, before: &str, today: Date) -> Period {
    let is_day = period.first == period.last;
    if follows(before, names::BEFORE) {
        let reach = if is_day { 1.week() } else { 100.years() };
        let last = if is_day {
            period.last
        } else {
            period.first.saturating_sub(1.day())
        };
        if is_day || !period.recurs {
            Period {
                first: period.first.saturating_sub(reach),
                last,
                ..period
            }
        } else {
            period
        }
    } else if follows(before, names::SINCE) && !period.recurs {
        Period {
            last: period.last.max(today),
            ..period
        }
    } else {
        period
    }
}

/// Words between single spaces, with one at each end. A number is a word, and so is a letter of an
/// unspaced script.
fn plain_words(text: &str) -> String {
    let mut plain = String::from(" ");
    for c in text.chars() {
        if (!c.is_alphanumeric() || is_unspaced(c)) && !plain.ends_with(' ') {
            plain.push(' ');
        }
        plain.extend(c.is_alphanumeric().then_some(c));
        plain.extend(
            is_unspaced(c)
                .then_some(' ')
                .filter(|_| !plain.ends_with(' ')),
        );
    }
    if plain.ends_with(' ') {
        plain
    } else {
        plain + " "
    }
}

fn relative(plain: &str, today: Date, is_stop_word: impl Fn(&str) -> bool) -> Option<Found> {
    names::RELATIVE.iter().find_map(|&(unit, steps, phrases)| {
        // The French "hier" is a German stop word.
        let phrases = phrases
            .split(',')
            .filter(|phrase| *phrase != "hier" || !is_stop_word(phrase));
        let place = phrases
            .map(plain_words)
            .find_map(|phrase| plain.find(&phrase).map(|at| at + 1..at + phrase.len()))?;
        Some((
            Period::around(unit, today.checked_add(span(unit, steps)?).ok()?),
            place,
        ))
    })
}
