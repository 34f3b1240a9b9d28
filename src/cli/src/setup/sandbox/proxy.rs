//! The only door to the session: a bus on which the Session interface is all there is.

use std::io::Read;
use std::os::unix::fs::symlink;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use protocol::{OBJECT_PATH, TYPED_ERRORS_PATH};
use tempfile::TempDir;

use crate::{Problem, Result};

/// The kernel keeps no more.
const PROCESS_NAME_CHARS: usize = 15;
const SESSION: &str = "io.qvac.Jarvis.Session.*";
/// Many D-Bus libraries introspect or ping before their first call.
const CALLS: [&str; 3] = [
    SESSION,
    "org.freedesktop.DBus.Introspectable.Introspect",
    "org.freedesktop.DBus.Peer.Ping",
];

/// It ends with this process, however that ends: it watches its standard output, which is our pipe.
pub struct Proxy {
    process: Child,
    pub socket: PathBuf,
    _folder: TempDir,
}

impl Proxy {
    pub fn start(
        program: &Path,
        bus_address: &str,
        bus_name: &str,
        assistant: &Path,
    ) -> Result<Self> {
        let failed = |cause| Problem::io("start xdg-dbus-proxy", cause);
        let folder = tempfile::Builder::new()
            .prefix("jarvis-sandbox.")
            .tempdir()
            .map_err(failed)?;
        let socket = folder.path().join("bus");
        // A request names its caller's process, which is the proxy. A process takes the name that
        // it was started by.
        let name = format!(
            "sandbox:{}",
            assistant.file_name().unwrap_or_default().display()
        );
        let alias = folder
            .path()
            .join(name.chars().take(PROCESS_NAME_CHARS).collect::<String>());
        symlink(program, &alias).map_err(failed)?;
        let mut command = Command::new(alias);
        command
            .args(["--fd=1", bus_address])
            .arg(&socket)
            .arg("--filter");
        command.args(CALLS.map(|calls| format!("--call={bus_name}={calls}@{OBJECT_PATH}")));
        command.arg(format!("--call={bus_name}={SESSION}@{TYPED_ERRORS_PATH}"));
        command.arg(format!("--broadcast={bus_name}={SESSION}@{OBJECT_PATH}"));
        // In a group of its own, so that Ctrl-C leaves the assistant its bus while it winds up.
        let process = command
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .process_group(0)
            .spawn()
            .map_err(failed)?;
        let mut proxy = Self {
            process,
            socket,
            _folder: folder,
        };
        match proxy
            .process
            .stdout
            .as_mut()
            .map(|ready| ready.read_exact(&mut [0]))
        {
            Some(Ok(())) => Ok(proxy),
            _ => Err(Problem::io(
                "start xdg-dbus-proxy",
                "it ended before it was ready",
            )),
        }
    }

    pub fn process_id(&self) -> u32 {
        self.process.id()
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        let _ = (self.process.kill(), self.process.wait());
    }
}
