//! Where this user's clients keep their settings, and which program they are to start.

use std::env;
use std::path::PathBuf;

use protocol::{Error, ErrorKind, Hint, Result};
use storage::Places;

pub struct Home {
    pub(crate) folder: PathBuf,
    /// `$XDG_CONFIG_HOME`.
    pub(crate) config: PathBuf,
    /// `$XDG_DATA_HOME`.
    pub(crate) data: PathBuf,
    /// Our own folder under `$XDG_STATE_HOME`.
    pub(crate) state: PathBuf,
    /// By its whole path, since a client that the desktop starts has another `PATH`.
    pub(crate) program: String,
}

impl Home {
    pub fn find() -> Result<Self> {
        let places = Places::find().ok_or_else(|| {
            ErrorKind::Io
                .because("there is no home folder.")
                .hint(Hint::SetHome)
        })?;
        let this_program =
            env::current_exe().map_err(|cause| Error::io("find this program", cause))?;
        let program = this_program
            .with_file_name("jarvis-vault")
            .into_os_string()
            .into_string();
        let program = program.map_err(|_| {
            Error::invalid("this program's path is not UTF-8.").hint(Hint::MoveProgram)
        })?;
        Ok(Self {
            folder: places.home,
            config: places.config.with_file_name(""),
            data: places.data.with_file_name(""),
            state: places.state,
            program,
        })
    }

    /// The folder that a client's own variable names, or else `usual` in the home folder.
    pub(crate) fn moved_by(&self, variable: &str, usual: &str) -> PathBuf {
        Self::named_by(variable).unwrap_or_else(|| self.folder.join(usual))
    }

    pub(crate) fn named_by(variable: &str) -> Option<PathBuf> {
        let folder = env::var_os(variable).filter(|folder| !folder.is_empty());
        folder.map(PathBuf::from)
    }

    pub(crate) fn has_only_flatpak_of_vscode(&self) -> bool {
        self.folder.join(".var/app/com.visualstudio.code").is_dir() && !Self::has_program("code")
    }

    pub(crate) fn has_program(name: &str) -> bool {
        env::split_paths(&env::var_os("PATH").unwrap_or_default())
            .any(|folder| folder.join(name).is_file())
    }
}
