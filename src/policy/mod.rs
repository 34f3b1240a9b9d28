//! The consent decision, as pure functions over one table.

mod decide;
mod effects;
mod grant;
mod scope;

pub use decide::{Permit, Verdict, decide, is_permissive, offered};
pub use effects::{Grantable, Need, subject_of};
pub use grant::{Grant, Reach, Standing};
pub use scope::Scope;
