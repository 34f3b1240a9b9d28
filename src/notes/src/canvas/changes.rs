//! How two versions of a canvas differ, for someone who is asked to allow the change.

use std::collections::HashMap;

use itertools::Itertools;
use protocol::text::shorten;
use protocol::{CanvasChange, CanvasItem};

use super::{Canvas, Item};

const QUOTED_CHARS: usize = 120;
/// Of a long card, this much is shown before the first difference.
const CONTEXT_CHARS: usize = 30;
const PLACE_KEYS: [&str; 4] = ["x", "y", "width", "height"];

/// One change for each card or edge. Empty if either side is no canvas.
pub fn changes(before: &str, after: &str) -> Vec<CanvasChange> {
    let (Ok(before), Ok(after)) = (Canvas::parse(before), Canvas::parse(after)) else {
        return Vec::new();
    };
    let nodes = by_id(before.nodes.iter().chain(&after.nodes));
    let edge_name = |edge: &Item| {
        let end = |key| {
            let node = edge.string(key).and_then(|id| nodes.get(id));
            on_one_line(node.map_or("", |node| wording(node)))
        };
        CanvasItem::Arrow {
            label: edge.string("label").map(on_one_line),
            from: end("fromNode"),
            to: end("toNode"),
        }
    };
    let mut changes = compare(&before.nodes, &after.nodes, node_name);
    changes.extend(compare(&before.edges, &after.edges, edge_name));
    changes
}

/// Removals come first, so that a list that is cut short still shows them.
fn compare(
    before: &[Item],
    after: &[Item],
    name: impl Fn(&Item) -> CanvasItem,
) -> Vec<CanvasChange> {
    let old = by_id(before);
    let new = by_id(after);
    let mut changes = Vec::new();
    for item in before {
        if !new.contains_key(item.id()) {
            changes.push(CanvasChange::Remove(name(item)));
        }
    }
    for item in after {
        match old.get(item.id()) {
            None => changes.push(CanvasChange::Add(name(item))),
            Some(&was) if was != item => changes.push(change(was, item, &name)),
            Some(_) => {}
        }
    }
    changes
}

fn change(old: &Item, new: &Item, name: impl Fn(&Item) -> CanvasItem) -> CanvasChange {
    let all_keys = old.0.keys().chain(new.0.keys()).unique();
    let keys: Vec<_> = all_keys
        .filter(|key| old.0.get(*key) != new.0.get(*key))
        .collect();
    let common = wording(old)
        .chars()
        .zip(wording(new).chars())
        .take_while(|(old, new)| old == new)
        .count();
    if wording(old) != wording(new) && common > QUOTED_CHARS - CONTEXT_CHARS {
        let rest = |item| {
            let rest: String = wording(item).chars().skip(common - CONTEXT_CHARS).collect();
            on_one_line(&format!("…{rest}"))
        };
        CanvasChange::ChangeWithin {
            item: name(old),
            old: rest(old),
            new: rest(new),
        }
    } else if name(old) != name(new) {
        CanvasChange::Change {
            old: name(old),
            new: name(new),
        }
    } else if keys.iter().all(|key| PLACE_KEYS.contains(&key.as_str())) {
        CanvasChange::Place(name(new))
    } else {
        CanvasChange::Restyle {
            item: name(new),
            keys: on_one_line(&keys.iter().join(", ")),
        }
    }
}

fn node_name(node: &Item) -> CanvasItem {
    let text = on_one_line(wording(node));
    match node.string("type") {
        Some("file") => CanvasItem::FileCard(text),
        Some("link") => CanvasItem::LinkCard(text),
        Some("group") => CanvasItem::Group(text),
        _ => CanvasItem::Card(text),
    }
}

/// What Obsidian shows of the item. A key that belongs to another type of node must not stand in
/// for that.
fn wording(item: &Item) -> &str {
    let key = match item.string("type") {
        Some("text") => "text",
        Some("file") => "file",
        Some("link") => "url",
        _ => "label",
    };
    item.string(key).unwrap_or_default()
}

fn on_one_line(text: &str) -> String {
    shorten(text, QUOTED_CHARS).split_whitespace().join(" ")
}

fn by_id<'a>(items: impl IntoIterator<Item = &'a Item>) -> HashMap<&'a str, &'a Item> {
    items.into_iter().map(|item| (item.id(), item)).collect()
}
