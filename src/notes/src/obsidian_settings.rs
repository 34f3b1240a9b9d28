//! Reading the settings of Obsidian and its plugins, whose keys may be absent, blank or of another
//! type.

use protocol::Result;
use serde_json::{Value, json};

use crate::moment::{Locale, WeekRule};

/// Gives a file of Obsidian's config folder by its name there, or null if there is none.
pub type ReadSettings<'a> = &'a dyn Fn(&str) -> Result<Value>;

const WEEKDAYS: [&str; 7] = [
    "sunday",
    "monday",
    "tuesday",
    "wednesday",
    "thursday",
    "friday",
    "saturday",
];

/// A setting's text, unless it is blank or no text.
pub fn given(setting: &Value) -> Option<String> {
    setting
        .as_str()
        .map(str::trim)
        .filter(|setting| !setting.is_empty())
        .map(str::to_owned)
}

/// The items of a list or the values of an object.
pub fn entries(setting: &Value) -> Vec<&Value> {
    match setting {
        Value::Array(items) => items.iter().collect(),
        Value::Object(map) => map.values().collect(),
        _ => Vec::new(),
    }
}

/// Null for a plugin that is off, though its settings stay behind. A plugin that is on has no file
/// until a setting is changed, and gives an empty object. In a vault with no list of plugins, each
/// one that has settings is on.
pub fn plugin_settings(read: ReadSettings<'_>, id: &str) -> Result<Value> {
    let list = read("community-plugins.json").unwrap_or_default();
    let is_listed = list.as_array().map(|list| list.contains(&id.into()));
    if is_listed == Some(false) {
        return Ok(Value::Null);
    }
    let settings = read(&format!("plugins/{id}/data.json"))?;
    if settings.is_null() && is_listed == Some(true) {
        return Ok(json!({}));
    }
    Ok(settings)
}

/// Null for one of Obsidian's own plugins that is off.
pub fn core_plugin_settings(read: ReadSettings<'_>, id: &str) -> Result<Value> {
    // Older versions of Obsidian list those that are on.
    let is_off = match read("core-plugins.json").unwrap_or_default() {
        Value::Array(enabled) => !enabled.contains(&id.into()),
        switches => switches[id] == false,
    };
    if is_off {
        Ok(Value::Null)
    } else {
        read(&format!("{id}.json"))
    }
}

/// Obsidian takes either slash, and any number of them.
pub fn tidy_path(path: &str) -> String {
    path.split(['/', '\\'])
        .filter(|part| !matches!(*part, "" | "."))
        .collect::<Vec<_>>()
        .join("/")
}

pub fn with_extension(path: &str) -> String {
    if path.to_ascii_lowercase().ends_with(".md") {
        path.to_owned()
    } else {
        format!("{path}.md")
    }
}

/// Counted from Sunday.
pub fn weekday_named(name: &str) -> Option<i8> {
    let index = WEEKDAYS
        .iter()
        .position(|day| day.eq_ignore_ascii_case(name))?;
    i8::try_from(index).ok()
}

/// Obsidian keeps its own language outside the vault. The Calendar and Periodic Notes plugins can
/// override it.
#[derive(Debug, Clone, Copy, Default)]
pub struct Language {
    pub known: Option<Locale>,
    /// Holds in place of the weeks of a language that is only guessed.
    system_weeks: Option<WeekRule>,
    week_start: Option<i8>,
}

impl Language {
    /// `system_locale` is a name like `de_DE.UTF-8`.
    pub fn read(read: ReadSettings<'_>, system_locale: &str) -> Self {
        let files =
            [plugin_settings(read, "calendar"), read("app.json")].map(Result::unwrap_or_default);
        let values = |key| {
            files
                .iter()
                .filter_map(move |file: &Value| file[key].as_str())
        };
        let language = Self {
            known: values("localeOverride").find_map(Locale::named),
            system_weeks: None,
            week_start: values("weekStart").find_map(weekday_named),
        };
        if has_calendar(read) {
            language.with_weeks_of(system_locale)
        } else {
            language
        }
    }

    pub fn with_weeks_of(mut self, system_locale: &str) -> Self {
        if self.known.is_none() {
            let name = system_locale
                .split(['.', '@', ':'])
                .next()
                .unwrap_or_default();
            self.system_weeks = Locale::named(name).map(|locale| locale.week);
        }
        self
    }

    pub fn locale(self) -> Locale {
        self.with_own_weeks(self.known.unwrap_or_else(Locale::english))
    }

    pub fn with_own_weeks(self, mut locale: Locale) -> Locale {
        locale.week = self.system_weeks.unwrap_or(locale.week);
        locale.week.first_day = self.week_start.unwrap_or(locale.week.first_day);
        locale
    }
}

/// Whether Calendar or Periodic Notes is on. Both take the system's locale, and find a note by its
/// name.
pub fn has_calendar(read: ReadSettings<'_>) -> bool {
    ["calendar", "periodic-notes"]
        .iter()
        .any(|id| plugin_settings(read, id).is_ok_and(|settings| !settings.is_null()))
}
