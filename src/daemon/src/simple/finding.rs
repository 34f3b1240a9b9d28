//! The note, folder or day that a person's words name.
//!
//! Only names count here: those of files, their folders, their aliases and their headings. A note
//! that merely mentions the words is never found.

use std::collections::BTreeSet;

use itertools::Itertools;
use jiff::civil::Date;
use notes::{Heading, Note, nearest, quote};
use protocol::calls::FindDaily;
use protocol::text::{decoded, fold_name};
use protocol::{Deadline, Error, ErrorKind, FileKind, Result, VaultPath};
use search::{FileId, Files, Leaning, Name, NameFit, named_days};
use serde_json::Value;

use super::speech::{day_aloud, full_name, one_of, quoted_names};
use crate::command::{Context, Reader};
use crate::obsidian_settings::settings_places;

/// The most notes that are opened to look for a heading.
const NOTES_OPENED: usize = 20;
const JOURNAL_WORDS: [&str; 3] = ["journal", "diary", "daily"];

/// The more harm a mistake would do, the better a name must fit.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Read,
    Edit,
    MoveOrDelete,
}

impl Purpose {
    fn least_fit(self) -> NameFit {
        match self {
            Self::Read => NameFit::Hint,
            Self::Edit => NameFit::Part,
            Self::MoveOrDelete => NameFit::WithFolder,
        }
    }
}

pub enum Target {
    Note(VaultPath),
    /// A note and one of its headings, as in "the packing list for Lisbon".
    Section(VaultPath, String),
    Day(Date),
    Folder(VaultPath),
}

/// The notes whose names have something in common with the words.
#[derive(Default)]
struct Candidates {
    fitting: Vec<(VaultPath, NameFit)>,
    /// Those whose whole name is said, each with what is said besides.
    with_more_said: Vec<(VaultPath, Name)>,
}

/// Refuses words that name nothing, or several things.
pub fn find(context: &Context, said: &str, purpose: Purpose) -> Result<Target> {
    let said = bare(said);
    if let Some(path) = file_at(context, said)? {
        return Ok(Target::Note(path));
    }
    let candidates = Candidates::find(context, said, purpose)?;
    let (best, fit) = candidates.best(said);
    if fit < Some(NameFit::WithFolder) {
        // "Delete my daily notes" doesn't mean today's alone.
        if purpose == Purpose::MoveOrDelete
            && let Some(folder) = find_folder(context, said)?
        {
            return Ok(Target::Folder(folder));
        }
        if let Some(day) = journal_day(said, context.now.date()) {
            return Ok(Target::Day(day));
        }
        if let Some(folder) = find_folder(context, said)? {
            return Ok(Target::Folder(folder));
        }
        if let Some(section) = candidates.section(context)? {
            return Ok(section);
        }
    }
    match &best[..] {
        [only] if purpose == Purpose::MoveOrDelete && names_one_of(said, only.stem()) => {
            Err(no_such_note(context, said, &best))
        }
        [only] if fit >= Some(purpose.least_fit()) => Ok(Target::Note(only.clone())),
        [] | [_] => Err(no_such_note(context, said, &best)),
        several => Err(several_fit(said, "notes", several)),
    }
}

/// "Delete the task" doesn't mean the whole note "Tasks".
fn names_one_of(said: &str, name: &str) -> bool {
    let plural = Name::new(&format!("{said}s"));
    !said.ends_with('s') && plural.fit(&Name::new(name)) == Some(NameFit::Same)
}

/// Like [`find`], where only a whole note that exists will do.
pub fn find_note(context: &Context, said: &str, purpose: Purpose) -> Result<VaultPath> {
    match find(context, said, purpose)? {
        Target::Section(path, _) if purpose == Purpose::MoveOrDelete => {
            Err(no_such_note(context, said, &[path]))
        }
        Target::Note(path) | Target::Section(path, _) => Ok(path),
        Target::Day(day) => journal_note(context, day),
        Target::Folder(folder) => Err(is_a_folder(&folder)),
    }
}

pub fn journal_note(context: &Context, day: Date) -> Result<VaultPath> {
    context.require_action("daily")?;
    let call = FindDaily {
        date: Some(day.to_string()),
        ..FindDaily::default()
    };
    let note = call.read(context)?;
    if note.exists {
        return Ok(note.path);
    }
    let day = day_aloud(day, context.now.date());
    Err(ErrorKind::NotFound.because(format!("the journal has nothing for {day}.")))
}

