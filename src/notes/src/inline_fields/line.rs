//! Finding the inline fields of one line.

use std::collections::HashMap;
use std::ops::Range;

use super::InlineField;
use crate::inline::is_tag_char;
use crate::lines::slice;
use crate::tasks::{after_bullet, checkbox, split_block_id};

const KEY_MARKS: [char; 4] = ['*', '_', '~', '`'];

/// A line that has fields in brackets is no field as a whole, and nor is a task's line.
pub fn fields_in(line: &str) -> Vec<InlineField> {
    let unquoted = line.trim_start_matches([' ', '\t', '>']);
    let item = after_bullet(unquoted);
    let is_of_task = item.and_then(checkbox).is_some();
    let mut fields = in_brackets(line, is_of_task);
    if fields.is_empty() && !is_of_task {
        let start = line.len() - item.unwrap_or(unquoted).len();
        fields.extend(whole_line(line, start));
    }
    fields
}

fn in_brackets(line: &str, is_of_task: bool) -> Vec<InlineField> {
    let mut fields = Vec::new();
    if !line.contains(['[', '(']) {
        return fields;
    }
    let closings = closings(line);
    let mut passed = 0;
    for (colons, _) in line.match_indices("::") {
        if colons < passed {
            continue;
        }
        let before = slice(line, passed..colons);
        let open = before.rfind(['[', ']', '(', ')']).map(|at| passed + at);
        passed = colons + 2;
        let Some(open) = open else {
            continue;
        };
        let Some(&close) = closings.get(&open) else {
            continue;
        };
        let is_wikilink = slice(line, 0..open + 1).ends_with("[[")
            && slice(line, close..line.len()).starts_with("]]");
        let key = trimmed(line, open + 1..colons, |c| {
            c.is_whitespace() || c == '*' || c == '~'
        });
        if is_wikilink || key.is_empty() || close < colons {
            continue;
        }
        passed = close + 1;
        fields.push(InlineField {
            key,
            value: trimmed(line, colons + 2..close, char::is_whitespace),
            range: open..close + 1,
            has_brackets: true,
            is_of_task,
        });
    }
    fields
}

/// Where each `[` and `(` is closed. The two kinds nest apart from each other.
fn closings(line: &str) -> HashMap<usize, usize> {
    let mut closings = HashMap::new();
    let mut square = Vec::new();
    let mut round = Vec::new();
    let mut bytes = line.bytes().enumerate();
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'\\' => {
                bytes.next();
            }
            b'[' => square.push(at),
            b'(' => round.push(at),
            b']' => closings.extend(square.pop().map(|open| (open, at))),
            b')' => closings.extend(round.pop().map(|open| (open, at))),
            _ => {}
        }
    }
    closings
}

/// `start` is after the line's quote marks and bullet.
fn whole_line(line: &str, start: usize) -> Option<InlineField> {
    let colons = line.find("::")?;
    let before = slice(line, start..colons).trim_end();
    let from_key = before.trim_start_matches(|c: char| !c.is_alphanumeric() && c != '_');
    let mut key = from_key.trim_end_matches(['*', '~', '`']);
    let mut key_start = start + before.len() - from_key.len();
    if key.starts_with('_') && key.ends_with('_') {
        key_start += key.len() - key.trim_start_matches('_').len();
        key = key.trim_matches('_');
    }
    let opening = slice(line, start..key_start);
    let is_name = key.chars().all(|c| is_tag_char(c) || c.is_whitespace());
    if key.is_empty() || !is_name || opening.ends_with("[[") {
        return None;
    }

    let before_marks = opening.trim_end_matches(KEY_MARKS);
    let marks = slice(opening, before_marks.len()..opening.len());
    let mut after = slice(line, colons + 2..line.len());
    // The colons may be bold too, as in `**key::** value`.
    if !before.ends_with(KEY_MARKS) {
        after = after.strip_prefix(marks).unwrap_or(after);
    }
    let value_start = line.len() - after.len();
    let (mut written, _) = split_block_id(after.trim_end());
    // A line is often made a comment to keep it out of sight.
    if opening.contains("%%") || written.matches("%%").count() == 1 {
        written = written.strip_suffix("%%").unwrap_or(written);
    }
    written = without_last_comment(written);
    let value = value_start..value_start + written.len();
    let value = trimmed(line, value, char::is_whitespace);
    Some(InlineField {
        key: key_start..key_start + key.len(),
        range: start + before_marks.len()..value.end,
        value,
        has_brackets: false,
        is_of_task: false,
    })
}

/// A comment after a value stays when the value changes.
fn without_last_comment(value: &str) -> &str {
    let before_comment = |(opening, closing): (&str, &str)| {
        let (before, _) = value.strip_suffix(closing)?.rsplit_once(opening)?;
        Some(before)
    };
    let mut marks = [("%%", "%%"), ("<!--", "-->")].into_iter();
    marks.find_map(before_comment).unwrap_or(value)
}

/// A range of nothing but such characters becomes an empty one at its start.
fn trimmed(line: &str, range: Range<usize>, is_trimmed: fn(char) -> bool) -> Range<usize> {
    let filled = slice(line, range.clone()).trim_end_matches(is_trimmed);
    let end = range.start + filled.len();
    end - filled.trim_start_matches(is_trimmed).len()..end
}
