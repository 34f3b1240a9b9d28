//! No text is dropped unseen: what each assistant has been given of each note, across its
//! connections and changes.

mod replies;
mod saved;
mod text;

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use bytes::Bytes;
use consent::AssistantId;
use parking_lot::Mutex;
use protocol::{ErrorKind, Result, Revision, VaultPath};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use text::{Extent, GivenText, Version};
use vault::{Chain, Draft, Place, Plan, View, chains};

/// Over all assistants. Past the first limit the oldest notes lose their lines, and past the second
/// they are forgotten.
const MOST_LINES: usize = 400_000;
const MOST_NOTES: usize = 30_000;

/// Those of which a `write` may drop only what was given.
const IN_PART: [Extent; 2] = [Extent::Outline, Extent::Part];

pub struct Given {
    notes: Mutex<Notes>,
    /// Where they are kept while the daemon is stopped.
    file: PathBuf,
}

#[derive(Default)]
struct Notes {
    all: HashMap<Key, Entry>,
    lines: usize,
    /// Counts the updates.
    clock: u64,
}

#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct Key {
    assistant: AssistantId,
    vault: String,
    path: VaultPath,
}

struct Entry {
    given: GivenText,
    updated: u64,
}

/// One assistant's notes in one vault. Nothing is kept for the user.
pub struct GivenTo<'a> {
    pub given: &'a Given,
    pub assistant: &'a AssistantId,
    /// Its id.
    pub vault: &'a str,
}

/// A note of which the assistant has only a part, as a planner changes it step by step.
pub struct PartlyGiven {
    given: GivenText,
    path: VaultPath,
    content: Bytes,
}

/// What a plan does to one file, kept until it is committed.
pub struct OwnChange {
    from: Option<VaultPath>,
    to: VaultPath,
    before: Option<(Revision, Bytes)>,
    after: Option<(Revision, Bytes)>,
    wrote_all: bool,
    only_appends: bool,
}

impl Given {
    pub fn forget_vault(&self, id: &str) {
        let mut notes = self.notes.lock();
        let keys: Vec<Key> = notes
            .all
            .keys()
            .filter(|key| key.vault == id)
            .cloned()
            .collect();
        for key in keys {
            notes.take(&key);
        }
    }
}

