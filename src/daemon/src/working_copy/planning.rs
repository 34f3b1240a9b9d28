//! Putting what differs into a draft. A file that can't be put there is left out and named, and the
//! rest goes ahead.

use std::collections::{HashMap, HashSet};

use bytes::Bytes;
use itertools::Itertools;
use notes::{SettingsPlaces, can_hold_links};
use protocol::calls::{Append, Call, Delete, EditNote, MakeFolder, Move, Write};
use protocol::{Error, ErrorKind, LeftOut, Result, Revision, VaultPath};
use vault::{Draft, Entry};

use super::differences::{Changed, Content, Differences, Present};
use super::folder_moves::FileMove;
use super::handover::{Proof, Update};
use super::merging::{Versions, fresh_targets};
use super::moving::move_all;
use super::record::{Base, Original, Seen};
use super::stranded::{self, Dependency, HeldBack};
use super::submission::Frozen;
use super::users_renames::UsersRenames;
use super::whereabouts::{Whereabouts, follow, is_as_given};
use crate::command::Context;
use crate::obsidian_settings::{check_property_types, settings_places};
use crate::outcome::check_writing;

const OVERLAP: &str = "the user has changed the same lines meanwhile.";
const NOT_MERGEABLE: &str = "the user has changed it meanwhile, and only UTF-8 text is merged.";
/// One reason serves for a file that is gone and for one that is hidden.
const NOT_THERE: &str = "it is no longer in the vault.";

/// One thing that the draft does, or that the vault has already.
pub struct Planned {
    pub update: Update,
    /// The text of the update's new file, where that isn't among the texts yet.
    pub text: Option<Bytes>,
    /// Where the vault will have that file.
    pub place: Option<VaultPath>,
}

pub struct Planning<'a, 'd> {
    pub frozen: &'a Frozen,
    pub draft: &'a mut Draft<'d>,
    pub context: &'a Context<'a>,
    pub places: SettingsPlaces,
    whereabouts: &'a Whereabouts,
    renames: &'a UsersRenames,
    held_back: &'a HeldBack,
    /// The new files that are copies of a file which the vault no longer shows.
    withdrawn: &'a HashSet<&'a VaultPath>,
    planned: Vec<Planned>,
    left_out: Vec<LeftOut>,
}

/// A changed file that has passed its checks.
struct Ready<'a> {
    changed: &'a Changed,
    /// Where the vault has the file, and where it is to be.
    from: VaultPath,
    to: VaultPath,
    /// `None` where the vault's text stays.
    writing: Option<Writing>,
}

struct Writing {
    content: Vec<u8>,
    only_adds: bool,
    action: &'static str,
}

pub fn plan(
    frozen: &Frozen,
    draft: &mut Draft,
    context: &Context,
) -> Result<(Vec<Planned>, Vec<LeftOut>)> {
    let differences = &frozen.differences;
    if differences.is_empty() {
        return Ok((Vec::new(), Vec::new()));
    }
    let mut new_files = new_files_by_content(differences);
    let is_copied = |_: &VaultPath, base: &Base| new_files.contains_key(&base.revision);
    let copied = frozen.record.originals_where(is_copied);
    let originals = differences.originals().chain(&copied);
    let originals = originals.unique_by(|original| &original.path);
    let whereabouts = follow(
        originals,
        &context.view,
        &frozen.record,
        &frozen.texts,
        |_| true,
    )?;
    let still_there = copied
        .iter()
        .filter(|it| whereabouts.contains_key(&it.path));
    for original in still_there {
        new_files.remove(&original.base.revision);
    }
    let of_vanished = copied
        .iter()
        .filter_map(|it| new_files.remove(&it.base.revision));
    let withdrawn: HashSet<&VaultPath> = of_vanished.flatten().collect();
    let renames = UsersRenames::find(differences, &context.view, &frozen.record, &frozen.texts)?;
    let dependencies = stranded::dependencies(differences, &frozen.texts);
    let mut held_back = HeldBack::new();
    loop {
        let mut planning = Planning {
            frozen,
            draft: &mut *draft,
            context,
            places: settings_places(context),
            whereabouts: &whereabouts,
            renames: &renames,
            held_back: &held_back,
            withdrawn: &withdrawn,
            planned: Vec::new(),
            left_out: Vec::new(),
        };
        planning.plan_all()?;
        planning.tie(&dependencies);
        let Planning {
            planned,
            mut left_out,
            ..
        } = planning;
        let dependants = stranded::dependants(&dependencies, &left_out);
        if dependants.keys().all(|path| held_back.contains_key(path)) {
            left_out.extend_from_slice(&differences.strays);
            return Ok((planned, left_out));
        }
        held_back.extend(dependants);
        draft.start_over();
    }
}

