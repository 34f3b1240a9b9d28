//! `set-task`.

use clap::{ArgGroup, Args};
use protocol::calls;

use super::change;
use crate::{Context, Result, input, lookup};

#[derive(Args)]
#[command(group = ArgGroup::new("change")
    .args(["done", "open", "due", "heading", "drop"])
    .required(true)
    .multiple(true))]
pub struct SetTask {
    /// The task's text, or whole words of it that no other task has
    #[arg(allow_hyphen_values = true, value_parser = input::not_an_option)]
    find: String,
    /// Look only in this note or folder
    #[arg(long)]
    path: Option<String>,
    /// Finish it
    #[arg(long, conflicts_with = "open")]
    done: bool,
    /// Reopen it
    #[arg(long)]
    open: bool,
    /// Its new due day: YYYY-MM-DD, today, tomorrow, yesterday or none
    #[arg(long, value_name = "DAY")]
    due: Option<String>,
    /// Move it, with its subtasks, under this heading of its note
    #[arg(long)]
    heading: Option<String>,
    /// Remove it, with its subtasks. A task note goes to the trash
    #[arg(long, conflicts_with_all = ["done", "open", "due", "heading"])]
    drop: bool,
}

impl SetTask {
    pub async fn run(self, context: &Context) -> Result<()> {
        let call = calls::SetTask {
            find: self.find,
            path: lookup::scope(context, self.path).await?,
            done: input::switch(self.done, self.open),
            due: self.due,
            heading: self.heading,
            drop: self.drop,
        };
        let verb = if self.drop { "Removed" } else { "Changed" };
        change(context, call, |changed| {
            format!("{verb} the task in {}", changed.done.written.path)
        })
        .await
    }
}
