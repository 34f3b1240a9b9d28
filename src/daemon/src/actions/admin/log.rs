//! Reading the operation log.

use protocol::calls::ReadLog;
use protocol::{
    ActionEffect, Audience, CallKind, Entries, ErrorKind, LogEntry, Page, Result, USER, VaultPath,
    text,
};

use crate::audit::kind_of;
use crate::catalog::Catalog;
use crate::command::{Action, Admin, Admitted};
use crate::operation_log::{FIRST_VERSION_WITH_KINDS, parse_line};
use crate::since::parse_since;

pub const LOG: Action = Action::admin::<ReadLog>(Audience::User).logging(&["assistant"]);

impl Admin for ReadLog {
    fn run(&self, admitted: &Admitted) -> Result<Entries<LogEntry>> {
        let since = self.since.as_deref().map(parse_since).transpose()?;
        let page = Page::new(self.offset, self.limit)?;
        let lines = admitted.service.auditor.log.lines(since, self.newest_first);
        let filter = Filter {
            assistant: self.assistant.as_deref(),
            vault: admitted.named_vault(),
            path: self.path.as_ref(),
            only_changes: self.changes,
            only_activity: self.activity,
        };
        let catalog = admitted.service.catalog;
        if filter.is_empty() {
            // The lines before the page need not be parsed.
            return Ok(page.cut_with(lines, |line| entry_of(&line, catalog)).into());
        }
        let entries = lines
            .filter_map(|line| entry_of(&line, catalog))
            .filter(|entry| filter.passes(entry));
        Ok(page.cut(entries).into())
    }
}

struct Filter<'a> {
    assistant: Option<&'a str>,
    vault: Option<&'a str>,
    path: Option<&'a VaultPath>,
    only_changes: bool,
    only_activity: bool,
}

impl Filter<'_> {
    fn is_empty(&self) -> bool {
        self.assistant.is_none()
            && self.vault.is_none()
            && self.path.is_none()
            && !self.only_changes
            && !self.only_activity
    }

    fn passes(&self, entry: &LogEntry) -> bool {
        self.assistant.is_none_or(|name| entry.assistant == name)
            && self.vault.is_none_or(|name| entry.vault == name)
            && self.path.is_none_or(|path| is_about(entry, path))
            && (!self.only_changes || is_part_of_a_change(entry))
            && (!self.only_activity || is_activity(entry))
    }
}

/// Whether the entry names `top`, or a file below it.
fn is_about(entry: &LogEntry, top: &VaultPath) -> bool {
    let top = top.folded();
    let below = format!("{top}/");
    [&entry.path, &entry.destination].into_iter().any(|path| {
        let path = text::fold_name(path);
        path == top || path.starts_with(&below)
    })
}

/// The answer that applied a change counts too.
fn is_part_of_a_change(entry: &LogEntry) -> bool {
    entry.kind == CallKind::Change || (entry.action == "answer" && !entry.run.is_empty())
}

/// A request's outcome has an entry of its own, so the calls that only waited for it are left out.
fn is_activity(entry: &LogEntry) -> bool {
    let pending: &str = ErrorKind::Pending.into();
    if entry.replayed || entry.outcome == pending {
        return false;
    }
    match entry.kind {
        CallKind::Change => true,
        CallKind::Read | CallKind::Outside => entry.assistant != USER,
        CallKind::Other => false,
    }
}

fn entry_of(line: &str, catalog: &Catalog) -> Option<LogEntry> {
    let mut entry = parse_line(line)?;
    if entry.version < FIRST_VERSION_WITH_KINDS {
        entry.kind = kind_by_action(&entry, catalog);
    }
    Some(entry)
}

fn kind_by_action(entry: &LogEntry, catalog: &Catalog) -> CallKind {
    let Some(action) = catalog.get(&entry.action) else {
        return match entry.action.as_str() {
            "authorize" => CallKind::Outside,
            _ => CallKind::Other,
        };
    };
    let changes_vault = match action.spec.effect {
        ActionEffect::ReadsOrChanges => entry.bytes > 0,
        effect => effect.always_changes(),
    };
    kind_of(action.spec.effect, changes_vault)
}
