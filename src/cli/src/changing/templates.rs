//! The notes that start from a template: `daily` and `new`.

use clap::Args;
use client::Request;
use serde_json::{Map, Value};

use super::change;
use super::properties::assignment;
use super::text::added;
use crate::output::remark;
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
        let request = Request::new("daily")
            .with("date", self.date)
            .with("period", self.period);
        if self.text.is_some() {
            let content = input::note_text(self.text).await?;
            return change(
                context,
                &request
                    .with("content", content)
                    .with("heading", self.heading),
                added,
            )
            .await;
        }
        change(context, &request, |day, path| {
            if day.exists == Some(false) {
                remark("This note isn't there yet. `jarvis-vault daily TEXT` starts it.");
            }
            path.to_owned()
        })
        .await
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
        let mut request = lookup::at("write", &path)
            .with("template", self.template)
            .with("set", Map::from_iter(self.set));
        if self.text.is_some() {
            request.set("content", input::note_text(self.text).await?);
        }
        change(context, &request, |_, path| format!("Created {path}")).await
    }
}
