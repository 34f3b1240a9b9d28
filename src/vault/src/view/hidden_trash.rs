//! A deleted note that was hidden stays hidden when its folder is renamed, along with the rule or
//! profile that names it.

use std::cell::LazyCell;
use std::collections::HashSet;
use std::io;

use disk::{Stamp, is_absence};
use protocol::VaultPath;

use super::{Sight, Trash};
use crate::inventory::Inventory;
use crate::known_vaults::{FolderId, HiddenTrash};
use crate::restrictions::{has_mark, may_have_mark};
use crate::rules::Share;

impl Trash<'_> {
    /// Whether the record is hidden for good, though no rule names its path any more.
    pub(crate) fn stays_hidden(self, id: &str) -> bool {
        let known = self.0.source.known();
        let assistant = self.0.share().and_then(|share| share.limited_assistant());
        known.hidden_trash(&self.0.id, |hidden| hidden.orphaned.contains(id))
            || assistant.is_some_and(|token| known.is_hidden_from(token, id))
            || self.holds_marked_note(id)
    }

    fn holds_marked_note(self, id: &str) -> bool {
        let view = self.0;
        if !matches!(view.sight, Sight::Usual | Sight::WithExcluded) {
            return false;
        }
        let Some(mark) = &view.rules().sources().mark else {
            return false;
        };
        let is_marked = || -> io::Result<bool> {
            let path = self.record(id)?.path;
            Ok(may_have_mark(&path) && has_mark(&self.slot(id)?, &path, mark)?)
        };
        // A record that is absent or damaged gives no text. Any other failure may pass.
        is_marked().unwrap_or_else(|cause| {
            cause.raw_os_error().is_some() && !is_absence(&cause) && self.record(id).is_ok()
        })
    }

    /// Call this before a profile changes. A record that the change would reveal stays hidden if
    /// its folder is gone.
    pub fn keep_hidden(self, before: &Share, after: &Share) {
        let Some(token) = after.limited_assistant() else {
            return;
        };
        let is_orphaned = |path: &VaultPath| {
            !before.shows(path, false)
                && after.shows(path, false)
                && self.folder_id(&path.parent()).is_none()
        };
        let mut ids = self.ids().unwrap_or_default();
        ids.retain(|id| {
            self.record(id)
                .is_ok_and(|record| is_orphaned(&record.path))
        });
        if !ids.is_empty() {
            self.0.source.known().hide_from(token, ids);
        }
    }

    /// Compares the records with the rules, if those have changed. It comes before any call under
    /// the new rules, which could otherwise make the old folder anew.
    pub(super) fn note_hidden(self) {
        let view = self.0;
        let known = self.0.source.known();
        let rules = Some(view.rules().pattern_fingerprint());
        let if_outdated =
            |hidden: &HiddenTrash| (hidden.rules != rules).then(|| hidden.covered.clone());
        let Some(were_covered) = known.hidden_trash(&view.id, if_outdated) else {
            return;
        };
        let Ok(ids) = self.ids() else { return };
        let hidden_folders = LazyCell::new(|| self.hidden_folders());
        let mut hidden = HiddenTrash {
            rules,
            ..HiddenTrash::default()
        };
        let may_hide_any = view.rules().has_patterns() || !were_covered.is_empty();
        let ids_to_check = if may_hide_any { ids } else { Vec::new() };
        for id in ids_to_check {
            let record = self.record(&id).ok();
            // The daemon may never have seen the rule that named the folder, so it also looks where
            // the folder went.
            let was_hidden = |folder: Option<FolderId>| {
                were_covered.contains(&id)
                    || folder.is_some_and(|folder| hidden_folders.contains(&folder))
            };
            match record {
                Some(record) if view.rules().hides_by_pattern(&record.path, false) => {
                    hidden.covered.insert(id)
                }
                Some(record)
                    if self.folder_id(&record.path.parent()).is_none()
                        && was_hidden(record.folder) =>
                {
                    hidden.orphaned.insert(id)
                }
                None if were_covered.contains(&id) => hidden.covered.insert(id),
                _ => false,
            };
        }
        known.note_hidden_trash(&view.id, hidden);
    }

    pub(super) fn folder_id(self, path: &VaultPath) -> Option<FolderId> {
        self.0
            .root
            .folder(path.as_str())
            .and_then(Stamp::of)
            .ok()
            .as_ref()
            .map(FolderId::from)
    }

    fn hidden_folders(self) -> HashSet<FolderId> {
        let paths = Inventory::take(&self.0.root, usize::MAX).paths;
        let hidden = paths
            .iter()
            .filter(|(path, is_folder)| *is_folder && self.0.rules().hides_by_pattern(path, true));
        hidden
            .filter_map(|(path, _)| self.folder_id(path))
            .collect()
    }
}
