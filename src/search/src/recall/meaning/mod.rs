//! Search by meaning. It only adds to search by words, which goes on alone whenever something here
//! is missing.

mod batch;
mod chunks;
mod embedded_question;
mod prose;
mod state;
mod store;
mod vector;
mod worker;

pub use embedded_question::{EmbeddedQuestion, LEAST_LIKENESS, Nearest};
pub use state::Meaning;
