//! A PDF's bookmarks, as headings.

use protocol::{OutlineHeading, Page, Revision, VaultPath};
use serde::Serialize;

use crate::pdf_text::PdfText;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct PdfOutline {
    path: VaultPath,
    revision: Revision,
    pages: usize,
    headings: Vec<PdfHeading>,
    next_offset: Option<usize>,
}

#[derive(Serialize)]
struct PdfHeading {
    #[serde(flatten)]
    heading: OutlineHeading,
    page: usize,
}

pub fn outline(
    PdfText {
        path,
        revision,
        contents,
        ..
    }: PdfText,
    page: Page,
) -> PdfOutline {
    let all = contents.bookmarks.iter().enumerate();
    let (headings, next_offset) =
        page.beside(&(&path, revision))
            .cut_with(all, |(index, bookmark)| {
                let section = contents.section(index)?;
                let offset = section.start as usize;
                let bytes = (section.end - section.start) as usize;
                let heading = OutlineHeading {
                    level: bookmark.level,
                    text: bookmark.title.clone(),
                    offset,
                    bytes,
                };
                Some(PdfHeading {
                    heading,
                    page: bookmark.page,
                })
            });
    PdfOutline {
        path,
        revision,
        pages: contents.pages(),
        headings,
        next_offset,
    }
}
