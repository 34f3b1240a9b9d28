//! Keeping links right when some of a run's moved files go back and others don't.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use notes::{Relocation, Resolver, can_hold_links, links_in};
use protocol::{Result, VaultPath};

use crate::view::View;

/// From where a file was before the run moved it, to where it is now.
pub type Moves = BTreeMap<VaultPath, VaultPath>;

pub struct Links<'a> {
    view: &'a View,
    moved: Moves,
    /// Those of `moved` that can't go back.
    staying: Moves,
    /// Each takes a walk of the vault, which most undos don't need.
    relocations: OnceCell<Relocations>,
}

struct Relocations {
    to_staying: Relocation,
    to_present: Relocation,
    back: Relocation,
}

impl<'a> Links<'a> {
    pub fn new(view: &'a View, moved: Moves, staying: Moves) -> Self {
        Self {
            view,
            moved,
            staying,
            relocations: OnceCell::new(),
        }
    }

    pub fn any_stay(&self) -> bool {
        !self.staying.is_empty()
    }

    /// An old text of the note at `source`, with its links pointing at the files that stay moved.
    /// `None` if no link changes.
    pub fn after_staying(&self, source: &VaultPath, text: &[u8]) -> Result<Option<Vec<u8>>> {
        rewrite(&self.relocations()?.to_staying, source, text)
    }

    /// The same, with its links after all of the moved files, as they are now.
    pub fn as_of_now(&self, source: &VaultPath, text: &[u8]) -> Result<Option<Vec<u8>>> {
        rewrite(&self.relocations()?.to_present, source, text)
    }

    /// The present text of the note at `source`, for when all is back that can go back.
    pub fn after_undo(&self, source: &VaultPath, text: &[u8]) -> Result<Option<Vec<u8>>> {
        rewrite(&self.relocations()?.back, source, text)
    }

    fn relocations(&self) -> Result<&Relocations> {
        if let Some(made) = self.relocations.get() {
            return Ok(made);
        }
        let mut now = Resolver::default();
        self.view.walk(&VaultPath::root(), |entry| {
            if !entry.is_folder() {
                now.insert(entry.path);
            }
        })?;
        let mut before = now.clone();
        for present in self.moved.values() {
            before.remove(present);
        }
        for old in self.moved.keys() {
            before.insert(old.clone());
        }
        let returning = self
            .moved
            .iter()
            .filter(|(old, _)| !self.staying.contains_key(old));
        Ok(self.relocations.get_or_init(|| Relocations {
            to_staying: Relocation::new(before.clone(), self.staying.clone()),
            to_present: Relocation::new(before, self.moved.clone()),
            back: Relocation::new(
                now,
                returning
                    .map(|(old, present)| (present.clone(), old.clone()))
                    .collect(),
            ),
        }))
    }
}

/// Whether two texts of the note at `path` are equal outside their links.
pub fn differ_only_in_links(path: &VaultPath, one: &[u8], other: &[u8]) -> bool {
    let without_links = |content: &[u8]| {
        let text = str::from_utf8(content).ok()?;
        let mut rest = content.to_vec();
        for link in links_in(path, text) {
            rest.get_mut(link.range).unwrap_or_default().fill(0);
        }
        rest.dedup_by(|a, b| (*a, *b) == (0, 0));
        Some(rest)
    };
    without_links(one).is_some_and(|rest| Some(rest) == without_links(other))
}

fn rewrite(relocation: &Relocation, source: &VaultPath, content: &[u8]) -> Result<Option<Vec<u8>>> {
    if !can_hold_links(source) {
        return Ok(None);
    }
    let Ok(text) = str::from_utf8(content) else {
        return Ok(None);
    };
    Ok(relocation
        .rewrite(source, text, &links_in(source, text))?
        .map(String::into_bytes))
}