impl GivenTo<'_> {
    pub fn note_reply(&self, reply: &Value) {
        if self.assistant.is_user() {
            return;
        }
        let mut notes = self.given.notes.lock();
        for excerpt in replies::excerpts(reply) {
            let key = self.key(&excerpt.path);
            let mut given = notes.take(&key).unwrap_or_default();
            excerpt.add_to(&mut given);
            notes.put(key, given);
        }
    }

    pub fn note_changes(&self, changes: Vec<OwnChange>) {
        if self.assistant.is_user() {
            return;
        }
        // All are taken out first, since two notes may swap their names.
        let take = |change: &OwnChange| {
            self.given
                .notes
                .lock()
                .take(&self.key(change.from.as_ref()?))
        };
        let known: Vec<Option<GivenText>> = changes.iter().map(take).collect();
        // The user may have renamed a note since it was given.
        let unknown = changes
            .iter()
            .zip(&known)
            .filter(|(_, known)| known.is_none());
        let by_revision = self.parts_of(
            &unknown
                .filter_map(|(change, _)| change.revision_before())
                .collect(),
        );
        for (change, known) in changes.iter().zip(known) {
            let known = known.or_else(|| {
                Some(
                    by_revision
                        .get(&change.revision_before()?)?
                        .first()?
                        .1
                        .clone(),
                )
            });
            let given = change.applied_to(known);
            let mut notes = self.given.notes.lock();
            notes.take(&self.key(&change.to));
            if let Some(given) = given {
                notes.put(self.key(&change.to), given);
            }
        }
    }

    /// Refuses `new` as the whole content of the file at `path`, if it drops text that wasn't
    /// given.
    pub fn check_write(&self, draft: &mut Draft, path: &VaultPath, new: &[u8]) -> Result<()> {
        self.partly(draft, path, &IN_PART)?
            .map_or(Ok(()), |note| note.check(new))
    }

    /// The same for a batch that deletes a note and writes another in its place.
    pub fn check_rewrites(&self, plan: &Plan, view: &View) -> Result<()> {
        if self.assistant.is_user() || plan.undoing.is_some() {
            return Ok(());
        }
        let files = chains(&plan.steps);
        let deleted = files
            .iter()
            .filter(|file| matches!(file.last, Place::Trash(_)));
        let deleted: HashSet<&Place> = deleted.map(|file| &file.first).collect();
        let written = written_paths(plan);
        for file in files
            .iter()
            .filter(|file| file.first == Place::Nowhere && deleted.contains(&file.last))
        {
            if let Place::Vault(path) = &file.last
                && was_written(file, &written)
                && let Some(new) = file.after.and_then(|revision| plan.contents.get(&revision))
                && let Ok((_, old)) = view.read(path)
                && let Some(given) = self
                    .given_of(view, path, &old)
                    .filter(|given| IN_PART.contains(&given.extent))
            {
                PartlyGiven {
                    given,
                    path: path.clone(),
                    content: old.into(),
                }
                .check(new)?;
            }
        }
        Ok(())
    }

    /// `None` where the assistant has all of the note, or no section's text.
    pub fn for_edit(&self, draft: &mut Draft, path: &VaultPath) -> Result<Option<PartlyGiven>> {
        self.partly(draft, path, &[Extent::Part])
    }

    fn partly(
        &self,
        draft: &mut Draft,
        path: &VaultPath,
        extents: &[Extent],
    ) -> Result<Option<PartlyGiven>> {
        let content = draft.read(path)?;
        let Some((own_path, on_disk)) = draft.on_disk(path) else {
            return Ok(None);
        };
        let given = self.given_of(draft.view(), &own_path, &on_disk);
        let Some(given) = given.filter(|given| extents.contains(&given.extent)) else {
            return Ok(None);
        };
        let mut note = PartlyGiven {
            given,
            path: path.clone(),
            content: on_disk,
        };
        // The earlier actions of a batch are its own changes too.
        note.follow(content);
        Ok(Some(note))
    }

    /// What was given of the note that is on disk at `path`, under that name or one that the user
    /// has changed since.
    fn given_of(&self, view: &View, path: &VaultPath, content: &[u8]) -> Option<GivenText> {
        if self.assistant.is_user() {
            return None;
        }
        let now = version_of(content);
        let own = self
            .given
            .notes
            .lock()
            .all
            .get(&self.key(path))
            .map(|entry| entry.given.clone());
        if let Some(own) = own.filter(|own| !own.is_of_another_text(now)) {
            return Some(own);
        }
        let alike = self
            .parts_of(&HashSet::from([now.revision]))
            .remove(&now.revision)?;
        // Where the text is still under its old name, this note is a copy.
        let has_left =
            |old_path: &VaultPath| !view.read(old_path).is_ok_and(|(_, there)| there == content);
        alike
            .into_iter()
            .find(|(old_path, _)| has_left(old_path))
            .map(|(_, given)| given)
    }

    /// The notes that it was last given in part at one of these revisions.
    fn parts_of(
        &self,
        revisions: &HashSet<Revision>,
    ) -> HashMap<Revision, Vec<(VaultPath, GivenText)>> {
        let mut found: HashMap<Revision, Vec<_>> = HashMap::new();
        if revisions.is_empty() {
            return found;
        }
        for (key, Entry { given, .. }) in &self.given.notes.lock().all {
            if let Some(revision) = given
                .latest()
                .filter(|revision| revisions.contains(revision))
                && IN_PART.contains(&given.extent)
                && key.assistant == *self.assistant
                && key.vault == self.vault
            {
                found
                    .entry(revision)
                    .or_default()
                    .push((key.path.clone(), given.clone()));
            }
        }
        found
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
    /// `Conflict` if `new` drops text that wasn't given.
    pub fn check(&self, new: &[u8]) -> Result<()> {
        let Some(offset) = self.given.first_dropped(version_of(&self.content), new) else {
            return Ok(());
        };
        let path = &self.path;
        let read = serde_json::json!({"action": "read", "path": path, "fill": true});
        Err(ErrorKind::Conflict.because(format!(
            "you have seen only a part of \"{path}\", and this would drop other text, from byte {offset} on. \
             Nothing was changed. To change some words, use edit with \"find\". To replace more, first send {read}, \
             and go on from nextOffset until it is complete."
        )))
    }

    pub fn follow(&mut self, new: Bytes) {
        if new != self.content {
            self.given
                .follow(version_of(&self.content), version_of(&new));
            self.content = new;
        }
    }
}

