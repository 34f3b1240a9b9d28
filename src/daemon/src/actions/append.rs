//! `append`: adds text to a note or a card to a canvas, whatever it holds by then.

use notes::quote;
use protocol::{Audience, Error, FileKind, Result, VaultPath};
use schemars::JsonSchema;
use serde::Deserialize;
use vault::Draft;

use crate::command::{Action, Context, FilePath, Planner, Written};
use crate::file_formats::refuse_pdf;
use crate::note_text::{Appended, add_to, as_text, start};
use crate::obsidian_settings::check_property_types;

pub const ACTION: Action =
    Action::editor::<Append>("append", Audience::Models, "adds to a note or list");

#[derive(Deserialize, JsonSchema)]
struct Append {
    path: FilePath,
    content: String,
    heading: Option<String>,
    create: Option<bool>,
}

impl Planner for Append {
    type Reply = Appended;

    fn plan(&self, draft: &mut Draft, context: &Context) -> Result<Self::Reply> {
        let path = context.note_to_add_to(draft, &self.path)?;
        let found = draft.find_to_change(&path)?;
        let is_canvas = path.kind() == FileKind::Canvas;
        refuse_pdf(&path)?;
        if found.is_none() && self.create.is_none() && self.heading.is_none() {
            context.check_is_no_slip(draft, &path)?;
        }
        match (found, self.heading.as_deref()) {
            (None, _) if self.create == Some(false) => Err(Error::not_found(&path)),
            (_, Some(_)) if is_canvas => Err(Error::invalid(
                "a canvas has no headings. Leave \"heading\" out.",
            )),
            (Some(found), None) if is_canvas => add_card(draft, found.path, &self.content),
            (None, None) if is_canvas => start(draft, &path, with_card(&path, "", &self.content)?),
            (Some(_), _) if path.kind() == FileKind::Base => Err(Error::invalid(format!(
                "\"{path}\" is a base, which holds only filters and views. Append to a .md note, or change it with edit."
            ))),
            (Some(found), heading) => add_to(draft, context, found.path, heading, &self.content),
            (None, Some(heading)) => {
                let why = format!(
                    "there is no heading {}: \"{path}\" does not exist. To start that note, put the heading in \"content\".",
                    quote(heading)
                );
                Err(Error::invalid(why).about_missing(&path))
            }
            (None, None) => {
                check_property_types(context, &path, b"", &self.content)?;
                start(draft, &path, self.content.clone())
            }
        }
    }
}

fn add_card(draft: &mut Draft, path: VaultPath, content: &str) -> Result<Appended> {
    let new = with_card(&path, as_text(&path, &draft.read(&path)?)?, content)?;
    let written = Written {
        bytes: new.len(),
        revision: draft.append(&path, new.into_bytes())?,
        path,
    };
    Ok(Appended {
        written,
        created: false,
        heading: None,
    })
}

fn with_card(path: &VaultPath, canvas: &str, content: &str) -> Result<String> {
    let invalid = |why| {
        Error::invalid(format!(
            "\"{path}\" is not a valid canvas: {why}. Mend it with edit first."
        ))
    };
    notes::canvas::with_card(canvas, content).map_err(invalid)
}
