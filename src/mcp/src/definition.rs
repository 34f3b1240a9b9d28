//! Following the changes of an assistant's tools.

use client::Assistant;
use futures_util::StreamExt;
use protocol::ToolDefinition;
use tokio::sync::watch;

/// Gives the definition anew whenever it may have changed, until the last receiver is dropped. It
/// is empty while no daemon answers.
pub async fn follow(assistant: Assistant) -> zbus::Result<watch::Receiver<ToolDefinition>> {
    let mut announcements = assistant.session.receive_tool_definition_changed().await?;
    // A daemon that has just started may have other settings than the last one.
    let mut owners = assistant.session.inner().receive_owner_changed().await?;
    let first = assistant.tool_definition().await.unwrap_or_default();
    let (sender, receiver) = watch::channel(first);
    tokio::spawn(async move {
        loop {
            tokio::select! {
                () = sender.closed() => return,
                Some(_) = announcements.next() => {}
                Some(owner) = owners.next() => {
                    if owner.is_none() {
                        continue;
                    }
                    // If no daemon ran when the bridge started, its parent isn't bound yet.
                    let _ = assistant.identify().await;
                }
            }
            sender.send_replace(assistant.tool_definition().await.unwrap_or_default());
        }
    });
    Ok(receiver)
}
