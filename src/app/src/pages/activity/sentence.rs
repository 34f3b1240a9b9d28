//! A log entry as a row that reads as a sentence.

use adw::prelude::*;
use protocol::{ErrorKind, LogEntry};

use crate::ui::{self, words};

pub fn log_row(entry: &LogEntry) -> adw::ActionRow {
    let vault = Some(&entry.vault)
        .filter(|vault| !vault.is_empty())
        .map(|vault| words::vault(vault));
    let about = [
        &words::moment(entry.time),
        vault.as_deref().unwrap_or_default(),
        consent(&entry.decision),
    ];
    let row = ui::row(&sentence(entry), &words::details(&about));
    if entry.outcome != "ok" {
        let outcome = outcome(&entry.outcome);
        row.add_suffix(&ui::tag(outcome, &["tag", "caption", "warning"]));
        ui::name(&row, &format!("{}: {outcome}", row.title()));
    }
    row
}

fn sentence(entry: &LogEntry) -> String {
    let (done, asked) = match entry.action.as_str() {
        "answer" if entry.decision == "user:deny" => {
            return about_path(
                entry,
                tr!("You denied a request"),
                tr!("You denied a request for “{path}”"),
            );
        }
        "answer" => {
            return about_path(
                entry,
                tr!("You answered a request"),
                tr!("You allowed a request for “{path}”"),
            );
        }
        "search" | "memory_search" => (
            tr!("{who} searched the notes"),
            tr!("{who} asked to search the notes"),
        ),
        "authorize" => (
            tr!("{who} got the permission “{subject}”"),
            tr!("{who} asked for the permission “{subject}”"),
        ),
        "configure" => (
            tr!("{who} changed the settings"),
            tr!("{who} asked to change the settings"),
        ),
        "set_assistant" => (
            tr!("{who} set up the assistant {subject}"),
            tr!("{who} asked to set up the assistant {subject}"),
        ),
        "identify" => (
            tr!("{who} connected"),
            tr!("{who} asked to connect as {subject}"),
        ),
        "begin_run" => (
            tr!("{who} began a task"),
            tr!("{who} asked to begin a task"),
        ),
        "end_run" => (
            tr!("{who} finished a task"),
            tr!("{who} asked to finish a task"),
        ),
        "undo" => (
            tr!("{who} undid a change"),
            tr!("{who} asked to undo a change"),
        ),
        "batch" => (
            tr!("{who} made several changes"),
            tr!("{who} asked to make several changes"),
        ),
        "verify" => (
            tr!("{who} tested the access to the vault"),
            tr!("{who} asked to test the access to the vault"),
        ),
        "initialize" | "adopt" => (
            tr!("{who} set up the vault"),
            tr!("{who} asked to set up the vault"),
        ),
        "add_vault" => (
            tr!("{who} added a vault"),
            tr!("{who} asked to add a vault"),
        ),
        "remove_vault" => (
            tr!("{who} removed a vault"),
            tr!("{who} asked to remove a vault"),
        ),
        "remove_assistant" => (
            tr!("{who} removed an assistant"),
            tr!("{who} asked to remove an assistant"),
        ),
        "enroll" => (
            tr!("{who} enrolled a command"),
            tr!("{who} asked to enroll a command"),
        ),
        "revoke" => (
            tr!("{who} took a permission back"),
            tr!("{who} asked to take a permission back"),
        ),
        "reset_permissions" => (
            tr!("{who} reset the permissions"),
            tr!("{who} asked to reset the permissions"),
        ),
        "keep" => (
            tr!("{who} kept a change"),
            tr!("{who} asked to keep a change"),
        ),
        "cancel" => (
            tr!("{who} withdrew a request"),
            tr!("{who} asked to withdraw a request"),
        ),
        "tasks" => (
            tr!("{who} looked at the tasks"),
            tr!("{who} asked to look at the tasks"),
        ),
        "trash" => (
            tr!("{who} looked into the trash"),
            tr!("{who} asked to look into the trash"),
        ),
        "daily" => (
            tr!("{who} used the daily note"),
            tr!("{who} asked to use the daily note"),
        ),
        "rename_tag" => (
            tr!("{who} renamed a tag"),
            tr!("{who} asked to rename a tag"),
        ),
        "status" => (
            tr!("{who} checked the status"),
            tr!("{who} asked to check the status"),
        ),
        "list" if entry.path.is_empty() => (
            tr!("{who} looked into the vault"),
            tr!("{who} asked to look into the vault"),
        ),
        _ if entry.path.is_empty() => (
            tr!("{who} used “{action}”"),
            tr!("{who} asked to use “{action}”"),
        ),
        "read" | "outline" => (
            tr!("{who} read “{path}”"),
            tr!("{who} asked to read “{path}”"),
        ),
        "list" => (
            tr!("{who} looked into “{path}”"),
            tr!("{who} asked to look into “{path}”"),
        ),
        "write" => (
            tr!("{who} wrote “{path}”"),
            tr!("{who} asked to write “{path}”"),
        ),
        "append" => (
            tr!("{who} added to “{path}”"),
            tr!("{who} asked to add to “{path}”"),
        ),
        "edit" | "set_properties" | "set_task" | "rename_heading" => (
            tr!("{who} edited “{path}”"),
            tr!("{who} asked to edit “{path}”"),
        ),
        "mkdir" => (
            tr!("{who} made the folder “{path}”"),
            tr!("{who} asked to make the folder “{path}”"),
        ),
        "move" => (
            tr!("{who} moved “{path}” to “{to}”"),
            tr!("{who} asked to move “{path}” to “{to}”"),
        ),
        "delete" => (
            tr!("{who} deleted “{path}”"),
            tr!("{who} asked to delete “{path}”"),
        ),
        "restore" | "revert" => (
            tr!("{who} restored “{path}”"),
            tr!("{who} asked to restore “{path}”"),
        ),
        "set_rule" => (
            tr!("{who} changed the privacy of “{path}”"),
            tr!("{who} asked to change the privacy of “{path}”"),
        ),
        _ => (
            tr!("{who} used “{action}” on “{path}”"),
            tr!("{who} asked to use “{action}” on “{path}”"),
        ),
    };
    filled(if entry.outcome == "ok" { done } else { asked }, entry)
}

