//! A list with new items, in which those that stay keep their spelling and their comments.

use std::collections::{HashMap, VecDeque};
use std::ops::Range;

use serde_json::Value;

use super::spell;
use crate::lines::{line_start, lines, next_line, slice};

/// For each of `new`, what was spelled for the same item of `old`.
fn kept<'a, T>(
    old: &'a [Value],
    spelled: Vec<T>,
    new: &'a [Value],
) -> impl Iterator<Item = (&'a Value, Option<T>)> {
    let mut spellings: HashMap<&Value, VecDeque<T>> = HashMap::new();
    old.iter()
        .zip(spelled)
        .for_each(|(item, spelling)| spellings.entry(item).or_default().push_back(spelling));
    new.iter()
        .map(move |item| (item, spellings.get_mut(item).and_then(VecDeque::pop_front)))
}

/// `spelled` is the lines below the key. A comment between two items goes with the second.
pub fn dashed(spelled: &str, old: &[Value], new: &[Value], line_end: &str) -> String {
    let depth_of = |line: &str, mark: char| {
        line.trim_ascii_start()
            .starts_with(mark)
            .then(|| line.len() - line.trim_ascii_start().len())
    };
    let depth = lines(spelled)
        .find_map(|line| depth_of(line, '-'))
        .unwrap_or(2);
    let mut list = String::new();
    let mut items = Vec::<String>::new();
    let mut comments = String::new();
    for line in lines(spelled) {
        if !items.is_empty() && depth_of(line, '#').is_some_and(|own| own <= depth) {
            comments += line;
            continue;
        }
        items.extend((depth_of(line, '-') == Some(depth)).then(String::new));
        items
            .last_mut()
            .unwrap_or(&mut list)
            .extend([&std::mem::take(&mut comments), line]);
    }
    let fresh = |item| format!("{:depth$}- {}{line_end}", "", spell::inline(item));
    list.extend(
        kept(old, items, new).map(|(item, spelled)| spelled.unwrap_or_else(|| fresh(item))),
    );
    list
}

/// The items between the brackets of `[a, "b"]`, without the space and comments around them.
pub struct Bracketed<'a> {
    yaml: &'a str,
    items: Vec<Range<usize>>,
}

impl<'a> Bracketed<'a> {
    /// `offsets` are those from the opening bracket on, of which a quoted string has only its first.
    pub fn new(yaml: &'a str, offsets: impl Iterator<Item = usize>) -> Self {
        let mut items = Vec::new();
        let mut item = None::<Range<usize>>;
        let mut depth = 0;
        let mut comment_end = 0;
        let bytes = yaml.as_bytes();
        let mut offsets = offsets.peekable();
        while let Some((at, byte)) = offsets.next().and_then(|at| Some((at, *bytes.get(at)?))) {
            if byte == b'#'
                && at >= comment_end
                && slice(yaml, 0..at).ends_with(char::is_whitespace)
            {
                comment_end = next_line(yaml, at);
            }
            if at < comment_end || byte.is_ascii_whitespace() {
                continue;
            }
            depth -= i32::from(matches!(byte, b']' | b'}'));
            if depth == 0 || (depth == 1 && byte == b',') {
                items.extend(item.take());
            } else {
                item.get_or_insert(at..at).end = offsets.peek().copied().unwrap_or(at + 1);
            }
            depth += i32::from(matches!(byte, b'[' | b'{'));
        }
        Self { yaml, items }
    }

    /// `spelled` is the old list if that is on one line.
    pub fn on_one_line(&self, spelled: &str, old: &[Value], new: &[Value]) -> String {
        if let (Some(open), Some(added @ [_, ..]), [_, ..]) =
            (spelled.strip_suffix(']'), new.strip_prefix(old), old)
        {
            let kept = open.trim_end_matches([' ', ',']);
            let added = Vec::from_iter(added.iter().map(spell::in_brackets));
            return format!(
                "{kept}, {}{}]",
                added.join(", "),
                slice(open, kept.len()..open.len())
            );
        }
        let spelled = self
            .items
            .iter()
            .map(|item| slice(self.yaml, item.clone()))
            .collect();
        let items = kept(old, spelled, new)
            .map(|(item, kept)| kept.map_or_else(|| spell::in_brackets(item), str::to_owned));
        format!("[{}]", Vec::from_iter(items).join(", "))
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
        let mut last_comma = "";
        for item in &self.items {
            let end = next_line(self.yaml, item.end);
            let after = slice(self.yaml, item.end..end);
            let rest = after
                .trim_start_matches([' ', '\t'])
                .strip_prefix(',')
                .unwrap_or(after);
            items.push((self.yaml.get(from..item.end)?, rest));
            (from, last_comma) = (end, if rest.len() < after.len() { "," } else { "" });
        }
        let closing = self
            .yaml
            .get(from..below.end)
            .filter(|closing| closing.contains(']'))?;
        let first = self.items.first()?.start;
        let indent = slice(self.yaml, line_start(self.yaml, first)..first);
        let mut list = String::new();
        for (number, (item, kept)) in kept(old, items, new).enumerate() {
            let fresh = || (format!("{indent}{}", spell::in_brackets(item)), line_end);
            let (spelled, rest) =
                kept.map_or_else(fresh, |(spelled, rest)| (spelled.to_owned(), rest));
            list.extend([
                &*spelled,
                if number + 1 < new.len() {
                    ","
                } else {
                    last_comma
                },
                rest,
            ]);
        }
        Some(list + closing)
    }
}
