//! No text is dropped unseen. This module remembers what each assistant has been given of each
//! note, across its connections and changes.

mod own_change;
mod replies;
mod saved;
mod store;
mod text;

use std::collections::{HashMap, HashSet};

use bytes::Bytes;
use consent::AssistantId;
pub use own_change::OwnChange;
use own_change::WholeWrites;
use parking_lot::Mutex;
use protocol::calls::{Call, Read};
use protocol::{ErrorKind, Hint, Result, Revision, VaultPath};
use serde_json::{Value, json};
use storage::StateFile;
use store::{Key, Store};
use text::{Extent, GivenText, Version};
use vault::{Draft, Place, Plan, View, chains};

use crate::catalog::Catalog;

/// Of a note that was given to one of these extents, a `write` may drop only what was given.
const IN_PART: [Extent; 2] = [Extent::Outline, Extent::Part];

pub struct Given {
    store: Mutex<Store>,
    /// Where the store is kept while the daemon is stopped.
    file: StateFile<saved::Saved>,
}

/// One assistant's notes in one vault. Nothing is kept for the user.
pub struct GivenTo<'a> {
    pub given: &'a Given,
    pub assistant: &'a AssistantId,
    /// The vault's id.
    pub vault: &'a str,
}

/// A note of which the assistant has only a part, as a planner changes it step by step.
pub struct PartlyGiven {
    given: GivenText,
    path: VaultPath,
    content: Bytes,
}

/// A note that was given in part, under the path that it had then.
struct GivenPart {
    path: VaultPath,
    given: GivenText,
}

impl Given {
    pub fn forget_vault(&self, id: &str) {
        self.store.lock().forget_vault(id);
    }
}

