//! The protocol's named errors.

use std::fmt::{self, Display};

use super::{VaultPath, text};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A message may quote its request, which can be megabytes long.
const MESSAGE_CHARS: usize = 6_000;

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, strum::Display, strum::EnumString, strum::IntoStaticStr,
)]
pub enum ErrorKind {
    InvalidRequest,
    InvalidPath,
    Disabled,
    NotInitialized,
    NotFound,
    Exists,
    Conflict,
    NotEmpty,
    Forbidden,
    Denied,
    Pending,
    TooLarge,
    Busy,
    Io,
}

impl ErrorKind {
    /// The message says what is wrong and what to do next.
    pub fn because(self, message: impl Display) -> Error {
        let message = message.to_string();
        // A NUL in an error message would get the daemon thrown off the bus.
        let message = text::printable_line(&text::shorten(&message, MESSAGE_CHARS));
        Error {
            kind: self,
            message,
            plain: None,
            missing: None,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Error {
    pub kind: ErrorKind,
    pub message: String,
    /// The message without its excerpts, if it has any.
    plain: Option<String>,
    missing: Option<VaultPath>,
}

impl Error {
    pub fn invalid(message: impl Display) -> Self {
        ErrorKind::InvalidRequest.because(message)
    }

    /// The one wording for a path that is absent or invisible, so that nobody can tell which.
    pub fn not_found(path: &VaultPath) -> Self {
        let message =
            format!("\"{path}\" does not exist. Use list or search to find the right path.");
        ErrorKind::NotFound.because(message).about_missing(path)
    }

    /// Has the reply offer names that are near to `path`.
    pub fn about_missing(self, path: &VaultPath) -> Self {
        Self {
            missing: Some(path.clone()),
            ..self
        }
    }

    /// The file that was looked for in vain.
    pub fn missing(&self) -> Option<&VaultPath> {
        self.missing.as_ref()
    }

    pub fn missing_field(field: &str) -> Self {
        Self::invalid(format!("the field \"{field}\" is missing. Send it too."))
    }

    pub fn unknown_field(field: &str) -> Self {
        let field = text::shorten(field, 120);
        Self::invalid(format!(
            "there is no field \"{field}\". Check its spelling, or leave it out."
        ))
    }

    pub fn is_a_folder(path: &VaultPath) -> Self {
        Self::invalid(format!(
            "\"{path}\" is a folder. Name a file, or use list to see what it holds."
        ))
    }

    pub fn not_text(path: &VaultPath) -> Self {
        Self::invalid(format!(
            "\"{path}\" is not UTF-8 text. Read or write it with the encoding base64."
        ))
    }

    pub fn not_in_trash() -> Self {
        ErrorKind::NotFound.because("the trash has no such record. Use trash to list it.")
    }

    pub fn taken(path: &VaultPath) -> Self {
        ErrorKind::Exists.because(format!("\"{path}\" exists already. Choose another name."))
    }

    pub fn not_empty(folder: &VaultPath) -> Self {
        ErrorKind::NotEmpty.because(format!(
            "\"{folder}\" is not empty. Move or delete its files first."
        ))
    }

    pub fn no_such_run() -> Self {
        ErrorKind::NotFound
            .because("there is no such run, or it has ended. Call begin_run, or leave \"run\" out.")
    }

    pub fn stale(path: &VaultPath) -> Self {
        ErrorKind::Conflict.because(format!(
            "\"{path}\" has changed. Read it again, and use its new revision."
        ))
    }

    /// The one wording for a change to an invisible or protected path, whether or not it exists.
    pub fn off_limits(path: &VaultPath) -> Self {
        ErrorKind::Forbidden.because(format!(
            "\"{path}\" can't be changed. Choose another path, or ask the user."
        ))
    }

    /// `doing` completes "could not …".
    pub fn io(doing: impl Display, cause: impl Display) -> Self {
        ErrorKind::Io.because(format!(
            "could not {doing}: {cause}. Tell the user; try again once that is mended."
        ))
    }

    /// Says where in a larger request the error arose.
    pub fn at(self, place: impl Display) -> Self {
        let placed = |message: String| self.kind.because(format!("{place}: {message}"));
        Self {
            plain: self.plain.map(|plain| placed(plain).message),
            missing: self.missing,
            ..placed(self.message)
        }
    }

    /// Adds what only a caller that may read is to see, such as the headings that a note does have.
    pub fn with_excerpts(self, excerpts: impl Display) -> Self {
        let whole = self.kind.because(format!("{} {excerpts}", self.message));
        Self {
            plain: self.plain.or(Some(self.message)),
            missing: self.missing,
            ..whole
        }
    }

    pub fn without_excerpts(self) -> Self {
        Self {
            kind: self.kind,
            message: self.plain.unwrap_or(self.message),
            plain: None,
            missing: None,
        }
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.kind, self.message)
    }
}

impl std::error::Error for Error {}
