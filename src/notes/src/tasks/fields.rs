//! The fields in a task's text: `📅 2031-02-03` or `[due:: 2031-02-03]`.

use std::ops::Range;

use itertools::Itertools;
use jiff::civil::Date;

use super::at_date::CardDates;
use crate::lines::{slice, splice};

/// In the order in which the Tasks plugin writes them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Key {
    Id,
    DependsOn,
    Priority,
    Repeat,
    OnCompletion,
    Created,
    Start,
    Scheduled,
    Due,
    Cancelled,
    Completion,
}

/// Each key's emoji, of which the first is written, and its name in Dataview.
const KEYS: [(Key, &str, &str); 11] = [
    (Key::Id, "🆔", "id"),
    (Key::DependsOn, "⛔", "dependsOn"),
    (Key::Priority, "🔺⏫🔼🔽⏬", "priority"),
    (Key::Repeat, "🔁", "repeat"),
    (Key::OnCompletion, "🏁", "onCompletion"),
    (Key::Created, "➕", "created"),
    (Key::Start, "🛫", "start"),
    (Key::Scheduled, "⏳⌛", "scheduled"),
    (Key::Due, "📅📆🗓", "due"),
    (Key::Cancelled, "❌", "cancelled"),
    (Key::Completion, "✅", "completion"),
];
/// How far a closing mark is looked for, which keeps a line of opening marks linear.
pub const REACH: usize = 512;
const DATE_SEPARATORS: [char; 3] = ['-', '/', '.'];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Notation {
    Emoji,
    Dataview,
}

#[derive(Debug, Clone)]
pub struct Field {
    pub key: Key,
    pub notation: Notation,
    pub range: Range<usize>,
    /// Of a priority emoji, the emoji itself.
    pub value: Range<usize>,
}

impl Key {
    fn takes_a_date(self) -> bool {
        self >= Self::Created
    }

    pub fn spelled(self, notation: Notation, value: &str) -> String {
        let (_, emojis, name) = KEYS[self as usize];
        match notation {
            Notation::Emoji => {
                let emoji = emojis.chars().next().unwrap_or_default();
                format!("{emoji} {value}")
            }
            Notation::Dataview => format!("[{name}:: {value}]"),
        }
    }
}

impl Field {
    /// Whether it should hold a date, and holds something else.
    fn is_unreadable(&self, text: &str) -> bool {
        let value = slice(text, self.value.clone());
        if !self.key.takes_a_date() || value.is_empty() {
            return false;
        }
        // `✅` and `❌` are common in prose, and their dates are replaced unasked, so they need the
        // plugin's own form.
        let is_strict = self.notation == Notation::Emoji
            && matches!(self.key, Key::Cancelled | Key::Completion);
        date_in(value)
            .is_none_or(|(date, part)| is_strict && slice(value, part) != date.to_string())
    }
}

/// The fields, wherever they stand, but not in code or in a wikilink. A date's field counts only
/// with a real date.
pub fn fields(text: &str) -> Vec<Field> {
    let mut fields = apparent_fields(text);
    fields.retain(|field| !field.is_unreadable(text));
    fields
}

/// A field like `📅 03/02/2031`, where the text has no real date for `key`.
pub fn unreadable_date(text: &str, key: Key) -> Option<Field> {
    let mut own = apparent_fields(text);
    own.retain(|field| field.key == key);
    if own.iter().all(|field| field.is_unreadable(text)) {
        own.into_iter().next()
    } else {
        None
    }
}

/// What the task says, without its fields and block id.
pub fn description(text: &str) -> String {
    let bare = splice(
        text,
        fields(text).into_iter().map(|field| (field.range, " ")),
    );
    let at_dates = CardDates::default().find_in(&bare);
    splice(&bare, at_dates.into_iter().map(|date| (date.range, " ")))
        .split_whitespace()
        .filter(|word| !word.starts_with('^'))
        .join(" ")
}

/// A date with its year first, alone, as a link or before a time, and where in `value` it stands.
pub fn date_in(value: &str) -> Option<(Date, Range<usize>)> {
    let start = if value.starts_with("[[") { 2 } else { 0 };
    let (written, after) = split_digits(slice(value, start..value.len()));
    let (year, month, day) = written.split(DATE_SEPARATORS).collect_tuple()?;
    let date = Date::new(year.parse().ok()?, month.parse().ok()?, day.parse().ok()?).ok()?;
    let is_time = |c: char| c.is_ascii_digit() || "TZ :.+-apmAPM".contains(c);
    let is_alone = if start > 0 {
        after == "]]"
    } else {
        after.chars().all(is_time)
    };
    (year.len() == 4 && is_alone).then_some((date, start..start + written.len()))
}

/// The digits and separators that `text` starts with, and the rest.
fn split_digits(text: &str) -> (&str, &str) {
    let run = text
        .split(|c: char| !c.is_ascii_digit() && !DATE_SEPARATORS.contains(&c))
        .next()
        .unwrap_or_default();
    text.split_at(run.trim_end_matches(DATE_SEPARATORS).len())
}

