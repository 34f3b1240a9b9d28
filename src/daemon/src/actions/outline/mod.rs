//! `outline`: the structure of a note, a canvas or a PDF.

mod canvas;
mod note;
mod pdf;

use protocol::{Audience, FileKind, Result, Revision, to_json};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use crate::command::{Action, Context, EntryPath, Reader};
use crate::note_text::{as_text, require_markdown};
use crate::pdf_text::PdfText;

pub const ACTION: Action =
    Action::reader::<GetOutline>("outline", Audience::Models, "headings, properties");

#[derive(Deserialize, JsonSchema)]
struct GetOutline {
    path: EntryPath,
    revision: Option<String>,
    offset: Option<u64>,
    limit: Option<u64>,
}

impl Reader for GetOutline {
    type Reply = Value;

    fn read(&self, context: &Context) -> Result<Self::Reply> {
        let file = context.view.open_file(&context.note_to_read(&self.path)?)?;
        let page = context.page(self.offset, self.limit)?;
        let path = file.path.clone();
        match path.kind() {
            FileKind::Pdf => {
                return Ok(to_json(&pdf::outline(
                    PdfText::of(context, &file, self.revision.as_deref())?,
                    page,
                )));
            }
            FileKind::Canvas => {}
            _ => require_markdown(&path)?,
        }
        let content = file.read_all()?;
        let revision = Revision::of(&content);
        revision.check(&path, self.revision.as_deref())?;
        let text = as_text(&path, &content)?;
        Ok(match path.kind() {
            FileKind::Canvas => to_json(&canvas::outline(path, revision, text, page)?),
            _ => to_json(&note::outline(path, revision, text, page)),
        })
    }

    fn summary(&self, place: &str) -> String {
        format!("Read the outline of {place}")
    }
}
