//! A run of days.

use std::ops::Range;

use jiff::civil::Date;
use jiff::{Span, ToSpan};

use super::names::Unit;
use super::written::{ANY_YEAR, Written};

/// A period that a text names.
pub struct NamedPeriod {
    pub period: Period,
    /// Where the words that name it stand.
    pub place: Range<usize>,
}

/// The first and the last day both belong to the period.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Period {
    pub first: Date,
    pub last: Date,
    /// The period names no year, and so comes round every year.
    pub recurs: bool,
}

impl Period {
    pub fn days(first: Date, last: Date) -> Self {
        Self {
            first,
            last,
            recurs: false,
        }
    }

    pub fn written(date: Written) -> Option<Self> {
        let recurs = date.year == 0;
        let year = if recurs { ANY_YEAR } else { date.year };
        let first = Date::new(year, date.month, date.day.max(1)).ok()?;
        let unit = if date.day == 0 {
            Unit::Month
        } else {
            Unit::Day
        };
        Some(Self {
            recurs,
            ..Self::around(unit, first)
        })
    }

    pub fn around(unit: Unit, day: Date) -> Self {
        let in_week = |weekday: i8| {
            day.saturating_add((weekday - day.weekday().to_monday_zero_offset()).days())
        };
        match unit {
            Unit::Day => Self::days(day, day),
            Unit::Weekend => Self::days(in_week(5), in_week(6)),
            Unit::Week => Self::days(in_week(0), in_week(6)),
            Unit::Month => Self::days(day.first_of_month(), day.last_of_month()),
            Unit::Year => Self::days(day.first_of_year(), day.last_of_year()),
        }
    }

    /// The year, if the period is exactly one calendar year.
    pub fn whole_year(self) -> Option<i16> {
        if self != Self::around(Unit::Year, self.first) {
            return None;
        }
        Some(self.first.year())
    }

    /// Days from this period to `other`: negative if that is earlier, 0 if they overlap.
    pub fn gap(self, other: Self) -> i64 {
        let days = |from: Date, to: Date| from.duration_until(to).as_hours() / 24;
        let gap = |years: i16| {
            let moved = |day: Date| {
                if years == 0 {
                    day
                } else {
                    day.saturating_add(years.years())
                }
            };
            days(moved(self.last), other.first).max(0) - days(other.last, moved(self.first)).max(0)
        };
        if !self.recurs && !other.recurs {
            return gap(0);
        }
        let apart = other.first.year() - self.first.year();
        (apart - 1..=apart + 1)
            .map(gap)
            .min_by_key(|gap| gap.abs())
            .unwrap_or(0)
    }
}

pub fn span(unit: Unit, count: i32) -> Option<Span> {
    match unit {
        Unit::Day => Span::new().try_days(count),
        Unit::Week | Unit::Weekend => Span::new().try_weeks(count),
        Unit::Month => Span::new().try_months(count),
        Unit::Year => Span::new().try_years(count),
    }
    .ok()
}
