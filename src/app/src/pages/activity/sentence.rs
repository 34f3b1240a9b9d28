//! A log entry as a row that reads as a sentence.

use adw::prelude::*;
use protocol::calls::{self, Call};
use protocol::{CallKind, ErrorKind, LogEntry};

use crate::shell::Shell;
use crate::ui::{self, words};

pub fn log_row(shell: &Shell, entry: &LogEntry) -> adw::ActionRow {
    let vault = shell.which_vault(&entry.vault);
    let about = words::details(&[&words::moment(entry.time), &vault, consent(entry)]);
    let row = ui::row(&sentence(entry), &about);
    if !succeeded(entry) {
        add_outcome(&row, entry);
    }
    row
}

pub fn succeeded(entry: &LogEntry) -> bool {
    entry.outcome == "ok"
}

/// Ends the row of a call that didn't succeed with what came of it.
pub fn add_outcome(row: &adw::ActionRow, entry: &LogEntry) {
    let outcome = outcome(entry);
    row.add_suffix(&ui::tag(outcome, &["tag", "caption", "warning"]));
    ui::name(row, &format!("{}: {outcome}", row.title()));
}

pub fn sentence(entry: &LogEntry) -> String {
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
        calls::Search::NAME | calls::MemorySearch::NAME => (
            tr!("{who} searched the notes"),
            tr!("{who} asked to search the notes"),
        ),
        "authorize" => (
            tr!("{who} got the permission “{subject}”"),
            tr!("{who} asked for the permission “{subject}”"),
        ),
        calls::Configure::NAME => (
            tr!("{who} changed the settings"),
            tr!("{who} asked to change the settings"),
        ),
        calls::SetAssistant::NAME => (
            tr!("{who} set up the assistant {subject}"),
            tr!("{who} asked to set up the assistant {subject}"),
        ),
        "identify" => (
            tr!("{who} connected"),
            tr!("{who} asked to connect as {subject}"),
        ),
        calls::BeginRun::NAME => (
            tr!("{who} began a task"),
            tr!("{who} asked to begin a task"),
        ),
        calls::EndRun::NAME => (
            tr!("{who} finished a task"),
            tr!("{who} asked to finish a task"),
        ),
        calls::Undo::NAME | calls::UndoChanges::NAME => (
            tr!("{who} undid a change"),
            tr!("{who} asked to undo a change"),
        ),
        calls::Batch::NAME => (
            tr!("{who} made several changes"),
            tr!("{who} asked to make several changes"),
        ),
        calls::Verify::NAME => (
            tr!("{who} tested the access to the vault"),
            tr!("{who} asked to test the access to the vault"),
        ),
        calls::Initialize::NAME | calls::Adopt::NAME => (
            tr!("{who} set up the vault"),
            tr!("{who} asked to set up the vault"),
        ),
        calls::AddVault::NAME => (
            tr!("{who} added a vault"),
            tr!("{who} asked to add a vault"),
        ),
        calls::RemoveVault::NAME => (
            tr!("{who} removed a vault"),
            tr!("{who} asked to remove a vault"),
        ),
        calls::RemoveAssistant::NAME => (
            tr!("{who} removed an assistant"),
            tr!("{who} asked to remove an assistant"),
        ),
        calls::Enroll::NAME => (
            tr!("{who} enrolled a command"),
            tr!("{who} asked to enroll a command"),
        ),
        calls::Revoke::NAME => (
            tr!("{who} took a permission back"),
            tr!("{who} asked to take a permission back"),
        ),
        calls::ResetPermissions::NAME => (
            tr!("{who} reset the permissions"),
            tr!("{who} asked to reset the permissions"),
        ),
        calls::Stop::NAME => (
            tr!("{who} stopped an assistant"),
            tr!("{who} asked to stop an assistant"),
        ),
        calls::Resume::NAME => (
            tr!("{who} resumed an assistant"),
            tr!("{who} asked to resume an assistant"),
        ),
        calls::GrantEffect::NAME => (
            tr!("{who} gave a permission"),
            tr!("{who} asked to give a permission"),
        ),
        calls::Keep::NAME => (
            tr!("{who} kept a change"),
            tr!("{who} asked to keep a change"),
        ),
        calls::Cancel::NAME => (
            tr!("{who} withdrew a request"),
            tr!("{who} asked to withdraw a request"),
        ),
        calls::ListTasks::NAME => (
            tr!("{who} looked at the tasks"),
            tr!("{who} asked to look at the tasks"),
        ),
        calls::ListTrash::NAME => (
            tr!("{who} looked into the trash"),
            tr!("{who} asked to look into the trash"),
        ),
        calls::FindDaily::NAME => (
            tr!("{who} used the daily note"),
            tr!("{who} asked to use the daily note"),
        ),
        calls::RenameTag::NAME => (
            tr!("{who} renamed a tag"),
            tr!("{who} asked to rename a tag"),
        ),
        calls::GetStatus::NAME => (
            tr!("{who} checked the status"),
            tr!("{who} asked to check the status"),
        ),
        calls::List::NAME if entry.path.is_empty() => (
            tr!("{who} looked into the vault"),
            tr!("{who} asked to look into the vault"),
        ),
        _ if entry.path.is_empty() => (
            tr!("{who} used “{action}”"),
            tr!("{who} asked to use “{action}”"),
        ),
        calls::Read::NAME | calls::GetOutline::NAME => (
            tr!("{who} read “{path}”"),
            tr!("{who} asked to read “{path}”"),
        ),
        calls::List::NAME => (
            tr!("{who} looked into “{path}”"),
            tr!("{who} asked to look into “{path}”"),
        ),
        calls::Write::NAME => (
            tr!("{who} wrote “{path}”"),
            tr!("{who} asked to write “{path}”"),
        ),
        calls::Append::NAME => (
            tr!("{who} added to “{path}”"),
            tr!("{who} asked to add to “{path}”"),
        ),
        calls::EditNote::NAME
        | calls::SetProperties::NAME
        | calls::SetTask::NAME
        | calls::RenameHeading::NAME => (
            tr!("{who} edited “{path}”"),
            tr!("{who} asked to edit “{path}”"),
        ),
        calls::MakeFolder::NAME => (
            tr!("{who} made the folder “{path}”"),
            tr!("{who} asked to make the folder “{path}”"),
        ),
        calls::Move::NAME => (
            tr!("{who} moved “{path}” to “{to}”"),
            tr!("{who} asked to move “{path}” to “{to}”"),
        ),
        calls::Delete::NAME => (
            tr!("{who} deleted “{path}”"),
            tr!("{who} asked to delete “{path}”"),
        ),
        calls::Restore::NAME | calls::Revert::NAME => (
            tr!("{who} restored “{path}”"),
            tr!("{who} asked to restore “{path}”"),
        ),
        calls::SetRule::NAME => (
            tr!("{who} changed the privacy of “{path}”"),
            tr!("{who} asked to change the privacy of “{path}”"),
        ),
        _ if entry.kind == CallKind::Read => (
            tr!("{who} looked at “{path}”"),
            tr!("{who} asked to look at “{path}”"),
        ),
        _ if entry.kind == CallKind::Change => (
            tr!("{who} changed “{path}”"),
            tr!("{who} asked to change “{path}”"),
        ),
        _ => (
            tr!("{who} used “{action}” on “{path}”"),
            tr!("{who} asked to use “{action}” on “{path}”"),
        ),
    };
    filled(if succeeded(entry) { done } else { asked }, entry)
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

fn outcome(entry: &LogEntry) -> &'static str {
    match entry.outcome.parse() {
        Ok(ErrorKind::Denied) if entry.decision == "expired" => tr!("Not Answered"),
        Ok(ErrorKind::Denied) if entry.decision == "withdrawn" => tr!("Withdrawn"),
        Ok(ErrorKind::Pending) => tr!("Had to Wait"),
        Ok(ErrorKind::Denied) => tr!("Denied"),
        Ok(ErrorKind::Forbidden | ErrorKind::Disabled) => tr!("Not Allowed"),
        Ok(ErrorKind::NotFound) => tr!("Not Found"),
        Ok(ErrorKind::Conflict | ErrorKind::Exists) => tr!("Conflict"),
        _ => tr!("Failed"),
    }
}

/// Who or what allowed it.
pub fn consent(entry: &LogEntry) -> &'static str {
    match entry.decision.as_str() {
        // The outcome tells of a request that ended without a yes.
        "" | "none" | "default" | "user" | "user:deny" | "expired" | "withdrawn" => "",
        answer if answer.starts_with("user:") => tr!("You allowed it"),
        _ if succeeded(entry) => tr!("Allowed without asking"),
        _ => "",
    }
}
