//! The first and the last day of a period. For a week, they depend on the locale's rule.

use jiff::ToSpan;
use jiff::civil::Date;
pub use protocol::Period;

use crate::moment::WeekRule;

impl WeekRule {
    /// The first day of the period that holds `date`.
    pub fn start_of(self, period: Period, date: Date) -> Date {
        match period {
            Period::Day => date,
            Period::Week => date.saturating_sub(self.day_of_week(date).days()),
            Period::Month => date.first_of_month(),
            Period::Quarter => {
                let months_into_quarter = (date.month() - 1) % 3;
                date.first_of_month()
                    .saturating_sub(months_into_quarter.months())
            }
            Period::Year => date.first_of_year(),
        }
    }

    /// The last day of the period that holds `date`.
    pub fn end_of(self, period: Period, date: Date) -> Date {
        let length = period.times(1).unwrap_or_default();
        let next_start = self.start_of(period, date).saturating_add(length);
        next_start.saturating_sub(1.day())
    }
}
