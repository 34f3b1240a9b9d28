//! A view's rows and summaries. Only the filter, the order and the summaries are evaluated for all
//! rows.

mod reply;
mod rows;
mod run;
mod summaries;
mod unknown;

pub use self::reply::{Query, table};
