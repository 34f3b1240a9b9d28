//! Edits of JSON settings that keep their comments, order and indentation.

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstArray, CstInputValue, CstNode, CstObject, CstRootNode};
use serde_json::{Map, Value};

use crate::record::Traces;
use crate::{Objection, SERVER};

type Result<T> = std::result::Result<T, Objection>;

const PERMISSIONS: &str = "permissions";
const ALLOW: &str = "allow";
const DENY: &str = "deny";

/// No more than VS Code takes in its settings.
const SYNTAX: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

pub fn set_server(text: &str, under: &str, keys: &Map<String, Value>) -> Result<String> {
    let root = parse(text)?;
    let entry = object_at(&root, &[under, SERVER])?;
    for (key, value) in keys {
        match entry.get(key) {
            Some(old) if old.to_serde_value().as_ref() == Some(value) => {}
            Some(old) => old.set_value(input(value)),
            None => {
                entry.append(key, input(value));
            }
        }
    }
    Ok(root.to_string())
}

pub fn remove_server(text: &str, under: &str) -> Result<String> {
    let root = parse(text)?;
    if let Some(entry) = root
        .object_value()
        .and_then(|top| top.object_value(under)?.get(SERVER))
    {
        entry.remove();
    }
    Ok(root.to_string())
}

pub fn server(text: &str, under: &str) -> Result<Option<Value>> {
    let root = parse(text)?;
    Ok(root.object_value().and_then(|top| {
        top.object_value(under)?
            .object_value(SERVER)?
            .to_serde_value()
    }))
}

pub fn whole(text: &str) -> Result<Value> {
    Ok(parse(text)?
        .object_value()
        .and_then(|top| top.to_serde_value())
        .unwrap_or_default())
}

pub fn allow(text: &str, rule: &str) -> Result<String> {
    let root = parse(text)?;
    add_rule(&root, ALLOW, rule)?;
    Ok(root.to_string())
}

pub fn disallow(text: &str, rule: &str) -> Result<String> {
    let root = parse(text)?;
    for item in rules_like(&root, ALLOW, rule) {
        item.remove();
    }
    Ok(root.to_string())
}

pub fn is_allowed(text: &str, rule: &str) -> Result<bool> {
    Ok(!rules_like(&parse(text)?, ALLOW, rule).is_empty())
}

/// Makes `rules` our items of the deny list. The user's own stay, even where they equal one of
/// ours.
pub fn deny_only(text: &str, rules: &[String], traces: &mut Traces) -> Result<String> {
    let root = parse(text)?;
    for outdated in traces.denials.extract_if(.., |ours| !rules.contains(ours)) {
        if let Some(item) = rules_like(&root, DENY, &outdated).pop() {
            item.remove();
        }
    }
    for rule in rules {
        traces.made_list |= list(&root, DENY).is_none();
        if add_rule(&root, DENY, rule)? && !traces.denials.contains(rule) {
            traces.denials.push(rule.clone());
        }
    }
    if rules.is_empty()
        && std::mem::take(&mut traces.made_list)
        && list(&root, DENY).is_some_and(|denied| denied.elements().is_empty())
        && let Some(property) = object_at(&root, &[PERMISSIONS])?.get(DENY)
    {
        property.remove();
    }
    Ok(root.to_string())
}

/// False if it was there already.
fn add_rule(root: &CstRootNode, list: &str, rule: &str) -> Result<bool> {
    let permissions = object_at(root, &[PERMISSIONS])?;
    check_once(&permissions, list)?;
    let rules = permissions
        .array_value_or_create(list)
        .ok_or_else(|| format!("\"{list}\" is not a list"))?;
    let is_new = rules_like(root, list, rule).is_empty();
    if is_new {
        if rules.elements().is_empty() && list == DENY {
            rules.ensure_multiline();
        }
        rules.append(rule.into());
    }
    Ok(is_new)
}

fn list(root: &CstRootNode, name: &str) -> Option<CstArray> {
    root.object_value()?
        .object_value(PERMISSIONS)?
        .array_value(name)
}

fn rules_like(root: &CstRootNode, name: &str, rule: &str) -> Vec<CstNode> {
    match list(root, name) {
        Some(rules) => items_like(&rules, &rule.into()),
        None => Vec::new(),
    }
}

pub fn items_like(list: &CstArray, value: &Value) -> Vec<CstNode> {
    let mut items = list.elements();
    items.retain(|item| item.to_serde_value().as_ref() == Some(value));
    items
}

pub fn parse(text: &str) -> Result<CstRootNode> {
    CstRootNode::parse(text, &SYNTAX).map_err(|cause| cause.to_string())
}

/// Makes the objects on the way that are missing.
fn object_at(root: &CstRootNode, keys: &[&str]) -> Result<CstObject> {
    let mut object = root
        .object_value_or_create()
        .ok_or("it is not a JSON object")?;
    for key in keys {
        check_once(&object, key)?;
        object = object
            .object_value_or_create(key)
            .ok_or_else(|| format!("\"{key}\" is not an object"))?;
    }
    Ok(object)
}

/// Of two equal keys, the editor would take the first, and the client the last.
pub fn check_once(object: &CstObject, key: &str) -> Result<()> {
    let names = object
        .properties()
        .into_iter()
        .filter_map(|property| property.name()?.decoded_value().ok());
    if names.filter(|name| name == key).count() > 1 {
        return Err(format!("it has \"{key}\" twice"));
    }
    Ok(())
}

pub fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(switch) => CstInputValue::Bool(*switch),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Value::Object(keys) => CstInputValue::Object(
            keys.iter()
                .map(|(key, it)| (key.clone(), input(it)))
                .collect(),
        ),
    }
}
