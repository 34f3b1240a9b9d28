//! Adding a text card. Only bytes are inserted, laid out like the card before.

use std::collections::HashSet;
use std::ops::Range;

use protocol::Revision;
use serde_json::{Value, json};

use super::spans::Spans;
use super::{Canvas, Item};
use crate::lines::{bom_len, slice, splice};

const EMPTY: &str = "{\n\t\"nodes\":[],\n\t\"edges\":[]\n}";
const ID_DIGITS: usize = 16;
/// In pixels.
const WIDTH: usize = 400;
const LINE_HEIGHT: usize = 30;
const PADDING: usize = 30;
const GAP: f64 = 40.0;
const LINE_CHARS: usize = 40;
const MOST_LINES: usize = 40;

/// The card goes below all others. The error is a clause that says why the text is no canvas.
pub fn with_card(text: &str, content: &str) -> Result<String, String> {
    let card = new_card(&Canvas::parse(text)?, content);
    let Some(spans) = Spans::of(text) else {
        let bom = slice(text, 0..bom_len(text));
        return with_card(&format!("{bom}{EMPTY}"), content);
    };
    let (at, added) = match (spans.nodes, spans.last_node) {
        (Some(nodes), Some(last)) if nodes.contains(&last.start) => {
            let before = space_before(text, last.start);
            let like = slice(text, last.clone());
            (last.end, format!(",{before}{}", spelled_like(&card, like)))
        }
        (Some(nodes), _) => (nodes.start + 1, as_only_card(&card, text, &spans.root)),
        (None, _) => {
            let inside = slice(text, spans.root.start + 1..spans.root.end - 1);
            let before = space_at_start(inside);
            let comma = if inside.trim().is_empty() { "" } else { "," };
            let card = as_only_card(&card, text, &spans.root);
            let nodes = format!("{before}\"nodes\":[{card}]{comma}");
            (spans.root.start + 1, nodes)
        }
    };
    Ok(splice(text, [(at..at, added)]))
}

fn new_card(canvas: &Canvas, content: &str) -> Value {
    let left = canvas
        .nodes
        .iter()
        .filter_map(|node| node.number("x"))
        .reduce(f64::min);
    let bottom =
        |node: &Item| Some(node.number("y")? + node.number("height").unwrap_or(0.0).max(0.0));
    let top = canvas
        .nodes
        .iter()
        .filter_map(bottom)
        .reduce(f64::max)
        .map(|bottom| bottom + GAP);
    let x = left.unwrap_or(0.0).ceil() as i64;
    let y = top.unwrap_or(0.0).ceil() as i64;
    let lines: usize = content
        .lines()
        .map(|line| line.chars().count().div_ceil(LINE_CHARS).max(1))
        .sum();
    let height = PADDING + LINE_HEIGHT * lines.clamp(1, MOST_LINES);
    let id = new_id(canvas, content);
    json!({
        "id": id,
        "type": "text",
        "text": content,
        "x": x,
        "y": y,
        "width": WIDTH,
        "height": height,
    })
}

/// Not random, since a call that is planned again after a yes must come to the same bytes.
fn new_id(canvas: &Canvas, content: &str) -> String {
    let taken: HashSet<_> = canvas
        .nodes
        .iter()
        .chain(&canvas.edges)
        .map(Item::id)
        .collect();
    let mut id = format!("{} {content}", canvas.nodes.len());
    loop {
        id = Revision::of(id.as_bytes())
            .to_string()
            .chars()
            .take(ID_DIGITS)
            .collect();
        if !taken.contains(id.as_str()) {
            return id;
        }
    }
}

/// With the line breaks, indentation and spaces of the object `like`.
fn spelled_like(card: &Value, like: &str) -> String {
    let opening = space_at_start(slice(like, 1..like.len()));
    let closing = space_before(like, like.len() - 1);
    let after_colon = like
        .split_once(':')
        .map_or("", |(_, rest)| space_at_start(rest));
    let after_comma = if opening.is_empty() {
        after_colon
    } else {
        opening
    };
    let fields = card
        .as_object()
        .into_iter()
        .flatten()
        .map(|(key, value)| format!("\"{key}\":{after_colon}{value}"));
    let fields = fields.collect::<Vec<_>>().join(&format!(",{after_comma}"));
    format!("{{{opening}{fields}{closing}}}")
}

/// On a line of its own, if the root's keys are.
fn as_only_card(card: &Value, text: &str, root: &Range<usize>) -> String {
    let before_key = space_at_start(slice(text, root.start + 1..root.end));
    if !before_key.contains('\n') {
        return card.to_string();
    }
    let indent = before_key.trim_start_matches(['\r', '\n']);
    format!("{before_key}{indent}{card}{before_key}")
}

fn space_at_start(text: &str) -> &str {
    slice(text, 0..text.len() - text.trim_ascii_start().len())
}

fn space_before(text: &str, offset: usize) -> &str {
    let start = slice(text, 0..offset).trim_ascii_end().len();
    slice(text, start..offset)
}
