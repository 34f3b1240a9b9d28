//! `rename_heading`: renames a heading. The outcome check takes its links along.

use protocol::{Audience, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vault::Draft;

use crate::command::{Action, Context, EntryPath, Planner, Updates, Written};
use crate::note_text::{as_text, require_markdown};

pub const ACTION: Action =
    Action::planner::<RenameHeading>("rename_heading", Audience::Models, "").off_with("edit");

#[derive(Deserialize, JsonSchema)]
struct RenameHeading {
    path: EntryPath,
    revision: Option<String>,
    heading: String,
    to: String,
}

#[derive(Serialize)]
struct Renamed {
    #[serde(flatten)]
    written: Written,
    /// Of the other files.
    #[serde(flatten)]
    updates: Updates,
}

impl Planner for RenameHeading {
    type Reply = Renamed;

    fn plan(&self, draft: &mut Draft, context: &Context) -> Result<Self::Reply> {
        let path = draft
            .existing(&context.note_to_change(draft, &self.path)?)?
            .path;
        require_markdown(&path)?;
        let old = draft.read(&path)?;
        draft.require_revision(&path, self.revision.as_deref())?;
        let text = notes::rename_heading(as_text(&path, &old)?, &self.heading, &self.to)?;
        let written = Written {
            bytes: text.len(),
            revision: draft.replace(&path, text.into_bytes())?,
            path,
        };
        Ok(Renamed {
            written,
            updates: Updates::default(),
        })
    }
}
