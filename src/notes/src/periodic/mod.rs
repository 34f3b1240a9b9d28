//! Where the note of a day, week, month, quarter or year lives.

mod journal;
mod language;
mod settings;

use jiff::ZonedDateTime;
use jiff::civil::Date;
use protocol::text::fold_name;
use protocol::{Error, Hint, Result, VaultPath};
use serde_json::{Map, Value};
pub use settings::Settings;

use crate::moment::{self, Locale, WeekRule};
use crate::obsidian_settings::{Language, ReadSettings, has_calendar, tidy_path, with_extension};
use crate::period::Period;
use crate::template::NoteDate;

/// One series of a period's notes.
#[derive(Debug)]
pub struct PeriodicNotes {
    period: Period,
    day: Date,
    settings: Settings,
    language: Language,
    has_calendar: bool,
}

#[derive(Debug)]
pub struct PeriodicNote {
    /// Where a new note goes.
    pub path: VaultPath,
    /// As the settings name them. The first that exists is used.
    pub templates: Vec<String>,
    pub date: NoteDate,
    /// What a new note needs for its plugin to know it.
    pub properties: Map<String, Value>,
    filing: Option<Filing>,
}

/// How a note is known after the user has filed it in a subfolder. Both parts are folded.
#[derive(Debug)]
struct Filing {
    folder: String,
    /// As much of the path's end as tells the period, from a slash on.
    ending: String,
}

/// Where to look for the notes that show which language a vault names them in.
#[derive(Debug)]
pub struct NotesFolder {
    pub path: VaultPath,
    pub has_subfolders: bool,
}

impl PeriodicNotes {
    /// The series that have a note for `day`: one, unless the Journals plugin keeps several.
    pub fn read(
        read: ReadSettings<'_>,
        period: Period,
        day: Date,
        system_locale: &str,
    ) -> Result<Vec<Self>> {
        let usual_language = Language::read(read, system_locale);
        let has_calendar = has_calendar(read);
        let series = |settings: Settings| {
            // Weekly notes follow Calendar's defaults even where that plugin is absent.
            let is_calendars = period == Period::Week && settings.journal.is_none();
            let language = if is_calendars {
                usual_language.with_weeks_of(system_locale)
            } else {
                usual_language
            };
            Self {
                period,
                day,
                settings,
                language,
                has_calendar,
            }
        };
        Ok(Settings::in_force(read, period, day)?
            .into_iter()
            .map(series)
            .collect())
    }

    /// None unless the names have words in them, and no setting gives their language.
    pub fn folder_to_search(&self) -> Option<NotesFolder> {
        let is_a_word = |token: &str| {
            matches!(token, "MMM" | "MMMM" | "Do")
                || ["dd", "LL", "ll"]
                    .iter()
                    .any(|start| token.starts_with(start))
        };
        let format = self.settings.path_format();
        if self.language.known.is_some() || !moment::tokens(&format).any(is_a_word) {
            return None;
        }
        let path = VaultPath::parse(&self.settings.folder).ok()?;
        let has_subfolders = format.contains('/') || self.settings.journal.is_some();
        Some(NotesFolder {
            path,
            has_subfolders,
        })
    }

    /// `existing` are the files of [`Self::folder_to_search`].
    pub fn note(&self, now: &ZonedDateTime, existing: &[VaultPath]) -> Result<PeriodicNote> {
        let usual = self.usual_locale();
        let day = self.naming_day(usual.week)?;
        let time = day
            .to_datetime(now.time())
            .to_zoned_datetime(now.time_zone().clone());
        let time = time.map_err(|_| {
            Error::invalid(format!("{} is too far away.", self.day)).hint(Hint::SendAnotherDate)
        })?;
        let (locale, found) = language::guess(self, usual, &time, existing);
        let path = match found {
            Some(path) => path.clone(),
            None => self.new_path(&locale, &time)?,
        };
        let journal = self.settings.journal.as_ref();
        Ok(PeriodicNote {
            filing: self.filing(&path),
            path,
            templates: self.settings.templates.clone(),
            date: self.date(&locale, &time),
            properties: journal
                .map(|journal| journal.properties(day, self.period, usual.week))
                .unwrap_or_default(),
        })
    }

    fn usual_locale(&self) -> Locale {
        let mut usual = self.language.locale();
        if let Some(weeks) = self
            .settings
            .journal
            .as_ref()
            .and_then(|journal| journal.weeks)
        {
            usual.week = weeks;
        }
        if self.period == Period::Week && has_token(&self.settings.path_format(), &['W', 'G']) {
            usual.week = WeekRule::ISO;
        }
        usual
    }

