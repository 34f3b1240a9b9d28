//! The names in one folder as a draft has them, by which it finds a name's twins.

use std::cell::{Cell, OnceCell};
use std::collections::{HashMap, HashSet};

use protocol::text::fold_name;

/// One new note asks this often. Going through a large folder a few times costs far less than
/// indexing it.
const FEW_QUESTIONS: usize = 6;

#[derive(Default)]
pub struct FolderNames {
    on_disk: Vec<String>,
    /// Positions in `on_disk`, by the folded name.
    index: OnceCell<HashMap<String, Vec<usize>>>,
    questions: Cell<usize>,
    removed: HashSet<String>,
    /// By the folded name.
    added: HashMap<String, Vec<String>>,
}

impl FolderNames {
    pub fn new(on_disk: Vec<String>) -> Self {
        Self {
            on_disk,
            ..Self::default()
        }
    }

    pub fn add(&mut self, name: &str) {
        self.added
            .entry(fold_name(name))
            .or_default()
            .push(name.to_owned());
    }

    pub fn remove(&mut self, name: &str) {
        self.removed.insert(name.to_owned());
        if let Some(twins) = self.added.get_mut(&fold_name(name)) {
            twins.retain(|twin| twin != name);
        }
    }

    pub fn all(&self) -> impl Iterator<Item = &String> {
        let left = self
            .on_disk
            .iter()
            .filter(|name| !self.removed.contains(*name));
        left.chain(self.added.values().flatten())
    }

    /// `name` itself, and the names that differ from it only in letter case, Unicode form or kind
    /// of space.
    pub fn twins(&self, name: &str) -> Vec<String> {
        let mut twins = self.twins_on_disk(name);
        twins.retain(|twin| !self.removed.contains(*twin));
        twins.extend(self.added.get(&fold_name(name)).into_iter().flatten());
        twins.into_iter().cloned().collect()
    }

    pub fn twins_on_disk(&self, name: &str) -> Vec<&String> {
        let folded = fold_name(name);
        self.questions.update(|count| count + 1);
        if self.questions.get() <= FEW_QUESTIONS {
            let is_twin = |other: &&String| {
                if other.is_ascii() {
                    other.eq_ignore_ascii_case(&folded)
                } else {
                    fold_name(other) == folded
                }
            };
            return self.on_disk.iter().filter(is_twin).collect();
        }
        let index = self.index.get_or_init(|| {
            let mut index = HashMap::<_, Vec<_>>::with_capacity(self.on_disk.len());
            for (position, name) in self.on_disk.iter().enumerate() {
                index.entry(fold_name(name)).or_default().push(position);
            }
            index
        });
        index
            .get(&folded)
            .into_iter()
            .flatten()
            .map(|&position| &self.on_disk[position])
            .collect()
    }
}
