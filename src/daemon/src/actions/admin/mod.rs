//! The actions that act on the daemon itself, a file a topic.

pub mod assistants;
pub mod log;
pub mod permissions;
pub mod privacy;
pub mod runs;
pub mod settings;
pub mod tokens;
pub mod vaults;
pub mod working_copies;
