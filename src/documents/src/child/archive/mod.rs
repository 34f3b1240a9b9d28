//! Word, OpenDocument and EPUB files. Each is a ZIP archive of XML.

mod docx;
mod epub;
mod flow;
mod odt;
mod package;
mod xml;

use memchr::memmem;

use self::flow::Flow;
use self::package::Package;
use crate::NoText;
use crate::message::Page;

const ZIP_START: &[u8] = b"PK\x03\x04";
/// Word puts a document that has a password into a container of its older kind.
const COMPOUND_FILE_START: &[u8] = b"\xd0\xcf\x11\xe0";
const ENCRYPTED_STREAM: &str = "EncryptedPackage";

/// The content decides, since the cache knows a file only by its content.
pub fn is_one(file: &[u8]) -> bool {
    file.starts_with(ZIP_START) || file.starts_with(COMPOUND_FILE_START)
}

/// The text, in parts that each fit a message.
pub fn parts_of(file: &[u8]) -> Result<Vec<Page>, NoText> {
    if file.starts_with(COMPOUND_FILE_START) {
        let units = ENCRYPTED_STREAM.encode_utf16();
        let name: Vec<u8> = units.flat_map(u16::to_le_bytes).collect();
        return match memmem::find(file, &name) {
            Some(_) => Err(NoText::Locked),
            None => Err(NoText::Broken),
        };
    }
    let mut package = Package::open(file)?;
    if odt::is_wholly_encrypted(&package) {
        return Err(NoText::Locked);
    }
    let mut flow = Flow::default();
    if package.has(epub::CONTAINER) {
        epub::read(&mut package, &mut flow)?;
    } else if package.has(odt::CONTENT) {
        odt::read(&mut package, &mut flow)?;
    } else {
        docx::read(&mut package, &mut flow)?;
    }
    Ok(flow.into_parts())
}
