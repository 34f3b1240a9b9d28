//! Dataview's inline fields: `key:: value` as a line, and `[key:: value]` or `(key:: value)` inside
//! a line.

mod change;
mod line;
mod value;

use std::collections::HashMap;
use std::ops::Range;

use protocol::text::fold_name;
use serde_json::Value;

pub use self::change::InlineFields;
use crate::cover::Cover;
use crate::frontmatter::body_start;
use crate::lines::{LINE_ENDS, line_start, next_line, slice};
use crate::note::Note;
use crate::obsidian_settings::{ReadSettings, plugin_settings};

/// Dataview passes over a longer line.
const LINE_BYTES: usize = 32_768;

#[derive(Debug, Clone)]
pub struct InlineField {
    /// Without bold or other marks.
    key: Range<usize>,
    /// Without the space around it.
    value: Range<usize>,
    /// With its brackets, or with the marks around its key.
    range: Range<usize>,
    has_brackets: bool,
    /// It tells of the task in whose line it stands, and not of the note.
    is_of_task: bool,
}

impl InlineField {
    pub fn key<'a>(&self, text: &'a str) -> &'a str {
        slice(text, self.key.clone())
    }

    pub fn value(&self, text: &str) -> Value {
        value::parse(slice(text, self.value.clone()))
    }

    fn shifted(self, by: usize) -> Self {
        let shifted = |range: Range<usize>| by + range.start..by + range.end;
        Self {
            key: shifted(self.key),
            value: shifted(self.value),
            range: shifted(self.range),
            ..self
        }
    }
}

/// Settings that can't be read are still those of a plugin that is on.
pub fn has_dataview(read: ReadSettings<'_>) -> bool {
    !plugin_settings(read, "dataview").is_ok_and(|settings| settings.is_null())
}

/// Dataview also knows `Cover Art` as `cover-art`.
pub fn dataview_name(key: &str) -> String {
    let words: Vec<&str> = key.split_whitespace().collect();
    let mut name = words.join("-").to_lowercase();
    name.retain(|c| !c.is_ascii_punctuation() || matches!(c, '-' | '_'));
    name
}

/// All of them, in the order of the text. Code holds none.
pub fn inline_fields(note: &Note, text: &str) -> Vec<InlineField> {
    let mut fields = Vec::new();
    let mut from = body_start(text);
    while let Some(colons) = memchr::memmem::find(slice(text, from..text.len()).as_bytes(), b"::") {
        let start = line_start(text, from + colons);
        from = next_line(text, from + colons);
        let line = slice(text, start..from).trim_end_matches(LINE_ENDS);
        if line.len() <= LINE_BYTES {
            let own = line::fields_in(line).into_iter();
            fields.extend(own.map(|field| field.shifted(start)));
        }
    }
    if !fields.is_empty() {
        let mut code = Cover::new(note.code.clone());
        fields.retain(|field| !code.holds(field.key.start));
    }
    fields
}

/// The properties that the note's inline fields give it. As in Dataview, a name that is given more
/// than once has the list of its values, and that of the frontmatter comes first.
pub fn inline_properties(note: &Note, text: &str) -> Vec<(String, Value)> {
    let mut fields = inline_fields(note, text);
    fields.retain(|field| !field.is_of_task);
    if fields.is_empty() {
        return Vec::new();
    }
    let frontmatter = note.properties().into_iter().flatten();
    let frontmatter: HashMap<String, (&String, &Value)> = frontmatter
        .rev()
        .map(|(name, value)| (fold_name(name), (name, value)))
        .collect();
    let mut properties: Vec<(String, Vec<Value>)> = Vec::new();
    let mut places = HashMap::new();
    for field in fields {
        let key = field.key(text);
        let place = *places.entry(fold_name(key)).or_insert_with_key(|folded| {
            properties.push(match frontmatter.get(folded) {
                Some(&(name, value)) => (name.clone(), vec![value.clone()]),
                None => (key.to_owned(), Vec::new()),
            });
            properties.len() - 1
        });
        properties[place].1.push(field.value(text));
    }
    properties
        .into_iter()
        .map(|(name, values)| (name, joined(values)))
        .collect()
}

/// An empty value beside others says nothing.
fn joined(mut values: Vec<Value>) -> Value {
    values.retain(|value| !value.is_null());
    if values.len() <= 1 {
        return values.pop().unwrap_or_default();
    }
    let items = |value| match value {
        Value::Array(items) => items,
        one => vec![one],
    };
    values.into_iter().flat_map(items).collect()
}
