//! `jarvis-vault`, the command line. It talks to the daemon and never opens the vault.

mod assistants;
mod changing;
mod consent;
mod context;
mod diff;
mod editor;
mod examples;
mod help;
mod history;
mod input;
mod interrupt;
mod keyboard;
mod log;
mod lookup;
mod model;
mod output;
mod problem;
mod reading;
mod requests;

mod rules;
mod runs;
mod settings;
mod setup;
mod status;
mod vaults;
mod versions;
mod watch;
mod words;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use context::Context;
use problem::{Exit, Problem, Result};
use protocol::BUS_NAME;

/// The commands that would ignore `--vault`.
const WITHOUT_VAULT: [&str; 16] = [
    "init",
    "config",
    "model",
    "vaults",
    "vault",
    "watch",
    "revoke",
    "enroll",
    "reset",
    "mode",
    "paranoid",
    "disconnect",
    "sandbox",
    "install",
    "uninstall",
    "doctor",
];

/// Let an assistant read, search and, with your consent, change an Obsidian vault
#[derive(Parser)]
#[command(name = "jarvis-vault", version, max_term_width = 100)]
struct Arguments {
    /// Print JSON, for scripts
    #[arg(long, global = true, display_order = 900)]
    json: bool,
    /// The vault to act on, as `vaults` names it [default: main]
    #[arg(long, global = true, value_name = "NAME", display_order = 899)]
    #[arg(value_parser = clap::builder::NonEmptyStringValueParser::new())]
    vault: Option<String>,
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
    /// Choose the vault, and turn the tool on
    #[command(after_help = examples::examples(
        "init\ninit ~/Assistant --memory\ninit --adopt ~/Notes"
    ))]
    Init(settings::Init),
    /// Show the vault, the switches and what waits for you
    Status,
    /// Try writing, reading and deleting in the vault, and leave nothing behind
    Verify,
    /// Show the settings, or change one
    #[command(after_help = examples::examples("config
        config memory-enabled on
        config approval-timeout-seconds 120
        config disabled-actions delete,move
        config disabled-actions --reset
        config guidance 'Meeting notes go in Work/Meetings, named by date.'"))]
    Config(settings::Config),
    /// List the vaults
    Vaults,
    /// Add or remove a vault
    #[command(subcommand, after_help = examples::examples(
        "vault add work ~/Work/Notes --adopt\nvault remove work"
    ))]
    Vault(vaults::Command),
    /// Show what is hidden or protected from every assistant, or change that
    Rules(rules::Rules),
    /// Follow the search index until it is up to date
    ///
    /// The daemon builds it by itself, and answers rightly meanwhile.
    Index,
    /// Let memory_search find notes by their meaning too, with a model on this computer
    #[command(subcommand)]
    Model(model::Command),
    #[command(flatten)]
    Reading(reading::Command),
    #[command(flatten)]
    Changing(changing::Command),
    #[command(flatten)]
    Consent(consent::Command),
    #[command(flatten)]
    History(history::Command),
    #[command(flatten)]
    Assistants(assistants::Command),
    #[command(flatten)]
    Setup(crate::setup::Command),
}

impl Command {
    async fn run(self, context: &Context) -> Result<()> {
        match self {
            Self::Init(init) => init.run(context).await,
            Self::Status => status::show(context).await,
            Self::Verify => status::verify(context).await,
            Self::Config(config) => config.run(context).await,
            Self::Vaults => vaults::list(context).await,
            Self::Vault(command) => command.run(context).await,
            Self::Rules(rules) => rules.run(context).await,
            Self::Index => status::follow_index(context).await,
            Self::Model(command) => command.run(context).await,
            Self::Reading(command) => command.run(context).await,
            Self::Changing(command) => command.run(context).await,
            Self::Consent(command) => command.run(context).await,
            Self::History(command) => command.run(context).await,
            Self::Assistants(command) => command.run(context).await,
            Self::Setup(command) => command.run(context).await,
        }
    }
}

fn command() -> clap::Command {
    help::arrange(changing::with_preview(Arguments::command()))
}

pub fn run() -> ExitCode {
    crate::setup::restore_pacing();
    let parsed = command().try_get_matches().and_then(|matches| {
        let arguments = Arguments::from_arg_matches(&matches)?;
        let name = matches.subcommand_name().unwrap_or_default().to_owned();
        Ok((arguments, name, changing::asks_for_preview(&matches)))
    });
    let (arguments, name, is_preview) = match parsed {
        Ok(parsed) => parsed,
        Err(error) if error.use_stderr() && std::env::args_os().any(|word| word == "--json") => {
            let printed = error.to_string();
            let message = printed.trim_start_matches("error: ").trim_end();
            return Problem::bad_input(message).verbatim().report(true);
        }
        Err(error) => error.exit(),
    };
    let mut context = Context::new(arguments.bus_name, arguments.json, arguments.vault, command);
    context.is_preview = is_preview;
    // The context moves into the future, because a connection that has listened for signals must
    // be dropped inside the runtime.
    let outcome = block_on(async move {
        if WITHOUT_VAULT.contains(&name.as_str()) {
            context.refuse_vault(&name)?;
        }
        let may_move_a_vault = matches!(
            arguments.command,
            Command::Init(_) | Command::Config(_) | Command::Vault(_)
        );
        let mut outcome = arguments.command.run(&context).await;
        if outcome.is_ok() && may_move_a_vault {
            outcome = assistants::renew_rules(&context).await;
        }
        // Under --json, a failure's standard error is one object.
        if outcome.is_ok() || !context.json {
            context.show_warnings();
        }
        outcome
    });
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(problem) => problem.report(arguments.json),
    }
}

fn block_on(command: impl Future<Output = Result<()>>) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build();
    let runtime = runtime.map_err(|cause| Problem::io("start", cause))?;
    let outcome = runtime.block_on(command);
    // Dropping the runtime would wait for a read of standard input that may never end.
    runtime.shutdown_background();
    outcome
}

fn bus_name(name: &str) -> std::result::Result<String, &'static str> {
    let checked = zbus::names::WellKnownName::try_from(name);
    checked
        .map(|name| name.to_string())
        .map_err(|_| "a bus name has words joined by dots, like io.qvac.Jarvis")
}
