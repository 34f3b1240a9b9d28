//! Cutting one page out of a file's content, so that the reply stays within its allowance.

use std::ops::Range;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use protocol::{Encoding, Error, ReadPage, Result, VaultPath, json_chars, limits};
use vault::Digest;

use crate::command::Context;

const CHARACTER_BYTES: usize = 4;
/// The reply without its path and content, but with `replayed`.
const ENVELOPE_CHARS: usize = 260;

/// A page before it is cut to size.
pub struct Window {
    pub digest: Digest,
    pub file_bytes: u64,
    /// From the page's start to the end of the file, or of the part that was asked for.
    pub rest: Range<u64>,
    pub bytes: Vec<u8>,
}

/// One page of a content that is in memory.
pub fn page_of(
    path: VaultPath,
    content: &[u8],
    offset: Option<u64>,
    limit: Option<usize>,
    encoding: Encoding,
    context: &Context,
) -> Result<ReadPage> {
    let digest = Digest::of(content);
    let file_bytes = content.len() as u64;
    let rest = from_offset(0..file_bytes, offset)?;
    let bytes = content[rest.start as usize..]
        .iter()
        .copied()
        .take(wanted_bytes(limit))
        .collect();
    cut(
        path,
        &Window {
            digest,
            file_bytes,
            rest,
            bytes,
        },
        encoding,
        limit,
        context.warning_chars(),
    )
}

pub fn wanted_bytes(limit: Option<usize>) -> usize {
    limit.unwrap_or(limits::REPLY_CHARS * CHARACTER_BYTES) + CHARACTER_BYTES
}

/// Offsets count from the file's start, within a heading or block too.
pub fn from_offset(part: Range<u64>, offset: Option<u64>) -> Result<Range<u64>> {
    match offset.unwrap_or(0).max(part.start) {
        start if start <= part.end => Ok(start..part.end),
        _ => Err(Error::invalid(format!(
            "\"offset\" is past the end, which is at {}.",
            part.end
        ))),
    }
}

pub fn cut(
    path: VaultPath,
    window: &Window,
    encoding: Encoding,
    limit: Option<usize>,
    used: usize,
) -> Result<ReadPage> {
    let room = limits::REPLY_CHARS.saturating_sub(ENVELOPE_CHARS + used + json_chars(&path));
    let (content, length) = match encoding {
        Encoding::Base64 => {
            let length = limit.unwrap_or(room / 4 * 3).min(window.bytes.len());
            (STANDARD.encode(&window.bytes[..length]), length)
        }
        Encoding::Utf8 if !window.digest.is_utf8 => return Err(Error::not_text(&path)),
        Encoding::Utf8 => {
            let text = window
                .bytes
                .utf8_chunks()
                .next()
                .map_or("", |chunk| chunk.valid());
            if text.is_empty() && !window.bytes.is_empty() {
                return Err(Error::invalid(
                    "\"offset\" is inside a character. Use the nextOffset of a page.",
                ));
            }
            // However small the limit, a page holds one character, or paging would never end.
            let within = |limit: usize| {
                text.floor_char_boundary(limit)
                    .max(text.ceil_char_boundary(1))
            };
            let length = limit.map_or_else(|| fitting(text, room), within);
            (text[..length].to_owned(), length)
        }
    };
    let offset = window.rest.start;
    let end = window.rest.start + length as u64;
    let next_offset = (end < window.rest.end).then_some(end);
    let complete = next_offset.is_none();
    let bytes = window.file_bytes;
    let revision = window.digest.revision;
    Ok(ReadPage {
        path,
        content,
        encoding,
        offset,
        next_offset,
        complete,
        bytes,
        revision,
    })
}

/// The bytes of `text` that take at most `room` characters in JSON.
fn fitting(text: &str, room: usize) -> usize {
    let mut used = 0;
    let overflows = |c: char| {
        used += match c {
            '"' | '\\' | '\n' | '\r' | '\t' | '\u{8}' | '\u{c}' => 2,
            '\0'..' ' => 6,
            _ => c.len_utf16(),
        };
        used > room
    };
    text.find(overflows).unwrap_or(text.len())
}
