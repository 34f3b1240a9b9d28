//! One link, with enough of its spelling to rewrite it.

use std::ops::Range;

use percent_encoding::percent_decode_str;

use super::lines::slice;

/// A numeric entity is no longer than this.
const ENTITY_BYTES: usize = 11;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Link {
    /// The whole link as written, with the `!` of an embed.
    pub range: Range<usize>,
    /// The path, decoded, for [`super::Resolver::resolve`] and [`super::link_key`]. Empty for a
    /// link into the note itself. A canvas card's starts with `/`, since a card names its file
    /// exactly.
    pub target: String,
    /// What follows the first `#`: headings, or `^` and a block id.
    pub subpath: Option<String>,
    pub style: LinkStyle,
    /// The bytes that spell `target`.
    pub target_range: Range<usize>,
    /// Set inside a string of frontmatter or a canvas.
    pub(super) quoting: Option<Quoting>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LinkStyle {
    /// `[[Old Map]]`
    Wiki,
    /// `[text](Old%20Map.md)`, or the definition `[label]: Old%20Map.md`
    Markdown,
    /// `[text](<Old Map.md>)`
    Angled,
    /// A file card of a canvas.
    Card,
    /// `link("Old Map")` or `"[[Old Map]]"` in a formula of a base or a Dataview query.
    Formula { quote: char },
    /// `<img src="Old Map.png">`
    Html,
    /// A property's whole value, as in `banner: Old Map.png`.
    Value,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Quoting {
    /// YAML's `'it''s'`.
    Single,
    /// Backslash escapes, in YAML or JSON.
    Double,
}

impl Quoting {
    pub fn escape(self, text: &str) -> String {
        match self {
            Self::Single => text.replace('\'', "''"),
            Self::Double => text.replace('\\', "\\\\").replace('"', "\\\""),
        }
    }
}

impl Link {
    /// The link as it stands in the text that it was parsed from.
    pub fn written<'a>(&self, text: &'a str) -> &'a str {
        slice(text, self.range.clone())
    }

    /// `inner` lies between `[[` and `]]`.
    pub(super) fn wiki(text: &str, inner: Range<usize>) -> Option<Self> {
        let whole = slice(text, inner.clone());
        // A table needs its `|` escaped.
        let address = whole
            .split_once('|')
            .map_or(whole, |(address, _)| address.trim_end_matches('\\'));
        let (path, subpath) = split_subpath(address);
        let target = path.trim();
        let start = inner.start + path.len() - path.trim_start().len();
        if target.is_empty() && subpath.is_none() {
            return None;
        }
        let is_embed = slice(text, 0..inner.start).ends_with("![[");
        let opening = if is_embed { "![[" } else { "[[" };
        Some(Self {
            range: inner.start.saturating_sub(opening.len())..inner.end + "]]".len(),
            target: target.to_owned(),
            subpath: subpath.map(str::to_owned),
            style: LinkStyle::Wiki,
            target_range: start..start + target.len(),
            quoting: None,
        })
    }

    /// Reads `Old Map#North` as `[[Old Map#North]]`.
    pub(super) fn bare(text: &str, range: Range<usize>) -> Option<Self> {
        let bracketed = format!("[[{}]]", slice(text, range.clone()));
        let brackets = "[[".len();
        let link = Self::wiki(&bracketed, brackets..brackets + range.len())?;
        let in_text = |offset: usize| range.start + offset - brackets;
        let target_range = in_text(link.target_range.start)..in_text(link.target_range.end);
        Some(Self {
            range,
            target_range,
            ..link
        })
    }

    /// `range` holds the value of an HTML attribute.
    pub(super) fn address(text: &str, range: Range<usize>, style: LinkStyle) -> Option<Self> {
        let path = slice(text, range.clone()).split(['#', '?']).next()?;
        if path.is_empty() || is_external(path) {
            return None;
        }
        let target_range = range.start..range.start + path.len();
        Some(Self {
            range,
            target: decode(&path.replace("&amp;", "&")),
            subpath: None,
            style,
            target_range,
            quoting: None,
        })
    }

    /// The bytes that spell `subpath`.
    pub(super) fn subpath_range(&self, text: &str) -> Option<Range<usize>> {
        self.subpath.as_ref()?;
        let hash = slice(text, self.target_range.end..self.range.end).find('#')?;
        let start = self.target_range.end + hash + 1;
        let rest = slice(text, start..self.range.end);
        let length = match self.style {
            LinkStyle::Markdown | LinkStyle::Angled => {
                let mut length = path_length(rest, self.style);
                while rest.as_bytes().get(length) == Some(&b'#') {
                    length += 1 + path_length(slice(rest, length + 1..rest.len()), self.style);
                }
                length
            }
            _ => match rest.split_once('|') {
                Some((address, _)) => address.trim_end_matches('\\').len(),
                None => rest.strip_suffix("]]").unwrap_or(rest).len(),
            },
        };
        Some(start..start + length)
    }

    /// `url` is the destination as the parser read it; its spelling follows `after`, past any white
    /// space.
    pub(super) fn markdown(
        text: &str,
        range: Range<usize>,
        after: usize,
        url: &str,
    ) -> Option<Self> {
        let (path, subpath) = split_subpath(url);
        if is_external(url) || (path.is_empty() && subpath.is_none()) {
            return None;
        }
        let rest = slice(text, after..range.end).trim_start_matches([' ', '\t']);
        let rest = if rest.starts_with(['\r', '\n']) {
            rest.trim_start_matches([' ', '\t', '\r', '\n', '>'])
        } else {
            rest
        };
        let (rest, style) = match rest.strip_prefix('<') {
            Some(inside) => (inside, LinkStyle::Angled),
            None => (rest, LinkStyle::Markdown),
        };
        let start = range.end - rest.len();
        Some(Self {
            range,
            target: decode(path),
            subpath: subpath.map(decode),
            style,
            target_range: start..start + path_length(rest, style),
            quoting: None,
        })
    }
}

