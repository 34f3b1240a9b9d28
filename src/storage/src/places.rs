//! Where the daemon's own files are.

#![expect(
    clippy::disallowed_methods,
    reason = "it handles the daemon's own files"
)]

use std::fs::{self, DirBuilder, Permissions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::path::{Path, PathBuf};

use directories::BaseDirs;

#[derive(Debug, Clone)]
pub struct Places {
    pub home: PathBuf,
    /// These four are the `jarvis` folders under the XDG ones.
    pub config: PathBuf,
    pub data: PathBuf,
    pub state: PathBuf,
    pub cache: PathBuf,
}

impl Places {
    /// `None` if the user has no home folder.
    pub fn find() -> Option<Self> {
        let base = BaseDirs::new()?;
        Some(Self {
            home: base.home_dir().to_owned(),
            config: base.config_dir().join("jarvis"),
            data: base.data_dir().join("jarvis"),
            state: base.state_dir()?.join("jarvis"),
            cache: base.cache_dir().join("jarvis"),
        })
    }

    /// The folder that `obsidianVaultPath` means.
    pub fn vault(&self, setting: &str) -> PathBuf {
        self.expand(setting)
            .unwrap_or_else(|| self.data.join("obsidian-agent"))
    }

    /// A path from the settings, which may start with `~`. `None` for a blank setting.
    pub fn expand(&self, setting: &str) -> Option<PathBuf> {
        if setting.trim().is_empty() {
            return None;
        }
        let path = match Path::new(setting).strip_prefix("~") {
            Ok(below_home) => self.home.join(below_home),
            Err(_) => PathBuf::from(setting),
        };
        Some(path.components().collect())
    }
}

/// Makes the folder, or closes a folder that another program made, to everyone but the user.
pub fn make_private_folder(folder: &Path) -> io::Result<()> {
    if !folder.is_dir() {
        DirBuilder::new()
            .recursive(true)
            .mode(0o700)
            .create(folder)?;
        // What is saved inside survives a power cut only if the folders above are synced too. Some
        // of them are not ours to open.
        for above in folder.ancestors().skip(1).take(3) {
            let _ = fs::File::open(above).and_then(|above| above.sync_all());
        }
    }
    let mode = fs::metadata(folder)?.permissions().mode();
    if mode & 0o077 != 0 {
        fs::set_permissions(folder, Permissions::from_mode(mode & 0o700))?;
    }
    Ok(())
}

/// The path without symlinks, as far as it exists.
pub fn resolved(path: &Path) -> PathBuf {
    for above in path.ancestors() {
        if let Ok(real) = above.canonicalize()
            && let Ok(rest) = path.strip_prefix(above)
        {
            return real.join(rest);
        }
    }
    path.to_owned()
}
