//! Bringing a copy up to date, around the assistant's work. Making a copy is the same, from nothing.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::time::SystemTime;

use disk::{Folder, Stamp};
use protocol::{ErrorKind, Mode, Result, Revision, VaultPath, limits, words};
use vault::{Entry, View};

use super::aside::Aside;
use super::differences::{Changed, Content, Differences, Present};
use super::failed;
use super::filling::{fill, seal};
use super::landing::Landing;
use super::merging::merged;
use super::record::{Base, Original, Seen};
use super::scan::Stray;
use super::staging::Stage;
use super::store::{Idle, WorkingCopy};
use super::whereabouts::{Whereabouts, follow, is_as_given};

const FILES_NAMED: usize = 5;

/// The assistant's share as it is now.
pub struct Listing<'a> {
    pub(super) view: &'a View,
    pub(super) files: BTreeMap<VaultPath, Stamp>,
    pub(super) folders: BTreeSet<VaultPath>,
    unreadable: Vec<VaultPath>,
    mode: Mode,
    at: SystemTime,
}

pub struct Refreshed {
    /// If not, another refresh goes on from here.
    pub is_whole: bool,
    /// How many files still hold work that the vault lacks.
    pub unapplied: usize,
    pub warnings: Vec<String>,
}

/// What has become of a base's file in the vault.
enum Fate<'a> {
    At(&'a Entry),
    Hidden,
    Gone,
}

/// The first half of a refresh: taking out what is outdated or hidden, and merging.
struct Sorting<'a> {
    copy: &'a mut WorkingCopy,
    listing: &'a Listing<'a>,
    whereabouts: &'a Whereabouts,
    landing: Landing,
    incoming: Folder,
    /// The vault's files that the copy has under another path.
    claimed: HashSet<VaultPath>,
    /// The paths in the base of the files that are not as given.
    worked_on: HashSet<VaultPath>,
}

impl<'a> Listing<'a> {
    /// `TooLarge` for a share that is too large for a copy.
    pub fn of(view: &'a View, mode: Mode) -> Result<Self> {
        let at = SystemTime::now();
        let mut files = Vec::new();
        let mut folders = BTreeSet::new();
        let unread = view.walk(&VaultPath::root(), |entry| {
            if entry.is_folder() {
                folders.insert(entry.path);
            } else {
                files.push((entry.path, entry.stamp));
            }
        })?;
        check_size(&files)?;
        Ok(Self {
            view,
            files: BTreeMap::from_iter(files),
            folders,
            unreadable: unread.into_iter().map(|(folder, _)| folder).collect(),
            mode,
            at,
        })
    }

    pub(super) fn may_change(&self, file: &VaultPath) -> bool {
        let is_read_only = self.files.get(file).is_some_and(|it| it.mode & 0o200 == 0);
        self.mode == Mode::Agent && !is_read_only && !self.view.forbids_change(file, false)
    }

    /// Whether anything could be made, changed or removed inside the folder.
    pub(super) fn may_change_in(&self, folder: &VaultPath) -> bool {
        if self.mode != Mode::Agent {
            return false;
        }
        match self.view.share() {
            Some(share) if folder.is_root() || !share.lets_change(folder, true) => {
                share.may_change_below(folder)
            }
            _ => folder.is_root() || !self.view.forbids_change(folder, true),
        }
    }
}

fn check_size(files: &[(VaultPath, Stamp)]) -> Result<()> {
    let total = |sum: u64, (_, stamp): &(VaultPath, Stamp)| sum.saturating_add(stamp.bytes);
    let bytes = files.iter().fold(0, total);
    if bytes <= limits::COPY_BYTES && files.len() <= limits::COPY_FILES {
        return Ok(());
    }
    let mut parts = HashMap::<&str, u64>::new();
    for (path, stamp) in files {
        let weight = if bytes > limits::COPY_BYTES {
            stamp.bytes
        } else {
            1
        };
        let sum = parts
            .entry(path.parts().next().unwrap_or_default())
            .or_default();
        *sum = sum.saturating_add(weight);
    }
    let largest = parts.into_iter().max_by_key(|(_, weight)| *weight);
    Err(ErrorKind::TooLarge.because(format!(
        "this share has {} MiB in {}, and a working copy holds at most {} GiB in {} files. Its \
         largest part is \"{}\".",
        bytes >> 20,
        words::count(files.len(), "file"),
        limits::COPY_BYTES >> 30,
        limits::COPY_FILES,
        largest.unwrap_or_default().0,
    )))
}

