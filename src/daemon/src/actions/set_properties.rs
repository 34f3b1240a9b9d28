//! `set_properties`: changes a note's frontmatter.

use notes::quote;
use protocol::{Audience, Error, Result};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};
use vault::Draft;

use crate::command::{Action, Context, EntryPath, Planner, Written};
use crate::note_text::{require_markdown, rewrite};
use crate::obsidian_settings::in_vaults_types;

pub const ACTION: Action = Action::editor::<SetProperties>("set_properties", Audience::Models, "");

#[derive(Deserialize, JsonSchema)]
struct SetProperties {
    path: EntryPath,
    revision: Option<String>,
    #[serde(default)]
    set: Map<String, Value>,
    #[serde(default)]
    remove: Vec<String>,
}

impl Planner for SetProperties {
    type Reply = Written;

    fn plan(&self, draft: &mut Draft, context: &Context) -> Result<Self::Reply> {
        if self.set.is_empty() && self.remove.is_empty() {
            return Err(Error::invalid(
                r#"no property is named. Send "set", like {"done": true}, or "remove"."#,
            ));
        }
        rewrite(
            draft,
            context,
            (&self.path, self.revision.as_deref()),
            |path, text| {
                require_markdown(path)?;
                let set = in_vaults_types(context, &self.set, text)?;
                let outcome = notes::set_properties(text, &set, &self.remove)?;
                context.warn(
                    outcome
                        .absent
                        .iter()
                        .map(|key| format!("There was no property {} to remove.", quote(key))),
                );
                Ok(outcome.text)
            },
        )
    }
}
