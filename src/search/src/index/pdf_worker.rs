//! The background thread that extracts PDFs, and then hands them to the index's worker. With
//! nothing to do it sleeps.

use std::collections::HashSet;
use std::time::{Duration, SystemTime};

use documents::{LARGEST_PDF_BYTES, PdfCache};
use vault::Vault;

use super::catalog::{Catalog, File, key_of};
use super::state::{Freshness, Shared};
use super::worker::is_young;

/// On Linux, this niceness holds only for the calling thread and the children that it starts.
const NICE: i32 = 10;
const SETTLING: Duration = Duration::from_millis(40);

pub fn run(shared: &Shared) {
    let _ = rustix::process::nice(NICE);
    let mut kept_keys = None;
    while !shared.is_stopping() {
        let has_worked = extract_next(shared, &mut kept_keys);
        if !has_worked {
            shared.pdfs.wait_until_woken();
        }
    }
}

/// Returns false if no PDF waits. `kept_keys` are the keys that the cache was last cut down to.
fn extract_next(shared: &Shared, kept_keys: &mut Option<Vec<u64>>) -> bool {
    // The vault is opened anew for each PDF, so that a new rule binds the next PDF.
    let Ok(vault) = shared.source.open() else {
        return false;
    };
    let cache = shared.pdfs.cache(vault.id());
    let catalog = shared
        .caught_up(&vault, Freshness::Events)
        .tracker
        .catalog
        .clone();
    let Some(file) = smallest_waiting(shared, &catalog) else {
        // The cache is cut down only now, so that a PDF which was moved has found its text.
        let pdfs = catalog.pdfs.ones().filter_map(|id| catalog.file(id));
        let keys: Vec<u64> = pdfs.map(|file| file.key).collect();
        if kept_keys.as_ref() != Some(&keys) {
            cache.keep_only(keys.iter().copied());
            *kept_keys = Some(keys);
        }
        return false;
    };
    // While this thread holds the catalog, every change would have to copy it.
    drop(catalog);
    let extracted = extract(&vault, &cache, &file);
    *kept_keys = None;

    let mut state = shared.state.lock();
    if extracted.is_err() {
        shared.changed_paths.lock().insert((*file.path).clone());
    } else if let Some(id) = state.tracker.catalog.current(&file.path, file.key) {
        state.tracker.catalog_mut().backlog.insert(id);
    }
    shared.pdfs.attempts.lock().note(file.key, extracted.err());
    shared.wake_worker();
    true
}

/// The smallest PDF that is neither extracted nor given up.
fn smallest_waiting(shared: &Shared, catalog: &Catalog) -> Option<File> {
    let unindexed = || {
        catalog
            .unindexed_pdfs
            .ones()
            .filter_map(|id| Some((id, catalog.file(id)?)))
    };
    let keys: HashSet<u64> = unindexed().map(|(_, file)| file.key).collect();
    let mut attempts = shared.pdfs.attempts.lock();
    attempts.keep_only(&keys);
    let waiting = unindexed().filter(|(id, file)| {
        !catalog.backlog.contains(*id) && attempts.given_up(file.key).is_none()
    });
    let (_, smallest) = waiting.min_by_key(|(_, file)| file.bytes)?;
    Some(smallest.clone())
}

fn extract(vault: &Vault, cache: &PdfCache, known: &File) -> Result<(), String> {
    if known.bytes > LARGEST_PDF_BYTES || cache.saved(known.key).is_some() {
        return Ok(());
    }
    let file = vault
        .view_beyond_profiles()
        .open_file(&known.path)
        .map_err(|_| "it can't be opened")?;
    if key_of(&file.path, &file.stamp) != known.key {
        return Err("it keeps changing".to_owned());
    }
    while is_young(&file.stamp, SystemTime::now()) {
        std::thread::sleep(SETTLING);
    }
    cache
        .extract(&file.file, &file.stamp, Some(known.key))
        .map(drop)
        .map_err(|cause| cause.to_string())
}
