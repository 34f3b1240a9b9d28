//! What people and models read: the manual, the help, the tools, errors and summaries.
//!
//! After a change of wording, run `scripts/renew-snapshots` and read the diff.

mod errors;
mod help;
mod links;
mod summaries;
mod tables;
mod tools;

use std::fs;

use crate::cli::in_project;

/// Compares the text with `snapshots/NAME.snap`.
fn assert_snapshot(name: &str, text: &str) {
    let mut settings = insta::Settings::clone_current();
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    settings.bind(|| insta::assert_snapshot!(name, text));
}

/// The text of a file in the project.
fn page(path: &str) -> String {
    fs::read_to_string(in_project(path)).unwrap()
}
