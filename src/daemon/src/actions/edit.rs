//! `edit`: replaces text, a section or a block.

use notes::{Note, Target};
use protocol::calls::{Edit, EditNote};
use protocol::{Audience, Deadline, Error, ErrorKind, Hint, Result, VaultPath, Written, limits};
use vault::Draft;

use super::leftovers::Replacement;
use crate::command::{Action, Context, ForEachNote, Planner, Remarks};
use crate::given::PartlyGiven;
use crate::note_text::{as_text, rewrite, text_file};

pub const ACTION: Action = Action::editor::<EditNote>(Audience::Models)
    .by_query::<EditNote>()
    .described("replaces find; with revision, a block or section")
    .with_hints(&[(
        "query",
        "A change applies to all matching notes, needing no revision",
    )])
    .limiting(&[("replace", limits::CONTENT_BYTES)]);

type Edits<'a> = Vec<(Target<'a>, &'a str)>;

impl Planner for EditNote {
    fn plan(&self, draft: &mut Draft, context: &Context) -> Result<Written> {
        let edits = edits_of(self)?;
        let named = context.note_to_change(draft, &self.path)?;
        let path = text_file(draft, &named)?;
        let revision = self.revision.as_deref();
        let mut partly_given = None;
        if replaces_parts(&edits) {
            draft.require_revision(&path, revision)?;
            partly_given = context.given().for_edit(draft, &path)?;
        }
        let new_text = |path: &VaultPath, text: &str| {
            let edited = notes::edit(path, text, &edits)?;
            if let Some(note) = partly_given {
                check_nothing_unseen_goes(note, path, text, &edits)?;
            }
            context.warn(edited.warnings);
            Ok(edited.text)
        };
        rewrite(draft, context, &path, revision, new_text)
    }
}

impl ForEachNote for EditNote {
    fn check(&self, _: &Draft) -> Result<()> {
        edits_of(self).map(drop)
    }

    /// Makes those of the edits whose target the note has.
    fn plan_for(&self, note: &VaultPath, draft: &mut Draft, context: &Context) -> Result<Remarks> {
        let content = draft.read(note)?;
        let old = as_text(note, &content)?;
        let mut text = old.to_owned();
        let mut fitting = Vec::new();
        let mut remarks = Remarks::new();
        for edit in edits_of(self)? {
            Deadline::current().check()?;
            let edited = match notes::edit(note, &text, &[edit]) {
                Ok(edited) => Some(edited),
                Err(error) if lacks_target(&error, &edit.0, &text) => None,
                Err(error) => return Err(error),
            };
            if let (Target::Text { find, .. }, replace) = edit {
                let replacement = Replacement {
                    find,
                    replace,
                    before: &text,
                    after: edited.as_ref().map_or(&text, |edited| &edited.text),
                };
                remarks.extend(replacement.remarks());
            }
            let Some(edited) = edited else {
                continue;
            };
            text = edited.text;
            context.warn(edited.warnings);
            fitting.push(edit);
            if text.len() > old.len() + limits::REQUEST_BYTES {
                let fact = "the edits would add more than 16 MiB.";
                return Err(ErrorKind::TooLarge.because(fact).hint(Hint::ReplaceLess));
            }
        }
        if replaces_parts(&fitting)
            && let Some(partly_given) = context.given().for_edit(draft, note)?
        {
            check_nothing_unseen_goes(partly_given, note, old, &fitting)?;
        }
        if text != old {
            draft.replace(note, text.into_bytes())?;
        }
        Ok(remarks)
    }
}

fn edits_of(call: &EditNote) -> Result<Edits<'_>> {
    if call.edits.is_empty() {
        let example = r#"{"find": "old", "replace": "new"}"#.to_owned();
        let error = Error::invalid("\"edits\" is empty.");
        return Err(error.hint(Hint::SendOneEdit { example }));
    }
    let mut edits = Vec::new();
    for (position, edit) in call.edits.iter().enumerate() {
        let target = target(edit).map_err(|error| error.at(format!("edits[{position}]")))?;
        edits.push((target, edit.replace.as_str()));
    }
    Ok(edits)
}

/// Text that stands only in the frontmatter, or in the target of a link, is not there for `find`.
fn lacks_target(error: &Error, target: &Target, text: &str) -> bool {
    match target {
        Target::Text { .. } => matches!(
            error.given_hint(),
            Some(
                Hint::CopyExactly
                    | Hint::UseSetProperties
                    | Hint::FindWholeLink
                    | Hint::FindWholeQueryPath
            )
        ),
        Target::Heading(heading) => !Note::parse(text).has_heading(heading),
        Target::Block(_) => error.given_hint() == Some(&Hint::SeeOutline),
    }
}

fn replaces_parts(edits: &[(Target, &str)]) -> bool {
    edits.iter().any(|(target, _)| !is_find(target))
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
