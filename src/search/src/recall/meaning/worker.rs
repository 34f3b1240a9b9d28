//! The thread that loads the model and embeds what changed. With nothing to do, it sleeps until it
//! is woken.

#![expect(clippy::disallowed_methods, reason = "it handles the daemon's cache")]

use std::cmp::Reverse;
use std::io::Read;
use std::sync::Arc;
use std::time::{Duration, Instant};

use embed::Model;
use protocol::{Revision, text};

use super::batch::{BATCH_PASSAGES, Batch};
use super::chunks::{Chunk, chunks, chunks_of_pages};
use super::state::Meaning;
use super::store::{self, Store};
use crate::recall::corpus::{Corpus, Note};

/// The rest of a larger note is found by its words alone.
const NOTE_BYTES: u64 = 2 << 20;
/// Larger notes wait until the others are done.
const SMALL_NOTE_BYTES: u64 = 64 << 10;
/// The list of notes is fetched anew this often, so that a note just written needn't wait for a
/// whole vault.
const ROUND: Duration = Duration::from_secs(3);
/// After this many failures of the cache in a row, vectors are kept in memory.
const MOST_FAILURES: u32 = 2;

/// Calls its argument with the vault's id and its notes, if there is a vault.
pub type Visit<'a> = &'a dyn Fn(&mut dyn FnMut(&str, &dyn Corpus));

impl Meaning {
    /// Runs until [`Self::stop`].
    pub fn keep_up(&self, visit: Visit<'_>) {
        let mut worker = Worker {
            meaning: self,
            opened: None,
            failures: 0,
        };
        loop {
            let mut state = self.state.lock();
            while !state.has_work {
                self.changed.wait(&mut state);
            }
            state.has_work = false;
            if state.is_stopping {
                return;
            }
            drop(state);
            match worker.model() {
                Some(model) => {
                    visit(&mut |vault_id, corpus| worker.round(&model, vault_id, corpus))
                }
                None => worker.close(),
            }
        }
    }
}

struct Worker<'a> {
    meaning: &'a Meaning,
    /// The vault and the model that the store is for.
    opened: Option<(String, Revision)>,
    failures: u32,
}

impl Worker<'_> {
    fn model(&mut self) -> Option<Arc<Model>> {
        self.meaning.notice_new_files();
        let state = self.meaning.state.lock();
        if let Some(tried) = &state.model {
            return tried.clone().ok();
        }
        let folder = state.folder.clone()?;
        let stamps = state.stamps.clone();
        drop(state);
        self.close();
        let loaded = Model::load(&folder).map(Arc::new);
        self.meaning.tell(|state| {
            if state.folder == Some(folder) && state.stamps == stamps {
                state.model = Some(loaded);
            }
        });
        None
    }

    fn close(&mut self) {
        *self.meaning.store.lock() = None;
        self.opened = None;
        self.meaning.state.lock().store_is_damaged = false;
    }

    fn round(&mut self, model: &Arc<Model>, vault_id: &str, corpus: &dyn Corpus) {
        let folder = self.meaning.cache_dir.join("meaning").join(vault_id);
        let wanted = Some((vault_id.to_owned(), model.fingerprint()));
        let mut work = || {
            if self.meaning.state.lock().store_is_damaged {
                return Err("a vector is missing".into());
            }
            if self.opened != wanted {
                let is_saved = self.failures < MOST_FAILURES;
                let store = if is_saved {
                    Store::open(&folder, model.fingerprint())
                } else {
                    Store::in_memory()
                }?;
                *self.meaning.store.lock() = Some(store);
                self.opened = wanted.clone();
            }
            self.catch_up(model, corpus)
        };
        match work() {
            Ok(true) if self.failures < MOST_FAILURES => self.failures = 0,
            Ok(true) => {}
            Ok(false) => self.meaning.wake(),
            Err(cause) => {
                tracing::warn!("The saved embeddings are discarded: {cause}");
                self.close();
                let _ = std::fs::remove_dir_all(folder);
                self.failures += 1;
                if self.failures <= MOST_FAILURES {
                    self.meaning.wake();
                }
            }
        }
    }

    /// Embeds notes for one round. Returns whether all notes are done.
    fn catch_up(&self, model: &Arc<Model>, corpus: &dyn Corpus) -> store::Result<bool> {
        let notes = corpus.notes();
        let started = Instant::now();
        let is_waiting = |store: &Store, note: &Note<'_>| store.passages(note.key).is_none();
        let mut waiting: Vec<_> = self.with_store(|store| {
            Ok(notes
                .iter()
                .filter(|note| is_waiting(store, note))
                .collect())
        })?;
        // A library of PDFs must not keep the user's own notes waiting.
        waiting.sort_by_key(|note| {
            let is_large = note.bytes > SMALL_NOTE_BYTES;
            (!note.path.is_markdown(), is_large, Reverse(note.modified))
        });
        let mut batch = Batch::default();
        for note in waiting {
            let Some(key) = note.key else { continue };
            let is_due = batch.is_full() || note.bytes > SMALL_NOTE_BYTES;
            if is_due {
                let has_model = self.embed(model, std::mem::take(&mut batch))?;
                if !has_model || started.elapsed() > ROUND {
                    return Ok(false);
                }
            }
            match chunks_of(corpus, note) {
                Some(chunks) => batch.add(key, chunks, |hash| {
                    self.with_store(|store| store.vector(hash))
                })?,
                None => self.with_store(|store| {
                    store.pass_over(key);
                    Ok(())
                })?,
            }
        }
        if !self.embed(model, batch)? {
            return Ok(false);
        }
        // A note without a key may yet need the vectors that it had.
        if let Some(keys) = notes.iter().map(|note| note.key).collect() {
            self.with_store(|store| store.keep_only(&keys))?;
        }
        Ok(true)
    }

    /// Returns false if the model has failed or was replaced meanwhile.
    fn embed(&self, model: &Arc<Model>, mut batch: Batch) -> store::Result<bool> {
        let (hashes, texts) = batch.take_missing();
        for (hashes, texts) in hashes
            .chunks(BATCH_PASSAGES)
            .zip(texts.chunks(BATCH_PASSAGES))
        {
            let embedded = model.embed_in_background(texts);
            let mut state = self.meaning.state.lock();
            let is_current =
                matches!(&state.model, Some(Ok(current)) if Arc::ptr_eq(current, model));
            if state.is_stopping || !is_current {
                return Ok(false);
            }
            match embedded {
                Ok(vectors) => batch.fill(hashes, &vectors),
                Err(cause) => {
                    state.model = Some(Err(cause));
                    return Ok(false);
                }
            }
        }
        self.with_store(|store| batch.save(store))?;
        Ok(true)
    }

    fn with_store<T>(&self, work: impl FnOnce(&mut Store) -> store::Result<T>) -> store::Result<T> {
        let mut store = self.meaning.store.lock();
        work(store.as_mut().ok_or("the store is closed")?)
    }
}

/// `None` for a note that can't be read.
fn chunks_of(corpus: &dyn Corpus, note: &Note<'_>) -> Option<Vec<Chunk>> {
    let mut content = Vec::new();
    corpus
        .open(note.path)?
        .take(NOTE_BYTES)
        .read_to_end(&mut content)
        .ok()?;
    let of_pages = chunks_of_pages(note.path, &content, &corpus.page_ends(note.path));
    if !of_pages.is_empty() {
        return Some(of_pages);
    }
    let mut chunks = chunks(note.path, &text::decoded(&content));
    // A binary file goes by its name.
    if content.contains(&0) {
        chunks.truncate(1);
    }
    Some(chunks)
}
