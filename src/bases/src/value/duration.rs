//! Lengths of time, measured and worded as Moment.js does.

use std::fmt;

use super::number::round;

pub const DAY: f64 = 86_400_000.0;
const DAYS_PER_MONTH: f64 = 146_097.0 / 4_800.0;

/// Months and days are kept apart, since their length depends on the date that they are added to.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Duration {
    pub months: f64,
    pub days: f64,
    /// In milliseconds.
    pub rest: f64,
}

impl Duration {
    pub fn from_milliseconds(rest: f64) -> Self {
        Self {
            rest,
            ..Self::default()
        }
    }

    /// Reads `3d`, `-1 week`, `1h 30m` and ISO 8601's `P1DT2H`.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        let sign = if text.starts_with('-') { -1.0 } else { 1.0 };
        let text = text
            .strip_prefix('-')
            .unwrap_or_else(|| text.trim_start_matches('+'));
        let Some(iso) = text.strip_prefix('P') else {
            return Some(Self::sum_of_parts(text)?.times(sign));
        };
        let (date, time) = iso.split_once('T').unwrap_or((iso, ""));
        // After the `T`, an `M` means minutes.
        let parts = format!("{date}{}", time.to_ascii_lowercase());
        Some(Self::sum_of_parts(&parts)?.times(sign))
    }

    fn sum_of_parts(mut text: &str) -> Option<Self> {
        let mut sum = None::<Self>;
        while !text.is_empty() {
            let (amount, rest) = text.split_at(text.find(|c: char| c.is_ascii_alphabetic())?);
            let unit_length = rest.bytes().take_while(u8::is_ascii_alphabetic).count();
            let (unit, rest) = rest.split_at(unit_length);
            let part = Self::unit(unit)?.times(amount.trim().parse().ok()?);
            sum = Some(sum.unwrap_or_default().plus(part));
            text = rest;
        }
        sum
    }

    fn unit(name: &str) -> Option<Self> {
        let months = |months| Self {
            months,
            ..Self::default()
        };
        let days = |days| Self {
            days,
            ..Self::default()
        };
        // Only its letter case tells a month from a minute.
        if name == "M" {
            return Some(months(1.0));
        }
        Some(match name.to_ascii_lowercase().as_str() {
            "y" | "year" | "years" => months(12.0),
            "month" | "months" => months(1.0),
            "w" | "week" | "weeks" => days(7.0),
            "d" | "day" | "days" => days(1.0),
            "h" | "hour" | "hours" => Self::from_milliseconds(3_600_000.0),
            "m" | "minute" | "minutes" => Self::from_milliseconds(60_000.0),
            "s" | "second" | "seconds" => Self::from_milliseconds(1_000.0),
            "ms" | "millisecond" | "milliseconds" => Self::from_milliseconds(1.0),
            _ => return None,
        })
    }

    pub fn plus(self, other: Self) -> Self {
        Self {
            months: self.months + other.months,
            days: self.days + other.days,
            rest: self.rest + other.rest,
        }
    }

    pub fn times(self, factor: f64) -> Self {
        Self {
            months: self.months * factor,
            days: self.days * factor,
            rest: self.rest * factor,
        }
    }

    /// The same length with whole months and days.
    pub fn whole(self) -> Self {
        let days = self.days + round(self.months.fract() * DAYS_PER_MONTH);
        Self {
            months: self.months.trunc(),
            days: days.trunc(),
            rest: round(self.rest + days.fract() * DAY),
        }
    }

    pub fn milliseconds(self) -> f64 {
        (self.days + round(self.months * DAYS_PER_MONTH)) * DAY + self.rest
    }

    /// The whole length in one unit, such as `days`.
    pub fn total(self, unit: &str) -> Option<f64> {
        let is_abbreviation = unit.len() <= 2;
        if is_abbreviation {
            return None;
        }
        let unit = Self::unit(unit)?;
        Some(if unit.months > 0.0 {
            self.in_months() / unit.months
        } else {
            self.milliseconds() / unit.milliseconds()
        })
    }

    fn in_months(self) -> f64 {
        self.months + (self.days + self.rest / DAY) * 4_800.0 / 146_097.0
    }
}

impl fmt::Display for Duration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let length = self.milliseconds().abs();
        let months = self.in_months().abs();
        if round(length / 1_000.0) < 45.0 {
            return f.write_str("a few seconds");
        }
        let units = [
            (length / 60_000.0, 45.0, "a minute", "minutes"),
            (length / 3_600_000.0, 22.0, "an hour", "hours"),
            (length / DAY, 26.0, "a day", "days"),
            (months, 11.0, "a month", "months"),
            (months / 12.0, f64::INFINITY, "a year", "years"),
        ];
        for (count, limit, singular, plural) in units {
            let count = round(count);
            if count <= 1.0 {
                return f.write_str(singular);
            }
            if count < limit {
                return write!(f, "{count} {plural}");
            }
        }
        f.write_str("Invalid duration")
    }
}
