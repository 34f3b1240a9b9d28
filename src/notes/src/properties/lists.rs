//! A list with new items, in which those that stay keep their spelling and their comments.

use std::collections::{HashMap, VecDeque};
use std::ops::Range;

use itertools::Itertools;
use serde_json::Value;

use super::spell;
use crate::lines::{line_start, lines, next_line, slice};

/// How the items of the old list were written. Each spelling serves one item of the new list.
struct OldSpellings<'a, T>(HashMap<&'a Value, VecDeque<T>>);

impl<'a, T> OldSpellings<'a, T> {
    fn new(items: &'a [Value], spellings: impl IntoIterator<Item = T>) -> Self {
        let mut by_item: HashMap<&Value, VecDeque<T>> = HashMap::new();
        for (item, spelling) in items.iter().zip(spellings) {
            by_item.entry(item).or_default().push_back(spelling);
        }
        Self(by_item)
    }

    fn take(&mut self, item: &Value) -> Option<T> {
        self.0.get_mut(item)?.pop_front()
    }
}

/// `spelled` is the lines below the key. A comment between two items goes with the second.
pub fn dashed(spelled: &str, old: &[Value], new: &[Value], line_end: &str) -> String {
    let depth = lines(spelled)
        .find_map(|line| depth_of(line, '-'))
        .unwrap_or(2);
    // The new list starts with whatever stands before the first item.
    let mut list = String::new();
    let mut items = Vec::<String>::new();
    let mut comments = String::new();
    for line in lines(spelled) {
        if !items.is_empty() && depth_of(line, '#').is_some_and(|own| own <= depth) {
            comments += line;
            continue;
        }
        if depth_of(line, '-') == Some(depth) {
            items.push(String::new());
        }
        let current = items.last_mut().unwrap_or(&mut list);
        current.push_str(&std::mem::take(&mut comments));
        current.push_str(line);
    }
    let indent = " ".repeat(depth);
    let mut spellings = OldSpellings::new(old, items);
    for item in new {
        list += &match spellings.take(item) {
            Some(spelled) => spelled,
            None => format!("{indent}- {}{line_end}", spell::inline(item)),
        };
    }
    list
}

/// How far `line` is indented, if it starts with `mark`.
fn depth_of(line: &str, mark: char) -> Option<usize> {
    let words = line.trim_ascii_start();
    words.starts_with(mark).then_some(line.len() - words.len())
}

/// The items between the brackets of `[a, "b"]`, without the space and comments around them.
pub struct Bracketed<'a> {
    yaml: &'a str,
    items: Vec<Range<usize>>,
}

/// An item that has lines of its own, split at its comma.
struct ItemLines<'a> {
    before_comma: &'a str,
    after_comma: &'a str,
}

impl<'a> Bracketed<'a> {
    /// `offsets` start at the opening bracket. Of a quoted string, they hold only the first byte.
    pub fn new(yaml: &'a str, offsets: impl Iterator<Item = usize>) -> Self {
        let mut items = Vec::new();
        let mut item = None::<Range<usize>>;
        let mut depth = 0;
        let mut comment_end = 0;
        let bytes = yaml.as_bytes();
        let mut offsets = offsets.peekable();
        while let Some(at) = offsets.next()
            && let Some(&byte) = bytes.get(at)
        {
            let starts_comment = byte == b'#' && slice(yaml, 0..at).ends_with(char::is_whitespace);
            if starts_comment && at >= comment_end {
                comment_end = next_line(yaml, at);
            }
            if at < comment_end || byte.is_ascii_whitespace() {
                continue;
            }
            if matches!(byte, b']' | b'}') {
                depth -= 1;
            }
            if depth == 0 || (depth == 1 && byte == b',') {
                items.extend(item.take());
            } else {
                let end = offsets.peek().copied().unwrap_or(at + 1);
                item.get_or_insert(at..at).end = end;
            }
            if matches!(byte, b'[' | b'{') {
                depth += 1;
            }
        }
        Self { yaml, items }
    }

    /// `spelled` is the old list if that is on one line.
    pub fn on_one_line(&self, spelled: &str, old: &[Value], new: &[Value]) -> String {
        // A list that only grows keeps all its spacing.
        if !old.is_empty()
            && let Some(unclosed) = spelled.strip_suffix(']')
            && let Some(added) = new.strip_prefix(old)
            && !added.is_empty()
        {
            let kept = unclosed.trim_end_matches([' ', ',']);
            let padding = slice(unclosed, kept.len()..unclosed.len());
            let added = added.iter().map(spell::in_brackets).join(", ");
            return format!("{kept}, {added}{padding}]");
        }
        let old_items = self.items.iter().map(|item| slice(self.yaml, item.clone()));
        let mut spellings = OldSpellings::new(old, old_items);
        let mut items = new.iter().map(|item| match spellings.take(item) {
            Some(spelled) => spelled.to_owned(),
            None => spell::in_brackets(item),
        });
        format!("[{}]", items.join(", "))
    }

    /// The new lines for `below`, which are those after the `[`. None unless each item has lines of
    /// its own.
    pub fn on_own_lines(
        &self,
        below: Range<usize>,
        old: &[Value],
        new: &[Value],
        line_end: &str,
    ) -> Option<String> {
        let mut from = below.start;
        let mut items = Vec::new();
        let mut has_trailing_comma = false;
        for item in &self.items {
            let end = next_line(self.yaml, item.end);
            let after_item = slice(self.yaml, item.end..end);
            let after_comma = after_item.trim_start_matches([' ', '\t']).strip_prefix(',');
            has_trailing_comma = after_comma.is_some();
            items.push(ItemLines {
                before_comma: self.yaml.get(from..item.end)?,
                after_comma: after_comma.unwrap_or(after_item),
            });
            from = end;
        }
        let closing = self.yaml.get(from..below.end)?;
        if !closing.contains(']') {
            return None;
        }
        let first = self.items.first()?.start;
        let indent = slice(self.yaml, line_start(self.yaml, first)..first);
        let mut spellings = OldSpellings::new(old, items);
        let mut list = String::new();
        for (index, item) in new.iter().enumerate() {
            let is_last = index + 1 == new.len();
            let comma = if is_last && !has_trailing_comma {
                ""
            } else {
                ","
            };
            match spellings.take(item) {
                Some(kept) => list.extend([kept.before_comma, comma, kept.after_comma]),
                None => list.extend([indent, &spell::in_brackets(item), comma, line_end]),
            }
        }
        Some(list + closing)
    }
}