fn split_subpath(address: &str) -> (&str, Option<&str>) {
    let (path, subpath) = address.split_once('#').unwrap_or((address, ""));
    let subpath = subpath.trim();
    (path, (!subpath.is_empty()).then_some(subpath))
}

fn decode(text: &str) -> String {
    percent_decode_str(text)
        .decode_utf8()
        .map_or_else(|_| text.to_owned(), String::from)
}

fn is_external(url: &str) -> bool {
    let is_scheme = |scheme: &str| {
        scheme.starts_with(|c: char| c.is_ascii_alphabetic())
            && scheme
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || matches!(c, '+' | '-' | '.'))
    };
    url.starts_with("//")
        || url
            .split_once(':')
            .is_some_and(|(scheme, _)| is_scheme(scheme))
}

/// How many bytes of a destination come before its `#` or its end.
fn path_length(destination: &str, style: LinkStyle) -> usize {
    let bytes = destination.as_bytes();
    let mut at = 0;
    let mut depth = 0_usize;
    while let Some(&byte) = bytes.get(at) {
        let next = bytes.get(at + 1).copied().unwrap_or_default();
        // The `#` of an entity like `&#35;` starts no subpath.
        let starts_entity = || {
            next == b'#'
                && bytes[at..]
                    .iter()
                    .take(ENTITY_BYTES)
                    .any(|&byte| byte == b';')
        };
        match byte {
            b'\\' if next.is_ascii_punctuation() && next != b'#' => at += 1,
            b'&' if starts_entity() => at += 1,
            b'#' => break,
            b'>' if style == LinkStyle::Angled => break,
            _ if style == LinkStyle::Angled => {}
            b'(' => depth += 1,
            b')' if depth > 0 => depth -= 1,
            b')' | ..=b' ' => break,
            _ => {}
        }
        at += 1;
    }
    at
}
