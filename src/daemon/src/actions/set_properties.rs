//! `set_properties`: changes a note's frontmatter.

use notes::quote;
use protocol::calls::SetProperties;
use protocol::{Audience, Error, Hint, Result, VaultPath, Written};
use vault::Draft;

use crate::command::{Action, Context, Planner};
use crate::note_text::{require_markdown, rewrite};
use crate::obsidian_settings::in_vaults_types;

pub const ACTION: Action =
    Action::editor::<SetProperties>(Audience::Models).by_query::<SetProperties>();

impl Planner for SetProperties {
    fn plan(&self, draft: &mut Draft, context: &Context) -> Result<Written> {
        if self.set.is_empty() && self.remove.is_empty() {
            let example = r#"{"done": true}"#.to_owned();
            let error = Error::invalid("no property is named.");
            return Err(error.hint(Hint::NameAProperty { example }));
        }
        let new_text = |path: &VaultPath, text: &str| {
            require_markdown(path)?;
            let set = in_vaults_types(context, &self.set, text)?;
            let outcome = notes::set_properties(text, &set, &self.remove)?;
            for key in &outcome.absent {
                context.warn([format!("There was no property {} to remove.", quote(key))]);
            }
            Ok(outcome.text)
        };
        rewrite(
            draft,
            context,
            &self.path,
            self.revision.as_deref(),
            new_text,
        )
    }
}
