//! A connected terminal agent brings its name, its settings and its sign-in along.

use std::path::Path;

use connect::{Home, McpClient};

use super::guards::Access;
use super::view::View;
use crate::Result;

/// Gives the assistant that `program` is connected as, if it is such a client.
pub fn bring_along(program: &Path, view: &mut View) -> Result<Option<String>> {
    let Some(client) = McpClient::ALL
        .into_iter()
        .find(|client| program.ends_with(client.name()))
    else {
        return Ok(None);
    };
    let home = Home::find()?;
    // Settings name commands that run outside later, so the agent gets only copies.
    for file in client.files_to_start(&home) {
        view.copy(&file);
    }
    // A renewed sign-in must reach the outside, because the old sign-in stops working. The file
    // may not exist.
    if let Some(file) = client.sign_in(&home) {
        let _ = view.share(&file, Access::Write);
    }
    Ok(client
        .connection(&home)?
        .map(|connection| connection.assistant))
}
