//! `set-task`.

use clap::{ArgGroup, Args};
use client::Request;

use super::change;
use crate::{Context, Result, input, lookup};

#[derive(Args)]
#[command(group = ArgGroup::new("change").args(["done", "open", "due"]).required(true).multiple(true))]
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
}

impl SetTask {
    pub async fn run(self, context: &Context) -> Result<()> {
        let request = Request::new("set_task")
            .with("find", self.find)
            .with("path", lookup::scope(context, self.path).await?)
            .with("done", (self.done || self.open).then_some(self.done))
            .with("due", self.due);
        change(context, &request, |_, path| {
            format!("Changed the task in {path}")
        })
        .await
    }
}
