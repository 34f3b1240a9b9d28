//! The files that a move or a rename may have to rewrite.

use std::collections::{HashMap, HashSet};

use notes::Resolver;
use protocol::VaultPath;

use super::catalog::IdSet;
use super::content::Label;
use super::lookup::Lookup;
use super::parallel::in_parallel;
use super::visible::VisibleCatalog;

/// The links of a file with one of these labels aren't all known.
const UNSURE: [Label; 2] = [Label::Cut, Label::NotUtf8];

/// The visible files at one moment, and those that may link to some of them.
pub struct Referrers {
    /// Notes, canvases and bases, by path.
    pub candidates: Vec<VaultPath>,
    catalog: VisibleCatalog,
}

impl Referrers {
    pub(super) fn of(view: &Lookup<'_>, keys: &[&str]) -> Self {
        let mut sources = view.labelled(Label::Link, keys);
        UNSURE
            .iter()
            .for_each(|&label| sources.union_with(&view.labelled(label, &[""])));
        let labels: Vec<_> = keys
            .iter()
            .map(|key| Label::Link.with(key))
            .chain(UNSURE.map(|it| it.with("")))
            .collect();
        let may_hold_one = |id| {
            view.parse(id)
                .is_none_or(|parsed| labels.iter().any(|label| parsed.labels.contains(label)))
        };
        let unindexed = in_parallel(view.catalog.unindexed.ones(), |id| {
            may_hold_one(id).then_some(())
        });
        sources.extend(unindexed.into_iter().map(|(id, ())| id));
        Self::among(view, &sources)
    }

    /// The notes that may have a `wanted` tag, and the tags of all notes.
    pub(super) fn of_tags(
        view: &Lookup<'_>,
        wanted: impl Fn(&str) -> bool,
    ) -> (Self, HashSet<String>) {
        let notes = view.notes_under(&VaultPath::root());
        let mut sources = view.catalog.no_ids();
        let mut tags = HashMap::new();
        view.each_label(
            Label::Tag,
            &notes,
            |_| true,
            |tag, id| {
                let is_wanted = tags
                    .get(tag)
                    .copied()
                    .unwrap_or_else(|| *tags.entry(tag.to_owned()).or_insert(wanted(tag)));
                sources.extend(is_wanted.then_some(id));
            },
        );
        UNSURE.iter().for_each(|&label| {
            view.each_label(label, &notes, |_| true, |_, id| sources.insert(id))
        });
        (Self::among(view, &sources), tags.into_keys().collect())
    }

    fn among(view: &Lookup<'_>, sources: &IdSet) -> Self {
        let candidates = view
            .catalog
            .by_path(sources)
            .filter_map(|id| view.catalog.path(id).cloned())
            .collect();
        Self {
            candidates,
            catalog: view.catalog.clone(),
        }
    }

    /// Where there may be more.
    pub fn unlisted(&self) -> impl Iterator<Item = &VaultPath> {
        self.catalog.unlisted()
    }

    pub fn resolver(&self) -> &Resolver {
        self.catalog.resolver()
    }
}
