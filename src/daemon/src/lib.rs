//! `jarvis-vaultd`: starting, serving and stopping.

#[forbid(clippy::disallowed_methods)]
mod actions;
mod active_content;
mod active_note;
mod arguments;
mod assistants;
mod audit;
mod bus;
mod catalog;
mod command;
mod given;
mod here_grants;
mod host;
mod inline_fields;
mod journal;
mod known_tasks;
mod marking;
mod name_watch;
mod named_vaults;
mod note_text;
mod obsidian_settings;
mod operation_log;
mod outcome;
mod pdf_text;
mod permissions;
mod pipeline;
mod read_page;
mod reply_size;
mod service;
mod settings;
#[forbid(clippy::disallowed_methods)]
mod simple;
mod since;
mod status;
mod stopping;
mod templates;
mod tool;
mod upkeep;
mod word_edges;
mod working_copy;

use std::io::Write;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use clap::Parser;
use notifier::Notifier;
use protocol::{BUS_NAME, Signal};
use search::limit_spare_memory;
use storage::Places;
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::mpsc;

use crate::bus::Bus;
use crate::service::Service;

/// After the last commit, a slow search is not waited for.
const LAST_REPLIES: Duration = Duration::from_secs(2);

/// The calls of all vaults together can't take the threads of those that need none. Idle threads
/// end.
const MOST_THREADS: usize = (protocol::limits::VAULTS + 2) * disk::MOST_CALLS_AT_A_FOLDER;

type Failure = Box<dyn std::error::Error>;

/// Serve an assistant's obsidian tool on the session bus. Runs in the foreground
#[derive(Parser)]
#[command(name = "jarvis-vaultd", version)]
struct Arguments {
    /// The name to take on the bus, where an assistant owns the usual one
    #[arg(long, value_name = "NAME", default_value = BUS_NAME)]
    bus_name: String,
}

pub fn run() -> ExitCode {
    if std::env::args_os().skip(1).eq([documents::EXTRACTOR_FLAG]) {
        return documents::run_extractor();
    }
    match start(&Arguments::parse().bus_name) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            let _ = writeln!(std::io::stderr(), "jarvis-vaultd: {failure}");
            ExitCode::FAILURE
        }
    }
}

fn start(name: &str) -> Result<(), Failure> {
    notifier::choose_language();
    limit_spare_memory();
    journal::start();
    let (sender, signals) = mpsc::unbounded_channel();
    let service = Arc::new(Service::new(
        &actions::CATALOG,
        Places::find().ok_or("this user has no home folder")?,
        sender,
    ));
    let runtime = tokio::runtime::Builder::new_current_thread()
        .thread_name("serve")
        .max_blocking_threads(MOST_THREADS)
        .enable_all()
        .build()?;
    let served = runtime.block_on(serve(service, name, signals));
    runtime.shutdown_background();
    served
}

async fn serve(
    service: Arc<Service>,
    name: &str,
    mut signals: mpsc::UnboundedReceiver<Signal>,
) -> Result<(), Failure> {
    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    // Past a limit on file size, a write must fail, and not kill the daemon.
    let _file_too_large = signal(SignalKind::from_raw(libc::SIGXFSZ))?;
    let mut bus = Bus::serve(service.clone(), name)
        .await
        .map_err(|error| match error {
            zbus::Error::NameTaken => format!(
                "{name} is already taken on the session bus, so another daemon is running. \
             Stop that one. If an assistant owns the name, choose another with --bus-name."
            ),
            error => format!("can't serve as {name} on the session bus: {error}"),
        })?;
    tokio::spawn(upkeep::run(service.clone()));
    let notifier = Notifier::start(name.to_owned(), service.wire_notifier());
    let ended = loop {
        tokio::select! {
            _ = terminate.recv() => break Ok(()),
            _ = interrupt.recv() => break Ok(()),
            Some(signal) = signals.recv() => drop(bus.emit(signal).await),
            is_connected = bus.next_closed_connection() => if !is_connected {
                break Err("the session bus is gone. Start the daemon again once there is \
                    one.".into());
            },
        }
    };
    upkeep::stop(&service).await;
    notifier.stop().await;
    let goodbye = async {
        while let Ok(signal) = signals.try_recv() {
            let _ = bus.emit(signal).await;
        }
        bus.close().await;
    };
    let _ = tokio::time::timeout(LAST_REPLIES, goodbye).await;
    ended
}
