//! `tasks`.

use clap::Args;
use client::Request;
use serde_json::Value;

use crate::output::{CAUTION, FAINT, GOOD, Line, NAME, say};
use crate::{Context, Result, lookup};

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
    /// Only those with all of these words and #tags
    #[arg(long, value_name = "WORDS", allow_hyphen_values = true)]
    query: Option<String>,
    /// Only those due by this day, or within FROM..TO. A day is YYYY-MM-DD, today, tomorrow or
    /// yesterday
    #[arg(long, value_name = "DAY")]
    due: Option<String>,
    /// The most pressing first [default: by note]
    #[arg(long, value_parser = ["due", "priority"])]
    sort: Option<String>,
    /// Print only how many there are
    #[arg(long)]
    count: bool,
}

impl Tasks {
    pub async fn run(self, context: &Context) -> Result<()> {
        let is_table = self.due.is_some() || self.sort.is_some();
        let request = Request::new("tasks")
            .with("path", lookup::scope(context, self.path).await?)
            .with("done", (self.open || self.done).then_some(self.done))
            .with("query", self.query)
            .with("due", self.due)
            .with("sort", self.sort)
            .with("count", self.count.then_some(true));
        let found: Value = context
            .list(request, "tasks", self.count.then_some(1))
            .await?;
        let tasks = found["tasks"].as_array().map_or(&[][..], Vec::as_slice);
        if self.count {
            return context.show(&serde_json::json!({"total": found["total"]}), |reply| {
                say(reply["total"].to_string())
            });
        }
        let mut last_note = None;
        context.show_each(&found, tasks, "There are no such tasks.", |task| {
            let note = text(&task["path"]);
            if is_table {
                let columns = format!(
                    "{:<10}  {:<7}  ",
                    text(&task["due"]),
                    text(&task["priority"])
                );
                return say(Line::styled(FAINT, columns)
                    .and(with_box(task))
                    .and("  ")
                    .and_styled(NAME, note));
            }
            if last_note.replace(note.to_owned()).as_deref() != Some(note) {
                say(Line::styled(NAME, note))?;
            }
            say(Line::from("  ").and(with_box(task)))
        })
    }
}

fn with_box(task: &Value) -> Line {
    let checkbox = format!("[{}] ", text(&task["status"]));
    let checkbox = match text(&task["state"]) {
        "done" => Line::styled(GOOD, checkbox),
        "in_progress" => Line::styled(CAUTION, checkbox),
        "cancelled" => Line::styled(FAINT, checkbox),
        _ => Line::from(checkbox),
    };
    checkbox.and(text(&task["text"]))
}

fn text(field: &Value) -> &str {
    field.as_str().unwrap_or_default()
}
