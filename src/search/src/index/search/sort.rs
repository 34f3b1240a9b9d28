//! A search's `sort`.

use std::cmp::Ordering;

use protocol::{Error, NaturalKey, Result};

use crate::index::catalog::{File, Id, IdSet};
use crate::index::content::Label;
use crate::index::lookup::Lookup;
use crate::query::{Comparable, searched_name};
use crate::text::{fold, folds_to};

#[derive(Debug, Clone)]
pub struct Sort {
    key: SortKey,
    falling: bool,
}

#[derive(Debug, Clone)]
enum SortKey {
    Modified,
    Created,
    Name,
    Property(String),
}

impl Sort {
    pub const NEWEST_FIRST: Self = Self {
        key: SortKey::Modified,
        falling: true,
    };

    /// `[created]` means the property of that name. The names that a base has for a file's times
    /// work too.
    pub fn parse(text: &str) -> Result<Self> {
        let text = text.trim();
        let falling = text.starts_with('-');
        let name = text.strip_prefix('-').unwrap_or(text).trim();
        let key = match name.to_ascii_lowercase().as_str() {
            "" => {
                return Err(Error::invalid(
                    "\"sort\" must be modified, created, name or a property, like -rating.",
                ));
            }
            "modified" | "file.mtime" => SortKey::Modified,
            "created" | "file.ctime" => SortKey::Created,
            "name" | "file.name" => SortKey::Name,
            _ => {
                let in_brackets = name
                    .strip_prefix('[')
                    .and_then(|rest| rest.strip_suffix(']'));
                SortKey::Property(in_brackets.unwrap_or(name).to_owned())
            }
        };
        Ok(Self { key, falling })
    }

    pub(super) fn property(&self) -> Option<&str> {
        if let SortKey::Property(name) = &self.key {
            Some(name)
        } else {
            None
        }
    }

    /// The order among `files`. Files without the property come last in both directions.
    pub(super) fn order<'a>(
        &'a self,
        lookup: &'a Lookup<'a>,
        files: &IdSet,
    ) -> impl Fn(Id, Id) -> Ordering + use<'a> {
        let values = self.values(lookup, files);
        let catalog = &lookup.catalog;
        let turned = |order: Ordering| if self.falling { order.reverse() } else { order };
        move |a, b| {
            let by_time =
                |time: fn(&File) -> u64| catalog.file(a).map(time).cmp(&catalog.file(b).map(time));
            match self.key {
                SortKey::Modified => turned(by_time(|file| file.modified)),
                SortKey::Created => turned(by_time(|file| file.created)),
                _ => match (&values[a], &values[b]) {
                    (Some(a), Some(b)) => turned(a.partial_cmp(b).unwrap_or(Ordering::Equal)),
                    (a, b) => a.is_none().cmp(&b.is_none()),
                },
            }
        }
    }

    /// The value that each file sorts by, by its id. Sorting by time needs no values.
    fn values(&self, lookup: &Lookup<'_>, files: &IdSet) -> Vec<Option<Comparable>> {
        let mut values = Vec::new();
        match &self.key {
            SortKey::Modified | SortKey::Created => {}
            SortKey::Name => {
                values.resize(lookup.catalog.id_count(), None);
                for id in files.ones() {
                    if let Some(path) = lookup.catalog.path(id) {
                        values[id] = Some(Comparable::Text(NaturalKey::of(searched_name(path))));
                    }
                }
            }
            SortKey::Property(name) => {
                values.resize(lookup.catalog.id_count(), None);
                let name = fold(name);
                let candidates = lookup.candidates(Label::Property, &[&name]);
                for id in candidates.intersection(files) {
                    let value = lookup.property(id, |other| folds_to(other, &name));
                    values[id] = value.as_ref().and_then(Comparable::of);
                }
            }
        }
        values
    }
}
