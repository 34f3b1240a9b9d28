//! What a client's own tools are to be kept out of.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use client::{Client, Failure};
use protocol::calls::{GetSettings, GetStatus, ListVaults};
use protocol::{CurrentSettings, ErrorKind, Status, Vaults};
use storage::Trail;

/// Both reach the notes with the user's rights.
pub const COMMANDS: [&str; 2] = ["jarvis-vault", "obsidian"];

/// Every vault, and the daemon's config, state and cache folders.
#[derive(Debug, Clone, Default)]
pub struct Guarded {
    folders: Vec<PathBuf>,
}

impl Guarded {
    /// The daemon says where they are, since its environment need not be ours.
    pub async fn ask(daemon: &Client) -> client::Result<Self> {
        let status: Status = daemon.send(GetStatus {}).await?;
        // With broken settings the daemon names its default vault, and the real one would lose its
        // rules.
        if !status.enabled
            && let Some(error) = status.error
        {
            let unknown = format!("it is not known which vault to keep a client out of: {error}");
            return Err(Failure::Refused(ErrorKind::Disabled.because(unknown)));
        }
        let all: Vaults = daemon.send(ListVaults {}).await?;
        let own: CurrentSettings = daemon.send(GetSettings {}).await?;
        let mut folders: Vec<PathBuf> = all
            .vaults
            .into_iter()
            .map(|vault| vault.path.into())
            .collect();
        folders.extend(Path::new(&own.file).parent().map(Path::to_owned));
        folders.push(own.state_folder.into());
        folders.push(own.cache_folder.into());
        Ok(Self { folders })
    }

    /// Without symlinks, for a client whose rules the kernel enforces.
    pub(crate) fn real_paths(&self) -> BTreeSet<String> {
        self.folders
            .iter()
            .map(|folder| spelled(&real_path(folder)))
            .collect()
    }

    /// With and without symlinks, for a client that compares text.
    pub(crate) fn spellings(&self) -> BTreeSet<String> {
        self.folders
            .iter()
            .map(|folder| spelled(folder))
            .chain(self.real_paths())
            .collect()
    }
}

fn spelled(path: &Path) -> String {
    path.components()
        .collect::<PathBuf>()
        .to_string_lossy()
        .into_owned()
}

/// Also follows a link whose target is missing, as that of an unplugged drive is.
pub(crate) fn real_path(path: &Path) -> PathBuf {
    Trail::follow(path).map_or_else(|_| path.to_owned(), |trail| trail.end)
}
