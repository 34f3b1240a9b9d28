//! Setting, removing and renaming a note's inline fields where they stand.

use std::collections::HashMap;
use std::ops::Range;

use itertools::Itertools;
use protocol::text::fold_name;
use protocol::{Error, Hint, Result};
use serde_json::{Map, Value};

use super::{InlineField, dataview_name, inline_fields, joined, value};
use crate::candidates::quote;
use crate::lines::{line_start, next_line, slice, splice};
use crate::note::Note;
use crate::references::PropertyRename;
use crate::tasks::{after_bullet, has_children};

/// Obsidian reads these only in the frontmatter, so that is where a change to them belongs.
const OBSIDIANS_OWN: [&str; 3] = ["tags", "aliases", "cssclasses"];

type Change = (Range<usize>, String);

/// The fields that tell of a note as a whole.
pub struct InlineFields<'a> {
    text: &'a str,
    /// By their folded keys.
    fields: HashMap<String, Vec<InlineField>>,
    /// The folded key for each name that Dataview makes of a key.
    keys: HashMap<String, String>,
}

impl<'a> InlineFields<'a> {
    pub fn of(text: &'a str) -> Self {
        let mut all = Vec::new();
        if text.contains("::") {
            all = inline_fields(&Note::parse(text), text);
        }
        all.retain(|field| !field.is_of_task);
        let fields = all
            .into_iter()
            .into_group_map_by(|field| fold_name(field.key(text)));
        let keys = fields
            .keys()
            .sorted()
            .map(|key| (dataview_name(key), key.clone()))
            .collect();
        Self { text, fields, keys }
    }

    pub fn has(&self, name: &str) -> bool {
        !self.named(name).is_empty()
    }

    /// Whether a new value for the property goes into an inline field.
    pub fn takes(&self, name: &str) -> bool {
        self.has(name) && !OBSIDIANS_OWN.contains(&fold_name(name).as_str())
    }

    /// The value whose type a new `value` for the property is to have.
    pub fn replaced_by(&self, name: &str, value: &Value) -> Value {
        let fields = self.named(name);
        let mut values = fields.iter().map(|field| field.value(self.text));
        if fields.len() > 1 && value.is_array() {
            joined(values.collect())
        } else {
            values.next().unwrap_or_default()
        }
    }

    /// The note with these changes to the fields that it has.
    pub fn changed(&self, set: &Map<String, Value>, remove: &[String]) -> Result<String> {
        let mut changes = Vec::new();
        let mut expected = Vec::new();
        for (name, value) in set {
            let fields = self.named(name);
            let values = self.values_for(name, value)?;
            for (field, value) in fields.iter().zip(&values) {
                changes.push(self.with_value(name, field, value)?);
            }
            expected.push((name, values));
        }
        for name in remove {
            changes.extend(self.named(name).iter().map(|field| self.without(field)));
        }
        changes.sort_by_key(|(range, _)| range.start);
        let text = splice(self.text, changes);

        // A bracket or `::` in the new text can end the field or start another one.
        let after = InlineFields::of(&text);
        for (name, values) in expected {
            let fields = after.named(name).iter();
            let written = fields.map(|field| slice(&text, field.value.clone()));
            if !written.eq(values.iter().map(String::as_str)) {
                return Err(cannot_hold(name));
            }
        }
        Ok(text)
    }

    /// The note with new keys for the fields that it has.
    pub fn renamed(&self, renames: &[&PropertyRename]) -> Result<String> {
        let mut changes = Vec::new();
        for rename in renames {
            let fields = self.named(&rename.from).iter();
            changes.extend(fields.map(|field| (field.key.clone(), &rename.to)));
        }
        changes.sort_by_key(|(range, _)| range.start);
        let text = splice(self.text, changes);
        let after = InlineFields::of(&text);
        for rename in renames {
            if after.named(&rename.to).len() < self.named(&rename.from).len() {
                let why = format!(
                    "{} can't name an inline field, whose key has only letters, digits, spaces \
                     and hyphens.",
                    quote(&rename.to)
                );
                return Err(Error::invalid(why));
            }
        }
        Ok(text)
    }

    fn named(&self, name: &str) -> &[InlineField] {
        let folded = fold_name(name);
        let fields = self
            .fields
            .get(&folded)
            .or_else(|| self.fields.get(self.keys.get(&folded)?));
        fields.map_or(&[], Vec::as_slice)
    }

    /// The text for each field of that name. Fields that differ are a log, and one value must not
    /// wipe it out.
    fn values_for(&self, name: &str, value: &Value) -> Result<Vec<String>> {
        let fields = self.named(name);
        let spelled = |value: &Value| value::spelled(value).ok_or_else(|| cannot_hold(name));
        let are_equal = fields
            .iter()
            .map(|field| field.value(self.text))
            .all_equal();
        match value {
            _ if fields.is_empty() => Ok(Vec::new()),
            Value::Array(items) if fields.len() > 1 && items.len() == fields.len() => {
                items.iter().map(spelled).collect()
            }
            _ if fields.len() == 1 || (are_equal && !value.is_array()) => {
                Ok(vec![spelled(value)?; fields.len()])
            }
            _ => {
                let why = format!(
                    "the note has several inline fields {}, so it takes a list with a value for \
                     each, in their order.",
                    quote(name)
                );
                Err(Error::invalid(why)
                    .hint(Hint::ChangeWithEdit)
                    .with_excerpts(format!("There are {}.", fields.len())))
            }
        }
    }

    fn with_value(&self, name: &str, field: &InlineField, value: &str) -> Result<Change> {
        let before = slice(self.text, 0..field.value.start);
        let line = slice(before, line_start(before, before.len())..before.len());
        let ends_a_cell = value.replace("\\|", "").contains('|');
        if ends_a_cell && line.trim_start().starts_with('|') {
            return Err(cannot_hold(name));
        }
        let needs_space = field.value.is_empty() && !value.is_empty();
        if !needs_space {
            return Ok((field.value.clone(), value.to_owned()));
        }
        let after = slice(self.text, field.value.end..self.text.len());
        let after_spaces = after.trim_start_matches([' ', '\t']);
        let mut range = field.value.clone();
        if !after_spaces.starts_with(['^', '%', '<']) {
            range.end += after.len() - after_spaces.len();
        }
        Ok((range, format!(" {value}")))
    }

    /// A line that holds nothing else goes too, unless it has items below it.
    fn without(&self, field: &InlineField) -> Change {
        let text = self.text;
        let line = line_start(text, field.range.start)..next_line(text, field.range.start);
        let before = slice(text, line.start..field.range.start);
        let after = slice(text, field.range.end..line.end);
        let unquoted = before.trim_start_matches([' ', '\t', '>']);
        let starts_line = after_bullet(unquoted).unwrap_or(unquoted).is_empty();
        let keeps_items = !unquoted.is_empty() && has_children(text, field.range.start);
        let mut range = field.range.clone();
        if starts_line && after.trim().is_empty() && !keeps_items {
            range = line;
        } else if field.has_brackets && !starts_line && before.ends_with(' ') {
            range.start -= 1;
        }
        (range, String::new())
    }
}

fn cannot_hold(name: &str) -> Error {
    let why = format!(
        "{} is an inline field in the note's text, and can't hold that value there.",
        quote(name)
    );
    Error::invalid(why).hint(Hint::ChangeWithEdit)
}
