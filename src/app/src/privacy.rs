//! Hiding and protecting a note or folder, for every assistant at once.

use protocol::{FolderEntry, Restriction, VaultPath, text};

use crate::link::Topic;
use crate::shell::Shell;

pub async fn ask(shell: &Shell, path: &VaultPath) {
    let name = text::printable_line(&text::shorten(path.name(), 80));
    let meaning = tr!(
        "No assistant can see what is hidden, and it leaves this list. They can read what is protected, but not change it. The Vault page lists both."
    );
    let dialog = shell.dialog(&tr!("Hide or Protect “{name}”?", name = name), meaning);
    let (restriction, done) = match dialog.choose(&[tr!("_Protect"), tr!("_Hide")]).await {
        Some(0) => (
            Restriction::Protected,
            tr!("“{name}” is protected", name = name),
        ),
        Some(_) => (Restriction::Hidden, tr!("“{name}” is hidden", name = name)),
        None => return,
    };
    if set(shell, path, restriction, true).await {
        shell.toast(&done);
    }
}

pub async fn set(shell: &Shell, path: &VaultPath, restriction: Restriction, on: bool) -> bool {
    let request = shell
        .request("set_rule")
        .with("path", path)
        .with(restriction.into(), on);
    let is_done = shell
        .perform(tr!("Could Not Change the Rule"), request)
        .await;
    shell.changed(Topic::Vault);
    is_done
}

/// The visible folders in one, with what `assistant` may do in each.
pub async fn folders(
    shell: &Shell,
    vault: &str,
    path: &VaultPath,
    assistant: Option<&str>,
) -> client::Result<Vec<FolderEntry>> {
    let request = client::Request::new("folders")
        .with("vault", vault)
        .with("path", path)
        .with("assistant", assistant);
    let open = |page: protocol::Entries<FolderEntry>| (page.entries, page.next_offset);
    Ok(shell.listing(request, usize::MAX, open).await?.items)
}
