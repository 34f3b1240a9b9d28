//! Why a formula has no value.

use protocol::text::shorten;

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

/// A name or a value, for a message.
pub fn quoted(text: &str) -> String {
    format!("\"{}\"", shorten(text, 80))
}

/// A sentence that offers the name most like `wanted`, or nothing.
pub fn suggestion<'a>(wanted: &str, names: impl IntoIterator<Item = &'a str>) -> String {
    let wanted = shorten(wanted, 80).to_lowercase();
    let likeness = |name: &'a str| {
        (
            strsim::jaro_winkler(&wanted, &shorten(name, 80).to_lowercase()),
            name,
        )
    };
    let best = names
        .into_iter()
        .map(likeness)
        .max_by(|a, b| a.0.total_cmp(&b.0));
    best.filter(|(likeness, _)| *likeness > 0.85)
        .map_or_else(String::new, |(_, name)| {
            format!(". Did you mean {}?", quoted(name))
        })
}

pub fn sentence(text: &str) -> String {
    format!("{text}{}", if text.ends_with('?') { "" } else { "." })
}
