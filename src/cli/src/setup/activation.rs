//! The files from which the session bus learns what to start for a name.

#![expect(clippy::disallowed_methods, reason = "it handles the installed files")]

use std::path::{Path, PathBuf};
use std::{env, fs};

use zbus::Connection;
use zbus::fdo::DBusProxy;

use super::systemd::UNIT;

const FOLDER: &str = "dbus-1/services";

pub struct Activation {
    pub file: PathBuf,
    pub name: String,
    /// Whether it starts our daemon, and not another program that has the same name.
    pub ours: bool,
    pub program: Option<PathBuf>,
}

pub fn file(share: &Path, bus_name: &str) -> PathBuf {
    share.join(FOLDER).join(format!("{bus_name}.service"))
}

pub fn all_in(share: &Path) -> impl Iterator<Item = Activation> + use<> {
    let files = fs::read_dir(share.join(FOLDER))
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path());
    files
        .filter(|file| file.extension().is_some_and(|ending| ending == "service"))
        .filter_map(read)
}

/// The file that the bus goes by. The user's own file comes before the system's.
pub fn find(user_share: &Path, bus_name: &str) -> Option<Activation> {
    let system = env::var_os("XDG_DATA_DIRS").filter(|list| !list.is_empty());
    let system = system.unwrap_or_else(|| "/usr/local/share:/usr/share".into());
    let shares = std::iter::once(user_share.to_owned()).chain(env::split_paths(&system));
    shares
        .flat_map(|share| all_in(&share))
        .find(|activation| activation.name == bus_name)
}

pub async fn can_start(bus: &Connection, name: &str) -> zbus::Result<bool> {
    let names = DBusProxy::new(bus).await?.list_activatable_names().await?;
    Ok(names.iter().any(|known| known.as_str() == name))
}

fn read(file: PathBuf) -> Option<Activation> {
    let bytes = fs::read(&file).ok()?;
    let text = String::from_utf8_lossy(&bytes);
    let mut pairs = text
        .lines()
        .filter_map(|line| line.split_once('='))
        .map(|(key, value)| (key.trim(), value.trim()));
    let value = |wanted: &str| {
        pairs
            .clone()
            .find(|(key, _)| *key == wanted)
            .map(|(_, value)| value)
    };
    let name = value("Name")?.to_owned();
    let program = value("Exec")
        .and_then(|command| shlex::Shlex::new(command).next())
        .map(PathBuf::from);
    Some(Activation {
        file,
        name,
        ours: pairs.any(|pair| pair == ("SystemdService", UNIT)),
        program,
    })
}
