//! Whether a file's content is what its name promises.

use memchr::memmem;
use notes::Frontmatter;
use protocol::text::without_bom;
use protocol::{Error, FileKind, Hint, Result, VaultPath};

/// Readers look this far for the start of a PDF.
const PDF_HEADER_BYTES: usize = 1_024;
/// This much of a file tells text from other data.
const SNIFFED_BYTES: usize = 8_192;
/// Beside those that have a [`FileKind`].
const BINARY_EXTENSIONS: [&str; 38] = [
    "avif", "bmp", "heic", "ico", "jfif", "psd", "tif", "tiff", "3gp", "aac", "avi", "flac", "m4a",
    "mkv", "mov", "mp3", "mp4", "ogg", "ogv", "opus", "wav", "webm", "doc", "docx", "epub", "odp",
    "ods", "odt", "ppt", "pptx", "xls", "xlsx", "7z", "gz", "rar", "sqlite", "xz", "zip",
];

/// A model that has read a PDF's text may take it for the file, and try to edit that text.
pub fn refuse_pdf(path: &VaultPath) -> Result<()> {
    if path.kind() != FileKind::Pdf {
        return Ok(());
    }
    Err(
        Error::invalid(format!("\"{path}\" is a PDF, whose text can't be changed."))
            .hint(Hint::WriteBesidePdf),
    )
}

/// What is wrong with a note's frontmatter, a canvas or a base. It completes "it is …".
pub fn fault(path: &VaultPath, content: &[u8]) -> Option<String> {
    let text = || str::from_utf8(content).map_err(|_| "it is not UTF-8".to_owned());
    match path.kind() {
        FileKind::Note => frontmatter_fault(text().ok()?)
            .map(|why| format!("a note with broken frontmatter: {why}")),
        FileKind::Canvas => text()
            .and_then(notes::canvas::check)
            .err()
            .map(|why| format!("not a valid canvas: {why}")),
        FileKind::Base => text()
            .and_then(bases::check)
            .err()
            .map(|why| format!("not a valid base: {why}")),
        FileKind::Pdf | FileKind::Image | FileKind::Other => None,
    }
}

/// The same for text in place of a file that is binary, by its name or by its content `before`.
pub fn binary_fault(path: &VaultPath, before: Option<&[u8]>, content: &[u8]) -> Option<String> {
    let has_binary_name = || {
        BINARY_EXTENSIONS
            .iter()
            .any(|extension| path.has_extension(extension))
    };
    // A binary file that happens to be UTF-8 keeps its odd bytes when text is added to it.
    let is_edited = || {
        before.is_some_and(|old| {
            is_binary(old) && [old, content].iter().all(|it| str::from_utf8(it).is_ok())
        })
    };
    let is_wrong = match path.kind() {
        FileKind::Pdf => !is_pdf(content),
        FileKind::Image => is_text(content) || is_edited(),
        FileKind::Other => {
            (has_binary_name() || before.is_some_and(is_binary))
                && (is_text(content) || is_edited())
        }
        FileKind::Note | FileKind::Canvas | FileKind::Base => false,
    };
    let kind = if path.kind() == FileKind::Pdf {
        "not a PDF"
    } else {
        "text in place of a binary file"
    };
    is_wrong.then(|| format!("{kind}, and no program will open it"))
}

fn frontmatter_fault(text: &str) -> Option<String> {
    if let Some(frontmatter) = Frontmatter::parse_as_template(text) {
        return frontmatter
            .properties()
            .err()
            .filter(|error| !error.is_past_a_limit())
            .map(ToString::to_string);
    }
    let mut lines = without_bom(text).lines();
    let is_key = |word: &str| word.ends_with(':') && word.starts_with(char::is_alphabetic);
    let is_open =
        lines.next()?.trim_end() == "---" && lines.next()?.split(' ').next().is_some_and(is_key);
    is_open.then(|| "no line of --- closes it".to_owned())
}

/// A PDF can be all ASCII. It then still has its last line.
fn is_pdf(content: &[u8]) -> bool {
    let has_header =
        memmem::find(&content[..content.len().min(PDF_HEADER_BYTES)], b"%PDF-").is_some();
    has_header && (!is_text(content) || memmem::rfind(content, b"%%EOF").is_some())
}

pub fn is_text(content: &[u8]) -> bool {
    !is_binary(content) && str::from_utf8(content).is_ok()
}

/// Text in Latin-1 or UTF-16 is neither text to us, nor binary.
fn is_binary(content: &[u8]) -> bool {
    let is_utf16 = content.starts_with(b"\xff\xfe") || content.starts_with(b"\xfe\xff");
    !is_utf16
        && content
            .iter()
            .take(SNIFFED_BYTES)
            .any(|byte| matches!(byte, 0..=8 | 14..=26))
}
