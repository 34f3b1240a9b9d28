//! Deleting all that the cache holds of a vault: its index, its embeddings and the text of its
//! PDFs.

#![expect(clippy::disallowed_methods, reason = "it handles the daemon's cache")]

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use super::Index;
use super::state::Shared;

/// Each cache has a folder for each vault, which is named by the vault's id.
const CACHES: [&str; 3] = ["index", "meaning", "documents"];
const PATIENCE: Duration = Duration::from_secs(5);
/// Longer than any one PDF or batch of notes takes.
const LONGEST_JOB: Duration = Duration::from_secs(600);
const LOOK_EVERY: Duration = Duration::from_millis(10);

/// Stops `index` first, because its threads would write the files anew. `vault_ids` are all the
/// ids that the vault's folder has had.
pub fn erase_cache(
    index: Option<&Index>,
    cache_dir: &Path,
    vault_ids: &[String],
) -> io::Result<()> {
    let mut folders = Vec::new();
    for cache in CACHES {
        for id in vault_ids {
            folders.push(cache_dir.join(cache).join(id));
        }
    }
    if let Some(Index(shared)) = index {
        shared.stop();
        let threads = Arc::downgrade(shared);
        if !wait_for_threads(&threads, 1, PATIENCE) {
            // A thread that is still busy may write again, so delete once more when it has ended.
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

/// Goes on after a failure, and returns the first failure.
fn remove_all(folders: &[PathBuf]) -> io::Result<()> {
    let mut outcome = Ok(());
    for folder in folders {
        if let Err(cause) = std::fs::remove_dir_all(folder)
            && cause.kind() != io::ErrorKind::NotFound
            && outcome.is_ok()
        {
            outcome = Err(cause);
        }
    }
    outcome
}
