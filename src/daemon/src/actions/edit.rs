//! `edit`: replaces text, a section or a block.

use notes::Target;
use protocol::{Audience, Error, Result, VaultPath};
use schemars::JsonSchema;
use serde::Deserialize;
use vault::Draft;

use crate::command::{Action, Context, EntryPath, Planner, Written};
use crate::given::PartlyGiven;
use crate::note_text::rewrite;

pub const ACTION: Action = Action::editor::<EditNote>(
    "edit",
    Audience::Models,
    "replaces find, a block, or a heading's text and subsections",
);

#[derive(Deserialize, JsonSchema)]
struct EditNote {
    path: EntryPath,
    revision: Option<String>,
    edits: Vec<Edit>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Edit {
    find: Option<String>,
    heading: Option<String>,
    block: Option<String>,
    replace: String,
    all: Option<bool>,
}

impl Planner for EditNote {
    type Reply = Written;

    fn plan(&self, draft: &mut Draft, context: &Context) -> Result<Self::Reply> {
        if self.edits.is_empty() {
            return Err(Error::invalid(
                r#""edits" is empty. Send one like {"find": "old", "replace": "new"}."#,
            ));
        }
        let numbered = self
            .edits
            .iter()
            .enumerate()
            .map(|(index, edit)| match target(edit) {
                Ok(target) => Ok((target, edit.replace.as_str())),
                Err(error) => Err(error.at(format!("edits[{index}]"))),
            });
        let edits = numbered.collect::<Result<Vec<_>>>()?;
        let path = draft
            .existing(&context.note_to_change(draft, &self.path)?)?
            .path;
        let replaces_parts = edits.iter().any(|(target, _)| !is_find(target));
        let partly_given = if replaces_parts {
            context.given().for_edit(draft, &path)?
        } else {
            None
        };
        rewrite(
            draft,
            context,
            (&path, self.revision.as_deref()),
            |path, text| {
                let edited = notes::edit(path, text, &edits)?;
                if let Some(note) = partly_given {
                    check_nothing_unseen_goes(note, path, text, &edits)?;
                }
                context.warn(edited.warnings);
                Ok(edited.text)
            },
        )
    }
}

/// A `find` quotes what it replaces, so only the other edits can drop text unseen.
fn check_nothing_unseen_goes(
    mut note: PartlyGiven,
    path: &VaultPath,
    text: &str,
    edits: &[(Target, &str)],
) -> Result<()> {
    let mut text = text.to_owned();
    for alike in edits.chunk_by(|(a, _), (b, _)| is_find(a) && is_find(b)) {
        text = notes::edit(path, &text, alike)?.text;
        if !alike.iter().any(|(target, _)| is_find(target)) {
            note.check(text.as_bytes())?;
        }
        note.follow(text.clone().into());
    }
    Ok(())
}

fn is_find(target: &Target) -> bool {
    matches!(target, Target::Text { .. })
}

fn target(edit: &Edit) -> Result<Target<'_>> {
    fn given(field: &Option<String>) -> Option<&str> {
        field.as_deref().filter(|text| !text.is_empty())
    }
    let all = edit.all == Some(true);
    match (given(&edit.find), given(&edit.heading), given(&edit.block)) {
        (Some(find), None, None) => Ok(Target::Text { find, all }),
        (None, Some(heading), None) if !all => Ok(Target::Heading(heading)),
        (None, None, Some(id)) if !all => Ok(Target::Block(id)),
        (None, Some(_), None) | (None, None, Some(_)) => {
            Err(Error::invalid(r#""all" goes only with "find"."#))
        }
        (None, None, None) => Err(Error::invalid(
            r#"the target is missing or empty. Send "find", "heading" or "block", or use append to add text."#,
        )),
        _ => Err(Error::invalid(
            r#"there are several targets. Send only one of "find", "heading" and "block"."#,
        )),
    }
}
