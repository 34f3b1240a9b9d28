//! The only way out to the terminal. Text that goes through here can't steer it, and a closed pipe
//! is no panic.

use std::collections::BTreeSet;
use std::fmt::{Display, Write as _};
use std::io::Write;
use std::sync::Mutex;

use anstyle::{AnsiColor, Style};
use protocol::{text, to_json};
use serde::Serialize;

use super::{Problem, Result};

pub const STRONG: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();
pub const NAME: Style = AnsiColor::Cyan.on_default();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();
pub const CAUTION: Style = AnsiColor::Yellow.on_default();

/// One line whose only control codes are its own colours. Anything that displays converts into one.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Line(String);

impl Line {
    pub fn styled(style: Style, text: impl Display) -> Self {
        Self::default().and_styled(style, text)
    }

    pub fn and(mut self, more: impl Into<Self>) -> Self {
        self.0.push_str(&more.into().0);
        self
    }

    pub fn and_styled(mut self, style: Style, text: impl Display) -> Self {
        let _ = write!(self.0, "{style}{}{style:#}", Self::from(text).0);
        self
    }
}

impl<T: Display> From<T> for Line {
    fn from(text: T) -> Self {
        Self(text::printable(&text.to_string()).replace('\n', "\\n"))
    }
}

/// A line of the command's result, on standard output.
pub fn say(line: impl Into<Line>) -> Result<()> {
    writeln!(anstream::stdout().lock(), "{}", line.into().0).map_err(Problem::from_output)
}

/// Leaves the cursor after it.
pub fn prompt(line: impl Into<Line>) -> Result<()> {
    let mut stdout = anstream::stdout().lock();
    write!(stdout, "{}", line.into().0)
        .and_then(|()| stdout.flush())
        .map_err(Problem::from_output)
}

/// For a terminal only. The cursor goes back to where the user is typing.
pub fn rewrite_line_above(line: Line) -> Result<()> {
    bytes(b"\x1b7\x1b[A\r\x1b[K")?;
    prompt(line)?;
    bytes(b"\x1b8")
}

/// A remark beside the result, on standard error.
pub fn remark(line: impl Into<Line>) {
    let _ = writeln!(anstream::stderr().lock(), "{}", line.into().0);
}

/// Says each warning once, however many pages of a reply carry it.
pub fn warn(warning: impl Display) {
    static SAID: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    let warning = warning.to_string();
    if SAID
        .lock()
        .map_or(true, |mut said| said.insert(warning.clone()))
    {
        remark(Line::styled(CAUTION, "warning: ").and(warning));
    }
}

/// One line of JSON.
pub fn json(reply: &impl Serialize) -> Result<()> {
    bytes(json_line(reply).as_bytes())
}

/// Exactly these bytes. The caller has made sure that no terminal gets them, or that they are safe.
pub fn bytes(bytes: &[u8]) -> Result<()> {
    let mut stdout = std::io::stdout().lock();
    stdout
        .write_all(bytes)
        .and_then(|()| stdout.flush())
        .map_err(Problem::from_output)
}

/// JSON escapes only the first 32 control codes by itself.
pub(super) fn json_line(reply: &impl Serialize) -> String {
    let mut line = String::new();
    for c in to_json(reply).to_string().chars() {
        if text::steers_display(c) {
            let _ = write!(line, "\\u{:04x}", u32::from(c));
        } else {
            line.push(c);
        }
    }
    line + "\n"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_keeps_only_its_own_codes() {
        let line = Line::from("a\u{1b}[2J\nb").and_styled(BAD, "\u{9b}\u{202e}");
        assert_eq!(line.0, "a\\u{1b}[2J\\nb\u{1b}[31m\\u{9b}\\u{202e}\u{1b}[0m");
    }

    #[test]
    fn json_spells_out_what_would_steer_a_terminal() {
        let text = "é\u{7f}\u{9b}\u{202e}\u{1b}";
        let line = json_line(&text);
        assert_eq!(line, "\"é\\u007f\\u009b\\u202e\\u001b\"\n");
        assert_eq!(serde_json::from_str::<String>(&line).unwrap(), text);
    }
}
