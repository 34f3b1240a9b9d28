//! The index, as the files that a base is evaluated over.

use std::cell::RefCell;
use std::collections::HashMap;

use bases::{FileId, FileLink, FileStats, PropertyType};
use notes::PropertyTypes;
use protocol::VaultPath;
use serde_json::{Map, Value};

pub struct Indexed<'a> {
    files: &'a search::Files<'a>,
    types: &'a PropertyTypes,
    /// Each row asks for the same few properties.
    known_types: RefCell<HashMap<String, Option<PropertyType>>>,
}

impl<'a> Indexed<'a> {
    pub fn new(files: &'a search::Files<'a>, types: &'a PropertyTypes) -> Self {
        Self {
            files,
            types,
            known_types: RefCell::default(),
        }
    }
}

impl bases::Files for Indexed<'_> {
    fn all(&self) -> Vec<FileId> {
        self.files.ids().collect()
    }

    fn path(&self, file: FileId) -> Option<&VaultPath> {
        self.files.info(file).map(|info| info.path)
    }

    fn stats(&self, file: FileId) -> Option<FileStats> {
        self.files.info(file).map(|info| FileStats {
            bytes: info.bytes,
            created: info.created,
            modified: info.modified,
        })
    }

    fn property(&self, file: FileId, name: &str) -> Option<Value> {
        self.files.property(file, name)
    }

    fn properties(&self, file: FileId) -> Map<String, Value> {
        self.files.properties(file)
    }

    fn is_property_used(&self, name: &str) -> bool {
        self.files.is_property_used(name)
    }

    fn has_inline_fields(&self) -> bool {
        self.files.counts_inline_fields()
    }

    fn property_type(&self, name: &str) -> Option<PropertyType> {
        let mut known = self.known_types.borrow_mut();
        if let Some(kind) = known.get(name) {
            return *kind;
        }
        let kind = self.types.of(name).and_then(|kind| kind.parse().ok());
        known.insert(name.to_owned(), kind);
        kind
    }

    fn tags(&self, file: FileId) -> Vec<String> {
        self.files.tags(file)
    }

    fn links(&self, file: FileId) -> Vec<FileLink> {
        self.files
            .links(file)
            .into_iter()
            .map(|link| FileLink {
                written: link.text,
                target: link.target,
            })
            .collect()
    }

    fn backlinks(&self, file: FileId) -> Vec<FileId> {
        self.files.backlinks(file)
    }

    fn backlink_count(&self, file: FileId) -> usize {
        self.files.backlink_count(file)
    }

    fn resolve(&self, target: &str, source: Option<FileId>) -> Option<FileId> {
        let root = VaultPath::root();
        let source = source.and_then(|source| self.path(source));
        self.files.resolve(target, source.unwrap_or(&root))
    }

    fn is_still_visible(&self, file: FileId) -> bool {
        self.files.is_still_visible(file)
    }
}
