//! Joining properties: those of two notes, or a list with more items.

use std::collections::{HashMap, HashSet};

use protocol::text::{fold_name, shorten};
use protocol::words::first_few;
use protocol::{Error, Hint, Result};
use serde_json::{Map, Value};

use super::comments::comments_in;
use super::types::OldValues;
use super::{broken, entry_at, set_properties, with_empty_frontmatter};
use crate::candidates::quote;
use crate::frontmatter::Frontmatter;
use crate::lines::{line_end_at, slice, splice, with_line_ends};

/// Obsidian takes these for lists, even where they hold one text.
const LISTS: [&str; 3] = ["tags", "aliases", "cssclasses"];
const NAMES_SHOWN: usize = 30;
const VALUE_CHARS: usize = 60;

/// `note` with the properties of `other` too, and the comments among them. Lists are joined, and
/// any other difference is refused.
pub fn with_joined_properties(note: &str, other: &str) -> Result<String> {
    let joined = with_joined_values(note, other)?;
    Ok(with_comments_of(&joined, other).unwrap_or(joined))
}

fn with_comments_of(note: &str, other: &str) -> Option<String> {
    let comments_of = |text: &str| -> Option<Vec<String>> {
        let frontmatter = Frontmatter::parse(text)?;
        let yaml = slice(text, frontmatter.yaml.clone());
        let comments = comments_in(yaml, frontmatter.document.as_ref().ok()?, 0..yaml.len());
        Some(
            comments
                .iter()
                .map(|it| format!("{}\n", it.trim_end()))
                .collect(),
        )
    };
    let own: HashSet<String> = comments_of(note).into_iter().flatten().collect();
    let mut coming = comments_of(other)?;
    coming.retain(|comment| !own.contains(comment));
    if coming.is_empty() {
        return None;
    }
    with_last_lines(note, &coming.concat())
}

fn with_joined_values(note: &str, other: &str) -> Result<String> {
    let coming = properties_of(other)?;
    if coming.is_empty() {
        return Ok(note.to_owned());
    }
    let own = properties_of(note)?;
    let own: HashMap<String, &Value> = own
        .iter()
        .rev()
        .map(|(key, value)| (fold_name(key), value))
        .collect();
    let mut set = Map::new();
    let mut new_keys = HashSet::new();
    let mut differing = Vec::new();
    for (key, value) in &coming {
        let Some(&old) = own.get(&fold_name(key)) else {
            new_keys.insert(key.as_str());
            set.insert(key.clone(), value.clone());
            continue;
        };
        match joined(key, old, value) {
            Some(new) if new == *old => {}
            Some(new) => drop(set.insert(key.clone(), new)),
            None => differing.push(format!(
                "{} ({} and {})",
                quote(key),
                shown(value),
                shown(old)
            )),
        }
    }
    if !differing.is_empty() {
        let names = first_few(differing, NAMES_SHOWN);
        let error = Error::invalid("the two notes have different values for the same properties.");
        let error = error.hint(Hint::SettlePropertiesFirst);
        return Err(error.with_excerpts(format!("These differ: {names}.")));
    }
    let respelled = set_properties(note, &set, &[])?.text;
    let expected = properties_of(&respelled)?;
    set.retain(|key, _| !new_keys.contains(key.as_str()));
    let as_written = with_lines_of(&set_properties(note, &set, &[])?.text, other, &new_keys);
    let is_right = |text: &String| properties_of(text).is_ok_and(|found| found == expected);
    Ok(as_written.filter(is_right).unwrap_or(respelled))
}

/// The new value of each list of `note` that lacks one of `items`.
pub fn lists_with(note: &str, items: &Map<String, Value>) -> Result<Map<String, Value>> {
    let own = OldValues::of(note);
    let mut lists = Map::new();
    for (key, more) in items {
        lists.extend(list_with(key, own.get(key), more)?.map(|list| (key.clone(), list)));
    }
    Ok(lists)
}

