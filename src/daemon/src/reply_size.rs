//! `replyBytes`: ends a page early for a client that would cut it. `nextOffset` leads on from there.
//! The daemon does this itself, since it must know which text an assistant was given.

use serde_json::{Map, Value, json};

/// Kept free for a `nextOffset` in place of null.
const OFFSET_BYTES: usize = 24;
/// The first of these that a reply has is the list that its offsets count. An outline has `tags`
/// too.
const LISTS: [&str; 10] = [
    "matches",
    "entries",
    "rows",
    "tasks",
    "links",
    "findings",
    "files",
    "headings",
    "tags",
    "properties",
];
/// A canvas's offsets count these two as one list.
const CANVAS_LISTS: [&str; 2] = ["nodes", "edges"];

#[derive(Debug, Clone, Copy)]
pub struct ReplySize {
    pub most_bytes: usize,
    /// Where the call's page starts in its list.
    pub offset: u64,
}

impl ReplySize {
    /// A reply that is no page, or can't be shorter, stays as it is.
    pub fn fit(self, reply: Value) -> Value {
        let bytes = reply.to_string().len();
        if bytes <= self.most_bytes {
            return reply;
        }
        self.shortened(&reply, bytes + OFFSET_BYTES - self.most_bytes)
            .unwrap_or(reply)
    }

    fn shortened(self, reply: &Value, excess: usize) -> Option<Value> {
        let mut page = reply
            .as_object()
            .filter(|page| page.contains_key("nextOffset"))?
            .clone();
        let next = if page.contains_key("content") {
            shorten_text(&mut page, excess)?
        } else {
            self.offset + shorten_list(&mut page, excess)?
        };
        page.insert("nextOffset".to_owned(), json!(next));
        Some(page.into())
    }
}

/// Gives how many entries are left, which is one at least.
fn shorten_list(page: &mut Map<String, Value>, mut excess: usize) -> Option<u64> {
    let length = |key: &str| page.get(key).and_then(Value::as_array).map(Vec::len);
    let keys = LISTS
        .into_iter()
        .find(|key| length(key).is_some())
        .map_or(CANVAS_LISTS.to_vec(), |key| vec![key]);
    let mut left: usize = keys.iter().filter_map(|key| length(key)).sum();
    if left <= 1 {
        return None;
    }
    for key in keys.into_iter().rev() {
        let list = page.get_mut(key)?.as_array_mut()?;
        while excess > 0
            && left > 1
            && let Some(last) = list.pop()
        {
            excess = excess.saturating_sub(last.to_string().len() + 1);
            left -= 1;
        }
    }
    Some(left as u64)
}

/// Gives the offset after what is left.
fn shorten_text(page: &mut Map<String, Value>, mut excess: usize) -> Option<u64> {
    let offset = page.get("offset")?.as_u64()?;
    let is_base64 = page.get("encoding")? == "base64";
    let mut content = page.get("content")?.as_str()?.to_owned();
    while excess > 0 || (is_base64 && !content.len().is_multiple_of(4)) {
        let quoted = json!(content.pop()?).to_string();
        excess = excess.saturating_sub(quoted.len() - 2);
    }
    let bytes = Some(if is_base64 {
        content.len() / 4 * 3
    } else {
        content.len()
    })
    .filter(|bytes| *bytes > 0)?;
    page.insert("content".to_owned(), content.into());
    page.insert("complete".to_owned(), false.into());
    Some(offset + bytes as u64)
}
