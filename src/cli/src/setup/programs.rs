//! Finding programs: ours, and those that we run.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::{env, fs};

use rustix::fs::{Access, access};
use zbus::Connection;
use zbus::fdo::DBusProxy;

use crate::{Problem, Result};

pub const COMMAND_LINE: &str = "jarvis-vault";
pub const DAEMON: &str = "jarvis-vaultd";
pub const APP: &str = "jarvis-vault-settings";

pub fn this_program() -> Result<PathBuf> {
    env::current_exe().map_err(|cause| Problem::io("find this program", cause))
}

/// Our programs are installed side by side.
pub fn folder() -> Result<PathBuf> {
    let mut path = this_program()?;
    path.pop();
    Ok(path)
}

pub fn is_program(path: &Path) -> bool {
    path.is_file() && access(path, Access::EXEC_OK).is_ok()
}

pub fn search_path() -> Vec<PathBuf> {
    env::split_paths(&env::var_os("PATH").unwrap_or_default())
        .filter(|folder| folder.is_absolute())
        .collect()
}

/// As a shell finds it.
pub fn find_program(name: impl AsRef<OsStr>) -> Option<PathBuf> {
    let name = name.as_ref();
    if name.as_encoded_bytes().contains(&b'/') {
        return std::path::absolute(name)
            .ok()
            .filter(|path| is_program(path));
    }
    search_path()
        .into_iter()
        .map(|folder| folder.join(name))
        .find(|path| is_program(path))
}

/// The process that owns a name on the bus.
pub struct Owner {
    pub pid: u32,
}

impl Owner {
    pub async fn of(bus: &Connection, name: &str) -> Option<Self> {
        let proxy = DBusProxy::new(bus).await.ok()?;
        let name = name.try_into().ok()?;
        let pid = proxy.get_connection_unix_process_id(name).await.ok()?;
        Some(Self { pid })
    }

    /// Once the file was replaced or removed, the kernel adds " (deleted)" to this.
    pub fn program(&self) -> Option<PathBuf> {
        fs::read_link(format!("/proc/{}/exe", self.pid)).ok()
    }

    pub fn is_daemon(&self) -> bool {
        let name = self
            .program()
            .and_then(|program| program.file_name().map(OsStr::to_owned));
        name.is_some_and(|name| name.as_encoded_bytes().starts_with(DAEMON.as_bytes()))
    }

    pub fn is_out_of_date(&self) -> bool {
        self.program().is_some_and(|program| !program.exists())
    }
}
