//! Keeping a disk that has stopped answering, such as a lost network share, from holding up
//! anything else.
//!
//! A system call that waits for such a disk can't be ended. So the number of threads that one
//! folder may hold is bounded, and whoever waits for them can give up.

mod errand;
mod probe;
mod visit;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use errand::unless_stalled;
use parking_lot::Mutex;
pub use probe::check_answering;
use protocol::{Error, ErrorKind, Fact, Hint};
pub use visit::{MOST_CALLS_AT_A_FOLDER, Visit, begin_change, take_turn};

/// A thread that hangs outlives every owner, so these belong to the process.
static SITES: Mutex<BTreeMap<PathBuf, Arc<Site>>> = Mutex::new(BTreeMap::new());

/// What is under way at one folder.
#[derive(Debug, Default)]
struct Site {
    location: PathBuf,
    probe: probe::Probe,
    errands: errand::Errands,
    turns: visit::Turns,
}

impl Site {
    fn at(location: &Path) -> Arc<Self> {
        let mut sites = SITES.lock();
        if let Some(site) = sites.get(location) {
            return site.clone();
        }
        sites.retain(|_, site| Arc::strong_count(site) > 1);
        let site = Arc::new(Self {
            location: location.to_owned(),
            ..Self::default()
        });
        sites.insert(location.to_owned(), site.clone());
        site
    }
}

fn not_answering() -> Error {
    ErrorKind::Busy.of(Fact::DiskSilent).hint(Hint::WaitForDisk)
}
