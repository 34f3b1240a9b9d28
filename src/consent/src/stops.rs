//! Which assistants the user has stopped. A stop holds until `resume`, also across a restart.

use std::collections::BTreeSet;
use std::io;
use std::path::Path;

use parking_lot::Mutex;
use protocol::{ErrorKind, Hint, Result};
use serde::{Deserialize, Serialize};
use storage::{Format, StateFile};

use crate::principal::AssistantId;

#[derive(Debug)]
pub struct Stops {
    file: StateFile<Stopped>,
    /// Every call looks at this, so the lock is never held during I/O.
    in_force: Mutex<Stopped>,
    /// Held from the start of a change until it is saved.
    changing: Mutex<()>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
struct Stopped {
    /// Whether assistants are stopped as a rule, also those that are added later.
    all: bool,
    /// The names for which the opposite holds.
    except: BTreeSet<String>,
}

impl Format for Stopped {}

impl Stopped {
    /// Without a name, it sets all assistants.
    fn set(&mut self, name: Option<&str>, is_stopped: bool) {
        match name {
            None => {
                self.all = is_stopped;
                self.except.clear();
            }
            Some(name) if is_stopped == self.all => {
                self.except.remove(name);
            }
            Some(name) => {
                self.except.insert(name.to_owned());
            }
        }
    }
}

impl Stops {
    /// A file that can't be read may have stopped any assistant, so it stops all.
    pub fn load(state_folder: &Path) -> Self {
        let file = StateFile::at(state_folder.join("stopped.json"));
        let in_force = match file.read_or_default() {
            Ok(saved) => saved,
            Err(cause) => Stopped {
                all: cause.kind() != io::ErrorKind::NotADirectory,
                except: BTreeSet::new(),
            },
        };
        Self {
            file,
            in_force: Mutex::new(in_force),
            changing: Mutex::default(),
        }
    }

    /// Whether no assistant is stopped.
    pub fn is_empty(&self) -> bool {
        *self.in_force.lock() == Stopped::default()
    }

    pub fn is_stopped(&self, name: &str) -> bool {
        let stopped = self.in_force.lock();
        stopped.all != stopped.except.contains(name)
    }

    /// Refuses a stopped assistant. The user is never stopped.
    pub fn check(&self, assistant: &AssistantId) -> Result<()> {
        if assistant.is_user() || !self.is_stopped(&assistant.name) {
            return Ok(());
        }
        let fact = "the user has stopped this assistant, and only they can resume it.";
        Err(ErrorKind::Forbidden
            .because(fact)
            .hint(Hint::DoNotWorkAround))
    }

    /// Stops one assistant, or all. `end_work` runs as soon as the stop is in force, before the
    /// disk is waited for. The stop holds for this daemon even if it can't be saved.
    pub fn stop(&self, name: Option<&str>, end_work: impl FnOnce()) -> Result<()> {
        let _changing = self.changing.lock();
        self.in_force.lock().set(name, true);
        end_work();
        let stopped = self.in_force.lock().clone();
        self.file.save(&stopped)
    }

    /// Resumes one assistant, or all. If that can't be saved, nothing is resumed.
    pub fn resume(&self, name: Option<&str>) -> Result<()> {
        self.save_then_apply(|stopped| stopped.set(name, false))
    }

    /// A new assistant that takes the name of a removed one starts like any other new assistant.
    pub fn forget(&self, name: &str) -> Result<()> {
        self.save_then_apply(|stopped| {
            stopped.except.remove(name);
        })
    }

    pub fn clear_unsaved(&self) {
        self.file.clear_unsaved();
    }

    fn save_then_apply(&self, change: impl FnOnce(&mut Stopped)) -> Result<()> {
        let _changing = self.changing.lock();
        let before = self.in_force.lock().clone();
        let mut after = before.clone();
        change(&mut after);
        if after != before {
            self.file.save(&after)?;
            *self.in_force.lock() = after;
        }
        Ok(())
    }
}
