//! Deleting all that the cache holds of a vault: its index, its embeddings and the text of its
//! PDFs.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use super::Index;
use super::state::Shared;

/// Each has a folder for each vault, named by its id.
const CACHES: [&str; 3] = ["index", "meaning", "documents"];
const PATIENCE: Duration = Duration::from_secs(5);
/// Longer than any one PDF or batch of notes takes.
const LONGEST_JOB: Duration = Duration::from_secs(600);
const LOOK_EVERY: Duration = Duration::from_millis(10);

/// Stops `index` first, since its threads would write the files anew. `vault_ids` are all that its
/// folder has had.
pub fn erase_cache(
    index: Option<&Index>,
    cache_dir: &Path,
    vault_ids: &[String],
) -> io::Result<()> {
    let folders: Vec<PathBuf> = CACHES
        .iter()
        .flat_map(|cache| {
            vault_ids
                .iter()
                .map(move |id| cache_dir.join(cache).join(id))
        })
        .collect();
    if let Some(Index(shared)) = index {
        shared.stop();
        let threads = Arc::downgrade(shared);
        if !wait_for_threads(&threads, 1, PATIENCE) {
            let folders = folders.clone();
            std::thread::Builder::new()
                .name("erase".to_owned())
                .spawn(move || {
                    wait_for_threads(&threads, 0, LONGEST_JOB);
                    if let Err(cause) = remove_all(&folders) {
                        tracing::warn!("A removed vault's cache could not be deleted: {cause}");
                    }
                })?;
        }
    }
    remove_all(&folders)
}

/// Each thread holds `shared` until it ends. Says whether no more than `holders` were left in time.
fn wait_for_threads(shared: &Weak<Shared>, holders: usize, patience: Duration) -> bool {
    let started = Instant::now();
    while shared.strong_count() > holders && started.elapsed() < patience {
        std::thread::sleep(LOOK_EVERY);
    }
    shared.strong_count() <= holders
}

fn remove_all(folders: &[PathBuf]) -> io::Result<()> {
    let remove = |folder: &PathBuf| match std::fs::remove_dir_all(folder) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(()),
        removed => removed,
    };
    // One failure doesn't spare the others.
    let outcomes: Vec<_> = folders.iter().map(remove).collect();
    outcomes.into_iter().collect()
}
