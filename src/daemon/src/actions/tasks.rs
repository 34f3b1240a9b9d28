//! `tasks`: the checkboxes in the notes, and the notes that are tasks.

use protocol::calls::{Call, ListTasks};
use protocol::{Audience, Error, Hint, Result, Tasks, limits};
use search::{TaskOptions, TaskOrder, TaskQuery, parse_days};
use serde_json::{Value, json};

use crate::catalog::Answers;
use crate::command::{Action, Context, Reader};
use crate::obsidian_settings::task_plugins;
use crate::reply_size::Paging;

pub const ACTION: Action = Action::reader::<ListTasks>(Audience::Models)
    .described("due, completed: on or before a day, or FROM..TO; sort due or priority")
    .answering(Answers::AboutTasks)
    .limiting(&[("query", limits::QUERY_BYTES)]);

impl Reader for ListTasks {
    const PAGING: Paging = Paging::Lists(&["tasks"]);

    fn read(&self, context: &Context) -> Result<Tasks> {
        let tasks = list(self, context)?;
        let is_first_page = self.offset.unwrap_or_default() == 0;
        if found_none(&tasks)
            && is_first_page
            && let Some(meant) = as_meant(self)
            && list(&meant, context).is_ok_and(|tasks| !found_none(&tasks))
        {
            let why = "\"query\" looks for its very words in a task's text, and no task has them.";
            let call = spelled(meant, context.vault_name()).to_string();
            return Err(Error::invalid(why).hint(Hint::SendInstead { call }));
        }
        Ok(tasks)
    }

    fn summary(&self, place: &str) -> String {
        format!("Read the tasks of {place}")
    }
}

fn list(call: &ListTasks, context: &Context) -> Result<Tasks> {
    let scope = context.scope_to_read(&call.path)?;
    let query = TaskQuery::parse(&call.query, call.tag.as_deref())?;
    let days = |field: &str, sent: Option<&str>| {
        sent.map(|days| parse_days(field, days, context.now.date()))
            .transpose()
    };
    let mut due = call.due.as_deref();
    let mut done = call.done;
    if due.is_some_and(|due| due.trim().eq_ignore_ascii_case("overdue")) {
        due = Some("yesterday");
        done = done.or(Some(false));
    }
    context.searcher().tasks(&TaskOptions {
        scope,
        done,
        query,
        due: days("due", due)?,
        completed: days("completed", call.completed.as_deref())?,
        order: call.sort.as_deref().map(TaskOrder::parse).transpose()?,
        plugins: task_plugins(context),
        paging: context.paging(call.offset, call.limit, call.count)?,
    })
}

fn found_none(found: &Tasks) -> bool {
    found.tasks.is_empty() && found.next_offset.is_none() && found.total.unwrap_or_default() == 0
}

/// The call with fields in place of the query's words for a state or a day. Gives `None` if the
/// query has no such word.
fn as_meant(call: &ListTasks) -> Option<ListTasks> {
    if call.query.contains(['"', '“']) {
        return None;
    }
    let mut meant = call.clone();
    let mut words = Vec::new();
    for word in call.query.split_whitespace() {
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
    if call.query.split_whitespace().eq(words) {
        return None;
    }
    Some(meant)
}

/// The call's JSON, without the fields that say nothing.
fn spelled(mut call: ListTasks, vault: &str) -> Value {
    call.offset = None;
    let mut fields = call.in_vault(vault.to_owned()).to_object();
    fields.retain(|field, value| value != "" && (field != "count" || *value == json!(true)));
    fields.into()
}
