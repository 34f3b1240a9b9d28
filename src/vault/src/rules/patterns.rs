//! A rule file in `.gitignore` syntax.

use ignore::Match;
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use protocol::{Error, Result, text};

use super::meant::readings_of;

#[derive(Debug)]
pub struct Patterns {
    all: Gitignore,
    /// The same without the `!` lines.
    restricting: Gitignore,
}

impl Patterns {
    /// Each line holds as it is written, and as it is plainly meant. `location` is the vault's
    /// folder. Errors name a line by its number only: its text would tell what is hidden.
    pub fn compile(file: &str, source: &str, location: &str) -> Result<Self> {
        if source.contains('\0') {
            return Err(unusable(file, "it is not UTF-8 text"));
        }
        let mut lines = Vec::new();
        for (number, line) in lines_of(source) {
            let mut readings = readings_of(line, location);
            readings.retain(|reading| reading != line && is_valid(reading));
            // A line that is no pattern stops all access, unless it is a path from Windows.
            if is_valid(line) || readings.is_empty() || !line.contains('\\') {
                lines.push((number, line.to_owned()));
            }
            lines.extend(readings.into_iter().map(|reading| (number, reading)));
        }
        Self::as_written(file, &lines)
    }

    pub fn as_written(file: &str, lines: &[(usize, impl AsRef<str>)]) -> Result<Self> {
        let mut all = GitignoreBuilder::new(".");
        let mut restricting = GitignoreBuilder::new(".");
        for (number, line) in lines {
            let invalid = |_| unusable(file, &format!("line {number} is not a valid pattern"));
            let pattern = prepared(line.as_ref());
            all.add_line(Some(number.to_string().into()), &pattern)
                .map_err(invalid)?;
            if !pattern.starts_with('!') {
                restricting.add_line(None, &pattern).map_err(invalid)?;
            }
        }
        let too_large = |_| unusable(file, "its patterns are too large");
        Ok(Self {
            all: all.build().map_err(too_large)?,
            restricting: restricting.build().map_err(too_large)?,
        })
    }

    /// The number of the last line that matches. The matcher keeps it in place of the name of the
    /// line's file.
    pub fn deciding_line(&self, path: &str, is_folder: bool) -> Option<usize> {
        self.all
            .matched(text::fold_name(path), is_folder)
            .inner()?
            .from()?
            .to_str()?
            .parse()
            .ok()
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    pub fn matches(&self, path: &str, is_folder: bool) -> bool {
        !self.is_empty()
            && self
                .all
                .matched(text::fold_name(path), is_folder)
                .is_ignore()
    }

    /// Whether a `!` line without wildcards decides.
    pub fn excepts_by_name(&self, path: &str, is_folder: bool) -> bool {
        let Match::Whitelist(line) = self.all.matched(text::fold_name(path), is_folder) else {
            return false;
        };
        !line
            .original()
            .replace("\\*", "")
            .replace("\\?", "")
            .contains(['*', '?'])
    }

    /// Whether a `!` line decides that isn't there to make a hole in another line.
    pub fn excepts_for_no_other_reason(&self, path: &str, is_folder: bool) -> bool {
        let path = text::fold_name(path);
        self.all.matched(&path, is_folder).is_whitelist()
            && self.restricting.matched(&path, is_folder).is_none()
    }
}

/// The matcher ignores only ASCII case, so both sides are folded instead.
fn prepared(line: &str) -> String {
    with_plain_braces(&text::fold_name(line))
}

pub fn is_valid(line: &str) -> bool {
    GitignoreBuilder::new(".")
        .add_line(None, &prepared(line))
        .is_ok()
}

/// Each with its number, whichever way the lines end.
pub fn lines_of(source: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(
        text::without_bom(source)
            .lines()
            .flat_map(|lines| lines.split('\r')),
    )
}

fn unusable(file: &str, why: &str) -> Error {
    Error::io(format!("use {file}, so all access is stopped"), why)
}

/// To git a brace is a letter; the matcher would take it for a choice.
pub(super) fn with_plain_braces(line: &str) -> String {
    let mut plain = String::new();
    let mut escaped = false;
    for c in line.chars() {
        if matches!(c, '{' | '}') && !escaped {
            plain.push('\\');
        }
        escaped = c == '\\' && !escaped;
        plain.push(c);
    }
    plain
}