/// Empty files are left out, since they are no copy of anything.
fn new_files_by_content(differences: &Differences) -> HashMap<Revision, Vec<&VaultPath>> {
    let mut files = HashMap::<Revision, Vec<&VaultPath>>::new();
    for present in &differences.created {
        if let Some(content) = present.new_content()
            && !content.is_empty()
        {
            let revision = Revision::of(content);
            files.entry(revision).or_default().push(&present.path);
        }
    }
    files
}

impl<'a> Planning<'a, '_> {
    /// Names are given up before they are taken.
    fn plan_all(&mut self) -> Result<()> {
        let differences = &self.frozen.differences;
        for original in &differences.deleted {
            let deleted = self.delete(original);
            self.unless_failed(&original.path, deleted);
        }

        let mut ready = Vec::new();
        for changed in &differences.changed {
            let checked = self.check(changed);
            ready.extend(self.unless_failed(&changed.present.path, checked));
        }
        let moves: Vec<FileMove> = ready.iter().filter_map(Ready::file_move).collect();
        let has_moves = !moves.is_empty();
        let moved = move_all(self, moves)?;
        for mut file in ready {
            if file.from == file.to {
                file.from = moved.folders.place_of(&file.from);
                file.to.clone_from(&file.from);
            }
            match moved.failures.get(&file.to) {
                Some(error) => self.leave_out(&file.changed.present.path, error.clone()),
                None => self.change(file)?,
            }
        }

        for present in &differences.created {
            let created = self.create(present);
            self.unless_failed(&present.path, created);
        }
        for folder in &differences.new_folders {
            let made = self.make_folder(folder);
            self.unless_failed(folder, made);
        }
        for folder in differences.gone_folders.iter().rev() {
            let removed = self.remove_folder(folder, &moved.folders.place_of(folder));
            self.unless_failed(folder, removed);
        }
        // The links that follow are mended under this name, as they are for a `move`.
        if has_moves {
            self.draft.action = Move::NAME;
        }
        Ok(())
    }

    /// What would be left out with a file is also skipped with it.
    fn tie(&mut self, dependencies: &[Dependency]) {
        let places: HashMap<_, _> = self.planned.iter().filter_map(Planned::places).collect();
        for dependency in dependencies {
            if let Some(dependant) = self.whereabouts.get(&dependency.dependant.path)
                && let Some(needed) = places.get(dependency.needed)
            {
                self.draft.tie([&dependant.path], [*needed]);
            }
        }
    }

    /// The user's switches and grants for an action hold for the same thing done to a file.
    pub fn act_as(&mut self, action: &'static str) -> Result<()> {
        self.context.require_action(action)?;
        self.draft.action = action;
        Ok(())
    }

    /// Checks the names that are new, before the draft makes any folder on the way.
    pub fn check_new_names(&self, path: &VaultPath) -> Result<()> {
        for part in path.lineage() {
            if let Err(error) = part.check_new_name()
                && self.draft.find(&part)?.is_none()
            {
                return Err(error);
            }
        }
        Ok(())
    }

    /// Obsidian's settings are never written, so what they name stays where it is.
    pub fn check_may_move(&self, path: &VaultPath) -> Result<()> {
        match self.places.at_or_below(path) {
            Some(place) => Err(Error::invalid(format!("\"{path}\" is or holds {place}."))),
            None => Ok(()),
        }
    }

    fn check_not_held_back(&self, original: &Original) -> Result<()> {
        match self.held_back.get(&original.path) {
            Some(reason) => Err(conflict(reason)),
            None => Ok(()),
        }
    }

    fn delete(&mut self, original: &Original) -> Result<()> {
        self.check_not_held_back(original)?;
        let path = &original.path;
        let mut proofs = Vec::new();
        if let Some(entry) = self.whereabouts.get(path) {
            if entry.path != *path || !is_as_given(&self.context.view, entry, &original.base) {
                return Err(conflict(
                    "the user has changed it meanwhile, so it is not deleted.",
                ));
            }
            self.act_as(Delete::NAME)?;
            self.draft.existing(path)?;
            let revision = original.base.revision.to_string();
            self.draft.require_revision(path, Some(&revision))?;
            self.draft.trash(path)?;
            proofs.push(Proof::Trashed(path.clone()));
        }
        self.add(Update {
            proofs,
            old_file: Some(path.clone()),
            ..Update::default()
        });
        Ok(())
    }

    fn check(&mut self, changed: &'a Changed) -> Result<Ready<'a>> {
        let Changed { original, present } = changed;
        self.check_not_held_back(original)?;
        let Some(entry) = self.whereabouts.get(&original.path) else {
            return Err(conflict(NOT_THERE));
        };
        let from = entry.path.clone();
        let mut to = from.clone();
        let destination = self.renames.place_of(&present.path);
        if changed.is_move() && from != destination {
            if from != self.renames.place_of(&original.path) {
                return Err(conflict("the user has renamed it meanwhile."));
            }
            to = destination;
            self.check_move(&from, &to)?;
        }
        let writing = match self.wanted(present)? {
            Some(wanted) => self.writing(Some(&original.base), entry, &to, wanted)?,
            None => None,
        };
        Ok(Ready {
            changed,
            from,
            to,
            writing,
        })
    }

    /// `None` where the file has the content that it was given with.
    fn wanted(&self, present: &'a Present) -> Result<Option<&'a Bytes>> {
        match &present.content {
            Content::Unread(reason) => Err(ErrorKind::TooLarge.because(reason)),
            Content::AsGiven | Content::New(_) => Ok(self.renames.content_of(present)),
        }
    }

    fn check_move(&mut self, from: &VaultPath, to: &VaultPath) -> Result<()> {
        self.context.require_action(Move::NAME)?;
        self.draft.existing(from)?;
        self.draft.find_to_change(to)?;
        self.check_may_move(from)?;
        if from.name() == to.name() {
            return self.check_new_names(&to.parent());
        }
        self.check_new_names(to)?;
        if from.kind() != to.kind() && (can_hold_links(from) || can_hold_links(to)) {
            check_writing(to, None, &self.draft.read(from)?)?;
        }
        Ok(())
    }

    /// What the vault's file at `entry`, which will be at `path`, is to hold.
    fn writing(
        &mut self,
        base: Option<&Base>,
        entry: &Entry,
        path: &VaultPath,
        wanted: &[u8],
    ) -> Result<Option<Writing>> {
        let typed = self.draft.read(&entry.path)?;
        let versions = Versions {
            path,
            base,
            typed: &typed,
            renames: self.renames,
            wanted,
        };
        let Some(content) = versions.merged(&self.frozen.texts) else {
            let reason = match base {
                Some(base) if base.text_at.is_none() => NOT_MERGEABLE,
                Some(_) => OVERLAP,
                None => "the vault has another file of that name.",
            };
            return Err(conflict(reason));
        };
        if content == typed {
            return Ok(None);
        }
        self.draft.existing(&entry.path)?;
        if entry.stamp.mode & 0o200 == 0 {
            return Err(ErrorKind::Forbidden.because("it is marked read-only."));
        }
        self.check_content(path, Some(&typed), &content)?;

        let only_adds = adds_lines(&typed, &content);
        let all_actions = [Append::NAME, EditNote::NAME, Write::NAME];
        let actions = &all_actions[usize::from(!only_adds)..];
        let is_open = |action: &&&str| self.context.require_action(action).is_ok();
        let action = actions.iter().find(is_open).copied().unwrap_or(Write::NAME);
        self.context.require_action(action)?;
        Ok(Some(Writing {
            content,
            only_adds,
            action,
        }))
    }

    fn check_content(&self, path: &VaultPath, before: Option<&[u8]>, after: &[u8]) -> Result<()> {
        check_writing(path, before, after)?;
        match str::from_utf8(after) {
            Ok(text) => check_property_types(self.context, path, before.unwrap_or_default(), text),
            Err(_) => Ok(()),
        }
    }

    /// The file has moved by now, if it was to. So a failure here refuses the whole call.
    fn change(&mut self, file: Ready) -> Result<()> {
        let Changed { original, present } = file.changed;
        let path = self
            .draft
            .find(&file.to)?
            .map_or(file.to.clone(), |found| found.path);
        let mut proofs = Vec::new();
        if file.from != file.to {
            proofs.push(Proof::MovedTo(path.clone()));
        }
        if let Some(writing) = file.writing {
            self.write(&path, writing)?;
            proofs.push(Proof::Written(path.clone()));
        }
        self.note_own_links(&path, Some(&original.base), present);
        self.add_file(proofs, Some(original), present, path);
        Ok(())
    }

    fn write(&mut self, path: &VaultPath, writing: Writing) -> Result<()> {
        self.act_as(writing.action)?;
        if writing.only_adds {
            self.draft.append(path, writing.content)?;
        } else {
            self.draft.replace(path, writing.content)?;
        }
        Ok(())
    }

    fn create(&mut self, present: &'a Present) -> Result<()> {
        let Some(wanted) = self.wanted(present)? else {
            return Ok(());
        };
        if self.withdrawn.contains(&present.path) {
            return Err(conflict(
                "it is a copy of a file that is no longer in the vault.",
            ));
        }
        let mut proofs = Vec::new();
        let mut path = self.renames.place_of(&present.path);
        // The user may have made the same file, or a daemon that was killed may have.
        let in_vault = self.context.view.locate_exactly(&path)?;
        match in_vault.filter(|entry| !entry.is_folder() && !self.draft.has_removed(&entry.path)) {
            Some(entry) => {
                if let Some(writing) = self.writing(None, &entry, &path, wanted)? {
                    self.write(&path, writing)?;
                    proofs.push(Proof::Written(path.clone()));
                }
            }
            None => {
                self.act_as(Write::NAME)?;
                self.check_new_names(&path)?;
                self.check_content(&path, None, wanted)?;
                path = self.draft.create(&path, wanted.to_vec())?;
                proofs.push(Proof::Written(path.clone()));
            }
        }
        self.note_own_links(&path, None, present);
        self.add_file(proofs, None, present, path);
        Ok(())
    }

    fn make_folder(&mut self, folder: &VaultPath) -> Result<()> {
        let mut proofs = Vec::new();
        let place = self.renames.place_of(folder);
        let found = self.draft.find(&place)?;
        if !found.is_some_and(|found| found.is_folder) {
            self.act_as(MakeFolder::NAME)?;
            self.check_new_names(&place)?;
            let made = self.draft.make_folder(&place, None, false)?;
            proofs.push(Proof::FolderMade(made));
        }
        self.add(Update {
            proofs,
            new_folder: Some(folder.clone()),
            ..Update::default()
        });
        Ok(())
    }

    /// `place` is where the draft has the folder, which may have moved with a folder above it.
    fn remove_folder(&mut self, folder: &VaultPath, place: &VaultPath) -> Result<()> {
        let mut proofs = Vec::new();
        let is_wanted = place != folder && self.frozen.folders_in_copy.contains(place);
        if is_wanted {
            proofs.push(Proof::FolderMade(place.clone()));
        } else if self.draft.find(place)?.is_some_and(|found| found.is_folder) {
            self.act_as(Delete::NAME)?;
            // A folder that had anything in it only goes along with that.
            let had_entries = self.context.view.list(folder)?.next().is_some();
            match self.draft.remove_folder(place, had_entries) {
                Ok(()) => proofs.push(Proof::FolderRemoved(place.clone())),
                // It holds something that the assistant never had, or that was left out.
                Err(error) if error.kind == ErrorKind::NotEmpty => {}
                Err(error) => return Err(error),
            }
        }
        self.add(Update {
            proofs,
            old_folder: Some(folder.clone()),
            ..Update::default()
        });
        Ok(())
    }

    fn note_own_links(&mut self, path: &VaultPath, base: Option<&Base>, present: &Present) {
        if can_hold_links(path)
            && let Some(wanted) = self.renames.content_of(present)
            && let Ok(wanted) = str::from_utf8(wanted)
        {
            let given = base.and_then(|base| self.frozen.texts.of(base));
            let targets = fresh_targets(path, &given.unwrap_or_default(), wanted);
            self.draft.note_fresh_targets(path, targets);
        }
    }

    fn add_file(
        &mut self,
        proofs: Vec<Proof>,
        original: Option<&Original>,
        present: &Present,
        place: VaultPath,
    ) {
        let in_copy = Seen::changed(&present.stamp);
        let (base, text) = match (&present.content, original) {
            (Content::New(content), _) => {
                let base = Base {
                    revision: Revision::of(content),
                    bytes: content.len() as u64,
                    text_at: None,
                    in_copy,
                    in_vault: Seen::default(),
                };
                (base, Some(content.clone()))
            }
            (_, Some(original)) => (
                Base {
                    in_copy,
                    ..original.base
                },
                None,
            ),
            (_, None) => return,
        };
        let path = present.path.clone();
        let update = Update {
            proofs,
            old_file: original.map(|original| original.path.clone()),
            new_file: Some(Original { path, base }),
            ..Update::default()
        };
        self.planned.push(Planned {
            update,
            text,
            place: Some(place),
        });
    }

    fn add(&mut self, update: Update) {
        self.planned.push(Planned {
            update,
            text: None,
            place: None,
        });
    }

    fn unless_failed<T>(&mut self, path: &VaultPath, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.leave_out(path, error)).ok()
    }

    fn leave_out(&mut self, path: &VaultPath, mut error: Error) {
        if !self.context.reads_freely() {
            error = error.without_excerpts();
        }
        self.left_out.push(LeftOut {
            path: path.to_string(),
            reason: error.without_advice(),
        });
    }
}

impl Planned {
    /// The path of its file in the copy, and that in the vault.
    pub fn places(&self) -> Option<(&VaultPath, &VaultPath)> {
        let file = self.update.new_file.as_ref()?;
        Some((&file.path, self.place.as_ref()?))
    }
}

impl Ready<'_> {
    fn file_move(&self) -> Option<FileMove> {
        (self.from != self.to).then(|| FileMove {
            from: self.from.clone(),
            to: self.to.clone(),
        })
    }
}

fn conflict(reason: &str) -> Error {
    ErrorKind::Conflict.because(reason)
}

/// Words that are put at the end of the last line change that line.
fn adds_lines(before: &[u8], after: &[u8]) -> bool {
    let Some(added) = after.strip_prefix(before) else {
        return false;
    };
    let ends_a_line = before.last().is_none_or(|last| *last == b'\n');
    ends_a_line || added.starts_with(b"\n") || added.starts_with(b"\r\n")
}
