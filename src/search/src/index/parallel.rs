//! Working through many files on all cores.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::catalog::Id;

/// Fewer files than this aren't worth a second thread.
pub const PARALLEL_FILES: usize = 2 * FILES_PER_THREAD;
const FILES_PER_THREAD: usize = 64;
const MOST_THREADS: usize = 16;

/// What `work` makes of each of `ids`, in no order.
pub fn in_parallel<T: Send>(
    ids: impl Iterator<Item = Id>,
    work: impl Fn(Id) -> Option<T> + Sync,
) -> Vec<(Id, T)> {
    let ids: Vec<_> = ids.collect();
    let next = AtomicUsize::new(0);
    let take_a_share = || {
        let mut results = Vec::new();
        while let Some(&id) = ids.get(next.fetch_add(1, Relaxed)) {
            if let Some(result) = work(id) {
                results.push((id, result));
            }
        }
        results
    };
    std::thread::scope(|scope| {
        let mut helpers = Vec::new();
        for _ in 1..thread_count(ids.len()) {
            // If a thread can't be started, the others do its share.
            if let Ok(helper) = std::thread::Builder::new().spawn_scoped(scope, take_a_share) {
                helpers.push(helper);
            }
        }
        let mut results = take_a_share();
        for helper in helpers {
            match helper.join() {
                Ok(share) => results.extend(share),
                Err(panic) => std::panic::resume_unwind(panic),
            }
        }
        results
    })
}

/// The ids that pass `test`, in no order.
pub fn filter_in_parallel(
    ids: impl Iterator<Item = Id>,
    test: impl Fn(Id) -> bool + Sync,
) -> Vec<Id> {
    let passed = in_parallel(ids, |id| test(id).then_some(()));
    passed.into_iter().map(|(id, ())| id).collect()
}

fn thread_count(files: usize) -> usize {
    let wanted = (files / FILES_PER_THREAD).min(MOST_THREADS);
    if wanted <= 1 {
        return 1;
    }
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    cores.min(wanted)
}
