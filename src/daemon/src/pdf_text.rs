//! A PDF's text, for `read` and `outline`.

use std::fs::File;
use std::ops::Range;
use std::os::unix::fs::FileExt;

use documents::{Contents, Extraction};
use itertools::Itertools;
use notes::Note;
use protocol::{Error, Result, Revision, VaultPath};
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
        let Extraction {
            revision: own,
            text,
            contents,
        } = context.searcher().pdf_text(file)?;
        own.check(&file.path, revision)?;
        Ok(Self {
            path: file.path.clone(),
            revision: own,
            contents: contents.map_err(|why| why.error(&file.path))?,
            text,
        })
    }

    /// One page, one bookmark's section, or all.
    pub fn part(&self, page: Option<usize>, heading: Option<&str>) -> Result<Range<u64>> {
        let path = &self.path;
        let pages = self.contents.pages();
        match (page, heading) {
            (None, None) => Ok(0..self.contents.text_bytes()),
            (Some(page), None) => self.contents.page_range(page).ok_or_else(|| {
                let count = if pages == 1 {
                    "1 page".to_owned()
                } else {
                    format!("{pages} pages")
                };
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

    /// Of `page`, or else of any page, that is only an image.
    pub fn scan_warning(&self, page: Option<usize>) -> Option<String> {
        let scanned = self
            .contents
            .scanned_pages
            .iter()
            .filter(|&&scanned| page.is_none_or(|page| page == scanned));
        let scanned = Some(scanned.collect_vec()).filter(|scanned| !scanned.is_empty())?;
        let more = scanned
            .len()
            .checked_sub(PAGES_NAMED)
            .filter(|&more| more > 0)
            .map(|more| format!(" and {more} more"));
        let named = scanned.iter().take(PAGES_NAMED).join(", ") + &more.unwrap_or_default();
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
        let start = Note::parse(&headings)
            .heading(&headings, wanted)?
            .section
            .start;
        Ok(self
            .contents
            .section(headings[..start].matches('\n').count())
            .unwrap_or_default())
    }
}
