//! `outline`: the structure of a note, a canvas or a document.

mod canvas;
mod note;
mod pdf;

use protocol::calls::GetOutline;
use protocol::{AnyOutline, Audience, FileKind, Result, Revision};

use crate::command::{Action, Context, Reader};
use crate::note_text::{as_text, require_markdown};
use crate::pdf_text::PdfText;
use crate::reply_size::Paging;

pub const ACTION: Action = Action::reader::<GetOutline>(Audience::Models)
    .described("headings, properties, PDF highlights");

impl Reader for GetOutline {
    const PAGING: Paging = Paging::Outline(&["headings", "nodes", "edges"]);

    fn read(&self, context: &Context) -> Result<AnyOutline> {
        let named = context.note_to_read(&self.path)?;
        let file = context.view.open_file(&named)?;
        let page = context.page(self.offset, self.limit)?;
        let path = file.path.clone();
        if path.kind().is_extracted() {
            let pdf = PdfText::of(context, &file, self.revision.as_deref())?;
            return Ok(AnyOutline::Pdf(pdf::outline(pdf, page)));
        }
        let is_canvas = path.kind() == FileKind::Canvas;
        if !is_canvas {
            require_markdown(&path)?;
        }

        let content = file.read_all()?;
        let revision = Revision::of(&content);
        revision.check(&path, self.revision.as_deref())?;
        let text = as_text(&path, &content)?;
        if is_canvas {
            canvas::outline(path, revision, text, page).map(AnyOutline::Canvas)
        } else {
            Ok(AnyOutline::Note(note::outline(path, revision, text, page)))
        }
    }

    fn summary(&self, place: &str) -> String {
        format!("Read the outline of {place}")
    }
}
