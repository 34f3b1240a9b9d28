//! One journal of the Journals plugin, as its versions 2 and 3 save it.

use jiff::civil::Date;
use serde_json::{Map, Value};

use crate::moment::WeekRule;
use crate::obsidian_settings::{given, tidy_path};
use crate::period::Period;

#[derive(Debug)]
pub struct Journal {
    pub name: String,
    /// A note's path below the journal's fixed folder, with placeholders.
    pub path_template: String,
    /// None where the plugin follows the locale.
    pub weeks: Option<WeekRule>,
    start: Option<Date>,
    end: Option<Date>,
    /// The settings that name a note's properties.
    frontmatter: Value,
}

impl Journal {
    /// With the part of its folder that holds no placeholder.
    pub fn read(plugin: &Value, entry: &Value) -> (String, Self) {
        let folder = tidy_path(&given(&entry["folder"]).unwrap_or_default());
        let fixed_end = folder.find("{{").map_or(folder.len(), |at| {
            folder.split_at(at).0.rfind('/').unwrap_or(0)
        });
        let (fixed, dated) = folder.split_at(fixed_end);
        let name_template = given(&entry["nameTemplate"]).unwrap_or_else(|| "{{date}}".to_owned());
        let timeline = entry.get("timeline").unwrap_or(entry);
        let end = &timeline["end"];
        let ends_on_a_date = end["type"] == "date" || end["kind"] == "date";
        let journal = Self {
            name: given(&entry["name"]).unwrap_or_default(),
            path_template: format!("{dated}/{name_template}"),
            weeks: own_weeks(&plugin["calendar"]),
            start: date(&timeline["start"]),
            end: if ends_on_a_date {
                date(&end["date"])
            } else {
                None
            },
            frontmatter: entry["frontmatter"].clone(),
        };
        (fixed.to_owned(), journal)
    }

    pub fn covers(&self, day: Date, period: Period) -> bool {
        let first_day = |day| self.weeks.unwrap_or(WeekRule::ISO).start_of(period, day);
        self.start.is_none_or(|start| first_day(start) <= day)
            && self.end.is_none_or(|end| first_day(day) <= end)
    }

    /// The formats of the path's dates, with a slash wherever a folder ends.
    pub fn path_format(&self, date_format: &str) -> String {
        let mut formats = String::new();
        for piece in self.path_template.split("{{").skip(1) {
            let Some((inner, after)) = piece.split_once("}}") else {
                continue;
            };
            let (name, format) = inner.split_once(':').unwrap_or((inner, date_format));
            if name.contains("date") {
                formats.push_str(format);
            }
            formats.push(if after.contains('/') { '/' } else { ' ' });
        }
        formats
    }

    /// The plugin knows its notes by these.
    pub fn properties(&self, date: Date, period: Period, weeks: WeekRule) -> Map<String, Value> {
        let mut properties = Map::new();
        if self.name.is_empty() {
            return properties;
        }
        properties.insert("journal".to_owned(), self.name.clone().into());
        let mut add = |setting: &str, usual_key: &str, date: Date| {
            let key = given(&self.frontmatter[setting]).unwrap_or_else(|| usual_key.to_owned());
            properties.insert(key, date.to_string().into());
        };
        add("dateField", "journal-date", weeks.start_of(period, date));
        if self.frontmatter["addStartDate"] == true {
            add(
                "startDateField",
                "journal-start-date",
                weeks.start_of(period, date),
            );
        }
        if self.frontmatter["addEndDate"] == true {
            add(
                "endDateField",
                "journal-end-date",
                weeks.end_of(period, date),
            );
        }
        properties
    }
}

fn date(setting: &Value) -> Option<Date> {
    setting.as_str()?.parse().ok()
}

fn own_weeks(calendar: &Value) -> Option<WeekRule> {
    if calendar["mode"] == "locale" {
        return None;
    }
    WeekRule::new(calendar["dow"].as_i64()?, calendar["doy"].as_i64()?)
}
