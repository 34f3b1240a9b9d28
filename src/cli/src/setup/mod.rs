//! The commands that fit the daemon into a desktop: `install`, `uninstall`, `doctor`, `sandbox`
//! and `work`.

mod activation;
mod doctor;
mod files;
pub mod http_units;
mod install;
mod manual;
mod programs;
mod sandbox;
mod systemd;

use std::path::PathBuf;

use clap::Subcommand;
pub use sandbox::{Sandbox, Work, restore_pacing, vault_of_copy};
use storage::Places;

use crate::{Context, Problem, Result};

#[derive(Subcommand)]
pub enum Command {
    /// Let the session start the daemon whenever it is called
    ///
    /// Writes systemd user units, a D-Bus activation file, man pages, shell completions and the
    /// app's launcher under ~/.local/share. The programs stay where they are. Run it again after
    /// updating or moving them.
    Install,
    /// Stop the daemon and take back `install`. Your notes and settings stay
    Uninstall,
    /// Find what is wrong with the set-up, and say how to mend it
    ///
    /// Exits with 1 if it finds a fault.
    Doctor,
    /// For packagers: write the files that go under /usr into FOLDER
    #[command(hide = true)]
    Stage { part: files::Part, folder: PathBuf },
}

impl Command {
    pub async fn run(self, context: &Context) -> Result<()> {
        match self {
            Self::Install => install::install(context).await,
            Self::Uninstall => install::uninstall(context).await,
            Self::Doctor => doctor::run(context).await,
            Self::Stage { part, folder } => files::stage(part, &folder, context.commands),
        }
    }
}

fn places() -> Result<Places> {
    Places::find().ok_or_else(|| Problem::io("find your home folder", "HOME is not set"))
}

/// `$XDG_DATA_HOME`, the user's own `/usr/share`.
fn user_share() -> Result<PathBuf> {
    let mut folder = places()?.data;
    folder.pop();
    Ok(folder)
}
