//! The text of PDFs, and of Word, OpenDocument and EPUB files. A confined child process extracts
//! it, and a cache keeps it by revision.
//!
//! Nothing here opens a file of the vault: callers hand over one that they have found visible.

mod cache;
mod child;
mod extraction;
mod layout;
mod limits;
mod message;
mod supervisor;

pub use cache::{PdfCache, VERSION as TEXT_VERSION};
pub use child::run as run_extractor;
pub use extraction::{Annotation, Bookmark, Contents, Extraction, NoText};
pub use limits::FILE_BYTES as LARGEST_PDF_BYTES;
pub use message::EXTRACTOR_FLAG;
