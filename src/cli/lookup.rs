//! What is at a path now. Changes need its revision, and people leave out `.md`.

use super::{Context, Problem, Result};
use crate::values::{Error, ErrorKind, Revision, VaultPath};
use crate::wire::{Action, Encoding, Entries, ListEntry, ReadPage, Request};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Found {
    File(Revision),
    Folder,
    Nothing,
}

impl Found {
    pub fn revision(self) -> Option<String> {
        match self {
            Self::File(revision) => Some(revision.to_string()),
            Self::Folder | Self::Nothing => None,
        }
    }
}

pub fn at(action: Action, path: &str) -> Request {
    Request { path: Some(path.to_owned()), ..Request::new(action) }
}

pub async fn exactly(context: &Context, path: &str) -> Result<Found> {
    if VaultPath::parse(path)?.is_root() {
        return Ok(Found::Folder);
    }
    let first_byte = Request { encoding: Some(Encoding::Base64), limit: Some(1), ..at(Action::Read, path) };
    let problem = match context.command::<ReadPage>(&first_byte).await {
        Ok(page) => return Ok(Found::File(page.revision)),
        Err(problem) => problem,
    };
    let first_entry = Request { limit: Some(1), ..at(Action::List, path) };
    match context.command::<Entries<ListEntry>>(&first_entry).await {
        Ok(_) => Ok(Found::Folder),
        Err(_) if problem.is(ErrorKind::NotFound) => Ok(Found::Nothing),
        Err(_) => Err(problem),
    }
}

/// The file or folder as typed, or else the note of that name.
pub async fn loosely(context: &Context, typed: &str) -> Result<(String, Found)> {
    let found = exactly(context, typed).await?;
    if found == Found::Nothing
        && !VaultPath::parse(typed)?.is_markdown()
        && let note = format!("{typed}.md")
        && let Ok(found @ Found::File(_)) = exactly(context, &note).await
    {
        return Ok((note, found));
    }
    Ok((typed.to_owned(), found))
}

/// Like [`loosely`], for what must be there.
pub async fn existing(context: &Context, typed: &str) -> Result<(String, Found)> {
    match loosely(context, typed).await? {
        (_, Found::Nothing) => Err(Problem::from(Error::not_found(&VaultPath::parse(typed)?))),
        known => Ok(known),
    }
}

/// The path of a file to read. A note is preferred to a folder of the same name.
pub async fn note(context: &Context, typed: &str) -> Result<String> {
    if VaultPath::parse(typed)?.is_markdown() || matches!(exactly(context, typed).await?, Found::File(_)) {
        return Ok(typed.to_owned());
    }
    let note = format!("{typed}.md");
    Ok(if matches!(exactly(context, &note).await, Ok(Found::File(_))) { note } else { typed.to_owned() })
}

/// The note or folder that narrows a query, if any.
pub async fn scope(context: &Context, typed: Option<String>) -> Result<Option<String>> {
    match typed {
        Some(typed) => Ok(Some(existing(context, &typed).await?.0)),
        None => Ok(None),
    }
}

/// The path and revision of a note to change.
pub async fn file(context: &Context, typed: &str) -> Result<(String, String)> {
    match existing(context, &note(context, typed).await?).await? {
        (path, Found::File(revision)) => Ok((path, revision.to_string())),
        (path, _) => Err(Problem::bad_input(format!("\"{path}\" is a folder. `jarvis-vault ls` shows its notes."))),
    }
}
