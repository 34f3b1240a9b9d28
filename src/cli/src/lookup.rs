//! What is at a path now. A change needs the file's revision. The daemon finds a note by its name,
//! and offers near names.

use std::path::PathBuf;

use protocol::calls::{List, Read};
use protocol::{Encoding, Error, ErrorKind, FileKind, ReadPage, Revision, VaultPath};

use super::{Context, Problem, Result, output};

/// What a path holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Occupant {
    File(Revision),
    Folder,
    Nothing,
}

impl Occupant {
    pub fn revision(self) -> Option<Revision> {
        match self {
            Self::File(revision) => Some(revision),
            Self::Folder | Self::Nothing => None,
        }
    }
}

/// The path that the user meant, and what it holds.
pub struct Located {
    pub path: String,
    pub occupant: Occupant,
}

/// A file as it is now.
pub struct CurrentFile {
    pub path: VaultPath,
    pub revision: Revision,
}

/// A path as a shell completes it, starting with `/` or `./`, stands for that place if the place is
/// in the vault.
pub async fn in_vault(context: &Context, typed: &str) -> Result<String> {
    if !typed.starts_with('/') && !typed.starts_with("./") {
        return Ok(typed.to_owned());
    }
    let Ok(place) = std::path::absolute(typed) else {
        return Ok(typed.to_owned());
    };
    let root = PathBuf::from(context.runtime_status().await?.obsidian.vault_path);
    // The working folder is known only by its real path, and the vault's path may be a symbolic
    // link.
    let real_root = root.canonicalize().unwrap_or_else(|_| root.clone());
    let below = place.strip_prefix(real_root).or(place.strip_prefix(root));
    let Some(below) = below.ok().and_then(|below| below.to_str()) else {
        return Err(Problem::new(
            ErrorKind::InvalidPath,
            format!(
                "\"{typed}\" is outside the vault. Give a path relative to it, like notes/idea.md."
            ),
        ));
    };
    if typed.ends_with('/') && !below.is_empty() {
        Ok(format!("{below}/"))
    } else {
        Ok(below.to_owned())
    }
}

/// The file that the daemon takes `path` to mean.
async fn first_byte(context: &Context, path: &str) -> Result<ReadPage> {
    let call = Read {
        encoding: Encoding::Base64,
        limit: Some(1),
        ..Read::new(path.parse::<protocol::EntryPath>()?)
    };
    Ok(context.probe(call).await?.page)
}

/// What is at this very path.
pub async fn exactly(context: &Context, path: &str) -> Result<Occupant> {
    let wanted = VaultPath::parse(path)?;
    if wanted.is_root() {
        return Ok(Occupant::Folder);
    }
    let problem = match first_byte(context, path).await {
        Ok(page) if page.path.folded() == wanted.folded() => {
            return Ok(Occupant::File(page.revision));
        }
        // The daemon looks for a note of that name only where nothing is at the path.
        Ok(_) => return Ok(Occupant::Nothing),
        Err(problem) if problem.is(ErrorKind::NotFound) => return Ok(Occupant::Nothing),
        Err(problem) => problem,
    };
    let listing = List {
        path: wanted,
        limit: Some(1),
        ..List::default()
    };
    match context.probe(listing).await {
        Ok(_) => Ok(Occupant::Folder),
        // Several notes have that name.
        Err(_) if problem.is(ErrorKind::InvalidRequest) => Ok(Occupant::Nothing),
        Err(_) => Err(problem),
    }
}

/// The file or folder as typed, or else the note whose path lacks only `.md`.
async fn loosely(context: &Context, typed: &str) -> Result<Located> {
    let path = in_vault(context, typed).await?;
    let occupant = exactly(context, &path).await?;
    if occupant == Occupant::Nothing && !VaultPath::parse(&path)?.is_markdown() {
        let path = format!("{path}.md");
        if let Ok(occupant @ Occupant::File(_)) = exactly(context, &path).await {
            return Ok(Located { path, occupant });
        }
    }
    Ok(Located { path, occupant })
}

/// Like [`loosely`], for what must be there. What is moved or removed is never looked for in other
/// folders.
pub async fn existing(context: &Context, typed: &str) -> Result<Located> {
    let located = loosely(context, typed).await?;
    if located.occupant != Occupant::Nothing {
        return Ok(located);
    }
    let path = VaultPath::parse(&located.path)?;
    let with_extension = if path.kind() == FileKind::Other {
        format!("{path}.md")
    } else {
        path.to_string()
    };
    // The daemon's own error is the better one if it offers near names.
    match first_byte(context, &with_extension).await {
        Err(problem) if tells_more_than_absence(&problem) => Err(problem),
        _ => Err(Error::not_found(&path).into()),
    }
}

fn tells_more_than_absence(problem: &Problem) -> bool {
    match problem {
        Problem::Refused(error) if error.kind == ErrorKind::NotFound => error.has_excerpts(),
        // With `.md`, the name has become too long.
        Problem::Refused(error) => error.kind != ErrorKind::InvalidPath,
        _ => true,
    }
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
            if exactly(context, &typed).await? != Occupant::Folder {
                return Err(problem);
            }
            match first_byte(context, &format!("{typed}.md")).await {
                Ok(page) => Ok(page.path.into()),
                Err(_) => Ok(typed),
            }
        }
        // The command's own call will say what is wrong.
        Err(_) => Ok(typed),
    }
}

/// Like [`note`], as the argument of a call that needs the file to be named.
pub async fn note_path(context: &Context, typed: &str) -> Result<protocol::EntryPath> {
    Ok(note(context, typed).await?.parse()?)
}

/// The note or folder that narrows a query. Without one, that is the whole vault.
pub async fn scope(context: &Context, typed: Option<String>) -> Result<VaultPath> {
    let Some(typed) = typed else {
        return Ok(VaultPath::root());
    };
    let located = loosely(context, &typed).await?;
    if located.occupant == Occupant::Nothing {
        return Ok(file(context, &located.path).await?.path);
    }
    Ok(VaultPath::parse(&located.path)?)
}

/// A note to change.
pub async fn file(context: &Context, typed: &str) -> Result<CurrentFile> {
    let path = note(context, typed).await?;
    let Located { path, occupant } = existing(context, &path).await?;
    let Occupant::File(revision) = occupant else {
        return Err(Problem::bad_input(format!(
            "\"{path}\" is a folder. `jarvis-vault ls` shows its notes."
        )));
    };
    let path = VaultPath::parse(&path)?;
    Ok(CurrentFile { path, revision })
}