/// The length of what looks like a date at the start of `text`: three numbers that are a word or a
/// link of their own.
pub fn date_length(text: &str) -> Option<usize> {
    let link = text.strip_prefix("[[");
    let (written, after) = split_digits(link.unwrap_or(text));
    let numbers = written
        .split(DATE_SEPARATORS)
        .filter(|number| !number.is_empty());
    if numbers.count() != 3 {
        return None;
    }
    let after = match (link, after.strip_prefix('T')) {
        (Some(_), _) => after.strip_prefix("]]")?,
        (None, Some(time)) => {
            time.trim_start_matches(|c: char| c.is_ascii_digit() || matches!(c, ':' | 'Z'))
        }
        (None, None) => after,
    };
    let goes_on = after
        .trim_start_matches(['-', '/', '.', '_'])
        .starts_with(|c: char| c.is_ascii_alphanumeric());
    (!goes_on).then_some(text.len() - after.len())
}

/// All that looks like a field, also with a date that can't be read.
fn apparent_fields(text: &str) -> Vec<Field> {
    let mut fields = Vec::new();
    let mut passed = 0;
    for (at, first) in text.char_indices() {
        if at < passed || (first.is_ascii() && !matches!(first, '[' | '(' | '`')) {
            continue;
        }
        let rest = slice(text, at..text.floor_char_boundary(at + REACH));
        if let Some(length) = enclosed(rest, "`", "`").or_else(|| enclosed(rest, "[[", "]]")) {
            passed = at + length;
            continue;
        }
        let field = if first.is_ascii() {
            dataview_field(rest)
        } else {
            emoji_field(rest, first)
        };
        if let Some(field) = field {
            let shifted = |range: Range<usize>| at + range.start..at + range.end;
            passed = at + field.range.end;
            fields.push(Field {
                range: shifted(field.range),
                value: shifted(field.value),
                ..field
            });
        }
    }
    without_decoration(text, fields)
}

/// `🏁 delete the old files` is prose. An emoji whose value is a plain word counts only among the
/// fields and tags that end the text.
fn without_decoration(text: &str, mut fields: Vec<Field>) -> Vec<Field> {
    let mut next_start = text.len();
    let mut is_at_end = true;
    fields.reverse();
    fields.retain(|field| {
        let mut words_after = slice(text, field.range.end..next_start).split_whitespace();
        is_at_end &= words_after.all(|word| word.starts_with(['#', '^']));
        next_start = field.range.start;
        let takes_a_word = matches!(field.key, Key::Id | Key::DependsOn | Key::OnCompletion);
        is_at_end || field.notation == Notation::Dataview || !takes_a_word
    });
    fields.reverse();
    fields
}

/// The length of what `text` starts with, from `open` through `close`.
pub fn enclosed(text: &str, open: &str, close: &str) -> Option<usize> {
    let inner_length = text.strip_prefix(open)?.find(close)?;
    Some(open.len() + inner_length + close.len())
}

fn dataview_field(text: &str) -> Option<Field> {
    let close = match text.chars().next()? {
        '[' => ']',
        '(' => ')',
        _ => return None,
    };
    let inner = slice(text, 1..text.len()).trim_start();
    let (name, after) = inner.split_at(inner.find(|c: char| !c.is_ascii_alphabetic())?);
    let value = after.trim_start().strip_prefix("::")?.trim_start();
    let (key, ..) = KEYS
        .into_iter()
        .find(|(_, _, own)| own.eq_ignore_ascii_case(name))?;
    let start = text.len() - value.len();
    let link = enclosed(value, "[[", "]]").unwrap_or(0);
    let end = start + link + slice(value, link..value.len()).find(close)?;
    let value = start..start + slice(text, start..end).trim_end().len();
    Some(Field {
        key,
        notation: Notation::Dataview,
        range: 0..end + 1,
        value,
    })
}

fn emoji_field(text: &str, emoji: char) -> Option<Field> {
    let (key, ..) = KEYS.into_iter().find(|(_, own, _)| own.contains(emoji))?;
    let field = |end, value| Field {
        key,
        notation: Notation::Emoji,
        range: 0..end,
        value,
    };
    let after = slice(text, emoji.len_utf8()..text.len()).trim_start_matches('\u{fe0f}');
    let value = after.trim_start();
    let in_id = |c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_');
    let in_id_list = |c: char| in_id(c) || matches!(c, ',' | ' ');
    let in_rule = |c: char| {
        c.is_alphanumeric() || c.is_whitespace() || matches!(c, ',' | '!' | '.' | '-' | ':')
    };
    let length = match key {
        Key::Priority => return Some(field(text.len() - after.len(), 0..emoji.len_utf8())),
        Key::Id | Key::OnCompletion => leading(value, in_id).len(),
        Key::DependsOn => id_list(leading(value, in_id_list)),
        Key::Repeat => leading(value, in_rule).len(),
        _ => date_length(value)?,
    };
    if length == 0 {
        return None;
    }
    let start = text.len() - value.len();
    Some(field(start + length, start..start + length))
}

/// The characters at the start of `text` for which `holds` is true, without spaces at their end.
fn leading(text: &str, holds: impl Fn(char) -> bool) -> &str {
    let run = text.split(|c| !holds(c)).next().unwrap_or_default();
    run.trim_end()
}

/// The length of `a, b,c` at the start of `text`. It ends at a space with no comma beside it.
fn id_list(text: &str) -> usize {
    for (space, _) in text.match_indices(' ') {
        let (before, after) = text.split_at(space);
        if !before.trim_end().ends_with(',') && !after.trim_start().starts_with(',') {
            return space;
        }
    }
    text.len()
}
