//! The lines of one property, and how they change for a new value.

use std::collections::{HashMap, VecDeque};
use std::ops::Range;

use serde_json::Value;

use super::spell;
use crate::markdown::lines::{line_end_at, line_start, lines, next_line, slice};
use crate::markdown::quoted;

pub struct Entry<'a> {
    yaml: &'a str,
    /// Whole lines, without the comments and blank lines that follow the value.
    pub lines: Range<usize>,
    indent: &'a str,
    after_colon: usize,
    /// The part of the value that is on the key's line, without a comment.
    first: Range<usize>,
}

impl<'a> Entry<'a> {
    /// None unless the key starts its line. `limit` is the start of the next key's line, and `quotes` are the
    /// document's opening quotes.
    pub fn at(yaml: &'a str, key: usize, limit: usize, quotes: &[usize]) -> Option<Self> {
        let (start, line_limit) = (line_start(yaml, key), next_line(yaml, key));
        let indent = yaml.get(start..key).filter(|indent| indent.trim_ascii().is_empty() && limit >= line_limit)?;
        let outside =
            |at: usize| if quotes.binary_search(&at).is_ok() { quoted::inside(yaml, at).end + 1 } else { at + 1 };
        let unquoted = |from: usize| {
            std::iter::successors(Some(from), move |&at| Some(outside(at))).take_while(move |&at| at < line_limit)
        };
        let byte = |at: usize| yaml.as_bytes().get(at).copied().unwrap_or(b'\n');
        let after_colon = unquoted(key).find(|&at| byte(at) == b':' && byte(at + 1).is_ascii_whitespace())? + 1;
        let comment = unquoted(after_colon).find(|&at| byte(at) == b'#' && byte(at - 1).is_ascii_whitespace());
        let value = slice(yaml, after_colon..comment.unwrap_or(line_limit)).trim_ascii_end();
        let first = after_colon + value.len() - value.trim_ascii_start().len()..after_colon + value.len();

        // In a block of text, an indented `#` is no comment.
        let is_text_block = slice(yaml, first.clone()).starts_with(['|', '>']);
        let follows_value = |line: &&str| {
            let words = line.trim_ascii_start();
            words.is_empty() || (words.starts_with('#') && !(is_text_block && line.len() - words.len() > indent.len()))
        };
        let rest = lines(slice(yaml, line_limit..limit)).collect::<Vec<_>>().into_iter();
        let end = limit - rest.rev().take_while(follows_value).map(str::len).sum::<usize>();
        Some(Self { yaml, lines: start..end, indent, after_colon, first })
    }

    pub fn indent(&self) -> &'a str {
        self.indent
    }

    /// The lines for `new`, which keep the key, its comment, the kind of quotes or list, and the items that stay.
    pub fn with_value(&self, old: &Value, new: &Value) -> String {
        let second_line = next_line(self.yaml, self.lines.start);
        let (spelled, below) = (slice(self.yaml, self.first.clone()), slice(self.yaml, second_line..self.lines.end));
        let line_end = line_end_at(self.yaml, self.lines.start).unwrap_or("\n");
        let (inline, below) = match (old, new) {
            (Value::Array(old), Value::Array(new)) if spelled.starts_with('[') => {
                (bracketed_list(if below.is_empty() { spelled } else { "" }, old, new), String::new())
            }
            (Value::Array(old), Value::Array(new)) if spelled.is_empty() && !new.is_empty() => {
                (String::new(), dashed_list(below, old, new, line_end))
            }
            (_, Value::String(text)) => (spell::string_like(spelled, text), String::new()),
            _ => fresh_value(new, self.indent, line_end),
        };
        let gap = match slice(self.yaml, self.after_colon..self.first.start) {
            _ if inline.is_empty() => "",
            "" => " ",
            gap => gap,
        };
        let (key, comment) = (self.lines.start..self.after_colon, self.first.end..second_line);
        [slice(self.yaml, key), gap, &inline, slice(self.yaml, comment), &below].concat()
    }
}

pub fn fresh(key: &str, value: &Value, indent: &str, line_end: &str) -> String {
    let (inline, below) = fresh_value(value, indent, line_end);
    let gap = if inline.is_empty() { "" } else { " " };
    format!("{indent}{}:{gap}{inline}{line_end}{below}", spell::string(key))
}

/// What goes on the key's line, and the lines below it.
fn fresh_value(value: &Value, indent: &str, line_end: &str) -> (String, String) {
    let below = |lead: String, value: &Value| format!("{indent}  {lead} {}{line_end}", spell::inline(value));
    match value {
        Value::Null => Default::default(),
        Value::Array(items) if !items.is_empty() => {
            (String::new(), items.iter().map(|item| below("-".to_owned(), item)).collect())
        }
        Value::Object(map) if !map.is_empty() => {
            (String::new(), map.iter().map(|(key, value)| below(spell::string(key) + ":", value)).collect())
        }
        _ => (spell::inline(value), String::new()),
    }
}

fn bracketed_list(spelled: &str, old: &[Value], new: &[Value]) -> String {
    let items = |items: &[Value]| items.iter().map(spell::in_brackets).collect::<Vec<_>>().join(", ");
    match (spelled.strip_suffix(']').filter(|_| !old.is_empty()), new.strip_prefix(old)) {
        (Some(open), Some(added)) => {
            let kept = open.trim_end_matches([' ', ',']);
            format!("{kept}, {}{}]", items(added), slice(open, kept.len()..open.len()))
        }
        _ => format!("[{}]", items(new)),
    }
}

/// An item that stays keeps its own lines, with the comments in and after them.
fn dashed_list(spelled: &str, old: &[Value], new: &[Value], line_end: &str) -> String {
    let dash =
        |line: &str| line.trim_ascii_start().starts_with('-').then(|| line.len() - line.trim_ascii_start().len());
    let depth = lines(spelled).find_map(dash).unwrap_or(2);
    let indent = " ".repeat(depth);
    let mut chunks = vec![String::new()];
    for line in lines(spelled) {
        chunks.extend((dash(line) == Some(depth)).then(String::new));
        chunks.last_mut().into_iter().for_each(|chunk| chunk.push_str(line));
    }
    let mut chunks = chunks.into_iter();
    let mut list = chunks.next().unwrap_or_default();
    let mut spellings: HashMap<&Value, VecDeque<String>> = HashMap::new();
    old.iter().zip(chunks).for_each(|(item, chunk)| spellings.entry(item).or_default().push_back(chunk));
    for item in new {
        let kept = spellings.get_mut(item).and_then(VecDeque::pop_front);
        list += &kept.unwrap_or_else(|| format!("{indent}- {}{line_end}", spell::inline(item)));
    }
    list
}
