//! Whether a file's content is what its name promises.

use memchr::memmem;
use protocol::text::without_bom;
use protocol::{FileKind, VaultPath};

use crate::frontmatter::Frontmatter;

/// Readers look this far for the start of a PDF.
const PDF_HEADER_BYTES: usize = 1_024;
/// This much of a file tells text from other data.
const SNIFFED_BYTES: usize = 8_192;
/// Beside the extensions that have a [`FileKind`].
const BINARY_EXTENSIONS: [&str; 35] = [
    "avif", "bmp", "heic", "ico", "jfif", "psd", "tif", "tiff", "3gp", "aac", "avi", "flac", "m4a",
    "mkv", "mov", "mp3", "mp4", "ogg", "ogv", "opus", "wav", "webm", "doc", "odp", "ods", "ppt",
    "pptx", "xls", "xlsx", "7z", "gz", "rar", "sqlite", "xz", "zip",
];

/// What is wrong if `content` is text in place of a file that is binary, by its name or by its
/// content `before`. The words complete "it is …".
pub fn binary_fault(path: &VaultPath, before: Option<&[u8]>, content: &[u8]) -> Option<String> {
    let was_binary = before.is_some_and(is_binary);
    let must_be_binary = match path.kind() {
        FileKind::Pdf if is_pdf(content) => return None,
        FileKind::Pdf => return Some("not a PDF, and no program will open it".to_owned()),
        FileKind::Document | FileKind::Image => true,
        FileKind::Other => was_binary || has_binary_name(path),
        FileKind::Note | FileKind::Canvas | FileKind::Base => false,
    };
    if !must_be_binary {
        return None;
    }
    // A binary file that happens to be UTF-8 keeps its odd bytes when text is added to it.
    let was_edited_as_text = was_binary && before.is_some_and(is_utf8) && is_utf8(content);
    if was_edited_as_text || is_text(content) {
        return Some("text in place of a binary file, and no program will open it".to_owned());
    }
    None
}

/// Why Obsidian can't read a note's frontmatter.
pub fn frontmatter_fault(text: &str) -> Option<String> {
    if let Some(frontmatter) = Frontmatter::parse_as_template(text) {
        return match frontmatter.properties() {
            // The limits are ours, and Obsidian reads such a frontmatter.
            Err(error) if !error.is_past_a_limit() => Some(error.to_string()),
            _ => None,
        };
    }
    let mut lines = without_bom(text).lines();
    if lines.next()?.trim_end() != "---" {
        return None;
    }
    // Without a key after it, the first line is only a rule.
    let first_word = lines.next()?.split(' ').next()?;
    if first_word.ends_with(':') && first_word.starts_with(char::is_alphabetic) {
        return Some("no line of --- closes it".to_owned());
    }
    None
}

pub fn is_text(content: &[u8]) -> bool {
    !is_binary(content) && is_utf8(content)
}

fn has_binary_name(path: &VaultPath) -> bool {
    BINARY_EXTENSIONS
        .iter()
        .any(|extension| path.has_extension(extension))
}

/// A PDF can be all ASCII. It then still has its last line.
fn is_pdf(content: &[u8]) -> bool {
    let start = &content[..content.len().min(PDF_HEADER_BYTES)];
    let has_header = memmem::find(start, b"%PDF-").is_some();
    has_header && (!is_text(content) || memmem::rfind(content, b"%%EOF").is_some())
}

fn is_utf8(content: &[u8]) -> bool {
    str::from_utf8(content).is_ok()
}

/// Text in Latin-1 or UTF-16 is neither text to us, nor binary.
fn is_binary(content: &[u8]) -> bool {
    let is_utf16 = content.starts_with(b"\xff\xfe") || content.starts_with(b"\xfe\xff");
    let mut sniffed = content.iter().take(SNIFFED_BYTES);
    !is_utf16 && sniffed.any(|byte| matches!(byte, 0..=8 | 14..=26))
}
