//! Names as people and models say them: without the extension or the folder, or nearly right.

use itertools::Itertools;
use notes::{NoteName, nearest};
use protocol::{EntryPath, Error, ErrorKind, FileKind, Result, VaultPath};
use vault::Draft;

use super::context::Context;

const NAMES_SHOWN: usize = 5;
/// So that the names leave room for the rest of a message.
const NAME_CHARS: usize = 400;
/// A name with one of these, beside a note of that name, probably means the note.
const PROSE_EXTENSIONS: [&str; 8] = ["txt", "text", "mdown", "mkd", "mdx", "rtf", "doc", "docx"];

impl Context<'_> {
    /// `path` itself or, if nothing is there, the note that a wikilink of that name means.
    pub fn note_to_read(&self, path: &VaultPath) -> Result<VaultPath> {
        let is_there = |path: &VaultPath| {
            Ok(self
                .view
                .locate(path)?
                .map(|entry| (entry.is_folder(), entry.path)))
        };
        Ok(self
            .linked_note(path, with_md(path), is_there, Vec::new)?
            .unwrap_or_else(|| path.clone()))
    }

    /// The same in a draft, with a warning, since the user must see which note is meant.
    pub fn note_to_change(&self, draft: &Draft, path: &VaultPath) -> Result<VaultPath> {
        self.linked_in_draft(draft, path, with_md(path), |_| true)
    }

    /// The same, also for a bare name with its extension. For a note that is new, its path with
    /// `.md`.
    pub fn note_to_add_to(&self, draft: &Draft, path: &VaultPath) -> Result<VaultPath> {
        let path = &trimmed(draft, path)?;
        if with_md(path).is_some() || !path.parent().is_root() {
            return file_to_write(draft, &self.note_to_change(draft, path)?);
        }
        // The assistant's own memory and plan are not what a name of the user's means.
        let is_own = |note: &VaultPath| {
            note.is_in_memory() || self.scope.plan_folder.as_ref() == Some(&note.parent())
        };
        self.linked_in_draft(draft, path, Some(path.clone()), |note| !is_own(note))
    }

    /// Refuses a new note where the caller has probably misremembered the name of one that exists.
    pub fn check_is_no_slip(&self, draft: &Draft, path: &VaultPath) -> Result<()> {
        let is_prose = path.is_markdown()
            || PROSE_EXTENSIONS
                .iter()
                .any(|extension| path.has_extension(extension));
        if !is_prose || self.scope.plan_folder.as_ref() == Some(&path.parent()) {
            return Ok(());
        }
        let name = NoteName::new(path.stem());
        let is_near = |note: &&VaultPath| {
            note.is_markdown()
                && note.is_in_memory() == path.is_in_memory()
                && name.is_near(&NoteName::new(note.stem()))
        };
        let mut near = self
            .searcher()
            .pick_files(|files| files.into_iter().filter(is_near).collect())?;
        near.retain(|note| matches!(draft.find(note), Ok(Some(_))));
        if near.is_empty() {
            return Ok(());
        }
        near.sort_by_key(|note| (note.parent() != path.parent(), note.name().len()));
        let why = format!(
            "\"{path}\" does not exist, but a note with a near name does. Send the call again with that note's path, \
             or with \"create\": true to make a new one."
        );
        Err(ErrorKind::NotFound
            .because(why)
            .with_excerpts(format!("Near names: {}.", listed(&near))))
    }

    fn linked_in_draft(
        &self,
        draft: &Draft,
        path: &VaultPath,
        wanted: Option<VaultPath>,
        counts: impl Fn(&VaultPath) -> bool,
    ) -> Result<VaultPath> {
        let is_there = |path: &VaultPath| {
            Ok(draft
                .find(path)?
                .filter(|found| counts(&found.path))
                .map(|found| (found.is_folder, found.path)))
        };
        let drafted = || {
            draft
                .changed_files()
                .map(|(path, _)| path.clone())
                .collect()
        };
        let found = self.linked_note(path, wanted, is_there, drafted)?;
        self.warn(
            found
                .iter()
                .map(|note| format!("\"{path}\" was taken to mean \"{note}\".")),
        );
        Ok(found.unwrap_or_else(|| path.clone()))
    }

    /// Like [`Self::note_to_read`], for a path that limits a listing and may be the whole vault.
    pub fn scope_to_read(&self, path: &VaultPath) -> Result<VaultPath> {
        let found = self.note_to_read(path)?;
        self.warn((found != *path).then(|| format!("\"{path}\" was taken to mean \"{found}\".")));
        Ok(found)
    }

    /// If nothing is at `path`, the file that a link to `wanted` means.
    fn linked_note(
        &self,
        path: &VaultPath,
        wanted: Option<VaultPath>,
        is_there: impl Fn(&VaultPath) -> Result<Option<(bool, VaultPath)>>,
        drafted: impl FnOnce() -> Vec<VaultPath>,
    ) -> Result<Option<VaultPath>> {
        let Some(wanted) = wanted else {
            return Ok(None);
        };
        if is_there(path)?.is_some() {
            return Ok(None);
        }
        let whole = wanted.folded();
        let ending = format!("/{}", wanted.folded());
        let mut notes = Vec::new();
        for note in [
            vec![wanted.clone()],
            self.searcher().namesakes(&wanted, true)?,
            drafted(),
        ]
        .concat()
        {
            if note.folded() == whole || note.folded().ends_with(&ending) {
                notes.extend(
                    is_there(&note)?.and_then(|(is_folder, note)| (!is_folder).then_some(note)),
                );
            }
        }
        // As in a link, the whole path wins over an ending.
        if notes.iter().any(|note| note.folded() == whole) {
            notes.retain(|note| note.folded() == whole);
        }
        match &notes.into_iter().sorted().dedup().collect_vec()[..] {
            [] => Ok(None),
            [note] => Ok(Some(note.clone())),
            several => Err(Error::invalid(format!(
                "\"{path}\" could mean {} notes. Send the whole path.",
                several.len()
            ))
            .with_excerpts(format!("They are {}.", listed(several)))),
        }
    }
}

