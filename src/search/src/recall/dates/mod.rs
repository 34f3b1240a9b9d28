//! How well a note's dates fit the time that a question names.

mod asked;
mod names;
mod period;
mod said;
mod spoken;
#[cfg(test)]
mod tests;
mod written;

use jiff::ToSpan;
use jiff::civil::Date;
use period::Period;
pub use said::{Leaning, named_days};
pub use written::{Written, each_date};

/// These start the terms for the day that a note is from, and for a date that it mentions.
pub const OWN_DATE: &str = "@";
pub const MENTIONED_DATE: &str = "+";

/// A note from just outside a period fits this well, and less with each day. People tell of things
/// afterwards.
const JUST_OUTSIDE: f32 = 0.7;
const DAYS_AFTER: f32 = 14.0;
const DAYS_BEFORE: f32 = 4.0;
const LEAST_FIT: f32 = 0.02;
const MENTION: f32 = 0.9;
/// For a date that names only the month, and for "in May" when the note is from an earlier May than
/// the last.
const VAGUE: f32 = 0.5;
const EARLIER_YEAR: f32 = 0.8;
/// For "the last time": today's note fits this well, and one of this many days ago half as well.
const NEWEST: f32 = 0.6;
const HALF_AS_NEW: f32 = 30.0;

/// The time that a question names, if any.
pub struct When {
    periods: Vec<Period>,
    named_by: String,
    a_year_ago: Date,
    /// Today, if the question names no period and asks for the newest note.
    newest: Option<Period>,
}

impl When {
    pub fn named_in(question: &str, today: Date, is_stop_word: impl Fn(&str) -> bool) -> Self {
        let (periods, named_by) = asked::periods(question, today, is_stop_word);
        let wants_newest = periods.is_empty() && asked::asks_for_the_newest(question);
        let newest = wants_newest.then(|| Period::days(today, today));
        Self {
            periods,
            named_by,
            a_year_ago: today.saturating_sub(1.year()),
            newest,
        }
    }

    pub fn is_named(&self) -> bool {
        !self.periods.is_empty()
    }

    pub fn matters(&self) -> bool {
        self.is_named() || self.newest.is_some()
    }

    /// A weekday stays a word too: "dentist on Monday" is written on some other day.
    pub fn is_named_by(&self, word: &str) -> bool {
        if names::WEEKDAYS.iter().any(|list| names::lists(list, word)) {
            return false;
        }
        if word.starts_with(crate::text::is_unspaced) {
            return self.named_by.replace(' ', "").contains(word);
        }
        self.named_by
            .split(|c| !crate::text::continues_word(c))
            .any(|own| own == word)
    }

    pub fn may_need(&self, term: &str) -> bool {
        self.matters() && (term.starts_with(OWN_DATE) || term.starts_with(MENTIONED_DATE))
    }

    /// From 0 to 1, for a note or a section that is from `date`.
    pub fn fit(&self, date: Written) -> f32 {
        if let Some(today) = self.newest
            && let Some(dated) = Period::written(date)
        {
            let age = dated.gap(today);
            return if age < 0 {
                0.0
            } else {
                NEWEST * HALF_AS_NEW / (HALF_AS_NEW + age as f32)
            };
        }
        self.best(date, |gap| {
            if gap == 0 {
                return 1.0;
            }
            let fading_days = if gap > 0 { DAYS_AFTER } else { DAYS_BEFORE };
            JUST_OUTSIDE * (-gap.abs() as f32 / fading_days).exp()
        })
    }

    pub fn fit_of_mention(&self, date: Written) -> f32 {
        self.best(date, |gap| if gap == 0 { MENTION } else { 0.0 })
    }

    fn best(&self, date: Written, by_gap: impl Fn(i64) -> f32) -> f32 {
        let Some(dated) = Period::written(date) else {
            return 0.0;
        };
        let fit = |asked: &Period| {
            let is_vague = date.day == 0
                && !(asked.first.day() == 1 && asked.last == asked.last.last_of_month());
            let is_unsure =
                dated.recurs != asked.recurs && (dated.recurs || dated.last < self.a_year_ago);
            let mut fit = by_gap(asked.gap(dated));
            if is_vague {
                fit *= VAGUE;
            }
            if is_unsure {
                fit *= EARLIER_YEAR;
            }
            fit
        };
        self.periods
            .iter()
            .map(fit)
            .filter(|&fit| fit >= LEAST_FIT)
            .fold(0.0, f32::max)
    }
}
