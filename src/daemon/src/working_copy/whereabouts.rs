//! Where the files of the base are in the vault now. The user may have renamed or deleted them.

use std::collections::{HashMap, HashSet};

use protocol::{Result, VaultPath};
use vault::{Digest, Entry, View};

use super::pairing::{ByContent, by_identity};
use super::record::{Base, Original, Record, identity_of};
use super::texts::Texts;

/// By each file's path in the base. A file that is nowhere in the view is absent.
pub type Whereabouts = HashMap<VaultPath, Entry>;

/// `is_shared` says whether the assistant sees a file of `view`.
pub fn follow<'a>(
    originals: impl IntoIterator<Item = &'a Original>,
    view: &View,
    record: &Record,
    texts: &Texts,
    is_shared: impl Fn(&VaultPath) -> bool,
) -> Result<Whereabouts> {
    let mut found = Whereabouts::new();
    let mut displaced = Vec::new();
    for original in originals {
        let entry = view.locate_exactly(&original.path)?;
        let entry = entry.filter(|entry| !entry.is_folder());
        let is_in_place = entry.as_ref().is_some_and(|entry| {
            let seen = original.base.in_vault;
            seen.identity.is_none() || seen.is_same_file(&entry.stamp)
        });
        if !is_in_place {
            displaced.push(original.clone());
        }
        found.extend(entry.map(|entry| (original.path.clone(), entry)));
    }
    if displaced.is_empty() {
        return Ok(found);
    }

    // A file that was given under another name is no new version of the one whose name it took.
    let bases = record.files.values();
    let given: HashSet<u64> = bases.filter_map(|base| base.in_vault.identity).collect();
    let was_given = |entry: &Entry| identity_of(&entry.stamp).is_some_and(|it| given.contains(&it));
    for original in &displaced {
        if found.get(&original.path).is_some_and(was_given) {
            found.remove(&original.path);
        }
    }

    let mut arrived = Vec::new();
    view.walk(&VaultPath::root(), |entry| {
        let base = record.files.get(&entry.path);
        let is_in_place = base.is_some_and(|base| base.in_vault.is_same_file(&entry.stamp));
        if !entry.is_folder() && !is_in_place {
            arrived.push(entry);
        }
    })?;
    let mut moves = by_identity(&displaced, &arrived, |original| original.base.in_vault);
    // An editor renames a note to a backup, and writes the note anew.
    moves.retain(|from, to| !found.contains_key(from) || from.kind() == to.kind());
    let is_gone = |original: &&Original| !found.contains_key(&original.path);
    // A file that is older than the copy was there beside the one that is gone.
    let begun_at = texts.begun_at().unwrap_or_default();
    let is_new =
        |entry: &&Entry| entry.stamp.changed >= begun_at && !record.files.contains_key(&entry.path);
    let mut by_content = ByContent {
        gone: displaced.iter().filter(is_gone).collect(),
        arrived: arrived.iter().filter(is_new).collect(),
        texts,
        open: &|path| Some(view.open_file(path).ok()?.file),
    };
    by_content.add_equal_to(&mut moves);
    // Two notes from one template are alike. That is enough to keep a text out of the assistant's
    // sight, but not to put its edit into the other note.
    by_content.arrived.retain(|entry| !is_shared(&entry.path));
    by_content.add_alike_to(&mut moves);

    let destinations: HashSet<&VaultPath> = moves.values().collect();
    arrived.retain(|entry| destinations.contains(&entry.path));
    let entries: HashMap<&VaultPath, &Entry> =
        arrived.iter().map(|entry| (&entry.path, entry)).collect();
    for (from, to) in &moves {
        found.insert(from.clone(), entries[to].clone());
    }
    Ok(found)
}

/// Whether the vault's file still has the base's content.
pub fn is_as_given(view: &View, entry: &Entry, base: &Base) -> bool {
    if base.in_vault.is_unchanged(&entry.stamp) {
        return true;
    }
    let has_same_content = || {
        let file = view.open_file(&entry.path).ok()?.file;
        Some(Digest::of_file(&file).ok()?.revision == base.revision)
    };
    entry.stamp.bytes == base.bytes && has_same_content() == Some(true)
}
