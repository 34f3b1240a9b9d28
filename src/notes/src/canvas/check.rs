//! Whether a canvas keeps to the specification. Keys that it doesn't name are allowed, since
//! plugins add them.

use std::collections::HashSet;

use super::{Canvas, Item};
use crate::quote;

const SIDES: &[&str] = &["top", "right", "bottom", "left"];
const ENDS: &[&str] = &["none", "arrow"];

/// The error is a clause that names the first fault.
pub fn check(text: &str) -> Result<(), String> {
    let canvas = Canvas::parse(text)?;
    let nodes = check_each("nodes", &canvas.nodes, check_node)?;
    check_each("edges", &canvas.edges, |edge| check_edge(edge, &nodes)).map(drop)
}

/// Gives the ids.
fn check_each<'a>(
    list: &str,
    items: &'a [Item],
    check: impl Fn(&Item) -> Result<(), String>,
) -> Result<HashSet<&'a str>, String> {
    let mut ids = HashSet::new();
    for (index, item) in items.iter().enumerate() {
        let unique = required(item, "id").and_then(|id| match ids.insert(id) {
            true => Ok(()),
            false => Err(format!("repeats the id {}", quote(id))),
        });
        let checked = unique
            .and_then(|()| check(item))
            .and_then(|()| check_color(item));
        checked.map_err(|fault| format!("{list}[{index}] {fault}"))?;
    }
    Ok(ids)
}

fn check_node(node: &Item) -> Result<(), String> {
    // The specification says integers. Obsidian takes fractions too.
    if let Some(key) = ["x", "y", "width", "height"]
        .into_iter()
        .find(|key| node.number(key).is_none())
    {
        return Err(format!("needs the number \"{key}\""));
    }
    match required(node, "type")? {
        "text" => required(node, "text").map(drop),
        "link" => required(node, "url").map(drop),
        "file" => required(node, "file")
            .and(optional(node, "subpath"))
            .and_then(|subpath| match subpath {
                Some(subpath) if !subpath.is_empty() && !subpath.starts_with('#') => {
                    Err("has a \"subpath\" that doesn't start with #".to_owned())
                }
                _ => Ok(()),
            }),
        "group" => optional(node, "label")
            .and(optional(node, "background"))
            .and(one_of(
                node,
                "backgroundStyle",
                &["cover", "ratio", "repeat"],
            )),
        _ => one_of(node, "type", &["text", "file", "link", "group"]),
    }
}

fn check_edge(edge: &Item, nodes: &HashSet<&str>) -> Result<(), String> {
    for key in ["fromNode", "toNode"] {
        let id = required(edge, key)?;
        if !nodes.contains(id) {
            return Err(format!(
                "has the \"{key}\" {}, which is no node's id",
                quote(id)
            ));
        }
    }
    let choices = [
        ("fromSide", SIDES),
        ("toSide", SIDES),
        ("fromEnd", ENDS),
        ("toEnd", ENDS),
    ];
    choices
        .into_iter()
        .try_for_each(|(key, allowed)| one_of(edge, key, allowed))?;
    optional(edge, "label").map(drop)
}

/// Plugins number more than the six presets.
fn check_color(item: &Item) -> Result<(), String> {
    let color = optional(item, "color")?.unwrap_or_default();
    let is_hex = |digits: &str| {
        [3, 4, 6, 8].contains(&digits.len()) && digits.bytes().all(|b| b.is_ascii_hexdigit())
    };
    match color
        .strip_prefix('#')
        .map_or_else(|| color.bytes().all(|b| b.is_ascii_digit()), is_hex)
    {
        true => Ok(()),
        false => Err("needs a \"color\" from \"1\" to \"6\", or like \"#FF8800\"".to_owned()),
    }
}

fn required<'a>(item: &'a Item, key: &str) -> Result<&'a str, String> {
    item.string(key)
        .ok_or_else(|| format!("needs the string \"{key}\""))
}

fn optional<'a>(item: &'a Item, key: &str) -> Result<Option<&'a str>, String> {
    item.0
        .get(key)
        .filter(|value| !value.is_null())
        .map(|_| required(item, key))
        .transpose()
}

fn one_of(item: &Item, key: &str, allowed: &[&str]) -> Result<(), String> {
    match optional(item, key)? {
        Some(value) if !allowed.contains(&value) => {
            Err(format!("needs as \"{key}\" one of {}", allowed.join(", ")))
        }
        _ => Ok(()),
    }
}
