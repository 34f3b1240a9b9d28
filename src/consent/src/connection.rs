//! One connection to the bus.

#![expect(
    clippy::disallowed_methods,
    reason = "it handles the clients' settings"
)]

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use protocol::text;

use crate::principal::AssistantId;
use crate::recent::RecentCommits;

/// The kernel cuts a process's name to this length.
const SHORT_NAME_BYTES: usize = 15;
const WHOLE_NAME_CHARS: usize = 40;

#[derive(Debug, Default)]
pub struct Connection {
    /// The unique name, for which the bus vouches.
    pub name: String,
    pub process: OnceLock<u32>,
    /// Set by `Identify`, or by its confinement. Such a connection is never the user's.
    pub assistant: OnceLock<AssistantId>,
    /// It is looked up at the connection's first call.
    pub confinement: OnceLock<Confinement>,
    pub recent: RecentCommits,
    program: OnceLock<Program>,
    gone: AtomicBool,
}

#[derive(Debug)]
struct Program {
    name: String,
    /// The short name that the kernel keeps, and the process's id.
    label: String,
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

    /// The name and id of the connection's process. Blocks the first time.
    pub fn program(&self) -> &str {
        self.look_up_program().map_or("", |program| &program.label)
    }

    /// The whole name of the program, without the id. Blocks the first time.
    pub fn program_name(&self) -> &str {
        self.look_up_program().map_or("", |program| &program.name)
    }

    fn look_up_program(&self) -> Option<&Program> {
        let process = *self.process.get()?;
        Some(self.program.get_or_init(|| Program::of(process)))
    }

    pub fn is_gone(&self) -> bool {
        self.gone.load(Ordering::SeqCst)
    }

    pub(crate) fn mark_gone(&self) {
        self.gone.store(true, Ordering::SeqCst);
    }
}

impl Program {
    fn of(process: u32) -> Self {
        let read = |file: &str| {
            let bytes = std::fs::read(format!("/proc/{process}/{file}")).unwrap_or_default();
            String::from_utf8_lossy(&bytes).into_owned()
        };
        let short_name = read("comm").trim().to_owned();
        let mut name = short_name.clone();
        if short_name.len() == SHORT_NAME_BYTES {
            // A script's path is the second word, after its interpreter.
            let command_line = read("cmdline");
            let paths = command_line.split('\0').take(2);
            let mut file_names = paths.filter_map(|path| path.rsplit('/').next());
            if let Some(whole) = file_names.find(|it| it.starts_with(&short_name)) {
                name = text::shorten(whole, WHOLE_NAME_CHARS).into_owned();
            }
        }
        Self {
            name: text::printable_line(&name),
            label: format!("{} ({process})", text::printable_line(&short_name)),
        }
    }
}
