//! Text that a command takes from an argument, a file or standard input.

#![expect(clippy::disallowed_methods, reason = "the user names the file")]

use std::io::IsTerminal;
use std::path::Path;

use protocol::{ErrorKind, limits, text};
use tokio::io::AsyncReadExt;

use super::output::{FAINT, Line, remark};
use super::{Problem, Result};

/// The argument, or standard input where it is absent or `-`. Stops reading past `most` bytes.
pub async fn bytes(argument: Option<String>, most: usize) -> Result<Vec<u8>> {
    if let Some(given) = argument.filter(|given| given != "-") {
        return Ok(given.into_bytes());
    }
    if std::io::stdin().is_terminal() {
        remark(Line::styled(
            FAINT,
            "Type the text, then Ctrl-D on a line of its own. Ctrl-C gives up.",
        ));
    }
    let mut read = Vec::new();
    let mut stdin = tokio::io::stdin().take(most as u64 + 1);
    stdin
        .read_to_end(&mut read)
        .await
        .map_err(|cause| Problem::io("read standard input", cause))?;
    within(read, most)
}

pub async fn note_text(argument: Option<String>) -> Result<String> {
    as_text(&bytes(argument, limits::CONTENT_BYTES).await?)
}

pub async fn json_text(argument: Option<String>) -> Result<String> {
    as_text(&bytes(argument, limits::REQUEST_BYTES).await?)
}

pub fn file_bytes(path: &Path, most: usize) -> Result<Vec<u8>> {
    use std::io::Read;
    let mut read = Vec::new();
    let outcome = std::fs::File::open(path)
        .and_then(|file| file.take(most as u64 + 1).read_to_end(&mut read));
    outcome.map_err(|cause| Problem::io(format!("read {}", path.display()), cause))?;
    within(read, most)
}

/// Without a byte-order mark, which means nothing in JSON or in the middle of a note.
pub fn as_text(bytes: &[u8]) -> Result<String> {
    match str::from_utf8(bytes) {
        Ok(read) if !read.contains('\0') => Ok(text::without_bom(read).to_owned()),
        _ => Err(Problem::bad_input(
            "the input is not UTF-8 text. Save it as UTF-8, or convert it with iconv.",
        )),
    }
}

fn within(read: Vec<u8>, most: usize) -> Result<Vec<u8>> {
    if read.len() > most {
        let advice = "Send less at a time, or copy a large file into the vault's folder yourself.";
        return Err(Problem::new(
            ErrorKind::TooLarge,
            format!("the input is over {} MiB. {advice}", most >> 20),
        ));
    }
    Ok(read)
}

/// What two opposite flags say. Gives `None` if neither flag was given.
pub fn switch(on: bool, off: bool) -> Option<bool> {
    if on || off { Some(on) } else { None }
}

/// Text may start with a dash, as a list item does. A mistyped option must not end up in a note.
pub fn not_an_option(typed: &str) -> std::result::Result<String, &'static str> {
    let name = typed.strip_prefix("--").or_else(|| typed.strip_prefix('-'));
    if name.is_some_and(|name| name.starts_with(|c: char| c.is_ascii_alphabetic())) {
        return Err("there is no such option. To write this as text, send it on standard input");
    }
    Ok(typed.to_owned())
}
