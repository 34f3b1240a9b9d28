//! What one document may cost. `docs/documents.md` states the same numbers.

use std::time::Duration;

pub const FILE_BYTES: u64 = 1 << 30;
pub const PAGES: usize = 20_000;
pub const TEXT_BYTES: u64 = 64 << 20;
pub const PAGE_GLYPHS: usize = 1_000_000;
/// One page's text and bookmarks, as JSON.
pub const MESSAGE_BYTES: u64 = 4 << 20;
pub const BOOKMARKS: usize = 20_000;
pub const TITLE_CHARS: usize = 200;
pub const ANNOTATIONS: usize = 5_000;
/// An annotation's marked words, and its comment, each.
pub const ANNOTATION_CHARS: usize = 2_000;
/// Each marked line takes a pass over the page's glyphs.
pub const PAGE_MARKED_AREAS: usize = 2_000;
/// Address space, beside the mapped file.
pub const MEMORY_BYTES: u64 = 1 << 30;
/// Ends a child that is stuck without using the processor.
pub const SILENCE: Duration = Duration::from_secs(90);

/// All the XML that is unpacked of an archive. A long table packs to about a hundredth.
pub fn unpacked_bytes(file_bytes: u64) -> u64 {
    ((16 << 20) + 100 * file_bytes).min(256 << 20)
}

/// Processor time and not the clock's, so that a busy machine fails no file.
pub fn processor_seconds(file_bytes: u64) -> u64 {
    (5 + file_bytes / 50_000).min(300)
}
