//! The part of a link that names a heading.

use std::collections::HashMap;
use std::ops::Range;

use protocol::text::fold_name;

use crate::lines::slice;
use crate::link::{Link, LinkStyle, Quoting};
use crate::parts::Heading;
use crate::quoted::{self, Unquoted};

/// A note's headings as links compare them: without letter case and most punctuation.
pub struct Anchors {
    /// The position and level of each heading with this name, in order.
    by_name: HashMap<String, Vec<(usize, u8)>>,
}

impl Anchors {
    pub fn new(headings: &[Heading]) -> Self {
        let mut by_name = HashMap::<_, Vec<_>>::new();
        for (index, heading) in headings.iter().enumerate() {
            by_name
                .entry(compared(&heading.text))
                .or_default()
                .push((index, heading.level));
        }
        Self { by_name }
    }

    /// The heading that each part finds: the first of its name that is later and deeper than the
    /// heading of the part before.
    pub fn resolve(&self, parts: &[String]) -> Option<Vec<usize>> {
        let mut found = Vec::with_capacity(parts.len());
        let mut first_index = 0;
        let mut level_above = 0;
        for part in parts {
            let namesakes = self.by_name.get(&compared(part))?;
            let passed = namesakes.partition_point(|&(index, _)| index < first_index);
            let &(index, level) = namesakes[passed..]
                .iter()
                .find(|&&(_, level)| level > level_above)?;
            found.push(index);
            first_index = index + 1;
            level_above = level;
        }
        Some(found)
    }

    /// People type `[[Plan#Ideas #later]]` for a heading that holds a tag. Its parts are then one
    /// name.
    pub fn as_meant(&self, parts: Vec<String>) -> Vec<String> {
        let joined = vec![parts.join(" ")];
        let is_one_name =
            parts.len() > 1 && self.resolve(&parts).is_none() && self.resolve(&joined).is_some();
        if is_one_name { joined } else { parts }
    }
}

pub fn compared(text: &str) -> String {
    let is_ignored =
        |c: char| c.is_whitespace() || (c.is_ascii_punctuation() && !matches!(c, '-' | '_' | '\''));
    fold_name(text)
        .split(is_ignored)
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}

/// A heading's text without the characters that would end a link, or start code in it.
pub fn fit_for_link(heading: &str) -> String {
    let text = heading
        .replace("%%", " ")
        .replace([':', '#', '|', '^', '\\', '[', ']', '`'], " ");
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The headings that a link names, and the bytes after its first `#` that spell them. None for a
/// link to a block.
pub fn of_link(text: &str, link: &Link) -> Option<(Vec<String>, Range<usize>)> {
    let (subpath, range) = with_range(text, link)?;
    let parts = parts(&subpath);
    if parts.first()?.starts_with('^') {
        return None;
    }
    Some((parts, range))
}

/// What follows the link's first `#`, and the bytes that spell it.
pub fn with_range(text: &str, link: &Link) -> Option<(String, Range<usize>)> {
    match link.style {
        LinkStyle::Card => of_card(text, link),
        _ => Some((link.subpath.clone()?, link.subpath_range(text)?)),
    }
}

pub fn parts(subpath: &str) -> Vec<String> {
    subpath
        .split('#')
        .map(str::trim)
        .filter(|part| !part.is_empty())
        .map(str::to_owned)
        .collect()
}

/// What follows the link's first `#`, also for a card.
pub fn whole(text: &str, link: &Link) -> Option<String> {
    match link.style {
        LinkStyle::Card => of_card(text, link).map(|(subpath, _)| subpath),
        _ => link.subpath.clone(),
    }
}

/// A canvas's file card keeps its subpath under a key of its own, in the same object.
fn of_card(text: &str, link: &Link) -> Option<(String, Range<usize>)> {
    const KEY: &str = "\"subpath\"";
    let start = slice(text, 0..link.range.start).rfind('{')?;
    let end = link.range.end + slice(text, link.range.end..text.len()).find('}')?;
    let after_key = start + slice(text, start..end).find(KEY)? + KEY.len();
    let value = slice(text, after_key..text.len())
        .trim_ascii_start()
        .strip_prefix(':')?
        .trim_ascii_start();
    if !value.starts_with("\"#") {
        return None;
    }
    let inside = quoted::inside(text, text.len() - value.len());
    let after_hash = inside.start + 1..inside.end;
    let subpath = Unquoted::new(slice(text, after_hash.clone()), Quoting::Double).text;
    Some((subpath, after_hash))
}
