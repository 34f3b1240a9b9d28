//! The daemon's own files outside any vault: where they are, and how they are saved. See
//! `docs/formats.md`.

mod config;
pub mod model_files;
mod places;
mod state_file;
mod trail;

pub use config::{Config, ConfigFile};
pub use disk::{Digest, clear_unsaved, clear_unsaved_in, save_private};
pub use places::{Places, make_private_folder, resolved};
pub use state_file::{Format, Migration, StateFile};
pub use trail::{Link, Trail};
