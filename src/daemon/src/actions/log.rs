//! `log`: pages of the operation log.

use protocol::{ActionEffect, Audience, Entries, LogEntry, Page, Result, VaultPath, text};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::catalog::Catalog;
use crate::command::{Action, Admin, AdminContext};
use crate::operation_log::parse_line;
use crate::since::parse_since;

pub const ACTION: Action = Action::admin::<Log>("log", Audience::User, "");

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Log {
    since: Option<String>,
    assistant: Option<String>,
    /// A file, or a folder for all in it.
    path: Option<VaultPath>,
    /// Only calls that change a vault, or tried to.
    #[serde(default)]
    changes: bool,
    offset: Option<u64>,
    limit: Option<u64>,
    #[serde(default)]
    newest_first: bool,
}

impl Admin for Log {
    type Reply = Entries<LogEntry>;

    fn run(&self, context: &AdminContext) -> Result<Self::Reply> {
        let since = self.since.as_deref().map(parse_since).transpose()?;
        let page = Page::new(self.offset, self.limit)?;
        let lines = context.service.auditor.log.lines(since, self.newest_first);
        let vault = context.is_vault_named.then_some(&*context.host.name);
        if self.assistant.is_none() && self.path.is_none() && vault.is_none() && !self.changes {
            return Ok(page.cut_with(lines, |line| parse_line(&line)).into());
        }
        let wanted = |entry: &LogEntry| {
            self.wants(entry, context.service.catalog)
                && vault.is_none_or(|name| entry.vault == name)
        };
        Ok(page
            .cut(lines.filter_map(|line| parse_line(&line)).filter(wanted))
            .into())
    }
}

impl Log {
    fn wants(&self, entry: &LogEntry, catalog: &Catalog) -> bool {
        let is_at = |top: &VaultPath| {
            let folded = top.folded();
            let below = format!("{}/", top.folded());
            [&entry.path, &entry.destination]
                .map(|path| text::fold_name(path))
                .iter()
                .any(|it| *it == folded || it.starts_with(&below))
        };
        self.assistant
            .as_ref()
            .is_none_or(|name| entry.assistant == *name)
            && self.path.as_ref().is_none_or(is_at)
            && (!self.changes || is_change(entry, catalog))
    }
}

/// An answer counts where it applied a change, since the assistant may never have come back for the
/// outcome.
fn is_change(entry: &LogEntry, catalog: &Catalog) -> bool {
    match catalog.get(&entry.action).map(|action| action.spec.effect) {
        Some(ActionEffect::ReadsOrChanges) => entry.bytes > 0,
        Some(effect) => effect.always_changes(),
        None => entry.action == "answer" && !entry.run.is_empty(),
    }
}
