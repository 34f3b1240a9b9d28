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
    check_each("edges", &canvas.edges, |edge| check_edge(edge, &nodes))?;
    Ok(())
}

/// Gives the ids.
fn check_each<'a>(
    list: &str,
    items: &'a [Item],
    check: impl Fn(&Item) -> Result<(), String>,
) -> Result<HashSet<&'a str>, String> {
    let mut ids = HashSet::new();
    let mut check_item = |item: &'a Item| {
        let id = required(item, "id")?;
        if !ids.insert(id) {
            return Err(format!("repeats the id {}", quote(id)));
        }
        check(item)?;
        check_color(item)
    };
    for (index, item) in items.iter().enumerate() {
        check_item(item).map_err(|fault| format!("{list}[{index}] {fault}"))?;
    }
    Ok(ids)
}

fn check_node(node: &Item) -> Result<(), String> {
    // The specification says integers. Obsidian takes fractions too.
    for key in ["x", "y", "width", "height"] {
        if node.number(key).is_none() {
            return Err(format!("needs the number \"{key}\""));
        }
    }
    match required(node, "type")? {
        "text" => {
            required(node, "text")?;
        }
        "link" => {
            required(node, "url")?;
        }
        "file" => {
            required(node, "file")?;
            let subpath = optional(node, "subpath")?.unwrap_or_default();
            if !subpath.is_empty() && !subpath.starts_with('#') {
                return Err("has a \"subpath\" that doesn't start with #".to_owned());
            }
        }
        "group" => {
            optional(node, "label")?;
            optional(node, "background")?;
            one_of(node, "backgroundStyle", &["cover", "ratio", "repeat"])?;
        }
        _ => one_of(node, "type", &["text", "file", "link", "group"])?,
    }
    Ok(())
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
    one_of(edge, "fromSide", SIDES)?;
    one_of(edge, "toSide", SIDES)?;
    one_of(edge, "fromEnd", ENDS)?;
    one_of(edge, "toEnd", ENDS)?;
    optional(edge, "label")?;
    Ok(())
}

/// Plugins number more than the six presets.
fn check_color(item: &Item) -> Result<(), String> {
    let color = optional(item, "color")?.unwrap_or_default();
    let is_hex = |digits: &str| {
        [3, 4, 6, 8].contains(&digits.len()) && digits.bytes().all(|b| b.is_ascii_hexdigit())
    };
    let is_color = match color.strip_prefix('#') {
        Some(digits) => is_hex(digits),
        None => color.bytes().all(|b| b.is_ascii_digit()),
    };
    if !is_color {
        return Err("needs a \"color\" from \"1\" to \"6\", or like \"#FF8800\"".to_owned());
    }
    Ok(())
}

fn required<'a>(item: &'a Item, key: &str) -> Result<&'a str, String> {
    item.string(key)
        .ok_or_else(|| format!("needs the string \"{key}\""))
}

fn optional<'a>(item: &'a Item, key: &str) -> Result<Option<&'a str>, String> {
    match item.0.get(key) {
        Some(value) if !value.is_null() => required(item, key).map(Some),
        _ => Ok(None),
    }
}

fn one_of(item: &Item, key: &str, allowed: &[&str]) -> Result<(), String> {
    match optional(item, key)? {
        Some(value) if !allowed.contains(&value) => {
            Err(format!("needs as \"{key}\" one of {}", allowed.join(", ")))
        }
        _ => Ok(()),
    }
}
