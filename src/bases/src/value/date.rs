//! Dates, with a time of day or without, in the local zone.

use std::fmt;

use jiff::civil::{self, DateTime};
use jiff::fmt::temporal::Pieces;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Span, Timestamp, ZonedDateTime};

use super::Duration;

#[derive(Debug, Clone, Copy)]
pub struct Date {
    pub local: DateTime,
    /// Since 1970, as JavaScript counts.
    pub milliseconds: i64,
    pub has_time: bool,
}

impl Date {
    fn new(time: &ZonedDateTime, has_time: bool) -> Self {
        Self {
            local: time.datetime(),
            milliseconds: time.timestamp().as_millisecond(),
            has_time,
        }
    }

    pub fn at(instant: Timestamp, zone: &TimeZone) -> Self {
        Self {
            local: zone.to_datetime(instant),
            milliseconds: instant.as_millisecond(),
            has_time: true,
        }
    }

    fn from_local(local: DateTime, has_time: bool, zone: &TimeZone) -> Option<Self> {
        let instant = zone.to_timestamp(local).ok()?;
        Some(Self {
            has_time,
            ..Self::at(instant, zone)
        })
    }

    /// Reads `2031-02-03`, with or without a time and an offset after a `T` or a space.
    pub fn parse(text: &str, zone: &TimeZone) -> Option<Self> {
        let [b'0'..=b'9', _, _, _, b'-', _, _, b'-', _, _, rest @ ..] = text.as_bytes() else {
            return None;
        };
        // `2031-02-03 12` is more likely a title than noon.
        if !matches!(rest, [] | [_, _, _, b':', ..]) {
            return None;
        }
        let pieces = Pieces::parse(text).ok()?;
        let local = pieces.date().to_datetime(pieces.time().unwrap_or_default());
        match pieces.to_numeric_offset() {
            Some(offset) => Some(Self::at(offset.to_timestamp(local).ok()?, zone)),
            None => Self::from_local(local, pieces.time().is_some(), zone),
        }
    }

    /// For a text that is known to mean a date: also reads `2031/2/3` and `2031.02.03 9:30`.
    pub fn parse_loosely(text: &str, zone: &TimeZone) -> Option<Self> {
        let text = text.trim();
        Self::parse(text, zone).or_else(|| Self::parse(&in_iso_form(text)?, zone))
    }

    pub fn zoned(self, zone: &TimeZone) -> Option<ZonedDateTime> {
        Some(ZonedDateTime::new(
            Timestamp::from_millisecond(self.milliseconds).ok()?,
            zone.clone(),
        ))
    }

    pub fn without_time(self, zone: &TimeZone) -> Option<Self> {
        Self::from_local(self.local.date().into(), false, zone)
    }

    /// A month from 31 January is the last of February, and a day keeps the time of day when the
    /// clocks change.
    pub fn plus(self, duration: Duration, zone: &TimeZone) -> Option<Self> {
        let whole = duration.whole();
        if !whole.milliseconds().is_finite() {
            return None;
        }
        let months = Span::new().try_months(whole.months as i64).ok()?;
        let days = Span::new().try_days(whole.days as i64).ok()?;
        let rest = SignedDuration::from_millis(whole.rest as i64);
        let time = self.zoned(zone)?.checked_add(months).ok()?;
        let time = time.checked_add(days).ok()?;
        let time = time.checked_add(rest).ok()?;
        Some(Self::new(&time, self.has_time || whole.rest != 0.0))
    }

    pub fn since(self, earlier: Self) -> Duration {
        Duration::from_milliseconds((self.milliseconds - earlier.milliseconds) as f64)
    }

    /// As in "3 days ago". Moment.js counts the whole months between the two first.
    pub fn relative_to(self, now: Self, zone: &TimeZone) -> Option<String> {
        let is_past = self.milliseconds <= now.milliseconds;
        let first = if is_past { self } else { now };
        let last = if is_past { now } else { self };
        let month =
            |date: Self| f64::from(date.local.year()) * 12.0 + f64::from(date.local.month());
        let after = |months: f64| {
            let duration = Duration {
                months,
                ..Duration::default()
            };
            first.plus(duration, zone)
        };
        let mut months = month(last) - month(first);
        if after(months)?.milliseconds > last.milliseconds {
            months -= 1.0;
        }
        let distance = Duration {
            months,
            ..last.since(after(months)?)
        };
        Some(if is_past {
            format!("{distance} ago")
        } else {
            format!("in {distance}")
        })
    }

    /// A date without a time equals every moment of its day.
    pub fn is_same(self, other: Self) -> bool {
        if self.has_time && other.has_time {
            self.milliseconds == other.milliseconds
        } else {
            self.local.date() == other.local.date()
        }
    }
}

/// Turns `2031/2/3 9:30` into `2031-02-03T09:30`.
fn in_iso_form(text: &str) -> Option<String> {
    let mut day_and_time = text.splitn(2, [' ', 'T']);
    let numbers: Vec<&str> = day_and_time.next()?.splitn(4, ['-', '/', '.']).collect();
    let [year, month, day] = numbers[..] else {
        return None;
    };
    if year.len() != 4 {
        return None;
    }
    let day = civil::Date::new(year.parse().ok()?, month.parse().ok()?, day.parse().ok()?).ok()?;
    let Some(time) = day_and_time.next().map(str::trim) else {
        return Some(day.to_string());
    };
    let padding = if time.find(':') == Some(1) { "0" } else { "" };
    Some(format!("{day}T{padding}{time}"))
}

impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.has_time {
            write!(f, "{:.0}", self.local)
        } else {
            write!(f, "{}", self.local.date())
        }
    }
}