    /// The day of the period that the format is applied to.
    fn naming_day(&self, weeks: WeekRule) -> Result<Date> {
        let first_day = weeks.start_of(self.period, self.day);
        let (week_year, _) = weeks.year_and_week(first_day);
        if self.period != Period::Week || week_year == first_day.year() {
            return Ok(first_day);
        }
        // A first week that starts in December: its first day has last year's number.
        let format = self.settings.path_format();
        if !has_token(&format, &['Y', 'y']) || has_token(&format, &['g', 'G', 'M', 'D', 'L', 'l']) {
            return Ok(first_day);
        }
        if self.settings.journal.is_some() {
            return Ok(weeks.end_of(self.period, first_day));
        }
        let token = if has_token(&format, &['W']) {
            "GGGG, the gggg of ISO weeks,"
        } else {
            "gggg"
        };
        let why = format!(
            "this week is the first of {week_year} but starts in {}, so the weekly format would \
             name a note of last January.",
            first_day.year()
        );
        let hint = Hint::MendWeeklyFormat {
            token: token.to_owned(),
            plugin: self.settings.owner.to_owned(),
        };
        Err(Error::invalid(why).hint(hint))
    }

    fn new_path(&self, locale: &Locale, time: &ZonedDateTime) -> Result<VaultPath> {
        let path = self.path(locale, time);
        if self.settings.journal.is_some() && path.contains("{{") {
            return Err(Error::invalid(
                "the Journals plugin names this note by more than its date.",
            )
            .hint(Hint::FindJournalNote));
        }
        VaultPath::parse(&path).map_err(|error| error.at("from the vault's daily notes settings"))
    }

    fn path(&self, locale: &Locale, time: &ZonedDateTime) -> String {
        let name = match &self.settings.journal {
            Some(journal) => self.date(locale, time).fill_path(&journal.path_template),
            None => locale.format(time, &self.settings.format),
        };
        tidy_path(&format!(
            "{}/{}",
            self.settings.folder,
            with_extension(name.trim())
        ))
    }

    fn date(&self, locale: &Locale, time: &ZonedDateTime) -> NoteDate {
        NoteDate {
            time: time.clone(),
            locale: *locale,
            period: self.period,
            format: self.settings.format.clone(),
            date_is_name: !self.settings.is_core,
            journal: self
                .settings
                .journal
                .as_ref()
                .map(|journal| journal.name.clone()),
        }
    }

    fn filing(&self, path: &VaultPath) -> Option<Filing> {
        // Without a folder, `Standups/2031-02-03.md` is the day's note only to a plugin that looks
        // for names.
        if self.settings.folder.is_empty() && !self.has_calendar {
            return None;
        }
        let format = self.settings.path_format();
        let name_format = format.rsplit('/').next().unwrap_or_default();
        let folder = fold_name(&self.settings.folder);
        let ending = if tells_period(name_format, self.period) {
            fold_name(path.name())
        } else {
            path.folded()
                .strip_prefix(&folder)?
                .trim_start_matches('/')
                .to_owned()
        };
        let folder = if folder.is_empty() {
            folder
        } else {
            folder + "/"
        };
        Some(Filing {
            folder,
            ending: format!("/{ending}"),
        })
    }
}

impl PeriodicNote {
    /// Whether `path` is this note, anywhere in or below its folder.
    pub fn is_filed_at(&self, path: &VaultPath) -> bool {
        let folded = path.folded();
        let is_filed = |filing: &Filing| {
            folded
                .strip_prefix(&filing.folder)
                .is_some_and(|below| format!("/{below}").ends_with(&filing.ending))
        };
        folded == self.path.folded() || self.filing.as_ref().is_some_and(is_filed)
    }
}

fn has_token(format: &str, letters: &[char]) -> bool {
    moment::tokens(format).any(|token| token.starts_with(letters))
}

/// Whether no other period's note has the same name.
fn tells_period(format: &str, period: Period) -> bool {
    let has = |letters: &[char]| has_token(format, letters);
    let has_day = has(&['M']) && has(&['D']);
    let tells_part_of_year = match period {
        Period::Day => has_day,
        Period::Week => has_day || has(&['w', 'W']),
        Period::Month => has(&['M']),
        Period::Quarter => has(&['Q', 'M']),
        Period::Year => true,
    };
    tells_part_of_year && has(&['Y', 'y', 'g', 'G'])
}
