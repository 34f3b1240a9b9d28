//! Text that goes from one note to another, and properties that get new names.

use notes::{PropertyRename, Transfer};
use protocol::{ErrorKind, Hint, Restriction, Result, VaultPath};

use super::Draft;
use crate::plan::{Step, Tie};
use crate::rules::Share;

impl Draft<'_> {
    /// Says that text is to go to another note. Both notes must be in the draft. The outcome check
    /// moves the text, since the links in it change on the way.
    pub fn transfer(&mut self, transfer: Transfer) -> Result<()> {
        self.check_change(&transfer.from, false)?;
        self.check_change(&transfer.to, false)?;
        self.check_stays_restricted(&transfer)?;
        let both = [&transfer.from, &transfer.to];
        self.tie(both, both);
        self.changes.transfers.push(transfer);
        Ok(())
    }

    /// If the user skips one of the files `needed`, the `dependants` are skipped too.
    pub fn tie<'p>(
        &mut self,
        dependants: impl IntoIterator<Item = &'p VaultPath>,
        needed: impl IntoIterator<Item = &'p VaultPath>,
    ) {
        self.ties.push(Tie {
            dependants: dependants.into_iter().cloned().collect(),
            needed: needed.into_iter().cloned().collect(),
        });
    }

    /// Says that a note has given this property a new name.
    pub fn rename_property(&mut self, rename: PropertyRename) {
        if !self.changes.properties.contains(&rename) {
            self.changes.properties.push(rename);
        }
    }

    /// The files that the draft has put into the trash, and that no other file has replaced.
    pub fn deleted_files(&self) -> Vec<VaultPath> {
        let mut paths = Vec::new();
        for step in self.steps.iter().flatten() {
            if let Step::Trash { from, .. } = step
                && self.has_removed(from)
            {
                paths.push(from.clone());
            }
        }
        paths
    }

    /// A `!` pattern follows a note that moves, but it can't follow a part of that note's text.
    /// The rules that bind everyone have refused the call before this.
    fn check_stays_restricted(&self, Transfer { from, to, .. }: &Transfer) -> Result<()> {
        let restrictions = self.view.restrictions();
        // An earlier action of a batch may have moved the note.
        let on_disk = self.on_disk(from).map(|(path, _)| path);
        let shares = self.view.source().shares();
        for restriction in Restriction::ALL {
            let is_denied = |share: &Share, path: &VaultPath| {
                share.denies(restriction, path, false)
                    || restrictions.keeps_from(share, restriction, path, false)
            };
            let is_open = |share: &Share, path: &VaultPath| match restriction {
                Restriction::Hidden => share.shows(path, false),
                Restriction::Protected => share.lets_change(path, false),
            };
            for share in shares.iter() {
                let mut names = [from].into_iter().chain(&on_disk);
                let was_denied = names.any(|path| is_denied(share, path));
                if was_denied && is_open(share, to) && !is_denied(share, to) {
                    let why = format!(
                        "the user keeps \"{from}\" from an assistant that would have its text in \
                         \"{to}\"."
                    );
                    return Err(ErrorKind::Forbidden
                        .because(why)
                        .hint(Hint::ChooseAllowedPath));
                }
            }
        }
        Ok(())
    }
}