/// `None` if the property's value `old` has all of `more` already.
pub fn list_with(key: &str, old: &Value, more: &Value) -> Result<Option<Value>> {
    if is_blank(more) {
        return Ok(None);
    }
    let folded_key = fold_name(key);
    let mut more = items(&folded_key, more);
    if folded_key == "tags" {
        more = more.into_iter().map(without_hash).collect();
    }
    let Some(list) = joined(key, old, &more.into()) else {
        return Err(Error::invalid(format!("{} is no list.", quote(key))));
    };
    Ok((list != *old).then_some(list))
}

/// Obsidian writes a tag in the frontmatter without its `#`.
fn without_hash(tag: Value) -> Value {
    match tag.as_str() {
        Some(name) => name.trim_start_matches('#').into(),
        None => tag,
    }
}

/// The keys of `set` that replace a list of `note` with a value which lacks some of its items.
pub fn lists_that_lose_items<'a>(note: &str, set: &'a Map<String, Value>) -> Vec<&'a str> {
    let own = OldValues::of(note);
    let mut keys = Vec::new();
    for (key, new) in set {
        let old = own.get(key);
        let is_list = old.is_array() || LISTS.contains(&fold_name(key).as_str());
        if is_list && joined(key, new, old).as_ref() != Some(new) {
            keys.push(key.as_str());
        }
    }
    keys
}

fn shown(value: &Value) -> String {
    shorten(&value.to_string(), VALUE_CHARS).into_owned()
}

/// The one value that holds all of both. None if they differ and are no lists.
pub(super) fn joined(key: &str, old: &Value, new: &Value) -> Option<Value> {
    if old == new || is_blank(new) {
        return Some(old.clone());
    }
    if is_blank(old) {
        return Some(new.clone());
    }
    let key = fold_name(key);
    let is_list = old.is_array() || new.is_array() || LISTS.contains(&key.as_str());
    if !is_list || old.is_object() || new.is_object() {
        return None;
    }
    let identity = |item: &Value| match item.as_str() {
        Some(tag) if key == "tags" => fold_name(tag.trim_start_matches('#')),
        _ => item.to_string(),
    };
    let mut list = items(&key, old);
    let own_items = list.len();
    let mut known: HashSet<String> = list.iter().map(identity).collect();
    let more = items(&key, new).into_iter();
    list.extend(more.filter(|item| known.insert(identity(item))));
    if list.len() == own_items {
        return Some(old.clone());
    }
    Some(list.into())
}

fn items(folded_key: &str, value: &Value) -> Vec<Value> {
    match value {
        Value::Array(items) => items.clone(),
        Value::String(tags) if folded_key == "tags" => {
            let words = tags.split(|c: char| c == ',' || c.is_whitespace());
            words
                .filter(|word| !word.is_empty())
                .map(Value::from)
                .collect()
        }
        other => vec![other.clone()],
    }
}

pub(super) fn is_blank(value: &Value) -> bool {
    value.is_null() || *value == "" || value.as_array().is_some_and(Vec::is_empty)
}

fn properties_of(text: &str) -> Result<Map<String, Value>> {
    match Frontmatter::parse(text).map(|frontmatter| frontmatter.document) {
        Some(Ok(document)) => Ok(document.properties),
        Some(Err(error)) => Err(broken(&error)),
        None => Ok(Map::new()),
    }
}

/// Copies the lines of these properties, so that a value like `1.10` keeps its spelling.
fn with_lines_of(note: &str, other: &str, keys: &HashSet<&str>) -> Option<String> {
    let frontmatter = Frontmatter::parse(other)?;
    let document = frontmatter.document.as_ref().ok()?;
    let yaml = slice(other, frontmatter.yaml.clone());
    let mut lines = String::new();
    for (index, key) in document.properties.keys().enumerate() {
        if keys.contains(key.as_str()) {
            lines += slice(yaml, entry_at(yaml, document, index).ok()?.lines);
        }
    }
    with_last_lines(note, &lines)
}

/// Puts lines at the end of the frontmatter, which is made if the note has none.
fn with_last_lines(note: &str, lines: &str) -> Option<String> {
    let note = match Frontmatter::parse(note) {
        Some(_) => note.to_owned(),
        None => with_empty_frontmatter(note).ok()?,
    };
    let end = Frontmatter::parse(&note)?.yaml.end;
    let lines = with_line_ends(lines, line_end_at(&note, 0));
    Some(splice(&note, [(end..end, lines)]))
}
