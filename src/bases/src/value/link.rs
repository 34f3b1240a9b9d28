//! A link as a value.

use std::cell::OnceCell;
use std::fmt;

use notes::link_key;
use percent_encoding::percent_decode_str;

use crate::files::{FileId, FileLink, Files};

/// JavaScript's `decodeURI`, which Obsidian reads a Markdown link with, leaves these escaped.
const RESERVED: &[u8] = b"#$&+,/:;=?@";

#[derive(Debug)]
pub struct Link {
    /// The path as written, with any `#` and what follows it.
    pub address: String,
    display: Option<String>,
    /// The file that holds the link.
    source: Option<FileId>,
    key: OnceCell<String>,
    file: OnceCell<Option<FileId>>,
}

impl Link {
    pub fn new(address: &str, display: Option<String>, source: Option<FileId>) -> Self {
        Self {
            address: address.to_owned(),
            display,
            source,
            key: OnceCell::new(),
            file: OnceCell::new(),
        }
    }

    pub fn to_file(file: FileId, path: &str, display: Option<String>) -> Self {
        Self {
            file: Some(file).into(),
            key: link_key(path).into(),
            ..Self::new(path, display, None)
        }
    }

    /// None unless the whole of `text` is one wikilink.
    pub fn from_wikilink(text: &str, source: Option<FileId>) -> Option<Self> {
        let inner = text
            .strip_prefix("[[")?
            .strip_suffix("]]")
            .filter(|inner| !inner.contains("]]"))?;
        Some(Self::from_inner(inner, source))
    }

    /// `text` is a wikilink, with its brackets or without.
    pub fn from_text(text: &str, source: Option<FileId>) -> Self {
        let without_embed_mark = text.strip_prefix('!').unwrap_or(text);
        if let Some(link) = Self::from_wikilink(without_embed_mark, source) {
            link
        } else if is_url(text) {
            Self::new(text, None, None)
        } else {
            Self::from_inner(text, source)
        }
    }

    fn from_inner(inner: &str, source: Option<FileId>) -> Self {
        match inner.split_once('|') {
            Some((address, label)) => Self::new(
                address.trim_end_matches('\\').trim(),
                Some(label.trim().into()),
                source,
            ),
            None => Self::new(inner.trim(), None, source),
        }
    }

    /// As in `file.links`, where each link has a display text.
    pub fn in_note(link: &FileLink, source: FileId) -> Self {
        let written = link.written.trim_start_matches('!');
        let source = Some(source);
        let spelled =
            Self::from_wikilink(written, source).or_else(|| Self::from_markdown(written, source));
        let mut link = spelled.unwrap_or_else(|| Self::new(&link.target, None, source));
        if link.display.is_none() {
            let parts = link.address.split('#').filter(|part| !part.is_empty());
            link.display = Some(parts.collect::<Vec<_>>().join(" > "));
        }
        link
    }

    fn from_markdown(written: &str, source: Option<FileId>) -> Option<Self> {
        let (label, destination) = written
            .strip_prefix('[')?
            .strip_suffix(')')?
            .rsplit_once("](")?;
        let destination = match destination.trim().strip_prefix('<') {
            Some(angled) => angled.split('>').next()?,
            None => destination.split_whitespace().next()?,
        };
        // A backslash escapes something, which the note's parser has read already.
        if destination.contains('\\') {
            return None;
        }
        let address = decode_uri(destination);
        Some(Self::new(&address, Some(label.to_owned()), source))
    }

    pub fn with_display(&self, display: String) -> Self {
        let key = self.key.clone();
        let file = self.file.clone();
        Self {
            key,
            file,
            ..Self::new(&self.address, Some(display), self.source)
        }
    }

    pub fn weight(&self) -> usize {
        size_of::<Self>() + self.address.len() + self.display.as_ref().map_or(0, String::len)
    }

    pub fn path(&self) -> &str {
        self.address.split('#').next().unwrap_or_default().trim()
    }

    fn key(&self) -> &str {
        self.key.get_or_init(|| link_key(self.path()))
    }

    pub fn file(&self, files: &dyn Files) -> Option<FileId> {
        *self.file.get_or_init(|| {
            if self.address.is_empty() || is_url(&self.address) {
                return None;
            }
            files.resolve(self.path(), self.source)
        })
    }

    /// Both lead to one file, or to none by the same path.
    pub fn is_same(&self, other: &Self, files: &dyn Files) -> bool {
        // Links with different keys can't meet, which spares resolving most of them.
        if self.key() != other.key() && !self.key().is_empty() && !other.key().is_empty() {
            return false;
        }
        match (self.file(files), other.file(files)) {
            (None, None) => self.path() == other.path(),
            (mine, theirs) => mine == theirs,
        }
    }
}

impl fmt::Display for Link {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.address, &self.display) {
            (url, Some(display)) if is_url(url) => write!(f, "[{display}]({url})"),
            (url, None) if is_url(url) => f.write_str(url),
            (address, Some(display)) => write!(f, "[[{address}|{display}]]"),
            (address, None) => write!(f, "[[{address}]]"),
        }
    }
}

pub fn is_url(text: &str) -> bool {
    let is_scheme = |scheme: &str| {
        !scheme.is_empty() && scheme.bytes().all(|byte| byte.is_ascii_alphanumeric())
    };
    text.split_once("://")
        .is_some_and(|(scheme, _)| is_scheme(scheme))
}

fn decode_uri(text: &str) -> String {
    let mut parts = text.split('%');
    let mut guarded = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let byte = part
            .get(..2)
            .and_then(|hex| u8::from_str_radix(hex, 16).ok());
        let stays_escaped = byte.is_some_and(|byte| RESERVED.contains(&byte));
        guarded.push_str(if stays_escaped { "%25" } else { "%" });
        guarded.push_str(part);
    }
    percent_decode_str(&guarded)
        .decode_utf8_lossy()
        .into_owned()
}
