//! Periods that are named word by word: "three days ago", "last Friday", "in May", "summer 2021".

use std::ops::Range;

use jiff::ToSpan;
use jiff::civil::Date;

use super::names::{self, Unit, follows, lists};
use super::period::{Found, Period, span};
use super::written::{Written, YEARS};

pub struct Words<'a> {
    plain: &'a str,
    places: Vec<Range<usize>>,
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

    fn number_in(&self, at: usize, lists_of_names: &[&str]) -> Option<i8> {
        (0..)
            .zip(lists_of_names)
            .find(|(_, list)| lists(list, self.word(at)))
            .map(|(number, _)| number)
    }

    fn year(&self, at: usize) -> Option<i16> {
        self.word(at)
            .parse()
            .ok()
            .filter(|year| YEARS.contains(year))
            .map(|year| year as i16)
    }

    /// "Three days ago" and "the last two weeks".
    pub fn counted(&self, at: usize, today: Date) -> Option<Found> {
        let count = self.word(at).parse::<u8>().ok().map(i32::from);
        let count =
            count.or_else(|| self.number_in(at, &names::COUNTS).map(|n| i32::from(n) + 1))?;
        let (unit, after) = [at + 2, at + 3].into_iter().find_map(|after| {
            let name: String = (at + 1..after)
                .map(|at| self.word(at))
                .filter(|word| *word != "of")
                .collect();
            Some((
                names::UNITS.iter().find(|(_, list)| lists(list, &name))?.0,
                after,
            ))
        })?;
        let then = today.checked_sub(span(unit, count)?).ok()?;
        let place =
            |from: usize, to: usize| Some(self.places[from].start..self.places.get(to)?.end);
        if lists(names::AGO_AFTER, self.word(after)) {
            Some((Period::around(unit, then), place(at, after)?))
        } else if self.follows(at, names::AGO_BEFORE) {
            Some((Period::around(unit, then), place(at - 1, after - 1)?))
        } else {
            self.follows(at, names::LAST)
                .then(|| Some((Period::days(then, today), place(at - 1, after - 1)?)))?
        }
    }

    /// The weekday or month of `outer` that is named: "Tuesday last week", "last year in March".
    pub fn part_of(&self, at: usize, outer: Period) -> Option<Found> {
        let period = if outer == Period::around(Unit::Week, outer.first) {
            Period::around(
                Unit::Day,
                outer
                    .first
                    .checked_add(self.number_in(at, &names::WEEKDAYS)?.days())
                    .ok()?,
            )
        } else {
            let is_led = self.follows(at, names::DURING) || self.word(at + 1) == "last";
            let month = names::month(self.word(at)).filter(|_| is_led)?;
            Period::written(Written {
                year: outer.whole_year()?,
                month,
                day: 0,
            })?
        };
        Some((period, self.places[at].clone()))
    }

    /// A weekday, month, season or year without a day's number.
    pub fn named(&self, at: usize, today: Date) -> Option<Found> {
        let is_last = self.follows(at, names::LAST) || lists(names::LAST_AFTER, self.word(at + 1));
        let is_near = is_last || self.follows(at, names::THIS);
        let is_led = [names::DURING, names::BEFORE, names::SINCE]
            .iter()
            .any(|list| self.follows(at, list));
        let latest = |month: i8, length: i8| {
            let year = if is_last {
                today.checked_sub(i32::from(length).months()).ok()?
            } else {
                today
            };
            Some(year.year() - i16::from(is_last && year.month() < month))
        };
        let period = if let Some(weekday) = self.number_in(at, &names::WEEKDAYS) {
            let is_trailed =
                at + 1 == self.places.len() || lists(names::TIMES_OF_DAY, self.word(at + 1));
            if !(is_led || is_near || is_trailed || self.follows(at, names::ON)) {
                return None;
            }
            let ahead = (weekday - today.weekday().to_monday_zero_offset()).rem_euclid(7);
            let looks_ahead = (is_near
                || self.has(names::FUTURE_TENSE) && self.word(at + 1) != "s")
                && !self.has(names::PAST_TENSE);
            let is_coming = self.follows(at, names::NEXT) || (looks_ahead && !is_last);
            let days = if is_coming || (ahead == 0 && !is_last) {
                ahead
            } else {
                ahead - 7
            };
            Period::around(Unit::Day, today.checked_add(days.days()).ok()?)
        } else if let Some(month) = names::month(self.word(at)).filter(|_| is_led || is_near) {
            let year = if is_near {
                latest(month, 1)?
            } else {
                self.year(at + 1).unwrap_or(0)
            };
            Period::written(Written {
                year,
                month,
                day: 0,
            })?
        } else if let Some(month) = self
            .number_in(at, &names::SEASONS)
            .map(|season| 3 + 3 * season)
        {
            let year = self
                .year(at + 1)
                .or(self.year(at + 2))
                .or(latest(month, 3).filter(|_| is_near))?;
            let first = Date::new(year, month, 1).ok()?;
            Period::days(first, first.checked_add(2.months()).ok()?.last_of_month())
        } else {
            let year = self
                .year(at)
                .filter(|_| is_led || matches!(self.word(at + 1), "年" | "년"))?;
            Period::around(Unit::Year, Date::new(year, 1, 1).ok()?)
        };
        Some((period, self.places[at].clone()))
    }
}
