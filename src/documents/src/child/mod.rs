//! The child process: a document on standard input, messages on standard output. Only this module
//! parses documents.

mod annotations;
mod archive;
mod bookmarks;
mod characters;
mod confine;
mod glyphs;

use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::Arc;

use hayro_interpret::InterpreterCache;
use hayro_interpret::hayro_syntax::{LoadPdfError, Pdf};
use memmap2::Mmap;

use crate::message::{Message, Page};
use crate::{NoText, layout, limits};

pub fn run() -> ExitCode {
    match confine_and_extract() {
        Ok(()) => ExitCode::SUCCESS,
        Err(_) => ExitCode::FAILURE,
    }
}

fn confine_and_extract() -> io::Result<()> {
    let file = match confine::around_standard_input() {
        Ok(file) => file,
        Err(cause) => return say(&Message::NotConfined(cause.to_string())),
    };
    say(&Message::Confined)?;
    let last = if archive::is_one(&file) {
        extract_archive(&file)?
    } else {
        extract_pdf(file)?
    };
    say(&last)
}

fn say(message: &Message) -> io::Result<()> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    io::stdout().write_all(&line)
}

/// Says each part, and gives the last message.
fn extract_archive(file: &[u8]) -> io::Result<Message> {
    let parts = match archive::parts_of(file) {
        Ok(parts) => parts,
        Err(why) => return Ok(Message::NoText(why)),
    };
    for part in parts {
        say(&Message::Part(part))?;
    }
    Ok(Message::End)
}

/// Says each page with its annotations, and gives the last message.
fn extract_pdf(file: Mmap) -> io::Result<Message> {
    let pdf = match Pdf::new(Arc::new(file)) {
        Ok(pdf) if pdf.pages().len() > limits::PAGES => {
            return Ok(Message::NoText(NoText::TooManyPages));
        }
        Ok(pdf) if !pdf.pages().is_empty() => pdf,
        Err(LoadPdfError::Decryption(_)) => return Ok(Message::NoText(NoText::Locked)),
        _ => return Ok(Message::NoText(NoText::Broken)),
    };
    let cache = InterpreterCache::new();
    let characters = characters::Characters::new(&pdf);
    let mut has_text = false;
    let mut has_unnamed_glyphs = false;
    let mut has_broken_page = false;
    let pages = pdf.pages().iter().zip(bookmarks::by_page(&pdf));
    for (number, (page, bookmarks)) in (1..).zip(pages) {
        let drawn = glyphs::drawn_on(page, &cache, &characters);
        if drawn.glyphs.len() > limits::PAGE_GLYPHS {
            return Ok(Message::NoText(NoText::TooMuchText));
        }
        for annotation in annotations::on(page, number, &drawn.glyphs) {
            say(&Message::Annotation(annotation))?;
        }
        let text = layout::text_of(drawn.glyphs);
        has_text |= !text.is_empty();
        has_unnamed_glyphs |= drawn.has_unnamed_glyphs;
        has_broken_page |= page.page_stream().is_none() && page.raw().contains_key("Contents");
        let marks = bookmarks::placed_in(&text, bookmarks);
        say(&Message::Page(Page {
            text,
            has_image: drawn.has_image,
            marks,
        }))?;
    }
    Ok(if !has_text && has_unnamed_glyphs {
        Message::NoText(NoText::UnnamedGlyphs)
    } else if !has_text && has_broken_page {
        Message::NoText(NoText::Broken)
    } else {
        Message::End
    })
}
