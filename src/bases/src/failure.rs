//! Why a formula has no value.

use protocol::text::shorten;
use protocol::words::{closest, did_you_mean};

pub type Outcome<T> = Result<T, Failure>;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Failure {
    /// Fails one cell.
    Error(String),
    /// An argument is null, which makes the function's result null.
    NullArgument,
    /// Fails the whole call. The text completes "a formula …".
    OverBudget(&'static str),
}

pub fn fail<T>(message: impl Into<String>) -> Outcome<T> {
    Err(Failure::Error(message.into()))
}

/// The value, or else the failure of one cell.
pub fn or_fail<T>(value: Option<T>, message: impl FnOnce() -> String) -> Outcome<T> {
    value.ok_or_else(|| Failure::Error(message()))
}

/// A name or a value, for a message.
pub fn quoted(text: &str) -> String {
    format!("\"{}\"", shorten(text, 80))
}

/// A sentence that offers the name most like `wanted`, or nothing.
pub fn suggestion<'a>(wanted: &str, names: impl IntoIterator<Item = &'a str>) -> String {
    match closest(wanted, names) {
        Some(name) => format!(". {}", did_you_mean(quoted(name))),
        None => String::new(),
    }
}

/// `text` with a full stop, unless it ends in a question.
pub fn sentence(text: &str) -> String {
    let stop = if text.ends_with('?') { "" } else { "." };
    format!("{text}{stop}")
}
