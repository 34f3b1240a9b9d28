//! The first half of a refresh: taking out what is outdated or hidden, and merging.

use std::collections::HashSet;
use std::time::SystemTime;

use disk::Folder;
use protocol::{Result, VaultPath};
use vault::Entry;

use super::aside::Aside;
use super::differences::{Changed, Content, Differences, Present};
use super::failed;
use super::fates::{Fate, Fates};
use super::landing::Landing;
use super::listing::Listing;
use super::merging::Versions;
use super::record::{Base, Original, Seen};
use super::staging::Stage;
use super::store::WorkingCopy;
use super::stranded::transfers;
use super::users_renames::UsersRenames;
use super::whereabouts::is_as_given;

#[derive(Default)]
pub struct Sorted {
    /// The vault's files that the copy has under another path.
    pub claimed: HashSet<VaultPath>,
    /// The paths in the base of the files that are not as given.
    pub worked_on: HashSet<VaultPath>,
}

struct Sorting<'a> {
    copy: &'a mut WorkingCopy,
    listing: &'a Listing<'a>,
    fates: &'a Fates<'a>,
    renames: &'a UsersRenames,
    /// The paths that files get in the folders which the user has renamed.
    new_places: HashSet<VaultPath>,
    landing: Landing,
    incoming: Folder,
    sorted: Sorted,
}

pub fn sort(
    copy: &mut WorkingCopy,
    listing: &Listing,
    differences: &Differences,
) -> Result<Sorted> {
    let touched: HashSet<&VaultPath> = differences.originals().map(|it| &it.path).collect();
    let untouched = copy
        .record
        .originals_where(|path, _| !touched.contains(path));
    let renames = UsersRenames::find(differences, listing.view, &copy.record, &copy.texts)?;
    let mut followed: Vec<&Original> = differences.originals().collect();
    // Where an untouched file has gone matters only if the assistant may have copied its text.
    if !differences.created.is_empty() || !differences.strays.is_empty() {
        let has_vanished = |it: &&Original| !listing.files.contains_key(&it.path);
        followed.extend(untouched.iter().filter(has_vanished));
    }
    let former = copy.record.former_files();
    let mut has_strays = !differences.strays.is_empty();
    if has_strays {
        followed.extend(&former);
    }
    let fates = Fates::follow(&followed, listing, copy)?;
    if fates.has_hidden_any && has_strays {
        // Without its stray, the base of a file that has strayed would count as deleted.
        for original in &differences.strayed {
            copy.record.retire(&original.path);
        }
        copy.save()?;
        copy.set_strays_aside()?;
        has_strays = false;
    }

    let landing = Landing::new()?;
    let mut sorting = Sorting {
        incoming: landing.incoming(copy)?,
        copy: &mut *copy,
        listing,
        fates: &fates,
        renames: &renames,
        new_places: HashSet::new(),
        landing,
        sorted: Sorted::default(),
    };
    sorting.sort(&untouched, differences)?;
    let Sorting {
        landing, sorted, ..
    } = sorting;
    if !has_strays {
        copy.record.former.clear();
    }
    if landing.takes_nothing_out() && differences.is_empty() {
        // There is nothing to land, and this only clears its folder away.
        copy.finish_landing()?;
    } else {
        copy.texts.sync().map_err(failed)?;
        copy.land(landing)?;
    }
    Ok(sorted)
}

impl<'a> Sorting<'a> {
    fn sort(&mut self, untouched: &[Original], differences: &Differences) -> Result<()> {
        for original in untouched {
            self.sort_untouched(original);
        }
        let stranded = self.stranded_sources(differences);
        for original in differences.deleted.iter().chain(&differences.strayed) {
            if stranded.contains(&original.path) {
                self.copy.record.retire(&original.path);
            } else {
                self.sort_deleted(original);
            }
        }
        for changed in &differences.changed {
            if stranded.contains(&changed.original.path) {
                self.set_aside(&changed.present, Some(&changed.original));
                self.copy.record.retire(&changed.original.path);
            } else {
                self.sort_changed(changed)?;
            }
        }
        for present in &differences.created {
            self.sort_created(present)?;
        }
        for folder in &differences.new_folders {
            let place = self.renames.place_of(folder);
            if self.copy.scan.is_free(&place) && self.listing.has_room_at(&place) {
                self.incoming
                    .folder_with_parents(place.as_str())
                    .map_err(failed)?;
            }
        }

        let listing = self.listing;
        let given = &mut self.copy.record.folders;
        for folder in self.copy.scan.folders.keys() {
            let has_vanished = given.contains(folder) && !listing.folders.contains(folder);
            let is_renamed = self.renames.place_of(folder) != *folder;
            if has_vanished
                || is_renamed
                || (!folder.is_root() && self.fates.must_leave(folder, true))
            {
                self.landing.folders_to_remove.push(folder.clone());
            }
        }
        given.retain(|folder| listing.folders.contains(folder));
        Ok(())
    }

