//! Running bubblewrap: what the command inherits, the signals that it gets, and its exit code.

use std::fs::File;
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, Stdio};

use futures_util::stream::{self, StreamExt};
use rustix::io::{FdFlags, fcntl_setfd};
use rustix::process::{Pid, Signal, kill_process_group};
use serde::Deserialize;
use tokio::signal::unix::{SignalKind, signal};

/// The command has a terminal session of its own, so that it can't type into ours. The terminal's
/// signals stop here.
const PASSED_ON: [Signal; 5] = [
    Signal::INT,
    Signal::TERM,
    Signal::HUP,
    Signal::QUIT,
    Signal::WINCH,
];

#[derive(Deserialize)]
struct Started {
    #[serde(rename = "child-pid")]
    leader: i32,
}

pub struct Ended {
    /// As a shell would give it.
    pub code: i32,
    /// This program has had SIGTERM or a hang-up, and must not go on for long.
    pub must_stop: bool,
}

/// Runs `command` inside `bwrap`. Bubblewrap keeps the `inherited` files from the command.
pub async fn run(
    mut bwrap: Command,
    command: &[std::ffi::OsString],
    inherited: &[&File],
) -> io::Result<Ended> {
    let mut listeners = Vec::new();
    for passed in PASSED_ON {
        let mut listener = signal(SignalKind::from_raw(passed.as_raw()))?;
        listeners.push(
            stream::poll_fn(move |context| listener.poll_recv(context)).map(move |()| passed),
        );
    }
    let mut signals = stream::select_all(listeners);
    // Ctrl-Z would give the terminal back to the shell while the command still reads from it.
    let _stop_ignored = signal(SignalKind::from_raw(Signal::TSTP.as_raw()))?;

    // A descriptor that our parent leaked could be a folder or a socket outside.
    close_fds::set_fds_cloexec_threadsafe(3, &[]);
    let sweeper = start_sweeper()?;
    for file in inherited {
        fcntl_setfd(file, FdFlags::empty())?;
    }
    let (report, reporter) = io::pipe()?;
    fcntl_setfd(&reporter, FdFlags::empty())?;
    bwrap
        .arg("--info-fd")
        .arg(reporter.as_raw_fd().to_string())
        .arg("--")
        .args(command)
        .process_group(sweeper.id().map_or(0, u32::cast_signed));
    let mut child = tokio::process::Command::from(bwrap).spawn()?;
    drop(reporter);
    // If bubblewrap fails instead, it says why, and its exit code follows.
    let started = Started::deserialize(&mut serde_json::Deserializer::from_reader(&report));
    let group = started
        .ok()
        .and_then(|started| Pid::from_raw(started.leader));

    let mut must_stop = false;
    let code = loop {
        tokio::select! {
            status = child.wait() => {
                let status = status?;
                let killed_by = status.signal().unwrap_or_default();
                break status.code().unwrap_or(128 + killed_by);
            }
            Some(signal) = signals.next() => {
                must_stop |= [Signal::TERM, Signal::HUP].contains(&signal);
                let passed = group.is_some_and(|group| kill_process_group(group, signal).is_ok());
                if !passed && signal != Signal::WINCH {
                    child.kill().await?;
                    break 128 + signal.as_raw();
                }
            }
        }
    };
    Ok(Ended { code, must_stop })
}

/// Starts a process group that is killed when this program ends, or drops the child.
///
/// If we are killed while bubblewrap starts, its own child waits for it for ever, and holds the
/// inherited files. `--die-with-parent` takes effect only later.
fn start_sweeper() -> io::Result<tokio::process::Child> {
    tokio::process::Command::new("/bin/sh")
        .args(["-c", "read -r line; kill -KILL 0"])
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .process_group(0)
        .spawn()
}