pub fn is_a_folder(folder: &VaultPath) -> Error {
    Error::invalid(format!("\"{folder}\" is a folder. Say which note."))
}

/// The visible folder that the words name in full.
pub fn find_folder(context: &Context, said: &str) -> Result<Option<VaultPath>> {
    let said = bare(said);
    if let Ok(path) = VaultPath::parse(said)
        && !path.is_root()
        && let Some(entry) = context.view.locate(&path)?
        && entry.is_folder()
    {
        return Ok(Some(entry.path));
    }
    let name = Name::new(said);
    let fit_of = |folder: &VaultPath| {
        let above = || Name::new(folder.parent().as_str());
        let fit = name.fit_in(&Name::new(folder.name()), above);
        fit.filter(|fit| *fit >= NameFit::WithFolder)
    };
    let mut fitting = visible_folders(context)?;
    fitting.retain(|folder| fit_of(folder).is_some());
    let mut best = fitting.into_iter().max_set_by_key(fit_of);
    keep_whole_path(&mut best, said, |folder| folder.as_str().to_owned());
    match &best[..] {
        [] => Ok(None),
        [only] => Ok(Some(only.clone())),
        several => Err(several_fit(said, "folders", several)),
    }
}

/// Those that hold a visible file, and the empty ones at the top.
pub fn visible_folders(context: &Context) -> Result<BTreeSet<VaultPath>> {
    let one_file_of_each = context.searcher().pick_files(|files| {
        let files = files.into_iter();
        files.unique_by(|file| file.parent()).collect()
    })?;
    let mut folders = BTreeSet::new();
    for file in one_file_of_each {
        folders.extend(file.parent().lineage());
    }
    let top = context.view.list(&VaultPath::root())?;
    folders.extend(
        top.filter(|entry| entry.is_folder())
            .map(|entry| entry.path),
    );
    folders.remove(&VaultPath::root());
    Ok(folders)
}

/// The headings that the words name best.
pub fn headings_named<'a>(said: &Name, headings: &'a [Heading]) -> Vec<&'a Heading> {
    let fit_of = |heading: &&Heading| said.fit(&Name::new(&heading.text));
    let fitting = headings
        .iter()
        .filter(|heading| fit_of(heading) >= Some(NameFit::Part));
    fitting.max_set_by_key(fit_of)
}

/// Without the quotes, brackets and slashes that a model puts around a name.
pub fn bare(said: &str) -> &str {
    let said = said.trim();
    let unlinked = said
        .strip_prefix("[[")
        .and_then(|rest| rest.strip_suffix("]]"));
    let said = unlinked.unwrap_or(said);
    let said = said.trim_matches(['"', '“', '”']).trim_matches('/').trim();
    said.strip_suffix(".md").unwrap_or(said)
}

/// The file whose path is just these words.
fn file_at(context: &Context, said: &str) -> Result<Option<VaultPath>> {
    for spelled in [format!("{said}.md"), said.to_owned()] {
        if let Ok(path) = VaultPath::parse(&spelled)
            && !path.is_root()
            && let Some(entry) = context.view.locate(&path)?
            && !entry.is_folder()
        {
            return Ok(Some(entry.path));
        }
    }
    Ok(None)
}

/// The day of "yesterday", "my journal" or "Monday's daily note".
pub fn journal_day(said: &str, today: Date) -> Option<Date> {
    let said = said.to_lowercase();
    let is_of_journal =
        |word: &&str| JOURNAL_WORDS.contains(word) || matches!(*word, "note" | "notes" | "entry");
    let mut words = said.split_whitespace();
    let names_journal = words.clone().any(|word| JOURNAL_WORDS.contains(&word));
    let rest = words.by_ref().filter(|word| !is_of_journal(word)).join(" ");
    if names_journal && Name::new(&rest).says_nothing() {
        return Some(today);
    }
    let days = named_days(&rest, today, Leaning::Past)?;
    (days.start() == days.end()).then_some(*days.start())
}

