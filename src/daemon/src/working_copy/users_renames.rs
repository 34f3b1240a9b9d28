//! The assistant's new files and links use the names that it was given. They follow what the user
//! has renamed meanwhile.

use std::collections::{BTreeMap, HashMap, HashSet};

use bytes::Bytes;
use itertools::Itertools;
use notes::{LiteralPaths, References, Relocation, Resolver, can_hold_links, link_key};
use protocol::{Result, VaultPath};
use vault::View;

use super::differences::{Differences, Present};
use super::folder_moves::{FileMove, MovedFolders, renamed_folders};
use super::record::{Base, Record};
use super::texts::Texts;
use super::whereabouts::follow;

#[derive(Default)]
pub struct UsersRenames {
    folders: MovedFolders,
    /// The texts in which a link has followed, by their paths in the copy.
    mended: HashMap<VaultPath, Bytes>,
    /// The link keys of the linked files that are where they were.
    kept_names: HashSet<String>,
}

/// A text that the assistant has written, in whole or in part.
struct Written<'a> {
    path: &'a VaultPath,
    text: &'a str,
    references: References,
    /// A new file has none.
    base: Option<&'a Base>,
}

impl UsersRenames {
    pub fn find(
        differences: &Differences,
        view: &View,
        record: &Record,
        texts: &Texts,
    ) -> Result<Self> {
        let mut renames = Self::default();
        if differences.presents().next().is_none() && differences.new_folders.is_empty() {
            return Ok(renames);
        }
        let written = written_texts(differences);
        let vanished = vanished_folders(differences, view, record)?;
        let links = written.iter().flat_map(|it| it.references.to_files());
        let mut keys: HashSet<String> = links.map(|link| link_key(&link.target)).collect();
        // A relative link changes with the place of the note that holds it.
        keys.extend(written.iter().map(|it| link_key(it.path.as_str())));
        let may_matter = record.originals_where(|path, _| {
            vanished.contains(&path.parent()) || keys.contains(&link_key(path.as_str()))
        });
        let mut moves = Vec::new();
        for (from, entry) in follow(&may_matter, view, record, texts, |_| true)? {
            if entry.path == from {
                renames.kept_names.insert(link_key(from.as_str()));
            } else {
                let to = entry.path;
                moves.push(FileMove { from, to });
            }
        }
        if moves.is_empty() {
            return Ok(renames);
        }

        let mut folders = renamed_folders(&moves, &vanished, &record.folders);
        for folder in &folders {
            renames.folders.add(folder.clone());
        }
        // A query's path follows the innermost folder that holds it.
        folders.reverse();
        let was_given = |path: VaultPath| record.folders.contains(&path);
        let paths = LiteralPaths {
            relocation: &renames.relocation(moves, differences, record),
            folders: &folders,
            is_folder: &|path| VaultPath::parse(path).is_ok_and(was_given),
        };
        for file in written {
            if let Some(text) = file.mended(&paths, texts) {
                renames.mended.insert(file.path.clone(), text.into());
            }
        }
        Ok(renames)
    }

    /// Where the vault is to have what the assistant has put at this path.
    pub fn place_of(&self, path: &VaultPath) -> VaultPath {
        self.folders.place_of(path)
    }

    /// The file's new content, with links that reach the renamed files.
    pub fn content_of<'a>(&'a self, present: &'a Present) -> Option<&'a Bytes> {
        self.mended.get(&present.path).or(present.new_content())
    }

    /// For the target of a link in a text that the assistant has written.
    pub fn has_kept_name(&self, target: &str) -> bool {
        self.kept_names.contains(&link_key(target))
    }

    pub fn has_mended(&self, present: &Present) -> bool {
        self.mended.contains_key(&present.path)
    }

    /// Leads from the files of the copy to their places in the vault.
    fn relocation(
        &self,
        users_moves: Vec<FileMove>,
        differences: &Differences,
        record: &Record,
    ) -> Relocation {
        let mut in_copy: Resolver = record.files.keys().cloned().collect();
        let mut moves = BTreeMap::from_iter(users_moves.into_iter().map(|it| (it.from, it.to)));
        let own_moves = || differences.changed.iter().filter(|it| it.is_move());
        for original in own_moves()
            .map(|it| &it.original)
            .chain(&differences.deleted)
        {
            in_copy.remove(&original.path);
            moves.remove(&original.path);
        }
        for present in own_moves()
            .map(|it| &it.present)
            .chain(&differences.created)
        {
            in_copy.insert(present.path.clone());
            let place = self.place_of(&present.path);
            if place != present.path {
                moves.insert(present.path.clone(), place);
            }
        }
        Relocation::new(in_copy, moves)
    }
}

/// The folders that the copy still has, and the vault no longer shows.
fn vanished_folders<'a>(
    differences: &Differences,
    view: &View,
    record: &'a Record,
) -> Result<HashSet<&'a VaultPath>> {
    let mut vanished = HashSet::new();
    for folder in &record.folders {
        if view.locate_exactly(folder)?.is_none() {
            vanished.insert(folder);
        }
    }
    for folder in &differences.gone_folders {
        vanished.remove(folder);
    }
    Ok(vanished)
}

fn written_texts(differences: &Differences) -> Vec<Written<'_>> {
    let mut written = Vec::new();
    for present in &differences.created {
        written.extend(Written::of(present, None));
    }
    for changed in &differences.changed {
        written.extend(Written::of(&changed.present, Some(&changed.original.base)));
    }
    written
}

impl<'a> Written<'a> {
    fn of(present: &'a Present, base: Option<&'a Base>) -> Option<Self> {
        let path = &present.path;
        if !can_hold_links(path) {
            return None;
        }
        let text = present.new_text()?;
        Some(Self {
            path,
            text,
            references: References::of(path, text),
            base,
        })
    }

    /// Only the assistant's own lines change, since Obsidian may have mended the others in the
    /// vault. `None` if all can stay, or if no link can reach a new name.
    fn mended(&self, paths: &LiteralPaths, texts: &Texts) -> Option<String> {
        let renamed = paths.renamed(self.path, self.text, &self.references.names);
        let renamed = renamed.as_deref().unwrap_or(self.text);
        let links = Vec::from_iter(References::of(self.path, renamed).to_files().cloned());
        let relinked = paths.relocation.rewrite(self.path, renamed, &links).ok()?;
        let all_mended = relinked.as_deref().unwrap_or(renamed);

        let given = self.base.and_then(|base| texts.of(base));
        let mut given_lines = given.as_deref().unwrap_or_default().lines().counts();
        let old_lines = Vec::from_iter(self.text.split_inclusive('\n'));
        let new_lines = Vec::from_iter(all_mended.split_inclusive('\n'));
        // A link that was wrapped over two lines is one line afterwards.
        if old_lines.len() != new_lines.len() {
            return Some(all_mended.to_owned());
        }
        let mut mended = String::new();
        for (old, new) in old_lines.into_iter().zip(new_lines) {
            match given_lines.get_mut(old.trim_end_matches(['\r', '\n'])) {
                Some(count @ 1..) => {
                    *count -= 1;
                    mended.push_str(old);
                }
                _ => mended.push_str(new),
            }
        }
        (mended != self.text).then_some(mended)
    }
}
