//! The text that a search sees of a file: a note or base itself, a PDF's text, a canvas's cards, and of the
//! rest nothing.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;

use disk::Stamp;
use documents::{Contents, Extraction, LARGEST_PDF_BYTES, NoText};
use notes::canvas::CardText;
use protocol::text::decoded;
use protocol::{FileKind, Match, Revision};
use rustix::fs::{MemfdFlags, memfd_create};
use vault::VisibleFile;

use super::read::{PARSING_WINDOW, rewind};

pub struct Searched {
    /// Has the file's path and times, and the text's bytes.
    pub text: VisibleFile,
    pub origin: Origin,
}

pub enum Origin {
    /// A note or a base, which is searched as it is.
    Note,
    Canvas {
        file: VisibleFile,
        revision: Revision,
        cards: CardText,
    },
    Pdf {
        revision: Revision,
        contents: Result<Contents, NoText>,
    },
    /// A file that goes by its name alone.
    Name(VisibleFile),
}

impl Searched {
    /// `extracted` is asked only for a PDF that is within the limit on size.
    pub fn of(
        file: VisibleFile,
        extracted: impl FnOnce(&VisibleFile) -> Option<Extraction>,
    ) -> io::Result<Self> {
        match file.path.kind() {
            FileKind::Note | FileKind::Base => Ok(Self {
                text: file,
                origin: Origin::Note,
            }),
            FileKind::Pdf | FileKind::Document if file.stamp.bytes <= LARGEST_PDF_BYTES => {
                let Extraction {
                    revision,
                    text,
                    contents,
                } = extracted(&file).ok_or(io::ErrorKind::NotFound)?;
                let bytes = contents.as_ref().map_or(0, Contents::text_bytes);
                Ok(Self {
                    text: in_place_of(&file, text, bytes),
                    origin: Origin::Pdf { revision, contents },
                })
            }
            FileKind::Canvas if file.stamp.bytes < PARSING_WINDOW as u64 => {
                let json = file.read_all().map_err(io::Error::other)?;
                rewind(&file)?;
                let revision = Revision::of(&json);
                let cards = CardText::of(&decoded(&json));
                Ok(Self {
                    text: in_memory(&file, &cards.text)?,
                    origin: Origin::Canvas {
                        file,
                        revision,
                        cards,
                    },
                })
            }
            _ => Self::by_name(file),
        }
    }

    pub fn by_name(file: VisibleFile) -> io::Result<Self> {
        Ok(Self {
            text: in_memory(&file, "")?,
            origin: Origin::Name(file),
        })
    }

    /// Why this is a PDF with no text.
    pub fn no_text(&self) -> Option<NoText> {
        match &self.origin {
            Origin::Pdf { contents, .. } => contents.as_ref().err().copied(),
            Origin::Name(file) if file.path.kind().is_extracted() => Some(NoText::TooManyBytes),
            _ => None,
        }
    }
}

impl Origin {
    /// The file's own revision, for a file whose searched text differs from its bytes.
    pub fn revision(&self) -> Option<Revision> {
        if let Self::Canvas { revision, .. } | Self::Pdf { revision, .. } = self {
            Some(*revision)
        } else {
            None
        }
    }

    /// Turns a match in the searched text into a match that `read` can follow. `spot` is the best
    /// place in the snippet.
    pub fn placed(&self, mut found: Match, spot: u64) -> Match {
        match self {
            Self::Canvas { cards, .. } => {
                found.offset = found
                    .offset
                    .map(|at| cards.offset_in_json(at as usize) as u64)
            }
            Self::Pdf {
                contents: Ok(contents),
                ..
            } => keep_to_page(&mut found, contents, contents.page_at(spot)),
            _ => {}
        }
        found.revision = self.revision().or(found.revision);
        found
    }
}

/// Names the page, and cuts the snippet so that it lies within that page.
fn keep_to_page(found: &mut Match, contents: &Contents, page: usize) {
    found.page = contents.if_paged(page).map(|page| page as u32);
    let Some(page_range) = contents.page_range(page) else {
        return;
    };
    let (Some(offset), Some(snippet)) = (found.offset, &found.snippet) else {
        return;
    };
    let in_snippet = |at: u64| snippet.len().min(at.saturating_sub(offset) as usize);
    let start = in_snippet(page_range.start);
    let end = in_snippet(page_range.end);
    let on_page = snippet.get(start..end).unwrap_or_default();
    found.snippet = Some(on_page.trim_end().to_owned());
    found.offset = Some(offset + start as u64);
}

fn in_memory(file: &VisibleFile, text: &str) -> io::Result<VisibleFile> {
    let memory = File::from(memfd_create("searched", MemfdFlags::CLOEXEC)?);
    memory.write_all_at(text.as_bytes(), 0)?;
    Ok(in_place_of(file, memory, text.len() as u64))
}

fn in_place_of(file: &VisibleFile, text: File, bytes: u64) -> VisibleFile {
    VisibleFile {
        path: file.path.clone(),
        file: text,
        stamp: Stamp {
            bytes,
            ..file.stamp
        },
    }
}
