//! The vault as one caller sees it. Whatever is invisible is absent here.

mod digest;
mod files;
mod freshness;
mod hidden_trash;
mod listing;
mod source;
mod trash;
mod verify;

use std::io;
use std::sync::Arc;

pub use disk::Digest;
use disk::{Folder, Kind, Stamp};
pub use files::VisibleFile;
pub use freshness::steadily;
use protocol::{Mistake, Restriction, Result, Revision, VaultPath};
pub use source::{VaultOptions, VaultSource};
pub use trash::Trash;

use crate::diagnosis::diagnose;
use crate::inventory::Inventory;
use crate::restrictions::Restrictions;
use crate::rules::{Rules, Share};

/// The open vault, for commits and the index. Readers and planners get only a [`View`] of it.
#[derive(Debug)]
pub struct Vault {
    view: View,
    /// The keeper's count of changes when the vault was opened.
    serial: u64,
    unwatched: Option<&'static str>,
}

/// All that a reader or planner gets of the vault, with the restrictions as they were at the call's
/// start.
#[derive(Debug, Clone)]
pub struct View {
    root: Arc<Folder>,
    id: String,
    restrictions: Restrictions,
    share: Option<Arc<Share>>,
    sight: Sight,
    /// Memory is off, and the caller is an assistant. Nothing else hides a `memory` folder of the
    /// user's own.
    hides_memory: bool,
    warnings: Vec<String>,
    source: VaultSource,
}

/// How much of what is restricted a view shows all the same.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sight {
    Usual,
    /// Also shows the files that are only excluded, so that their links can be mended.
    WithExcluded,
    /// Private files too, which still can't be changed.
    Unfiltered,
    /// For the user's undo and history: also the rule files, marked notes and their attachments.
    History,
    /// For the user's `set_rule`, which may change anything.
    Everything,
}

/// A visible file or folder, with its path as it is spelled on disk.
#[derive(Debug, Clone)]
pub struct Entry {
    pub path: VaultPath,
    pub stamp: Stamp,
}

impl Entry {
    pub fn is_folder(&self) -> bool {
        self.stamp.kind == Kind::Folder
    }
}

impl Vault {
    pub fn id(&self) -> &str {
        self.view.id()
    }

    /// What no rule hides. No assistant's profile applies, so nothing of this view may reach an
    /// assistant unfiltered.
    pub fn view_beyond_profiles(&self) -> &View {
        &self.view
    }

    pub(crate) fn source(&self) -> &VaultSource {
        &self.view.source
    }

    pub(crate) fn trash(&self) -> Trash<'_> {
        self.view.trash()
    }

    /// What an assistant with this share sees.
    pub fn view(&self, share: Option<Arc<Share>>) -> View {
        View {
            share,
            hides_memory: self.view.is_memory_off(),
            ..self.view.clone()
        }
    }

    pub fn users_view(&self, sight: Sight) -> View {
        View {
            sight,
            ..self.view.clone()
        }
    }

    /// What binds everyone.
    pub fn shared_restrictions(&self) -> &Restrictions {
        &self.view.restrictions
    }

    /// For the user alone, since it tells what is hidden.
    pub fn mistakes(&self) -> Vec<Mistake> {
        diagnose(
            self.root(),
            self.shared_restrictions(),
            self.source().location(),
        )
    }

    /// The same in short, and quickly.
    pub fn mistake_warnings(&self) -> Vec<String> {
        self.source()
            .mistake_warnings()
            .of(self.root(), self.shared_restrictions())
    }

    /// The handle itself, which no rule filters: for commits and for the index.
    pub fn root(&self) -> &Folder {
        &self.view.root
    }
}

impl View {
    /// 32 hex digits. A vault that has moved keeps them, and a copy has its own.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// What the caller's profile hides, beyond the rules that bind everyone.
    pub fn share(&self) -> Option<&Arc<Share>> {
        self.share.as_ref()
    }

    /// Judges by the path alone. A folder that may lead to something visible is not hidden by this,
    /// though the view may still lack it.
    pub fn hides(&self, path: &VaultPath, is_folder: bool) -> bool {
        self.hides_from_all(path, is_folder) || self.hides_from_caller(path, is_folder)
    }

    /// What it hides of the files that the index holds.
    pub fn hides_from_caller(&self, path: &VaultPath, is_folder: bool) -> bool {
        let is_outside = |share: &Arc<Share>| {
            !(share.shows(path, is_folder) || (is_folder && share.may_show_below(path)))
                || self
                    .restrictions
                    .keeps_from(share, Restriction::Hidden, path, is_folder)
        };
        (self.hides_memory && path.is_in_memory()) || self.share.as_ref().is_some_and(is_outside)
    }

