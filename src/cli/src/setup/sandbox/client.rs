//! A connected terminal agent brings its name, its settings and its sign-in along.

use std::path::Path;

use connect::{Edit, Home, McpClient};

use super::guards::Access;
use super::view::View;
use crate::setup::programs;
use crate::{Problem, Result};

/// Says whether `program` is a client that is connected.
pub fn bring_along(program: &Path, view: &mut View) -> Result<bool> {
    let Some(client) = client_of(program) else {
        return Ok(false);
    };
    let home = Home::find()?;
    // Settings name commands that run outside later, so the agent gets only copies.
    for file in client.files_to_start(&home) {
        view.copy(&file);
    }
    if view.has_working_copy {
        fit_to_working_copy(client, &home, view)?;
    }
    // A renewed sign-in must reach the outside, because the old sign-in stops working. The file
    // may not exist.
    if let Some(file) = client.sign_in(&home) {
        let _ = view.share(&file, Access::Write);
    }
    Ok(client.connection(&home)?.is_some())
}

pub fn client_of(program: &Path) -> Option<McpClient> {
    let mut clients = McpClient::ALL.into_iter();
    clients.find(|client| program.ends_with(client.name()))
}

/// Our deny rules guard nothing in here, and would keep the agent from `submit`.
fn fit_to_working_copy(client: McpClient, home: &Home, view: &mut View) -> Result<()> {
    let edits = connect::without_rules(home, client)?;
    let bridge = programs::this_program()?;
    let bridge_inside = view.inside(&bridge);
    for file in client.files_to_start(home) {
        let rewrite = |text: String| {
            let edit = edits.iter().find(|edit| edit.file == file);
            let text = edit.map_or(text, Edit::new_text);
            text.replace(&*bridge.to_string_lossy(), &bridge_inside.to_string_lossy())
        };
        view.rewrite_copy(&file, rewrite)
            .map_err(|cause| Problem::io(format!("copy {}", file.display()), cause))?;
    }
    Ok(())
}
