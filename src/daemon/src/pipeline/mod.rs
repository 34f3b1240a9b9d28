//! The road of every call: parse, admit, consent, act, audit. The `async` functions wait; all
//! others may block.

mod admit;
mod answers;
mod authorize;
mod calls;
mod change;
mod privacy;
mod read;
mod receipts;
mod serve;
mod session;

pub use answers::{
    answer, answer_with_edits, decide, describe_request, list_requests, withdraw_hidden,
};
pub use authorize::authorize;
pub use calls::{Interface, act};
pub use session::{identify, reload_settings, runtime_status, tool_definition};
