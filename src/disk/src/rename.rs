//! Renames that never overwrite what they haven't seen.

use std::io;

use rustix::fs::{self, AtFlags, RenameFlags, StatxFlags};
use rustix::io::Errno;

use super::Folder;

impl Folder {
    /// Fails with `AlreadyExists` if `new_name` is taken.
    pub fn rename_new(&self, name: &str, target: &Folder, new_name: &str) -> io::Result<()> {
        match fs::renameat_with(self, name, target, new_name, RenameFlags::NOREPLACE) {
            // FUSE and NFS lack the flag.
            Err(Errno::INVAL | Errno::NOSYS) => self.link_and_unlink(name, target, new_name),
            other => Ok(other?),
        }
    }

    /// Swaps two entries in one step. False where the file system can't.
    pub fn exchange(&self, one: &str, other: &str) -> io::Result<bool> {
        match fs::renameat_with(self, one, self, other, RenameFlags::EXCHANGE) {
            Ok(()) => Ok(true),
            Err(Errno::INVAL | Errno::NOSYS) => Ok(false),
            Err(cause) => Err(cause.into()),
        }
    }

    pub fn rename_over(&self, name: &str, taken_name: &str) -> io::Result<()> {
        self.0.rename(name, &self.0, taken_name)
    }

    fn link_and_unlink(&self, name: &str, target: &Folder, new_name: &str) -> io::Result<()> {
        match fs::linkat(self, name, target, new_name, AtFlags::empty()) {
            Ok(()) => {
                self.remove_file(name)
                    .inspect_err(|_| drop(target.remove_file(new_name)))?;
                // The kernel would go on showing two links for a while, which makes a file
                // invisible.
                let _ = fs::statx(
                    target,
                    new_name,
                    AtFlags::STATX_FORCE_SYNC,
                    StatxFlags::BASIC_STATS,
                );
                Ok(())
            }
            // No hard links either, as on exFAT: all that is left is to look first.
            Err(Errno::PERM | Errno::NOTSUP | Errno::NOSYS)
                if target.stamp(new_name)?.is_none() =>
            {
                self.0.rename(name, &target.0, new_name)
            }
            Err(cause) => Err(cause.into()),
        }
    }
}
