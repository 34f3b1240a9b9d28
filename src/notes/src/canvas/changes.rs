//! How two versions of a canvas differ, in words, for someone who is asked to allow the change.

use std::collections::HashMap;

use itertools::Itertools;
use protocol::text::shorten;

use super::{Canvas, Item};

const QUOTED_CHARS: usize = 120;
/// Of a long card, this much is shown before the first difference.
const CONTEXT_CHARS: usize = 30;
const PLACE_KEYS: [&str; 4] = ["x", "y", "width", "height"];

/// One clause for each card or edge, such as `add the card "Milk"`. Empty if either side is no
/// canvas.
pub fn changes(before: &str, after: &str) -> Vec<String> {
    let (Ok(before), Ok(after)) = (Canvas::parse(before), Canvas::parse(after)) else {
        return Vec::new();
    };
    let nodes = by_id(before.nodes.iter().chain(&after.nodes));
    let edge_name = |edge: &Item| {
        let end = |key| {
            quoted(
                edge.string(key)
                    .and_then(|id| nodes.get(id))
                    .map_or("", |node| wording(node)),
            )
        };
        let label = edge
            .string("label")
            .map(|label| format!(" {}", quoted(label)))
            .unwrap_or_default();
        format!(
            "the arrow{label} from {} to {}",
            end("fromNode"),
            end("toNode")
        )
    };
    [
        compare(&before.nodes, &after.nodes, node_name),
        compare(&before.edges, &after.edges, edge_name),
    ]
    .concat()
}

/// Removals come first, so that a list that is cut short still shows them.
fn compare(before: &[Item], after: &[Item], name: impl Fn(&Item) -> String) -> Vec<String> {
    let old = by_id(before);
    let new = by_id(after);
    let removed = before.iter().filter(|item| !new.contains_key(item.id()));
    let changed = after.iter().filter_map(|item| match old.get(item.id()) {
        None => Some(format!("add {}", name(item))),
        Some(&was) => (was != item).then(|| change(was, item, &name)),
    });
    removed
        .map(|item| format!("remove {}", name(item)))
        .chain(changed)
        .collect()
}

fn change(old: &Item, new: &Item, name: impl Fn(&Item) -> String) -> String {
    let keys: Vec<_> = old
        .0
        .keys()
        .chain(new.0.keys())
        .unique()
        .filter(|key| old.0.get(*key) != new.0.get(*key))
        .collect();
    let common = wording(old)
        .chars()
        .zip(wording(new).chars())
        .take_while(|(old, new)| old == new)
        .count();
    if wording(old) != wording(new) && common > QUOTED_CHARS - CONTEXT_CHARS {
        let rest = |item| {
            quoted(&format!(
                "…{}",
                wording(item)
                    .chars()
                    .skip(common - CONTEXT_CHARS)
                    .collect::<String>()
            ))
        };
        format!("in {}, change {} to {}", name(old), rest(old), rest(new))
    } else if name(old) != name(new) {
        format!("change {} to {}", name(old), name(new))
    } else if keys.iter().all(|key| PLACE_KEYS.contains(&key.as_str())) {
        format!("move or resize {}", name(new))
    } else {
        format!(
            "change the {} of {}",
            shorten(&keys.iter().join(", "), QUOTED_CHARS),
            name(new)
        )
    }
}

fn node_name(node: &Item) -> String {
    let noun = match node.string("type") {
        Some("file") => "file card",
        Some("link") => "link card",
        Some("group") => "group",
        _ => "card",
    };
    format!("the {noun} {}", quoted(wording(node)))
}

/// What Obsidian shows of it. A key that belongs to another type of node must not stand in for
/// that.
fn wording(item: &Item) -> &str {
    let key = match item.string("type") {
        Some("text") => "text",
        Some("file") => "file",
        Some("link") => "url",
        _ => "label",
    };
    item.string(key).unwrap_or_default()
}

fn quoted(text: &str) -> String {
    format!(
        "\"{}\"",
        shorten(text, QUOTED_CHARS).split_whitespace().join(" ")
    )
}

fn by_id<'a>(items: impl IntoIterator<Item = &'a Item>) -> HashMap<&'a str, &'a Item> {
    items.into_iter().map(|item| (item.id(), item)).collect()
}
