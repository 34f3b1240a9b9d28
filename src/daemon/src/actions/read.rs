//! `read`: one page of a file of any size, with the revision that the page belongs to.

use std::os::unix::fs::FileExt;

use disk::Stamp;
use protocol::calls::{Read, ReadNotes};
use protocol::{Audience, Encoding, Error, FileKind, FilePage, Hint, PdfPlace, Result, VaultPath};
use vault::{Digest, View, VisibleFile};

use super::read_notes;
use crate::catalog::Answers;
use crate::command::{Action, Context, Reader};
use crate::note_text::{as_text, part_range};
use crate::pdf_text::PdfText;
use crate::read_page::{PageSize, Window, from_offset};
use crate::reply_size::Paging;

pub const ACTION: Action = Action::reader::<Read>(Audience::Models)
    .with_plural::<ReadNotes>("paths", "path", read_notes::parse)
    .logging(&["paths"])
    .described("also a PDF, docx, image or canvas")
    .with_hints(&[
        ("path", "Or a note's name"),
        ("revision", "From read"),
        ("heading", "Or Parent#Child"),
        ("fill", "Largest page"),
        ("offset", "Last nextOffset"),
    ])
    .not_listing(&["encoding", "revision"])
    .answering(Answers::Anything);

/// A file up to this size is read whole, so that page and revision come from the same bytes.
const SMALL_FILE_BYTES: u64 = 64 * 1024;
/// What a [`PdfPlace`] takes of the reply.
const PDF_PLACE_CHARS: usize = 50;
/// How often a large file is read again if it changes during the read.
const TRIES: usize = 3;

impl Reader for Read {
    const PAGING: Paging = Paging::Text;

    fn read(&self, context: &Context) -> Result<FilePage> {
        let size = PageSize::new(self.limit, self.fill)?;
        let path = context.note_to_read(&self.path)?;
        let is_pdf = path.kind() == FileKind::Pdf;
        if is_pdf && self.encoding == Encoding::Base64 && pdf_page(self).is_some() {
            return Err(Error::invalid("base64 gives the whole file's bytes.")
                .hint(Hint::LeavePageOrEncodingOut));
        }
        if !is_pdf && pdf_page(self).is_some_and(|page| page > 1) {
            return Err(Error::invalid("only a PDF has pages.").hint(Hint::PageByOffset));
        }
        if path.kind().is_extracted() && self.encoding == Encoding::Utf8 {
            return read_extracted(self, context, &path, size);
        }

        for _ in 0..TRIES {
            let file = context.view.open_file(&path)?;
            let window = if names_a_part(self) || file.stamp.bytes <= SMALL_FILE_BYTES {
                Some(window_of_whole(self, &file, size)?)
            } else {
                window_of_large(self, &context.view, &file, size)?
            };
            if let Some(window) = window {
                let page = window.cut(file.path, self.encoding, size, context.warning_chars())?;
                return Ok(FilePage { page, pdf: None });
            }
        }
        Err(Error::stale(&path))
    }

    fn summary(&self, place: &str) -> String {
        format!("Read {place}")
    }
}

/// A client that must send every field sends 0 for none.
fn pdf_page(call: &Read) -> Option<usize> {
    call.page.filter(|&page| page > 0)
}

fn names_a_part(call: &Read) -> bool {
    call.heading.is_some() || call.block.is_some()
}

fn read_extracted(
    call: &Read,
    context: &Context,
    path: &VaultPath,
    mut size: PageSize,
) -> Result<FilePage> {
    if call.block.is_some() {
        if path.kind() == FileKind::Pdf {
            return Err(Error::invalid("a PDF has no blocks.").hint(Hint::SendPageOrHeading));
        }
        return Err(Error::invalid("a document has no blocks.").hint(Hint::SeeOutline));
    }
    let file = context.view.open_file(path)?;
    let pdf = PdfText::of(context, &file, call.revision.as_deref())?;
    let asked_page = pdf_page(call);
    let part = pdf.part(asked_page, call.heading.as_deref())?;
    let rest = from_offset(part, call.offset)?;
    context.warn(pdf.scan_warning(asked_page));

    // Whoever asks for a page, and sets no limit, wants all of the page.
    if asked_page.is_some() && call.limit.unwrap_or(0) == 0 {
        size = PageSize::Fill;
    }
    let first_page = asked_page.unwrap_or_else(|| pdf.contents.page_at(rest.start));
    let place = PdfPlace {
        extracted: true,
        pages: pdf.contents.if_paged(pdf.contents.pages()),
        page: pdf.contents.if_paged(first_page),
    };
    let end = rest.end.min(rest.start + size.window_bytes() as u64);
    let window = Window {
        digest: Digest {
            revision: pdf.revision,
            is_utf8: true,
        },
        file_bytes: pdf.contents.text_bytes(),
        bytes: pdf.bytes(rest.start..end)?,
        rest,
    };
    let used_chars = context.warning_chars() + PDF_PLACE_CHARS;
    Ok(FilePage {
        page: window.cut(pdf.path, Encoding::Utf8, size, used_chars)?,
        pdf: Some(place),
    })
}

fn window_of_whole(call: &Read, file: &VisibleFile, size: PageSize) -> Result<Window> {
    let content = file.read_all()?;
    let digest = Digest::of(&content);
    digest
        .revision
        .check(&file.path, call.revision.as_deref())?;
    let part = if names_a_part(call) {
        let text = as_text(&file.path, &content)?;
        part_range(text, call.heading.as_deref(), call.block.as_deref())?
    } else {
        0..content.len()
    };
    let rest = from_offset(part.start as u64..part.end as u64, call.offset)?;
    Ok(Window::of_part(&content, digest, rest, size))
}

/// Reads only the window's bytes. Gives `None` if the file changed meanwhile.
fn window_of_large(
    call: &Read,
    view: &View,
    file: &VisibleFile,
    size: PageSize,
) -> Result<Option<Window>> {
    let digest = view.digest(file)?;
    digest
        .revision
        .check(&file.path, call.revision.as_deref())?;
    let rest = from_offset(0..file.stamp.bytes, call.offset)?;
    let length = (rest.end - rest.start).min(size.window_bytes() as u64);
    let mut bytes = vec![0; length as usize];
    let filled = file.file.read_exact_at(&mut bytes, rest.start);

    // A read that failed because the file got shorter is a change, and no error.
    let failed = |cause| Error::io(format!("read \"{}\"", file.path), cause);
    if Stamp::of(&file.file).map_err(failed)? != file.stamp {
        return Ok(None);
    }
    filled.map_err(failed)?;
    Ok(Some(Window {
        digest,
        file_bytes: file.stamp.bytes,
        rest,
        bytes,
    }))
}
