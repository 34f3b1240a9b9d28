//! Which assistant each sandbox is. All connections from inside one reach the bus through one proxy
//! process.

use std::path::{Path, PathBuf};

use consent::{AssistantId, Connection};
use jiff::{SignedDuration, Timestamp};
use parking_lot::Mutex;
use protocol::{Error, ErrorKind, Result};
use serde::{Deserialize, Serialize};
use storage::{clear_unsaved, versioned};

use super::process::{Process, boot_id};

/// A call can still be on its way after its sandbox has ended.
const KEPT_AFTER_END: SignedDuration = SignedDuration::from_mins(1);
const PROXY: &str = "xdg-dbus-proxy";

/// Saved, since a sandbox outlives a restart of the daemon.
pub struct Sandboxes {
    file: PathBuf,
    saving: Mutex<()>,
}

#[derive(Default, Serialize, Deserialize)]
struct Saved {
    sandboxes: Vec<Sandbox>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Sandbox {
    process: u32,
    /// The boot's id and the process's start time, since process ids are reused.
    started: String,
    assistant: AssistantId,
    found_ended_at: Option<Timestamp>,
}

impl Sandboxes {
    pub fn in_folder(state_folder: &Path) -> Self {
        Self {
            file: state_folder.join("sandboxes.json"),
            saving: Mutex::default(),
        }
    }

    pub fn clear_unsaved(&self) {
        let _saving = self.saving.lock();
        clear_unsaved(&self.file);
    }

    pub fn confine(&self, process: u32, assistant: AssistantId) -> Result<()> {
        let started = started(process)
            .ok_or_else(|| ErrorKind::NotFound.because("there is no such process."))?;
        let _saving = self.saving.lock();
        let save = || {
            let mut saved: Saved = versioned::load(&self.file)?;
            saved.sandboxes.retain(|sandbox| sandbox.process != process);
            saved.sandboxes.push(Sandbox {
                process,
                started,
                assistant,
                found_ended_at: None,
            });
            versioned::save(&self.file, &saved)
        };
        save().map_err(|cause| Error::io(format!("save {}", self.file.display()), cause))
    }

    /// `None` for a connection from outside the sandboxes. One that may be from any of them is refused.
    pub fn assistant_of(&self, connection: &Connection) -> Result<Option<AssistantId>> {
        let unknown = |why: &str| {
            ErrorKind::Forbidden.because(format!("this call may come from a sandbox, and {why}."))
        };
        let process = connection.process.get().copied();
        let sandboxes = match self.current() {
            Some(sandboxes) => sandboxes,
            None if process.is_some() && !connection.program().starts_with(PROXY) => {
                return Ok(None);
            }
            None => {
                return Err(unknown(&format!(
                    "{} can't be read. Ask the user to delete it",
                    self.file.display()
                )));
            }
        };
        if process.is_none() && sandboxes.iter().any(|sandbox| sandbox.assistant.is_named()) {
            return Err(unknown(
                "its connection closed before that could be told. Wait for the reply",
            ));
        }
        let is_its = |own: &Sandbox| {
            Some(own.process) == process && started(own.process).is_none_or(|it| it == own.started)
        };
        Ok(sandboxes
            .into_iter()
            .find(is_its)
            .map(|sandbox| sandbox.assistant))
    }

    /// Forgets those that ended a while ago.
    fn current(&self) -> Option<Vec<Sandbox>> {
        let _saving = self.saving.lock();
        let now = Timestamp::now();
        let mut saved: Saved = versioned::load(&self.file).ok()?;
        let mut is_changed = false;
        saved.sandboxes.retain_mut(|sandbox| {
            if sandbox.found_ended_at.is_none()
                && started(sandbox.process).as_ref() != Some(&sandbox.started)
            {
                (sandbox.found_ended_at, is_changed) = (Some(now), true);
            }
            let is_old = sandbox
                .found_ended_at
                .is_some_and(|ended| now.duration_since(ended) > KEPT_AFTER_END);
            is_changed |= is_old;
            !is_old
        });
        if is_changed {
            let _ = versioned::save(&self.file, &saved);
        }
        Some(saved.sandboxes)
    }
}

fn started(process: u32) -> Option<String> {
    Process::with_id(process).map(|process| format!("{}:{}", boot_id(), process.started))
}
