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
    let share = || {
        let own = std::iter::from_fn(|| ids.get(next.fetch_add(1, Relaxed)).copied());
        own.filter_map(|id| Some((id, work(id)?)))
            .collect::<Vec<_>>()
    };
    let wanted = (ids.len() / FILES_PER_THREAD).min(MOST_THREADS);
    let threads = if wanted > 1 {
        std::thread::available_parallelism()
            .map_or(1, usize::from)
            .min(wanted)
    } else {
        1
    };
    std::thread::scope(|scope| {
        let others: Vec<_> = (1..threads)
            .flat_map(|_| std::thread::Builder::new().spawn_scoped(scope, share))
            .collect();
        let mut results = share();
        for other in others {
            results.extend(
                other
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            );
        }
        results
    })
}
