//! When a task comes again. The `rrule` crate finds the days of a rule.

mod english;

use itertools::Itertools;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan};
use rrule::{Frequency, RRuleSet};

/// A daily series of a hundred years.
const MOST_DAYS: usize = 36_600;

/// The parts of an iCalendar rule that the Tasks plugin's English can name.
#[derive(Debug)]
pub struct Rule {
    /// It counts from the day on which the task is finished.
    pub when_done: bool,
    frequency: Frequency,
    interval: u16,
    /// As iCalendar spells them: `MO`, `-1FR`.
    weekdays: Vec<String>,
    month_days: Vec<i16>,
    months: Vec<usize>,
    weeks: Vec<i16>,
    times: Option<usize>,
    until: Option<Date>,
}

/// The rule names no day that exists, such as the 30th of February.
#[derive(Debug, PartialEq, Eq)]
pub struct Never;

impl Rule {
    /// None if any word is not understood.
    pub fn parse(text: &str) -> Option<Self> {
        english::parse(text)
    }

    /// The next day of a series that starts at `day`. None if the series has ended.
    pub fn after(&self, day: Date) -> Result<Option<Date>, Never> {
        let (position, next) = match self.months_ahead() {
            // Like the plugin, and unlike iCalendar, this takes a short month's last day and skips
            // no month.
            Some(months) => (1, day.checked_add(months.months()).map_err(|_| Never)?),
            None => self.first_after(day).ok_or(Never)?,
        };
        let has_ended = self.times.is_some_and(|times| position >= times)
            || self.until.is_some_and(|until| next > until);
        Ok((!has_ended).then_some(next))
    }

    /// For a rule that is only a number of months or years.
    fn months_ahead(&self) -> Option<i32> {
        let months = match self.frequency {
            Frequency::Monthly => 1,
            Frequency::Yearly => 12,
            _ => return None,
        };
        let is_plain =
            self.weekdays.len() + self.month_days.len() + self.months.len() + self.weeks.len() == 0;
        is_plain.then_some(months * i32::from(self.interval))
    }

    /// The first day of the series after `day`, with its position in the series.
    fn first_after(&self, day: Date) -> Option<(usize, Date)> {
        let lists = [
            ("BYDAY", self.weekdays.join(",")),
            ("BYMONTHDAY", self.month_days.iter().join(",")),
            ("BYMONTH", self.months.iter().join(",")),
            ("BYWEEKNO", self.weeks.iter().join(",")),
        ];
        let parts = lists
            .iter()
            .filter(|(_, list)| !list.is_empty())
            .map(|(name, list)| format!(";{name}={list}"))
            .join("");
        let start = day.strftime("%Y%m%d");
        let frequency = self.frequency;
        let interval = self.interval;
        let rule =
            format!("DTSTART:{start}T000000Z\nRRULE:FREQ={frequency};INTERVAL={interval}{parts}");
        find_day(&rule, |next| next > day).ok()?
    }
}

/// The first `wanted` day of a rule in iCalendar's form, with its position in the series.
pub fn find_day(rule: &str, wanted: impl Fn(Date) -> bool) -> Result<Option<(usize, Date)>, Never> {
    let series = rule.parse::<RRuleSet>().map_err(|_| Never)?.limit();
    let times = series
        .into_iter()
        .take(MOST_DAYS)
        .map_while(|time| Timestamp::from_second(time.timestamp()).ok());
    Ok(times
        .map(|time| TimeZone::UTC.to_datetime(time).date())
        .find_position(|&day| wanted(day)))
}
