//! The members of an archive. Only those that hold text are unpacked, within one budget.

use std::collections::HashMap;
use std::io::{self, Read};

use flate2::bufread::DeflateDecoder;
use memchr::memmem;
use percent_encoding::percent_decode_str;
use protocol::text::fold_name;
use rawzip::{CompressionMethod, ZipArchive, ZipArchiveEntryWayfinder, ZipSliceArchive};

use crate::{NoText, limits};

/// An XML declaration names its encoding within this many bytes.
const DECLARATION_BYTES: usize = 100;

pub struct Package<'a> {
    archive: ZipSliceArchive<&'a [u8]>,
    /// By their [`key`]s.
    members: HashMap<String, Member>,
    /// How many bytes may still be unpacked.
    budget: u64,
}

struct Member {
    place: ZipArchiveEntryWayfinder,
    method: CompressionMethod,
    is_encrypted: bool,
}

impl<'a> Package<'a> {
    pub fn open(file: &'a [u8]) -> Result<Self, NoText> {
        let archive = ZipArchive::from_slice(file).map_err(|_| NoText::Broken)?;
        let mut members = HashMap::new();
        for entry in archive.entries() {
            let entry = entry.map_err(|_| NoText::Broken)?;
            let name = String::from_utf8_lossy(entry.file_path().as_bytes());
            let member = Member {
                place: entry.wayfinder(),
                method: entry.compression_method(),
                is_encrypted: entry.flags().is_encrypted(),
            };
            members.insert(key(&name), member);
        }
        Ok(Self {
            archive,
            members,
            budget: limits::unpacked_bytes(file.len() as u64),
        })
    }

    pub fn has(&self, name: &str) -> bool {
        self.members.contains_key(&key(name))
    }

    /// Empty for a member that isn't there.
    pub fn optional_text(&mut self, name: &str) -> Result<String, NoText> {
        if self.has(name) {
            self.text(name)
        } else {
            Ok(String::new())
        }
    }

    pub fn text(&mut self, name: &str) -> Result<String, NoText> {
        let member = self.members.get(&key(name)).ok_or(NoText::Broken)?;
        if member.is_encrypted {
            return Err(NoText::Locked);
        }
        if member.place.uncompressed_size_hint() > self.budget {
            return Err(NoText::UnpacksTooFar);
        }
        let entry = self.archive.get_entry(member.place);
        let entry = entry.map_err(|_| NoText::Broken)?;
        let unpacked: Box<dyn Read> = match member.method {
            CompressionMethod::STORE => Box::new(entry.data()),
            CompressionMethod::DEFLATE => Box::new(DeflateDecoder::new(entry.data())),
            _ => return Err(NoText::Broken),
        };
        // The size that the archive states may be a lie.
        let mut bytes = Vec::new();
        let read = unpacked.take(self.budget + 1).read_to_end(&mut bytes);
        let left = self.budget.checked_sub(bytes.len() as u64);
        self.budget = left.ok_or(NoText::UnpacksTooFar)?;
        read.map_err(|_| NoText::Broken)?;
        let mut verified = entry.verifying_reader(&bytes[..]);
        io::copy(&mut verified, &mut io::sink()).map_err(|_| NoText::Broken)?;
        Ok(decoded(bytes))
    }
}

/// Files that were made on Windows or macOS may spell a member's name in several ways.
fn key(name: &str) -> String {
    fold_name(&name.replace('\\', "/"))
}

/// The member that `address` leads to from the member `from`.
pub fn resolve(address: &str, from: &str) -> String {
    let address = address.split('#').next().unwrap_or_default();
    let address = percent_decode_str(address).decode_utf8_lossy();
    let mut parts: Vec<&str> = from.split('/').collect();
    parts.pop();
    if address.starts_with('/') {
        parts.clear();
    }
    for part in address.split('/') {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()),
            name => parts.push(name),
        }
    }
    parts.join("/")
}

fn decoded(bytes: Vec<u8>) -> String {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let (pairs, _odd_byte) = bytes.as_chunks();
        let units: Vec<u16> = pairs.iter().copied().map(unit).collect();
        String::from_utf16_lossy(&units)
    };
    let declaration = &bytes[..bytes.len().min(DECLARATION_BYTES)];
    match &bytes[..] {
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        _ if memmem::find(declaration, b"8859-1").is_some() => {
            bytes.into_iter().map(char::from).collect()
        }
        _ => String::from_utf8(bytes)
            .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned()),
    }
}
