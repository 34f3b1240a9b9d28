//! The backlinks of all files at once, from one pass over all links.

use std::sync::Arc;

use parking_lot::Mutex;

use super::catalog::{Id, IdSet};
use super::lookup::Lookup;
use super::parallel::in_parallel;

/// One for the user, and a few for assistants that see less.
const MOST_KEPT: usize = 4;

pub struct Backlinks {
    /// The files among which the links were resolved.
    visible: IdSet,
    /// By target: the files that link to it, each once, by path.
    sources: Vec<Box<[u32]>>,
}

/// Belongs to one state of the catalog, so a copy that is about to change starts empty.
#[derive(Default)]
pub struct KeptBacklinks(Mutex<Vec<Arc<Backlinks>>>);

impl Backlinks {
    pub fn of(view: &Lookup<'_>) -> Self {
        let catalog = &view.catalog;
        let targets_of = |id| {
            let source = catalog.path(id)?;
            let mut targets: Vec<Id> = view.facts(id, |facts| {
                // A link into its own note, such as `[[#Heading]]`, is no backlink.
                let links = facts.links.iter().filter(|link| !link.target.is_empty());
                links.filter_map(|link| catalog.resolve(&link.target, source)).collect()
            })?;
            targets.sort_unstable();
            targets.dedup();
            Some(targets)
        };
        let mut targets = vec![Vec::new(); catalog.id_count()];
        for (id, own) in in_parallel(catalog.files.ones(), targets_of) {
            targets[id] = own;
        }
        let mut sources = vec![Vec::new(); catalog.id_count()];
        for source in catalog.by_path(&catalog.files) {
            for &target in &targets[source] {
                sources[target].push(source as u32);
            }
        }
        Self { visible: catalog.files.clone(), sources: sources.into_iter().map(Vec::into_boxed_slice).collect() }
    }

    pub fn to(&self, target: Id) -> impl ExactSizeIterator<Item = Id> {
        let sources: &[u32] = self.sources.get(target).map_or(&[], |sources| sources);
        sources.iter().map(|&source| source as Id)
    }
}

impl KeptBacklinks {
    pub fn among(&self, visible: &IdSet) -> Option<Arc<Backlinks>> {
        self.0.lock().iter().find(|kept| kept.visible == *visible).cloned()
    }

    pub fn keep(&self, backlinks: Arc<Backlinks>) {
        let mut kept = self.0.lock();
        kept.insert(0, backlinks);
        kept.truncate(MOST_KEPT);
    }

    pub fn clear(&mut self) {
        self.0.get_mut().clear();
    }
}

impl Clone for KeptBacklinks {
    fn clone(&self) -> Self {
        Self::default()
    }
}
