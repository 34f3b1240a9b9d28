//! What came of an answer to a request.

use protocol::{AnswerOutcome, Decided, Error, ErrorKind};

#[derive(Debug, Clone)]
pub enum Outcome {
    /// The request was carried out. If it changed the vault, this holds the id of its run.
    Applied(Option<String>),
    Denied,
    /// The request was allowed, but could not be carried out. The message is for the user, and
    /// starts with "nothing was done".
    Failed(Error),
}

impl From<Decided> for Outcome {
    fn from(decided: Decided) -> Self {
        match decided.outcome {
            AnswerOutcome::Applied => Self::Applied(decided.run),
            AnswerOutcome::Denied => Self::Denied,
            AnswerOutcome::Failed => {
                let error = decided.error.unwrap_or_default();
                Self::Failed(for_the_user(&error))
            }
        }
    }
}

/// The daemon's message advises the assistant, so the user's message quotes it as such.
fn for_the_user(error: &str) -> Error {
    let named = error
        .split_once(": ")
        .and_then(|(name, message)| Some((name.parse().ok()?, message)));
    let (kind, message) = named.unwrap_or((ErrorKind::Io, error));
    let why = match kind {
        ErrorKind::Denied => "every file was left out",
        ErrorKind::Conflict | ErrorKind::Exists | ErrorKind::NotFound | ErrorKind::NotEmpty => {
            "the files have changed since the assistant asked"
        }
        ErrorKind::Forbidden | ErrorKind::Disabled => {
            "the settings or rules no longer let it through"
        }
        _ => "the change failed",
    };
    kind.because(format!(
        "nothing was done, because {why}. The assistant is told: {message}"
    ))
}