pub fn refresh(copy: &mut WorkingCopy, _: &Idle, listing: &Listing) -> Result<Refreshed> {
    bring_back(copy, listing)?;
    let differences = Differences::of(copy)?;
    let worked_on: HashSet<&VaultPath> = differences.originals().map(|it| &it.path).collect();
    let mut untouched = Vec::new();
    for (path, base) in &copy.record.files {
        if !worked_on.contains(path) {
            untouched.push(Original {
                path: path.clone(),
                base: *base,
            });
        }
    }

    // Where an untouched file has gone matters only if the assistant may have copied its text.
    let may_have_copies = !differences.created.is_empty() || !differences.strays.is_empty();
    let mut followed: Vec<&Original> = differences.originals().collect();
    if may_have_copies {
        let has_vanished = |it: &&Original| !listing.files.contains_key(&it.path);
        followed.extend(untouched.iter().filter(has_vanished));
    }
    let whereabouts = follow_anywhere(followed.iter().copied(), listing, copy)?;
    let mut hidden = HashSet::new();
    for original in followed {
        if matches!(fate_of(original, &whereabouts, listing), Fate::Hidden) {
            hidden.insert(original.base.revision);
        }
    }
    let is_in_hidden_folder = |folder: &VaultPath| listing.view.hides(folder, true);
    let may_hold_hidden = |stray: &Stray| !hidden.is_empty() || is_in_hidden_folder(&stray.folder);
    if copy.scan.strays.iter().any(may_hold_hidden) {
        // Without its stray, the base of a file that has strayed would count as deleted.
        for original in &differences.strayed {
            copy.record.files.remove(&original.path);
        }
        copy.save()?;
        copy.set_strays_aside()?;
    }

    let landing = Landing::new()?;
    let mut sorting = Sorting {
        incoming: landing.incoming(copy)?,
        copy: &mut *copy,
        listing,
        whereabouts: &whereabouts,
        landing,
        claimed: HashSet::new(),
        worked_on: HashSet::new(),
    };
    sorting.sort(&untouched, &differences, &hidden)?;
    let Sorting {
        landing,
        claimed,
        worked_on,
        ..
    } = sorting;
    if landing.takes_nothing_out() && differences.is_empty() {
        copy.finish_landing()?;
    } else {
        copy.texts.sync().map_err(failed)?;
        copy.land(landing)?;
    }

    let filled = fill(copy, listing, &claimed)?;
    seal(copy, listing, &worked_on)?;
    let mut unapplied = 0;
    if !differences.is_empty() {
        copy.scan_anew()?;
        let left = Differences::of(copy)?;
        unapplied = left.changed.len() + left.created.len() + left.deleted.len();
    }
    Ok(Refreshed {
        is_whole: !filled.is_cut_short,
        unapplied,
        warnings: Vec::from_iter(unreadable_warning(listing, &filled.unreadable)),
    })
}

fn bring_back(copy: &mut WorkingCopy, listing: &Listing) -> Result<()> {
    let originals = copy.record.aside.iter().flat_map(|aside| &aside.original);
    let whereabouts = follow_anywhere(originals, listing, copy)?;
    copy.bring_back(|aside| {
        let is_in_sight = |it| matches!(fate_of(it, &whereabouts, listing), Fate::At(_));
        !listing.view.hides(&aside.path, false) && aside.original.as_ref().is_none_or(is_in_sight)
    })
}

#[expect(
    clippy::disallowed_methods,
    reason = "a note that was moved out of sight must be told from a deleted one"
)]
fn follow_anywhere<'a>(
    originals: impl IntoIterator<Item = &'a Original>,
    listing: &Listing,
    copy: &WorkingCopy,
) -> Result<Whereabouts> {
    let everything = listing.view.unfiltered();
    follow(originals, &everything, &copy.record, &copy.texts)
}

