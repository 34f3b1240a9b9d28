//! The edits that only keep links working, also in files that the caller can't see or change.
//!
//! Those files stay apart from the rest of the draft, so that they count in none of the caller's
//! needs or limits.

#![expect(
    clippy::disallowed_methods,
    reason = "it mends the links in unseen files"
)]

use std::collections::{BTreeMap, HashMap};

use bytes::Bytes;
use protocol::{Error, ErrorKind, Result, Revision, VaultPath};

use super::{Draft, File, Node};
use crate::plan::{Causes, Plan, Step};

/// The most text that one plan may hold of unseen files, counting each before and after its mend.
const UNSEEN_BYTES: usize = 128 << 20;

#[derive(Default)]
pub(super) struct Mends {
    /// The files that have no other edit.
    causes: HashMap<VaultPath, Vec<Causes>>,
    unseen: BTreeMap<VaultPath, UnseenEdit>,
    unseen_bytes: usize,
    notices: Vec<String>,
}

struct UnseenEdit {
    before: Bytes,
    after: Bytes,
}

impl Draft<'_> {
    /// Like [`Self::replace`], for text that follows what happened to the files `causes`.
    pub fn mend(&mut self, path: &VaultPath, content: Vec<u8>, causes: &Causes) -> Result<()> {
        let earlier = if self.has_edited(path) {
            self.mends.causes.remove(path)
        } else {
            Some(Vec::new())
        };
        self.replace(path, content)?;
        if let Some(mut all) = earlier {
            all.push(causes.clone());
            self.mends.causes.insert(path.clone(), all);
        }
        Ok(())
    }

    /// Whether the file gets new text that is no mend.
    pub fn has_own_edit(&self, path: &VaultPath) -> bool {
        self.has_edited(path) && !self.mends.causes.contains_key(path)
    }

    /// Reads any file, however hidden, with the draft's mends. Nothing of the text may reach the
    /// caller.
    pub fn read_unseen(&self, path: &VaultPath) -> Result<Bytes> {
        match self.mends.unseen.get(path) {
            Some(edit) => Ok(edit.after.clone()),
            None => Ok(self.view.unfiltered().read(path)?.1.into()),
        }
    }

    /// `current` is what [`Self::read_unseen`] gave. An error must not reach the caller.
    pub fn mend_unseen(
        &mut self,
        path: &VaultPath,
        current: Bytes,
        content: Vec<u8>,
        causes: &Causes,
    ) -> Result<()> {
        let view = self.view.with_excluded();
        let is_read_only = view.open_file(path)?.stamp.mode & 0o200 == 0;
        if is_read_only
            || view.forbids_change(path, false)
            || self.has_edited(path)
            || self.has_removed(path)
        {
            return Err(Error::off_limits(path));
        }
        let held = self
            .mends
            .unseen
            .get(path)
            .map_or(0, |edit| 2 * edit.after.len());
        let bytes = self.mends.unseen_bytes.saturating_sub(held) + 2 * content.len();
        if bytes > UNSEEN_BYTES {
            return Err(ErrorKind::TooLarge.because("too much text would have to be mended."));
        }
        self.mends.unseen_bytes = bytes;
        let before = self
            .mends
            .unseen
            .remove(path)
            .map_or(current, |edit| edit.before);
        self.mends.unseen.insert(
            path.clone(),
            UnseenEdit {
                before,
                after: content.into(),
            },
        );
        self.mends
            .causes
            .entry(path.clone())
            .or_default()
            .push(causes.clone());
        Ok(())
    }

    pub fn has_mended_unseen(&self, path: &VaultPath) -> bool {
        self.mends.unseen.contains_key(path)
    }

    /// The user's request shows this, and the caller never sees it.
    pub fn tell_user(&mut self, notices: impl IntoIterator<Item = String>) {
        self.mends.notices.extend(notices);
    }

    fn has_edited(&self, path: &VaultPath) -> bool {
        matches!(
            self.nodes.get(path),
            Some(Node::File(File { edit: Some(_), .. }))
        )
    }
}

impl Mends {
    pub fn note_edit(&mut self, path: &VaultPath) {
        self.causes.remove(path);
    }

    pub fn note_move(&mut self, from: &VaultPath, to: &VaultPath) {
        if let Some(causes) = self.causes.remove(from) {
            self.causes.insert(to.clone(), causes);
        }
    }

    pub fn add_to(self, mut plan: Plan) -> Plan {
        for (path, edit) in self
            .unseen
            .into_iter()
            .filter(|(_, edit)| edit.before != edit.after)
        {
            let before = Revision::of(&edit.before);
            let after = Revision::of(&edit.after);
            plan.contents
                .extend([(before, edit.before), (after, edit.after)]);
            plan.steps.push(Step::Replace {
                path,
                before,
                after,
                unseen: true,
            });
        }
        Plan {
            mends: self.causes,
            notices: self.notices,
            ..plan
        }
    }
}
