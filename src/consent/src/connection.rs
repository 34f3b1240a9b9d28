//! One connection to the bus.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use protocol::text;

use crate::principal::AssistantId;
use crate::recent::RecentCommits;

#[derive(Debug, Default)]
pub struct Connection {
    /// The unique name, for which the bus vouches.
    pub name: String,
    pub process: OnceLock<u32>,
    /// Set by `Identify`, or by its confinement. Such a connection is never the user's.
    pub assistant: OnceLock<AssistantId>,
    /// Looked up at its first call.
    pub confinement: OnceLock<Confinement>,
    pub recent: RecentCommits,
    program: OnceLock<String>,
    gone: AtomicBool,
}

/// What makes a connection an assistant's, whatever it says.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Confinement {
    Free,
    Sandbox,
    /// Its process descends from a terminal agent.
    Agent,
}

impl Connection {
    pub fn new(name: String) -> Self {
        Self {
            name,
            ..Self::default()
        }
    }

    /// Its process's name and id. Blocks the first time.
    pub fn program(&self) -> &str {
        let Some(process) = self.process.get() else {
            return "";
        };
        self.program.get_or_init(|| {
            let name = std::fs::read(format!("/proc/{process}/comm")).unwrap_or_default();
            format!(
                "{} ({process})",
                text::printable_line(String::from_utf8_lossy(&name).trim())
            )
        })
    }

    pub fn is_gone(&self) -> bool {
        self.gone.load(Ordering::SeqCst)
    }

    pub(crate) fn mark_gone(&self) {
        self.gone.store(true, Ordering::SeqCst);
    }
}
