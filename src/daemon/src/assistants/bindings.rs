//! Which assistant each identified connection and each terminal agent is. Both outlive a restart of
//! the daemon.
//!
//! A binding is saved as the name of an empty file. So it can't be half written, and needs no room
//! on a full disk. Nor does it need a sync, since what it binds doesn't outlive a power cut.

#![expect(
    clippy::disallowed_methods,
    reason = "it handles the daemon's own files"
)]

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use consent::{AssistantId, Connection};
use parking_lot::Mutex;
use protocol::{Error, ErrorKind, Hint, Result};
use storage::make_private_folder;

use super::process::{self, Process};

const VERSION: &str = "1";
/// A call can still be on its way after its connection has closed.
const KEPT_AFTER_CLOSE: Duration = Duration::from_secs(60);

pub struct Bindings {
    folder: PathBuf,
    loaded: OnceLock<Loaded>,
}

struct Loaded {
    boot: String,
    /// A connection's name is unique only within one bus.
    bus: String,
    /// The connections that may have identified, where the saved bindings can't be listed.
    in_doubt: HashSet<String>,
    /// Never held during I/O.
    table: Mutex<HashMap<Holder, Binding>>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Holder {
    Connection { bus: String, name: String },
    Agent(Process),
}

struct Binding {
    assistant: AssistantId,
    closed_at: Option<Instant>,
}

impl Bindings {
    pub fn in_folder(state_folder: &Path) -> Self {
        Self {
            folder: state_folder.join("bindings"),
            loaded: OnceLock::new(),
        }
    }

    /// `open` names the connections that the bus has now. Calls wait until this is done.
    pub fn load(&self, bus: String, open: HashSet<String>) {
        let boot = process::boot_id();
        let listed = file_names(&self.folder);
        let mut table = HashMap::new();
        for file_name in listed.iter().flatten() {
            let fields: Vec<&str> = file_name.split(',').collect();
            let [VERSION, its_boot, binding @ ..] = &fields[..] else {
                continue;
            };
            if *its_boot != boot {
                let _ = fs::remove_file(self.folder.join(file_name));
            } else if let Some((holder, assistant)) = parse(binding) {
                let is_closed = holder.is_closed(&bus, &open);
                let binding = Binding {
                    assistant,
                    closed_at: is_closed.then(Instant::now),
                };
                table.insert(holder, binding);
            }
        }
        let in_doubt = if listed.is_ok() { HashSet::new() } else { open };
        self.loaded.get_or_init(|| Loaded {
            boot,
            bus,
            in_doubt,
            table: Mutex::new(table),
        });
    }

    /// What the connection has identified as, also to an earlier daemon.
    pub fn identified_as(&self, connection: &Connection) -> Option<AssistantId> {
        let loaded = self.loaded.wait();
        let table = loaded.table.lock();
        table
            .get(&loaded.holder(&connection.name))
            .map(|binding| binding.assistant.clone())
    }

    /// Refuses a connection that may have identified to an earlier daemon.
    pub fn check_certain(&self, connection: &Connection) -> Result<()> {
        if !self.loaded.wait().in_doubt.contains(&connection.name) {
            return Ok(());
        }
        let folder = self.folder.display();
        let fact = format!("{folder} can't be read, so it isn't known whose connection this is.");
        Err(ErrorKind::Forbidden.because(fact).hint(Hint::ConnectAgain))
    }

    /// The assistant of the terminal agent that the connection's process descends from. A process
    /// that has ended may have been any agent's, and is refused.
    pub fn agent_above(&self, connection: &Connection) -> Result<Option<AssistantId>> {
        let agents = self.running_agents();
        if agents.is_empty() {
            return Ok(None);
        }
        let process = connection.process.get();
        let Some(lineage) = process.and_then(|id| process::lineage_of(*id)) else {
            let fact = "this call may come from an assistant's terminal, and its process ended \
                        before that could be told.";
            return Err(ErrorKind::Forbidden.because(fact).hint(Hint::WaitForReply));
        };
        let nearest = lineage.iter().find_map(|process| agents.get(process));
        Ok(nearest.cloned())
    }

    pub fn bind_connection(&self, connection: &Connection, assistant: &AssistantId) -> Result<()> {
        self.forget(|_, binding| binding.has_long_been_closed());
        let saved = self.bind(self.loaded.wait().holder(&connection.name), assistant);
        if connection.is_gone() {
            self.connection_closed(&connection.name);
        }
        saved
    }

