//! What the calls reply, a file a topic.

mod changes;
mod files;
mod finding;
mod lists;
mod many;
mod outline;
mod runs;
mod status;
mod table;
mod tasks;
mod working_copy;

pub use changes::*;
pub use files::*;
pub use finding::*;
pub use lists::*;
pub use many::*;
pub use outline::*;
pub use runs::*;
pub use status::*;
pub use table::*;
pub use tasks::*;
pub use working_copy::*;
