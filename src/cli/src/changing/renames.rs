//! `rename-tag` and `rename-heading`.

use clap::Args;
use protocol::calls;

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
        let call = calls::RenameTag {
            tag: self.tag,
            to: self.to,
        };
        change(context, call, |renamed| {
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
        let note = lookup::file(context, &self.path).await?;
        let call = calls::RenameHeading {
            path: note.path.into(),
            revision: self.expected.or(Some(note.revision)),
            heading: self.heading,
            to: self.to,
        };
        change(context, call, |renamed| {
            let mut told = format!("Renamed the heading in {}", renamed.done.path);
            let updated = renamed.updated.unwrap_or_default();
            if updated > 0 {
                told += &format!(
                    ", and updated the links in {}",
                    words::count(updated, "note")
                );
            }
            told
        })
        .await
    }
}
