//! The command line, as a user types it.

mod advice;
mod assistants;
mod changing;
mod connecting;
mod consent;
mod deny_rules;
mod examples;
mod reading;
mod rules;
mod searching;
mod setting_up;
mod shell;
mod tasks;
mod terminal;
mod watch;

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

pub use shell::Shell;

use crate::support::{Value, json};

fn write(path: &str, content: &str) -> Value {
    json!({"action": "write", "path": path, "content": content})
}

fn programs() -> &'static Path {
    Path::new(env!("CARGO_BIN_EXE_jarvis-vault"))
        .parent()
        .unwrap()
}

pub fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A Python with the packages of tests/requirements.txt, which the first use downloads.
pub fn python() -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("python");
    succeeded(
        Command::new(in_project("tests/python-env"))
            .arg(&folder)
            .output()
            .unwrap(),
    );
    folder.join("bin/python")
}

/// Gives its standard output.
#[track_caller]
pub fn succeeded(output: Output) -> String {
    let shown = String::from_utf8_lossy(&output.stdout).into_owned();
    assert!(
        output.status.success(),
        "{}\n{shown}\n{}",
        output.status,
        String::from_utf8_lossy(&output.stderr)
    );
    shown
}