fn version_of(content: &[u8]) -> Version<'_> {
    Version {
        content,
        revision: Revision::of(content),
    }
}

fn written_paths(plan: &Plan) -> HashSet<&str> {
    let written = plan
        .needs
        .iter()
        .filter(|need| need.action == Some("write"));
    written.filter_map(|need| need.subject.as_deref()).collect()
}

fn was_written(file: &Chain, written: &HashSet<&str>) -> bool {
    file.paths()
        .iter()
        .any(|path| written.contains(&*protocol::text::nfc(path.as_str())))
}

impl OwnChange {
    /// A deleted note keeps its entry, in case it is restored.
    pub fn all_of(plan: &Plan) -> Vec<Self> {
        let written = written_paths(plan);
        // An undo brings back text that the assistant didn't send.
        let content = |revision: Option<Revision>| {
            let revision = revision?;
            plan.undoing
                .is_none()
                .then_some((revision, plan.contents.get(&revision)?.clone()))
        };
        let mut changes = Vec::new();
        for file in chains(&plan.steps).iter().filter(|file| !file.is_folder) {
            let Place::Vault(to) = &file.last else {
                continue;
            };
            let is_new = file.first == Place::Nowhere;
            changes.push(Self {
                from: if is_new {
                    None
                } else {
                    file.paths().first().cloned()
                },
                to: to.clone(),
                before: content(file.before),
                after: content(file.after),
                wrote_all: if is_new {
                    plan.templates.is_empty()
                } else {
                    was_written(file, &written)
                },
                only_appends: plan.appends.contains(to),
            });
        }
        changes
    }

    fn revision_before(&self) -> Option<Revision> {
        self.before.as_ref().map(|(revision, _)| *revision)
    }

    fn applied_to(&self, known: Option<GivenText>) -> Option<GivenText> {
        fn version((revision, content): &(Revision, Bytes)) -> Version<'_> {
            Version {
                content,
                revision: *revision,
            }
        }
        let Some(after) = self.after.as_ref().map(version) else {
            return known;
        };
        if self.wrote_all {
            return Some(GivenText::of_whole(after));
        }
        let Some(before) = self.before.as_ref().map(version) else {
            return known;
        };
        let mut given = known.or_else(|| self.only_appends.then(GivenText::default))?;
        if before.revision != after.revision {
            given.follow(before, after);
        }
        Some(given)
    }
}

impl Notes {
    fn take(&mut self, key: &Key) -> Option<GivenText> {
        let given = self.all.remove(key)?.given;
        self.lines -= given.remembered_lines();
        Some(given)
    }

    /// `key` has no entry.
    fn put(&mut self, key: Key, given: GivenText) {
        self.clock += 1;
        self.lines += given.remembered_lines();
        self.all.insert(
            key,
            Entry {
                given,
                updated: self.clock,
            },
        );
        if self.lines > MOST_LINES || self.all.len() > MOST_NOTES {
            self.make_room();
        }
    }

    /// Goes down to three quarters of each limit, so that it is seldom needed.
    fn make_room(&mut self) {
        let mut entries: Vec<(Key, Entry)> = self.all.drain().collect();
        entries.sort_unstable_by_key(|(_, entry)| std::cmp::Reverse(entry.updated));
        entries.truncate(MOST_NOTES / 4 * 3);
        self.lines = 0;
        for (_, Entry { given, .. }) in &mut entries {
            if self.lines + given.remembered_lines() > MOST_LINES / 4 * 3 {
                given.forget_lines();
            }
            self.lines += given.remembered_lines();
        }
        self.all.extend(entries);
    }
}
