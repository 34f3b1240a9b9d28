//! `append`: adds text to a note or a card to a canvas, whatever the file holds by then.

use notes::quote;
use protocol::calls::{Append, AppendItems};
use protocol::{Appended, Audience, Error, FileKind, Hint, Result, VaultPath, Written, limits};
use vault::Draft;

use super::append_items;
use crate::command::{Action, Context, Planner};
use crate::note_text::{add_to, as_text, refuse_pdf, start};
use crate::obsidian_settings::check_property_types;

pub const ACTION: Action = Action::editor::<Append>(Audience::Models)
    .with_plural::<AppendItems>("items", "content", append_items::parse)
    .described("to a note, list or canvas")
    .not_listing(&["create"])
    .limiting(&[("content", limits::CONTENT_BYTES)]);

impl Planner for Append {
    fn plan(&self, draft: &mut Draft, context: &Context) -> Result<Appended> {
        let path = context.note_to_add_to(draft, &self.path)?;
        let found = draft.find_to_change(&path)?;
        refuse_pdf(&path)?;
        let Some(found) = found else {
            return start_file(self, draft, context, &path);
        };
        check_heading_fits(self, &path)?;
        match path.kind() {
            FileKind::Canvas => add_card(draft, found.path, &self.content),
            FileKind::Base => Err(Error::invalid(format!(
                "\"{path}\" is a base, which holds only filters and views."
            ))
            .hint(Hint::AppendToNote)),
            _ => add_to(
                draft,
                context,
                found.path,
                self.heading.as_deref(),
                &self.content,
            ),
        }
    }
}

fn check_heading_fits(call: &Append, path: &VaultPath) -> Result<()> {
    if call.heading.is_some() && path.kind() == FileKind::Canvas {
        return Err(Error::invalid("a canvas has no headings.").hint(Hint::LeaveHeadingOut));
    }
    Ok(())
}

/// Makes the file, which is not there, with the call's content.
fn start_file(
    call: &Append,
    draft: &mut Draft,
    context: &Context,
    path: &VaultPath,
) -> Result<Appended> {
    if call.create == Some(false) {
        return Err(Error::not_found(path));
    }
    check_heading_fits(call, path)?;
    if let Some(heading) = &call.heading {
        let why = format!(
            "there is no heading {}: \"{path}\" does not exist.",
            quote(heading)
        );
        return Err(Error::invalid(why)
            .hint(Hint::PutHeadingInContent)
            .about_missing(path));
    }
    if call.create.is_none() {
        context.check_is_no_slip(draft, path)?;
    }
    if path.kind() == FileKind::Canvas {
        let canvas = with_card(path, "", &call.content)?;
        return start(draft, path, canvas);
    }
    check_property_types(context, path, b"", &call.content)?;
    start(draft, path, call.content.clone())
}

fn add_card(draft: &mut Draft, path: VaultPath, content: &str) -> Result<Appended> {
    let old = draft.read(&path)?;
    let new = with_card(&path, as_text(&path, &old)?, content)?;
    let bytes = new.len();
    let revision = draft.append(&path, new.into_bytes())?;
    Ok(Appended {
        written: Written {
            path,
            revision,
            bytes,
        },
        created: false,
        heading: None,
    })
}

fn with_card(path: &VaultPath, canvas: &str, content: &str) -> Result<String> {
    notes::canvas::with_card(canvas, content).map_err(|why| {
        Error::invalid(format!("\"{path}\" is not a valid canvas: {why}.")).hint(Hint::MendCanvas)
    })
}
