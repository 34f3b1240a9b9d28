//! `tasks`.

use clap::Args;
use protocol::calls::ListTasks;
use protocol::{TaskRow, TaskState};
use serde_json::json;

use super::notes::NoteHeads;
use crate::output::{CAUTION, FAINT, GOOD, Line, NAME, say};
use crate::{Context, Result, input, lookup};

#[derive(Args)]
pub struct Tasks {
    /// Only this note or folder
    path: Option<String>,
    /// Only those to do or in progress
    #[arg(long, conflicts_with = "done")]
    open: bool,
    /// Only those that are done
    #[arg(long)]
    done: bool,
    /// With --due: also those that are done or cancelled
    #[arg(long, conflicts_with_all = ["open", "done"])]
    all: bool,
    /// Only those with all of these words and #tags
    #[arg(long, value_name = "WORDS", allow_hyphen_values = true)]
    query: Option<String>,
    /// Only the open ones due, or else scheduled, by this day or within FROM..TO. A day is
    /// YYYY-MM-DD, today, tomorrow or yesterday
    #[arg(long, value_name = "DAY")]
    due: Option<String>,
    /// Only those finished by this day, or within FROM..TO
    #[arg(long, value_name = "DAY")]
    completed: Option<String>,
    /// The most pressing first [default: by note, or with --due by date]
    #[arg(long, value_parser = ["due", "priority"])]
    sort: Option<String>,
    /// Print only how many there are
    #[arg(long)]
    count: bool,
}

impl Tasks {
    pub async fn run(self, context: &Context) -> Result<()> {
        let is_table = self.due.is_some() || self.sort.is_some();
        // Someone who asks what is due means what is still to do, the most pressing first.
        let is_agenda = self.due.is_some() && !self.done && !self.all && self.completed.is_none();
        let mut sort = self.sort;
        if self.due.is_some() && sort.is_none() {
            sort = Some("due".to_owned());
        }
        let call = ListTasks {
            path: lookup::scope(context, self.path).await?,
            done: input::switch(self.done, self.open || is_agenda),
            query: self.query.unwrap_or_default(),
            due: self.due,
            completed: self.completed,
            sort,
            count: self.count,
            ..ListTasks::default()
        };
        if self.count {
            let total = context.list(call, Some(1)).await?.total.unwrap_or_default();
            return context.show(&json!({"total": total}), |_| say(total));
        }
        let found = context.list(call, None).await?;
        let mut heads = NoteHeads::default();
        context.show_each(&found, &found.tasks, "There are no such tasks.", |task| {
            if is_table {
                return say(table_row(task));
            }
            heads.say_if_new(&task.path)?;
            say(Line::from("  ").and(with_box(task)))
        })
    }
}

fn table_row(task: &TaskRow) -> Line {
    let day = task.due.or(task.scheduled);
    let due = day.map(|due| due.to_string()).unwrap_or_default();
    let priority = task
        .priority
        .map(|priority| priority.to_string())
        .unwrap_or_default();
    Line::styled(FAINT, format!("{due:<10}  {priority:<7}  "))
        .and(with_box(task))
        .and("  ")
        .and_styled(NAME, &task.path)
}

fn with_box(task: &TaskRow) -> Line {
    let checkbox = format!("[{}] ", task.status);
    let checkbox = match task.state {
        TaskState::Done => Line::styled(GOOD, checkbox),
        TaskState::InProgress => Line::styled(CAUTION, checkbox),
        TaskState::Cancelled => Line::styled(FAINT, checkbox),
        TaskState::Todo => Line::from(checkbox),
    };
    checkbox.and(&task.text)
}
