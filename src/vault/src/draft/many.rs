//! What a change to many notes needs of a draft.

use std::collections::HashMap;

use consent::Need;
use protocol::{Effect, Result, VaultPath, text};

use super::{Draft, File, Node, Origin};

impl Draft<'_> {
    /// Lets `plan` work on one file, and says whether that file is then changed, moved or gone. A
    /// file that got the text which it had is not written, and needs no consent.
    pub fn try_changing(
        &mut self,
        path: &VaultPath,
        plan: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<bool> {
        let before = self.revision(path)?;
        let earlier_needs = self.needs.len();
        plan(self)?;
        if self.has_removed(path) || self.revision(path)? != before {
            return Ok(true);
        }
        self.discard_idle_edits(path);
        if self.file(path)?.edit.is_none() {
            let subject = text::nfc(path.as_str());
            let mut new_needs = self.needs.split_off(earlier_needs);
            new_needs.retain(|need| need.subject.as_deref() != Some(&*subject));
            self.needs.extend(new_needs);
            self.changes.written.remove(path);
        }
        Ok(false)
    }

    /// Gives the plan an effect that follows from none of its files.
    pub fn need_also(&mut self, effect: Effect, action: &'static str) {
        self.needs.push(Need::of(effect, action));
    }

    /// Each file that the draft has moved, from its path on disk to its path now.
    pub fn moved_files(&self) -> HashMap<VaultPath, VaultPath> {
        let mut moved = HashMap::new();
        for (path, node) in &self.nodes {
            if let Node::File(File {
                origin: Origin::Disk(on_disk),
                ..
            }) = node
                && on_disk != path
            {
                moved.insert(on_disk.clone(), path.clone());
            }
        }
        moved
    }
}
