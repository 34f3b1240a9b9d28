//! `tasks`: the checkboxes in the notes.

use protocol::{Audience, Error, Result, VaultPath};
use schemars::JsonSchema;
use search::{TaskOptions, TaskOrder, TaskQuery, Tasks, parse_due};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::command::{Action, Context, Reader};
use crate::obsidian_settings::{settings_places, task_settings};

pub const ACTION: Action = Action::reader::<ListTasks>(
    "tasks",
    Audience::Models,
    "due by a date, or FROM..TO; sort due or priority",
);

#[derive(Clone, Deserialize, JsonSchema)]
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
        let tasks = self.list(context)?;
        if tasks.found_none()
            && self.offset.unwrap_or_default() == 0
            && let Some(meant) = self.as_meant()
            && meant.list(context).is_ok_and(|tasks| !tasks.found_none())
        {
            return Err(Error::invalid(format!(
                "\"query\" looks for its very words in a task's text, and no task has them. Send this instead: {}",
                meant.call(context.vault_name())
            )));
        }
        Ok(tasks)
    }

    fn summary(&self, place: &str) -> String {
        format!("Read the tasks of {place}")
    }
}

impl ListTasks {
    fn list(&self, context: &Context) -> Result<Tasks> {
        context.searcher().tasks(&TaskOptions {
            scope: context.scope_to_read(&self.path)?,
            done: self.done,
            query: TaskQuery::parse(&self.query, self.tag.as_deref())?,
            due: self
                .due
                .as_deref()
                .map(|due| parse_due(due, context.now.date()))
                .transpose()?,
            order: self.sort.as_deref().map(TaskOrder::parse).transpose()?,
            settings: task_settings(context),
            places: settings_places(context),
            paging: context.paging(self.offset, self.limit, self.count)?,
        })
    }

    /// With fields in place of the query's words for a state or a day. None if it has no such word.
    fn as_meant(&self) -> Option<Self> {
        if self.query.contains(['"', '“']) {
            return None;
        }
        let mut meant = self.clone();
        let mut words = Vec::new();
        for word in self.query.split_whitespace() {
            match word.to_lowercase().as_str() {
                "open" | "todo" | "pending" | "unfinished" | "incomplete" | "unchecked" => {
                    meant.done = Some(false)
                }
                "done" | "completed" | "finished" | "checked" => meant.done = Some(true),
                "overdue" => {
                    meant.done = Some(false);
                    meant.due = Some("yesterday".to_owned());
                }
                "today" => meant.due = Some("today".to_owned()),
                day @ ("tomorrow" | "yesterday") => meant.due = Some(format!("{day}..{day}")),
                "*" | "all" | "task" | "tasks" => {}
                "or" => words.push("OR"),
                "and" => words.push("AND"),
                _ => words.push(word),
            }
        }
        meant.query = words.join(" ");
        self.query.split_whitespace().ne(words).then_some(meant)
    }

    fn call(&self, vault: &str) -> Value {
        let fields = [
            ("action", json!("tasks")),
            ("query", json!(self.query)),
            ("path", json!(self.path.as_str())),
            ("tag", json!(self.tag)),
            ("done", json!(self.done)),
            ("due", json!(self.due)),
            ("sort", json!(self.sort)),
            ("count", json!(self.count.then_some(true))),
            ("limit", json!(self.limit)),
            ("vault", json!(vault)),
        ];
        let given = fields
            .into_iter()
            .filter(|(_, value)| !value.is_null() && value != "");
        given
            .map(|(field, value)| (field.to_owned(), value))
            .collect::<Map<_, _>>()
            .into()
    }
}
