//! Jarvis Vault. Programs use it over D-Bus; this library exports only its entry points.
//! `docs/architecture.md` maps the modules.

#[cfg(feature = "settings")]
mod app;
mod broker;
mod bus;
mod cli;
mod client;
#[deny(clippy::disallowed_methods)]
mod commit;
mod daemon;
mod disk;
#[deny(clippy::disallowed_methods)]
mod draft;
mod index;
mod markdown;
mod mcp;
mod notifier;
mod plan;
mod policy;
mod query;
mod recall;
mod rules;
mod service;
mod setup;
mod stores;
mod values;
#[deny(clippy::disallowed_methods)]
mod vault;
mod wire;

#[cfg(feature = "settings")]
pub use app::run_settings_app;
pub use cli::run as run_command_line;
pub use daemon::run as run_daemon;

/// The same cases on every run.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..Default::default() }
}
