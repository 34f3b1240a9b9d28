//! Asks for pages that are as full as they can be, and that no client cuts the middle out of.

use protocol::ActionEntry;
use protocol::calls::{Call, MemorySearch};
use serde_json::{Map, Value};

/// Codex cuts the middle out of a reply of 14,000 bytes, and passes a reply of this size on whole.
const PAGE_BYTES: usize = 9_000;
/// A model asks a question at the start of each task, and needs only the best passages.
const ANSWER_BYTES: usize = 3_900;

/// A call that sets its own `limit` gets the whole page.
pub fn set_size(arguments: &mut Map<String, Value>, known: &[ActionEntry]) {
    if has_limit(arguments) {
        return;
    }
    let name = arguments.get("action").and_then(Value::as_str);
    let Some(action) = known
        .iter()
        .find(|action| Some(action.name.as_str()) == name)
    else {
        return;
    };
    let takes = |field: &str| action.fields.iter().any(|own| own == field);
    let question = arguments.get("question").and_then(Value::as_str);
    let has_question = question.is_some_and(|question| !question.is_empty());
    let asks_question = action.name == MemorySearch::NAME || (takes("question") && has_question);
    // This also replaces `false`, which a client that must send every field sends for none.
    if takes("fill") {
        arguments.insert("fill".to_owned(), true.into());
    }
    let bytes = if asks_question {
        ANSWER_BYTES
    } else {
        PAGE_BYTES
    };
    arguments.insert("replyBytes".to_owned(), bytes.into());
}

/// The daemon also takes a number that is spelled as a string.
fn has_limit(arguments: &Map<String, Value>) -> bool {
    let limit = match arguments.get("limit") {
        Some(Value::Number(number)) => number.as_f64(),
        Some(Value::String(digits)) => digits.trim().parse().ok(),
        _ => None,
    };
    limit.is_some_and(|limit| limit >= 1.0)
}
