//! Deleting and restoring files in a draft.

use protocol::{Effect, Error, Result, VaultPath, limits};

use super::names::Past;
use super::{Draft, File, Node, Origin};
use crate::plan::Step;
use crate::view::Trash;

/// A plan holds no more than this of the files that it deletes. The commit copies the others.
const COPIED_BYTES: usize = 2 * limits::DELETED_COPY_BYTES as usize;

impl Draft<'_> {
    /// Returns the trash id.
    pub fn trash(&mut self, path: &VaultPath) -> Result<String> {
        self.trash_as(path, &Trash::new_id()?, path)
    }

    /// Puts a restored file back under the record that it had, and under its id if that is free.
    pub fn trash_as(&mut self, from: &VaultPath, id: &str, recorded: &VaultPath) -> Result<String> {
        self.check_change(from, false)?;
        let id = if self.recorded_path(id)?.is_some() {
            Trash::new_id()?
        } else {
            id.to_owned()
        };
        self.keep_copy(from)?;
        let revision = self.revision(from)?;
        let file = self.file(from)?;
        let mode = self
            .open(from, &file)
            .ok()
            .map(|opened| opened.stamp.mode & 0o777);
        self.remove(from)?;
        self.changes.note_removal(from);
        self.need(Effect::VaultChange, from, false);
        self.need(Effect::VaultChange, recorded, false);
        self.trashed
            .insert(id.clone(), Some((recorded.clone(), file)));
        self.steps.push(Some(Step::Trash {
            from: from.clone(),
            id: id.clone(),
            recorded: recorded.clone(),
            revision,
            mode,
        }));
        Ok(id)
    }

    /// Where a visible file in the trash came from.
    pub fn recorded_path(&self, id: &str) -> Result<Option<VaultPath>> {
        Ok(match self.trashed.get(id) {
            Some(drafted) => drafted.as_ref().map(|(path, _)| path.clone()),
            None => self.view.trash().entry(id)?.map(|entry| entry.path),
        })
    }

    /// Without `to`, restores the file where it was. Returns its path as it will be spelled.
    pub fn restore(&mut self, id: &str, to: Option<&VaultPath>) -> Result<VaultPath> {
        let recorded = self.recorded_path(id)?.ok_or_else(Error::not_in_trash)?;
        // Taking it elsewhere would carry it across a rule, or out of the run's scope.
        self.check_change(&recorded, false)?;
        let drafted = self.trashed.insert(id.to_owned(), None).flatten();
        let file = drafted.map_or_else(
            || File::from(Origin::Trash(id.to_owned())),
            |(_, file)| file,
        );
        let to = self.claim(to.unwrap_or(&recorded), false, Past::Had(&recorded))?;
        self.add(&to, Node::File(file))?;
        self.changes.note_arrival(&to);
        self.keep_copy(&to)?;
        let revision = self.revision(&to)?;
        self.need(Effect::VaultChange, &recorded, false);
        self.need(Effect::VaultChange, &to, false);
        self.steps.push(Some(Step::Restore {
            to: to.clone(),
            id: id.to_owned(),
            recorded,
            revision,
        }));
        Ok(to)
    }

    /// So that the user sees what goes, and undo works after the trash was emptied.
    fn keep_copy(&mut self, path: &VaultPath) -> Result<()> {
        let file = self.file(path)?;
        let is_small = file.edit.is_some()
            || self.open(path, &file)?.stamp.bytes <= limits::DELETED_COPY_BYTES;
        if is_small && self.copied_bytes < COPIED_BYTES {
            let content = self.read(path)?;
            let revision = self.revision(path)?;
            let bytes = content.len();
            self.copied_bytes += if self.contents.insert(revision, content).is_none() {
                bytes
            } else {
                0
            };
        }
        Ok(())
    }
}
