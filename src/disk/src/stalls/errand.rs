//! Work at a folder for a caller that must go on without it if the disk is silent.

use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::Site;

/// After this, the disk is probed. Work that is only slow is waited for.
const USUAL_TIME: Duration = Duration::from_millis(200);
/// How long to wait for a disk that answers probes but doesn't finish the work.
const LONGEST_TIME: Duration = Duration::from_secs(10);
const MOST_ERRANDS: usize = 64;

/// When each errand that is under way began, oldest first.
#[derive(Debug, Default)]
pub(super) struct Errands(Mutex<Vec<Instant>>);

/// Counts as under way until it is dropped.
struct Errand {
    site: Arc<Site>,
    began: Instant,
}

/// Does `work` on a thread of its own. `None` if the disk at `location` is silent. The work may
/// then still be done later.
pub fn unless_stalled<T: Send + 'static>(
    location: &Path,
    work: impl FnOnce() -> T + Send + 'static,
) -> Option<T> {
    let site = Site::at(location);
    if !site.silence().is_zero() && !site.is_answering() {
        return None;
    }
    let errand = Errand::begin(&site)?;
    let began = errand.began;
    let (sender, receiver) = mpsc::channel();
    let run = move || {
        let value = work();
        drop(errand);
        let _ = sender.send(value);
    };
    std::thread::Builder::new()
        .name("errand".to_owned())
        .spawn(run)
        .ok()?;
    loop {
        match receiver.recv_timeout(USUAL_TIME) {
            Err(RecvTimeoutError::Timeout)
                if began.elapsed() < LONGEST_TIME && site.is_answering() => {}
            received => return received.ok(),
        }
    }
}

impl Errand {
    fn begin(site: &Arc<Site>) -> Option<Self> {
        let mut under_way = site.errands.0.lock();
        let is_one_overdue = under_way
            .first()
            .is_some_and(|oldest| oldest.elapsed() >= LONGEST_TIME);
        if is_one_overdue || under_way.len() >= MOST_ERRANDS {
            return None;
        }
        let began = Instant::now();
        under_way.push(began);
        Some(Self {
            site: site.clone(),
            began,
        })
    }
}

impl Drop for Errand {
    fn drop(&mut self) {
        let mut under_way = self.site.errands.0.lock();
        if let Some(position) = under_way.iter().position(|began| *began == self.began) {
            under_way.remove(position);
        }
    }
}
