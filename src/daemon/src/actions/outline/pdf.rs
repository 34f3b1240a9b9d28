//! A PDF's bookmarks, as headings.

use protocol::{OutlineHeading, Page, PdfHeading, PdfOutline};

use crate::pdf_text::PdfText;

pub fn outline(pdf: PdfText, page: Page) -> PdfOutline {
    let contents = &pdf.contents;
    let bookmarks = contents.bookmarks.iter().enumerate();
    let page = page.beside(&(&pdf.path, pdf.revision));
    let (headings, next_offset) = page.cut_with(bookmarks, |(position, bookmark)| {
        let section = contents.section(position)?;
        let heading = OutlineHeading {
            level: bookmark.level,
            text: bookmark.title.clone(),
            offset: section.start as usize,
            bytes: (section.end - section.start) as usize,
        };
        Some(PdfHeading {
            heading,
            page: bookmark.page,
        })
    });
    PdfOutline {
        pages: contents.pages(),
        path: pdf.path,
        revision: pdf.revision,
        headings,
        next_offset,
    }
}
