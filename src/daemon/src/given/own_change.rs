//! An assistant knows the text that it has written itself.

use std::collections::HashSet;

use bytes::Bytes;
use protocol::{Revision, VaultPath, text};
use vault::{Chain, Place, Plan, chains};

use super::text::{GivenText, Version};
use crate::catalog::Catalog;

/// What a plan does to one file. It is kept until the plan is committed.
pub struct OwnChange {
    /// A new file comes from nowhere.
    pub(super) from: Option<VaultPath>,
    pub(super) to: VaultPath,
    before: Option<Content>,
    after: Option<Content>,
    /// The assistant sent all of the file's new content.
    wrote_all: bool,
    only_appends: bool,
}

struct Content {
    revision: Revision,
    bytes: Bytes,
}

/// The paths for which a plan's calls carried the whole content.
pub(super) struct WholeWrites<'a>(HashSet<&'a str>);

impl OwnChange {
    /// A deleted note gives no change. It keeps its entry, in case it is restored.
    pub fn all_of(plan: &Plan, catalog: &Catalog) -> Vec<Self> {
        let whole_writes = WholeWrites::of(plan, catalog);
        let mut changes = Vec::new();
        for file in chains(plan.steps()) {
            let Place::Vault(to) = &file.last else {
                continue;
            };
            if file.is_folder {
                continue;
            }
            let mut change = Self {
                from: None,
                to: to.clone(),
                before: Content::of(plan, file.before),
                after: Content::of(plan, file.after),
                wrote_all: plan.templates().is_empty(),
                only_appends: plan.appends().contains(to),
            };
            if file.first != Place::Nowhere {
                change.from = file.paths().first().cloned();
                change.wrote_all = whole_writes.include(&file);
            }
            changes.push(change);
        }
        changes
    }

    pub(super) fn revision_before(&self) -> Option<Revision> {
        self.before.as_ref().map(|before| before.revision)
    }

    /// What the assistant has of the file after this change, if it had `known` before.
    pub(super) fn applied_to(&self, known: Option<GivenText>) -> Option<GivenText> {
        let Some(after) = &self.after else {
            return known;
        };
        if self.wrote_all {
            return Some(GivenText::of_whole(after.version()));
        }
        let Some(before) = &self.before else {
            return known;
        };
        let mut given = match known {
            Some(known) => known,
            None if self.only_appends => GivenText::default(),
            None => return None,
        };
        if before.revision != after.revision {
            given.follow(before.version(), after.version());
        }
        Some(given)
    }
}

impl Content {
    fn of(plan: &Plan, revision: Option<Revision>) -> Option<Self> {
        // An undo brings back text that the assistant didn't send.
        if plan.undoing().is_some() {
            return None;
        }
        let revision = revision?;
        let bytes = plan.contents().get(&revision)?.clone();
        Some(Self { revision, bytes })
    }

    fn version(&self) -> Version<'_> {
        Version {
            content: &self.bytes,
            revision: self.revision,
        }
    }
}

impl<'a> WholeWrites<'a> {
    pub fn of(plan: &'a Plan, catalog: &Catalog) -> Self {
        let mut paths = HashSet::new();
        for need in plan.needs() {
            if let Some(action) = need.action.and_then(|name| catalog.get(name))
                && action.spec.sends_whole_file
            {
                paths.extend(need.subject.as_deref());
            }
        }
        Self(paths)
    }

    pub fn include(&self, file: &Chain) -> bool {
        let paths = file.paths();
        paths
            .iter()
            .any(|path| self.0.contains(&*text::nfc(path.as_str())))
    }
}
