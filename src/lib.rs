//! Jarvis Vault. Programs use it over D-Bus; this library exports only its entry points.
//! `docs/architecture.md` maps the modules.

mod cli;
mod client;
mod policy;
mod recall;
mod rules;
mod values;
mod wire;

pub use cli::run as run_command_line;
