//! The errors that arise in many places.

use std::fmt::Display;

use super::{Error, ErrorKind, Fact, Hint};
use crate::{VaultPath, text};

impl Error {
    pub fn invalid(fact: impl Display) -> Self {
        ErrorKind::InvalidRequest.because(fact)
    }

    /// The one error for a path that is absent or invisible, so that nobody can tell which.
    pub fn not_found(path: &VaultPath) -> Self {
        let fact = Fact::Missing {
            path: path.to_string(),
        };
        ErrorKind::NotFound
            .of(fact)
            .hint(Hint::FindPath)
            .about_missing(path)
    }

    pub fn missing_field(field: &str) -> Self {
        let field = field.to_owned();
        ErrorKind::InvalidRequest
            .of(Fact::MissingField { field })
            .hint(Hint::SendItToo)
    }

    pub fn unknown_field(field: &str) -> Self {
        let field = text::shorten(field, 120).into_owned();
        ErrorKind::InvalidRequest
            .of(Fact::UnknownField { field })
            .hint(Hint::CheckFieldName)
    }

    pub fn is_a_folder(path: &VaultPath) -> Self {
        let path = path.to_string();
        ErrorKind::InvalidRequest
            .of(Fact::IsFolder { path })
            .hint(Hint::NameFileOrList)
    }

    pub fn not_text(path: &VaultPath) -> Self {
        let path = path.to_string();
        ErrorKind::InvalidRequest
            .of(Fact::NotText { path })
            .hint(Hint::UseBase64)
    }

    pub fn not_in_trash() -> Self {
        ErrorKind::NotFound
            .of(Fact::NotInTrash)
            .hint(Hint::ListTrash)
    }

    pub fn taken(path: &VaultPath) -> Self {
        let path = path.to_string();
        ErrorKind::Exists
            .of(Fact::Taken { path })
            .hint(Hint::ChooseAnotherName)
    }

    pub fn not_empty(folder: &VaultPath) -> Self {
        let path = folder.to_string();
        ErrorKind::NotEmpty
            .of(Fact::NotEmpty { path })
            .hint(Hint::EmptyFolderFirst)
    }

    pub fn no_such_run() -> Self {
        ErrorKind::NotFound.of(Fact::NoSuchRun).hint(Hint::BeginRun)
    }

    pub fn stale(path: &VaultPath) -> Self {
        let path = path.to_string();
        ErrorKind::Conflict
            .of(Fact::Stale { path })
            .hint(Hint::ReadAgain)
    }

    /// The one error for a change to an invisible or protected path, whether or not it exists.
    pub fn off_limits(path: &VaultPath) -> Self {
        let path = path.to_string();
        ErrorKind::Forbidden
            .of(Fact::OffLimits { path })
            .hint(Hint::ChooseAllowedPath)
    }

    /// `doing` completes "could not …".
    pub fn io(doing: impl Display, cause: impl Display) -> Self {
        let fact = Fact::Io {
            doing: doing.to_string(),
            cause: cause.to_string(),
        };
        ErrorKind::Io.of(fact).hint(Hint::MendAndRetry)
    }
}