fn fate_of<'a>(original: &Original, whereabouts: &'a Whereabouts, listing: &Listing) -> Fate<'a> {
    match whereabouts.get(&original.path) {
        Some(entry) if listing.files.contains_key(&entry.path) => Fate::At(entry),
        Some(_) => Fate::Hidden,
        None if listing.view.hides(&original.path, false) => Fate::Hidden,
        None => Fate::Gone,
    }
}

fn unreadable_warning(listing: &Listing, files: &[VaultPath]) -> Option<String> {
    if listing.unreadable.is_empty() && files.is_empty() {
        return None;
    }
    let paths = listing.unreadable.iter().chain(files);
    let names = words::first_few(paths.map(|path| format!("\"{path}\"")), FILES_NAMED);
    Some(format!("The copy lacks what can't be read: {names}."))
}

impl<'a> Sorting<'a> {
    /// `hidden` are the revisions of the files that have become hidden.
    fn sort(
        &mut self,
        untouched: &[Original],
        differences: &Differences,
        hidden: &HashSet<Revision>,
    ) -> Result<()> {
        for original in untouched {
            self.sort_untouched(original);
        }
        for original in &differences.deleted {
            self.sort_deleted(original);
        }
        for original in &differences.strayed {
            self.sort_deleted(original);
        }
        for changed in &differences.changed {
            self.sort_changed(changed)?;
        }
        for present in &differences.created {
            self.sort_created(present, hidden)?;
        }

        let listing = self.listing;
        let given = &mut self.copy.record.folders;
        for folder in self.copy.scan.folders.keys() {
            let has_vanished = given.contains(folder) && !listing.folders.contains(folder);
            if has_vanished || (!folder.is_root() && listing.view.hides(folder, true)) {
                self.landing.folders_to_remove.push(folder.clone());
            }
        }
        given.retain(|folder| listing.folders.contains(folder));
        Ok(())
    }

