//! `ls` and `cat`.

use std::io::IsTerminal;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use clap::Args;
use client::Request;
use protocol::{Encoding, Entries, EntryKind, ListEntry, ReadPage, limits, text};

use crate::output::{self, FAINT, Line, NAME, say};
use crate::{Context, Problem, Result, lookup, words};

pub async fn list(
    context: &Context,
    folder: Option<String>,
    long: bool,
    revisions: bool,
) -> Result<()> {
    let folder = folder
        .filter(|folder| folder != "." && folder != "/")
        .unwrap_or_default();
    let path = Some(lookup::in_vault(context, &folder).await?);
    let request = Request::new("list")
        .with("path", path)
        .with("revisions", revisions.then_some(true));
    let listing: Entries<ListEntry> = context.list(request, "entries", None).await?;
    context.show_each(
        &listing,
        &listing.entries,
        "This folder is empty.",
        |entry| {
            let mut line = Line::default();
            if revisions {
                let revision = entry
                    .revision
                    .map(|revision| revision.to_string())
                    .unwrap_or_default();
                line = line.and_styled(FAINT, format!("{revision:64}  "));
            }
            if long {
                let size = if entry.kind == EntryKind::File {
                    words::size(entry.bytes)
                } else {
                    String::new()
                };
                let time = entry.modified.map(words::minute).unwrap_or_default();
                line = line.and_styled(FAINT, format!("{size:>9}  {time:16}  "));
            }
            say(match entry.kind {
                EntryKind::Folder => line.and_styled(NAME, format!("{}/", entry.name)),
                EntryKind::File => line.and(&entry.name),
            })
        },
    )
}

#[derive(Args)]
pub struct Cat {
    /// The note or attachment, relative to the vault
    path: String,
    /// Only this section: a heading's text, or Parent#Child
    #[arg(long, value_name = "TEXT", conflicts_with = "block")]
    heading: Option<String>,
    /// Only the block that ends in ^ID
    #[arg(long, value_name = "ID")]
    block: Option<String>,
    /// Only this page of a PDF, from 1
    #[arg(long, value_name = "NUMBER", conflicts_with_all = ["heading", "block"])]
    page: Option<std::num::NonZeroUsize>,
    /// A PDF's text, not its bytes, into a pipe or a file too
    #[arg(long)]
    text: bool,
}

impl Cat {
    pub async fn run(self, context: &Context) -> Result<()> {
        let path = lookup::note(context, &self.path).await?;
        let request = lookup::at("read", &path)
            .with("heading", self.heading)
            .with("block", self.block);
        let is_pdf = protocol::FileKind::of_name(&path) == protocol::FileKind::Pdf;
        let is_text_asked = self.text || self.page.is_some() || request.text("heading").is_some();
        if is_pdf && (is_text_asked || context.json || std::io::stdout().is_terminal()) {
            super::documents::show_pdf_text(context, request.with("page", self.page)).await
        } else if self.page.is_some() {
            Err(Problem::bad_input(format!(
                "\"{path}\" is not a PDF, so it has no pages."
            )))
        } else {
            print(context, request).await
        }
    }
}

/// All pages of a call that pages like `read`.
pub async fn print(context: &Context, request: Request) -> Result<()> {
    if context.json {
        output::json(&in_one_page(context, request).await?)
    } else if std::io::stdout().is_terminal() {
        to_terminal(context, request).await
    } else {
        each_page(context, request, Encoding::Base64, |page| {
            output::bytes(&decoded(page)?)
        })
        .await
        .map(drop)
    }
}

async fn to_terminal(context: &Context, request: Request) -> Result<()> {
    let mut line_is_open = false;
    each_page(context, request, Encoding::Utf8, |page| {
        line_is_open = !page.content.is_empty() && !page.content.ends_with('\n');
        output::bytes(text::printable(&page.content.replace("\r\n", "\n")).as_bytes())
    })
    .await?;
    if line_is_open { say("") } else { Ok(()) }
}

/// Text where the bytes are UTF-8, and base64 otherwise.
async fn in_one_page(context: &Context, request: Request) -> Result<ReadPage> {
    let mut bytes = Vec::new();
    let mut start = None;
    let last = each_page(context, request, Encoding::Base64, |page| {
        start.get_or_insert(page.offset);
        decoded(page).map(|more| bytes.extend(more))
    })
    .await?;
    let (content, encoding) = match String::from_utf8(bytes) {
        Ok(text) => (text, Encoding::Utf8),
        Err(binary) => (STANDARD.encode(binary.as_bytes()), Encoding::Base64),
    };
    Ok(ReadPage {
        content,
        encoding,
        offset: start.unwrap_or_default(),
        ..last
    })
}

pub async fn whole_text(context: &Context, path: &str) -> Result<ReadPage> {
    let page = in_one_page(context, lookup::at("read", path)).await?;
    match page.encoding {
        Encoding::Utf8 => Ok(page),
        Encoding::Base64 => Err(Problem::bad_input(format!(
            "\"{path}\" is not UTF-8 text, so it can't be edited."
        ))),
    }
}

/// All pages are of one revision. Returns the last.
async fn each_page(
    context: &Context,
    request: Request,
    encoding: Encoding,
    mut take: impl FnMut(&ReadPage) -> Result<()>,
) -> Result<ReadPage> {
    let mut request = request
        .with("encoding", encoding)
        .with("limit", limits::READ_BYTES as u64);
    loop {
        let page: ReadPage = context.command(&request).await?;
        take(&page)?;
        if page.next_offset.is_none() {
            return Ok(page);
        }
        request = request
            .with("offset", page.next_offset)
            .with("revision", page.revision);
    }
}

fn decoded(page: &ReadPage) -> Result<Vec<u8>> {
    STANDARD
        .decode(&page.content)
        .map_err(|cause| Problem::unreachable(format!("its reply can't be read: {cause}")))
}
