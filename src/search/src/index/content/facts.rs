//! What the index stores of a file, to be read back by row.

use std::borrow::Cow;

use notes::Task;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::text::folds_to;

/// Read from the disk, a row at a time.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Facts<'a> {
    #[serde(borrow)]
    pub links: Vec<LinkFact<'a>>,
    pub tasks: Vec<Task>,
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
    /// This field must come first, because [`encoded_property`] reads it from the start.
    #[serde(borrow)]
    pub properties: Vec<Property<'a>>,
    /// Each once, without `#`.
    #[serde(borrow)]
    pub tags: Vec<Cow<'a, str>>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Property<'a> {
    #[serde(borrow)]
    pub name: Cow<'a, str>,
    #[serde(borrow)]
    pub json: Cow<'a, str>,
}

impl Metadata<'_> {
    pub fn property(&self, folded_name: &str) -> Option<Value> {
        self.properties
            .iter()
            .find(|property| folds_to(&property.name, folded_name))
            .map(Property::value)
    }
}

/// The first `wanted` property of an encoded [`Metadata`]. It decodes nothing after it, and makes
/// no lists.
pub fn encoded_property(bytes: &[u8], wanted: impl Fn(&str) -> bool) -> Option<Value> {
    let (count, mut rest) = postcard::take_from_bytes::<usize>(bytes).ok()?;
    for _ in 0..count {
        let ((name, json), after) = postcard::take_from_bytes::<(&str, &[u8])>(rest).ok()?;
        if wanted(name) {
            return Some(serde_json::from_slice(json).unwrap_or_default());
        }
        rest = after;
    }
    None
}

impl Property<'_> {
    pub fn value(&self) -> Value {
        serde_json::from_str(&self.json).unwrap_or_default()
    }
}

pub fn key_hash(link_key: &str) -> u32 {
    crc32fast::hash(link_key.as_bytes())
}
