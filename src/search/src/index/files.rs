//! The visible files as a table, for a caller that brings its own query: a base.

use std::cell::{Cell, OnceCell};
use std::sync::Arc;

use jiff::Timestamp;
use protocol::VaultPath;
use serde_json::{Map, Value};

use super::backlinks::Backlinks;
use super::catalog::Id;
use super::content::LinkFact;
use super::links::links_to;
use super::lookup::Lookup;
use crate::text::{fold, folds_to};

/// The backlinks of this many files, such as `this`, are looked up one by one. For more, one pass
/// over all links is cheaper.
const FEW_FILES: usize = 4;

/// An id holds for the length of one call. Ids reveal the vault's history, so never order by them.
pub type FileId = Id;

/// Files of every kind. Only notes have properties and tags, and only notes and canvases have
/// links.
pub struct Files<'a> {
    lookup: &'a Lookup<'a>,
    backlinks: OnceCell<Arc<Backlinks>>,
    asked_for_backlinks: Cell<usize>,
}

pub struct FileInfo<'a> {
    pub path: &'a VaultPath,
    pub bytes: u64,
    pub modified: Timestamp,
    /// The same as `modified` where the file system keeps no birth time.
    pub created: Timestamp,
}

pub struct FileLink {
    /// The whole link as written. That of an embed starts with `!`.
    pub text: String,
    /// The path in it, decoded, without `#` and what follows.
    pub target: String,
}

impl<'a> Files<'a> {
    pub(super) fn new(lookup: &'a Lookup<'a>) -> Self {
        let backlinks = lookup
            .kept_backlinks()
            .map(OnceCell::from)
            .unwrap_or_default();
        Self {
            lookup,
            backlinks,
            asked_for_backlinks: Cell::new(0),
        }
    }

    /// Leaves only the frontmatter's properties, as Obsidian does. It must come before any look at
    /// a note's properties.
    pub fn leave_out_inline_fields(&self) {
        self.lookup.leave_out_inline_fields();
    }

    pub fn counts_inline_fields(&self) -> bool {
        self.lookup.counts_inline_fields()
    }

    /// By path.
    pub fn ids(&self) -> impl Iterator<Item = FileId> + use<'a> {
        self.lookup.catalog.under(&VaultPath::root())
    }

    /// `path` is spelled as on disk.
    pub fn id(&self, path: &VaultPath) -> Option<FileId> {
        self.lookup.catalog.id(path)
    }

    pub fn info(&self, id: FileId) -> Option<FileInfo<'a>> {
        let file = self.lookup.catalog.file(id)?;
        let time =
            |nanoseconds: u64| Timestamp::from_nanosecond(nanoseconds.into()).unwrap_or_default();
        Some(FileInfo {
            path: &file.path,
            bytes: file.bytes,
            modified: time(file.modified),
            created: time(file.created),
        })
    }

    /// The property with just this name, or else a property whose name differs in letter case.
    pub fn property(&self, id: FileId, name: &str) -> Option<Value> {
        let alike = || {
            let folded = fold(name);
            self.lookup.property(id, |other| folds_to(other, &folded))
        };
        self.lookup
            .property(id, |other| other == name)
            .or_else(alike)
    }

    pub fn is_property_used(&self, name: &str) -> bool {
        self.lookup
            .is_property_used(name, &self.lookup.catalog.notes)
    }

    /// In the order written.
    pub fn properties(&self, id: FileId) -> Map<String, Value> {
        let mut properties = Map::new();
        self.lookup.metadata(id, |metadata| {
            for property in &metadata.properties {
                properties.insert(property.name.to_string(), property.value());
            }
        });
        properties
    }

    /// Each once, as the note first spells it, without `#`. Those of the frontmatter come first.
    pub fn tags(&self, id: FileId) -> Vec<String> {
        self.lookup
            .metadata(id, |metadata| {
                metadata.tags.iter().map(ToString::to_string).collect()
            })
            .unwrap_or_default()
    }

    /// In the order of the text, embeds too. Unlike properties and tags, they are read from the
    /// index's files.
    pub fn links(&self, id: FileId) -> Vec<FileLink> {
        let link = |link: LinkFact<'_>| FileLink {
            text: link.text.into_owned(),
            target: link.target.into_owned(),
        };
        self.lookup
            .facts(id, |facts| facts.links.into_iter().map(link).collect())
            .unwrap_or_default()
    }

    /// The files that link to this one, each once, by path.
    pub fn backlinks(&self, id: FileId) -> Vec<FileId> {
        match self.all_backlinks() {
            Some(all) => all.to(id).collect(),
            None => self.look_up_backlinks(id),
        }
    }

    pub fn backlink_count(&self, id: FileId) -> usize {
        match self.all_backlinks() {
            Some(all) => all.to(id).len(),
            None => self.look_up_backlinks(id).len(),
        }
    }

    /// `None` while only a few files have been asked about.
    fn all_backlinks(&self) -> Option<&Arc<Backlinks>> {
        self.asked_for_backlinks.update(|count| count + 1);
        if self.asked_for_backlinks.get() <= FEW_FILES {
            return self.backlinks.get();
        }
        Some(self.backlinks.get_or_init(|| self.lookup.all_backlinks()))
    }

    fn look_up_backlinks(&self, id: FileId) -> Vec<FileId> {
        let Some(path) = self.lookup.catalog.path(id) else {
            return Vec::new();
        };
        let links = links_to(self.lookup, path);
        let mut sources: Vec<_> = links.filter_map(|link| self.id(&link.source)).collect();
        sources.dedup();
        sources
    }

    /// The file that a link's `target` means in the file `source`.
    pub fn resolve(&self, target: &str, source: &VaultPath) -> Option<FileId> {
        self.lookup.catalog.resolve(target, source)
    }

    /// Ask this of each file that a reply names. After a no, the whole question is asked again of a
    /// swept catalog.
    pub fn is_still_visible(&self, id: FileId) -> bool {
        self.lookup
            .catalog
            .path(id)
            .is_some_and(|path| self.lookup.is_still_visible(path))
    }
}
