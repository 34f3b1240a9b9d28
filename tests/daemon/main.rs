//! The built programs on a private bus, with real files.

#![allow(
    clippy::expect_used,
    clippy::panic,
    clippy::unwrap_used,
    reason = "a test fails by panicking"
)]
#![expect(
    clippy::disallowed_methods,
    reason = "the tests make and check real files"
)]

mod arguments;
mod assistants;
mod bases;
mod cli;
mod control;
mod documents;
mod growth;
mod install;
mod manual;
mod many;
mod mcp;
mod memory;
mod notes;
mod notifications;
mod outcome;
mod privacy;
mod reliability;
mod sandbox;
mod search;
mod simple;
mod spine;
mod support;
mod work;
