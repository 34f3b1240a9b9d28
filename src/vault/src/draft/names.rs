//! Which names are taken in a draft, in any letter case and Unicode form.

use protocol::{Error, ErrorKind, Hint, Result, VaultPath};

use super::folder_names::FolderNames;
use super::{Draft, Node};
use crate::plan::Step;
use crate::rules::plain_name;
use crate::view::Entry;

/// Where the thing that claims a path comes from. A name that it has had needs no check.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Past<'a> {
    None,
    Had(&'a VaultPath),
    /// That path is given up, so it doesn't count as a twin.
    Leaves(&'a VaultPath),
}

impl Draft<'_> {
    /// Checks that `path` is free and may be used, and makes the folders above it.
    /// Returns the path as it will be spelled.
    pub(super) fn claim(
        &mut self,
        path: &VaultPath,
        is_folder: bool,
        past: Past,
    ) -> Result<VaultPath> {
        self.check_change(path, is_folder)?;
        if path.is_rule_file() {
            return if self.find(path)?.is_none() {
                Ok(path.clone())
            } else {
                Err(Error::taken(path))
            };
        }
        // A new file with the name of a hidden folder would tell whether that folder exists.
        if !path.name().contains('.') && self.view.hides(path, true) {
            return Err(Error::off_limits(path));
        }
        let mut folder = VaultPath::root();
        for part in path.parent().parts() {
            let next = folder.join(part)?;
            folder = match self.find(&next)? {
                Some(found) if found.is_folder => found.path,
                None if !self.nodes.contains_key(&next)
                    && let Some(on_disk) = self.view.folder_on_the_way(&next)? =>
                {
                    on_disk
                }
                _ => {
                    self.check_free(
                        &next,
                        if past == Past::Had(path) {
                            Past::Had(&next)
                        } else {
                            Past::None
                        },
                    )?;
                    self.add(&next, Node::Folder)?;
                    self.steps.push(Some(Step::MakeFolder {
                        path: next.clone(),
                        implied: true,
                        mode: None,
                    }));
                    next
                }
            };
        }
        let path = folder.join(path.name())?;
        self.check_free(&path, past)?;
        Ok(path)
    }

    pub(super) fn add(&mut self, path: &VaultPath, node: Node) -> Result<()> {
        self.names_in(&path.parent())?.add(path.name());
        if matches!(node, Node::Folder) {
            self.names.insert(path.clone(), FolderNames::default());
        }
        self.spellings
            .insert(plain_name(path.as_str()).into_owned(), path.clone());
        self.nodes.insert(path.clone(), node);
        self.touched.push(path.clone());
        Ok(())
    }

    pub(super) fn remove(&mut self, path: &VaultPath) -> Result<()> {
        self.names_in(&path.parent())?.remove(path.name());
        self.nodes.insert(path.clone(), Node::Gone);
        self.touched.push(path.clone());
        Ok(())
    }

    /// Invisible entries too.
    pub(super) fn all_names(
        &mut self,
        folder: &VaultPath,
    ) -> Result<impl Iterator<Item = &String>> {
        Ok(self.names_in(folder)?.all())
    }

    /// Looks on the disk. Where the draft has read the folder already, it isn't read again for
    /// another spelling.
    pub(super) fn locate(&self, path: &VaultPath) -> Result<Option<Entry>> {
        let Some(names) = self.names.get(&path.parent()) else {
            return self.view.locate(path);
        };
        match self.view.locate_exactly(path)? {
            None if names
                .twins_on_disk(path.name())
                .iter()
                .any(|twin| *twin != path.name()) =>
            {
                self.view.locate(path)
            }
            found => Ok(found),
        }
    }

    fn check_free(&mut self, path: &VaultPath, past: Past) -> Result<()> {
        let folder = path.parent();
        let mut twins = self.names_in(&folder)?.twins(path.name());
        twins.sort_by_key(|name| (name != path.name(), name.clone()));
        let twins = twins.iter().filter_map(|name| folder.join(name).ok());
        // Undo gives a file its old name back, even where that had a twin.
        let undoing = self.undoing.is_some();
        if let Some(twin) = twins
            .into_iter()
            .find(|twin| twin == path || !(undoing || past == Past::Leaves(twin)))
        {
            return Err(match self.find(&twin)? {
                None => Error::off_limits(path),
                Some(_) if twin == *path => Error::taken(path),
                Some(_) => ErrorKind::Exists.because(format!(
                    "\"{twin}\" exists, and differs only in letter case, Unicode form or kind of \
                     space."
                )).hint(Hint::UseThatSpelling),
            });
        }
        if undoing
            || matches!(past, Past::Had(old) | Past::Leaves(old) if old.name() == path.name())
        {
            return Ok(());
        }
        self.warnings.extend(path.sync_warning());
        path.check_new_name()
    }

    fn names_in(&mut self, folder: &VaultPath) -> Result<&mut FolderNames> {
        if !self.names.contains_key(folder) {
            let listed = self.view.all_names(folder);
            let names = listed
                .map_err(|cause| Error::io(format!("read the folder \"{folder}\""), cause))?;
            self.names.insert(folder.clone(), FolderNames::new(names));
        }
        Ok(self.names.entry(folder.clone()).or_default())
    }
}
