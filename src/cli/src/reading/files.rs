//! `ls` and `cat`.

use std::io::IsTerminal;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use clap::Args;
use protocol::calls::{Call, List, Read, ReadNotes, ReadVersion};
use protocol::{
    Encoding, EntryKind, FileKind, FilePage, ListEntry, ReadPage, VaultPath, limits, text,
};

use crate::output::{self, FAINT, Line, NAME, say};
use crate::{Context, Problem, Result, lookup, words};

pub async fn list(
    context: &Context,
    folder: Option<String>,
    long: bool,
    revisions: bool,
) -> Result<()> {
    let path = match folder.as_deref() {
        None | Some("." | "/") => VaultPath::root(),
        Some(typed) => VaultPath::parse(&lookup::in_vault(context, typed).await?)?,
    };
    let call = List {
        path,
        revisions,
        ..List::default()
    };
    let listing = context.list(call, None).await?;
    context.show_each(
        &listing,
        &listing.entries,
        "This folder is empty.",
        |entry| {
            let mut line = Line::default();
            if revisions {
                let revision = entry.revision.map(String::from).unwrap_or_default();
                line = line.and_styled(FAINT, format!("{revision:64}  "));
            }
            if long {
                line = line.and_styled(FAINT, size_and_time(entry));
            }
            say(match entry.kind {
                EntryKind::Folder => line.and_styled(NAME, format!("{}/", entry.name)),
                EntryKind::File => line.and(&entry.name),
            })
        },
    )
}

fn size_and_time(entry: &ListEntry) -> String {
    let size = match entry.kind {
        EntryKind::File => words::size(entry.bytes),
        EntryKind::Folder => String::new(),
    };
    let time = entry.modified.map(words::minute).unwrap_or_default();
    format!("{size:>9}  {time:16}  ")
}

#[derive(Args)]
pub struct Cat {
    /// The note or attachment, relative to the vault. Several are shown one after the other
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<String>,
    /// Only this section: a heading's text, or Parent#Child
    #[arg(long, value_name = "TEXT", conflicts_with = "block")]
    heading: Option<String>,
    /// Only the block that ends in ^ID
    #[arg(long, value_name = "ID")]
    block: Option<String>,
    /// Only this page of a PDF, from 1
    #[arg(long, value_name = "NUMBER", conflicts_with_all = ["heading", "block"])]
    page: Option<std::num::NonZeroUsize>,
    /// A document's text, not its bytes, into a pipe or a file too
    #[arg(long)]
    text: bool,
}

impl Cat {
    pub async fn run(self, context: &Context) -> Result<()> {
        if context.json && self.paths.len() > 1 {
            return self.show_starts(context).await;
        }
        for typed in &self.paths {
            self.show(context, typed).await?;
        }
        Ok(())
    }

    /// One JSON object, as `read` with `paths` gives it.
    async fn show_starts(&self, context: &Context) -> Result<()> {
        if self.heading.is_some() || self.block.is_some() || self.page.is_some() {
            return Err(Problem::bad_input(
                "with --json, a heading, block or page fits one file.",
            ));
        }
        let mut paths = Vec::new();
        for typed in &self.paths {
            paths.push(lookup::note_path(context, typed).await?);
        }
        let call = ReadNotes {
            paths,
            path: None,
            limit: None,
        };
        output::json(&context.send(call).await?)
    }

    async fn show(&self, context: &Context, typed: &str) -> Result<()> {
        let path = lookup::note_path(context, typed).await?;
        let is_extracted = path.kind().is_extracted();
        let is_pdf = path.kind() == FileKind::Pdf;
        if self.page.is_some() && !is_pdf {
            return Err(Problem::bad_input(format!(
                "\"{}\" is not a PDF, so it has no pages.",
                path.as_str()
            )));
        }
        let names_heading = self
            .heading
            .as_ref()
            .is_some_and(|heading| !heading.is_empty());
        let asks_for_text = self.text || self.page.is_some() || names_heading;
        let wants_text = asks_for_text || context.json || std::io::stdout().is_terminal();
        let call = Read {
            heading: self.heading.clone(),
            block: self.block.clone(),
            page: self.page.map(usize::from),
            ..Read::new(path)
        };
        if is_extracted && wants_text {
            super::documents::show_pdf_text(context, call).await
        } else {
            print(context, call).await
        }
    }
}

