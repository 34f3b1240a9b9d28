//! The background thread that extracts PDFs, and then hands them to the index's worker. With
//! nothing to do it sleeps.

use std::time::{Duration, SystemTime};

use documents::{LARGEST_PDF_BYTES, PdfCache};
use vault::Vault;

use super::catalog::{File, key_of};
use super::state::{Freshness, Shared};
use super::worker::is_young;

/// On Linux it holds for this thread alone, and for the children that it starts.
const NICE: i32 = 10;
const SETTLING: Duration = Duration::from_millis(40);

pub fn run(shared: &Shared) {
    let _ = rustix::process::nice(NICE);
    let mut kept = None;
    while !shared.is_stopping() {
        if step(shared, &mut kept).is_none() {
            shared.pdfs.wait_until_woken();
        }
    }
}

/// `None` if no PDF waits. `kept` is the keys for which the cache was last cleared out.
fn step(shared: &Shared, kept: &mut Option<Vec<u64>>) -> Option<()> {
    // Opened for each PDF, so that a new rule binds the next one.
    let vault = shared.source.open().ok()?;
    let cache = shared.pdfs.cache(vault.id());
    let catalog = shared
        .caught_up(&vault, Freshness::Events)
        .tracker
        .catalog
        .clone();
    let waiting = || {
        catalog
            .unindexed_pdfs
            .ones()
            .filter_map(|id| Some((id, catalog.file(id)?)))
    };
    let mut attempts = shared.pdfs.attempts.lock();
    attempts.keep_only(&waiting().map(|(_, file)| file.key).collect());
    let due = waiting().filter(|(id, file)| {
        !catalog.backlog.contains(*id) && attempts.given_up(file.key).is_none()
    });
    let next = due
        .map(|(_, file)| file)
        .min_by_key(|file| file.bytes)
        .cloned();
    drop(attempts);
    let Some(file) = next else {
        // Only now, so that a PDF which was moved has found its text.
        let keys: Vec<_> = catalog
            .pdfs
            .ones()
            .filter_map(|id| Some(catalog.file(id)?.key))
            .collect();
        if kept.as_ref() != Some(&keys) {
            cache.keep_only(kept.insert(keys).iter().copied());
        }
        return None;
    };
    drop(catalog);
    let extracted = extract(&vault, &cache, &file);
    *kept = None;
    let mut state = shared.state.lock();
    if let Some(id) = state
        .tracker
        .catalog
        .current(&file.path, file.key)
        .filter(|_| extracted.is_ok())
    {
        state.tracker.catalog_mut().backlog.insert(id);
    }
    shared
        .changed_paths
        .lock()
        .extend(extracted.is_err().then(|| (*file.path).clone()));
    shared.pdfs.attempts.lock().note(file.key, extracted.err());
    shared.wake_worker();
    Some(())
}

fn extract(vault: &Vault, cache: &PdfCache, known: &File) -> Result<(), String> {
    if known.bytes > LARGEST_PDF_BYTES || cache.saved(known.key).is_some() {
        return Ok(());
    }
    let file = vault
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
