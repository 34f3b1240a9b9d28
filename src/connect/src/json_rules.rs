//! Rules that stand deep in a client's JSON settings, among the user's own. Our traces tell which
//! are ours, and which objects we made to hold them.

use jsonc_parser::cst::{CstObject, CstObjectProp, CstRootNode};
use serde_json::{Value, json};

use crate::Objection;
use crate::json_file::{self, check_once, input, parse};
use crate::record::{Rule, Traces};

type Result<T> = std::result::Result<T, Objection>;

/// In opencode's settings this key stands for every tool, or for every argument of a tool.
const ANY: &str = "*";

/// Adds a key that allows our tool, unless the user has set that key.
pub fn allow(text: &str, rule: &Rule, traces: &mut Traces) -> Result<String> {
    let root = parse(text)?;
    if property_at(&root, &rule.path).is_none() {
        add(&root, rule, traces)?;
    }
    Ok(root.to_string())
}

pub fn disallow(text: &str, rule: &Rule, traces: &mut Traces) -> Result<String> {
    let root = parse(text)?;
    remove(&root, rule);
    tidy(&root, traces);
    Ok(root.to_string())
}

pub fn has(text: &str, rule: &Rule) -> Result<bool> {
    let found = value_at(&parse(text)?, &rule.path);
    Ok(found.as_ref() == Some(&rule.value))
}

/// Makes `rules` our deny rules. They go after the user's own, since the last match may decide.
pub fn deny_only(text: &str, rules: &[Rule], traces: &mut Traces) -> Result<String> {
    let root = parse(text)?;
    for earlier in std::mem::take(&mut traces.rules) {
        remove(&root, &earlier);
    }
    for rule in rules {
        let rule = in_force(&root, rule.clone());
        if add(&root, &rule, traces)? {
            traces.rules.push(rule);
        }
    }
    tidy(&root, traces);

    // Rules that were taken out and put back in the same order must not change the layout.
    let edited = root.to_string();
    let content_before = json_file::whole(text)?.to_string();
    let content_after = json_file::whole(&edited)?.to_string();
    if content_before == content_after {
        return Ok(text.to_owned());
    }
    Ok(edited)
}

/// Respells a rule that the user's settings would overrule. Its keys are patterns, so one more `*`
/// at the end gives a new key that matches the same.
fn in_force(root: &CstRootNode, mut rule: Rule) -> Rule {
    if rule.is_item {
        return rule;
    }
    let last = rule.path.len() - 1;
    if is_followed_by_any(root, &rule.path[..last]) {
        rule.path[last - 1].push_str(ANY);
    }
    while value_at(root, &rule.path).is_some_and(|value| value != rule.value) {
        rule.path[last].push_str(ANY);
    }
    rule
}

fn is_followed_by_any(root: &CstRootNode, path: &[String]) -> bool {
    let Some((key, above)) = path.split_last() else {
        return false;
    };
    let Some(Value::Object(siblings)) = value_at(root, above) else {
        return false;
    };
    let mut from_key_on = siblings.keys().skip_while(|sibling| *sibling != key);
    from_key_on.any(|sibling| sibling == ANY)
}

/// False if an equal rule is there already.
fn add(root: &CstRootNode, rule: &Rule, traces: &mut Traces) -> Result<bool> {
    let Some((key, above)) = rule.path.split_last() else {
        return Ok(false);
    };
    let object = make_object(root, above, traces)?;
    check_once(&object, key)?;
    let is_missing = object.get(key).is_none();
    if !rule.is_item {
        if is_missing {
            object.append(key, input(&rule.value));
        }
        return Ok(is_missing);
    }
    if is_missing {
        traces.made.push(rule.path.clone());
    }
    let list = object
        .array_value_or_create(key)
        .ok_or_else(|| format!("\"{key}\" is not a list"))?;
    if json_file::items_like(&list, &rule.value).is_empty() {
        list.append(input(&rule.value));
        return Ok(true);
    }
    Ok(false)
}

/// Where a single answer such as `"ask"` stands in the way, it becomes the object's first rule.
fn make_object(root: &CstRootNode, path: &[String], traces: &mut Traces) -> Result<CstObject> {
    let mut object = root
        .object_value_or_create()
        .ok_or("it is not a JSON object")?;
    for (depth, key) in path.iter().enumerate() {
        check_once(&object, key)?;
        let so_far = path[..=depth].to_vec();
        match object.get(key) {
            None => traces.made.push(so_far),
            Some(property) => {
                if let Some(Value::String(answer)) = property.to_serde_value() {
                    property.set_value(input(&json!({ANY: answer})));
                    traces.expanded.push(so_far);
                }
            }
        }
        object = object
            .object_value_or_create(key)
            .ok_or_else(|| format!("\"{key}\" is not an object"))?;
    }
    Ok(object)
}

/// A rule that the user has changed is theirs, and stays.
fn remove(root: &CstRootNode, rule: &Rule) {
    let Some(property) = property_at(root, &rule.path) else {
        return;
    };
    if rule.is_item {
        if let Some(list) = property.array_value()
            && let Some(item) = json_file::items_like(&list, &rule.value).pop()
        {
            item.remove();
        }
    } else if property.to_serde_value().as_ref() == Some(&rule.value) {
        property.remove();
    }
}

/// Takes back the objects and lists that we made or expanded, as far as they hold nothing now.
fn tidy(root: &CstRootNode, traces: &mut Traces) {
    traces.made.sort();
    traces.made.dedup();
    // In this order an object comes after all that is in it.
    for path in traces.made.iter().rev() {
        if let Some(property) = property_at(root, path)
            && is_bare(&property)
        {
            property.remove();
        }
    }
    traces.made.retain(|path| property_at(root, path).is_some());

    for path in traces.expanded.iter().rev() {
        if let Some(property) = property_at(root, path)
            && let Some(Value::Object(rules)) = property.to_serde_value()
            && rules.len() == 1
            && let Some(answer) = rules.get(ANY)
        {
            property.set_value(input(answer));
        }
    }
    let is_object = |path: &Vec<String>| value_at(root, path).is_some_and(|it| it.is_object());
    traces.expanded.retain(is_object);
}

/// An empty object or list, with no comment in it either.
fn is_bare(property: &CstObjectProp) -> bool {
    let Some(value) = property.value() else {
        return false;
    };
    let mut marks = value.to_string();
    marks.retain(|mark| !mark.is_whitespace());
    marks == "{}" || marks == "[]"
}

fn value_at(root: &CstRootNode, path: &[String]) -> Option<Value> {
    property_at(root, path)?.to_serde_value()
}

fn property_at(root: &CstRootNode, path: &[String]) -> Option<CstObjectProp> {
    let (key, above) = path.split_last()?;
    let mut object = root.object_value()?;
    for step in above {
        object = object.object_value(step)?;
    }
    object.get(key)
}
