//! Which of the catalog's files each assistant sees. One index serves them all, at two bits a file
//! for each.

use fixedbitset::FixedBitSet;
use parking_lot::Mutex;
use protocol::Revision;

/// Past this many profiles, the mask that was used longest ago is dropped.
const MOST_MASKS: usize = 64;

/// The most recently used mask is last.
#[derive(Default)]
pub struct Masks(Mutex<Vec<Mask>>);

#[derive(Clone)]
struct Mask {
    fingerprint: Revision,
    /// The ids that have been tested, so that a change to the vault costs only the new files'
    /// tests.
    tested: FixedBitSet,
    shown: FixedBitSet,
}

impl Masks {
    /// The files that `shows` accepts. Calls with the same fingerprint must pass the same test.
    pub fn shown(
        &self,
        fingerprint: Revision,
        files: &FixedBitSet,
        shows: impl Fn(usize) -> bool,
    ) -> FixedBitSet {
        let known = self
            .0
            .lock()
            .iter()
            .find(|mask| mask.fingerprint == fingerprint)
            .cloned();
        let mut mask = known.unwrap_or(Mask {
            fingerprint,
            tested: FixedBitSet::new(),
            shown: FixedBitSet::new(),
        });
        let mut untested = files.clone();
        untested.difference_with(&mask.tested);
        mask.shown.grow(files.len());
        mask.shown.extend(untested.ones().filter(|&id| shows(id)));
        mask.tested.union_with(files);

        let shown = mask.shown.clone();
        let mut masks = self.0.lock();
        masks.retain(|other| other.fingerprint != fingerprint);
        if masks.len() >= MOST_MASKS {
            masks.remove(0);
        }
        masks.push(mask);
        shown
    }

    /// Call this when a file goes, because its id may come to stand for another file.
    pub fn forget(&mut self, id: usize) {
        for mask in self.0.get_mut() {
            if mask.tested.contains(id) {
                mask.tested.remove(id);
                mask.shown.remove(id);
            }
        }
    }
}

impl Clone for Masks {
    fn clone(&self) -> Self {
        Self(Mutex::new(self.0.lock().clone()))
    }
}
