//! The pages. Each builds its widgets once, and fills them from the daemon whenever `Shell::follow`
//! says so.

mod activity;
mod assistants;
mod browse;
mod requests;
mod vault;
mod welcome;

pub use activity::ActivityPage;
pub use assistants::{AssistantsPage, renew_rules};
pub use browse::BrowsePage;
pub use requests::RequestsPage;
pub use vault::VaultPage;
pub use welcome::Welcome;
