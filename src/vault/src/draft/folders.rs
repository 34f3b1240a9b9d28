//! Making, removing and moving folders in a draft.

use notes::FolderMove;
use protocol::{Effect, Error, ErrorKind, Hint, Result, VaultPath};

use super::names::Past;
use super::{Draft, Found, Node};
use crate::plan::Step;

impl Draft<'_> {
    /// Changes nothing if the folder is there. Returns its path as it is or will be spelled.
    pub fn make_folder(
        &mut self,
        path: &VaultPath,
        mode: Option<u32>,
        implied: bool,
    ) -> Result<VaultPath> {
        self.check_change(path, true)?;
        match self.find(path)? {
            Some(found) if found.is_folder => Ok(found.path),
            _ => self.add_folder(path, Past::None, mode, implied),
        }
    }

    pub fn remove_folder(&mut self, path: &VaultPath, implied: bool) -> Result<()> {
        self.check_change(path, true)?;
        if self.all_names(path)?.next().is_some() {
            return Err(Error::not_empty(path));
        }
        let mode = self.mode_of(path)?;
        self.remove(path)?;
        self.need(Effect::VaultChange, path, false);
        self.steps.push(Some(Step::RemoveFolder {
            path: path.clone(),
            implied,
            mode,
        }));
        Ok(())
    }

    /// Moves the visible files one by one, so that invisible ones stay where they are, with their
    /// folders. Returns the new folder's path.
    pub fn move_folder(&mut self, from: &VaultPath, to: &VaultPath) -> Result<VaultPath> {
        if to.folded().starts_with(&format!("{}/", from.folded())) {
            return Err(
                Error::invalid(format!("\"{from}\" can't be moved into itself."))
                    .hint(Hint::ChooseAnotherDestination),
            );
        }
        self.check_change(from, true)?;
        let inside = self.below(from)?;
        let holds_files = inside.iter().any(|found| !found.is_folder);
        let to = self.add_folder(to, Past::Leaves(from), self.mode_of(from)?, holds_files)?;
        for Found { path, is_folder } in &inside {
            let new_path = to.join(path.below(from).unwrap_or_default())?;
            if *is_folder {
                self.check_change(path, true)?;
                let is_empty = self.entries(path)?.is_empty();
                self.add_folder(
                    &new_path,
                    Past::Leaves(path),
                    self.mode_of(path)?,
                    !is_empty,
                )?;
            } else {
                self.move_file(path, &new_path)?;
            }
        }
        for folder in inside
            .iter()
            .rev()
            .filter(|found| found.is_folder)
            .map(|found| &found.path)
            .chain([from])
        {
            match self.remove_folder(folder, true) {
                Err(error) if error.kind != ErrorKind::NotEmpty => return Err(error),
                _ => {}
            }
        }
        self.changes.folders.push(FolderMove {
            from: from.clone(),
            to: to.clone(),
        });
        Ok(to)
    }

    /// All that is visible below a folder, each folder before its content.
    fn below(&mut self, top: &VaultPath) -> Result<Vec<Found>> {
        let mut found = self.entries(top)?;
        let mut next = 0;
        while let Some(Found { path, is_folder }) = found.get(next).cloned() {
            if is_folder {
                found.extend(self.entries(&path)?);
            }
            next += 1;
        }
        Ok(found)
    }

    fn entries(&mut self, folder: &VaultPath) -> Result<Vec<Found>> {
        let mut paths: Vec<VaultPath> = self
            .all_names(folder)?
            .filter_map(|name| folder.join(name).ok())
            .collect();
        paths.sort();
        let visible = |path: &VaultPath| {
            self.find(path)
                .map(|found| found.filter(|found| found.path == *path))
        };
        paths
            .iter()
            .filter_map(|path| visible(path).transpose())
            .collect()
    }

    fn add_folder(
        &mut self,
        path: &VaultPath,
        past: Past,
        mode: Option<u32>,
        implied: bool,
    ) -> Result<VaultPath> {
        let path = self.claim(path, true, past)?;
        self.add(&path, Node::Folder)?;
        self.need(Effect::VaultChange, &path, false);
        self.steps.push(Some(Step::MakeFolder {
            path: path.clone(),
            implied,
            mode,
        }));
        Ok(path)
    }

    /// A private folder stays private where it is moved or comes back.
    fn mode_of(&self, folder: &VaultPath) -> Result<Option<u32>> {
        Ok(self
            .view
            .locate(folder)?
            .filter(|entry| entry.is_folder())
            .map(|entry| entry.stamp.mode | 0o700))
    }
}
