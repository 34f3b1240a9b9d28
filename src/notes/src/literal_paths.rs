//! The folders and files that queries name in literals, after a move.

use protocol::VaultPath;
use protocol::text::fold_name;

use crate::lines::splice;
use crate::references::{Name, NameKind};
use crate::relink::Relocation;

#[derive(Debug, Clone)]
pub struct FolderMove {
    pub from: VaultPath,
    pub to: VaultPath,
}

pub struct LiteralPaths<'a> {
    pub relocation: &'a Relocation,
    pub folders: &'a [FolderMove],
    /// `FROM "Books"` means the folder where there is one, and otherwise the note.
    pub is_folder: &'a dyn Fn(&str) -> bool,
}

#[derive(PartialEq)]
enum Fate {
    Stays,
    /// As it must be spelled.
    Becomes(String),
    InDoubt,
}

impl LiteralPaths<'_> {
    /// The new text of the file that was at `source`. None if it can stay as it is.
    pub fn renamed(&self, source: &VaultPath, text: &str, names: &[Name]) -> Option<String> {
        let mut edits = Vec::new();
        for name in names {
            if let Fate::Becomes(new) = self.fate(source, name) {
                edits.push((name.range.clone(), new));
            }
        }
        if edits.is_empty() {
            return None;
        }
        edits.sort_by_key(|(range, _)| range.start);
        Some(splice(text, edits))
    }

    /// Whether the name may mean an old path, and can't be rewritten with certainty.
    pub fn is_in_doubt(&self, source: &VaultPath, name: &Name) -> bool {
        self.fate(source, name) == Fate::InDoubt
    }

    /// Whether the name means an old path, or may.
    pub fn is_stale(&self, source: &VaultPath, name: &Name) -> bool {
        self.fate(source, name) != Fate::Stays
    }

    fn fate(&self, source: &VaultPath, name: &Name) -> Fate {
        let path = name.text.trim_matches('/');
        let new_path = match name.kind {
            NameKind::Tag => return Fate::Stays,
            NameKind::Words => None,
            // After a slash it is a folder further down.
            NameKind::PathPart if name.text.starts_with('/') => None,
            NameKind::Folder => self.in_new_folder(path),
            NameKind::Path | NameKind::PathPart => self
                .in_new_folder(path)
                .or_else(|| self.of_moved_file(path)),
            NameKind::FileName => self.new_file_name(source, path),
        };
        let Some(new_path) = new_path else {
            let is_exact = matches!(name.kind, NameKind::Folder | NameKind::Path);
            return if !is_exact && self.may_mean_a_moved_path(source, path) {
                Fate::InDoubt
            } else {
                Fate::Stays
            };
        };
        let new = name.text.replacen(path, &new_path, 1);
        let still_matches = name.kind == NameKind::PathPart && new.contains(&name.text);
        if still_matches || new == name.text {
            return Fate::Stays;
        }
        name.spell(&new).map_or(Fate::InDoubt, Fate::Becomes)
    }

    /// The new path, if `path` is a moved folder or lies in one.
    fn in_new_folder(&self, path: &str) -> Option<String> {
        for FolderMove { from, to } in self.folders {
            let Some(inner_slashes) = from.parts().count().checked_sub(1) else {
                continue;
            };
            let slash_after = path.match_indices('/').nth(inner_slashes);
            let (folder, rest) = path.split_at(slash_after.map_or(path.len(), |(at, _)| at));
            if fold_name(folder) == from.folded() {
                return Some(format!("{to}{rest}"));
            }
        }
        None
    }

    fn of_moved_file(&self, path: &str) -> Option<String> {
        let old = self.relocation.moved_from(path)?;
        let new = self.relocation.new_path(old).as_str();
        if fold_name(path) == old.folded() {
            return Some(new.to_owned());
        }
        if (self.is_folder)(path) {
            return None;
        }
        Some(without_extension(new).to_owned())
    }

    fn new_file_name(&self, source: &VaultPath, name: &str) -> Option<String> {
        let old = self.relocation.loses(source, name)?;
        if !self.relocation.has_name_alone(old) {
            return None;
        }
        let new = self.relocation.new_path(old).name();
        let has_extension = fold_name(name) == fold_name(old.name());
        let new = if has_extension {
            new
        } else {
            without_extension(new)
        };
        Some(new.to_owned())
    }

    fn may_mean_a_moved_path(&self, source: &VaultPath, path: &str) -> bool {
        let folded = fold_name(path);
        let loses_its_name = |FolderMove { from, to }: &FolderMove| {
            folded.split('/').next() == Some(&fold_name(from.name()))
                && !to.folded().contains(&fold_name(from.name()))
        };
        self.in_new_folder(path).is_some()
            || self.folders.iter().any(loses_its_name)
            || self.relocation.loses(source, path).is_some()
    }
}

fn without_extension(path: &str) -> &str {
    match path.rsplit_once('.') {
        Some((stem, extension)) if !extension.contains('/') => stem,
        _ => path,
    }
}
