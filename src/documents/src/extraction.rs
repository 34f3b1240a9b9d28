//! What is known of one revision of a document.

use std::fmt;
use std::fs::File;
use std::ops::Range;

use protocol::text::shorten;
use protocol::{Error, ErrorKind, FileKind, Revision, VaultPath};
use serde::{Deserialize, Serialize};

use crate::limits;

#[derive(Debug)]
pub struct Extraction {
    /// Of the PDF's bytes.
    pub revision: Revision,
    /// UTF-8, and empty if there is no text. Every offset counts in it.
    pub text: File,
    pub contents: Result<Contents, NoText>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Contents {
    pub(crate) page_ends: Vec<u64>,
    /// In the order of the text.
    pub bookmarks: Vec<Bookmark>,
    /// Pages that have a picture and no text.
    pub scanned_pages: Vec<usize>,
    pub annotations: Vec<Annotation>,
    /// It is no PDF, and all of its text counts as one page.
    pub(crate) is_unpaged: bool,
}

/// A highlight, or a note on a page.
#[derive(Debug, Serialize, Deserialize)]
pub struct Annotation {
    pub page: usize,
    /// The marked words.
    pub text: String,
    pub comment: Option<String>,
}

impl Annotation {
    pub(crate) fn shortened(self) -> Self {
        let short = |text: String| shorten(&text, limits::ANNOTATION_CHARS).into_owned();
        Self {
            page: self.page,
            text: short(self.text),
            comment: self.comment.map(short),
        }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Bookmark {
    pub level: u8,
    pub title: String,
    pub page: usize,
    pub offset: u64,
}

/// Pages count from 1.
impl Contents {
    pub fn pages(&self) -> usize {
        self.page_ends.len()
    }

    /// A page's number or a count of pages, as a reply may tell it.
    pub fn if_paged(&self, number: usize) -> Option<usize> {
        (!self.is_unpaged).then_some(number)
    }

    pub fn text_bytes(&self) -> u64 {
        self.page_ends.last().copied().unwrap_or(0)
    }

    pub fn page_range(&self, page: usize) -> Option<Range<u64>> {
        let end = *self.page_ends.get(page.checked_sub(1)?)?;
        Some(
            page.checked_sub(2)
                .map_or(0, |before| self.page_ends[before])..end,
        )
    }

    pub fn page_at(&self, offset: u64) -> usize {
        (self.page_ends.partition_point(|&end| end <= offset) + 1).min(self.pages())
    }

    /// From the bookmark with this index to the next of the same or a higher level.
    pub fn section(&self, index: usize) -> Option<Range<u64>> {
        let (own, later) = self.bookmarks.get(index..)?.split_first()?;
        let next = later
            .iter()
            .find(|next| next.level <= own.level && next.offset > own.offset);
        Some(own.offset..next.map_or(self.text_bytes(), |next| next.offset))
    }
}

/// Why a document gives no text. It holds until the file changes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum NoText {
    Scanned,
    Blank,
    UnnamedGlyphs,
    Locked,
    Broken,
    Crashed,
    TooSlow,
    TooManyBytes,
    TooManyPages,
    TooMuchText,
    UnpacksTooFar,
}

impl NoText {
    pub fn error(self, path: &VaultPath) -> Error {
        let is_past_a_limit = matches!(
            self,
            Self::TooManyBytes | Self::TooManyPages | Self::TooMuchText | Self::UnpacksTooFar
        );
        let kind = if is_past_a_limit {
            ErrorKind::TooLarge
        } else {
            ErrorKind::InvalidRequest
        };
        kind.because(format!("\"{path}\" {}.", self.said_of(path)))
    }

    /// Continues a sentence whose subject is the file at `path`.
    pub fn said_of(self, path: &VaultPath) -> String {
        if path.kind() == FileKind::Pdf {
            return self.to_string();
        }
        match self {
            Self::Blank => "has no text".to_owned(),
            Self::Broken => "is broken, or is not what its extension says".to_owned(),
            Self::Locked => "is locked with a password, or against copying".to_owned(),
            Self::TooManyBytes => format!("is larger than {} GiB", limits::FILE_BYTES >> 30),
            Self::TooMuchText => format!("has over {} MiB of text", limits::TEXT_BYTES >> 20),
            _ => self.to_string(),
        }
    }
}

/// Continues a sentence whose subject is a PDF.
impl fmt::Display for NoText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Scanned => write!(
                f,
                "is scanned: its pages are images with no text. An OCR program can add that"
            ),
            Self::Blank => write!(f, "has no text: its pages are blank, or only drawings"),
            Self::UnnamedGlyphs => write!(
                f,
                "has no text: its fonts don't say which letters they draw"
            ),
            Self::Locked => write!(
                f,
                "is locked with a password. A copy saved without one can be read"
            ),
            Self::Broken => write!(f, "is broken, or is not a PDF"),
            Self::Crashed => write!(f, "is broken: reading it crashed or ran out of memory"),
            Self::UnpacksTooFar => write!(f, "unpacks to far more than its size"),
            Self::TooSlow => write!(f, "is broken: reading it took too long"),
            Self::TooManyBytes => write!(
                f,
                "is larger than {} GiB, the limit for a PDF",
                limits::FILE_BYTES >> 30
            ),
            Self::TooManyPages => write!(
                f,
                "has more than {} pages, the limit for a PDF",
                limits::PAGES
            ),
            Self::TooMuchText => write!(
                f,
                "has too much text: the limit is {} MiB, and {} characters on a page",
                limits::TEXT_BYTES >> 20,
                limits::PAGE_GLYPHS
            ),
        }
    }
}
