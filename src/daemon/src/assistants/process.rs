//! What the kernel tells of a process, and of those that it descends from.

#![expect(clippy::disallowed_methods, reason = "it reads /proc")]

use std::collections::HashSet;
use std::fs;

/// The name of pid 1, and of each user manager.
const MANAGER: &str = "systemd";

/// One process within one boot. Ids are reused, so the start time belongs to it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Process {
    pub id: u32,
    /// In clock ticks since the boot.
    pub started: u64,
}

/// The fields of `/proc/PID/stat` that we use.
struct Stat {
    process: Process,
    name: String,
    parent: u32,
    session: u32,
}

impl Stat {
    fn read(id: u32) -> Option<Self> {
        // Counted from the field that follows the name.
        const PARENT: usize = 1;
        const SESSION: usize = 3;
        const STARTED: usize = 19;
        let bytes = fs::read(format!("/proc/{id}/stat")).ok()?;
        let line = String::from_utf8_lossy(&bytes);
        // The name may hold spaces and brackets itself.
        let (name, rest) = line.split_once('(')?.1.rsplit_once(')')?;
        let fields: Vec<&str> = rest.split_whitespace().collect();
        Some(Self {
            process: Process {
                id,
                started: fields.get(STARTED)?.parse().ok()?,
            },
            name: name.to_owned(),
            parent: fields.get(PARENT)?.parse().ok()?,
            session: fields.get(SESSION)?.parse().ok()?,
        })
    }

    /// An id that now names a younger process is not that of an ancestor.
    fn ancestor(&self, id: u32) -> Option<Self> {
        Self::read(id).filter(|found| found.process.started <= self.process.started)
    }
}

impl Process {
    pub fn with_id(id: u32) -> Option<Self> {
        Stat::read(id).map(|stat| stat.process)
    }

    pub fn is_running(self) -> bool {
        Self::with_id(self.id) == Some(self)
    }
}

/// The program that started this process. Pid 1 and a user manager don't count, since the whole
/// desktop descends from them.
pub fn starter_of(id: u32) -> Option<Process> {
    let child = Stat::read(id)?;
    let parent = child.ancestor(child.parent)?;
    let is_manager = parent.process.id == 1 || parent.name == MANAGER;
    (!is_manager).then_some(parent.process)
}

/// The process itself, and then the running ones that it descends from. `None` if it has ended.
///
/// An orphan has lost its parent, but it still descends from the leader of its session. The line
/// ends at the daemon, whose notifier acts for the user whoever started it.
pub fn lineage_of(id: u32) -> Option<Vec<Process>> {
    let mut lineage = Vec::new();
    let mut seen = HashSet::new();
    let mut next = vec![Stat::read(id)?];
    while let Some(stat) = next.pop() {
        if stat.process.id == std::process::id() || !seen.insert(stat.process) {
            continue;
        }
        lineage.push(stat.process);
        next.extend(stat.ancestor(stat.session));
        next.extend(stat.ancestor(stat.parent));
    }
    Some(lineage)
}

pub fn boot_id() -> String {
    fs::read_to_string("/proc/sys/kernel/random/boot_id")
        .unwrap_or_default()
        .trim()
        .to_owned()
}
