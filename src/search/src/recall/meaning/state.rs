//! The model and the vectors, as the queries and the worker share them.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use disk::Stamp;
use embed::Model;
use parking_lot::{Condvar, Mutex};
use protocol::{Hint, Notice, text};
use storage::model_files as files;

use super::store::Store;
use crate::recall::corpus::Note;

/// `status` waits this long for a model that is being loaded, to tell whether it works.
const LOAD_WAIT: Duration = Duration::from_secs(3);

/// Shared by the queries and the thread in [`Meaning::keep_up`].
pub struct Meaning {
    pub(super) cache_dir: PathBuf,
    pub(super) state: Mutex<State>,
    pub(super) changed: Condvar,
    /// Its lock is taken before that of `state`, and never held while a model runs.
    pub(super) store: Mutex<Option<Store>>,
}

#[derive(Default)]
pub(super) struct State {
    pub(super) folder: Option<PathBuf>,
    /// The files that `model` comes from.
    pub(super) stamps: Vec<Option<Stamp>>,
    /// `None` until they have been tried.
    pub(super) model: Option<Result<Arc<Model>, String>>,
    pub(super) has_work: bool,
    pub(super) store_is_damaged: bool,
    pub(super) is_stopping: bool,
}

#[derive(Debug, Default)]
pub struct MeaningState {
    /// The files that are not embedded yet. `None` without a working model.
    pub waiting: Option<usize>,
    pub warning: Option<Notice>,
}

impl Meaning {
    /// Vectors go in `meaning/VAULT-ID` under `cache_dir`.
    pub fn new(cache_dir: PathBuf, folder: Option<PathBuf>) -> Self {
        let state = State {
            folder,
            has_work: true,
            ..State::default()
        };
        Self {
            cache_dir,
            state: Mutex::new(state),
            changed: Condvar::new(),
            store: Mutex::default(),
        }
    }

    pub fn set_model(&self, folder: Option<PathBuf>) {
        self.tell(|state| {
            if state.folder != folder {
                state.folder = folder;
                state.model = None;
            }
        });
    }

    /// Notes may have changed.
    pub fn wake(&self) {
        if self.state.lock().folder.is_some() {
            self.tell(|_| ());
        }
    }

    pub fn stop(&self) {
        self.tell(|state| state.is_stopping = true);
    }

    /// `notes` gives the visible ones. It is called only while there is a model.
    pub fn state<'a>(&self, notes: impl FnOnce() -> Vec<Note<'a>>) -> MeaningState {
        self.notice_new_files();
        let mut state = self.state.lock();
        self.changed.wait_while_for(
            &mut state,
            |it| it.folder.is_some() && it.model.is_none(),
            LOAD_WAIT,
        );
        let Some(folder) = &state.folder else {
            return MeaningState::default();
        };
        if let Some(Err(cause)) = &state.model {
            let warning = format!(
                "The embedding model in {} can't be used, so a question is searched for by \
                 its words alone: {}.",
                text::shorten(&folder.to_string_lossy(), 300),
                text::shorten(cause, 300),
            );
            return MeaningState {
                waiting: None,
                warning: Some(Notice::with_hint(warning, Hint::InstallModel)),
            };
        }
        drop(state);
        let notes = notes();
        let store = self.store.lock();
        let waiting = notes.iter().filter(|note| {
            store
                .as_ref()
                .is_none_or(|store| store.passages(note.key).is_none())
        });
        MeaningState {
            waiting: Some(waiting.count()),
            warning: None,
        }
    }

    /// A model that was replaced, repaired or deleted is tried anew.
    pub(super) fn notice_new_files(&self) {
        let Some(folder) = self.state.lock().folder.clone() else {
            return;
        };
        let stamps = files::stamps(&folder);
        if self.state.lock().stamps != stamps {
            self.tell(|state| {
                state.stamps = stamps;
                state.model = None;
            });
        }
    }

    pub(super) fn report_damage(&self) {
        self.tell(|state| state.store_is_damaged = true);
    }

    pub(super) fn tell(&self, change: impl FnOnce(&mut State)) {
        let mut state = self.state.lock();
        change(&mut state);
        state.has_work = true;
        self.changed.notify_all();
    }
}
