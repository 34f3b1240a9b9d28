//! A task's line, whose box and fields can be changed while its other bytes stay.

use std::fmt::{self, Display};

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
    /// `line` runs from the bullet to before the line end. `usual` is the notation for a line that shows none.
    pub fn parse(line: &str, usual: Notation) -> Option<Self> {
        let from_box = after_bullet(line)?;
        let (status, rest) = checkbox(from_box)?;
        let (filled, end_spaces) = rest.split_at(rest.trim_end().len());
        let before_id = filled.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '-');
        let before_id = before_id
            .strip_suffix('^')
            .filter(|before| before.ends_with([' ', '\t']) && before.len() + 1 < filled.len());
        let (text, block_id) = filled.split_at(before_id.map_or(filled, str::trim_end).len());
        Some(Self {
            bullet: slice(line, 0..line.len() - from_box.len()).to_owned(),
            status,
            text: text.to_owned(),
            block_id: block_id.to_owned(),
            end_spaces: end_spaces.to_owned(),
            notation: fields(text)
                .iter()
                .max_by_key(|field| field.key)
                .map_or(usual, |field| field.notation),
        })
    }

    pub fn has_fields(&self) -> bool {
        !fields(&self.text).is_empty()
    }

    /// None also for an empty one.
    pub fn value(&self, key: Key) -> Option<&str> {
        Some(slice(&self.text, self.field(key)?.value)).filter(|value| !value.is_empty())
    }

    pub fn date(&self, key: Key) -> Option<Date> {
        Some(date_in(self.value(key)?)?.0)
    }

    /// A date that is there keeps its link or its time of day.
    pub fn set_date(&mut self, key: Key, date: Date) {
        let (range, new) = match self.field(key) {
            Some(Field { value, .. }) => {
                let part = date_in(slice(&self.text, value.clone()))
                    .map_or(0..value.len(), |(_, part)| part);
                (
                    value.start + part.start..value.start + part.end,
                    date.to_string(),
                )
            }
            None => {
                let fields = fields(&self.text);
                let later = fields
                    .iter()
                    .find(|field| field.key > key && self.follows_space(field));
                let at = later.map_or(self.text.len(), |later| self.start_with_spaces(later));
                (
                    at..at,
                    format!(
                        "{}{}",
                        self.separator(&fields),
                        key.spelled(self.notation, &date.to_string())
                    ),
                )
            }
        };
        self.text = splice(&self.text, [(range, new)]);
    }

    pub fn remove(&mut self, key: Key) {
        let removed = fields(&self.text)
            .into_iter()
            .filter(|field| field.key == key)
            .map(|field| {
                let after = slice(&self.text, field.range.end..self.text.len());
                let is_a_word = after.chars().next().is_none_or(char::is_whitespace);
                (
                    if is_a_word {
                        self.start_with_spaces(&field)
                    } else {
                        field.range.start
                    }..field.range.end,
                    "",
                )
            });
        self.text = splice(&self.text, removed);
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
