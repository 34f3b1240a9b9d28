//! One record for each call, to the journal and the daily log. It never holds note text, a query or
//! a message.

use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use consent::{Connection, RecentCommits};
use jiff::Timestamp;
use parking_lot::Mutex;
use protocol::{LogEntry, Result, USER, VaultPath, limits, text};
use serde_json::{Map, Value};

use crate::arguments::Arguments;
use crate::operation_log::OperationLog;

const RUN_CHARS: usize = 64;

pub struct Auditor {
    pub log: OperationLog,
    /// Why the last line could not be written.
    failure: Mutex<Option<String>>,
}

pub struct Record {
    pub entry: LogEntry,
    connection: Arc<Connection>,
    recent: Option<RecentCommits>,
    started: Instant,
}

impl Record {
    pub fn begin(connection: Arc<Connection>) -> Self {
        let decision = "none".to_owned();
        let assistant = USER.to_owned();
        let entry = LogEntry {
            time: Timestamp::now(),
            decision,
            assistant,
            ..LogEntry::default()
        };
        Self {
            entry,
            connection,
            recent: None,
            started: Instant::now(),
        }
    }

    /// The call counts as activity, which keeps a series of changes together for "undo that".
    pub fn track(&mut self, recent: &RecentCommits) {
        recent.call_began(self.entry.time);
        self.recent = Some(recent.clone());
    }

    pub fn describe(&mut self, arguments: &Arguments) {
        let text = |field: &str| arguments.fields.get(field).and_then(Value::as_str);
        self.entry.action = arguments.action.spec.name.to_owned();
        self.entry.path = loggable_path(text("path"));
        self.entry.destination = loggable_path(text("destination"));
        self.describe_run(arguments.run.as_deref().or(text("run")));
        self.entry.bytes = text_bytes(&arguments.fields);
        let keys = arguments
            .fields
            .get("settings")
            .and_then(Value::as_object)
            .into_iter()
            .flat_map(Map::keys);
        let named = ["id", "command", "name", "assistant"]
            .into_iter()
            .filter_map(text);
        self.entry.subject = keys
            .map(String::as_str)
            .chain(named)
            .collect::<Vec<_>>()
            .join(" ");
    }

    pub fn describe_run(&mut self, run: Option<&str>) {
        self.entry.run = text::printable_line(&text::shorten(run.unwrap_or_default(), RUN_CHARS));
    }

    /// The file that a name without its extension turned out to mean.
    pub fn describe_found(&mut self, path: Option<&VaultPath>) {
        path.iter()
            .for_each(|path| self.entry.path = loggable_path(Some(path.as_str())));
    }

    /// For an action that names no path of its own.
    pub fn describe_plan(&mut self, paths: &[VaultPath]) {
        if let Some(first) = paths.first().filter(|_| self.entry.path.is_empty()) {
            self.entry.path = loggable_path(Some(first.as_str()));
        }
    }

    pub fn describe_reply(&mut self, reply: &Value) {
        if let Some(run) = reply["run"].as_str() {
            self.describe_run(Some(run));
        }
        if self.entry.path.is_empty() {
            self.entry.path = loggable_path(reply["path"].as_str());
        }
        if let Some(start) = reply["offset"].as_u64() {
            let end = reply["nextOffset"].as_u64();
            let last_page =
                || decoded_bytes(reply["content"].as_str(), reply["encoding"] == "base64");
            self.entry.bytes = end.map_or_else(last_page, |end| end - start);
        }
    }
}

impl Auditor {
    pub fn in_folder(state_folder: &Path) -> Self {
        Self {
            log: OperationLog::in_folder(state_folder),
            failure: Mutex::default(),
        }
    }

    /// Writes the record, and gives the reply as it goes on the bus.
    pub fn close(&self, mut record: Record, result: Result<Value>) -> Result<String> {
        result.iter().for_each(|reply| record.describe_reply(reply));
        let Record {
            mut entry,
            connection,
            recent,
            started,
        } = record;
        recent
            .iter()
            .for_each(|recent| recent.call_ended(Timestamp::now()));
        entry.outcome = outcome_name(&result).to_owned();
        entry.subject =
            text::printable_line(&text::shorten(&entry.subject, limits::NAME_BYTES + 45));
        (entry.caller, entry.program) = (connection.name.clone(), connection.program().to_owned());
        entry.duration_us = u64::try_from(started.elapsed().as_micros()).unwrap_or(u64::MAX);
        to_journal(&entry);
        *self.failure.lock() = self.log.append(entry).err().map(|cause| cause.to_string());
        result.map(|reply| reply.to_string())
    }

    pub fn warning(&self) -> Option<String> {
        self.failure
            .lock()
            .as_ref()
            .map(|cause| format!("The operation log can't be written: {cause}."))
    }
}

pub fn outcome_name<T>(result: &Result<T>) -> &'static str {
    result
        .as_ref()
        .map_or_else(|error| error.kind.into(), |_| "ok")
}

fn to_journal(entry: &LogEntry) {
    let LogEntry {
        action,
        path,
        destination,
        subject,
        outcome,
        decision,
        caller,
        program,
        run,
        ..
    } = entry;
    let parts = [action, path, destination, subject].map(String::as_str);
    let what = parts
        .into_iter()
        .filter(|part| !part.is_empty())
        .collect::<Vec<_>>()
        .join(" ");
    tracing::info!(
        jarvis_action = action,
        jarvis_path = path,
        jarvis_outcome = outcome,
        jarvis_decision = decision,
        jarvis_caller = caller,
        jarvis_assistant = entry.assistant,
        jarvis_vault = entry.vault,
        jarvis_run = run,
        jarvis_bytes = entry.bytes,
        jarvis_duration_us = entry.duration_us,
        "{what} → {outcome} (by {program} as {}, decision {decision})",
        entry.assistant
    );
}

/// What is no path may be note text in the wrong field, so only its first line's start is kept.
fn loggable_path(path: Option<&str>) -> String {
    let path = path.unwrap_or_default();
    match VaultPath::parse(path) {
        Ok(_) => text::printable_line(path),
        Err(_) => text::printable_line(&text::shorten(
            path.lines().next().unwrap_or_default(),
            limits::NAME_BYTES,
        )),
    }
}

/// Those of a batch's actions and of its edits too.
fn text_bytes(fields: &Map<String, Value>) -> u64 {
    let text = |field: &str| fields.get(field).and_then(Value::as_str);
    let own = ["query", "replace"]
        .into_iter()
        .filter_map(text)
        .map(|text| text.len() as u64);
    let inner = fields
        .values()
        .filter_map(Value::as_array)
        .flatten()
        .filter_map(Value::as_object)
        .map(text_bytes);
    decoded_bytes(text("content"), text("encoding") == Some("base64"))
        + own.chain(inner).sum::<u64>()
}

fn decoded_bytes(content: Option<&str>, is_base64: bool) -> u64 {
    let content = content.unwrap_or_default();
    (if is_base64 {
        content.trim_end_matches('=').len() * 3 / 4
    } else {
        content.len()
    }) as u64
}
