//! Quoting a short edit. A longer one is not quoted at all, since a part would pass for the whole.

use itertools::Itertools;
use protocol::{Excerpt, Quote};

const QUOTED_CHARS: usize = 60;
const EXCERPT_LINES: usize = 4;
const EXCERPT_CHARS: usize = 160;

/// The lines that go and the lines that come.
#[derive(Default)]
pub struct ChangedLines<'a> {
    pub old: Vec<&'a str>,
    pub new: Vec<&'a str>,
}

/// For an edit of one line, apart from blank ones.
pub fn of(changed: &ChangedLines) -> Option<Quote> {
    let old = with_text(&changed.old).at_most_one().ok()?;
    let new = with_text(&changed.new).at_most_one().ok()?;
    match (old, new) {
        (None, None) => None,
        (None, Some(new)) => quoted(item_text(new)).map(Quote::Add),
        (Some(old), None) => quoted(item_text(old)).map(Quote::Remove),
        (Some(old), Some(new)) if old == new => None,
        (Some(old), Some(new)) => tick(old, new)
            .or_else(|| heading_rename(old, new))
            .or_else(|| whole_lines(old, new))
            .or_else(|| within_line(old, new)),
    }
}

pub fn excerpt(changed: &ChangedLines) -> Option<Excerpt> {
    let lines = || with_text(&changed.old).chain(with_text(&changed.new));
    let count = lines().take(EXCERPT_LINES + 1).count();
    let chars = lines().flat_map(str::chars).take(EXCERPT_CHARS + 1).count();
    if count == 0 || count > EXCERPT_LINES || chars > EXCERPT_CHARS {
        return None;
    }
    Some(Excerpt {
        removes: with_text(&changed.old).join(" ⏎ "),
        adds: with_text(&changed.new).join(" ⏎ "),
    })
}

fn with_text<'a>(lines: &[&'a str]) -> impl Iterator<Item = &'a str> {
    lines
        .iter()
        .map(|line| line.trim())
        .filter(|line| !line.is_empty())
}

pub fn quoted(text: &str) -> Option<String> {
    let fits = !text.is_empty() && text.chars().nth(QUOTED_CHARS).is_none();
    fits.then(|| text.to_owned())
}

/// A line without its bullet and its empty checkbox.
fn item_text(line: &str) -> &str {
    match after_bullet(line) {
        Some(item) => item.strip_prefix("[ ] ").unwrap_or(item),
        None => line,
    }
}

fn after_bullet(line: &str) -> Option<&str> {
    line.strip_prefix(['-', '*', '+'])?.strip_prefix(' ')
}

fn tick(old: &str, new: &str) -> Option<Quote> {
    let item = after_bullet(old)?;
    let task = item.strip_prefix("[ ] ").or(item.strip_prefix("[/] "))?;
    let appended = after_bullet(new)?
        .strip_prefix("[x] ")?
        .strip_prefix(task)?;
    // The Tasks plugin puts the day behind a finished task.
    let is_day = |day: &str| day.chars().all(|c| c.is_ascii_digit() || c == '-');
    if !appended.is_empty() && !appended.strip_prefix(" ✅ ").is_some_and(is_day) {
        return None;
    }
    quoted(task).map(Quote::Tick)
}

fn heading_rename(old: &str, new: &str) -> Option<Quote> {
    let (marks, old) = old.split_once(' ')?;
    let new = new.strip_prefix(marks)?.strip_prefix(' ')?;
    if !marks.chars().all(|c| c == '#') {
        return None;
    }
    Some(Quote::RenameHeading {
        old: quoted(old)?,
        new: quoted(new)?,
    })
}

fn whole_lines(old: &str, new: &str) -> Option<Quote> {
    let has_same_marker = old.strip_suffix(item_text(old)) == new.strip_suffix(item_text(new));
    let shown = |line| {
        quoted(if has_same_marker {
            item_text(line)
        } else {
            line
        })
    };
    Some(Quote::Change {
        old: shown(old)?,
        new: shown(new)?,
    })
}

/// Of two long lines, only the words from the first difference to the last.
fn within_line(old: &str, new: &str) -> Option<Quote> {
    let mut old_words = old.split(' ').peekable();
    let mut new_words = new.split(' ').peekable();
    while old_words.peek().is_some() && old_words.peek() == new_words.peek() {
        old_words.next();
        new_words.next();
    }
    let mut old_words: Vec<&str> = old_words.collect();
    let mut new_words: Vec<&str> = new_words.collect();
    while !old_words.is_empty() && old_words.last() == new_words.last() {
        old_words.pop();
        new_words.pop();
    }
    let old = old_words.join(" ");
    let new = new_words.join(" ");
    match (old.trim(), new.trim()) {
        ("", new) => quoted(new).map(Quote::Add),
        (old, "") => quoted(old).map(Quote::Remove),
        (old, new) => Some(Quote::Change {
            old: quoted(old)?,
            new: quoted(new)?,
        }),
    }
}
