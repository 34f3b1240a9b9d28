//! Jarvis Vault. Programs use it over D-Bus; this library exports only its entry points.
//! `docs/architecture.md` maps the modules.

mod cli;
mod client;
mod disk;
mod index;
mod markdown;
mod policy;
mod query;
mod recall;
mod rules;
mod stores;
mod values;
mod vault;
mod wire;

pub use cli::run as run_command_line;
