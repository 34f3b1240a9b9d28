//! `jarvis-vault`, the command line. It talks to the daemon and never opens the vault.

mod context;
mod help;
pub mod output;
mod problem;
mod status;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
pub use context::Context;
pub use problem::{Exit, Problem, Result};

use crate::wire::BUS_NAME;

/// Let an assistant read, search and, with your consent, change an Obsidian vault
#[derive(Parser)]
#[command(name = "jarvis-vault", version, max_term_width = 100)]
struct Arguments {
    /// Print JSON, for scripts
    #[arg(long, global = true, display_order = 900)]
    json: bool,
    /// The daemon's name on the session bus
    #[arg(long, global = true, value_name = "NAME", default_value = BUS_NAME, display_order = 901)]
    #[arg(value_parser = bus_name)]
    bus_name: String,
    #[command(subcommand)]
    command: Command,
}

/// A variant that isn't one of the groups in `help` is listed under "Set up".
#[derive(Subcommand)]
enum Command {
    /// Show the vault, the switches and what waits for you
    Status,
}

impl Command {
    async fn run(self, context: &Context) -> Result<()> {
        match self {
            Self::Status => status::show(context).await,
        }
    }
}

/// The whole tree of commands, for man pages and completions too.
pub fn command() -> clap::Command {
    help::arrange(Arguments::command())
}

pub fn run() -> ExitCode {
    let parsed = command().try_get_matches().and_then(|matches| Arguments::from_arg_matches(&matches));
    let arguments = parsed.unwrap_or_else(|error| error.exit());
    let context = Context::new(arguments.bus_name, arguments.json);
    match block_on(arguments.command.run(&context)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(problem) => problem.report(context.json),
    }
}

fn block_on(command: impl Future<Output = Result<()>>) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let runtime = runtime.map_err(|cause| Problem::io("start", cause))?;
    let outcome = runtime.block_on(command);
    // Dropping it would wait for a read of standard input that may never end.
    runtime.shutdown_background();
    outcome
}

fn bus_name(name: &str) -> std::result::Result<String, &'static str> {
    let checked = zbus::names::WellKnownName::try_from(name);
    checked.map(|name| name.to_string()).map_err(|_| "a bus name has words joined by dots, like io.qvac.Jarvis")
}
