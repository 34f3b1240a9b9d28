//! `set_properties`: changes a note's frontmatter and inline fields.

use notes::{PropertyRename, TaskNotes, quote};
use protocol::calls::SetProperties;
use protocol::{Audience, Error, Hint, Result, VaultPath, Written};
use serde_json::{Map, Value};
use vault::Draft;

use crate::command::{Action, Context, Planner};
use crate::inline_fields::{PropertyChanges, rename_inline};
use crate::note_text::{require_markdown, rewrite};
use crate::obsidian_settings::{in_vaults_types, reader};

pub const ACTION: Action = Action::editor::<SetProperties>(Audience::Models)
    .by_query::<SetProperties>()
    .with_hints(&[("add", "To lists, like tags")]);

impl Planner for SetProperties {
    fn plan(&self, draft: &mut Draft, context: &Context) -> Result<Written> {
        if self.names_no_property() {
            let example = r#"{"done": true}"#.to_owned();
            let error = Error::invalid("no property is named.");
            return Err(error.hint(Hint::NameAProperty { example }));
        }
        let renames = renames_of(self)?;
        let mut renamed = Vec::new();
        let new_text = |path: &VaultPath, text: &str| {
            require_markdown(path)?;
            check_task_note(context, path, text, &renames)?;
            let mut changes = PropertyChanges {
                text: with_new_names(context, text, &renames, &mut renamed)?,
                set: self.set.clone(),
                remove: self.remove.clone(),
                add: self.add.clone(),
            };
            changes.apply_inline(context)?;
            let set = in_vaults_types(context, &changes.set, &changes.text)?;
            let outcome = notes::set_properties(&changes.text, &set, &changes.remove)?;
            for key in &outcome.absent {
                context.warn([format!("There was no property {} to remove.", quote(key))]);
            }
            with_items(context, outcome.text, &changes.add)
        };
        let written = rewrite(
            draft,
            context,
            &self.path,
            self.revision.as_deref(),
            new_text,
        )?;
        for rename in renamed {
            draft.rename_property(rename);
        }
        Ok(written)
    }
}

fn with_items(context: &Context, text: String, items: &Map<String, Value>) -> Result<String> {
    if items.is_empty() {
        return Ok(text);
    }
    let lists = in_vaults_types(context, &notes::lists_with(&text, items)?, &text)?;
    Ok(notes::set_properties(&text, &lists, &[])?.text)
}

fn renames_of(call: &SetProperties) -> Result<Vec<PropertyRename>> {
    let mut renames = Vec::new();
    for (from, to) in &call.rename {
        let Some(to) = to.as_str() else {
            let why = format!("the new name of {} is no text.", quote(from));
            let expected = r#""rename": {"old name": "new name"}"#.to_owned();
            return Err(Error::invalid(why).hint(Hint::SendValueLike { expected }));
        };
        renames.push(PropertyRename {
            from: from.clone(),
            to: to.to_owned(),
        });
    }
    Ok(renames)
}

/// TaskNotes finds a task's fields by the names in its settings, which are never written.
fn check_task_note(
    context: &Context,
    path: &VaultPath,
    text: &str,
    renames: &[PropertyRename],
) -> Result<()> {
    for rename in renames {
        if let Ok(Some(plugin)) = TaskNotes::read(&reader(context))
            && plugin.needs(path, text, &rename.from)
        {
            let name = quote(&rename.from);
            let why =
                format!("the settings of TaskNotes name {name}, which the task \"{path}\" needs.");
            return Err(Error::invalid(why).hint(Hint::ChangeObsidianSetting));
        }
    }
    Ok(())
}

/// Adds the renames whose old name the note has to `done`. A value takes the type that the vault
/// has for its new name.
fn with_new_names(
    context: &Context,
    text: &str,
    renames: &[PropertyRename],
    done: &mut Vec<PropertyRename>,
) -> Result<String> {
    if renames.is_empty() {
        return Ok(text.to_owned());
    }
    let mut renamed = notes::rename_properties(text, renames)?;
    let inline = rename_inline(context, &mut renamed.text, renames)?;
    let mut values = Map::new();
    for (rename, value) in renamed.done {
        values.insert(rename.to.clone(), value);
        done.push(rename);
    }
    for rename in renames.iter().filter(|it| !values.contains_key(&it.to)) {
        if inline.iter().any(|own| own.from == rename.from) {
            done.push(rename.clone());
        } else {
            let name = quote(&rename.from);
            context.warn([format!("There was no property {name} to rename.")]);
        }
    }
    let mut typed = in_vaults_types(context, &values, "")?;
    typed.retain(|key, value| values.get(key) != Some(value));
    Ok(notes::set_properties(&renamed.text, &typed, &[])?.text)
}
