//! Renaming `a.md` to `A.md` where the file system takes both for one name.
//!
//! There the kernel calls the new name taken, or does nothing and reports success. So the file goes
//! by way of a temporary name.

use std::io;

use disk::Folder;
use protocol::VaultPath;

use super::apply::Changer;

impl Changer<'_> {
    pub fn respell(&mut self, position: usize, from: &VaultPath, to: &VaultPath) -> io::Result<()> {
        let folder = self.parent(from)?;
        let aside = self.temporaries(position).new;
        folder.rename_new(from.name(), &folder, &aside)?;
        self.applied = position + 1;
        folder.rename_new(&aside, &folder, to.name())
    }

    /// Takes back a [`Self::respell`], however far it got. False if it has to stay.
    pub fn unrespell(
        &mut self,
        position: usize,
        from: &VaultPath,
        to: &VaultPath,
    ) -> io::Result<bool> {
        let folder = self.parent(from)?;
        let aside = self.temporaries(position).new;
        if folder.stamp(&aside)?.is_none() {
            if !is_listed(&folder, to)? {
                return Ok(true);
            }
            folder.rename_new(to.name(), &folder, &aside)?;
        }
        match folder.rename_new(&aside, &folder, from.name()) {
            // Someone has taken the name, so tidying puts the file into the trash.
            Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => Ok(true),
            renamed => renamed.map(|()| true),
        }
    }

    /// Whether the move was, or would have been, a [`Self::respell`].
    pub fn was_respelled(
        &mut self,
        position: usize,
        from: &VaultPath,
        to: &VaultPath,
    ) -> io::Result<bool> {
        let is_aside = is_respelling(from, to)
            && self
                .parent(from)?
                .stamp(&self.temporaries(position).new)?
                .is_some();
        Ok(is_aside || self.is_one_name(from, to)?)
    }

    /// Whether both names lead to one entry of their folder.
    pub fn is_one_name(&mut self, from: &VaultPath, to: &VaultPath) -> io::Result<bool> {
        if !is_respelling(from, to) {
            return Ok(false);
        }
        let folder = self.parent(from)?;
        let both_found = folder.stamp(from.name())?.is_some() && folder.stamp(to.name())?.is_some();
        Ok(both_found && is_listed(&folder, from)? != is_listed(&folder, to)?)
    }
}

pub(super) fn is_respelling(from: &VaultPath, to: &VaultPath) -> bool {
    from.parent() == to.parent() && from.folded() == to.folded()
}

fn is_listed(folder: &Folder, path: &VaultPath) -> io::Result<bool> {
    Ok(folder.names()?.iter().any(|name| name == path.name()))
}
