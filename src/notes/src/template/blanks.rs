//! What a template is filled with.

use jiff::{Span, ZonedDateTime};
use protocol::VaultPath;

use crate::moment::Locale;
use crate::period::Period;

/// The date that a periodic note is for.
#[derive(Debug)]
pub struct NoteDate {
    /// The day that names the period, at the present time of day.
    pub(crate) time: ZonedDateTime,
    pub(crate) locale: Locale,
    pub(crate) period: Period,
    /// Of the note's name.
    pub(crate) format: String,
    /// `{{date}}` has that format too.
    pub(crate) date_is_name: bool,
    /// Its name in the Journals plugin.
    pub(crate) journal: Option<String>,
}

pub struct Blanks<'a> {
    pub path: &'a VaultPath,
    pub now: &'a ZonedDateTime,
    pub note: Option<&'a NoteDate>,
    pub locale: Locale,
    pub date_format: &'a str,
    pub time_format: &'a str,
}

impl Blanks<'_> {
    pub fn title(&self) -> &str {
        self.path
            .name()
            .rsplit_once('.')
            .map_or(self.path.name(), |(title, _)| title)
    }

    /// The start of the first day of the period that holds `time`.
    pub fn start_of(&self, period: Period, time: &ZonedDateTime) -> Option<ZonedDateTime> {
        self.locale
            .week
            .start_of(period, time.date())
            .to_zoned_datetime(time.time_zone().clone())
            .ok()
    }

    pub fn end_of(&self, period: Period, time: &ZonedDateTime) -> Option<ZonedDateTime> {
        let last_day = self.locale.week.end_of(period, time.date());
        last_day
            .to_zoned_datetime(time.time_zone().clone())
            .ok()?
            .end_of_day()
            .ok()
    }
}

/// With the letters of Moment's `add`, where `m` is minutes and `M` months.
pub fn offset(count: i32, unit: char) -> Option<Span> {
    match unit {
        'y' | 'Y' => Period::Year.times(count),
        'q' | 'Q' => Period::Quarter.times(count),
        'M' => Period::Month.times(count),
        'w' | 'W' => Period::Week.times(count),
        'd' | 'D' => Period::Day.times(count),
        'h' | 'H' => Span::new().try_hours(count).ok(),
        'm' => Span::new().try_minutes(count).ok(),
        's' | 'S' => Span::new().try_seconds(count).ok(),
        _ => None,
    }
}
