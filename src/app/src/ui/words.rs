//! The protocol's names, in the user's words.

use client::Failure;
use gtk::glib;
use jiff::Timestamp;
use protocol::{ChangeKind, DEFAULT_ASSISTANT, Effect, ErrorKind, FileChange, GrantEntry, USER};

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

/// An assistant with no name of its own is known only by its program, if at all.
pub fn assistant(name: &str, program: &str) -> String {
    match (name, program) {
        (USER, _) => tr!("You").to_owned(),
        (DEFAULT_ASSISTANT | "", "") => tr!("Unnamed assistants").to_owned(),
        (DEFAULT_ASSISTANT | "", _) => tr!("{program}, unnamed", program = program),
        _ => name.to_owned(),
    }
}

pub fn last_seen(time: Option<Timestamp>) -> String {
    time.map_or_else(
        || tr!("Not seen yet").to_owned(),
        |time| tr!("Last seen {date}", date = moment(time)),
    )
}

pub fn vault(name: &str) -> String {
    tr!("Vault “{name}”", name = name)
}

/// One to a line, and a count of the rest.
pub fn first_few(lines: impl ExactSizeIterator<Item = String>, shown: usize) -> String {
    let rest = lines.len().saturating_sub(shown);
    let more = (rest > 0).then(|| tr_count!("and {count} more", "and {count} more", rest));
    lines.take(shown).chain(more).collect::<Vec<_>>().join("\n")
}

/// Where a grant came from, and when.
pub fn origin(grant: &GrantEntry) -> String {
    match grant.origin.split_once(") of ") {
        Some(_) => tr!("You allowed it on {date}", date = moment(grant.granted_at)),
        None => tr!("Turned on in {place}", place = grant.origin),
    }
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
        Failure::Refused(error) => cause(&error.message),
        Failure::Unreachable(cause) => tr!("The service can’t be reached: {cause}", cause = cause),
    }
}

/// A message of the daemon's, without the advice that is meant for a model.
pub fn cause(message: &str) -> String {
    let named = message
        .split_once(": ")
        .filter(|(name, _)| name.parse::<ErrorKind>().is_ok());
    let message = named.map_or(message, |(_, rest)| rest);
    let end = [" Tell the user", " Ask the user", " The user can"]
        .iter()
        .filter_map(|advice| message.rfind(advice))
        .min();
    sentence(&message[..end.unwrap_or(message.len())])
}

/// Leaves a first word like `obsidianMode` or `config.json` as it is spelled.
pub fn sentence(message: &str) -> String {
    let mut sentence = message.to_owned();
    let is_plain = message
        .split(' ')
        .next()
        .is_some_and(|word| word.bytes().all(|byte| byte.is_ascii_lowercase()));
    if let Some(first) = sentence.get_mut(..1).filter(|_| is_plain) {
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
    let local = glib::DateTime::from_unix_local(time.as_second());
    local
        .and_then(|local| local.format(tr!("%-d %b %Y, %H:%M")))
        .map_or_else(|_| time.to_string(), String::from)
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
    fn a_cause_drops_the_advice_for_a_model() {
        let error = protocol::Error::io("save a.md", "the disk is full");
        assert_eq!(
            cause(&error.to_string()),
            "Could not save a.md: the disk is full."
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
