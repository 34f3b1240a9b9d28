//! Days, weeks, months, quarters and years.

use jiff::civil::Date;
use jiff::{Span, ToSpan};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::moment::WeekRule;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Period {
    #[default]
    Day,
    Week,
    Month,
    Quarter,
    Year,
}

impl Period {
    pub const ALL: [Self; 5] = [
        Self::Day,
        Self::Week,
        Self::Month,
        Self::Quarter,
        Self::Year,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Day => "day",
            Self::Week => "week",
            Self::Month => "month",
            Self::Quarter => "quarter",
            Self::Year => "year",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|period| period.name().eq_ignore_ascii_case(name))
    }

    pub fn last_day(self, date: Date, week: WeekRule) -> Date {
        let next = self
            .first_day(date, week)
            .saturating_add(self.times(1).unwrap_or_default());
        next.saturating_sub(1.day())
    }

    pub fn first_day(self, date: Date, week: WeekRule) -> Date {
        let earlier = |months: i8| date.first_of_month().saturating_sub(months.months());
        match self {
            Self::Day => date,
            Self::Week => date.saturating_sub(week.day_of_week(date).days()),
            Self::Month => earlier(0),
            Self::Quarter => earlier((date.month() - 1) % 3),
            Self::Year => date.first_of_year(),
        }
    }

    /// None for more than a span can hold.
    pub fn times(self, count: i32) -> Option<Span> {
        let span = Span::new();
        let count = i64::from(count);
        match self {
            Self::Day => span.try_days(count),
            Self::Week => span.try_weeks(count),
            Self::Month => span.try_months(count),
            Self::Quarter => span.try_months(3 * count),
            Self::Year => span.try_years(count),
        }
        .ok()
    }
}
