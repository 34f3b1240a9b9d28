//! What a base shows as an image or as HTML.

use std::collections::BTreeSet;

use serde_json::Value;

use super::address::remote_addresses;
use super::{Active, ActiveSet};
use crate::base::base_yaml;
use crate::lines::slice;

/// The functions whose result can fetch something.
const SHOWING: [&str; 2] = ["image", "html"];
/// With these, a formula can make an address that stands nowhere as a whole.
const BUILDING: [&str; 6] = ["+", ".join", ".replace", ".reverse", ".slice", ".split"];

pub fn find(yaml: &str, found: &mut ActiveSet) {
    let Ok(base) = base_yaml(yaml) else {
        // Obsidian's parser may take what ours doesn't.
        if SHOWING.iter().any(|name| yaml.contains(name)) {
            found.insert(Active::code("a base that may show images", yaml));
        }
        return;
    };
    let formula_named = |name: &str| base.get("formulas")?.get(name)?.as_str();
    // The formulas that an image can come from, and that are still to be looked at.
    let mut waiting: Vec<&str> = Vec::new();
    for key in ["formulas", "summaries"] {
        if let Some(Value::Object(section)) = base.get(key) {
            let formulas = section.values().filter_map(Value::as_str);
            waiting.extend(formulas.filter(|formula| calls_showing(formula)));
        }
    }
    let views = base.get("views").and_then(Value::as_array);
    for view in views.into_iter().flatten() {
        let Some(image) = view.get("image").and_then(Value::as_str) else {
            continue;
        };
        if let Some(name) = image.strip_prefix("formula.") {
            waiting.extend(formula_named(name));
        } else if !image.starts_with("file.") {
            let property = image.trim_start_matches("note.").to_lowercase();
            found.insert(Active::ImageProperty(property));
        }
    }
    let mut seen = BTreeSet::new();
    while let Some(formula) = waiting.pop() {
        if seen.insert(formula) {
            let names = in_formula(formula, found);
            waiting.extend(names.into_iter().filter_map(formula_named));
        }
    }
}

fn calls_showing(formula: &str) -> bool {
    let is_called = |(at, name): (usize, &str)| {
        slice(formula, at + name.len()..formula.len())
            .trim_start()
            .starts_with('(')
    };
    SHOWING
        .iter()
        .any(|name| formula.match_indices(name).any(is_called))
}

/// Gives the names in it, each of which may be a property or another formula.
fn in_formula<'a>(formula: &'a str, found: &mut ActiveSet) -> Vec<&'a str> {
    let mut names = Vec::new();
    let mut is_computed = false;
    let mut rest = formula;
    while !rest.is_empty() {
        let (code, quoted) = rest.split_at(rest.find(['"', '\'']).unwrap_or(rest.len()));
        let is_break = |c: char| !c.is_alphanumeric() && c != '_';
        for piece in code.split_inclusive(is_break) {
            let word = piece.trim_end_matches(is_break);
            let is_function = piece.ends_with('(');
            if !word.is_empty() && !is_function {
                names.push(word);
            }
        }
        is_computed |= BUILDING.iter().any(|mark| code.contains(mark));
        let Some(quote) = quoted.chars().next() else {
            break;
        };
        let (string, after) = slice(quoted, 1..quoted.len())
            .split_once(quote)
            .unwrap_or((quoted, ""));
        if code.trim_end().ends_with('[') {
            names.push(string);
        }
        is_computed |= string.contains(['\\', '<']);
        found.extend(remote_addresses(string).into_iter().map(Active::Embed));
        rest = after;
    }
    if is_computed {
        found.insert(Active::code(
            "a base formula that puts the address of an image together",
            formula,
        ));
    }
    for name in &names {
        found.insert(Active::ImageProperty(name.to_lowercase()));
    }
    names
}
