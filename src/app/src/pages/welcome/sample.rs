//! A real request, made as any unnamed assistant makes one.

use client::{Client, Request};
use protocol::{ErrorKind, to_json};
use tokio::sync::OnceCell;

use crate::shell::Shell;
use crate::ui::words;

/// Plays the assistant. No connection may answer its own request, and a request ends with its
/// connection.
static ASKER: OnceCell<Client> = OnceCell::const_new();

/// Returns the request's id. It appends, so that a note of that name loses nothing.
pub async fn ask(shell: &Shell) -> Option<String> {
    let content = tr!(
        "This note came through a request, which you allowed. You can undo it in Activity, or delete it.\n"
    );
    let path = format!("{}.md", tr!("Hello from Jarvis Vault"));
    let call = Request::new("append")
        .with("path", path)
        .with("content", content)
        .with("waitMs", 0);
    let bus_name = shell.link.bus_name().to_owned();
    let reply = shell.call(|_| async move {
        let client = ASKER.get_or_try_init(|| Client::connect(&bus_name)).await?;
        match client
            .session
            .obsidian_action(&to_json(&call).to_string())
            .await
            .map_err(client::Failure::from)
        {
            Err(failure) if words::kind(&failure) != Some(ErrorKind::Pending) => {
                return Err(failure);
            }
            _ => {}
        }
        let own_name = client
            .session
            .inner()
            .connection()
            .unique_name()
            .map(ToString::to_string);
        Ok(client
            .open_requests()
            .await?
            .into_iter()
            .rfind(|request| Some(&request.caller) == own_name.as_ref()))
    });
    shell
        .checked(tr!("Could Not Make the Sample Request"), reply.await)?
        .map(|request| request.id)
}
