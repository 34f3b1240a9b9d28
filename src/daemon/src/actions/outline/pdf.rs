//! A document's headings, and a PDF's highlights.

use documents::{Annotation, Contents};
use protocol::{OutlineHeading, Page, PdfAnnotation, PdfHeading, PdfOutline};
use serde::Serialize;

use crate::pdf_text::PdfText;

/// The two lists are paged side by side, so that a book's bookmarks don't bury its highlights.
#[derive(Serialize)]
struct Row(Option<PdfHeading>, Option<PdfAnnotation>);

pub fn outline(pdf: PdfText, page: Page) -> PdfOutline {
    let contents = &pdf.contents;
    let longest = contents.bookmarks.len().max(contents.annotations.len());
    let page = page.beside(&(&pdf.path, pdf.revision));
    let (rows, next_offset) = page.cut_with(0..longest, |position| {
        let annotation = contents.annotations.get(position).map(annotation);
        Some(Row(heading(contents, position), annotation))
    });
    let mut headings = Vec::new();
    let mut annotations = Vec::new();
    for Row(heading, annotation) in rows {
        headings.extend(heading);
        annotations.extend(annotation);
    }
    let pages = contents.if_paged(contents.pages());
    PdfOutline {
        pages,
        path: pdf.path,
        revision: pdf.revision,
        headings,
        annotations: pages.is_some().then_some(annotations),
        next_offset,
    }
}

fn heading(contents: &Contents, position: usize) -> Option<PdfHeading> {
    let bookmark = contents.bookmarks.get(position)?;
    let section = contents.section(position)?;
    let heading = OutlineHeading {
        level: bookmark.level,
        text: bookmark.title.clone(),
        offset: section.start as usize,
        bytes: (section.end - section.start) as usize,
    };
    Some(PdfHeading {
        heading,
        page: contents.if_paged(bookmark.page),
    })
}

fn annotation(found: &Annotation) -> PdfAnnotation {
    PdfAnnotation {
        page: found.page,
        text: found.text.clone(),
        comment: found.comment.clone(),
    }
}