    /// Equal for two views for which [`Self::hides_from_caller`] is the same. `None` if that hides
    /// no file.
    pub fn callers_fingerprint(&self) -> Option<Revision> {
        let hides_own_memory = self.hides_memory && self.rules().sources().memory_enabled;
        if self.share.is_none() && !hides_own_memory {
            return None;
        }
        let share = self.share.as_ref().map(|share| share.fingerprint());
        let renames = self
            .share
            .as_ref()
            .filter(|share| share.has_denials())
            .map(|_| self.restrictions.renames_fingerprint());
        Some(Revision::of(
            format!("{hides_own_memory}{share:?}{renames:?}").as_bytes(),
        ))
    }

    /// Shows all that isn't private, also what is excluded or outside the share. Nothing that only
    /// this view shows may reach the caller.
    pub fn with_excluded(&self) -> Self {
        Self {
            share: None,
            hides_memory: false,
            sight: Sight::WithExcluded,
            ..self.clone()
        }
    }

    /// Shows private files too, and still lets nothing change them. Only the user may learn what it
    /// shows.
    pub fn unfiltered(&self) -> Self {
        Self {
            share: None,
            hides_memory: false,
            sight: Sight::Unfiltered,
            ..self.clone()
        }
    }

    pub fn is_private(&self, path: &VaultPath) -> bool {
        self.restrictions.is_private(path, false)
    }

    /// The files that are hidden from everyone, and so are not in the index. No assistant may learn
    /// of them.
    pub fn hidden_files(&self) -> Vec<VaultPath> {
        let is_hidden = |path: &&VaultPath| self.restrictions.hides(path, false);
        let known = self
            .source
            .with_keeper(|keeper| Ok(keeper.notable_files().filter(is_hidden).cloned().collect()));
        known.unwrap_or_else(|_| {
            let paths = Inventory::take(&self.root, usize::MAX).paths.into_iter();
            paths
                .filter(|(path, is_folder)| !is_folder && is_hidden(&path))
                .map(|(path, _)| path)
                .collect()
        })
    }

    pub fn forbids_change(&self, path: &VaultPath, is_folder: bool) -> bool {
        let is_outside = |share: &Arc<Share>| {
            !share.lets_change(path, is_folder)
                || self
                    .restrictions
                    .keeps_from(share, Restriction::Protected, path, is_folder)
        };
        match self.sight {
            Sight::Everything => false,
            Sight::History if path.is_rule_file() => false,
            Sight::Unfiltered
                if path.is_rule_file() || self.restrictions.is_private(path, is_folder) =>
            {
                true
            }
            _ => {
                self.hides(path, is_folder)
                    || self.restrictions.protects(path, is_folder)
                    || self.share.as_ref().is_some_and(is_outside)
            }
        }
    }

    /// Judges a path at which the view has nothing by the rules alone. A refusal for any other
    /// cause would tell the caller that a marked or renamed note is there.
    pub(crate) fn forbids_change_by_name(&self, path: &VaultPath, is_folder: bool) -> bool {
        self.forbids_change(path, is_folder)
            && Self {
                restrictions: self.restrictions.without_facts(),
                ..self.clone()
            }
            .forbids_change(path, is_folder)
    }

    pub(crate) fn restrictions(&self) -> &Restrictions {
        &self.restrictions
    }

    pub(crate) fn rules(&self) -> &Arc<Rules> {
        self.restrictions.rules()
    }

    pub(crate) fn source(&self) -> &VaultSource {
        &self.source
    }

    pub(crate) fn is_memory_off(&self) -> bool {
        self.source.is_memory_off()
    }

    fn hides_from_all(&self, path: &VaultPath, is_folder: bool) -> bool {
        if path.is_rule_file() {
            return !matches!(self.sight, Sight::History | Sight::Everything);
        }
        match self.sight {
            Sight::Usual => self.restrictions.hides(path, is_folder),
            Sight::WithExcluded => self.restrictions.is_private(path, is_folder),
            Sight::History => self.restrictions.hides_by_name(path, is_folder),
            Sight::Unfiltered | Sight::Everything => false,
        }
    }

    /// [`Self::hides`] for an entry of a folder that is known to be visible.
    fn hides_entry(&self, path: &VaultPath, is_folder: bool) -> bool {
        if self.sight != Sight::Usual || path.is_rule_file() {
            return self.hides(path, is_folder);
        }
        self.restrictions.hides_entry(path, is_folder) || self.hides_from_caller(path, is_folder)
    }

    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    pub fn trash(&self) -> Trash<'_> {
        Trash::of(self)
    }

    /// A folder that a share may not show, since nothing in it is visible yet. A new file may still
    /// go there.
    pub(crate) fn folder_on_the_way(&self, path: &VaultPath) -> Result<Option<VaultPath>> {
        let Some(_) = self.share else { return Ok(None) };
        Ok(Self {
            share: None,
            ..self.clone()
        }
        .locate(path)?
        .filter(Entry::is_folder)
        .map(|entry| entry.path))
    }

    /// Invisible entries too, so that a new name is checked against them.
    pub(crate) fn all_names(&self, folder: &VaultPath) -> io::Result<Vec<String>> {
        self.root.folder(folder.as_str())?.names()
    }
}
