//! The files that a move or a rename may have to rewrite.

use std::collections::{HashMap, HashSet};

use notes::Resolver;
use protocol::VaultPath;

use super::catalog::IdSet;
use super::content::Label;
use super::lookup::Lookup;
use super::parallel::filter_in_parallel;
use super::visible::VisibleCatalog;

/// The links of a file with one of these labels aren't all known.
const UNSURE: [Label; 2] = [Label::Cut, Label::NotUtf8];

/// The visible files at one moment, and the files among them that may refer to what is changed.
pub struct Referrers {
    /// Notes, canvases and bases, by path.
    pub candidates: Vec<VaultPath>,
    catalog: VisibleCatalog,
}

impl Referrers {
    pub(super) fn of(lookup: &Lookup<'_>, keys: &[&str]) -> Self {
        let mut sources = lookup.labelled(Label::Link, keys);
        let mut labels: Vec<_> = keys.iter().map(|key| Label::Link.with(key)).collect();
        for unsure in UNSURE {
            sources.union_with(&lookup.labelled(unsure, &[""]));
            labels.push(unsure.with(""));
        }
        let may_refer = |id| match lookup.parse(id) {
            Some(parsed) => labels.iter().any(|label| parsed.labels.contains(label)),
            None => true,
        };
        sources.extend(filter_in_parallel(
            lookup.catalog.unindexed.ones(),
            may_refer,
        ));
        Self::among(lookup, &sources)
    }

    /// The notes that may have a `wanted` tag, and the tags of all notes.
    pub(super) fn of_tags(
        lookup: &Lookup<'_>,
        wanted: impl Fn(&str) -> bool,
    ) -> (Self, HashSet<String>) {
        let notes = lookup.notes_under(&VaultPath::root());
        let mut sources = lookup.catalog.no_ids();
        // Whether each tag is wanted, so that `wanted` is asked only once about a tag.
        let mut tags = HashMap::<String, bool>::new();
        let take_tag = |tag: &str, id| {
            let is_wanted = match tags.get(tag) {
                Some(&is_wanted) => is_wanted,
                None => *tags.entry(tag.to_owned()).or_insert(wanted(tag)),
            };
            if is_wanted {
                sources.insert(id);
            }
        };
        lookup.each_label(Label::Tag, &notes, |_| true, take_tag);
        for unsure in UNSURE {
            lookup.each_label(unsure, &notes, |_| true, |_, id| sources.insert(id));
        }
        (Self::among(lookup, &sources), tags.into_keys().collect())
    }

    fn among(lookup: &Lookup<'_>, sources: &IdSet) -> Self {
        let candidates = lookup
            .catalog
            .by_path(sources)
            .filter_map(|id| lookup.catalog.path(id).cloned())
            .collect();
        Self {
            candidates,
            catalog: lookup.catalog.clone(),
        }
    }

    /// The folders and files that the system failed to show. They may hold more referrers.
    pub fn unlisted(&self) -> impl Iterator<Item = &VaultPath> {
        self.catalog.unlisted()
    }

    pub fn resolver(&self) -> &Resolver {
        self.catalog.resolver()
    }
}
