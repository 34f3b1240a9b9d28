//! Hiding and protecting a note or folder, for every assistant at once.

use std::rc::Rc;

use protocol::calls::{self, Call};
use protocol::{FolderEntry, Restriction, VaultPath, text};

use crate::link::Topic;
use crate::shell::Shell;

/// The restriction of one note or folder.
pub struct Rule {
    pub vault: String,
    pub path: VaultPath,
    pub restriction: Restriction,
}

impl Rule {
    pub fn in_view(shell: &Shell, path: &VaultPath, restriction: Restriction) -> Self {
        Self {
            vault: shell.vault_in_view(),
            path: path.clone(),
            restriction,
        }
    }

    /// Returns whether that changed anything, or `None` after a failure.
    pub async fn set(&self, shell: &Shell, on: bool) -> Option<bool> {
        let mut call = calls::SetRule::new(self.path.clone());
        match self.restriction {
            Restriction::Hidden => call.hidden = Some(on),
            Restriction::Protected => call.protected = Some(on),
        }
        let call = call.in_vault(self.vault.clone());
        let reply = shell.perform(tr!("Could Not Change the Rule"), call).await;
        shell.changed(Topic::Vault);
        Some(reply?.done.changed)
    }

    /// Sets the rule, and says so in a toast that can set it back.
    pub async fn set_and_tell(self, shell: &Rc<Shell>, on: bool) {
        let Some(changed) = self.set(shell, on).await else {
            return;
        };
        let name = short_name(&self.path);
        let message = match (self.restriction, on) {
            (Restriction::Hidden, true) => tr!("“{name}” is hidden", name = name),
            (Restriction::Hidden, false) => tr!("“{name}” is no longer hidden", name = name),
            (Restriction::Protected, true) => tr!("“{name}” is protected", name = name),
            (Restriction::Protected, false) => tr!("“{name}” is no longer protected", name = name),
        };
        if !changed {
            return shell.toast(&message);
        }
        shell.toast_with_undo(&message, async move |shell| {
            self.set(shell, !on).await;
        });
    }
}

pub async fn ask(shell: &Rc<Shell>, path: &VaultPath) {
    let heading = tr!("Hide or Protect “{name}”?", name = short_name(path));
    let meaning = tr!(
        "No assistant can see what is hidden, and it leaves this list. They can read what is \
        protected, but not change it. The Vault page lists both."
    );
    let dialog = shell.dialog(&heading, meaning);
    let restriction = match dialog.choose(&[tr!("_Protect"), tr!("_Hide")]).await {
        Some(0) => Restriction::Protected,
        Some(_) => Restriction::Hidden,
        None => return,
    };
    Rule::in_view(shell, path, restriction)
        .set_and_tell(shell, true)
        .await;
}

/// The visible folders inside `path`, with what `assistant` may do in each.
pub async fn folders(
    shell: &Shell,
    vault: &str,
    path: &VaultPath,
    assistant: Option<&str>,
) -> client::Result<Vec<FolderEntry>> {
    let call = calls::ListFolders {
        path: path.clone(),
        assistant: assistant.map(str::to_owned),
        ..Default::default()
    };
    let listing = shell
        .list(call.in_vault(vault.to_owned()), usize::MAX)
        .await?;
    Ok(listing.items)
}

fn short_name(path: &VaultPath) -> String {
    text::printable_line(&text::shorten(path.name(), 80))
}
