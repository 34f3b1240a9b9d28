//! Why a command failed, and the exit code that says so.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use client::{Failure, Obstacle, Unreachable};
use protocol::{Error, ErrorKind};
use serde_json::json;

use super::output::{self, BAD, Line};

pub type Result<T> = std::result::Result<T, Problem>;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    /// The system refused, or a check found faults.
    Failed = 1,
    BadInput = 2,
    NotFound = 3,
    Conflict = 4,
    Refused = 5,
    NotSetUp = 6,
    Unreachable = 7,
    TryAgain = 8,
    Interrupted = 130,
    /// What a shell reports for a program that SIGPIPE ended.
    ClosedPipe = 141,
}

#[derive(Debug)]
pub enum Problem {
    /// One of the protocol's errors, from the daemon or from here.
    Refused(Error),
    /// The daemon's error, to be shown as an assistant gets it.
    Verbatim(Error),
    Unreachable(Unreachable),
    /// The command has already said all there is to say.
    Reported(Exit),
}

impl Problem {
    /// The message says what is wrong and what to do next.
    pub fn new(kind: ErrorKind, message: impl Display) -> Self {
        Self::Refused(kind.because(message))
    }

    pub fn bad_input(message: impl Display) -> Self {
        Self::new(ErrorKind::InvalidRequest, message)
    }

    pub fn unreachable(details: impl Display) -> Self {
        Failure::unreachable(details).into()
    }

    /// `doing` completes "could not …".
    pub fn io(doing: impl Display, cause: impl Display) -> Self {
        Self::new(ErrorKind::Io, format!("could not {doing}: {cause}"))
    }

    pub(super) fn from_output(cause: io::Error) -> Self {
        match cause.kind() {
            io::ErrorKind::BrokenPipe => Self::Reported(Exit::ClosedPipe),
            _ => Self::io("write the output", cause),
        }
    }

    pub fn verbatim(self) -> Self {
        match self {
            Self::Refused(error) => Self::Verbatim(error),
            other => other,
        }
    }

    pub fn is(&self, kind: ErrorKind) -> bool {
        matches!(self, Self::Refused(error) if error.kind == kind)
    }

    pub fn exit(&self) -> Exit {
        use ErrorKind::*;
        match self {
            Self::Reported(exit) => *exit,
            Self::Unreachable(_) => Exit::Unreachable,
            Self::Refused(error) | Self::Verbatim(error) => match error.kind {
                Io => Exit::Failed,
                InvalidRequest | InvalidPath | TooLarge => Exit::BadInput,
                NotFound => Exit::NotFound,
                Conflict | Exists | NotEmpty => Exit::Conflict,
                Forbidden | Denied => Exit::Refused,
                Disabled | NotInitialized => Exit::NotSetUp,
                Pending | Busy => Exit::TryAgain,
            },
        }
    }

    /// Shows it, for a command that goes on. Fails only if the command can't.
    pub fn tell(self) -> Result<()> {
        if matches!(self, Self::Reported(_)) {
            return Err(self);
        }
        self.report(false);
        Ok(())
    }

    /// Writes it to standard error.
    pub(super) fn report(&self, as_json: bool) -> ExitCode {
        let named = match self {
            Self::Refused(error) => Some((error.kind.into(), error.for_person())),
            Self::Verbatim(error) => Some((error.kind.into(), error.message.clone())),
            Self::Unreachable(cause) => Some(("Unreachable", why_unreachable(cause))),
            Self::Reported(_) => None,
        };
        match named {
            Some((name, message)) if as_json => {
                let line = output::json_line(&json!({"error": name, "message": message}));
                let _ = io::stderr().write_all(line.as_bytes());
            }
            Some((name, message)) => {
                output::remark(Line::styled(BAD.bold(), format!("{name}: ")).and(message))
            }
            None => {}
        }
        ExitCode::from(self.exit() as u8)
    }
}

fn why_unreachable(cause: &Unreachable) -> String {
    let words = match cause.obstacle {
        Obstacle::NotRunning => {
            "the daemon is not running, and the bus can't start it. Run `jarvis-vault install` \
             once, or start jarvis-vaultd."
        }
        Obstacle::AccessDenied => {
            "the bus refuses this. Inside a sandbox, only `call`, `mcp`, `status` and `submit` \
             work."
        }
        Obstacle::NoReply => {
            "the daemon stopped before it replied. `jarvis-vault runs` shows whether a change was \
             made."
        }
        Obstacle::UnknownObject => {
            "the running daemon is older than this command. Run: systemctl --user restart \
             jarvis-vault"
        }
        Obstacle::Other => {
            &format!("the daemon can't be reached ({cause}). `jarvis-vault doctor` finds out why.")
        }
    };
    words.to_owned()
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        Self::Refused(error)
    }
}

impl From<Failure> for Problem {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Refused(error) => Self::Refused(error),
            Failure::Unreachable(cause) => Self::Unreachable(cause),
        }
    }
}

impl From<zbus::Error> for Problem {
    fn from(error: zbus::Error) -> Self {
        Failure::from(error).into()
    }
}
