//! Why a call gave no reply.

use std::fmt::{self, Display};

use protocol::{ERROR_PREFIX, Error, ErrorKind};
use zbus::Message;

#[derive(Debug, Clone)]
pub enum Failure {
    /// The daemon answered with one of the protocol's errors.
    Refused(Error),
    /// There is no bus or no daemon, or its reply made no sense.
    Unreachable(Unreachable),
}

#[derive(Debug, Clone)]
pub struct Unreachable {
    pub obstacle: Obstacle,
    /// What the bus or the system said.
    details: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Obstacle {
    /// No daemon has the name, and the bus can't start one. The call was not delivered.
    NotRunning,
    /// The bus, or a sandbox's proxy, does not let the call through.
    AccessDenied,
    /// The daemon stopped before it replied.
    NoReply,
    /// The daemon serves nothing at the path that was called.
    UnknownObject,
    Other,
}

impl Failure {
    pub fn unreachable(details: impl Display) -> Self {
        Self::Unreachable(details.to_string().as_str().into())
    }

    pub fn is_from(&self, obstacle: Obstacle) -> bool {
        matches!(self, Self::Unreachable(cause) if cause.obstacle == obstacle)
    }
}

impl From<zbus::Error> for Failure {
    fn from(error: zbus::Error) -> Self {
        if let zbus::Error::MethodError(name, Some(message), reply) = &error
            && let Some(kind) = name.strip_prefix(ERROR_PREFIX)
            && let Ok(kind) = kind.parse::<ErrorKind>()
        {
            let refusal = typed_error(reply).unwrap_or_else(|| untyped_error(kind, message));
            return Self::Refused(refusal);
        }
        Self::Unreachable(Unreachable {
            details: error.to_string(),
            obstacle: obstacle(error),
        })
    }
}

fn typed_error(reply: &Message) -> Option<Error> {
    let (_message, json): (String, String) = reply.body().deserialize().ok()?;
    serde_json::from_str(&json).ok()
}

/// The documented form of a message is the error's name, a colon and the text.
fn untyped_error(kind: ErrorKind, message: &str) -> Error {
    let text = message.strip_prefix(&format!("{kind}: "));
    kind.because(text.unwrap_or(message))
}

fn obstacle(error: zbus::Error) -> Obstacle {
    use zbus::fdo::Error as BusError;
    match BusError::from(error) {
        BusError::ServiceUnknown(_) | BusError::NameHasNoOwner(_) => Obstacle::NotRunning,
        BusError::AccessDenied(_) => Obstacle::AccessDenied,
        BusError::NoReply(_) => Obstacle::NoReply,
        BusError::UnknownObject(_) => Obstacle::UnknownObject,
        _ => Obstacle::Other,
    }
}

impl From<&str> for Unreachable {
    fn from(details: &str) -> Self {
        Self {
            obstacle: Obstacle::Other,
            details: details.to_owned(),
        }
    }
}

impl Display for Unreachable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.details)
    }
}

impl Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Refused(error) => error.fmt(f),
            Self::Unreachable(cause) => write!(f, "the daemon can't be reached: {cause}"),
        }
    }
}

impl std::error::Error for Failure {}