/// The note that `path` may name without its extension.
fn with_md(path: &VaultPath) -> Option<VaultPath> {
    if path.is_root() || path.kind() != FileKind::Other {
        None
    } else {
        VaultPath::parse(&format!("{path}.md")).ok()
    }
}

/// Without the spaces around a name that has no extension, unless a file has just that name.
fn trimmed(draft: &Draft, path: &VaultPath) -> Result<VaultPath> {
    let name = path.name().trim();
    if name == path.name() || name.is_empty() || path.extension().is_some() {
        return Ok(path.clone());
    }
    let is_there =
        draft.find(path)?.is_some() || draft.find(&path.or_with_extension("md")?)?.is_some();
    if is_there {
        Ok(path.clone())
    } else {
        path.parent().join(name)
    }
}

/// The folder that `path` names, also in another letter case.
fn folder_at(draft: &Draft, path: &VaultPath) -> Result<Option<VaultPath>> {
    let mut found = draft.find(path)?;
    if found.is_none() && path.extension().is_none() {
        // A parent that can't be listed holds no such folder.
        for twin in draft.view().twins(path).unwrap_or_default() {
            found = found.or(draft.find(&twin)?.filter(|twin| twin.is_folder));
        }
    }
    Ok(found
        .filter(|found| found.is_folder)
        .map(|found| found.path))
}

/// `path` if something is there, and else with `.md` unless it has an extension.
pub fn file_to_write(draft: &Draft, path: &VaultPath) -> Result<VaultPath> {
    let path = trimmed(draft, path)?;
    if path.extension().is_some() || draft.find(&path)?.is_some() {
        Ok(path)
    } else {
        path.or_with_extension("md")
    }
}

/// Where the file `from` goes: into `destination` if that is a folder, and else to that name, with
/// an extension.
pub fn file_destination(
    draft: &Draft,
    from: &VaultPath,
    destination: &EntryPath,
) -> Result<VaultPath> {
    let path = trimmed(draft, destination)?;
    if let Some(folder) = folder_at(draft, &path)? {
        return folder.join(from.name());
    }
    destination.as_file()?;
    if path.name() == from.name() {
        return Ok(path);
    }
    // A picture that is renamed stays a picture.
    path.or_with_extension(from.extension().unwrap_or("md"))
}

/// Offers up to three visible files in place of the one that an error misses.
pub fn with_near_names(error: Error, context: &Context) -> Error {
    let Some(wanted) = error.missing() else {
        return error;
    };
    let folder = wanted.parent();
    let near = context.searcher().pick_files(|files| {
        let (beside, elsewhere): (Vec<_>, Vec<_>) = files
            .into_iter()
            .partition(|file| file.below(&folder).is_some());
        nearest(wanted.stem(), beside.into_iter().chain(elsewhere), |file| {
            file.stem()
        })
    });
    // Where the index fails, the error is still right without the names.
    match near.unwrap_or_default() {
        near if near.is_empty() => error,
        near => error.with_excerpts(format!("Near names: {}.", listed(&near))),
    }
}

/// Of a note whose name another has too.
pub(super) fn warn_of_new_files(draft: &mut Draft, context: &Context) {
    for path in draft.take_created() {
        let is_plan = context.scope.plan_folder.as_ref() == Some(&path.parent());
        if path.is_markdown() && !is_plan {
            let mut others = context
                .searcher()
                .namesakes(&path, false)
                .unwrap_or_default();
            others.retain(|other| {
                *other != path && other.is_markdown() && matches!(draft.find(other), Ok(Some(_)))
            });
            let warning = || {
                format!(
                    "\"{path}\" is new, but a note of that name exists: {}.",
                    listed(&others)
                )
            };
            draft.warn((!others.is_empty()).then(warning));
        }
    }
}

fn listed(paths: &[VaultPath]) -> String {
    let quoted =
        |path: &VaultPath| format!("\"{}\"", protocol::text::shorten(path.as_str(), NAME_CHARS));
    let shown = paths.iter().take(NAMES_SHOWN).map(quoted).join(", ");
    if paths.len() > NAMES_SHOWN {
        format!("{shown} and {} more", paths.len() - NAMES_SHOWN)
    } else {
        shown
    }
}
