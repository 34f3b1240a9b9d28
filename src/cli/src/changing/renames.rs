//! `rename-tag` and `rename-heading`.

use clap::Args;
use client::Request;

use super::{Expected, change};
use crate::{Context, Result, lookup, words};

#[derive(Args)]
pub struct RenameTag {
    /// The tag, with or without its #
    tag: String,
    /// Its new name
    to: String,
}

impl RenameTag {
    pub async fn run(self, context: &Context) -> Result<()> {
        let request = Request::new("rename_tag")
            .with("tag", &self.tag)
            .with("to", &self.to);
        change(context, &request, |renamed, _| {
            match renamed.updated.unwrap_or_default() {
                0 => "Changed no note".to_owned(),
                updated => format!("Renamed the tag in {}", words::count(updated, "note")),
            }
        })
        .await
    }
}

#[derive(Args)]
pub struct RenameHeading {
    /// The note, relative to the vault
    path: String,
    /// The heading's text, or Parent#Child to tell twins apart
    heading: String,
    /// Its new text
    to: String,
    #[command(flatten)]
    expected: Expected,
}

impl RenameHeading {
    pub async fn run(self, context: &Context) -> Result<()> {
        let (path, current) = lookup::file(context, &self.path).await?;
        let request = lookup::at("rename_heading", &path)
            .with("heading", self.heading)
            .with("to", self.to)
            .with("revision", self.expected.revision.or(Some(current)));
        change(context, &request, |renamed, path| {
            match renamed.updated.unwrap_or_default() {
                0 => format!("Renamed the heading in {path}"),
                updated => {
                    format!(
                        "Renamed the heading in {path}, and updated the links in {}",
                        words::count(updated, "note")
                    )
                }
            }
        })
        .await
    }
}
