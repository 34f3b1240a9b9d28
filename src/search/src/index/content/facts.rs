//! What the index stores of a file, to be read back by row.

use std::borrow::Cow;
use std::collections::HashSet;

use notes::{WrittenTasks, dataview_name};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::text::folds_to;

/// Read from the disk, a row at a time.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Facts<'a> {
    #[serde(borrow)]
    pub links: Vec<LinkFact<'a>>,
    pub tasks: WrittenTasks,
    /// Only a note with tasks has its revision here, and only if it is UTF-8 and not huge.
    pub revision: Option<[u8; 32]>,
    /// Kinds and details, as `check` names them.
    pub faults: Vec<(String, String)>,
    /// What a link's `#` can lead to: each heading's level and text, and the block ids.
    #[serde(borrow)]
    pub headings: Vec<(u8, Cow<'a, str>)>,
    #[serde(borrow)]
    pub block_ids: Vec<Cow<'a, str>>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct LinkFact<'a> {
    /// With this hash, a search for backlinks needn't resolve a note's thousands of other links.
    pub key_hash: u32,
    #[serde(borrow)]
    pub target: Cow<'a, str>,
    /// What follows the first `#`, or nothing.
    #[serde(borrow)]
    pub subpath: Cow<'a, str>,
    /// The whole link, as written.
    #[serde(borrow)]
    pub text: Cow<'a, str>,
    pub offset: usize,
}

/// A note's properties and tags. Sorting and bases ask for them of every note, so they stay in
/// memory once a query has needed them.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Metadata<'a> {
    /// The properties that Dataview's inline fields give. Each has the frontmatter's value of that
    /// name in it too. The two lists must come first, because [`encoded_property`] reads them from
    /// the start.
    #[serde(borrow)]
    pub inline: Vec<Property<'a>>,
    #[serde(borrow)]
    pub properties: Vec<Property<'a>>,
    /// Each once, without `#`.
    #[serde(borrow)]
    pub tags: Vec<Cow<'a, str>>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Property<'a> {
    #[serde(borrow)]
    pub name: Cow<'a, str>,
    #[serde(borrow)]
    pub json: Cow<'a, str>,
}

impl<'a> Metadata<'a> {
    /// Puts the inline fields among the properties, or else forgets them. `counts` is asked only if
    /// the note has any.
    pub fn settle_inline_fields(&mut self, counts: impl FnOnce() -> bool) {
        if self.inline.is_empty() || !counts() {
            self.inline.clear();
            return;
        }
        let names: HashSet<&str> = self.inline.iter().map(|own| &*own.name).collect();
        self.properties.retain(|own| !names.contains(&*own.name));
        self.properties.extend(self.inline.iter().cloned());
    }

    pub fn property(&self, folded_name: &str) -> Option<Value> {
        self.named(|name| folds_to(name, folded_name))
            .next()
            .map(Property::value)
    }

    /// An inline field also goes by the name that Dataview makes of its key.
    pub fn named(
        &self,
        wanted: impl Fn(&str) -> bool + Copy,
    ) -> impl Iterator<Item = &Property<'a>> {
        let own = self.properties.iter().filter(move |own| wanted(&own.name));
        let inline = self.inline.iter();
        own.chain(inline.filter(move |own| wanted(&dataview_name(&own.name))))
    }
}

/// What an encoded [`Metadata`] tells of one property without being decoded.
pub enum Encoded {
    Property(Option<Value>),
    /// The note has inline fields, so the answer takes all of its metadata.
    HasInlineFields,
}

/// The first `wanted` property of an encoded [`Metadata`]. It decodes nothing after it, and makes
/// no lists.
pub fn encoded_property(bytes: &[u8], wanted: impl Fn(&str) -> bool) -> Option<Encoded> {
    let (inline_count, rest) = postcard::take_from_bytes::<usize>(bytes).ok()?;
    if inline_count > 0 {
        return Some(Encoded::HasInlineFields);
    }
    let (count, mut rest) = postcard::take_from_bytes::<usize>(rest).ok()?;
    for _ in 0..count {
        let ((name, json), after) = postcard::take_from_bytes::<(&str, &[u8])>(rest).ok()?;
        if wanted(name) {
            let value = serde_json::from_slice(json).unwrap_or_default();
            return Some(Encoded::Property(Some(value)));
        }
        rest = after;
    }
    Some(Encoded::Property(None))
}

impl Property<'_> {
    pub fn value(&self) -> Value {
        serde_json::from_str(&self.json).unwrap_or_default()
    }
}

pub fn key_hash(link_key: &str) -> u32 {
    crc32fast::hash(link_key.as_bytes())
}
