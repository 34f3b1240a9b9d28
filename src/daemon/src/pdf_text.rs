//! The text of a PDF or of another document, for `read` and `outline`.

use std::fs::File;
use std::ops::Range;
use std::os::unix::fs::FileExt;

use documents::Contents;
use notes::Note;
use protocol::{Error, Result, Revision, VaultPath, words};
use vault::VisibleFile;

use crate::command::Context;

const PAGES_NAMED: usize = 10;
const DEEPEST_HEADING: u8 = 6;

pub struct PdfText {
    pub path: VaultPath,
    pub revision: Revision,
    pub contents: Contents,
    text: File,
}

impl PdfText {
    /// Fails with the reason if it has no text, and if `revision` is given and stale.
    pub fn of(context: &Context, file: &VisibleFile, revision: Option<&str>) -> Result<Self> {
        let extraction = context.searcher().pdf_text(file)?;
        extraction.revision.check(&file.path, revision)?;
        Ok(Self {
            path: file.path.clone(),
            revision: extraction.revision,
            contents: extraction.contents.map_err(|why| why.error(&file.path))?,
            text: extraction.text,
        })
    }

    /// One page, one bookmark's section, or all.
    pub fn part(&self, page: Option<usize>, heading: Option<&str>) -> Result<Range<u64>> {
        let path = &self.path;
        let pages = self.contents.pages();
        match (page, heading) {
            (None, None) => Ok(0..self.contents.text_bytes()),
            (Some(page), None) => self.contents.page_range(page).ok_or_else(|| {
                let count = words::count(pages, "page");
                Error::invalid(format!("there is no page {page}."))
                    .with_excerpts(format!("\"{path}\" has {count}."))
            }),
            (None, Some(heading)) => self.section(heading),
            (Some(_), Some(_)) => Err(Error::invalid("send \"page\" or \"heading\", not both.")),
        }
    }

    pub fn bytes(&self, range: Range<u64>) -> Result<Vec<u8>> {
        let mut bytes = vec![0; (range.end - range.start) as usize];
        let read = self.text.read_exact_at(&mut bytes, range.start);
        read.map(|()| bytes)
            .map_err(|cause| Error::io(format!("read the text of \"{}\"", self.path), cause))
    }

    /// Warns if `page`, or without it any page, is only an image.
    pub fn scan_warning(&self, page: Option<usize>) -> Option<String> {
        let mut scanned = self.contents.scanned_pages.clone();
        if let Some(page) = page {
            scanned.retain(|&scanned| scanned == page);
        }
        if scanned.is_empty() {
            return None;
        }
        let named = words::first_few(scanned, PAGES_NAMED);
        Some(format!(
            "These pages are scanned or only images, and give no text: {named}."
        ))
    }

    /// The bookmarks are written out as headings, one a line, so that they are named as a note's
    /// are.
    fn section(&self, wanted: &str) -> Result<Range<u64>> {
        let lines = self.contents.bookmarks.iter().map(|bookmark| {
            let marks = "#".repeat(bookmark.level.clamp(1, DEEPEST_HEADING).into());
            format!("{marks} {}\n", bookmark.title.replace(['\r', '\n'], " "))
        });
        let headings: String = lines.collect();
        let note = Note::parse(&headings);
        let start = note.heading(&headings, wanted)?.section.start;
        let position = headings[..start].matches('\n').count();
        Ok(self.contents.section(position).unwrap_or_default())
    }
}
