//! The visible entries of a folder, and of a whole tree.

use disk::{Folder, is_absence};
use protocol::{Error, ErrorKind, Hint, Result, VaultPath};

use super::files::unreadable;
use super::{Entry, View};

/// A folder's visible entries by name. Each costs a system call, made only when it is asked for.
#[derive(Debug)]
pub struct Listing<'a> {
    view: &'a View,
    folder: Folder,
    path: VaultPath,
    names: SortedNames,
}

/// Most callers want one page, so the rest of a large folder is sorted only when it is reached.
#[derive(Debug)]
struct SortedNames {
    sorted: std::vec::IntoIter<String>,
    later: Vec<String>,
}

impl SortedNames {
    const FIRST: usize = 256;

    fn new(mut names: Vec<String>) -> Self {
        let mut first = Vec::new();
        if names.len() > Self::FIRST {
            let others = names.len() - Self::FIRST;
            names.select_nth_unstable_by(others, |a, b| b.cmp(a));
            first = names.split_off(others);
            first.sort_unstable();
        }
        Self {
            sorted: first.into_iter(),
            later: names,
        }
    }
}

impl Iterator for SortedNames {
    type Item = String;

    fn next(&mut self) -> Option<String> {
        self.sorted.next().or_else(|| {
            self.later.sort_unstable();
            self.sorted = std::mem::take(&mut self.later).into_iter();
            self.sorted.next()
        })
    }
}

impl Iterator for Listing<'_> {
    type Item = Entry;

    fn next(&mut self) -> Option<Entry> {
        let mut paths = self
            .names
            .by_ref()
            .filter_map(|name| self.path.join(&name).ok());
        paths.find_map(|path| self.view.visible_entry(&self.folder, path).ok().flatten())
    }
}

impl View {
    /// `NotFound` for a folder that is absent or invisible.
    pub fn list(&self, path: &VaultPath) -> Result<Listing<'_>> {
        let found = self.locate(path)?.ok_or_else(|| Error::not_found(path))?;
        if !found.is_folder() {
            return Err(Error::invalid(format!("\"{path}\" is a file.")).hint(Hint::ReadFile));
        }
        self.list_visible(found.path)
    }

    /// Visits all that is visible below the folder `top`, each folder before its content.
    /// Returns the folders that could not be read, with the reason.
    pub fn walk(
        &self,
        top: &VaultPath,
        mut visit: impl FnMut(Entry),
    ) -> Result<Vec<(VaultPath, Error)>> {
        let mut waiting = Vec::new();
        let mut unread = Vec::new();
        let mut listing = Some(self.list(top)?);
        loop {
            for entry in listing.take().into_iter().flatten() {
                if entry.is_folder() {
                    waiting.push(entry.path.clone());
                }
                visit(entry);
            }
            let Some(folder) = waiting.pop() else {
                return Ok(unread);
            };
            match self.list_visible(folder.clone()) {
                Ok(next) => listing = Some(next),
                Err(error) if error.kind == ErrorKind::NotFound => {}
                Err(error) => unread.push((folder, error)),
            }
        }
    }

    pub(super) fn list_visible(&self, path: VaultPath) -> Result<Listing<'_>> {
        let failed = |cause| {
            if is_absence(&cause) {
                Error::not_found(&path)
            } else {
                unreadable(&path, cause)
            }
        };
        let folder = self.root.folder(path.as_str()).map_err(failed)?;
        let names = folder
            .names_where(|name| !name.starts_with('.'))
            .map_err(failed)?;
        Ok(Listing {
            view: self,
            folder,
            path,
            names: SortedNames::new(names),
        })
    }
}
