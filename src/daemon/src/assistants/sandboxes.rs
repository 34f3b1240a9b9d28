//! Which assistant each sandbox is. All connections from inside a sandbox reach the bus through one
//! proxy process.

use std::path::Path;

use consent::{AssistantId, Connection};
use jiff::{SignedDuration, Timestamp};
use protocol::{Error, ErrorKind, Hint, Result};
use serde::{Deserialize, Serialize};
use storage::{Format, StateFile};

use super::process::{Process, boot_id};

/// A call can still be on its way after its sandbox has ended.
const KEPT_AFTER_END: SignedDuration = SignedDuration::from_mins(1);
const PROXY: &str = "xdg-dbus-proxy";

/// They are saved, since a sandbox outlives a restart of the daemon.
pub struct Sandboxes {
    file: StateFile<Saved>,
}

#[derive(Default, Serialize, Deserialize)]
struct Saved {
    sandboxes: Vec<Sandbox>,
}

impl Format for Saved {}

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
            file: StateFile::at(state_folder.join("sandboxes.json")),
        }
    }

    pub fn clear_unsaved(&self) {
        self.file.clear_unsaved();
    }

    pub fn confine(&self, process: u32, assistant: AssistantId) -> Result<()> {
        let Some(started) = started(process) else {
            return Err(ErrorKind::NotFound.because("there is no such process."));
        };
        self.file.update(|saved| {
            saved.sandboxes.retain(|sandbox| sandbox.process != process);
            saved.sandboxes.push(Sandbox {
                process,
                started,
                assistant,
                found_ended_at: None,
            });
        })
    }

    /// `None` for a connection from outside the sandboxes. A connection that may be from a sandbox,
    /// without it being known from which, is refused.
    pub fn assistant_of(&self, connection: &Connection) -> Result<Option<AssistantId>> {
        let process = connection.process.get().copied();
        let Some(sandboxes) = self.current() else {
            if process.is_some() && !connection.program().starts_with(PROXY) {
                return Ok(None);
            }
            let file = self.file.path().display().to_string();
            let refusal = in_doubt(&format!("{file} can't be read"));
            return Err(refusal.hint(Hint::MendOrDelete { file }));
        };
        let Some(process) = process else {
            if sandboxes.iter().any(|sandbox| sandbox.assistant.is_named()) {
                let refusal = in_doubt("its connection closed before that could be told");
                return Err(refusal.hint(Hint::WaitForReply));
            }
            return Ok(None);
        };
        let found = sandboxes.into_iter().find(|it| it.has_proxy(process));
        Ok(found.map(|sandbox| sandbox.assistant))
    }

    /// `None` if the file can't be read.
    fn current(&self) -> Option<Vec<Sandbox>> {
        let mut saved = self.file.read_or_default().ok()?;
        if saved.forget_ended() {
            // Another sandbox may have been added since the read.
            let _ = self.file.update(|saved| {
                saved.forget_ended();
            });
        }
        Some(saved.sandboxes)
    }
}

impl Saved {
    /// Notes the sandboxes that have ended, and drops those that ended a while ago. Says whether
    /// anything changed.
    fn forget_ended(&mut self) -> bool {
        let now = Timestamp::now();
        let mut has_noted = false;
        for sandbox in &mut self.sandboxes {
            if sandbox.found_ended_at.is_none() && !sandbox.is_running() {
                sandbox.found_ended_at = Some(now);
                has_noted = true;
            }
        }
        let before = self.sandboxes.len();
        self.sandboxes.retain(|sandbox| {
            let ended = sandbox.found_ended_at;
            ended.is_none_or(|ended| now.duration_since(ended) <= KEPT_AFTER_END)
        });
        has_noted || self.sandboxes.len() < before
    }
}

impl Sandbox {
    fn is_running(&self) -> bool {
        started(self.process).as_ref() == Some(&self.started)
    }

    /// A proxy that has ended still counts, unless another process has its id now.
    fn has_proxy(&self, process: u32) -> bool {
        self.process == process && started(process).is_none_or(|started| started == self.started)
    }
}

fn started(process: u32) -> Option<String> {
    let process = Process::with_id(process)?;
    Some(format!("{}:{}", boot_id(), process.started))
}

fn in_doubt(why: &str) -> Error {
    ErrorKind::Forbidden.because(format!("this call may come from a sandbox, and {why}."))
}
