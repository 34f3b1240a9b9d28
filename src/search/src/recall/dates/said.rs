//! The days that a few words name, where they say nothing else: "next Friday", "in two weeks".

use std::ops::RangeInclusive;

use jiff::ToSpan;
use jiff::civil::Date;

use super::asked::periods;
use super::names::{self, Unit, lists};
use super::period::{Period, span};
use crate::text::fold_accents;

/// Words that people put around a day.
const IDLE: &str = "the,my,on,by,for,of,due,end,until,till,before,s";

/// Which Friday or which 3 March is meant where the words don't tell.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Leaning {
    Past,
    Future,
}

/// `None` if any word is no part of a date, so that "Friday's meeting" names no day.
pub fn named_days(said: &str, today: Date, leaning: Leaning) -> Option<RangeInclusive<Date>> {
    let folded = fold_accents(said);
    let words: Vec<&str> = words_of(&folded)
        .filter(|word| !lists(IDLE, word))
        .collect();
    let period = weekday(&words, today, leaning)
        .or_else(|| ahead(&words, today))
        .or_else(|| as_in_a_question(said, &words, today, leaning))?;
    Some(period.first..=period.last)
}

fn words_of(text: &str) -> impl Iterator<Item = &str> {
    let pieces = text.split(|c: char| !c.is_alphanumeric());
    pieces.filter(|word| !word.is_empty())
}

fn weekday(words: &[&str], today: Date, leaning: Leaning) -> Option<Period> {
    let words = match words {
        [rest @ .., last] if lists(names::TIMES_OF_DAY, last) => rest,
        _ => words,
    };
    let (name, before) = words.split_last()?;
    let weekday = names::WEEKDAYS.iter().position(|list| lists(list, name))?;
    let in_this_week = weekday as i8 - today.weekday().to_monday_zero_offset();
    let coming = in_this_week.rem_euclid(7);
    let days = match before {
        [word] if lists(names::NEXT, word) && coming == 0 => 7,
        [word] if lists(names::NEXT, word) => coming,
        [word] if lists(names::LAST, word) => coming - 7,
        [word] if lists(names::THIS, word) && leaning == Leaning::Past => in_this_week,
        [word] if lists(names::THIS, word) => coming,
        [] if leaning == Leaning::Future || coming == 0 => coming,
        [] => coming - 7,
        _ => return None,
    };
    Some(Period::around(
        Unit::Day,
        today.checked_add(days.days()).ok()?,
    ))
}

/// What lies ahead, of which a question about notes seldom speaks.
fn ahead(words: &[&str], today: Date) -> Option<Period> {
    let unit = |word: &str| {
        if word == "weekend" {
            return Some(Unit::Weekend);
        }
        let (unit, _) = names::UNITS.iter().find(|(_, list)| lists(list, word))?;
        Some(*unit)
    };
    let count = |word: &str| {
        let spelled = names::COUNTS.iter().position(|list| lists(list, word));
        let count = spelled.map(|at| at as u8 + 1).or(word.parse().ok());
        count.map(i32::from)
    };
    let later = |unit: Unit, count: i32| today.checked_add(span(unit, count)?).ok();
    match words {
        ["day", "after", "tomorrow"] => Some(Period::around(Unit::Day, later(Unit::Day, 2)?)),
        [name] | ["this", name] => Some(Period::around(unit(name)?, today)),
        ["next", name] => Some(Period::around(unit(name)?, later(unit(name)?, 1)?)),
        ["in", number, name] => {
            let day = later(unit(name)?, count(number)?)?;
            Some(Period::around(Unit::Day, day))
        }
        ["next" | "within", number, name] | ["in" | "within", "next", number, name] => {
            Some(Period::days(today, later(unit(name)?, count(number)?)?))
        }
        _ => None,
    }
}

fn as_in_a_question(said: &str, words: &[&str], today: Date, leaning: Leaning) -> Option<Period> {
    let (periods, named_by) = periods(said, today, |_| false);
    let [period] = periods[..] else {
        return None;
    };
    let is_of_the_date = |word: &&str| {
        words_of(&named_by).any(|own| own == *word)
            || named_by.replace(' ', "") == *word
            || [
                names::ORDINALS,
                names::TIMES_OF_DAY,
                "twenty,thirty,thirtieth,in",
            ]
            .iter()
            .any(|list| lists(list, word))
    };
    if !words.iter().all(is_of_the_date) {
        return None;
    }
    if !period.recurs {
        return Some(period);
    }
    let in_year = |year: i16| {
        let years = (year - period.first.year()).years();
        let first = period.first.checked_add(years).ok()?;
        Some(Period::days(first, period.last.checked_add(years).ok()?))
    };
    let mut years = (today.year() - 1..=today.year() + 1).filter_map(in_year);
    match leaning {
        Leaning::Future => years.find(|period| period.last >= today),
        Leaning::Past => years.min_by_key(|period| period.gap(Period::days(today, today)).abs()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A Wednesday.
    const TODAY: Date = Date::constant(2031, 2, 5);

    fn last_day(said: &str, leaning: Leaning) -> Option<String> {
        named_days(said, TODAY, leaning).map(|days| days.end().to_string())
    }

    #[test]
    fn days_are_found_as_people_say_them() {
        use Leaning::{Future, Past};
        for (said, leaning, wanted) in [
            ("Today", Past, "2031-02-05"),
            ("yesterday evening", Past, "2031-02-04"),
            ("the day before yesterday", Past, "2031-02-03"),
            ("three days ago", Past, "2031-02-02"),
            ("Friday", Past, "2031-01-31"),
            ("last Wednesday", Future, "2031-01-29"),
            ("by Friday", Future, "2031-02-07"),
            ("next Friday", Past, "2031-02-07"),
            ("next Wednesday", Future, "2031-02-12"),
            ("the day after tomorrow", Future, "2031-02-07"),
            ("in two weeks", Future, "2031-02-19"),
            ("the end of the week", Future, "2031-02-09"),
            ("next month", Future, "2031-03-31"),
            ("the third of January", Future, "2032-01-03"),
            ("January 3rd", Past, "2031-01-03"),
            ("2030-12-24", Future, "2030-12-24"),
            ("gestern", Past, "2031-02-04"),
        ] {
            assert_eq!(last_day(said, leaning).as_deref(), Some(wanted), "{said}");
        }
    }

    #[test]
    fn other_words_name_no_day() {
        for said in ["", "soon", "Friday's meeting", "not today", "2031-02-30"] {
            assert_eq!(last_day(said, Leaning::Past), None, "{said}");
        }
    }
}
