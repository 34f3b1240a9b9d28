//! Ends a page early where a client would otherwise cut the middle out of it. `nextOffset` leads on from there.

use serde_json::{Map, Value, json};

/// Codex cuts the middle out of a reply of 14,000 bytes, and passes one of this size on whole.
const PAGE_BYTES: usize = 9_000;
/// A model asks this at the start of each task, and needs only the best passages.
const MEMORY_SEARCH_BYTES: usize = 3_900;
/// Kept free for a `nextOffset` in place of null.
const OFFSET_BYTES: usize = 24;
/// The first of these that a reply has is the list that its offsets count. An outline has `tags` too.
const LISTS: [&str; 10] =
    ["matches", "entries", "rows", "tasks", "links", "findings", "files", "headings", "tags", "properties"];
/// A canvas's offsets count these two as one list.
const CANVAS_LISTS: [&str; 2] = ["nodes", "edges"];

/// A call that sets its own `limit` gets the whole page.
pub fn fit(arguments: &Map<String, Value>, reply: String) -> String {
    let is_recall = arguments.get("action").is_some_and(|action| action == "memory_search");
    let most = if is_recall { MEMORY_SEARCH_BYTES } else { PAGE_BYTES };
    if reply.len() <= most || number(arguments, "limit") > 0 {
        return reply;
    }
    let excess = reply.len() + OFFSET_BYTES - most;
    let shortened = serde_json::from_str(&reply).ok().and_then(|mut page: Map<String, Value>| {
        page.get("nextOffset")?;
        let next = match page.contains_key("content") {
            true => shorten_text(&mut page, excess)?,
            false => number(arguments, "offset") + shorten_list(&mut page, excess)?,
        };
        page.insert("nextOffset".to_owned(), json!(next));
        Some(Value::from(page).to_string())
    });
    shortened.unwrap_or(reply)
}

/// Gives how many entries are left, which is one at least.
fn shorten_list(page: &mut Map<String, Value>, mut excess: usize) -> Option<u64> {
    let length = |key: &str| page.get(key).and_then(Value::as_array).map(Vec::len);
    let keys = LISTS.into_iter().find(|key| length(key).is_some()).map_or(CANVAS_LISTS.to_vec(), |key| vec![key]);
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
    let (offset, is_base64) = (page.get("offset")?.as_u64()?, page.get("encoding")? == "base64");
    let mut content = page.get("content")?.as_str()?.to_owned();
    while excess > 0 || (is_base64 && !content.len().is_multiple_of(4)) {
        let quoted = json!(content.pop()?).to_string();
        excess = excess.saturating_sub(quoted.len() - 2);
    }
    let bytes = Some(if is_base64 { content.len() / 4 * 3 } else { content.len() }).filter(|bytes| *bytes > 0)?;
    page.insert("content".to_owned(), content.into());
    page.insert("complete".to_owned(), false.into());
    Some(offset + bytes as u64)
}

/// As the daemon takes it: also as a string of JSON.
fn number(arguments: &Map<String, Value>, field: &str) -> u64 {
    let spelled = arguments.get(field).map(|value| value.as_str().map_or_else(|| value.to_string(), str::to_owned));
    spelled.and_then(|spelled| spelled.trim().parse::<f64>().ok()).map_or(0, |number| number as u64)
}
