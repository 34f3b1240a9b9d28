//! The protocol's names, in the user's words.

use client::Failure;
pub use client::words::assistant;
use gtk::glib;
use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use protocol::{ChangeKind, DEFAULT_ASSISTANT, Effect, ErrorKind, FileChange, GrantEntry};

use super::errors;

pub fn effect(effect: Effect) -> &'static str {
    match effect {
        Effect::Read => tr!("Read Notes"),
        Effect::NoteEdit => tr!("Edit Notes"),
        Effect::VaultChange => tr!("Move and Delete"),
        Effect::Memory => tr!("Change Memory"),
        Effect::HighRisk => tr!("High Risk"),
        Effect::Web => tr!("Use the Web"),
        Effect::Script => tr!("Run a Script"),
        Effect::Command => tr!("Run a Command"),
        Effect::Mcp => tr!("Use MCP Tools"),
        Effect::Subtask => tr!("Start Sub-Tasks"),
        Effect::Skill => tr!("Use Skills"),
        Effect::Recipe => tr!("Run Recipes"),
        Effect::Sandbox => tr!("Run Code in a Sandbox"),
        Effect::PluginRead => tr!("Read Through Plugins"),
        Effect::PluginWrite => tr!("Write Through Plugins"),
        Effect::Settings => tr!("Change Settings"),
        Effect::SelfModify => tr!("Change Itself"),
    }
}

/// A later daemon may know effects that this app doesn't.
pub fn effect_named(name: &str) -> &str {
    name.parse().map_or(name, |known| effect(known))
}

pub fn action(name: &str) -> String {
    tr!("The Action “{name}”", name = name)
}

/// The name of an assistant as a whole. `default` stands for all programs that give no name.
pub fn profile(name: &str) -> String {
    if name == DEFAULT_ASSISTANT {
        tr!("Unnamed assistants").to_owned()
    } else {
        assistant(name, "")
    }
}

/// The program behind a call of an unnamed assistant. A named assistant needs no program.
pub fn unnamed_program(name: &str, program: &str) -> String {
    if name == DEFAULT_ASSISTANT {
        assistant(name, program)
    } else {
        String::new()
    }
}

pub fn last_seen(time: Option<Timestamp>) -> String {
    match time {
        Some(time) => tr!("Last seen {date}", date = moment(time)),
        None => tr!("Not seen yet").to_owned(),
    }
}

/// The first lines, and a count of the rest.
pub fn first_few(lines: impl ExactSizeIterator<Item = String>, shown: usize) -> String {
    let rest = lines.len().saturating_sub(shown);
    let mut lines: Vec<String> = lines.take(shown).collect();
    if rest > 0 {
        lines.push(tr_count!("and {count} more", "and {count} more", rest));
    }
    lines.join("\n")
}

/// When the user gave a grant in answer to a request. A switch's grant has nothing to tell.
pub fn origin(grant: &GrantEntry) -> String {
    if grant.origin == "settings" {
        return String::new();
    }
    tr!("You allowed it on {date}", date = moment(grant.granted_at))
}

pub fn change(change: &FileChange) -> String {
    match (change.kind, &change.destination) {
        (ChangeKind::Restore, _) => tr!("Restored").to_owned(),
        (_, Some(destination)) => tr!("Moved to {path}", path = destination),
        (ChangeKind::Create, _) => tr!("New").to_owned(),
        (ChangeKind::Modify, _) => tr!("Edited").to_owned(),
        (ChangeKind::Move, _) => tr!("Moved").to_owned(),
        (ChangeKind::Delete, _) => tr!("Moved to the trash").to_owned(),
        (ChangeKind::Mkdir, _) => tr!("New folder").to_owned(),
        (ChangeKind::Rmdir, _) => tr!("Folder removed").to_owned(),
    }
}

pub fn kind(failure: &Failure) -> Option<ErrorKind> {
    match failure {
        Failure::Refused(error) => Some(error.kind),
        Failure::Unreachable(_) => None,
    }
}

pub fn failure(failure: &Failure) -> String {
    match failure {
        Failure::Refused(error) => errors::describe(error),
        Failure::Unreachable(cause) => tr!("The service can’t be reached: {cause}", cause = cause),
    }
}

/// Leaves a first word like `obsidianMode` or `config.json` as it is spelled.
pub fn sentence(message: &str) -> String {
    let mut sentence = message.to_owned();
    let is_plain = message
        .split(' ')
        .next()
        .is_some_and(|word| word.bytes().all(|byte| byte.is_ascii_lowercase()));
    if is_plain && let Some(first) = sentence.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    sentence
}

/// Joins the parts that aren't empty.
pub fn details(parts: &[&str]) -> String {
    parts
        .iter()
        .copied()
        .filter(|part| !part.is_empty())
        .collect::<Vec<_>>()
        .join(" · ")
}

/// Local time, with the month in the user's language.
pub fn moment(time: Timestamp) -> String {
    local_time(time, tr!("%-d %b %Y, %H:%M"))
}

pub fn time_of_day(time: Timestamp) -> String {
    local_time(time, tr!("%H:%M"))
}

fn local_time(time: Timestamp, format: &str) -> String {
    let local = glib::DateTime::from_unix_local(time.as_second());
    let formatted = local.and_then(|local| local.format(format));
    formatted.map_or_else(|_| time.to_string(), String::from)
}

pub fn day(day: Date) -> String {
    let today = TimeZone::system().to_datetime(Timestamp::now()).date();
    if day == today {
        return tr!("Today").to_owned();
    }
    if today.yesterday().is_ok_and(|yesterday| yesterday == day) {
        return tr!("Yesterday").to_owned();
    }
    let date = glib::DateTime::from_utc(
        day.year().into(),
        day.month().into(),
        day.day().into(),
        0,
        0,
        0.0,
    );
    let formatted = date.and_then(|date| date.format(tr!("%A, %-d %B")));
    formatted.map_or_else(|_| day.to_string(), String::from)
}

pub fn countdown(seconds: i64) -> String {
    let time = match seconds.max(0) {
        left @ ..3600 => format!("{}:{:02}", left / 60, left % 60),
        left => format!("{}:{:02}:{:02}", left / 3600, left / 60 % 60, left % 60),
    };
    tr!("{time} left", time = time)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_countdown_stops_at_zero_and_shows_hours() {
        assert_eq!(
            [-3, 59, 600, 3661].map(countdown),
            ["0:00 left", "0:59 left", "10:00 left", "1:01:01 left"]
        );
    }

    #[test]
    fn a_sentence_keeps_the_spelling_of_names() {
        let messages = ["the path is wrong", "obsidianMode is wrong", "é", ""];
        assert_eq!(
            messages.map(sentence),
            ["The path is wrong", "obsidianMode is wrong", "é", ""]
        );
    }
}
