//! Who may do what: profiles, grants, the consent decision and open requests. It never opens a
//! vault.

mod approved;
mod broker;
mod connection;
mod decide;
mod grant;
mod grant_store;
mod hosts;
mod need;
mod principal;
mod profile_store;
mod recent;
mod scope;

pub use approved::{Approved, Proposal};
pub use broker::{
    Answering, Attempt, Broker, CallId, Entered, Outcome, Receipt, Request, RequestDetails, Run,
    Shows, Waiter,
};
pub use connection::{Confinement, Connection};
pub use decide::{Policy, Verdict};
pub use grant::{Grant, NoteIdentity, Origin, Reach, VaultKey};
pub use grant_store::GrantStore;
pub use hosts::{host_of, is_on_allowlist};
pub use need::{Need, subject_of};
pub use principal::{AssistantId, Principal};
pub use profile_store::{ProfileStore, check_name};
pub use recent::RecentCommits;
pub use scope::Scope;