    fn fate_of(&self, original: &Original) -> Fate<'a> {
        fate_of(original, self.whereabouts, self.listing)
    }

    /// An outdated file is taken out, and then copied like any that the copy lacks.
    fn sort_untouched(&mut self, original: &Original) {
        let Original { path, base } = original;
        if let Some(&stamp) = self.listing.files.get(path) {
            let path = path.clone();
            let entry = Entry { path, stamp };
            if is_as_given(self.listing.view, &entry, base) {
                return self.note_seen(&entry);
            }
        }
        self.landing.remove(path, &self.copy.scan.files[path]);
        self.copy.record.files.remove(path);
    }

    /// A deletion that can never be applied is forgotten, and so the file comes back.
    fn sort_deleted(&mut self, original: &Original) {
        let path = &original.path;
        match self.fate_of(original) {
            Fate::At(entry)
                if self.is_in_place(original, entry) && self.listing.may_change(path) => {}
            _ => drop(self.copy.record.files.remove(path)),
        }
    }

    fn sort_changed(&mut self, changed: &Changed) -> Result<()> {
        let Changed { original, present } = changed;
        let is_edited = !matches!(present.content, Content::AsGiven);
        let mut fate = self.fate_of(original);
        if changed.is_move() && self.listing.view.hides(&present.path, false) {
            fate = Fate::Hidden;
        }
        match fate {
            Fate::At(entry) if self.is_in_place(original, entry) => {
                self.note_seen(entry);
                self.worked_on.insert(original.path.clone());
            }
            Fate::At(entry) => {
                if !self.rebase(changed, entry)? {
                    self.claimed.insert(entry.path.clone());
                    self.worked_on.insert(original.path.clone());
                }
            }
            Fate::Hidden | Fate::Gone if !is_edited => {
                self.landing.remove(&present.path, &present.stamp);
                self.copy.record.files.remove(&original.path);
            }
            Fate::Hidden => {
                self.set_aside(present, Some(original));
                self.copy.record.files.remove(&original.path);
            }
            // Under another name, the text of a note that the user has deleted is a new note.
            Fate::Gone if changed.is_move() => drop(self.copy.record.files.remove(&original.path)),
            Fate::Gone => drop(self.worked_on.insert(original.path.clone())),
        }
        Ok(())
    }

    fn sort_created(&mut self, present: &Present, hidden: &HashSet<Revision>) -> Result<()> {
        let path = &present.path;
        let is_a_hidden_notes_copy = match &present.content {
            Content::New(content) => !content.is_empty() && hidden.contains(&Revision::of(content)),
            Content::AsGiven | Content::Unread(_) => false,
        };
        if is_a_hidden_notes_copy {
            self.landing.remove(path, &present.stamp);
        } else if self.listing.view.hides(path, false) {
            self.set_aside(present, None);
        } else if self.listing.files.contains_key(path)
            && !self.claimed.contains(path)
            && !self.copy.record.files.contains_key(path)
            && let Some(base) = self.stage_merged(None, present, path, path)?
        {
            self.adopt(path, base, present);
        }
        Ok(())
    }

    /// Puts the assistant's work on top of the vault's present file. False where they overlap.
    fn rebase(&mut self, changed: &Changed, entry: &Entry) -> Result<bool> {
        let Changed { original, present } = changed;
        let place = if changed.is_move() {
            &present.path
        } else {
            &entry.path
        };
        let is_renamed = entry.path != original.path && entry.path != present.path;
        if is_renamed && !self.copy.scan.is_free(&entry.path) {
            return Ok(false);
        }
        let base = match present.content {
            Content::AsGiven => Some(self.stage_copy(&entry.path, place)?),
            _ => self.stage_merged(Some(&original.base), present, &entry.path, place)?,
        };
        let Some(base) = base else {
            return Ok(false);
        };
        self.copy.record.files.remove(&original.path);
        self.adopt(&entry.path, base, present);
        Ok(true)
    }

    fn stage_copy(&self, source: &VaultPath, place: &VaultPath) -> Result<Base> {
        let opened_at = SystemTime::now();
        let source = self.listing.view.open_file(source)?;
        let mut stage = Stage::new(&self.incoming, &self.copy.texts);
        let mut base = stage.copy(&source, place, opened_at).map_err(failed)?;
        self.copy.sync_later()?;
        base.in_copy.version = None;
        Ok(base)
    }

    fn stage_merged(
        &self,
        base: Option<&Base>,
        present: &Present,
        source: &VaultPath,
        place: &VaultPath,
    ) -> Result<Option<Base>> {
        let Content::New(wanted) = &present.content else {
            return Ok(None);
        };
        let opened_at = SystemTime::now();
        let Ok(source) = self.listing.view.open_file(source) else {
            return Ok(None);
        };
        let texts = &self.copy.texts;
        let Ok(typed) = source.read_all() else {
            return Ok(None);
        };
        let Some(merged) = merged(base, texts, &typed, wanted) else {
            return Ok(None);
        };
        let stage = || {
            let stamp = Stage::new(&self.incoming, texts).write_durably(place, &merged)?;
            Ok(Some(Base {
                in_copy: Seen::changed(&stamp),
                in_vault: Seen::at(&source.stamp, opened_at),
                ..texts.add(&source.path, &typed)?
            }))
        };
        stage().map_err(failed)
    }

    /// A staged file takes the place of `present`, and `base` is that of the vault's file at `path`.
    fn adopt(&mut self, path: &VaultPath, base: Base, present: &Present) {
        self.landing.remove(&present.path, &present.stamp);
        self.copy.record.files.insert(path.clone(), base);
        self.worked_on.insert(path.clone());
    }

    fn set_aside(&mut self, present: &Present, original: Option<&Original>) {
        self.landing.set_aside(&present.path, &present.stamp);
        self.copy.record.aside.push(Aside {
            landing: self.landing.id.clone(),
            path: present.path.clone(),
            inode: present.stamp.inode,
            original: original.cloned(),
        });
    }

    fn is_in_place(&self, original: &Original, entry: &Entry) -> bool {
        entry.path == original.path && is_as_given(self.listing.view, entry, &original.base)
    }

    fn note_seen(&mut self, entry: &Entry) {
        if let Some(base) = self.copy.record.files.get_mut(&entry.path) {
            base.in_vault = Seen::at(&entry.stamp, self.listing.at);
        }
    }
}
