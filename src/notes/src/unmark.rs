//! Taking the private mark out of a note, in each of the forms that it has.

use std::ops::Range;

use protocol::{Error, Hint, Result};
use serde_json::{Map, Value};

use crate::frontmatter::Frontmatter;
use crate::lines::{line_start, next_line, slice, splice};
use crate::mark::PrivateMark;
use crate::note::Note;
use crate::properties::set_properties;

impl PrivateMark {
    /// The note's text without the mark. All else keeps its bytes.
    pub fn taken_off(&self, text: &str) -> Result<String> {
        let text = self.without_body_tags(text);
        let text = self.without_fields(&text);
        let text = self.without_properties(&text)?;
        if self.is_on(&text) {
            return Err(Error::invalid(format!(
                "the note's frontmatter is broken, and names \"{}\".",
                self.name()
            ))
            .hint(Hint::UnmarkInObsidian));
        }
        Ok(text)
    }

    fn without_body_tags(&self, text: &str) -> String {
        let note = Note::parse(text);
        let body = note
            .frontmatter
            .as_ref()
            .map_or(0, |frontmatter| frontmatter.end);
        let marks = note
            .tags
            .iter()
            .filter(|tag| tag.offset >= body && self.is_tag(&tag.name))
            .map(|tag| tag.offset..tag.offset + "#".len() + tag.name.len());
        without(text, marks)
    }

    fn without_fields(&self, text: &str) -> String {
        let values = self.inline_fields(text);
        let fields = values.into_iter().map(|value| whole_field(text, value));
        without(text, fields)
    }

    fn without_properties(&self, text: &str) -> Result<String> {
        let frontmatter = Frontmatter::parse(text);
        let Some(Ok(properties)) = frontmatter.as_ref().map(Frontmatter::properties) else {
            return Ok(text.to_owned());
        };
        let mut set = Map::new();
        let mut remove = Vec::new();
        for (key, value) in properties {
            if key.eq_ignore_ascii_case("tags") || key.eq_ignore_ascii_case("tag") {
                set.extend(self.other_tags(value).map(|others| (key.clone(), others)));
            } else if self.is_property(key, value) {
                remove.push(key.clone());
            }
        }
        if set.is_empty() && remove.is_empty() {
            return Ok(text.to_owned());
        }
        Ok(set_properties(text, &set, &remove)?.text)
    }

    /// `None` if the mark is not among these tags.
    fn other_tags(&self, tags: &Value) -> Option<Value> {
        let mut tags: Vec<Value> = match tags {
            Value::String(words) => words
                .split([',', ' '])
                .filter(|word| !word.is_empty())
                .map(Value::from)
                .collect(),
            Value::Array(items) => items.clone(),
            _ => return None,
        };
        let is_mark = |tag: &Value| tag.as_str().is_some_and(|tag| self.is_tag(tag));
        if !tags.iter().any(is_mark) {
            return None;
        }
        tags.retain(|tag| !is_mark(tag));
        Some(tags.into())
    }
}

/// The field with its key, and with its brackets if it has any.
fn whole_field(text: &str, value: Range<usize>) -> Range<usize> {
    let line = line_start(text, value.start);
    let before = slice(text, line..value.start);
    let key_end = before.rfind("::").unwrap_or(0);
    let is_in_key = |c: char| !c.is_whitespace() && !matches!(c, '[' | '(' | '%');
    let before_key = before[..key_end]
        .trim_end_matches(' ')
        .trim_end_matches(is_in_key);
    let start = line + before_key.len();
    let after_field = slice(text, value.end..text.len()).trim_start_matches(['*', '_', '"']);
    let end = text.len() - after_field.len();
    let is_in_brackets =
        slice(text, line..start).ends_with(['[', '(']) && text[end..].starts_with([']', ')']);
    if is_in_brackets {
        start - 1..end + 1
    } else {
        start..end
    }
}

/// Each part goes with one space beside it, or with its line if it fills that.
fn without(text: &str, parts: impl Iterator<Item = Range<usize>>) -> String {
    let mut cuts: Vec<Range<usize>> = Vec::new();
    for part in parts {
        let line = line_start(text, part.start)..next_line(text, part.end);
        let free_from = cuts.last().map_or(0, |last| last.end);
        let cut = if slice(text, line.clone()).trim() == slice(text, part.clone()) {
            line
        } else if slice(text, part.end..line.end).starts_with(' ') {
            part.start..part.end + 1
        } else if slice(text, free_from..part.start).ends_with(' ') {
            part.start - 1..part.end
        } else {
            part
        };
        cuts.push(cut);
    }
    splice(text, cuts.into_iter().map(|cut| (cut, "")))
}
