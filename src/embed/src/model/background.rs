//! Threads of the lowest priority, for work that nobody waits for.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::{ThreadPool, ThreadPoolBuilder};

const LOWEST_PRIORITY: i32 = 19;
/// More would heat a laptop.
const MOST_THREADS: usize = 4;

/// A pool for each thread. In a shared pool, the threads would split each multiplication and wait
/// for each other.
pub struct Background(Vec<ThreadPool>);

impl Background {
    pub fn new() -> Result<Self, String> {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let mut pools = Vec::new();
        for _ in 0..cores.min(MOST_THREADS) {
            let pool = ThreadPoolBuilder::new()
                .num_threads(1)
                .thread_name(|_| "embedding".to_owned())
                .start_handler(|_| lower_priority())
                .build();
            pools.push(pool.map_err(|cause| cause.to_string())?);
        }
        Ok(Self(pools))
    }

    /// What `work` makes of each item, in their order.
    pub fn map<I: Sync, T: Send + Sync>(
        &self,
        items: &[I],
        work: impl Fn(&I) -> T + Sync,
    ) -> Vec<T> {
        let results: Vec<_> = items.iter().map(|_| OnceLock::new()).collect();
        let next = AtomicUsize::new(0);
        on_each(&self.0, &|| {
            loop {
                let at = next.fetch_add(1, Ordering::Relaxed);
                let Some(item) = items.get(at) else { break };
                results[at].get_or_init(|| work(item));
            }
        });
        results
            .into_iter()
            .filter_map(OnceLock::into_inner)
            .collect()
    }
}

fn lower_priority() {
    let this_thread = rustix::thread::gettid();
    let _ = rustix::process::setpriority_process(Some(this_thread), LOWEST_PRIORITY);
}

/// Runs `share` in all the pools at once.
fn on_each(pools: &[ThreadPool], share: &(dyn Fn() + Sync)) {
    if let Some((first, others)) = pools.split_first() {
        first.in_place_scope(|scope| {
            scope.spawn(|_| share());
            on_each(others, share);
        });
    }
}
