//! Filling in a template's dates and title. No code runs.

mod blanks;
mod calls;
mod naming;
mod placeholder;
mod skeleton;
mod templater;
mod triggers;

use blanks::Blanks;
pub use blanks::NoteDate;
use jiff::ZonedDateTime;
use protocol::text::without_bom;
use protocol::{Result, VaultPath};
use serde_json::Value;
use skeleton::Skeleton;

use crate::obsidian_settings::{
    Language, ReadSettings, core_plugin_settings, given, plugin_settings, tidy_path, with_extension,
};

/// A longer placeholder or command is left as it is.
const LONGEST_BLANK: usize = 1_000;

/// The settings of Obsidian's Templates and of Templater.
#[derive(Debug)]
pub struct Templates {
    pub folders: Vec<VaultPath>,
    date_format: String,
    time_format: String,
    language: Language,
    templater: Value,
}

#[derive(Debug, Default)]
pub struct Filled {
    pub text: String,
    /// The placeholders and commands that stayed as they were.
    pub left: Vec<String>,
}

impl Templates {
    /// `system_locale` is a name like `de_DE.UTF-8`.
    pub fn read(read: ReadSettings<'_>, system_locale: &str) -> Result<Self> {
        let core = core_plugin_settings(read, "templates")?;
        let templater = plugin_settings(read, "templater-obsidian").unwrap_or_default();
        let folders = [&core["folder"], &templater["templates_folder"]]
            .into_iter()
            .filter_map(given);
        Ok(Self {
            folders: folders
                .flat_map(|folder| VaultPath::parse(&tidy_path(&folder)))
                .collect(),
            date_format: given(&core["dateFormat"]).unwrap_or_else(|| "YYYY-MM-DD".to_owned()),
            time_format: given(&core["timeFormat"]).unwrap_or_else(|| "HH:mm".to_owned()),
            language: Language::read(read, system_locale),
            templater,
        })
    }

    /// The path that a template's name spells, which may be written as a wikilink. None if it can't
    /// be visible.
    pub fn path_of(name: &str) -> Option<VaultPath> {
        let link = name
            .trim()
            .strip_prefix("[[")
            .and_then(|link| link.strip_suffix("]]")?.split('|').next());
        VaultPath::parse(&tidy_path(&with_extension(link.unwrap_or(name).trim()))).ok()
    }

    /// The name of the template that Templater would start an empty note at `path` from.
    pub fn for_new_note(&self, path: &VaultPath) -> Option<String> {
        triggers::template_for(&self.templater, path)
    }

    /// For the new note at `path`. A periodic note has a `date` of its own.
    pub fn fill(
        &self,
        template: &str,
        path: &VaultPath,
        now: &ZonedDateTime,
        date: Option<&NoteDate>,
    ) -> Result<Filled> {
        let blanks = Blanks {
            path,
            now,
            note: date,
            locale: date.map_or_else(|| self.language.locale(), |date| date.locale),
            date_format: &self.date_format,
            time_format: &self.time_format,
        };
        let mut filler = Filler {
            blanks,
            skeleton: Skeleton::default(),
            left: Vec::new(),
        };
        let mut rest = without_bom(template);
        while let Some((before, command, after)) = templater::split(rest) {
            filler.add_text(before)?;
            rest = filler.add_command(command, after)?;
        }
        filler.add_text(rest)?;
        Ok(Filled {
            text: filler.skeleton.finish(),
            left: filler.left,
        })
    }
}

impl NoteDate {
    /// Fills in the placeholders of a folder or a name. Those that are unknown stay.
    pub(crate) fn fill_path(&self, path: &str) -> String {
        let blanks = Blanks {
            path: &VaultPath::root(),
            now: &self.time,
            note: Some(self),
            locale: self.locale,
            date_format: &self.format,
            time_format: "HH:mm",
        };
        let mut filled = String::new();
        for (before, blank) in placeholder::split(path) {
            let value = placeholder::value(blank, &blanks).filter(|value| !value.is_empty());
            filled.extend([before, value.as_deref().unwrap_or(blank)]);
        }
        filled
    }
}

struct Filler<'a> {
    blanks: Blanks<'a>,
    skeleton: Skeleton,
    left: Vec<String>,
}

impl Filler<'_> {
    /// Text without Templater's commands.
    fn add_text(&mut self, text: &str) -> Result<()> {
        for (before, blank) in placeholder::split(text) {
            self.skeleton.add_text(before)?;
            if blank.is_empty() {
                continue;
            }
            let value = if blank.len() <= LONGEST_BLANK {
                placeholder::value(blank, &self.blanks)
            } else {
                None
            };
            match value {
                Some(value) => self.skeleton.add_blank(&value)?,
                None => self.leave(blank)?,
            }
        }
        Ok(())
    }

    /// Returns what the command's marks leave of the text `after` it.
    fn add_command<'t>(&mut self, command: &str, after: &'t str) -> Result<&'t str> {
        if templater::starts_over(command) {
            self.skeleton = Skeleton::default();
            self.left.clear();
            return Ok(templater::trim_around(
                command,
                &mut self.skeleton.text,
                after,
            ));
        }
        if let Some(text) = templater::literal(command) {
            let after = templater::trim_around(command, &mut self.skeleton.text, after);
            self.skeleton.add_text(text)?;
            return Ok(after);
        }
        let value = if command.len() <= LONGEST_BLANK {
            templater::value(command, &self.blanks)
        } else {
            None
        };
        let Some(value) = value else {
            self.leave(command)?;
            return Ok(after);
        };
        let after = templater::trim_around(command, &mut self.skeleton.text, after);
        self.skeleton.add_blank(&value)?;
        Ok(after)
    }

    fn leave(&mut self, blank: &str) -> Result<()> {
        self.left.push(blank.to_owned());
        self.skeleton.add_blank(blank)
    }
}
