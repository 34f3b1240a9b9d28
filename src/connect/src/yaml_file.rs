//! Edits of YAML settings that keep their comments and order. They change whole lines, and the
//! result is parsed again to make sure that only our entry differs.

use std::ops::Range;

use serde_json::{Map, Value};
use yaml_rust2::{Yaml, YamlLoader};

use crate::{Objection, SERVER};

type Result<T> = std::result::Result<T, Objection>;

const USUAL_INDENT: usize = 2;

pub fn set_server(text: &str, under: &str, keys: &Map<String, Value>) -> Result<String> {
    let old = server(text, under)?;
    let mut entry = match &old {
        Some(Value::Object(entry)) => entry.clone(),
        _ => Map::new(),
    };
    entry.extend(keys.clone());
    if old.as_ref().and_then(Value::as_object) == Some(&entry) {
        return Ok(text.to_owned());
    }
    replace_server(text, under, Some(&entry))
}

pub fn remove_server(text: &str, under: &str) -> Result<String> {
    match server(text, under)? {
        Some(_) => replace_server(text, under, None),
        None => Ok(text.to_owned()),
    }
}

pub fn server(text: &str, under: &str) -> Result<Option<Value>> {
    let settings = parse(text)?;
    let servers = settings.get(under);
    Ok(servers.and_then(|servers| servers.get(SERVER)).cloned())
}

fn replace_server(text: &str, under: &str, entry: Option<&Map<String, Value>>) -> Result<String> {
    let edited = splice(text, under, entry);
    let wanted = entry.cloned().map(Value::Object);
    let is_right = server(&edited, under) == Ok(wanted)
        && without_server(&edited, under) == without_server(text, under);
    if is_right {
        Ok(edited)
    } else {
        Err(format!("\"{under}\" is not a mapping with one key a line"))
    }
}

fn splice(text: &str, under: &str, entry: Option<&Map<String, Value>>) -> String {
    let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let mut lines: Vec<String> = text.split_inclusive('\n').map(str::to_owned).collect();
    if let Some(last) = lines.last_mut()
        && !last.ends_with('\n')
    {
        last.push_str(line_end);
    }
    let section = block(&lines, 0..lines.len(), 0, under).unwrap_or_else(|| {
        lines.push(format!("{under}:{line_end}"));
        lines.len() - 1..lines.len()
    });
    let heading = section.start;
    let servers = heading + 1..section.end;
    let first_indent = lines[servers.clone()]
        .iter()
        .find_map(|line| indent_of(line));
    let indent = first_indent.unwrap_or(USUAL_INDENT);
    let ours = block(&lines, servers.clone(), indent, SERVER).unwrap_or(servers.end..servers.end);

    match entry {
        Some(entry) => {
            if servers.is_empty() {
                lines[heading] = lines[heading].replacen(" {}", "", 1);
            }
            lines.splice(ours, [spelled(entry, indent, line_end)]);
        }
        None => {
            // A key with nothing under it would be null, and no longer a mapping.
            if ours == servers {
                lines[heading] = lines[heading].replacen(':', ": {}", 1);
            }
            lines.drain(ours);
        }
    }
    lines.concat()
}

/// Each value is written as JSON, which is valid YAML and needs no thought about quotes.
fn spelled(entry: &Map<String, Value>, indent: usize, line_end: &str) -> String {
    let margin = " ".repeat(indent);
    let mut text = format!("{margin}{SERVER}:{line_end}");
    for (key, value) in entry {
        text += &format!("{margin}{margin}{key}: {value}{line_end}");
    }
    text
}

/// The line of `key` and the lines that belong to it, without the comments that follow them.
fn block(lines: &[String], within: Range<usize>, indent: usize, key: &str) -> Option<Range<usize>> {
    let is_key = |line: &str| {
        let name = line.split_once(':').map(|(name, _)| name.trim());
        let name = name.map(|name| name.trim_matches(['"', '\'']));
        indent_of(line) == Some(indent) && name == Some(key)
    };
    let start = within.clone().find(|&number| is_key(&lines[number]))?;
    let mut end = start + 1;
    for (number, line) in lines.iter().enumerate().take(within.end).skip(start + 1) {
        match indent_of(line) {
            Some(own) if own <= indent => break,
            Some(_) => end = number + 1,
            None => {}
        }
    }
    Some(start..end)
}

/// `None` for an empty line and for a comment.
fn indent_of(line: &str) -> Option<usize> {
    let content = line.trim_start();
    if content.is_empty() || content.starts_with('#') {
        return None;
    }
    Some(line.len() - content.len())
}

/// All that an edit must leave as it is.
fn without_server(text: &str, under: &str) -> Result<Map<String, Value>> {
    let mut settings = parse(text)?;
    let servers = settings.entry(under).or_insert(Value::Null);
    if servers.is_null() {
        *servers = Map::new().into();
    }
    if let Value::Object(servers) = servers {
        servers.remove(SERVER);
    }
    Ok(settings)
}

/// The error's own text may quote the file, which may hold a secret.
fn parse(text: &str) -> Result<Map<String, Value>> {
    let documents = YamlLoader::load_from_str(text)
        .map_err(|cause| format!("it is not valid YAML on line {}", cause.marker().line()))?;
    match documents.first().map(to_json) {
        None | Some(Value::Null) => Ok(Map::new()),
        Some(Value::Object(settings)) if documents.len() == 1 => Ok(settings),
        Some(_) => Err("it is not one YAML mapping".to_owned()),
    }
}

fn to_json(yaml: &Yaml) -> Value {
    match yaml {
        Yaml::Hash(mapping) => {
            let mut object = Map::new();
            for (key, value) in mapping {
                let key = match to_json(key) {
                    Value::String(text) => text,
                    other => other.to_string(),
                };
                object.insert(key, to_json(value));
            }
            object.into()
        }
        Yaml::Array(items) => items.iter().map(to_json).collect(),
        Yaml::String(text) => text.as_str().into(),
        Yaml::Integer(number) => (*number).into(),
        Yaml::Real(_) => yaml.as_f64().into(),
        Yaml::Boolean(switch) => (*switch).into(),
        Yaml::Null | Yaml::Alias(_) | Yaml::BadValue => Value::Null,
    }
}
