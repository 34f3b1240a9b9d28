//! The names and week rules of a language, as Moment.js has them.

use std::sync::LazyLock;

use itertools::Itertools;
use jiff::ToSpan;
use jiff::civil::Date;

static LOCALES: LazyLock<Vec<Locale>> = LazyLock::new(|| {
    include_str!("locales.tsv")
        .lines()
        .filter_map(Locale::from_row)
        .collect()
});

#[derive(Debug, Clone, Copy, Default)]
pub struct Locale {
    pub(super) id: &'static str,
    pub week: WeekRule,
    /// What it writes for the digits and the comma, or empty.
    pub(super) digits: &'static str,
    pub(super) months: MonthNames,
    pub(super) short_months: MonthNames,
    /// From Sunday.
    pub(super) weekdays: List,
    pub(super) short_weekdays: List,
    pub(super) shortest_weekdays: List,
    /// For the days of a month, with `#` for the number.
    pub(super) ordinals: List,
    /// What `LT` to `llll` stand for.
    pub(super) long_formats: List,
}

impl Locale {
    pub fn all() -> &'static [Self] {
        &LOCALES
    }

    pub fn english() -> Self {
        LOCALES.first().copied().unwrap_or_default()
    }

    /// `de-LU` falls back to `de`.
    pub fn named(id: &str) -> Option<Self> {
        let id = id.trim().to_ascii_lowercase().replace('_', "-");
        let find = |id: &str| LOCALES.iter().find(|locale| locale.id == id).copied();
        find(if id == "zh" { "zh-cn" } else { &id }).or_else(|| find(id.split_once('-')?.0))
    }

    fn from_row(row: &'static str) -> Option<Self> {
        let mut cells = row.split('\t');
        let (id, first_day, year_day, digits) = cells.next_tuple()?;
        let mut lists = cells.map(List);
        let mut month_names = || {
            lists
                .next_tuple()
                .map(|(alone, after_day)| MonthNames { alone, after_day })
        };
        let months = month_names()?;
        let short_months = month_names()?;
        let (weekdays, short_weekdays, shortest_weekdays, ordinals, long_formats) =
            lists.next_tuple()?;
        let week = WeekRule {
            first_day: first_day.parse().ok()?,
            year_day: year_day.parse().ok()?,
        };
        Some(Self {
            id,
            week,
            digits,
            months,
            short_months,
            weekdays,
            short_weekdays,
            shortest_weekdays,
            ordinals,
            long_formats,
        })
    }
}

/// Items between bars. A single one stands for all.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct List(&'static str);

impl List {
    pub fn get(self, index: usize) -> &'static str {
        self.0.split('|').nth(index).unwrap_or(self.0)
    }
}

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct MonthNames {
    alone: List,
    /// Empty unless the language declines them.
    after_day: List,
}

impl MonthNames {
    pub fn get(self, date: Date, follows_day: bool) -> &'static str {
        let names = if follows_day && !self.after_day.0.is_empty() {
            self.after_day
        } else {
            self.alone
        };
        names.get(usize::from(date.month().unsigned_abs()) - 1)
    }
}

/// Both days count from Sunday, as Moment's `dow` and `doy` do.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct WeekRule {
    pub first_day: i8,
    /// A week belongs to the year of this day.
    year_day: i8,
}

impl WeekRule {
    pub const ISO: Self = Self {
        first_day: 1,
        year_day: 4,
    };

    /// None unless Moment would take them as its `dow` and `doy`.
    pub fn new(first_day: i64, year_day: i64) -> Option<Self> {
        if !(0..7).contains(&first_day) || !(first_day..first_day + 7).contains(&year_day) {
            return None;
        }
        Some(Self {
            first_day: first_day.try_into().ok()?,
            year_day: year_day.try_into().ok()?,
        })
    }

    /// From 0 to 6.
    pub fn day_of_week(self, date: Date) -> i8 {
        (date.weekday().to_sunday_zero_offset() - self.first_day).rem_euclid(7)
    }

    pub fn year_and_week(self, date: Date) -> (i16, i16) {
        let deciding =
            date.saturating_add((self.year_day - self.first_day - self.day_of_week(date)).days());
        (deciding.year(), (deciding.day_of_year() - 1) / 7 + 1)
    }
}
