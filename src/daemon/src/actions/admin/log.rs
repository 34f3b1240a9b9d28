//! Reading the operation log.

use protocol::calls::ReadLog;
use protocol::{ActionEffect, Audience, Entries, LogEntry, Page, Result, VaultPath, text};

use crate::catalog::Catalog;
use crate::command::{Action, Admin, Admitted};
use crate::operation_log::parse_line;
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
        };
        if filter.is_empty() {
            // The lines before the page need not be parsed.
            return Ok(page.cut_with(lines, |line| parse_line(&line)).into());
        }
        let entries = lines
            .filter_map(|line| parse_line(&line))
            .filter(|entry| filter.passes(entry, admitted.service.catalog));
        Ok(page.cut(entries).into())
    }
}

struct Filter<'a> {
    assistant: Option<&'a str>,
    vault: Option<&'a str>,
    path: Option<&'a VaultPath>,
    only_changes: bool,
}

impl Filter<'_> {
    fn is_empty(&self) -> bool {
        self.assistant.is_none()
            && self.vault.is_none()
            && self.path.is_none()
            && !self.only_changes
    }

    fn passes(&self, entry: &LogEntry, catalog: &Catalog) -> bool {
        self.assistant.is_none_or(|name| entry.assistant == name)
            && self.vault.is_none_or(|name| entry.vault == name)
            && self.path.is_none_or(|path| is_about(entry, path))
            && (!self.only_changes || is_change(entry, catalog))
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

/// An answer counts if it applied a change, because the assistant may never have come back for the
/// outcome.
fn is_change(entry: &LogEntry, catalog: &Catalog) -> bool {
    let Some(action) = catalog.get(&entry.action) else {
        return entry.action == "answer" && !entry.run.is_empty();
    };
    match action.spec.effect {
        ActionEffect::ReadsOrChanges => entry.bytes > 0,
        effect => effect.always_changes(),
    }
}
