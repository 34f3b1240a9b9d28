//! The road of every call: parse, admit, consent, act, audit.
//!
//! | To follow | Read |
//! | --- | --- |
//! | A call, from the bus to its action | [`act::act`] |
//! | A change, from its plan to its commit | [`change::change`] |
//! | A read | [`read::read_or_ask`] |
//! | Asking, waiting and repeats | [`once::once`] |
//! | The user's answer | [`answers::answer`] |
//!
//! The `async` functions wait. All others may block.

mod act;
mod admit;
mod answers;
mod authorize;
mod call;
mod change;
mod hidden;
mod once;
mod privacy;
mod read;
mod receipts;
mod requests;
mod serve;
mod session;
mod tasks;

pub use act::{Interface, act};
pub use answers::{answer, decide};
pub use authorize::authorize;
pub use hidden::withdraw_hidden;
pub use requests::{describe_request, list_requests};
pub use session::{identify, reload_settings, runtime_status, tool_definition};