    /// Binds the program that started the connection's process, with all that descends from it, for
    /// as long as it runs.
    pub fn bind_parent(&self, connection: &Connection, assistant: &AssistantId) -> Result<()> {
        let process = connection.process.get();
        match process.and_then(|id| process::starter_of(*id)) {
            Some(agent) => self.bind(Holder::Agent(agent), assistant),
            None => Ok(()),
        }
    }

    /// Doesn't block.
    pub fn connection_closed(&self, name: &str) {
        if let Some(loaded) = self.loaded.get()
            && let Some(binding) = loaded.table.lock().get_mut(&loaded.holder(name))
        {
            binding.closed_at = Some(Instant::now());
        }
    }

    /// The first binding of a holder stays.
    fn bind(&self, holder: Holder, assistant: &AssistantId) -> Result<()> {
        let loaded = self.loaded.wait();
        let new = Binding {
            assistant: assistant.clone(),
            closed_at: None,
        };
        let mut table = loaded.table.lock();
        let bound = table.entry(holder.clone()).or_insert(new);
        let file = self.file_of(&holder, bound);
        drop(table);
        match make_private_folder(&self.folder).and_then(|()| File::create(file)) {
            Ok(_) => Ok(()),
            Err(cause) => {
                let doing = format!("save a name in {}", self.folder.display());
                Err(Error::io(doing, cause))
            }
        }
    }

    /// Also forgets the agents that have ended.
    fn running_agents(&self) -> HashMap<Process, AssistantId> {
        let mut agents = HashMap::new();
        for (holder, binding) in &*self.loaded.wait().table.lock() {
            if let Holder::Agent(agent) = holder {
                agents.insert(*agent, binding.assistant.clone());
            }
        }
        let ended: HashMap<_, _> = agents.extract_if(|agent, _| !agent.is_running()).collect();
        if !ended.is_empty() {
            self.forget(
                |holder, _| matches!(holder, Holder::Agent(agent) if ended.contains_key(agent)),
            );
        }
        agents
    }

    fn forget(&self, is_over: impl Fn(&Holder, &Binding) -> bool) {
        let loaded = self.loaded.wait();
        let over: Vec<_> = loaded
            .table
            .lock()
            .extract_if(|holder, binding| is_over(holder, binding))
            .collect();
        for (holder, binding) in over {
            let _ = fs::remove_file(self.file_of(&holder, &binding));
        }
    }

    fn file_of(&self, holder: &Holder, binding: &Binding) -> PathBuf {
        let name = self.loaded.wait().file_name(holder, &binding.assistant);
        self.folder.join(name)
    }
}

impl Holder {
    /// `open` names the connections that `this_bus` has now.
    fn is_closed(&self, this_bus: &str, open: &HashSet<String>) -> bool {
        match self {
            Self::Connection { bus, name } => bus == this_bus && !open.contains(name),
            Self::Agent(_) => false,
        }
    }
}

impl Binding {
    fn has_long_been_closed(&self) -> bool {
        self.closed_at
            .is_some_and(|closed| closed.elapsed() > KEPT_AFTER_CLOSE)
    }
}

impl Loaded {
    fn holder(&self, connection: &str) -> Holder {
        Holder::Connection {
            bus: self.bus.clone(),
            name: connection.to_owned(),
        }
    }

    fn file_name(&self, holder: &Holder, assistant: &AssistantId) -> String {
        let holder = match holder {
            Holder::Connection { bus, name } => format!("connection,{bus},{name}"),
            Holder::Agent(Process { id, started }) => format!("agent,{id},{started}"),
        };
        format!(
            "{VERSION},{},{holder},{},{}",
            self.boot, assistant.name, assistant.token
        )
    }
}

/// Takes the fields of a file's name that follow the version and the boot.
fn parse(fields: &[&str]) -> Option<(Holder, AssistantId)> {
    let [holder @ .., name, token] = fields else {
        return None;
    };
    let holder = match *holder {
        ["connection", bus, name] => Holder::Connection {
            bus: bus.to_owned(),
            name: name.to_owned(),
        },
        ["agent", id, started] => Holder::Agent(Process {
            id: id.parse().ok()?,
            started: started.parse().ok()?,
        }),
        _ => return None,
    };
    let assistant = AssistantId {
        name: (*name).to_owned(),
        token: (*token).to_owned(),
    };
    Some((holder, assistant))
}

fn file_names(folder: &Path) -> io::Result<Vec<String>> {
    use io::ErrorKind::{NotADirectory, NotFound};

    let entries = match fs::read_dir(folder) {
        Err(cause) if matches!(cause.kind(), NotFound | NotADirectory) => return Ok(Vec::new()),
        entries => entries?,
    };
    let mut names = Vec::new();
    for entry in entries {
        names.push(entry?.file_name().to_string_lossy().into_owned());
    }
    Ok(names)
}
