//! The lines of one property, and how they change for a new value.

use std::ops::Range;

use serde_json::Value;

use super::lists::{self, Bracketed};
use super::{changes, spell};
use crate::lines::{line_end_at, line_start, lines, next_line, slice, splice};
use crate::{quoted, yaml};

pub struct Entry<'a> {
    yaml: &'a str,
    quotes: &'a [usize],
    /// Whole lines, without the comments and blank lines that follow the value.
    pub lines: Range<usize>,
    indent: &'a str,
    after_colon: usize,
    /// The part of the value that is on the key's line, without a comment.
    first: Range<usize>,
}

impl<'a> Entry<'a> {
    /// None unless the key starts its line. `limit` is the start of the next key's line, and
    /// `quotes` are the document's opening quotes.
    pub fn at(yaml: &'a str, key: usize, limit: usize, quotes: &'a [usize]) -> Option<Self> {
        let start = line_start(yaml, key);
        let line_limit = next_line(yaml, key);
        let indent = yaml
            .get(start..key)
            .filter(|indent| indent.trim_ascii().is_empty() && limit >= line_limit)?;
        let unquoted = |from: usize| outside_quotes(yaml, quotes, from..line_limit);
        let byte = |at: usize| yaml.as_bytes().get(at).copied().unwrap_or(b'\n');
        let after_colon =
            unquoted(key).find(|&at| byte(at) == b':' && byte(at + 1).is_ascii_whitespace())? + 1;
        let comment = unquoted(after_colon)
            .find(|&at| byte(at) == b'#' && byte(at - 1).is_ascii_whitespace());
        let value = slice(yaml, after_colon..comment.unwrap_or(line_limit)).trim_ascii_end();
        let first =
            after_colon + value.len() - value.trim_ascii_start().len()..after_colon + value.len();

        // In a block of text, an indented `#` is no comment.
        let is_text_block = slice(yaml, first.clone()).starts_with(['|', '>']);
        let follows_value = |line: &&str| {
            let words = line.trim_ascii_start();
            words.is_empty()
                || (words.starts_with('#')
                    && !(is_text_block && line.len() - words.len() > indent.len()))
        };
        let rest = lines(slice(yaml, line_limit..limit))
            .collect::<Vec<_>>()
            .into_iter();
        let end = limit
            - rest
                .rev()
                .take_while(follows_value)
                .map(str::len)
                .sum::<usize>();
        Some(Self {
            yaml,
            quotes,
            lines: start..end,
            indent,
            after_colon,
            first,
        })
    }

    pub fn indent(&self) -> &'a str {
        self.indent
    }

    /// The lines for `new`, which keep the key, its comment, the kind of quotes or list, and the
    /// items that stay.
    pub fn with_value(&self, old: &Value, new: &Value) -> String {
        let second_line = next_line(self.yaml, self.lines.start);
        let spelled = slice(self.yaml, self.first.clone());
        let below = slice(self.yaml, second_line..self.lines.end);
        let line_end = line_end_at(self.yaml, self.lines.start).unwrap_or("\n");
        let (inline, below) = match (old, new) {
            (Value::Array(old), Value::Array(new)) if spelled.starts_with('[') => {
                let offsets =
                    outside_quotes(self.yaml, self.quotes, self.first.start..self.lines.end);
                let list = Bracketed::new(self.yaml, offsets);
                match list
                    .on_own_lines(second_line..self.lines.end, old, new, line_end)
                    .filter(|_| spelled == "[")
                {
                    Some(lines) => (spelled.to_owned(), lines),
                    None => (
                        list.on_one_line(if below.is_empty() { spelled } else { "" }, old, new),
                        String::new(),
                    ),
                }
            }
            (Value::Array(old), Value::Array(new)) if spelled.is_empty() && !new.is_empty() => {
                (String::new(), lists::dashed(below, old, new, line_end))
            }
            (Value::Object(_), Value::Object(new))
                if spelled.is_empty()
                    && !new.is_empty()
                    && let Ok(inner) = yaml::load(below)
                    && let Ok(changes) = changes(below, &inner, new, line_end) =>
            {
                (String::new(), splice(below, changes))
            }
            (_, Value::String(text)) => (spell::string_like(spelled, text), String::new()),
            _ => fresh_value(new, self.indent, line_end),
        };
        let gap = match slice(self.yaml, self.after_colon..self.first.start) {
            _ if inline.is_empty() => "",
            "" => " ",
            gap => gap,
        };
        let key = self.lines.start..self.after_colon;
        let comment = self.first.end..second_line;
        [
            slice(self.yaml, key),
            gap,
            &inline,
            slice(self.yaml, comment),
            &below,
        ]
        .concat()
    }
}

/// The offsets of `range`, but only the first of each quoted string.
fn outside_quotes<'a>(
    yaml: &'a str,
    quotes: &'a [usize],
    range: Range<usize>,
) -> impl Iterator<Item = usize> + 'a {
    let next = move |&at: &usize| {
        Some(
            1 + if quotes.binary_search(&at).is_ok() {
                quoted::inside(yaml, at).end
            } else {
                at
            },
        )
    };
    std::iter::successors(Some(range.start), next).take_while(move |&at| at < range.end)
}

pub fn fresh(key: &str, value: &Value, indent: &str, line_end: &str) -> String {
    let (inline, below) = fresh_value(value, indent, line_end);
    let gap = if inline.is_empty() { "" } else { " " };
    format!(
        "{indent}{}:{gap}{inline}{line_end}{below}",
        spell::string(key)
    )
}

/// What goes on the key's line, and the lines below it.
fn fresh_value(value: &Value, indent: &str, line_end: &str) -> (String, String) {
    let below = |lead: String, value: &Value| {
        format!("{indent}  {lead} {}{line_end}", spell::inline(value))
    };
    match value {
        Value::Null => Default::default(),
        Value::Array(items) if !items.is_empty() => (
            String::new(),
            items
                .iter()
                .map(|item| below("-".to_owned(), item))
                .collect(),
        ),
        Value::Object(map) if !map.is_empty() => (
            String::new(),
            map.iter()
                .map(|(key, value)| below(spell::string(key) + ":", value))
                .collect(),
        ),
        _ => (spell::inline(value), String::new()),
    }
}
