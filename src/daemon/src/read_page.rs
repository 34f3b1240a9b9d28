//! Cutting one page out of a file's content, so that the reply stays within its allowance.

use std::ops::Range;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use protocol::{Encoding, Error, Hint, Page, ReadPage, Result, Room, VaultPath, limits};
use vault::Digest;

/// The longest character in UTF-8.
const CHARACTER_BYTES: usize = 4;
/// The reply without its path and content, but with `replayed`.
const ENVELOPE_CHARS: usize = 260;

#[derive(Debug, Clone, Copy)]
pub enum PageSize {
    Bytes(usize),
    /// As much as fits a reply.
    Fill,
}

impl PageSize {
    /// From a call's `limit` and `fill`. A limit that is too large is refused even with `fill`.
    pub fn new(limit: Option<u64>, fill: bool) -> Result<Self> {
        let bytes = Page::read_limit(limit)?;
        Ok(if fill { Self::Fill } else { Self::Bytes(bytes) })
    }

    /// How many bytes a [`Window`] needs, so that the page can end at a whole character.
    pub fn window_bytes(self) -> usize {
        let most_bytes = match self {
            Self::Bytes(bytes) => bytes,
            Self::Fill => limits::REPLY_CHARS * CHARACTER_BYTES,
        };
        most_bytes + CHARACTER_BYTES
    }
}

/// A page before it is cut to size.
pub struct Window {
    pub digest: Digest,
    pub file_bytes: u64,
    /// From the page's start to the end of the file, or of the part that was asked for.
    pub rest: Range<u64>,
    pub bytes: Vec<u8>,
}

impl Window {
    /// Of a content that is in memory.
    pub fn of_content(content: &[u8], offset: Option<u64>, size: PageSize) -> Result<Self> {
        let rest = from_offset(0..content.len() as u64, offset)?;
        Ok(Self::of_part(content, Digest::of(content), rest, size))
    }

    /// `rest` must lie within `content`.
    pub fn of_part(content: &[u8], digest: Digest, rest: Range<u64>, size: PageSize) -> Self {
        let start = rest.start as usize;
        let end = (rest.end as usize).min(start + size.window_bytes());
        Self {
            digest,
            file_bytes: content.len() as u64,
            rest,
            bytes: content[start..end].to_vec(),
        }
    }

    /// `used_chars` is what other parts of the reply take of its allowance.
    pub fn cut(
        &self,
        path: VaultPath,
        encoding: Encoding,
        size: PageSize,
        used_chars: usize,
    ) -> Result<ReadPage> {
        let room = Room::of_reply()
            .less(ENVELOPE_CHARS + used_chars)
            .beside(&path);
        let length;
        let content;
        match encoding {
            Encoding::Base64 => {
                let bytes = self.first_bytes(size, room);
                length = bytes.len();
                content = STANDARD.encode(bytes);
            }
            Encoding::Utf8 if self.digest.is_utf8 => {
                content = self.first_text(size, room)?.to_owned();
                length = content.len();
            }
            Encoding::Utf8 => return Err(Error::not_text(&path)),
        }
        let end = self.rest.start + length as u64;
        let complete = end >= self.rest.end;
        Ok(ReadPage {
            path,
            content,
            encoding,
            offset: self.rest.start,
            next_offset: if complete { None } else { Some(end) },
            complete,
            bytes: self.file_bytes,
            revision: self.digest.revision,
        })
    }

    fn first_bytes(&self, size: PageSize, room: Room) -> &[u8] {
        let most_bytes = match size {
            PageSize::Bytes(bytes) => bytes,
            // Base64 spells three bytes with four characters.
            PageSize::Fill => room.left() / 4 * 3,
        };
        &self.bytes[..most_bytes.min(self.bytes.len())]
    }

    fn first_text(&self, size: PageSize, room: Room) -> Result<&str> {
        // The window may end inside a character.
        let first_chunk = self.bytes.utf8_chunks().next();
        let text = first_chunk.map_or("", |chunk| chunk.valid());
        if text.is_empty() && !self.bytes.is_empty() {
            return Err(
                Error::invalid("\"offset\" is inside a character.").hint(Hint::UseNextOffset)
            );
        }
        match size {
            PageSize::Fill => Ok(room.start_of(text)),
            PageSize::Bytes(bytes) => {
                // However small the limit, a page holds one character, or paging would never end.
                let end = text
                    .floor_char_boundary(bytes)
                    .max(text.ceil_char_boundary(1));
                Ok(&text[..end])
            }
        }
    }
}

/// What is left of `part` from `offset` on. Offsets count from the file's start, also within a
/// heading or block.
pub fn from_offset(part: Range<u64>, offset: Option<u64>) -> Result<Range<u64>> {
    let start = offset.unwrap_or(0).max(part.start);
    if start > part.end {
        return Err(Error::invalid(format!(
            "\"offset\" is past the end, which is at {}.",
            part.end
        )));
    }
    Ok(start..part.end)
}