/// A call that gives a file's content page by page.
pub trait ContentCall: Call {
    fn ask_for_largest_pages(&mut self, encoding: Encoding);

    /// Asks for the page after this page, of the same revision.
    fn continue_after(&mut self, page: &ReadPage);

    fn page_in(reply: Self::Reply) -> ReadPage;
}

impl ContentCall for Read {
    fn ask_for_largest_pages(&mut self, encoding: Encoding) {
        self.encoding = encoding;
        self.limit = Some(limits::READ_BYTES as u64);
    }

    fn continue_after(&mut self, page: &ReadPage) {
        self.offset = page.next_offset;
        self.revision = Some(page.revision.to_string());
    }

    fn page_in(reply: FilePage) -> ReadPage {
        reply.page
    }
}

impl ContentCall for ReadVersion {
    fn ask_for_largest_pages(&mut self, encoding: Encoding) {
        self.encoding = encoding;
        self.limit = Some(limits::READ_BYTES as u64);
    }

    fn continue_after(&mut self, page: &ReadPage) {
        self.offset = page.next_offset;
    }

    fn page_in(reply: ReadPage) -> ReadPage {
        reply
    }
}

/// Prints all pages: as one JSON object, as text that can't steer a terminal, or as the very bytes.
pub async fn print(context: &Context, call: impl ContentCall) -> Result<()> {
    if context.json {
        return output::json(&in_one_page(context, call).await?);
    }
    if std::io::stdout().is_terminal() {
        return to_terminal(context, call).await;
    }
    each_page(context, call, Encoding::Base64, |page| {
        output::bytes(&decoded(page)?)
    })
    .await?;
    Ok(())
}

async fn to_terminal(context: &Context, call: impl ContentCall) -> Result<()> {
    let last = each_page(context, call, Encoding::Utf8, |page| {
        let content = page.content.replace("\r\n", "\n");
        output::bytes(text::printable(&content).as_bytes())
    })
    .await?;
    let line_is_open = !last.content.is_empty() && !last.content.ends_with('\n');
    if line_is_open {
        say("")?;
    }
    Ok(())
}

/// Gives text where the bytes are UTF-8, and base64 otherwise.
async fn in_one_page(context: &Context, call: impl ContentCall) -> Result<ReadPage> {
    let mut bytes = Vec::new();
    let mut first_offset = None;
    let mut whole = each_page(context, call, Encoding::Base64, |page| {
        first_offset.get_or_insert(page.offset);
        bytes.extend(decoded(page)?);
        Ok(())
    })
    .await?;
    whole.offset = first_offset.unwrap_or_default();
    match String::from_utf8(bytes) {
        Ok(text) => {
            whole.content = text;
            whole.encoding = Encoding::Utf8;
        }
        Err(binary) => whole.content = STANDARD.encode(binary.as_bytes()),
    }
    Ok(whole)
}

pub async fn whole_text(context: &Context, path: &VaultPath) -> Result<ReadPage> {
    let page = in_one_page(context, Read::new(path.clone())).await?;
    match page.encoding {
        Encoding::Utf8 => Ok(page),
        Encoding::Base64 => Err(Problem::bad_input(format!(
            "\"{path}\" is not UTF-8 text, so it can't be edited."
        ))),
    }
}

/// All pages are of one revision. Returns the last page.
async fn each_page<C: ContentCall>(
    context: &Context,
    mut call: C,
    encoding: Encoding,
    mut take: impl FnMut(&ReadPage) -> Result<()>,
) -> Result<ReadPage> {
    call.ask_for_largest_pages(encoding);
    loop {
        let page = C::page_in(context.send::<C>(call.clone()).await?);
        take(&page)?;
        if page.next_offset.is_none() {
            return Ok(page);
        }
        call.continue_after(&page);
    }
}

fn decoded(page: &ReadPage) -> Result<Vec<u8>> {
    STANDARD
        .decode(&page.content)
        .map_err(|cause| Problem::unreachable(format!("its reply can't be read: {cause}")))
}
