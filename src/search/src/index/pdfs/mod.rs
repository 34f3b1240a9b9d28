//! The text of the vault's PDFs: from the cache, or extracted now.

mod attempts;

use std::io;
use std::path::PathBuf;
use std::sync::{Arc, mpsc};
use std::time::{Duration, SystemTime};

pub use attempts::Attempts;
use documents::{Extraction, LARGEST_PDF_BYTES, NoText, PdfCache};
use parking_lot::{Condvar, Mutex};
use protocol::{Error, ErrorKind, Hint, Result};
use vault::VisibleFile;

use super::catalog::key_of;

pub struct Pdfs {
    folder: PathBuf,

    cache: Mutex<Option<VaultCache>>,
    pub attempts: Mutex<Attempts>,
    has_work: Mutex<bool>,
    woken: Condvar,
}

struct VaultCache {
    vault_id: String,
    texts: Arc<PdfCache>,
}

impl Pdfs {
    /// Each vault's texts go in a folder of their own inside `folder`.
    pub fn new(folder: PathBuf) -> Self {
        Self {
            folder,
            cache: Mutex::default(),
            attempts: Mutex::default(),
            has_work: Mutex::new(false),
            woken: Condvar::new(),
        }
    }

    pub fn cache(&self, vault_id: &str) -> Arc<PdfCache> {
        let mut cache = self.cache.lock();
        if let Some(known) = &*cache
            && known.vault_id == vault_id
        {
            return known.texts.clone();
        }
        let texts = Arc::new(PdfCache::new(self.folder.join(vault_id)));
        *cache = Some(VaultCache {
            vault_id: vault_id.to_owned(),
            texts: texts.clone(),
        });
        texts
    }

    /// `Busy` once `patience` has run out. The extraction then goes on, and its result is cached.
    pub fn text(
        &self,
        vault_id: &str,
        file: &VisibleFile,
        patience: Duration,
    ) -> Result<Extraction> {
        let cache = self.cache(vault_id);
        let key = key_of(&file.path, &file.stamp);
        let path = &file.path;
        let stamp = file.stamp;
        if stamp.bytes > LARGEST_PDF_BYTES {
            return Err(NoText::TooManyBytes.error(path));
        }
        if let Some(saved) = cache.saved(key) {
            return Ok(saved);
        }
        let busy = || {
            ErrorKind::Busy
                .because(format!("the text of \"{path}\" is still being extracted."))
                .hint(Hint::AskAgain)
        };
        if patience.is_zero() {
            return Err(busy());
        }
        let failed = |cause: io::Error| match cause.kind() {
            io::ErrorKind::Interrupted => Error::stale(path),
            _ => Error::io(format!("extract the text of \"{path}\""), cause),
        };
        let pdf = file.file.try_clone().map_err(failed)?;
        let (sender, outcome) = mpsc::channel();
        let lasting_key = stamp.is_settled(SystemTime::now()).then_some(key);
        let extract = move || {
            let extracted = cache.extract(&pdf, &stamp, lasting_key);
            // The caller may have stopped waiting.
            let _ = sender.send(extracted);
        };
        std::thread::Builder::new()
            .name("pdf".to_owned())
            .spawn(extract)
            .map_err(failed)?;
        outcome
            .recv_timeout(patience)
            .map_err(|_| busy())?
            .map_err(failed)
    }

    /// Has the background thread look at the catalog.
    pub fn wake(&self) {
        *self.has_work.lock() = true;
        self.woken.notify_one();
    }

    pub fn wait_until_woken(&self) {
        let mut has_work = self.has_work.lock();
        while !*has_work {
            self.woken.wait(&mut has_work);
        }
        *has_work = false;
    }
}
