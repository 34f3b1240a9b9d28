//! Shortening a reply that is already JSON. Each action says which parts of its reply may be cut.

use protocol::{NotesRead, Room, json_chars, limits, to_json};
use serde::Deserialize;
use serde_json::{Map, Value, json};

/// Kept free for a `nextOffset` in place of null.
const OFFSET_BYTES: usize = 24;
/// Kept free in a change's reply for `replayed`.
const REPLAYED_CHARS: usize = 100;
/// Kept free in a cut reply for `truncated`, `total`, `replayed` and the keys of the lists.
const SPARE_CHARS: usize = 400;

/// What the offsets of a reading action count.
#[derive(Debug, Clone, Copy)]
pub enum Paging {
    /// The reply is no page.
    None,
    /// The bytes of `content`.
    Text,
    /// The entries of those of these lists that the reply has, as one list.
    Lists(&'static [&'static str]),
    /// The same, unless the reply has `annotations`. Those and `headings` are paged side by side.
    Outline(&'static [&'static str]),
    /// Each of `notes` has its own offset, in the bytes of its `content`.
    Notes,
}

/// A call's `replyBytes`: it ends a page early for a client that would cut the page, and
/// `nextOffset` leads on from there. The daemon does this itself, because it must know which text
/// an assistant was given.
#[derive(Debug, Clone, Copy)]
pub struct ReplySize {
    pub most_bytes: usize,
    /// Where the call's page starts in its list.
    pub offset: u64,
}

impl ReplySize {
    /// A reply that is no page, or that can't be shorter, stays as it is.
    pub fn fit(self, reply: &mut Value, paging: Paging) {
        let bytes = reply.to_string().len();
        if bytes <= self.most_bytes {
            return;
        }
        let Some(page) = reply.as_object_mut() else {
            return;
        };
        let excess = bytes + OFFSET_BYTES - self.most_bytes;
        let next_offset = match paging {
            Paging::None => None,
            Paging::Text => shorten_text(page, excess),
            Paging::Notes => return shorten_notes(page, self.most_bytes),
            Paging::Outline(_) if page.contains_key("annotations") => {
                shorten_side_by_side(page, excess).map(|left| self.offset + left)
            }
            Paging::Lists(keys) | Paging::Outline(keys) => {
                shorten_lists(page, keys, excess).map(|left| self.offset + left)
            }
        };
        if let Some(next_offset) = next_offset {
            page.insert("nextOffset".to_owned(), json!(next_offset));
        }
    }
}

/// Drops entries from the end, but never the first entry. Gives how many entries are left.
fn shorten_lists(page: &mut Map<String, Value>, keys: &[&str], mut excess: usize) -> Option<u64> {
    let lists = keys.iter().filter_map(|key| page.get(*key)?.as_array());
    let mut left: usize = lists.map(Vec::len).sum();
    if left <= 1 {
        return None;
    }
    for key in keys.iter().rev() {
        let Some(Value::Array(list)) = page.get_mut(*key) else {
            continue;
        };
        while excess > 0
            && left > 1
            && let Some(last) = list.pop()
        {
            // An entry goes with its comma.
            excess = excess.saturating_sub(last.to_string().len() + 1);
            left -= 1;
        }
    }
    Some(left as u64)
}

/// Drops the last heading and annotation together, but never the first. Gives how many are left.
fn shorten_side_by_side(page: &mut Map<String, Value>, mut excess: usize) -> Option<u64> {
    const KEYS: [&str; 2] = ["headings", "annotations"];
    let lists = KEYS.iter().filter_map(|key| page.get(*key)?.as_array());
    let mut left = lists.map(Vec::len).max().filter(|longest| *longest > 1)?;
    while excess > 0 && left > 1 {
        left -= 1;
        for key in KEYS {
            if let Some(Value::Array(list)) = page.get_mut(key)
                && list.len() > left
                && let Some(last) = list.pop()
            {
                excess = excess.saturating_sub(last.to_string().len() + 1);
            }
        }
    }
    Some(left as u64)
}

fn shorten_notes(page: &mut Map<String, Value>, most_bytes: usize) {
    let Ok(mut read) = NotesRead::deserialize(&*page) else {
        return;
    };
    read.fit(Room::bytes(most_bytes).beside(&page.get("warnings")));
    page.insert("notes".to_owned(), to_json(&read.notes));
}

/// Gives the offset after the text that is left.
fn shorten_text(page: &mut Map<String, Value>, excess: usize) -> Option<u64> {
    let offset = page.get("offset")?.as_u64()?;
    let is_base64 = page.get("encoding")? == "base64";
    let content = page.get("content")?;
    let unquoted_bytes = content.to_string().len() - 2;
    let room = Room::bytes(unquoted_bytes.saturating_sub(excess));
    let mut kept = room.start_of(content.as_str()?);
    let mut file_bytes = kept.len();
    if is_base64 {
        // Base64 spells three bytes with four characters.
        let groups = kept.len() / 4;
        kept = &kept[..groups * 4];
        file_bytes = groups * 3;
    }
    if file_bytes == 0 {
        return None;
    }
    let kept = kept.to_owned();
    page.insert("content".to_owned(), kept.into());
    page.insert("complete".to_owned(), false.into());
    Some(offset + file_bytes as u64)
}

/// Cuts the lists of a change's reply, which has no further pages, until it fits the allowance. The
/// first of `keys` gets room first.
pub fn cut_lists(reply: &mut Value, keys: &[&str]) {
    if json_chars(reply) + REPLAYED_CHARS <= limits::REPLY_CHARS {
        return;
    }
    let mut lists = Vec::new();
    for key in keys {
        if let Some(Value::Array(list)) = reply.get_mut(key) {
            lists.push((key, std::mem::take(list)));
        }
    }
    let mut room = Room::of_reply().less(SPARE_CHARS).beside(reply);
    let mut total = 0;
    for (key, mut list) in lists {
        total += list.len();
        room.keep_first(&mut list);
        room = room.beside(&list);
        reply[key] = list.into();
    }
    reply["truncated"] = json!(true);
    reply["total"] = json!(total);
}
