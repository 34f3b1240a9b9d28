//! Periods that are named word by word: "three days ago", "last Friday", "in May", "summer 2021".

use std::ops::Range;

use jiff::ToSpan;
use jiff::civil::Date;

use super::names::{self, Unit, follows, lists};
use super::period::{NamedPeriod, Period, span};
use super::written::{Written, YEARS};

pub struct Words<'a> {
    plain: &'a str,
    places: Vec<Range<usize>>,
}

/// What the words around a name of the calendar say about it.
#[derive(Clone, Copy)]
struct Cues {
    /// As in "last May".
    is_last: bool,
    /// As in "last May" or "this May".
    is_near: bool,
    /// A preposition leads it, as in "in May" or "since May".
    is_led: bool,
}

impl Cues {
    /// The year of "this" or "last" period, which starts in `month` and is `months` long. The last
    /// period is the latest that has ended.
    fn near_year(self, month: i8, months: i32, today: Date) -> Option<i16> {
        if !self.is_last {
            return Some(today.year());
        }
        let latest_start = today.checked_sub(months.months()).ok()?;
        if latest_start.month() < month {
            Some(latest_start.year() - 1)
        } else {
            Some(latest_start.year())
        }
    }
}

fn whole_month(year: i16, month: i8) -> Option<Period> {
    Period::written(Written {
        year,
        month,
        day: 0,
    })
}

impl<'a> Words<'a> {
    pub fn of(plain: &'a str) -> Self {
        let spaces: Vec<_> = plain.match_indices(' ').map(|(at, _)| at).collect();
        Self {
            plain,
            places: spaces.windows(2).map(|pair| pair[0] + 1..pair[1]).collect(),
        }
    }

    pub fn each(&self) -> Range<usize> {
        0..self.places.len()
    }

    fn word(&self, at: usize) -> &str {
        self.places
            .get(at)
            .map_or("", |place| &self.plain[place.clone()])
    }

    pub fn has(&self, list: &str) -> bool {
        self.each().any(|at| lists(list, self.word(at)))
    }

    fn follows(&self, at: usize, phrases: &str) -> bool {
        follows(&self.plain[..self.places[at].start], phrases)
    }

    /// The position of the list that holds the word at `at`.
    fn number_in(&self, at: usize, lists_of_names: &[&str]) -> Option<i8> {
        let word = self.word(at);
        let position = lists_of_names.iter().position(|list| lists(list, word))?;
        Some(position as i8)
    }

    fn year(&self, at: usize) -> Option<i16> {
        self.word(at)
            .parse()
            .ok()
            .filter(|year| YEARS.contains(year))
            .map(|year| year as i16)
    }

    /// "Three days ago" and "the last two weeks".
    pub fn counted(&self, at: usize, today: Date) -> Option<NamedPeriod> {
        let count = match self.word(at).parse::<u8>() {
            Ok(count) => i32::from(count),
            Err(_) => i32::from(self.number_in(at, &names::COUNTS)?) + 1,
        };
        let (unit, after_unit) = self.unit_at(at + 1)?;
        let then = today.checked_sub(span(unit, count)?).ok()?;
        let named = |period, first_word: usize, last_word: usize| {
            let place = self.places[first_word].start..self.places.get(last_word)?.end;
            Some(NamedPeriod { period, place })
        };
        if lists(names::AGO_AFTER, self.word(after_unit)) {
            named(Period::around(unit, then), at, after_unit)
        } else if self.follows(at, names::AGO_BEFORE) {
            named(Period::around(unit, then), at - 1, after_unit - 1)
        } else if self.follows(at, names::LAST) {
            named(Period::days(then, today), at - 1, after_unit - 1)
        } else {
            None
        }
    }

    /// The unit that the one or two words from `at` name, and the position of the word after them.
    fn unit_at(&self, at: usize) -> Option<(Unit, usize)> {
        for after in [at + 1, at + 2] {
            let words = (at..after).map(|at| self.word(at));
            let name: String = words.filter(|word| *word != "of").collect();
            for (unit, list) in names::UNITS {
                if lists(list, &name) {
                    return Some((unit, after));
                }
            }
        }
        None
    }

