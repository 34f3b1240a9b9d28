//! The folder, format and template of a period's notes, from whichever plugin makes them.

use jiff::civil::Date;
use protocol::Result;
use serde_json::Value;

use super::journal::Journal;
use crate::obsidian_settings::{
    ReadSettings, core_plugin_settings, entries, given, plugin_settings, tidy_path,
};
use crate::period::Period;

#[derive(Debug)]
pub struct Settings {
    /// The plugin's name.
    pub owner: &'static str,
    /// All of the notes are in this folder or below it.
    pub folder: String,
    pub format: String,
    /// The first that exists is used.
    pub templates: Vec<String>,
    /// Obsidian's own Daily notes make them. To the other plugins, `{{date}}` is the note's name.
    pub is_core: bool,
    pub journal: Option<Journal>,
}

impl Settings {
    /// The settings of each plugin that is on. Those that win come first, and the last hold for any
    /// day.
    pub fn all(read: ReadSettings<'_>, period: Period) -> Result<Vec<Self>> {
        let (key, usual_format) = match period {
            Period::Day => ("daily", "YYYY-MM-DD"),
            Period::Week => ("weekly", "gggg-[W]ww"),
            Period::Month => ("monthly", "YYYY-MM"),
            Period::Quarter => ("quarterly", "YYYY-[Q]Q"),
            Period::Year => ("yearly", "YYYY"),
        };
        let from = |owner, file: &Value, [folder, format, template]: [&str; 3]| Self {
            owner,
            folder: tidy_path(&given(&file[folder]).unwrap_or_default()),
            format: given(&file[format]).unwrap_or_else(|| usual_format.to_owned()),
            templates: Vec::from_iter(given(&file[template])),
            is_core: false,
            journal: None,
        };
        let mut all = Self::of_journals(&plugin_settings(read, "journals")?, period, usual_format);

        let plugin = plugin_settings(read, "periodic-notes")?;
        let (own, template) = match active_set(&plugin) {
            Some(set) => (&set[period.name()], "templatePath"),
            None => (&plugin[key], "template"),
        };
        if own["enabled"] == true {
            all.push(from("Periodic Notes", own, ["folder", "format", template]));
            return Ok(all);
        }
        all.push(match period {
            Period::Day => {
                let core = core_plugin_settings(read, "daily-notes")?;
                Self {
                    is_core: true,
                    ..from("Daily notes", &core, ["folder", "format", "template"])
                }
            }
            Period::Week => {
                let keys = ["weeklyNoteFolder", "weeklyNoteFormat", "weeklyNoteTemplate"];
                from("Calendar", &plugin_settings(read, "calendar")?, keys)
            }
            _ => from("Periodic Notes", &Value::Null, [""; 3]),
        });
        Ok(all)
    }

    /// Several only where the Journals plugin keeps several journals for that day.
    pub fn in_force(read: ReadSettings<'_>, period: Period, day: Date) -> Result<Vec<Self>> {
        let mut all = Self::all(read, period)?;
        all.retain(|settings| {
            settings
                .journal
                .as_ref()
                .is_none_or(|journal| journal.covers(day, period))
        });
        let journals = all
            .iter()
            .filter(|settings| settings.journal.is_some())
            .count();
        all.truncate(journals.max(1));
        Ok(all)
    }

    /// The format of the whole path below the folder, for telling which tokens it has.
    pub fn path_format(&self) -> String {
        match &self.journal {
            Some(journal) => journal.path_format(&self.format),
            None => self.format.clone(),
        }
    }

    fn of_journals(plugin: &Value, period: Period, usual_format: &str) -> Vec<Self> {
        let usual_format = if period == Period::Week {
            "YYYY-[W]w"
        } else {
            usual_format
        };
        let mut journals = entries(&plugin["journals"]);
        journals.retain(|entry| entry["write"]["type"] == period.name());
        let settings = |entry: &Value| {
            let (folder, journal) = Journal::read(plugin, entry);
            Self {
                owner: "Journals",
                folder,
                format: given(&entry["dateFormat"]).unwrap_or_else(|| usual_format.to_owned()),
                templates: entries(&entry["templates"])
                    .into_iter()
                    .filter_map(given)
                    .collect(),
                is_core: false,
                journal: Some(journal),
            }
        };
        journals.into_iter().map(settings).collect()
    }
}

/// From its version 1.0 on, Periodic Notes keeps several sets of settings.
fn active_set(plugin: &Value) -> Option<&Value> {
    let sets = plugin["calendarSets"].as_array()?;
    sets.iter()
        .find(|set| set["id"] == plugin["activeCalendarSet"])
        .or(sets.first())
}
