//! `--query`: one change to every note that a search finds.

use clap::Args;
use protocol::VaultPath;
use protocol::calls::{ByQuery, Change, Selection};

use super::change;
use crate::{Context, Result, lookup, output, words};

#[derive(Args)]
pub struct Many {
    /// Change every note that `search` finds for this. A path is then the folder to look in
    #[arg(long, allow_hyphen_values = true, conflicts_with = "revision")]
    #[arg(value_parser = clap::builder::NonEmptyStringValueParser::new())]
    query: Option<String>,
}

/// The path for a call that goes to [`Many::change`], which replaces it.
pub fn any_note() -> VaultPath {
    VaultPath::root()
}

impl Many {
    pub fn is_asked(&self) -> bool {
        self.query.is_some()
    }

    /// `verb` starts the sentence that tells how many notes were changed.
    pub async fn change<C: Change>(
        &self,
        context: &Context,
        folder: Option<&str>,
        call: &C,
        verb: &str,
    ) -> Result<()> {
        let path = match folder {
            None | Some("." | "/") => VaultPath::root(),
            Some(typed) => VaultPath::parse(&lookup::in_vault(context, typed).await?)?,
        };
        let query = self.query.clone().unwrap_or_default();
        let call = ByQuery::new(Selection { query, path }, call);
        change(context, call, |changed| {
            for path in changed.skipped.iter().flatten() {
                output::remark(format!("Skipped {path}"));
            }
            match changed.done.changed {
                0 => "No note was changed.".to_owned(),
                count => {
                    let notes = words::count(count, "note");
                    format!("{verb} {notes}. `jarvis-vault undo` takes that back.")
                }
            }
        })
        .await
    }
}
