//! The one way to make a part of a reply fit: the room that is left, and what can be cut to it.

use serde::Serialize;
use serde_json::{Map, Value};

use crate::{limits, text};

/// Kept free in a value that was cut, for its quotes or brackets and its ellipsis.
const MARK_SIZE: usize = 6;

/// How much JSON may still be written.
#[derive(Debug, Clone, Copy)]
pub struct Room {
    left: usize,
    unit: Unit,
}

#[derive(Debug, Clone, Copy)]
enum Unit {
    /// What a reply's allowance counts.
    Chars,
    /// What a client's `replyBytes` counts.
    Bytes,
}

impl Room {
    /// The whole allowance of one reply.
    pub fn of_reply() -> Self {
        Self::chars(limits::REPLY_CHARS)
    }

    pub fn chars(left: usize) -> Self {
        Self {
            left,
            unit: Unit::Chars,
        }
    }

    pub fn bytes(left: usize) -> Self {
        Self {
            left,
            unit: Unit::Bytes,
        }
    }

    pub fn left(self) -> usize {
        self.left
    }

    pub fn less(self, size: usize) -> Self {
        Self {
            left: self.left.saturating_sub(size),
            ..self
        }
    }

    /// What is left beside another part of the reply.
    pub fn beside(self, part: &impl Serialize) -> Self {
        self.less(self.size_of(part))
    }

    /// Takes the room for one entry of a list, with its comma. Says whether the entry fits.
    pub fn take_entry(&mut self, entry: &impl Serialize) -> bool {
        self.take(self.size_of(entry) + 1)
    }

    /// Cuts a list after the last entry that fits. Says whether any entry had to go.
    pub fn keep_first<T: Serialize>(mut self, list: &mut Vec<T>) -> bool {
        let total = list.len();
        let fitting = list
            .iter()
            .take_while(|entry| self.take_entry(entry))
            .count();
        list.truncate(fitting);
        fitting < total
    }

    /// The fields that fit. One long value doesn't push out the short values after it.
    pub fn keep_fields(mut self, fields: &Map<String, Value>) -> Map<String, Value> {
        let mut kept = Map::new();
        for (key, value) in fields {
            if self.take(self.size_of(&(key, value))) {
                kept.insert(key.clone(), value.clone());
            }
        }
        kept
    }

    /// The longest start of `text` that fits between the quotes of a JSON string.
    pub fn start_of(mut self, text: &str) -> &str {
        for (position, character) in text.char_indices() {
            let size = match (character, self.unit) {
                ('"' | '\\' | '\n' | '\r' | '\t' | '\u{8}' | '\u{c}', _) => 2,
                ('\0'..' ', _) => 6,
                // A client in JavaScript counts some characters twice.
                (_, Unit::Chars) => character.len_utf16(),
                (_, Unit::Bytes) => character.len_utf8(),
            };
            if !self.take(size) {
                return &text[..position];
            }
        }
        text
    }

    /// Cuts the longest of `values` until all fit together. A value that was cut ends in an
    /// ellipsis. Says whether any value was cut.
    pub fn share_among<'a>(mut self, values: impl IntoIterator<Item = &'a mut Value>) -> bool {
        let mut sized: Vec<_> = values
            .into_iter()
            .map(|value| (self.size_of(value) + 1, value))
            .collect();
        sized.sort_by_key(|(size, _)| *size);
        let count = sized.len();
        let mut was_cut = false;
        for (position, (size, value)) in sized.into_iter().enumerate() {
            let share = Self {
                left: self.left / (count - position),
                ..self
            };
            if size > share.left {
                share.less(MARK_SIZE).cut_with_ellipsis(value);
                was_cut = true;
            }
            self.left -= size.min(share.left);
        }
        was_cut
    }

    fn cut_with_ellipsis(self, value: &mut Value) {
        match value {
            Value::Array(items) => {
                self.keep_first(items);
                items.push("…".into());
            }
            Value::String(whole) => {
                let kept_chars = self.start_of(whole).chars().count();
                *whole = text::shorten(whole, kept_chars).into_owned();
            }
            _ => {
                *value = value.to_string().into();
                self.cut_with_ellipsis(value);
            }
        }
    }

    /// Takes nothing if `size` doesn't fit.
    fn take(&mut self, size: usize) -> bool {
        let fits = size <= self.left;
        if fits {
            self.left -= size;
        }
        fits
    }

    fn size_of(self, value: &impl Serialize) -> usize {
        match self.unit {
            Unit::Chars => json_chars(value),
            Unit::Bytes => serde_json::to_string(value).map_or(0, |json| json.len()),
        }
    }
}

pub fn json_chars(value: &impl Serialize) -> usize {
    serde_json::to_string(value).map_or(0, |json| json.chars().count())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    const AWKWARD: &str = "a\"\\\n\u{1}é€😀 and some more words";

    #[test]
    fn the_start_of_a_text_is_the_longest_that_fits_its_bytes() {
        let spelled_bytes = |text: &str| json!(text).to_string().len() - 2;
        for bytes in 0..=spelled_bytes(AWKWARD) {
            let start = Room::bytes(bytes).start_of(AWKWARD);
            assert!(spelled_bytes(start) <= bytes);
            if start != AWKWARD {
                let longer = &AWKWARD[..AWKWARD.ceil_char_boundary(start.len() + 1)];
                assert!(spelled_bytes(longer) > bytes);
            }
        }
    }

    #[test]
    fn a_list_ends_at_the_first_entry_that_does_not_fit() {
        let mut list = vec!["a", "far too long", "b"];
        assert!(Room::chars(10).keep_first(&mut list));
        assert_eq!(list, ["a"]);
        assert!(!Room::chars(4).keep_first(&mut list));
    }

    #[test]
    fn a_long_field_leaves_room_for_the_fields_after_it() {
        let fields = json!({"long": "x".repeat(50), "short": 1});
        let kept = Room::chars(20).keep_fields(fields.as_object().unwrap());
        assert_eq!(Value::from(kept), json!({"short": 1}));
    }

    #[test]
    fn only_the_longest_values_are_cut_to_share_a_room() {
        let mut values = [json!(AWKWARD.repeat(9)), json!(7), json!(vec![1; 200])];
        assert!(Room::chars(100).share_among(&mut values));
        assert!(json_chars(&values) <= 100);
        assert!(values[0].as_str().unwrap().ends_with('…'));
        assert_eq!(values[1], 7);
        assert_eq!(values[2].as_array().unwrap().last().unwrap(), "…");
    }
}
