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
        // The offset of each bracket that is still open.
        let mut opened = Vec::new();
        let mut at = 0;
        let mut last_string = "";
        // The root's key that the walk is under.
        let mut list = "";
        // The key of a node's or an edge's field, while its value is next.
        let mut key = "";
        while let Some(byte) = text.as_bytes().get(at) {
            match byte {
                b':' if opened.len() == 1 => list = last_string,
                b':' if opened.len() == ITEM_DEPTH && ["nodes", "edges"].contains(&list) => {
                    key = last_string;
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
                    last_string = slice(text, value.clone());
                    at = value.end;
                    if !key.is_empty() {
                        spans.strings.push(StringField { list, key, value });
                    }
                }
                _ => {}
            }
            at += 1;
        }
        Some(spans)
    }
}
