//! Who may do what: profiles, grants, stops, the consent decision and open requests. This crate
//! never opens a vault.
//!
//! A call has [`Need`]s. A [`Policy`] compares them with the [`Grant`]s in force. If they are all
//! covered, the call's plan is [`Approved`]. Otherwise the [`Broker`] keeps a [`Request`] open
//! until the user answers, and [`Answering`] approves the plan that the user was shown.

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
mod stops;

pub use approved::{Approved, Proposal};
pub use broker::{
    Answering, Attempt, Broker, CallId, CallParts, Collected, EndedRequest, Entered, InRun,
    Outcome, Receipt, Report, Request, RequestDetails, Run, Shows, UsersAnswer, Waiter, Yield,
};
pub use connection::{Confinement, Connection};
pub use decide::{Policy, Verdict, is_permissive, only_edits_notes};
pub use grant::{Allowed, Grant, NoteIdentity, Origin, Reach, Source, VaultKey};
pub use grant_store::GrantStore;
pub use grant_store::configured::{keys_that_grant, keys_that_revoke_all};
pub use hosts::{host_of, is_on_allowlist};
pub use need::{Need, subject_of};
pub use principal::{AssistantId, Principal};
pub use profile_store::{ProfileStore, check_name};
pub use recent::RecentCommits;
pub use scope::{Scope, new_plan_folder};
pub use stops::Stops;
