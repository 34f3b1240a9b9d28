//! `edit`: replaces text, a section or a block.

use notes::Target;
use protocol::calls::{Edit, EditNote};
use protocol::{Audience, Error, Hint, Result, VaultPath, Written, limits};
use vault::Draft;

use crate::command::{Action, Context, Planner};
use crate::given::PartlyGiven;
use crate::note_text::rewrite;

pub const ACTION: Action = Action::editor::<EditNote>(Audience::Models)
    .described("replaces find, a block, or a heading's text and subsections")
    .limiting(&[("replace", limits::CONTENT_BYTES)]);

impl Planner for EditNote {
    fn plan(&self, draft: &mut Draft, context: &Context) -> Result<Written> {
        if self.edits.is_empty() {
            let example = r#"{"find": "old", "replace": "new"}"#.to_owned();
            let error = Error::invalid("\"edits\" is empty.");
            return Err(error.hint(Hint::SendOneEdit { example }));
        }
        let mut edits = Vec::new();
        for (position, edit) in self.edits.iter().enumerate() {
            let target = target(edit).map_err(|error| error.at(format!("edits[{position}]")))?;
            edits.push((target, edit.replace.as_str()));
        }
        let named = context.note_to_change(draft, &self.path)?;
        let path = draft.existing(&named)?.path;
        let replaces_parts = edits.iter().any(|(target, _)| !is_find(target));
        let partly_given = if replaces_parts {
            context.given().for_edit(draft, &path)?
        } else {
            None
        };
        let new_text = |path: &VaultPath, text: &str| {
            let edited = notes::edit(path, text, &edits)?;
            if let Some(note) = partly_given {
                check_nothing_unseen_goes(note, path, text, &edits)?;
            }
            context.warn(edited.warnings);
            Ok(edited.text)
        };
        rewrite(draft, context, &path, self.revision.as_deref(), new_text)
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
    // Each group is either a run of `find` edits, or one edit of a heading or block.
    for group in edits.chunk_by(|(left, _), (right, _)| is_find(left) && is_find(right)) {
        text = notes::edit(path, &text, group)?.text;
        let quotes_old_text = group.iter().any(|(target, _)| is_find(target));
        if !quotes_old_text {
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
        (None, None, None) => {
            Err(Error::invalid("the target is missing or empty.").hint(Hint::NameTarget))
        }
        _ => Err(Error::invalid("there are several targets.").hint(Hint::NameOneTarget)),
    }
}
