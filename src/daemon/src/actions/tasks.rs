//! `tasks`: the checkboxes in the notes.

use protocol::{Audience, Result, VaultPath};
use schemars::JsonSchema;
use search::{TaskOptions, TaskOrder, TaskQuery, Tasks, parse_due};
use serde::Deserialize;

use crate::command::{Action, Context, Reader};
use crate::obsidian_settings::{settings_places, task_settings};

pub const ACTION: Action =
    Action::reader::<ListTasks>("tasks", Audience::Models, "due by a date, or FROM..TO; sort due or priority");

#[derive(Deserialize, JsonSchema)]
struct ListTasks {
    #[serde(default)]
    query: String,
    #[serde(default)]
    path: VaultPath,
    tag: Option<String>,
    done: Option<bool>,
    due: Option<String>,
    sort: Option<String>,
    #[serde(default)]
    count: bool,
    offset: Option<u64>,
    limit: Option<u64>,
}

impl Reader for ListTasks {
    type Reply = Tasks;

    fn read(&self, context: &Context) -> Result<Self::Reply> {
        context.searcher().tasks(&TaskOptions {
            scope: context.scope_to_read(&self.path)?,
            done: self.done,
            query: TaskQuery::parse(&self.query, self.tag.as_deref())?,
            due: self.due.as_deref().map(|due| parse_due(due, context.now.date())).transpose()?,
            order: self.sort.as_deref().map(TaskOrder::parse).transpose()?,
            settings: task_settings(context),
            places: settings_places(context),
            paging: context.paging(self.offset, self.limit, self.count)?,
        })
    }

    fn summary(&self, place: &str) -> String {
        format!("Read the tasks of {place}")
    }
}