impl GivenTo<'_> {
    pub fn note_reply(&self, reply: &Value) {
        if self.assistant.is_user() {
            return;
        }
        let mut store = self.given.store.lock();
        for excerpt in replies::excerpts(reply) {
            let key = self.key(&excerpt.path);
            let mut given = store.take(&key).unwrap_or_default();
            excerpt.add_to(&mut given);
            store.put(key, given);
        }
    }

    pub fn note_changes(&self, changes: Vec<OwnChange>) {
        if self.assistant.is_user() {
            return;
        }
        // All entries are taken out first, because two notes may swap their names.
        let mut taken = Vec::new();
        let mut revisions_without_entry = HashSet::new();
        for change in &changes {
            let known = change.from.as_ref().and_then(|from| self.take(from));
            if known.is_none() {
                revisions_without_entry.extend(change.revision_before());
            }
            taken.push(known);
        }
        // The user may have renamed a note since it was given.
        let by_revision = self.parts_at(&revisions_without_entry);

        for (change, mut known) in changes.iter().zip(taken) {
            if known.is_none()
                && let Some(revision) = change.revision_before()
                && let Some(parts) = by_revision.get(&revision)
            {
                known = parts.first().map(|part| part.given.clone());
            }
            match change.applied_to(known) {
                Some(given) => self.given.store.lock().put(self.key(&change.to), given),
                None => drop(self.take(&change.to)),
            }
        }
    }

    /// Refuses `new` as the whole content of the file at `path`, if it drops text that wasn't
    /// given.
    pub fn check_write(&self, draft: &mut Draft, path: &VaultPath, new: &[u8]) -> Result<()> {
        match self.partly_given(draft, path, &IN_PART)? {
            Some(note) => note.check(new),
            None => Ok(()),
        }
    }

    /// Like [`Self::check_write`], for a batch that deletes a note and writes another in its place.
    pub fn check_rewrites(&self, plan: &Plan, view: &View, catalog: &Catalog) -> Result<()> {
        if self.assistant.is_user() || plan.undoing().is_some() {
            return Ok(());
        }
        let files = chains(plan.steps());
        let vacated: HashSet<&Place> = files
            .iter()
            .filter(|file| matches!(file.last, Place::Trash(_)))
            .map(|file| &file.first)
            .collect();
        let whole_writes = WholeWrites::of(plan, catalog);
        for file in &files {
            let replaces_a_deleted_note =
                file.first == Place::Nowhere && vacated.contains(&file.last);
            if replaces_a_deleted_note
                && whole_writes.include(file)
                && let Place::Vault(path) = &file.last
                && let Some(new) = file
                    .after
                    .and_then(|revision| plan.contents().get(&revision))
                && let Ok((_, old)) = view.read(path)
                && let Some(given) = self.given_of(view, path, &old)
                && IN_PART.contains(&given.extent)
            {
                let note = PartlyGiven {
                    given,
                    path: path.clone(),
                    content: old.into(),
                };
                note.check(new)?;
            }
        }
        Ok(())
    }

    /// Gives `None` if the assistant has all of the note, or no section's text.
    pub fn for_edit(&self, draft: &mut Draft, path: &VaultPath) -> Result<Option<PartlyGiven>> {
        self.partly_given(draft, path, &[Extent::Part])
    }

    /// The note as the draft has it, if it was given to one of these extents.
    fn partly_given(
        &self,
        draft: &mut Draft,
        path: &VaultPath,
        extents: &[Extent],
    ) -> Result<Option<PartlyGiven>> {
        let drafted = draft.read(path)?;
        if let Some((path_on_disk, on_disk)) = draft.on_disk(path)
            && let Some(given) = self.given_of(draft.view(), &path_on_disk, &on_disk)
            && extents.contains(&given.extent)
        {
            let mut note = PartlyGiven {
                given,
                path: path.clone(),
                content: on_disk,
            };
            // The earlier actions of a batch are the assistant's own changes too.
            note.follow(drafted);
            return Ok(Some(note));
        }
        Ok(None)
    }

    /// What was given of the note that is on disk at `path`, under that name or under a name that
    /// the user has changed since.
    fn given_of(&self, view: &View, path: &VaultPath, content: &[u8]) -> Option<GivenText> {
        if self.assistant.is_user() {
            return None;
        }
        let now = Version::of(content);
        let under_this_name = self.given.store.lock().get(&self.key(path)).cloned();
        if let Some(given) = under_this_name
            && !given.is_of_another_text(now)
        {
            return Some(given);
        }
        let mut by_revision = self.parts_at(&HashSet::from([now.revision]));
        for part in by_revision.remove(&now.revision)? {
            // If the text is still under its old name, then this note is only a copy.
            let is_still_there = view
                .read(&part.path)
                .is_ok_and(|(_, there)| there == content);
            if !is_still_there {
                return Some(part.given);
            }
        }
        None
    }

    /// The notes that the assistant was last given in part at one of these revisions.
    fn parts_at(&self, revisions: &HashSet<Revision>) -> HashMap<Revision, Vec<GivenPart>> {
        let mut parts: HashMap<Revision, Vec<GivenPart>> = HashMap::new();
        if revisions.is_empty() {
            return parts;
        }
        for (key, given) in self.given.store.lock().iter() {
            if let Some(revision) = given.latest()
                && revisions.contains(&revision)
                && IN_PART.contains(&given.extent)
                && key.assistant == *self.assistant
                && key.vault == self.vault
            {
                parts.entry(revision).or_default().push(GivenPart {
                    path: key.path.clone(),
                    given: given.clone(),
                });
            }
        }
        parts
    }

    fn take(&self, path: &VaultPath) -> Option<GivenText> {
        self.given.store.lock().take(&self.key(path))
    }

    fn key(&self, path: &VaultPath) -> Key {
        Key {
            assistant: self.assistant.clone(),
            vault: self.vault.to_owned(),
            path: path.clone(),
        }
    }
}

impl PartlyGiven {
    /// Fails with `Conflict` if `new` drops text that wasn't given.
    pub fn check(&self, new: &[u8]) -> Result<()> {
        let Some(offset) = self.given.first_dropped(Version::of(&self.content), new) else {
            return Ok(());
        };
        let path = &self.path;
        let read = json!({"action": Read::NAME, "path": path, "fill": true});
        let why = format!(
            "you have seen only a part of \"{path}\", and this would drop other text, from byte \
             {offset} on. Nothing was changed."
        );
        let read = read.to_string();
        Err(ErrorKind::Conflict
            .because(why)
            .hint(Hint::ReadTheRest { read }))
    }

    /// Follows a change that the assistant makes itself.
    pub fn follow(&mut self, new: Bytes) {
        if new != self.content {
            self.given
                .follow(Version::of(&self.content), Version::of(&new));
            self.content = new;
        }
    }
}
