//! The backlinks of all files at once, from one pass over all links.

use std::sync::Arc;

use fixedbitset::FixedBitSet;
use parking_lot::Mutex;

/// One table serves the user, and a few more serve assistants that see less.
const MOST_KEPT: usize = 4;

pub struct Backlinks {
    /// The files among which the links were resolved.
    visible: FixedBitSet,
    /// For each target's id, the files that link to it. Each file is listed once, by path.
    sources: Vec<Box<[u32]>>,
}

/// Belongs to one state of the catalog, so a copy that is about to change starts empty.
#[derive(Default)]
pub struct KeptBacklinks(Mutex<Vec<Arc<Backlinks>>>);

impl Backlinks {
    /// `targets` has what each file links to, by its id. `in_order` has the visible files by path.
    pub fn new(
        visible: FixedBitSet,
        targets: &[Vec<usize>],
        in_order: impl IntoIterator<Item = usize>,
    ) -> Self {
        let mut sources = vec![Vec::new(); targets.len()];
        for source in in_order {
            for &target in &targets[source] {
                sources[target].push(source as u32);
            }
        }
        Self {
            visible,
            sources: sources.into_iter().map(Vec::into_boxed_slice).collect(),
        }
    }

    pub fn to(&self, target: usize) -> impl ExactSizeIterator<Item = usize> {
        let sources: &[u32] = match self.sources.get(target) {
            Some(sources) => sources,
            None => &[],
        };
        sources.iter().map(|&source| source as usize)
    }
}

impl KeptBacklinks {
    pub fn among(&self, visible: &FixedBitSet) -> Option<Arc<Backlinks>> {
        self.0
            .lock()
            .iter()
            .find(|kept| kept.visible == *visible)
            .cloned()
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
