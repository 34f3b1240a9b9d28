//! The user's own editor, on a copy that only they can read.

#![expect(clippy::disallowed_methods, reason = "it edits a temporary copy")]

use std::fs::Permissions;
use std::io::{IsTerminal, Write};
use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;

use protocol::{ErrorKind, limits};

use super::output::remark;
use super::{Problem, Result, input};

const PREFIX: &str = "jarvis-vault-";

/// `text` as the user saved it.
pub async fn revise(text: &str) -> Result<String> {
    let no_copy = |cause| Problem::io("make a copy to edit", cause);
    // A folder, since editors put swap and backup files beside the copy.
    let folder = tempfile::Builder::new()
        .prefix(PREFIX)
        .permissions(Permissions::from_mode(0o700))
        .tempdir();
    let folder = folder.map_err(no_copy)?;
    let copy = folder.path().join("note.md");
    std::fs::write(&copy, text).map_err(no_copy)?;

    let editor = chosen_editor();
    let mut command = tokio::process::Command::new("sh");
    command
        .arg("-c")
        .arg(format!("{editor} \"$1\""))
        .arg("sh")
        .arg(&copy);
    if !std::io::stdin().is_terminal() {
        // The lines that follow are answers, not the editor's input.
        command.stdin(Stdio::null());
    }
    let status = command
        .status()
        .await
        .map_err(|cause| Problem::io("start the editor", cause))?;
    if !status.success() {
        let message = format!(
            "the editor \"{editor}\" failed, so the text stays as it was. $EDITOR chooses another."
        );
        return Err(Problem::new(ErrorKind::Io, message));
    }
    let saved = input::file_bytes(&copy, limits::WHOLE_FILE_BYTES as usize)?;
    String::from_utf8(saved).map_err(|_| {
        Problem::bad_input("the editor saved the text in another encoding. Save it as UTF-8.")
    })
}

fn chosen_editor() -> String {
    for variable in ["VISUAL", "EDITOR"] {
        if let Ok(editor) = std::env::var(variable)
            && !editor.trim().is_empty()
        {
            return editor;
        }
    }
    "vi".to_owned()
}

/// Keeps what the user typed when it could not be applied, and says where.
pub fn rescue(text: &str) {
    let saved = tempfile::Builder::new()
        .prefix(PREFIX)
        .suffix(".md")
        .tempfile()
        .and_then(|mut file| {
            file.write_all(text.as_bytes())?;
            Ok(file.keep()?.1)
        });
    match saved {
        Ok(path) => remark(format!("Your edited text is kept in {}", path.display())),
        Err(cause) => remark(format!("Your edited text could not be kept: {cause}")),
    }
}
