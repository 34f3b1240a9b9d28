//! What is hidden or protected, and why. It is for the user alone.

use protocol::{EntryKind, Restricted, Restriction, RestrictionCause, VaultPath};

use crate::inventory::Inventory;
use crate::rules::Share;
use crate::view::Vault;

impl Vault {
    /// Hidden paths, then protected ones. A folder stands for all that is in it.
    pub fn restricted(&self) -> Vec<Restricted> {
        let mut paths = Inventory::take(self.root(), usize::MAX).paths;
        paths.sort_by_cached_key(|(path, _)| path.folded());
        let mut all = Vec::new();
        for restriction in Restriction::ALL {
            for (path, is_folder) in &paths {
                let kind = if *is_folder {
                    EntryKind::Folder
                } else {
                    EntryKind::File
                };
                let entry = |cause, assistant| Restricted {
                    path: path.clone(),
                    kind,
                    restriction,
                    cause,
                    assistant,
                };
                if self.holds_for_all(restriction, &path.parent(), true) {
                    continue;
                }
                if self.holds_for_all(restriction, path, *is_folder) {
                    let cause = self
                        .shared_restrictions()
                        .cause(restriction, path, *is_folder);
                    all.push(entry(cause.unwrap_or(RestrictionCause::Memory), None));
                    continue;
                }
                for share in self.source().shares().iter() {
                    let cause = self.inherited_denial(share, restriction, path, *is_folder);
                    all.extend(cause.map(|cause| entry(cause, Some(share.assistant().to_owned()))));
                }
            }
        }
        all
    }

    fn holds_for_all(&self, restriction: Restriction, path: &VaultPath, is_folder: bool) -> bool {
        match restriction {
            Restriction::Hidden => {
                self.shared_restrictions().hides(path, is_folder)
                    || (self.view_beyond_profiles().is_memory_off() && path.is_in_memory())
            }
            Restriction::Protected => self.shared_restrictions().protects(path, is_folder),
        }
    }

    /// Why the path is kept from one assistant, where its profile doesn't show that by itself.
    fn inherited_denial(
        &self,
        share: &Share,
        restriction: Restriction,
        path: &VaultPath,
        is_folder: bool,
    ) -> Option<RestrictionCause> {
        let restrictions = self.shared_restrictions();
        if share.denies(restriction, path, is_folder)
            || restrictions.keeps_from(share, restriction, &path.parent(), true)
        {
            return None;
        }
        restrictions
            .denied_name(share, restriction, path, is_folder)
            .map(Into::into)
    }
}
