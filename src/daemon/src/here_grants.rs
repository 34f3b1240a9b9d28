//! A `here` grant is for a note, not for its name. It ends when the note moves or goes, and never
//! passes to another.

use std::collections::{BTreeSet, HashMap, HashSet};

use consent::{Grant, NoteIdentity, Reach, VaultKey};
use disk::Stamp;
use notes::line_hash::LineHash;
use protocol::{ChangedPart, VaultPath, text};
use vault::{Place, Plan, Sight, Step, Vault, chains};

use crate::name_watch::Fate;
use crate::service::Service;

const SAMPLED_LINES: usize = 16;

/// By a grant's id, the note that it is for now. `None` means that the note is gone.
type Notes = HashMap<String, Option<NoteIdentity>>;

/// The names that a plan touches, as grants spell them.
pub struct Touched {
    edited: HashSet<String>,
    /// The names that a file leaves, or comes to from another name or the trash.
    changing_hands: HashSet<String>,
}

/// The grants of one vault, under its write lock.
pub struct VaultGrants<'a> {
    pub service: &'a Service,
    pub vault: &'a Vault,
    pub key: &'a VaultKey,
}

impl Touched {
    pub fn by(plan: &Plan) -> Self {
        let name = |path: &VaultPath| text::nfc(path.as_str()).into_owned();
        let edited = plan
            .steps()
            .iter()
            .flat_map(Step::paths)
            .map(name)
            .collect();
        let mut changing_hands = HashSet::new();
        for file in chains(plan.steps()) {
            let stays = file.paths().len() == 1 && matches!(file.last, Place::Vault(_));
            if !file.is_folder && (!stays || matches!(file.first, Place::Trash(_))) {
                changing_hands.extend(file.paths().iter().map(name));
            }
        }
        Self {
            edited,
            changing_hands,
        }
    }
}

impl VaultGrants<'_> {
    /// Leaves out the `here` grants whose name no longer means their note, or won't in the course
    /// of the plan.
    pub fn usable_for(&self, touched: &Touched, mut grants: Vec<Grant>) -> Vec<Grant> {
        let mut notes = HashMap::new();
        for grant in &grants {
            if self.is_for(grant, &touched.edited) {
                let found = self.note_now(grant);
                let note = found.and_then(|(note, fate)| self.same_note(grant, note, fate));
                notes.insert(grant.id.clone(), note);
            }
        }
        self.save(&grants, &notes);
        grants.retain(|grant| {
            !has_lost_its_note(&grant.id, &notes) && !self.is_for(grant, &touched.changing_hands)
        });
        grants
    }

    /// Ends the grants of the notes that have moved or gone, and lets the others know their note's
    /// new version.
    pub fn after_commit(&self, touched: &Touched) {
        let grants = self.service.grants.stored();
        let mut notes = HashMap::new();
        for grant in &grants {
            if self.is_for(grant, &touched.changing_hands) {
                notes.insert(grant.id.clone(), None);
            } else if self.is_for(grant, &touched.edited) {
                let note = self.note_now(grant).map(|(note, _)| note);
                notes.insert(grant.id.clone(), note);
            }
        }
        self.save(&grants, &notes);
    }

    fn is_for(&self, grant: &Grant, names: &HashSet<String>) -> bool {
        grant.reach == Reach::Here
            && grant.vault.as_ref() == Some(self.key)
            && grant
                .subject
                .as_ref()
                .is_some_and(|subject| names.contains(subject))
    }

    /// The file that has the grant's name now, and what was seen to happen to that name.
    fn note_now(&self, grant: &Grant) -> Option<(NoteIdentity, Fate)> {
        let path = VaultPath::parse(grant.subject.as_ref()?).ok()?;
        let file = self
            .vault
            .users_view(Sight::Unfiltered)
            .open_file(&path)
            .ok()?;
        let folder = self.vault.root().folder(file.path.parent().as_str()).ok()?;
        let name_watch = &self.service.name_watch;
        let fate = name_watch
            .lock()
            .take_fate(&grant.id, &folder, file.path.name());
        let content = file.read_all().unwrap_or_default();
        Some((identity(&file.stamp, &content), fate))
    }

    /// Gives `now` if that is the grant's note or a new version of it.
    fn same_note(&self, grant: &Grant, now: NoteIdentity, fate: Fate) -> Option<NoteIdentity> {
        let Some(known) = &grant.note else {
            return Some(now);
        };
        let is_same = match fate {
            Fate::Lost => false,
            // Without a birth time, a new file may have been given the old one's number.
            _ if is_same_file(known, &now) && known.born.is_some() => true,
            Fate::Saved => true,
            Fate::Unknown if is_same_file(known, &now) => {
                known.lines.is_empty() || shared_lines(known, &now) > 0.0
            }
            Fate::Unknown => {
                let is_newer = now.born.is_none_or(|born| born >= known.changed);
                is_newer && shared_lines(known, &now) > 0.5 && !self.is_elsewhere(known)
            }
        };
        is_same.then_some(now)
    }

    fn is_elsewhere(&self, note: &NoteIdentity) -> bool {
        let mut is_found = false;
        let walked = self
            .vault
            .users_view(Sight::Unfiltered)
            .walk(&VaultPath::root(), |entry| {
                is_found |= is_same_file(note, &identity(&entry.stamp, &[]))
                    && !entry.path.name().ends_with('~');
            });
        is_found || walked.is_err()
    }

    /// An edit alone seldom writes to the disk: only once the stored lines have become a poor
    /// likeness.
    fn save(&self, grants: &[Grant], notes: &Notes) {
        let is_outdated = |grant: &Grant| match (notes.get(&grant.id), &grant.note) {
            (None, _) => false,
            (Some(Some(now)), Some(known)) => {
                !is_same_file(known, now)
                    || (known.lines != now.lines && shared_lines(now, known) < 0.75)
            }
            _ => true,
        };
        if grants.iter().any(is_outdated) {
            if let Err(error) = self.service.grants.set_notes(notes) {
                tracing::warn!("{}", error.message);
            }
            if notes.values().any(Option::is_none) {
                self.service.changed(ChangedPart::Grants);
            }
        }
        let lasts =
            |id: &str| grants.iter().any(|grant| grant.id == id) && !has_lost_its_note(id, notes);
        self.service.name_watch.lock().keep_only(lasts);
    }
}

fn has_lost_its_note(grant_id: &str, notes: &Notes) -> bool {
    notes.get(grant_id) == Some(&None)
}

/// The lines with the least hashes are a sample that most edits leave as it is.
fn identity(stamp: &Stamp, content: &[u8]) -> NoteIdentity {
    let mut lines = BTreeSet::new();
    for hash in LineHash::all(content) {
        lines.insert(hash.0 as u32);
        if lines.len() > SAMPLED_LINES {
            lines.pop_last();
        }
    }
    NoteIdentity {
        inode: stamp.inode,
        born: stamp.born.and_then(|born| born.try_into().ok()),
        changed: stamp.changed.try_into().unwrap_or(i64::MAX),
        lines: lines.into_iter().collect(),
    }
}

fn is_same_file(a: &NoteIdentity, b: &NoteIdentity) -> bool {
    a.inode == b.inode && a.born == b.born
}

/// The part of the sampled lines of `note` that `other` has too, from 0 to 1.
fn shared_lines(note: &NoteIdentity, other: &NoteIdentity) -> f64 {
    let shared = note
        .lines
        .iter()
        .filter(|line| other.lines.contains(line))
        .count();
    shared as f64 / note.lines.len().max(1) as f64
}
