//! Where the daemon's own files are.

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

    /// A path from the settings, which may start with `~`. `None` for a blank one.
    pub fn expand(&self, setting: &str) -> Option<PathBuf> {
        let path = Path::new(setting);
        let path = path
            .strip_prefix("~")
            .map_or_else(|_| path.to_owned(), |rest| self.home.join(rest));
        (!setting.trim().is_empty()).then(|| path.components().collect())
    }
}

/// Makes the folder, or closes one that another program made, to everyone but the user.
pub fn make_private_folder(folder: &Path) -> io::Result<()> {
    if !folder.is_dir() {
        DirBuilder::new()
            .recursive(true)
            .mode(0o700)
            .create(folder)?;
        // So that what is saved inside survives a power cut. Some of these are not ours to open.
        folder
            .ancestors()
            .skip(1)
            .take(3)
            .for_each(|above| drop(fs::File::open(above).and_then(|it| it.sync_all())));
    }
    let mode = fs::metadata(folder)?.permissions().mode();
    if mode & 0o077 == 0 {
        Ok(())
    } else {
        fs::set_permissions(folder, Permissions::from_mode(mode & 0o700))
    }
}

/// Without symlinks, as far as the path exists.
pub fn resolved(path: &Path) -> PathBuf {
    let real = |above: &Path| {
        Some(
            above
                .canonicalize()
                .ok()?
                .join(path.strip_prefix(above).ok()?),
        )
    };
    path.ancestors()
        .find_map(real)
        .unwrap_or_else(|| path.to_owned())
}
