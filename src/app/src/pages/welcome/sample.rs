//! A real request, made as any unnamed assistant makes one.

use client::{Client, Failure, Result};
use protocol::calls::{self, Envelope};
use protocol::{ErrorKind, FilePath};
use tokio::sync::OnceCell;

use crate::shell::Shell;
use crate::ui::words;

/// Plays the assistant. No connection may answer its own request, and a request ends with its
/// connection.
static ASKER: OnceCell<Client> = OnceCell::const_new();

/// Returns the request's id.
pub async fn ask(shell: &Shell) -> Option<String> {
    let bus_name = shell.link.bus_name().to_owned();
    let reply = shell.call(|_| async move {
        let asker = ASKER.get_or_try_init(|| Client::connect(&bus_name)).await?;
        make_request(asker).await
    });
    shell.checked(tr!("Could Not Make the Sample Request"), reply.await)?
}

/// The request appends, so that a note of the same name loses nothing.
async fn make_request(asker: &Client) -> Result<Option<String>> {
    let content = tr!(
        "This note came through a request, which you allowed. You can undo it in Activity, or \
        delete it.\n"
    );
    let name = format!("{}.md", tr!("Hello from Jarvis Vault"));
    let path: FilePath = name.parse().map_err(Failure::Refused)?;
    let mut call = Envelope::from(calls::Append::new(path, content));
    call.wait_ms = Some(0);
    let reply = asker.session.obsidian_action(&call.to_json_text()).await;
    if let Err(failure) = reply.map_err(Failure::from)
        && words::kind(&failure) != Some(ErrorKind::Pending)
    {
        return Err(failure);
    }
    let own_name = asker.session.inner().connection().unique_name();
    let own_name = own_name.map(ToString::to_string).unwrap_or_default();
    let mut requests = asker.open_requests().await?.into_iter();
    Ok(requests
        .rfind(|request| request.caller == own_name)
        .map(|request| request.id))
}
