//! Search, links, tags, tasks and `check`, from a saved index that is only a cache.
//!
//! The catalog lists the visible files and is brought up to date before each query. A note that the
//! index doesn't hold as it is now is read instead, so an answer is right, and the same, however
//! far the worker has got.

mod attachments;
mod backlinks;
mod broken_links;
mod catalog;
mod check;
mod content;
mod corpus;
mod engine;
mod erase;
mod excerpt;
mod files;
mod fresh;
mod heap;
mod holders;
mod link_findings;
mod links;
mod lookup;
mod mask;
mod mentions;
mod near_files;
mod paging;
mod parallel;
mod pdf_worker;
mod pdfs;
mod properties;
mod referrers;
mod related;
mod search;
mod searcher;
mod state;
mod tags;
mod tasks;
mod visible;
mod weeds;
mod worker;

use std::path::PathBuf;
use std::sync::Arc;

use attachments::MissingPdfs;
pub use broken_links::Pointer;
pub use check::CheckOptions;
pub use erase::erase_cache;
pub use files::{FileId, FileInfo, FileLink, Files};
pub use heap::limit_spare_memory;
use lookup::Lookup;
pub use paging::Paging;
use protocol::{IndexProgress, Notice, VaultPath};
pub use referrers::Referrers;
pub use search::{SearchOptions, Sort};
pub use searcher::Searcher;
use state::{Freshness, Shared};
pub use tasks::{TaskOptions, TaskOrder, TaskQuery, parse_days, task_row};
use vault::{Share, Vault, VaultSource};
use visible::VisibleCatalog;

/// A few notes that were just changed don't make the index unready: reading them costs a query next
/// to nothing.
const READY_BACKLOG: usize = 32;

/// Every method blocks, but no method waits for indexing. Dropping the index tells its threads to
/// end, and doesn't wait for them.
pub struct Index(Arc<Shared>);

#[derive(Debug, Clone)]
pub struct IndexState {
    pub progress: IndexProgress,
    pub warnings: Vec<String>,
    /// Why the embedding model can't be used.
    pub model_warning: Option<Notice>,
    pub search_by: String,
}

impl Index {
    /// The vault need not exist yet. The index goes in `index/VAULT-ID` under `cache_dir`.
    pub fn start(source: VaultSource, cache_dir: PathBuf, model: Option<PathBuf>) -> Self {
        let shared = Arc::new(Shared::new(source, cache_dir, model));
        let listening = Arc::downgrade(&shared);
        shared.source.on_change(move |paths| {
            if let Some(shared) = listening.upgrade() {
                shared.note_changed(paths);
            }
        });
        if let Err(cause) = start_thread("index", &shared, worker::run) {
            tracing::warn!(
                "The index could not be started, so every query reads the notes: {cause}"
            );
        }
        if let Err(cause) = start_thread("meaning", &shared, keep_embedded) {
            tracing::warn!("Search by meaning could not be started: {cause}");
        }
        if let Err(cause) = start_thread("pdfs", &shared, pdf_worker::run) {
            tracing::warn!(
                "PDFs will not be searched, as their thread could not be started: {cause}"
            );
        }
        Self(shared)
    }

    pub fn set_model(&self, model: Option<PathBuf>) {
        self.0.meaning.set_model(model);
    }

    /// The next query looks at these files and folders again.
    pub fn note_changed(&self, paths: &[VaultPath]) {
        self.0.note_changed(paths);
    }

    /// The progress counts only the notes that `share` shows.
    pub fn state(&self, share: Option<&Arc<Share>>) -> IndexState {
        let mut state = IndexState {
            progress: IndexProgress::default(),
            warnings: Vec::new(),
            model_warning: None,
            search_by: "words".to_owned(),
        };
        let Ok(vault) = self.0.source.open() else {
            return state;
        };
        let own = self.0.caught_up(&vault, Freshness::Events);
        let Some(index) = &own.index else {
            return state;
        };
        let catalog = VisibleCatalog::new(own.tracker.catalog.clone(), &vault.view(share.cloned()));
        let total = catalog.notes.count_ones(..);
        let backlog = catalog.backlog.count_ones(..);
        let pdfs = catalog.pdfs.count_ones(..);
        let missing = MissingPdfs::among(&catalog.files, &catalog, &self.0.pdfs);
        state.warnings.extend(missing.failure_warning());
        let is_caught_up = backlog == 0 || (index.built && backlog <= READY_BACKLOG);
        state.progress = IndexProgress {
            ready: missing.waiting == 0 && is_caught_up,
            done: total - catalog.backlog.intersection_count(&catalog.notes),
            total,
            embedded: None,
            pdfs_done: pdfs - missing.waiting,
            pdfs,
        };
        if let Some(unreliable) = vault.unwatched() {
            state.warnings.push(format!(
                "Changes can't be watched: {unreliable}. \
                 Each query first sweeps the files' metadata, which is slower."
            ));
        }
        if let Some(cause) = &index.unsaved {
            state.warnings.push(format!(
                "The index can't be saved, so it is kept in memory \
                 and rebuilt at each start: {cause}."
            ));
        }
        drop(own);
        let meaning = self.0.meaning.state(|| {
            let files = corpus::to_embed(&catalog, &self.0.pdfs);
            corpus::as_notes(&catalog, &files)
        });
        state.model_warning = meaning.warning;
        if let Some(waiting) = meaning.waiting {
            // PDFs and canvases hold the count back, so that it reaches the total only at the end.
            state.progress.embedded = Some(total.saturating_sub(waiting));
            state.search_by.push_str(" and meaning");
        }
        state
    }

    /// The index for one call. `view` may hide more of `vault` than the rules that bind everyone.
    pub fn searcher<'a>(&'a self, vault: &'a Vault, view: &'a vault::View) -> Searcher<'a> {
        Searcher {
            shared: &self.0,
            vault,
            view,
        }
    }
}

fn start_thread(name: &str, shared: &Arc<Shared>, run: fn(&Shared)) -> std::io::Result<()> {
    let shared = shared.clone();
    let builder = std::thread::Builder::new().name(name.to_owned());
    builder.spawn(move || run(&shared))?;
    Ok(())
}

/// Keeps the notes embedded while there is a model, until the index stops.
fn keep_embedded(shared: &Shared) {
    shared.meaning.keep_up(&|work| {
        let Ok(vault) = shared.source.open() else {
            return;
        };
        let state = shared.caught_up(&vault, Freshness::Events);
        let catalog = state.tracker.catalog.clone();
        drop(state);
        let lookup = Lookup::new(vault.view_beyond_profiles(), catalog, &shared.pdfs);
        work(vault.id(), &corpus::IndexedCorpus::to_embed(&lookup));
    });
}

impl Drop for Index {
    fn drop(&mut self) {
        self.0.stop();
    }
}
