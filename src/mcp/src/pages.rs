//! Asks for pages that are as full as they can be, and that no client cuts the middle out of.

use serde_json::{Map, Value};

/// Codex cuts the middle out of a reply of 14,000 bytes, and passes one of this size on whole.
const PAGE_BYTES: usize = 9_000;
/// A model asks this at the start of each task, and needs only the best passages.
const MEMORY_SEARCH_BYTES: usize = 3_900;

/// A call that sets its own `limit` gets the whole page.
pub fn set_size(arguments: &mut Map<String, Value>) {
    if number(arguments, "limit") > 0 {
        return;
    }
    let action = arguments
        .get("action")
        .and_then(Value::as_str)
        .unwrap_or_default();
    let bytes = if action == "memory_search" {
        MEMORY_SEARCH_BYTES
    } else {
        PAGE_BYTES
    };
    // Also over `false`, which a client that must send every field sends for none.
    if action == "read" {
        arguments.insert("fill".to_owned(), true.into());
    }
    arguments.insert("replyBytes".to_owned(), bytes.into());
}

/// As the daemon takes it: also as a string of JSON.
fn number(arguments: &Map<String, Value>, field: &str) -> u64 {
    let spelled = arguments.get(field).map(|value| {
        value
            .as_str()
            .map_or_else(|| value.to_string(), str::to_owned)
    });
    spelled
        .and_then(|spelled| spelled.trim().parse::<f64>().ok())
        .map_or(0, |number| number as u64)
}