impl Candidates {
    fn find(context: &Context, said: &str, purpose: Purpose) -> Result<Self> {
        let name = Name::new(said);
        let folded = fold_name(said);
        let places = settings_places(context);
        let counts = |path: &VaultPath| {
            let suits = match path.kind() {
                FileKind::Note | FileKind::Canvas => true,
                FileKind::Pdf | FileKind::Document => purpose == Purpose::Read,
                _ => false,
            };
            suits && !places.leaves_out(path, &VaultPath::root())
        };
        context.searcher().with_files(|files| {
            let mut found = Self::default();
            for id in files.ids() {
                Deadline::current().check()?;
                let Some(path) = files.info(id).map(|info| info.path) else {
                    continue;
                };
                if !counts(path) {
                    continue;
                }
                let own = Name::new(path.stem());
                let is_spelled_out = [path.stem(), &full_name(path)]
                    .iter()
                    .any(|spelled| spelled.len() == said.len() && fold_name(spelled) == folded);
                let fit = if is_spelled_out {
                    Some(NameFit::Same)
                } else {
                    let by_name = name.fit_in(&own, || Name::new(path.parent().as_str()));
                    by_name.max(fit_of_aliases(&name, files, id))
                };
                if let Some(fit) = fit {
                    if files.is_still_visible(id) {
                        found.fitting.push((path.clone(), fit));
                    }
                } else if let Some(more) = name.besides(&own)
                    && path.is_markdown()
                    && files.is_still_visible(id)
                {
                    found.with_more_said.push((path.clone(), more));
                }
            }
            Ok(found)
        })
    }

    /// The notes that fit equally well, and how well.
    fn best(&self, said: &str) -> (Vec<VaultPath>, Option<NameFit>) {
        // A note of the user's beats the assistant's own memory, a canvas and a PDF.
        // Where only a part of a name is said, every note with those words is a rival.
        let rank = |(path, fit): &&(VaultPath, NameFit)| {
            let is_users_note = path.is_markdown() && !path.is_in_memory();
            let is_whole = *fit > NameFit::Part;
            (is_whole, is_whole && is_users_note, NameFit::Part.max(*fit))
        };
        let best = self.fitting.iter().max_set_by_key(rank);
        let fit = best.iter().map(|(_, fit)| *fit).max();
        let mut paths = best.into_iter().map(|(path, _)| path.clone()).collect();
        keep_whole_path(&mut paths, said, full_name);
        (paths, fit)
    }

    /// The one note that has a heading for what is said besides its name.
    fn section(&self, context: &Context) -> Result<Option<Target>> {
        if self.with_more_said.len() > NOTES_OPENED {
            return Ok(None);
        }
        let mut sections = Vec::new();
        for (path, more) in &self.with_more_said {
            let content = context.view.open_file(path)?.read_all()?;
            let headings = Note::parse(&decoded(&content)).headings;
            for heading in headings_named(more, &headings) {
                sections.push(Target::Section(path.clone(), heading.text.clone()));
            }
        }
        Ok(sections.into_iter().exactly_one().ok())
    }
}

/// An alias counts only when it is said whole, and never beats a note's own name.
fn fit_of_aliases(said: &Name, files: &Files<'_>, id: FileId) -> Option<NameFit> {
    let aliases = match files.property(id, "aliases")? {
        Value::Array(aliases) => aliases,
        alias => vec![alias],
    };
    let mut names = aliases.iter().filter_map(Value::as_str).map(Name::new);
    let fits = names.any(|alias| said.fit(&alias) >= Some(NameFit::Reworded));
    fits.then_some(NameFit::Reworded)
}

/// As in a link, a whole path wins over a name in some folder.
fn keep_whole_path(paths: &mut Vec<VaultPath>, said: &str, spell: impl Fn(&VaultPath) -> String) {
    let is_whole = |path: &VaultPath| fold_name(&spell(path)) == fold_name(said);
    if paths.iter().any(is_whole) {
        paths.retain(is_whole);
    }
}

fn several_fit(said: &str, things: &str, paths: &[VaultPath]) -> Error {
    Error::invalid(format!("several {things} fit {}.", quote(said)))
        .with_excerpts(format!("Which one: {}?", one_of(quoted_names(paths))))
}

/// `likely` are notes that fit, but not well enough.
fn no_such_note(context: &Context, said: &str, likely: &[VaultPath]) -> Error {
    let error = ErrorKind::NotFound.because(format!("there is no note called {}.", quote(said)));
    let mut offered = likely.to_vec();
    if offered.is_empty() {
        let places = settings_places(context);
        let near = context.searcher().pick_files(|files| {
            let notes = files
                .into_iter()
                .filter(|file| file.is_markdown() && !places.leaves_out(file, &VaultPath::root()));
            nearest(said, notes, |note| note.stem())
        });
        // Where the index fails, the refusal is still right without the names.
        offered = near.unwrap_or_default();
    }
    if offered.is_empty() {
        return error;
    }
    error.with_excerpts(format!("Did you mean {}?", one_of(quoted_names(&offered))))
}
