//! `read`: one page of a file of any size, with the revision that the page belongs to.

use std::os::unix::fs::FileExt;

use disk::Stamp;
use protocol::{Audience, Encoding, Error, FileKind, Page, ReadPage, Result, VaultPath};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vault::{Digest, View, VisibleFile};

use crate::command::{Action, Context, EntryPath, Reader};
use crate::note_text::part_range;
use crate::pdf_text::PdfText;
use crate::read_page::{Window, cut, from_offset, wanted_bytes};

pub const ACTION: Action = Action::reader::<Read>("read", Audience::Models, "PDFs too");

#[derive(Deserialize, JsonSchema)]
struct Read {
    path: EntryPath,
    heading: Option<String>,
    block: Option<String>,
    page: Option<usize>,
    #[serde(default)]
    fill: bool,
    offset: Option<u64>,
    revision: Option<String>,
    limit: Option<u64>,
    #[serde(default)]
    encoding: Encoding,
}

#[derive(Serialize)]
struct Reply {
    #[serde(flatten)]
    read: ReadPage,
    #[serde(flatten)]
    pdf: Option<OfPdf>,
}

#[derive(Serialize)]
struct OfPdf {
    extracted: bool,
    pages: usize,
    /// The one on which the content starts.
    page: usize,
}

/// A file up to this size is read whole, so that page and revision come from the same bytes.
const SMALL_FILE_BYTES: u64 = 64 * 1024;
const OF_PDF_CHARS: usize = 50;
const TRIES: usize = 3;

impl Reader for Read {
    type Reply = Reply;

    fn read(&self, context: &Context) -> Result<Self::Reply> {
        let limit = Some(Page::read_limit(self.limit)?).filter(|_| !self.fill);
        let path = context.note_to_read(&self.path)?;
        let wanted = wanted_bytes(limit);
        match (path.kind() == FileKind::Pdf, self.encoding) {
            (true, Encoding::Utf8) => return self.read_pdf(context, &path, limit),
            (true, Encoding::Base64) if self.page().is_some() => {
                return Err(Error::invalid(
                    "base64 gives the whole file's bytes. Leave out \"page\" or \"encoding\".",
                ));
            }
            _ if self.page().is_some_and(|page| page > 1) => {
                let advice = "Send the call without \"page\", and then with the reply's nextOffset as \"offset\".";
                return Err(Error::invalid(format!("only a PDF has pages. {advice}")));
            }
            _ => {}
        }
        for _ in 0..TRIES {
            let file = context.view.open_file(&path)?;
            let window = match self.names_a_part() || file.stamp.bytes <= SMALL_FILE_BYTES {
                true => Some(window_of_whole(&file, self, wanted)?),
                false => window_of_large(&context.view, &file, self, wanted)?,
            };
            if let Some(window) = window {
                return Ok(Reply {
                    read: cut(
                        file.path,
                        &window,
                        self.encoding,
                        limit,
                        context.warning_chars(),
                    )?,
                    pdf: None,
                });
            }
        }
        Err(Error::stale(&path))
    }

    fn summary(&self, place: &str) -> String {
        format!("Read {place}")
    }
}

impl Read {
    /// A client that must send every field sends 0 for none.
    fn page(&self) -> Option<usize> {
        self.page.filter(|&page| page > 0)
    }

    fn read_pdf(&self, context: &Context, path: &VaultPath, limit: Option<usize>) -> Result<Reply> {
        if self.block.is_some() {
            return Err(Error::invalid(
                "a PDF has no blocks. Send \"page\" or \"heading\".",
            ));
        }
        let pdf = PdfText::of(
            context,
            &context.view.open_file(path)?,
            self.revision.as_deref(),
        )?;
        let rest = from_offset(pdf.part(self.page(), self.heading.as_deref())?, self.offset)?;
        context.warn(pdf.scan_warning(self.page()));
        // Whoever asks for a page wants all of it.
        let limit =
            limit.filter(|_| self.page().is_none() || self.limit.is_some_and(|limit| limit > 0));
        let bytes = pdf.bytes(rest.start..rest.end.min(rest.start + wanted_bytes(limit) as u64))?;
        let page = self
            .page()
            .unwrap_or_else(|| pdf.contents.page_at(rest.start));
        let digest = Digest {
            revision: pdf.revision,
            is_utf8: true,
        };
        let window = Window {
            digest,
            file_bytes: pdf.contents.text_bytes(),
            rest,
            bytes,
        };
        let read = cut(
            pdf.path,
            &window,
            Encoding::Utf8,
            limit,
            context.warning_chars() + OF_PDF_CHARS,
        )?;
        Ok(Reply {
            read,
            pdf: Some(OfPdf {
                extracted: true,
                pages: pdf.contents.pages(),
                page,
            }),
        })
    }

    fn names_a_part(&self) -> bool {
        self.heading.is_some() || self.block.is_some()
    }
}

fn window_of_whole(file: &VisibleFile, read: &Read, wanted: usize) -> Result<Window> {
    let content = file.read_all()?;
    let digest = Digest::of(&content);
    let file_bytes = content.len() as u64;
    digest
        .revision
        .check(&file.path, read.revision.as_deref())?;
    let part = match read.names_a_part() {
        true => part_range(
            str::from_utf8(&content).map_err(|_| Error::not_text(&file.path))?,
            read.heading.as_deref(),
            read.block.as_deref(),
        )?,
        false => 0..content.len(),
    };
    let rest = from_offset(part.start as u64..part.end as u64, read.offset)?;
    let bytes = content[rest.start as usize..part.end.min(rest.start as usize + wanted)].to_vec();
    Ok(Window {
        digest,
        file_bytes,
        rest,
        bytes,
    })
}

/// `None` if the file changed meanwhile.
fn window_of_large(
    view: &View,
    file: &VisibleFile,
    read: &Read,
    wanted: usize,
) -> Result<Option<Window>> {
    let digest = view.digest(file)?;
    digest
        .revision
        .check(&file.path, read.revision.as_deref())?;
    let rest = from_offset(0..file.stamp.bytes, read.offset)?;
    let mut bytes = vec![0; (rest.end - rest.start).min(wanted as u64) as usize];
    let filled = file.file.read_exact_at(&mut bytes, rest.start);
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
