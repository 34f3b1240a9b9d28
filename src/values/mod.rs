//! Small values that every layer shares. Nothing here touches a file or the bus.

mod error;
pub mod limits;
mod path;
mod revision;
pub mod text;
mod token;

pub use error::{Error, ErrorKind, Result};
pub use path::VaultPath;
pub use revision::Revision;
pub use token::{is_token, random_token};
