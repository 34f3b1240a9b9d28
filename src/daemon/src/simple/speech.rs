//! Names, days and passages in the form in which they are spoken.

use jiff::civil::Date;
use notes::quote;
use protocol::VaultPath;
use protocol::words::count;

/// A listener keeps no more choices in mind.
const CHOICES: usize = 5;

/// The path without a note's extension.
pub fn full_name(path: &VaultPath) -> String {
    let folder = path.parent();
    if folder.is_root() {
        path.stem().to_owned()
    } else {
        format!("{folder}/{}", path.stem())
    }
}

/// Each with its folders, so that it can be sent back as it is.
pub fn quoted_names(paths: &[VaultPath]) -> Vec<String> {
    paths.iter().map(|path| quote(&full_name(path))).collect()
}

/// Like `A, B or C`.
pub fn one_of(mut choices: Vec<String>) -> String {
    if choices.len() > CHOICES {
        let more = choices.split_off(CHOICES - 1).len();
        choices.push(format!("one of {}", count(more, "other")));
    }
    joined(choices, "or")
}

/// Like `A, B and C`.
pub fn all_of(items: Vec<String>) -> String {
    joined(items, "and")
}

fn joined(mut items: Vec<String>, conjunction: &str) -> String {
    let last = items.pop().unwrap_or_default();
    if items.is_empty() {
        last
    } else {
        format!("{} {conjunction} {last}", items.join(", "))
    }
}

/// Like `yesterday` or `Friday 7 February`.
pub fn day_aloud(day: Date, today: Date) -> String {
    if day == today {
        "today".to_owned()
    } else if day.tomorrow().is_ok_and(|next| next == today) {
        "yesterday".to_owned()
    } else if day.yesterday().is_ok_and(|last| last == today) {
        "tomorrow".to_owned()
    } else if day.year() == today.year() {
        day.strftime("%A %-d %B").to_string()
    } else {
        day.strftime("%A %-d %B %Y").to_string()
    }
}

/// A note's name. One that is a date is said as a day.
pub fn name_aloud(path: &VaultPath, today: Date) -> String {
    match Date::strptime("%Y-%m-%d", path.stem()) {
        Ok(day) => format!("the journal for {}", day_aloud(day, today)),
        Err(_) => path.stem().to_owned(),
    }
}

/// With a capital first letter.
pub fn as_sentence(text: &str) -> String {
    let mut letters = text.chars();
    let first = letters.next().into_iter().flat_map(char::to_uppercase);
    first.chain(letters).collect()
}

/// The start of `text`, up to the end of a line or a word. `None` if all of it fits.
pub fn cut_short(text: &str, chars: usize) -> Option<&str> {
    let (end, _) = text.char_indices().nth(chars)?;
    let start = &text[..end];
    let is_late = |at: &usize| *at > end / 2;
    let at_break = start.rfind('\n').filter(is_late);
    let at_break = at_break.or_else(|| start.rfind(' ').filter(is_late));
    Some(&start[..at_break.unwrap_or(end)])
}
