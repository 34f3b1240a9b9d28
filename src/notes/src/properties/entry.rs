//! The lines of one property, and how they change for a new value.

use std::ops::Range;

use serde_json::Value;

use super::lists::{self, Bracketed};
use super::{changes, spell};
use crate::lines::{line_end_at, line_start, lines, next_line, slice, splice};
use crate::{quoted, yaml};

pub struct Entry<'a> {
    yaml: &'a str,
    /// The offsets of the document's opening quotes.
    quotes: &'a [usize],
    /// Whole lines, without the comments and blank lines that follow the value.
    pub lines: Range<usize>,
    indent: &'a str,
    after_colon: usize,
    /// The part of the value that is on the key's line, without a comment.
    first: Range<usize>,
}

/// A value as it is written after its key.
#[derive(Default)]
struct Spelling {
    on_key_line: String,
    below: String,
}

impl Spelling {
    fn on_key_line(on_key_line: String) -> Self {
        Self {
            on_key_line,
            below: String::new(),
        }
    }

    fn below(below: String) -> Self {
        Self {
            on_key_line: String::new(),
            below,
        }
    }
}

impl<'a> Entry<'a> {
    /// None unless the key starts its line. `limit` is the start of the next key's line, and
    /// `quotes` are the document's opening quotes.
    pub fn at(yaml: &'a str, key: usize, limit: usize, quotes: &'a [usize]) -> Option<Self> {
        let start = line_start(yaml, key);
        let line_limit = next_line(yaml, key);
        let indent = yaml.get(start..key)?;
        if !indent.trim_ascii().is_empty() || limit < line_limit {
            return None;
        }
        let unquoted = |from: usize| outside_quotes(yaml, quotes, from..line_limit);
        let byte = |at: usize| yaml.as_bytes().get(at).copied().unwrap_or(b'\n');
        let after_colon =
            unquoted(key).find(|&at| byte(at) == b':' && byte(at + 1).is_ascii_whitespace())? + 1;
        let comment = unquoted(after_colon)
            .find(|&at| byte(at) == b'#' && byte(at - 1).is_ascii_whitespace());
        let value = slice(yaml, after_colon..comment.unwrap_or(line_limit)).trim_ascii_end();
        let value_end = after_colon + value.len();
        let first = value_end - value.trim_ascii_start().len()..value_end;

        // In a block of text, an indented `#` is no comment.
        let is_text_block = slice(yaml, first.clone()).starts_with(['|', '>']);
        let later_lines: Vec<&str> = lines(slice(yaml, line_limit..limit)).collect();
        let mut end = limit;
        for line in later_lines.into_iter().rev() {
            let words = line.trim_ascii_start();
            let is_in_text_block = is_text_block && line.len() - words.len() > indent.len();
            let is_comment = words.starts_with('#') && !is_in_text_block;
            if !words.is_empty() && !is_comment {
                break;
            }
            end -= line.len();
        }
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

    /// The bytes that spell the key, with its quotes.
    pub fn key(&self) -> Range<usize> {
        let start = self.lines.start + self.indent.len();
        start
            ..start
                + slice(self.yaml, start..self.after_colon - 1)
                    .trim_ascii_end()
                    .len()
    }

    /// The lines for `new`, which keep the key, its comment, the kind of quotes or list, and the
    /// items that stay.
    pub fn with_value(&self, old: &Value, new: &Value) -> String {
        let Spelling { on_key_line, below } = self.respelled(old, new);
        let key = slice(self.yaml, self.lines.start..self.after_colon);
        let old_gap = slice(self.yaml, self.after_colon..self.first.start);
        let gap = if on_key_line.is_empty() {
            ""
        } else if old_gap.is_empty() {
            " "
        } else {
            old_gap
        };
        let comment_and_line_end = slice(self.yaml, self.first.end..self.lines_below().start);
        format!("{key}{gap}{on_key_line}{comment_and_line_end}{below}")
    }

    fn lines_below(&self) -> Range<usize> {
        next_line(self.yaml, self.lines.start)..self.lines.end
    }

    fn line_end(&self) -> &'static str {
        line_end_at(self.yaml, self.lines.start).unwrap_or("\n")
    }

    fn respelled(&self, old: &Value, new: &Value) -> Spelling {
        let first = slice(self.yaml, self.first.clone());
        let below = slice(self.yaml, self.lines_below());
        let line_end = self.line_end();
        match (old, new) {
            (Value::Array(old), Value::Array(new)) if first.starts_with('[') => {
                self.bracketed_list(old, new)
            }
            (Value::Array(old), Value::Array(new)) if first.is_empty() && !new.is_empty() => {
                Spelling::below(lists::dashed(below, old, new, line_end))
            }
            (Value::Object(_), Value::Object(new))
                if first.is_empty()
                    && !new.is_empty()
                    && let Ok(inner) = yaml::load(below)
                    && let Ok(changes) = changes(below, &inner, new, line_end) =>
            {
                Spelling::below(splice(below, changes))
            }
            (_, Value::String(text)) => Spelling::on_key_line(spell::string_like(first, text)),
            _ => fresh_value(new, self.indent, line_end),
        }
    }

    fn bracketed_list(&self, old: &[Value], new: &[Value]) -> Spelling {
        let first = slice(self.yaml, self.first.clone());
        let offsets = outside_quotes(self.yaml, self.quotes, self.first.start..self.lines.end);
        let list = Bracketed::new(self.yaml, offsets);
        if first == "["
            && let Some(below) = list.on_own_lines(self.lines_below(), old, new, self.line_end())
        {
            return Spelling {
                on_key_line: first.to_owned(),
                below,
            };
        }
        let old_line = if self.lines_below().is_empty() {
            first
        } else {
            ""
        };
        Spelling::on_key_line(list.on_one_line(old_line, old, new))
    }
}

/// The offsets of `range`, but only the first of each quoted string.
pub fn outside_quotes<'a>(
    yaml: &'a str,
    quotes: &'a [usize],
    range: Range<usize>,
) -> impl Iterator<Item = usize> + 'a {
    let next = move |&at: &usize| {
        let opens_string = quotes.binary_search(&at).is_ok();
        let last_byte = if opens_string {
            quoted::inside(yaml, at).end
        } else {
            at
        };
        Some(last_byte + 1)
    };
    std::iter::successors(Some(range.start), next).take_while(move |&at| at < range.end)
}

/// The lines of a new property.
pub fn fresh(key: &str, value: &Value, indent: &str, line_end: &str) -> String {
    let key = spell::string(key);
    let Spelling { on_key_line, below } = fresh_value(value, indent, line_end);
    let gap = if on_key_line.is_empty() { "" } else { " " };
    format!("{indent}{key}:{gap}{on_key_line}{line_end}{below}")
}

fn fresh_value(value: &Value, indent: &str, line_end: &str) -> Spelling {
    let line =
        |lead: &str, value: &Value| format!("{indent}  {lead} {}{line_end}", spell::inline(value));
    match value {
        Value::Null => Spelling::default(),
        Value::Array(items) if !items.is_empty() => {
            Spelling::below(items.iter().map(|item| line("-", item)).collect())
        }
        Value::Object(map) if !map.is_empty() => {
            let lines = map
                .iter()
                .map(|(key, value)| line(&(spell::string(key) + ":"), value));
            Spelling::below(lines.collect())
        }
        _ => Spelling::on_key_line(spell::inline(value)),
    }
}
