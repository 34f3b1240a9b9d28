//! The vault as one caller sees it. Whatever is invisible is absent here.

mod digest;
mod files;
mod hidden_trash;
mod listing;
mod source;
mod trash;
mod verify;

use std::io;
use std::ops::Deref;
use std::sync::Arc;

pub use disk::Digest;
use disk::{Folder, Kind, Stamp};
pub use files::VisibleFile;
use protocol::{Mistake, Result, VaultPath};
pub use source::{VaultOptions, VaultSource};
pub use trash::Trash;

use crate::diagnosis::diagnose;
use crate::inventory::Inventory;
use crate::rules::{Rules, Share};

/// The open vault, for commits and the index. As a [`View`], it shows what the rules show to everyone.
#[derive(Debug)]
pub struct Vault(View);

/// All that a reader or planner gets of the vault, with the rules as they were at the call's start.
#[derive(Debug, Clone)]
pub struct View {
    root: Arc<Folder>,
    id: String,
    rules: Arc<Rules>,
    share: Option<Arc<Share>>,
    sight: Sight,
    warnings: Vec<String>,
    source: VaultSource,
}

/// How much of what the rules hide a view shows all the same.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Sight {
    Usual,
    WithExcluded,
    Unfiltered,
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
    /// What an assistant with this share sees.
    pub fn view(&self, share: Option<Arc<Share>>) -> View {
        View { share, ..self.0.clone() }
    }

    /// The rules that bind everyone.
    pub fn rules(&self) -> &Arc<Rules> {
        &self.0.rules
    }

    /// For the user alone, since it tells what is hidden.
    pub fn mistakes(&self) -> Vec<Mistake> {
        diagnose(&self.0.root, &self.0.rules, self.0.source.location())
    }

    /// The same in short, and quickly.
    pub fn mistake_warnings(&self) -> Vec<String> {
        self.0.source.mistake_warnings().of(&self.0.root, &self.0.rules)
    }

    /// The handle itself, which no rule filters: for commits and for watches.
    pub fn root(&self) -> &Folder {
        &self.0.root
    }
}

impl Deref for Vault {
    type Target = View;

    fn deref(&self) -> &View {
        &self.0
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

    /// By the path alone. A folder that may lead to something visible is not hidden by this, yet may be absent.
    pub fn hides(&self, path: &VaultPath, is_folder: bool) -> bool {
        let is_outside =
            |share: &Arc<Share>| !(share.shows(path, is_folder) || (is_folder && share.may_show_below(path)));
        self.hides_from_all(path, is_folder) || self.share.as_ref().is_some_and(is_outside)
    }

    fn hides_from_all(&self, path: &VaultPath, is_folder: bool) -> bool {
        match self.sight {
            Sight::Usual => self.rules.hides(path, is_folder),
            Sight::WithExcluded => self.rules.ignores(path, is_folder),
            Sight::Unfiltered => false,
        }
    }

    /// Shows all that isn't private, also what is excluded or outside the share. Nothing that only this view shows may
    /// reach the caller.
    pub fn with_excluded(&self) -> Self {
        Self { share: None, sight: Sight::WithExcluded, ..self.clone() }
    }

    /// Shows private files too, and still lets nothing change them. Only the user may learn what it shows.
    pub fn unfiltered(&self) -> Self {
        Self { share: None, sight: Sight::Unfiltered, ..self.clone() }
    }

    pub fn is_private(&self, path: &VaultPath) -> bool {
        self.rules.ignores(path, false)
    }

    /// The files that are hidden from everyone, and so are not in the index. No assistant may learn of them.
    pub fn hidden_files(&self) -> Vec<VaultPath> {
        let paths = Inventory::take(&self.root, usize::MAX).paths.into_iter();
        paths.filter(|(path, is_folder)| !is_folder && self.rules.hides(path, false)).map(|(path, _)| path).collect()
    }

    pub fn forbids_change(&self, path: &VaultPath, is_folder: bool) -> bool {
        self.hides_from_all(path, is_folder)
            || self.rules.ignores(path, is_folder)
            || self.rules.protects(path, is_folder)
            || self.share.as_ref().is_some_and(|share| !share.lets_change(path, is_folder))
    }

    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    pub fn trash(&self) -> Trash<'_> {
        Trash::of(self)
    }

    /// A folder that a share may not show, since nothing in it is visible yet. A new file may still go there.
    pub(crate) fn folder_on_the_way(&self, path: &VaultPath) -> Result<Option<VaultPath>> {
        let Some(_) = self.share else { return Ok(None) };
        Ok(Self { share: None, ..self.clone() }.locate(path)?.filter(Entry::is_folder).map(|entry| entry.path))
    }

    /// Invisible entries too, so that a new name is checked against them.
    pub(crate) fn all_names(&self, folder: &VaultPath) -> io::Result<Vec<String>> {
        self.root.folder(folder.as_str())?.names()
    }
}
