//! Which file a link means.

use std::collections::{BTreeSet, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, OnceLock};

use itertools::Itertools;
use protocol::VaultPath;
use protocol::text::fold_name;

use crate::namesakes::{Namesakes, rank};

/// Up to this many files of one name are simply walked.
const FEW: usize = 16;

/// The folded last name of a link's target or of a file's path, without `.md`. A link can only
/// resolve to a file with its key, except that a link into the note itself has the empty key.
pub fn link_key(target_or_path: &str) -> String {
    key_of_folded(&fold_name(last_name(target_or_path))).to_owned()
}

fn key_of_folded(path: &str) -> &str {
    last_name(path).trim_end_matches(".md")
}

fn last_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The visible files. The answer for a link depends only on the files with its key, so a resolver
/// that holds just those answers alike.
#[derive(Debug, Clone, Default)]
pub struct Resolver {
    files: BTreeSet<Entry>,
    /// For the hash of each key that many files have. Made when a link first needs it.
    namesakes: HashMap<u32, Arc<OnceLock<Namesakes>>>,
}

/// A file, ordered by two hashes so that its path is stored only once.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    /// The hash of the file's [`link_key`].
    key: u32,
    /// The hash of the folded path.
    whole: u32,
    path: VaultPath,
}

impl Entry {
    fn of(path: VaultPath) -> Self {
        let folded = path.folded();
        Self {
            key: hash(key_of_folded(&folded)),
            whole: hash(&folded),
            path,
        }
    }

    /// Sorts before every entry with these hashes.
    fn first_with(key: u32, whole: u32) -> Self {
        let path = VaultPath::root();
        Self { key, whole, path }
    }
}

impl Resolver {
    pub fn insert(&mut self, path: VaultPath) {
        let entry = Entry::of(path);
        let key = entry.key;
        if self.files.insert(entry) {
            self.key_changed(key);
        }
    }

    pub fn remove(&mut self, path: &VaultPath) {
        let entry = Entry::of(path.clone());
        if self.files.remove(&entry) {
            self.key_changed(entry.key);
        }
    }

    fn key_changed(&mut self, key: u32) {
        if self.bucket(key).nth(FEW).is_some() {
            self.namesakes.insert(key, Arc::default());
        } else {
            self.namesakes.remove(&key);
        }
    }

    /// The files that have this [`link_key`].
    pub fn with_key<'a>(&'a self, key: &str) -> impl Iterator<Item = &'a VaultPath> {
        self.bucket(hash(key))
            .filter(move |path| link_key(path.as_str()) == key)
    }

    /// `target` is a [`super::Link`]'s, and `source` the file that holds the link.
    pub fn resolve<'a>(&'a self, target: &str, source: &'a VaultPath) -> Option<&'a VaultPath> {
        if target.is_empty() {
            return Some(source);
        }
        let may_have_extension = last_name(target).contains('.');
        if may_have_extension && let Some(as_written) = self.find(target, source) {
            return Some(as_written);
        }
        self.find(&format!("{target}.md"), source)
    }

    /// Whether no other file has this file's name.
    pub fn is_unique(&self, path: &VaultPath) -> bool {
        let name = fold_name(path.name());
        self.bucket(hash(key_of_folded(&name)))
            .all(|other| other == path || fold_name(other.name()) != name)
    }

    fn find(&self, target: &str, source: &VaultPath) -> Option<&VaultPath> {
        if let Some(absolute) = target.strip_prefix('/') {
            return self.at(&walk(&VaultPath::root(), absolute));
        }
        if is_relative(target) {
            return self.at(&walk(&source.parent(), target));
        }
        // A unique bare name needs no rule of its own: it is the only path with that ending.
        self.at(target)
            .or_else(|| self.ending_in(target, &source.parent()))
    }

    /// The file at this path in any letter case. A file with exactly this spelling wins.
    fn at(&self, path: &str) -> Option<&VaultPath> {
        let folded = fold_name(path);
        let key = hash(key_of_folded(&folded));
        let whole = hash(&folded);
        self.files
            .range(Entry::first_with(key, whole)..)
            .take_while(|entry| entry.key == key && entry.whole == whole)
            .map(|entry| &entry.path)
            .filter(|file| file.folded() == folded)
            .min_by_key(|file| file.as_str() != path)
    }

    fn ending_in(&self, target: &str, folder: &VaultPath) -> Option<&VaultPath> {
        if let Some(sibling) = self.at(&walk(folder, target)) {
            return Some(sibling);
        }
        let ending = format!("/{}", fold_name(target));
        let key = hash(key_of_folded(&ending));
        if let Some(namesakes) = self.namesakes.get(&key) {
            let namesakes =
                namesakes.get_or_init(|| Namesakes::new(self.bucket(key).cloned().collect()));
            return namesakes
                .best_below(folder, target)
                .or_else(|| namesakes.best_below(&VaultPath::root(), target));
        }
        let files = self
            .bucket(key)
            .filter(|file| file.folded().ends_with(&ending));
        files.min_by_key(|file| (file.below(folder).is_none(), rank(file, target)))
    }

    /// The files whose key has this hash.
    fn bucket(&self, key: u32) -> impl Iterator<Item = &VaultPath> {
        self.files
            .range(Entry::first_with(key, 0)..)
            .take_while(move |entry| entry.key == key)
            .map(|entry| &entry.path)
    }
}

impl FromIterator<VaultPath> for Resolver {
    fn from_iter<I: IntoIterator<Item = VaultPath>>(paths: I) -> Self {
        let files: BTreeSet<_> = paths.into_iter().map(Entry::of).collect();
        let common = files
            .iter()
            .map(|entry| entry.key)
            .dedup_with_count()
            .filter(|(count, _)| *count > FEW);
        Self {
            namesakes: common.map(|(_, key)| (key, Arc::default())).collect(),
            files,
        }
    }
}

fn hash(text: &str) -> u32 {
    let mut hasher = DefaultHasher::new();
    text.hash(&mut hasher);
    hasher.finish() as u32
}

pub(super) fn is_relative(target: &str) -> bool {
    target.split('/').any(|part| part == "." || part == "..")
}

/// The path that `steps` lead to from `folder`. As in Obsidian, `..` stops at the root.
pub(super) fn walk(folder: &VaultPath, steps: &str) -> String {
    let mut parts: Vec<&str> = folder.parts().collect();
    for step in steps.split('/') {
        match step {
            "." => {}
            ".." => {
                parts.pop();
            }
            name => parts.push(name),
        }
    }
    parts.join("/")
}