    /// The files whose text has moved to a file that must leave the copy. They come back as the
    /// vault has them, or else no note would have that text.
    fn stranded_sources<'d>(&self, differences: &'d Differences) -> HashSet<&'d VaultPath> {
        if !self.fates.has_hidden_any {
            return HashSet::new();
        }
        let mut leaving = HashSet::new();
        for changed in &differences.changed {
            if matches!(self.fate_of(changed), Fate::Hidden) {
                leaving.insert(&changed.present.path);
            }
        }
        let created = differences.created.iter().map(|present| &present.path);
        leaving.extend(created.filter(|path| self.fates.must_leave(path, false)));
        let mut transfers = transfers(differences, &self.copy.texts);
        transfers.retain(|transfer| leaving.contains(transfer.needed));
        transfers.iter().map(|it| &it.dependant.path).collect()
    }

    fn fate_of(&self, changed: &Changed) -> Fate<'a> {
        if changed.is_move() && self.fates.must_leave(&changed.present.path, false) {
            Fate::Hidden
        } else {
            self.fates.of(&changed.original)
        }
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
        self.copy.record.retire(path);
    }

    /// A deletion that can never be applied is forgotten, and so the file comes back.
    fn sort_deleted(&mut self, original: &Original) {
        let path = &original.path;
        match self.fates.of(original) {
            Fate::At(entry)
                if self.is_in_place(original, entry) && self.listing.may_change(path) => {}
            _ => self.copy.record.retire(path),
        }
    }

    fn sort_changed(&mut self, changed: &Changed) -> Result<()> {
        let Changed { original, present } = changed;
        let is_edited = !matches!(present.content, Content::AsGiven);
        let place = if changed.is_move() {
            self.take_place(present)
        } else {
            present.path.clone()
        };
        let can_stay = self.can_stay(present, &place);
        match self.fate_of(changed) {
            Fate::At(entry) if can_stay && self.is_in_place(original, entry) => {
                self.note_seen(entry);
                self.sorted.worked_on.insert(original.path.clone());
            }
            Fate::At(entry) => {
                if !self.rebase(changed, entry, &place)? {
                    self.sorted.claimed.insert(entry.path.clone());
                    self.sorted.worked_on.insert(original.path.clone());
                }
            }
            Fate::Hidden | Fate::Gone if !is_edited => {
                self.landing.remove(&present.path, &present.stamp);
                self.copy.record.retire(&original.path);
            }
            Fate::Hidden => {
                self.set_aside(present, Some(original));
                self.copy.record.retire(&original.path);
            }
            // The text of a note that the user has deleted is a new note, if it has another name
            // or if another note has taken its name.
            Fate::Gone if changed.is_move() || self.listing.files.contains_key(&original.path) => {
                self.copy.record.retire(&original.path)
            }
            Fate::Gone => drop(self.sorted.worked_on.insert(original.path.clone())),
        }
        Ok(())
    }

    fn sort_created(&mut self, present: &Present) -> Result<()> {
        let path = &present.path;
        let content = present.new_content();
        if content.is_some_and(|content| self.fates.is_hidden_text(content)) {
            self.landing.remove(path, &present.stamp);
        } else if self.fates.is_backup_of_hidden(path) {
            // Nothing would tell when it may come back, so the record doesn't list it.
            self.landing.set_aside(path, &present.stamp);
        } else if self.fates.must_leave(path, false) {
            self.set_aside(present, None);
        } else if self.listing.files.contains_key(path)
            && !self.sorted.claimed.contains(path)
            && !self.copy.record.files.contains_key(path)
            && let Some(base) = self.stage_merged(None, present, path, path)?
        {
            self.adopt(path, base, present);
        } else if let Some(wanted) = self.renames.content_of(present) {
            let place = self.take_place(present);
            if !self.can_stay(present, &place) {
                let mut stage = Stage::new(&self.incoming, &self.copy.texts);
                stage.write_durably(&place, wanted).map_err(failed)?;
                self.landing.remove(path, &present.stamp);
            }
        }
        Ok(())
    }

    /// A file that the assistant has put into a folder goes along with the user's rename of that
    /// folder, unless something is in its way there, or the assistant could do nothing with it.
    fn take_place(&mut self, present: &Present) -> VaultPath {
        let place = self.renames.place_of(&present.path);
        let is_free = self.copy.scan.is_free(&place) && self.listing.has_room_at(&place);
        if is_free && self.new_places.insert(place.clone()) {
            place
        } else {
            present.path.clone()
        }
    }

    fn can_stay(&self, present: &Present, place: &VaultPath) -> bool {
        *place == present.path && !self.renames.has_mended(present)
    }

    /// Puts the assistant's work on top of the vault's present file. False where they overlap.
    /// A file that the assistant has moved gets the path `moved_to`.
    fn rebase(&mut self, changed: &Changed, entry: &Entry, moved_to: &VaultPath) -> Result<bool> {
        let Changed { original, present } = changed;
        let place = if changed.is_move() {
            moved_to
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
        self.copy.record.retire(&original.path);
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
        let Some(wanted) = self.renames.content_of(present) else {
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
        let versions = Versions {
            path: place,
            base,
            typed: &typed,
            renames: self.renames,
            wanted,
        };
        let Some(merged) = versions.merged(texts) else {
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

    /// A staged file replaces `present`. `base` is that of the vault's file at `path`.
    fn adopt(&mut self, path: &VaultPath, base: Base, present: &Present) {
        self.landing.remove(&present.path, &present.stamp);
        self.copy.record.files.insert(path.clone(), base);
        self.sorted.worked_on.insert(path.clone());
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