    /// The weekday or month of `outer` that is named: "Tuesday last week", "last year in March".
    pub fn part_of(&self, at: usize, outer: Period) -> Option<NamedPeriod> {
        let is_week = outer == Period::around(Unit::Week, outer.first);
        let period = if is_week {
            let weekday = self.number_in(at, &names::WEEKDAYS)?;
            let day = outer.first.checked_add(weekday.days()).ok()?;
            Period::around(Unit::Day, day)
        } else if self.follows(at, names::DURING) || self.word(at + 1) == "last" {
            let month = names::month(self.word(at))?;
            whole_month(outer.whole_year()?, month)?
        } else {
            return None;
        };
        let place = self.places[at].clone();
        Some(NamedPeriod { period, place })
    }

    /// A weekday, month, season or year without a day's number.
    pub fn named(&self, at: usize, today: Date) -> Option<NamedPeriod> {
        let cues = self.cues(at);
        let period = if let Some(weekday) = self.number_in(at, &names::WEEKDAYS) {
            self.named_weekday(at, weekday, cues, today)?
        } else if let Some(month) = names::month(self.word(at))
            && (cues.is_led || cues.is_near)
        {
            let year = if cues.is_near {
                cues.near_year(month, 1, today)?
            } else {
                self.year(at + 1).unwrap_or(0)
            };
            whole_month(year, month)?
        } else if let Some(season) = self.number_in(at, &names::SEASONS) {
            self.named_season(at, season, cues, today)?
        } else if cues.is_led || matches!(self.word(at + 1), "年" | "년") {
            let first_day = Date::new(self.year(at)?, 1, 1).ok()?;
            Period::around(Unit::Year, first_day)
        } else {
            return None;
        };
        let place = self.places[at].clone();
        Some(NamedPeriod { period, place })
    }

    fn cues(&self, at: usize) -> Cues {
        let is_last = self.follows(at, names::LAST) || lists(names::LAST_AFTER, self.word(at + 1));
        let prepositions = [names::DURING, names::BEFORE, names::SINCE];
        Cues {
            is_last,
            is_near: is_last || self.follows(at, names::THIS),
            is_led: prepositions.iter().any(|list| self.follows(at, list)),
        }
    }

    /// `weekday` counts from 0 for Monday.
    fn named_weekday(&self, at: usize, weekday: i8, cues: Cues, today: Date) -> Option<Period> {
        let next_word = self.word(at + 1);
        let is_trailed = at + 1 == self.places.len() || lists(names::TIMES_OF_DAY, next_word);
        let names_a_day = cues.is_led || cues.is_near || is_trailed || self.follows(at, names::ON);
        if !names_a_day {
            return None;
        }
        // The "s" of "Tuesday's" is no verb.
        let has_future_verb = self.has(names::FUTURE_TENSE) && next_word != "s";
        let looks_ahead = (cues.is_near || has_future_verb) && !self.has(names::PAST_TENSE);
        let is_coming = self.follows(at, names::NEXT) || (looks_ahead && !cues.is_last);

        let days_ahead = (weekday - today.weekday().to_monday_zero_offset()).rem_euclid(7);
        let is_today = days_ahead == 0 && !cues.is_last;
        let days = if is_coming || is_today {
            days_ahead
        } else {
            days_ahead - 7
        };
        let day = today.checked_add(days.days()).ok()?;
        Some(Period::around(Unit::Day, day))
    }

    /// `season` counts from 0 for spring.
    fn named_season(&self, at: usize, season: i8, cues: Cues, today: Date) -> Option<Period> {
        let first_month = 3 + 3 * season;
        let year = match self.year(at + 1).or(self.year(at + 2)) {
            Some(year) => year,
            None if cues.is_near => cues.near_year(first_month, 3, today)?,
            None => return None,
        };
        let first = Date::new(year, first_month, 1).ok()?;
        let last = first.checked_add(2.months()).ok()?.last_of_month();
        Some(Period::days(first, last))
    }
}
