//! The few things that a change is made of. Checkpoints store these, so the names are a format.

use protocol::{Revision, VaultPath};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "step", rename_all = "snake_case")]
pub enum Step {
    /// An `implied` folder only serves the plan's files. Without a `mode` it takes its parent's.
    MakeFolder {
        path: VaultPath,
        implied: bool,
        mode: Option<u32>,
    },
    RemoveFolder {
        path: VaultPath,
        implied: bool,
        mode: Option<u32>,
    },
    Create {
        path: VaultPath,
        after: Revision,
        #[serde(skip_serializing_if = "Option::is_none")]
        mode: Option<u32>,
    },
    Replace {
        path: VaultPath,
        before: Revision,
        after: Revision,
        /// It mends links in a file that the caller can't see or change, and the caller is never
        /// told of it.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        unseen: bool,
    },
    Move {
        from: VaultPath,
        to: VaultPath,
    },
    /// `recorded` is the path in the trash record, which decides who sees it.
    Trash {
        from: VaultPath,
        id: String,
        recorded: VaultPath,
        revision: Revision,
        mode: Option<u32>,
    },
    Restore {
        to: VaultPath,
        id: String,
        recorded: VaultPath,
        revision: Revision,
    },
}

impl Step {
    /// The paths in the vault that it changes.
    pub fn paths(&self) -> impl Iterator<Item = &VaultPath> {
        let (first, second) = match self {
            Self::MakeFolder { path, .. } | Self::RemoveFolder { path, .. } => (path, None),
            Self::Create { path, .. } | Self::Replace { path, .. } => (path, None),
            Self::Trash { from: path, .. } | Self::Restore { to: path, .. } => (path, None),
            Self::Move { from, to } => (from, Some(to)),
        };
        std::iter::once(first).chain(second)
    }

    pub fn revisions(&self) -> impl Iterator<Item = Revision> {
        let revisions = match *self {
            Self::Replace { before, after, .. } => [Some(before), Some(after)],
            Self::Create {
                after: revision, ..
            }
            | Self::Trash { revision, .. }
            | Self::Restore { revision, .. } => [Some(revision), None],
            Self::MakeFolder { .. } | Self::RemoveFolder { .. } | Self::Move { .. } => [None, None],
        };
        revisions.into_iter().flatten()
    }

    pub fn trash_id(&self) -> Option<&str> {
        match self {
            Self::Trash { id, .. } | Self::Restore { id, .. } => Some(id),
            _ => None,
        }
    }

    pub fn is_on_folder(&self) -> bool {
        matches!(self, Self::MakeFolder { .. } | Self::RemoveFolder { .. })
    }

    pub fn is_implied(&self) -> bool {
        matches!(
            self,
            Self::MakeFolder { implied: true, .. } | Self::RemoveFolder { implied: true, .. }
        )
    }

    pub fn is_unseen(&self) -> bool {
        matches!(self, Self::Replace { unseen: true, .. })
    }

    /// What it writes, if it writes.
    pub fn after_mut(&mut self) -> Option<&mut Revision> {
        match self {
            Self::Create { after, .. } | Self::Replace { after, .. } => Some(after),
            _ => None,
        }
    }
}