fn about_path(entry: &LogEntry, without: &str, with: &str) -> String {
    filled(if entry.path.is_empty() { without } else { with }, entry)
}

fn filled(template: &str, entry: &LogEntry) -> String {
    let LogEntry {
        action,
        path,
        destination,
        subject,
        ..
    } = entry.clone();
    let subject = match subject.trim_end().split_once(' ') {
        _ if action != "authorize" => subject,
        Some((effect, what)) => format!("{}: {what}", words::effect_named(effect)),
        None => words::effect_named(subject.trim_end()).to_owned(),
    };
    let who = words::assistant(&entry.assistant, &entry.program);
    let values = [
        ("who", who),
        ("action", action),
        ("path", path),
        ("to", destination),
        ("subject", subject),
    ];
    translation::fill(template, &values)
}

fn outcome(name: &str) -> &'static str {
    match name.parse() {
        Ok(ErrorKind::Pending) => tr!("Had to Wait"),
        Ok(ErrorKind::Denied) => tr!("Denied"),
        Ok(ErrorKind::Forbidden | ErrorKind::Disabled) => tr!("Not Allowed"),
        Ok(ErrorKind::NotFound) => tr!("Not Found"),
        Ok(ErrorKind::Conflict | ErrorKind::Exists) => tr!("Conflict"),
        _ => tr!("Failed"),
    }
}

/// Who or what allowed it.
fn consent(decision: &str) -> &'static str {
    match decision {
        "" | "none" | "default" | "user" => "",
        "user:deny" => tr!("You denied it"),
        answer if answer.starts_with("user:") => tr!("You allowed it"),
        "expired" | "withdrawn" => tr!("Not answered"),
        _ => tr!("Allowed by a standing permission"),
    }
}
