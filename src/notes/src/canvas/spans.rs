//! Where the parts of a canvas stand in its JSON, which `serde_json` doesn't tell.

use std::ops::Range;

use protocol::text::without_bom;

use crate::lines::slice;
use crate::quoted;

/// A node or an edge is an object, in a list, in the root object.
const ITEM_DEPTH: usize = 3;

/// Ranges of objects and lists include their brackets.
#[derive(Default)]
pub struct Spans<'a> {
    pub root: Range<usize>,
    pub nodes: Option<Range<usize>>,
    pub last_node: Option<Range<usize>>,
    pub strings: Vec<StringField<'a>>,
}

pub struct StringField<'a> {
    /// `nodes` or `edges`.
    pub list: &'a str,
    pub key: &'a str,
    /// Between the quotes.
    pub value: Range<usize>,
}

impl<'a> Spans<'a> {
    /// `None` unless the text is JSON.
    pub fn of(text: &'a str) -> Option<Self> {
        serde_json::from_str::<serde::de::IgnoredAny>(without_bom(text)).ok()?;
        let mut spans = Self::default();
        let mut opened = Vec::new();
        let mut at = 0;
        let mut list = "";
        let mut string = "";
        let mut key = "";
        while let Some(byte) = text.as_bytes().get(at) {
            match byte {
                b':' if opened.len() == 1 => list = string,
                b':' if opened.len() == ITEM_DEPTH && ["nodes", "edges"].contains(&list) => {
                    key = string
                }
                b',' => key = "",
                b'{' | b'[' => {
                    opened.push(at);
                    key = "";
                }
                b'}' | b']' => {
                    let range = opened.pop()?..at + 1;
                    match (opened.len(), list) {
                        (0, _) => spans.root = range,
                        (1, "nodes") => spans.nodes = Some(range),
                        (2, "nodes") => spans.last_node = Some(range),
                        _ => {}
                    }
                    key = "";
                }
                b'"' => {
                    let value = quoted::inside(text, at);
                    (string, at) = (slice(text, value.clone()), value.end);
                    spans
                        .strings
                        .extend((!key.is_empty()).then_some(StringField { list, key, value }));
                }
                _ => {}
            }
            at += 1;
        }
        Some(spans)
    }
}
