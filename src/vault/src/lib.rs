//! The vault behind its directory handle: what is visible, and how a change is planned, saved and
//! committed.

mod checkpoints;
#[forbid(clippy::disallowed_methods)]
mod commit;
mod diagnosis;
mod draft;
mod inventory;
mod known_vaults;
pub mod marker;
mod obsidian;
mod plan;
mod reference_keys;
mod restricting;
mod restrictions;
mod rules;
mod stray_files;
mod summary;
mod undo;
mod view;

pub use checkpoints::{Checkpoints, RunFilter, RunLabel, StoredRun};
pub use commit::{WriteGuard, Writer};
pub use draft::{Changes, Draft, Found, Handling};
pub use known_vaults::KnownVaults;
pub use plan::{
    Amended, Causes, Chain, Detail, Leeway, Place, Plan, Previewer, Step, UnseenFiles, chains,
    merge,
};
pub use reference_keys::ReferenceKeys;
pub use restricting::{RuleChange, literal_pattern};
pub use restrictions::Restrictions;
pub use rules::Share;
pub use undo::History;
pub use view::{
    Digest, Entry, Sight, Vault, VaultOptions, VaultSource, View, VisibleFile, steadily,
};
