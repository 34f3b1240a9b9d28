//! Names as people and models say them: without the extension or the folder, or nearly right.

use notes::{NoteName, nearest};
use protocol::text::shorten;
use protocol::{EntryPath, Error, ErrorKind, FileKind, Hint, Result, VaultPath, words};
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
        let entry_at = |path: &VaultPath| {
            let entry = self.view.locate(path)?;
            Ok(entry.map(|entry| Entry {
                is_folder: entry.is_folder(),
                path: entry.path,
            }))
        };
        let linked = self.linked_note(path, with_md(path), entry_at, Vec::new)?;
        Ok(linked.unwrap_or_else(|| path.clone()))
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
        let why = format!("\"{path}\" does not exist, but a note with a near name does.");
        Err(ErrorKind::NotFound
            .because(why)
            .hint(Hint::NameNoteOrCreate)
            .with_near_names(listed(&near)))
    }

    /// Only the files for which `counts` holds are considered.
    fn linked_in_draft(
        &self,
        draft: &Draft,
        path: &VaultPath,
        wanted: Option<VaultPath>,
        counts: impl Fn(&VaultPath) -> bool,
    ) -> Result<VaultPath> {
        let entry_at = |path: &VaultPath| match draft.find(path)? {
            Some(found) if counts(&found.path) => Ok(Some(Entry {
                is_folder: found.is_folder,
                path: found.path,
            })),
            _ => Ok(None),
        };
        let drafted = || {
            draft
                .changed_files()
                .map(|(path, _)| path.clone())
                .collect()
        };
        let Some(note) = self.linked_note(path, wanted, entry_at, drafted)? else {
            return Ok(path.clone());
        };
        self.warn_of_meaning(path, &note);
        Ok(note)
    }

    fn warn_of_meaning(&self, typed: &VaultPath, found: &VaultPath) {
        self.warn([format!("\"{typed}\" was taken to mean \"{found}\".")]);
    }

    /// Like [`Self::note_to_read`], for a path that limits a listing and may be the whole vault.
    pub fn scope_to_read(&self, path: &VaultPath) -> Result<VaultPath> {
        let found = self.note_to_read(path)?;
        if found != *path {
            self.warn_of_meaning(path, &found);
        }
        Ok(found)
    }

    /// If nothing is at `path`, the file that a link to `wanted` means.
    fn linked_note(
        &self,
        path: &VaultPath,
        wanted: Option<VaultPath>,
        entry_at: impl Fn(&VaultPath) -> Result<Option<Entry>>,
        drafted: impl FnOnce() -> Vec<VaultPath>,
    ) -> Result<Option<VaultPath>> {
        let Some(wanted) = wanted else {
            return Ok(None);
        };
        if entry_at(path)?.is_some() {
            return Ok(None);
        }
        let mut candidates = vec![wanted.clone()];
        candidates.extend(self.searcher().namesakes(&wanted, true)?);
        candidates.extend(drafted());
        let mut notes = Vec::new();
        for candidate in candidates {
            if ends_in(&candidate, &wanted)
                && let Some(entry) = entry_at(&candidate)?
                && !entry.is_folder
            {
                notes.push(entry.path);
            }
        }
        only_file(path, &wanted, notes, "note")
    }

    /// The file that a link to `wanted` means, among the files on disk. `typed` is the name as it
    /// was sent, and `noun` says what kind of file it is.
    pub fn linked_file(
        &self,
        typed: &VaultPath,
        wanted: &VaultPath,
        noun: &str,
    ) -> Result<Option<VaultPath>> {
        let mut files = self.searcher().namesakes(wanted, true)?;
        files.retain(|file| ends_in(file, wanted));
        only_file(typed, wanted, files, noun)
    }
}

/// A file or folder, with its path as it is really spelled.
struct Entry {
    path: VaultPath,
    is_folder: bool,
}

/// Whether `file` is `wanted`, perhaps with more folders in front, in any letter case.
fn ends_in(file: &VaultPath, wanted: &VaultPath) -> bool {
    let file = file.folded();
    let folders = file.strip_suffix(&wanted.folded());
    folders.is_some_and(|folders| folders.is_empty() || folders.ends_with('/'))
}

/// Chooses among `files`, whose paths end in `wanted`. As in a link, the whole path wins over an
/// ending. Unlike a link, several endings are an error.
fn only_file(
    typed: &VaultPath,
    wanted: &VaultPath,
    mut files: Vec<VaultPath>,
    noun: &str,
) -> Result<Option<VaultPath>> {
    let whole = wanted.folded();
    if files.iter().any(|file| file.folded() == whole) {
        files.retain(|file| file.folded() == whole);
    }
    files.sort();
    files.dedup();
    if files.len() > 1 {
        let count = words::count(files.len(), noun);
        let error =
            Error::invalid(format!("\"{typed}\" could mean {count}.")).hint(Hint::SendWholePath);
        return Err(error.with_excerpts(format!("They are {}.", listed(&files))));
    }
    Ok(files.pop())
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
pub fn folder_at(draft: &Draft, path: &VaultPath) -> Result<Option<VaultPath>> {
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
        near => error.with_near_names(listed(&near)),
    }
}

/// Warns of each new note whose name another note has too.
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
            if !others.is_empty() {
                let others = listed(&others);
                let warning =
                    format!("\"{path}\" is new, but a note of that name exists: {others}.");
                draft.warn(Some(warning));
            }
        }
    }
}

fn listed(paths: &[VaultPath]) -> String {
    let quoted = paths
        .iter()
        .map(|path| format!("\"{}\"", shorten(path.as_str(), NAME_CHARS)));
    words::first_few_of(quoted, NAMES_SHOWN, paths.len())
}
