//! `daily`: a period's note. Its path comes from the vault's settings, so no message may name it while it is invisible.

use itertools::Itertools;
use notes::{Period, PeriodicNote, PeriodicNotes, Placed, parse_day, quote};
use protocol::{Audience, Error, ErrorKind, Result, VaultPath};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vault::{Draft, View};

use crate::command::{Action, Context, Planner, Reader, Written};
use crate::note_text::{Appended, as_text, heading_to_tell, start};
use crate::obsidian_settings::{reader, system_locale};
use crate::templates::new_periodic_note;

const NOTES_SHOWN: usize = 5;

pub const ACTION: Action = Action::reader_or_planner::<Daily>(
    "daily",
    Audience::Models,
    "the journal's path; content adds to it",
);

#[derive(Deserialize, JsonSchema)]
struct Daily {
    date: Option<String>,
    #[serde(default)]
    period: Period,
    content: Option<String>,
    heading: Option<String>,
}

#[derive(Serialize)]
struct Found {
    path: VaultPath,
    exists: bool,
}

#[derive(Serialize)]
struct Added {
    #[serde(flatten)]
    appended: Appended,
    exists: bool,
}

impl Reader for Daily {
    type Reply = Found;

    fn read(&self, context: &Context) -> Result<Self::Reply> {
        let note = self.note(context, ErrorKind::NotFound)?;
        let found = match context.view.locate(&note.path)? {
            Some(entry) if !entry.is_folder() => Some(entry.path),
            _ => filed_note(context, &note)?,
        };
        let unused = "\"heading\" says where \"content\" goes, so it was ignored. To read a section, use read.";
        context.warn(self.heading.as_ref().map(|_| unused.to_owned()));
        Ok(Found {
            exists: found.is_some(),
            path: found.unwrap_or(note.path),
        })
    }

    fn summary(&self, _: &str) -> String {
        "Look for a daily note".to_owned()
    }
}

impl Planner for Daily {
    type Reply = Added;

    fn plan(&self, draft: &mut Draft, context: &Context) -> Result<Self::Reply> {
        let note = self.note(context, ErrorKind::Forbidden)?;
        let filed = if draft.find(&note.path)?.is_none() {
            filed_note(context, &note)?
        } else {
            None
        };
        let found = draft.find_to_change(filed.as_ref().unwrap_or(&note.path))?;
        let placed = match &found {
            Some(found) => self.add_to(as_text(&found.path, &draft.read(&found.path)?)?)?,
            None => self.add_to(&new_periodic_note(draft, context, &note)?)?,
        };
        let heading = heading_to_tell(context, &placed, self.heading.as_deref());
        context.warn(placed.warnings);
        let appended = match found {
            Some(found) => {
                let bytes = placed.text.len();
                let revision = draft.append(&found.path, placed.text.into_bytes())?;
                Appended {
                    written: Written {
                        path: found.path,
                        revision,
                        bytes,
                    },
                    created: false,
                    heading,
                }
            }
            None => Appended {
                heading,
                ..start(draft, &note.path, placed.text)?
            },
        };
        Ok(Added {
            appended,
            exists: true,
        })
    }
}

impl Daily {
    fn note(&self, context: &Context, if_invisible: ErrorKind) -> Result<PeriodicNote> {
        let day = parse_day(self.date.as_deref().unwrap_or("today"), context.now.date())?;
        let mut notes = Vec::new();
        for series in PeriodicNotes::read(&reader(context), self.period, day, &system_locale())? {
            notes.push(series.note(context.now, &existing_notes(&context.view, &series)?)?);
        }
        notes.retain(|note| !context.view.hides(&note.path, false));
        if notes.len() > 1 {
            return Err(several_notes(notes.iter().map(|note| &note.path)));
        }
        notes.pop().ok_or_else(|| {
            if_invisible
                .because("the daily note is out of reach. Use another note, or ask the user.")
        })
    }

    fn add_to(&self, text: &str) -> Result<Placed> {
        let content = self.content.as_deref().unwrap_or_default();
        match &self.heading {
            Some(heading) => notes::append_adding_heading(text, heading, content),
            None => notes::append(text, None, content),
        }
    }
}

/// Only where they are needed to tell the language of the notes' names.
fn existing_notes(view: &View, notes: &PeriodicNotes) -> Result<Vec<VaultPath>> {
    let (Some(folder), mut files) = (notes.folder_to_search(), Vec::new()) else {
        return Ok(Vec::new());
    };
    if view
        .locate(&folder.path)?
        .is_some_and(|entry| entry.is_folder())
    {
        if folder.has_subfolders {
            view.walk(&folder.path, |entry| files.push(entry.path))?;
        } else {
            files.extend(view.list(&folder.path)?.map(|entry| entry.path));
        }
    }
    Ok(files)
}

/// Where the note is, if the user has filed it in a subfolder. It is not at its own path.
fn filed_note(context: &Context, note: &PeriodicNote) -> Result<Option<VaultPath>> {
    let mut filed = context.searcher().namesakes(&note.path, true)?;
    filed.retain(|path| note.is_filed_at(path));
    if filed.len() > 1 {
        return Err(several_notes(filed.iter()));
    }
    Ok(filed.pop())
}

fn several_notes<'a>(paths: impl Iterator<Item = &'a VaultPath>) -> Error {
    let paths = paths
        .take(NOTES_SHOWN)
        .map(|path| quote(path.as_str()))
        .join(", ");
    Error::invalid(
        "the vault has several notes for that date. Ask the user which, and use read or append with its path.",
    )
    .with_excerpts(format!("They are {paths}."))
}
