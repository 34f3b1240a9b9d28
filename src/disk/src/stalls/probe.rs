//! Finding out whether a folder's disk answers, with one thread however many want to know.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};
use protocol::Result;

use super::{Site, not_answering};
use crate::Folder;

/// How long a caller waits if it can do without the folder.
const PATIENCE: Duration = Duration::from_secs(2);

#[derive(Debug, Default)]
pub(super) struct Probe {
    /// When the probe that is under way began.
    began: Mutex<Option<Instant>>,
    answered: Condvar,
}

/// `Busy` if the disk is silent. An error from it is an answer too.
pub fn check_answering(location: &Path) -> Result<()> {
    if Site::at(location).is_answering() {
        Ok(())
    } else {
        Err(not_answering())
    }
}

impl Site {
    pub(super) fn is_answering(self: &Arc<Self>) -> bool {
        let Some(own) = self.send_probe() else {
            return true;
        };
        let mut began = self.probe.began.lock();
        self.probe.answered.wait_while_until(
            &mut began,
            |began| *began == Some(own),
            own + PATIENCE,
        );
        *began != Some(own)
    }

    /// For how long a probe has been without an answer.
    pub(super) fn silence(&self) -> Duration {
        self.probe
            .began
            .lock()
            .map_or(Duration::ZERO, |began| began.elapsed())
    }

    /// Starts a probe, unless one is under way, and doesn't block. Returns when the current probe
    /// began, or `None` if no thread could be started.
    pub(super) fn send_probe(self: &Arc<Self>) -> Option<Instant> {
        let mut began = self.probe.began.lock();
        if began.is_none() {
            let site = self.clone();
            std::thread::Builder::new()
                .name("probe".to_owned())
                .spawn(move || site.run_probe())
                .ok()?;
            *began = Some(Instant::now());
        }
        *began
    }

    fn run_probe(&self) {
        // The kernel may open the folder from its cache, but it asks the disk for the free space.
        let _ = Folder::open_root(&self.location).map(|folder| rustix::fs::fstatvfs(&folder));
        *self.probe.began.lock() = None;
        self.probe.answered.notify_all();
    }
}
