//! A task's line, whose box and fields can be changed while its other bytes stay.

use std::fmt::{self, Display};
use std::ops::Range;

use jiff::civil::Date;

use super::fields::{Field, Key, Notation, date_in, fields};
use super::{after_bullet, checkbox};
use crate::lines::{slice, splice};

#[derive(Debug, Clone)]
pub struct TaskLine {
    /// Up to the box.
    bullet: String,
    pub status: char,
    /// From the box to the block id.
    pub text: String,
    /// With the space before it, or empty.
    pub block_id: String,
    end_spaces: String,
    /// For a field that is added.
    notation: Notation,
}

impl TaskLine {
    /// `line` runs from the bullet to before the line end. `usual` is the notation for a line that
    /// shows none.
    pub fn parse(line: &str, usual: Notation) -> Option<Self> {
        let from_box = after_bullet(line)?;
        let (status, rest) = checkbox(from_box)?;
        let (filled, end_spaces) = rest.split_at(rest.trim_end().len());
        let (text, block_id) = split_block_id(filled);
        let last_field = fields(text).into_iter().max_by_key(|field| field.key);
        Some(Self {
            bullet: slice(line, 0..line.len() - from_box.len()).to_owned(),
            status,
            text: text.to_owned(),
            block_id: block_id.to_owned(),
            end_spaces: end_spaces.to_owned(),
            notation: last_field.map_or(usual, |field| field.notation),
        })
    }

    pub fn has_fields(&self) -> bool {
        !fields(&self.text).is_empty()
    }

    /// None if the field is missing or empty.
    pub fn value(&self, key: Key) -> Option<&str> {
        let value = slice(&self.text, self.field(key)?.value);
        (!value.is_empty()).then_some(value)
    }

    pub fn date(&self, key: Key) -> Option<Date> {
        let (date, _range) = date_in(self.value(key)?)?;
        Some(date)
    }

    /// A date that is there keeps its link or its time of day.
    pub fn set_date(&mut self, key: Key, date: Date) {
        let date = date.to_string();
        let Some(field) = self.field(key) else {
            return self.add_field(key, &date);
        };
        let start = field.value.start;
        let old_date = match date_in(slice(&self.text, field.value.clone())) {
            Some((_, part)) => start + part.start..start + part.end,
            None => field.value,
        };
        self.text = splice(&self.text, [(old_date, date)]);
    }

    /// The field goes where the Tasks plugin would put it.
    fn add_field(&mut self, key: Key, value: &str) {
        let fields = fields(&self.text);
        let later = fields
            .iter()
            .find(|field| field.key > key && self.follows_space(field));
        let at = later.map_or(self.text.len(), |later| self.start_with_spaces(later));
        let separator = self.separator(&fields);
        let spelled = key.spelled(self.notation, value);
        self.text = splice(&self.text, [(at..at, format!("{separator}{spelled}"))]);
    }

    pub fn remove(&mut self, key: Key) {
        let mut fields = fields(&self.text);
        fields.retain(|field| field.key == key);
        self.cut(fields.into_iter().map(|field| field.range));
    }

    /// Takes these parts out of the text. A part that ends a word takes the spaces before it along.
    pub fn cut(&mut self, parts: impl Iterator<Item = Range<usize>>) {
        let mut cuts = Vec::new();
        for mut part in parts {
            let after = slice(&self.text, part.end..self.text.len());
            if after.chars().next().is_none_or(char::is_whitespace) {
                part.start = slice(&self.text, 0..part.start).trim_end().len();
            }
            cuts.push((part, ""));
        }
        self.text = splice(&self.text, cuts);
    }

    fn field(&self, key: Key) -> Option<Field> {
        fields(&self.text)
            .into_iter()
            .find(|field| field.key == key)
    }

    fn start_with_spaces(&self, field: &Field) -> usize {
        slice(&self.text, 0..field.range.start).trim_end().len()
    }

    fn follows_space(&self, field: &Field) -> bool {
        self.start_with_spaces(field) < field.range.start
    }

    /// The Tasks plugin puts two spaces before a Dataview field, and people put one.
    fn separator(&self, fields: &[Field]) -> &'static str {
        let is_double = |field: &Field| slice(&self.text, 0..field.range.start).ends_with("  ");
        if self.notation == Notation::Dataview && fields.last().is_none_or(is_double) {
            "  "
        } else {
            " "
        }
    }
}

/// The text, and its block id with the space before it. The second part may be empty.
pub fn split_block_id(text: &str) -> (&str, &str) {
    let before_name = text.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '-');
    let has_name = before_name.len() < text.len();
    match before_name.strip_suffix('^') {
        Some(before) if has_name && before.ends_with([' ', '\t']) => {
            text.split_at(before.trim_end().len())
        }
        _ => (text, ""),
    }
}

impl Display for TaskLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            bullet,
            status,
            text,
            block_id,
            end_spaces,
            ..
        } = self;
        write!(f, "{bullet}[{status}]{text}{block_id}{end_spaces}")
    }
}
