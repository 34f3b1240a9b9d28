//! What the daemon keeps outside the vault. `docs/formats.md` describes each file.

mod checkpoints;
mod config;
mod database;
mod grants;
mod history;
mod known_vaults;
mod log;
mod places;
mod versioned;

pub use checkpoints::{Checkpoints, Commit, RunLabel, StepId, Undone};
pub use config::{Config, ConfigFile};
pub use grants::GrantStore;
pub use history::StoredRun;
pub use known_vaults::KnownVaults;
pub use log::OperationLog;
pub use places::{Places, make_private_folder};
