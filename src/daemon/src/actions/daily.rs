//! `daily`: a period's note. Its path comes from the vault's settings, so no message may name the
//! note while it is invisible.

use itertools::Itertools;
use notes::{PeriodicNote, PeriodicNotes, Placed, parse_day, quote};
use protocol::calls::{AddToDaily, FindDaily};
use protocol::{
    ActionEffect, Appended, Audience, DailyAdded, DailyNote, Error, ErrorKind, Hint, Period,
    Result, VaultPath, Written, limits,
};
use serde_json::{Map, Value};
use vault::{Draft, View};

use crate::command::{Action, Command, Context, Planner, Reader};
use crate::note_text::{as_text, heading_to_tell, start};
use crate::obsidian_settings::{reader, system_locale};
use crate::reply_size::Paging;
use crate::templates::new_periodic_note;

const NOTES_SHOWN: usize = 5;

pub const ACTION: Action =
    Action::new::<AddToDaily>(Audience::Models, ActionEffect::ReadsOrChanges, parse)
        .described("the journal's path; content adds to it")
        .with_hints(&[("date", "YYYY-MM-DD or yesterday")])
        .placing_text_by(&["heading"])
        .limiting(&[("content", limits::CONTENT_BYTES)]);

fn parse(fields: Map<String, Value>) -> Result<Command> {
    if ActionEffect::ReadsOrChanges.changes(&fields) {
        Command::planner::<AddToDaily>(fields)
    } else {
        Command::reader::<FindDaily>(fields)
    }
}

impl Reader for FindDaily {
    const PAGING: Paging = Paging::None;

    fn read(&self, context: &Context) -> Result<DailyNote> {
        let note = visible_note(context, self.period, self.date.as_deref())?
            .ok_or_else(|| out_of_reach(ErrorKind::NotFound))?;
        let found = match context.view.locate(&note.path)? {
            Some(entry) if !entry.is_folder() => Some(entry.path),
            _ => filed_note(context, &note)?,
        };
        if self.heading.is_some() {
            let unused = "\"heading\" says where \"content\" goes, so it was ignored. To read a \
                section, use read.";
            context.warn([unused.to_owned()]);
        }
        Ok(DailyNote {
            exists: found.is_some(),
            path: found.unwrap_or(note.path),
        })
    }

    fn summary(&self, _: &str) -> String {
        "Look for a daily note".to_owned()
    }
}

impl Planner for AddToDaily {
    fn plan(&self, draft: &mut Draft, context: &Context) -> Result<DailyAdded> {
        let note = visible_note(context, self.period, self.date.as_deref())?
            .ok_or_else(|| out_of_reach(ErrorKind::Forbidden))?;
        let mut path = note.path.clone();
        if draft.find(&path)?.is_none()
            && let Some(filed) = filed_note(context, &note)?
        {
            path = filed;
        }
        let found = draft.find_to_change(&path)?;
        let placed = match &found {
            Some(found) => {
                let old = draft.read(&found.path)?;
                place(self, as_text(&found.path, &old)?)?
            }
            None => place(self, &new_periodic_note(draft, context, &note)?)?,
        };
        let heading = heading_to_tell(context, &placed, self.heading.as_deref());
        context.warn(placed.warnings);

        let created = found.is_none();
        let written = match found {
            Some(found) => {
                let path = found.path;
                let bytes = placed.text.len();
                let revision = draft.append(&path, placed.text.into_bytes())?;
                Written {
                    path,
                    revision,
                    bytes,
                }
            }
            None => start(draft, &note.path, placed.text)?.written,
        };
        Ok(DailyAdded {
            appended: Appended {
                written,
                created,
                heading,
            },
            exists: true,
        })
    }
}

/// The note's text with the call's content in it.
fn place(call: &AddToDaily, text: &str) -> Result<Placed> {
    match &call.heading {
        Some(heading) => notes::append_adding_heading(text, heading, &call.content),
        None => notes::append(text, None, &call.content),
    }
}

/// The note that the settings give for this date, unless it is hidden from the caller.
fn visible_note(
    context: &Context,
    period: Period,
    date: Option<&str>,
) -> Result<Option<PeriodicNote>> {
    let day = parse_day(date.unwrap_or("today"), context.now.date())?;
    let mut notes = Vec::new();
    for series in PeriodicNotes::read(&reader(context), period, day, &system_locale())? {
        let existing = existing_notes(&context.view, &series)?;
        notes.push(series.note(context.now, &existing)?);
    }
    notes.retain(|note| !context.view.hides(&note.path, false));
    if notes.len() > 1 {
        return Err(several_notes(notes.iter().map(|note| &note.path)));
    }
    Ok(notes.pop())
}

/// The notes of a series. They are listed only if they must tell the language of the names.
fn existing_notes(view: &View, series: &PeriodicNotes) -> Result<Vec<VaultPath>> {
    let mut files = Vec::new();
    let Some(folder) = series.folder_to_search() else {
        return Ok(files);
    };
    let is_there = view
        .locate(&folder.path)?
        .is_some_and(|entry| entry.is_folder());
    if !is_there {
        return Ok(files);
    }
    if folder.has_subfolders {
        view.walk(&folder.path, |entry| files.push(entry.path))?;
    } else {
        files.extend(view.list(&folder.path)?.map(|entry| entry.path));
    }
    Ok(files)
}

/// For a note that is not at its own path: where it is, if the user has filed it in a subfolder.
fn filed_note(context: &Context, note: &PeriodicNote) -> Result<Option<VaultPath>> {
    let mut filed = context.searcher().namesakes(&note.path, true)?;
    filed.retain(|path| note.is_filed_at(path));
    if filed.len() > 1 {
        return Err(several_notes(filed.iter()));
    }
    Ok(filed.pop())
}

fn out_of_reach(kind: ErrorKind) -> Error {
    kind.because("the daily note is out of reach.")
        .hint(Hint::UseAllowedNote)
}

fn several_notes<'a>(paths: impl Iterator<Item = &'a VaultPath>) -> Error {
    let paths = paths
        .take(NOTES_SHOWN)
        .map(|path| quote(path.as_str()))
        .join(", ");
    Error::invalid("the vault has several notes for that date.")
        .hint(Hint::AskWhichNote)
        .with_excerpts(format!("They are {paths}."))
}
