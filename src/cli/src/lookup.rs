//! What is at a path now. Changes need its revision. The daemon finds a note by its name, and
//! offers near names.

use std::path::PathBuf;

use client::Request;
use protocol::{
    Encoding, Entries, Error, ErrorKind, FileKind, ListEntry, ReadPage, Revision, VaultPath,
};

use super::{Context, Problem, Result, output};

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

pub fn at(action: &str, path: &str) -> Request {
    Request::new(action).with("path", path.to_owned())
}

/// A path as a shell completes it, starting with `/` or `./`, stands for that place if it is in the
/// vault.
pub async fn in_vault(context: &Context, typed: &str) -> Result<String> {
    let place = std::path::absolute(typed)
        .ok()
        .filter(|_| typed.starts_with('/') || typed.starts_with("./"));
    let Some(place) = place else {
        return Ok(typed.to_owned());
    };
    let root = PathBuf::from(context.runtime_status().await?.obsidian.vault_path);
    // The working folder is known only by its real path, and the vault's may be a symbolic link.
    let below = [root.canonicalize().ok(), Some(root)]
        .into_iter()
        .flatten()
        .find_map(|root| {
            let below = place.strip_prefix(root).ok()?.to_str()?;
            Some(if typed.ends_with('/') && !below.is_empty() {
                format!("{below}/")
            } else {
                below.to_owned()
            })
        });
    below.ok_or_else(|| {
        let advice = "Give a path relative to it, like notes/idea.md.";
        Problem::new(
            ErrorKind::InvalidPath,
            format!("\"{typed}\" is outside the vault. {advice}"),
        )
    })
}

/// The file that the daemon takes `path` to mean.
async fn first_byte(context: &Context, path: &str) -> Result<ReadPage> {
    context
        .probe(
            &at("read", path)
                .with("encoding", Encoding::Base64)
                .with("limit", 1),
        )
        .await
}

pub async fn exactly(context: &Context, path: &str) -> Result<Found> {
    let wanted = VaultPath::parse(path)?;
    if wanted.is_root() {
        return Ok(Found::Folder);
    }
    let problem = match first_byte(context, path).await {
        Ok(page) if page.path.folded() == wanted.folded() => return Ok(Found::File(page.revision)),
        // The daemon looks for a note of that name only where nothing is at the path.
        Ok(_) => return Ok(Found::Nothing),
        Err(problem) if problem.is(ErrorKind::NotFound) => return Ok(Found::Nothing),
        Err(problem) => problem,
    };
    match context
        .probe::<Entries<ListEntry>>(&at("list", path).with("limit", 1))
        .await
    {
        Ok(_) => Ok(Found::Folder),
        // Several notes have that name.
        Err(_) if problem.is(ErrorKind::InvalidRequest) => Ok(Found::Nothing),
        Err(_) => Err(problem),
    }
}

/// The file or folder as typed, or else the note of that name.
async fn loosely(context: &Context, typed: &str) -> Result<(String, Found)> {
    let typed = &in_vault(context, typed).await?;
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

/// Like [`loosely`], for what must be there. What is moved or removed is never looked for in other
/// folders.
pub async fn existing(context: &Context, typed: &str) -> Result<(String, Found)> {
    let (path, found) = loosely(context, typed).await?;
    if found != Found::Nothing {
        return Ok((path, found));
    }
    let path = VaultPath::parse(&path)?;
    let whole = if path.kind() == FileKind::Other {
        format!("{path}.md")
    } else {
        path.to_string()
    };
    let with_near_names = first_byte(context, &whole)
        .await
        .err()
        .filter(|problem| match problem {
            Problem::Refused(error) => VaultPath::parse(&whole)
                .is_ok_and(|whole| error.message != Error::not_found(&whole).message),
            _ => true,
        });
    Err(with_near_names.unwrap_or_else(|| Error::not_found(&path).into()))
}

/// The path of a file to read. A note is preferred to a folder of the same name.
pub async fn note(context: &Context, typed: &str) -> Result<String> {
    let typed = in_vault(context, typed).await?;
    let wanted = VaultPath::parse(&typed)?;
    if wanted.is_root() || wanted.kind() != FileKind::Other {
        return Ok(typed);
    }
    match first_byte(context, &typed).await {
        Ok(page) => {
            if page.path.parent().folded() != wanted.parent().folded() {
                output::warn(format!("\"{typed}\" was taken to mean \"{}\".", page.path));
            }
            Ok(page.path.into())
        }
        Err(problem) if problem.is(ErrorKind::InvalidRequest) => {
            match exactly(context, &typed).await? {
                Found::Folder => Ok(first_byte(context, &format!("{typed}.md"))
                    .await
                    .map_or(typed, |page| page.path.into())),
                _ => Err(problem),
            }
        }
        Err(_) => Ok(typed),
    }
}

/// The note or folder that narrows a query, if any.
pub async fn scope(context: &Context, typed: Option<String>) -> Result<Option<String>> {
    let Some(typed) = typed else { return Ok(None) };
    match loosely(context, &typed).await? {
        (path, Found::Nothing) => Ok(Some(file(context, &path).await?.0)),
        (path, _) => Ok(Some(path)),
    }
}

/// The path and revision of a note to change.
pub async fn file(context: &Context, typed: &str) -> Result<(String, String)> {
    match existing(context, &note(context, typed).await?).await? {
        (path, Found::File(revision)) => Ok((path, revision.to_string())),
        (path, _) => Err(Problem::bad_input(format!(
            "\"{path}\" is a folder. `jarvis-vault ls` shows its notes."
        ))),
    }
}
