//! The notes that start from a template: `daily` and `new`.

use clap::Args;
use protocol::calls::{AddToDaily, FindDaily, Write};
use protocol::{FilePath, Period};
use serde_json::{Map, Value};

use super::change;
use super::properties::assignment;
use super::text::added;
use crate::output::{remark, say};
use crate::{Context, Result, input, lookup};

#[derive(Args)]
pub struct Daily {
    /// What to add, or - for standard input [default: only print the note's path]
    #[arg(allow_hyphen_values = true, value_parser = input::not_an_option)]
    text: Option<String>,
    /// YYYY-MM-DD, yesterday or tomorrow [default: today]
    #[arg(long)]
    date: Option<String>,
    /// The note of this period around the date [default: day]
    #[arg(long, value_parser = ["day", "week", "month", "quarter", "year"])]
    period: Option<String>,
    /// Add to this section, which is made if it is missing: a heading's text, or Parent#Child
    #[arg(long, value_name = "TEXT", requires = "text")]
    heading: Option<String>,
}

impl Daily {
    pub async fn run(self, context: &Context) -> Result<()> {
        let period = self
            .period
            .as_deref()
            .and_then(Period::named)
            .unwrap_or_default();
        if self.text.is_some() {
            let call = AddToDaily {
                date: self.date,
                period,
                content: input::note_text(self.text).await?,
                heading: self.heading,
            };
            return change(context, call, |changed| added(&changed.done.appended)).await;
        }
        let call = FindDaily {
            date: self.date,
            period,
            heading: None,
        };
        let note = context.send(call).await?;
        context.show(&note, |note| {
            if !note.exists {
                remark("This note isn't there yet. `jarvis-vault daily TEXT` starts it.");
            }
            say(&note.path)
        })
    }
}

#[derive(Args)]
pub struct New {
    /// The new note, relative to the vault. It needs no .md
    path: String,
    /// What to add after the template, or - for standard input
    #[arg(allow_hyphen_values = true, value_parser = input::not_an_option)]
    text: Option<String>,
    /// Its name in the templates folder, or as in a link
    #[arg(long, value_name = "NAME")]
    template: String,
    /// Set a property, as `properties` does
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    set: Vec<(String, Value)>,
}

impl New {
    pub async fn run(self, context: &Context) -> Result<()> {
        let mut path = lookup::in_vault(context, &self.path).await?;
        if !path.to_ascii_lowercase().ends_with(".md") {
            path.push_str(".md");
        }
        let mut call = Write::new(path.parse::<FilePath>()?);
        call.template = Some(self.template);
        call.set = Map::from_iter(self.set);
        if self.text.is_some() {
            call.content = Some(input::note_text(self.text).await?);
        }
        change(context, call, |created| {
            format!("Created {}", created.done.path)
        })
        .await
    }
}
