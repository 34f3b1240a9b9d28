//! A file that may refer to what has changed.

use bytes::Bytes;
use itertools::Itertools;
use notes::{Link, Name, References, links_in};
use protocol::VaultPath;

pub struct Source {
    pub path: VaultPath,
    /// Where it was before the action. Its links were written for that place.
    pub old_path: VaultPath,
    /// Where the file isn't UTF-8, their places mean nothing.
    pub links: Vec<Link>,
    pub names: Vec<Name>,
    pub content: Bytes,
    is_text: bool,
}

impl Source {
    pub fn new(path: &VaultPath, old_path: &VaultPath, content: Bytes) -> Self {
        let mut source = Self {
            path: path.clone(),
            old_path: old_path.clone(),
            links: Vec::new(),
            names: Vec::new(),
            content,
            is_text: false,
        };
        if let Ok(text) = str::from_utf8(&source.content) {
            let References {
                links,
                mentions,
                names,
            } = References::of(old_path, text);
            source.links = links.into_iter().chain(mentions).collect();
            source.names = names;
            // ASCII in UTF-16 is also UTF-8, with a NUL at every other byte and so without links.
            source.is_text = !source.links.is_empty() || !source.content.contains(&0);
        }
        if !source.is_text {
            let links = readings(&source.content).flat_map(|text| links_in(old_path, &text));
            source.links = links
                .unique_by(|link| (link.target.clone(), link.subpath.clone()))
                .collect();
        }
        source
    }

    /// None where the file isn't UTF-8.
    pub fn text(&self) -> Option<&str> {
        if self.is_text {
            str::from_utf8(&self.content).ok()
        } else {
            None
        }
    }
}

/// What a file that isn't UTF-8 may say: as damaged UTF-8, as Latin-1, and as UTF-16 in either byte
/// order.
pub fn readings(content: &[u8]) -> impl Iterator<Item = String> {
    fn utf16(content: &[u8], unit: fn([u8; 2]) -> u16) -> String {
        String::from_utf16_lossy(
            &content
                .as_chunks()
                .0
                .iter()
                .copied()
                .map(unit)
                .collect_vec(),
        )
    }
    let decoders: [fn(&[u8]) -> String; 4] = [
        |content| String::from_utf8_lossy(content).into_owned(),
        |content| content.iter().copied().map(char::from).collect(),
        |content| utf16(content, u16::from_le_bytes),
        |content| utf16(content, u16::from_be_bytes),
    ];
    decoders.into_iter().map(move |decode| decode(content))
}
