//! Handing a path to another app.

use adw::prelude::*;
use gtk::{gdk, gio};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use protocol::{VaultPath, calls};

use super::shell::Shell;

pub async fn open_folder(shell: &Shell) {
    let Some(vault) = vault_path(shell).await else {
        return;
    };
    if let Err(cause) = show(shell, &gio::File::for_path(vault).uri()).await {
        shell
            .dialog(tr!("Could Not Open the Folder"), cause.message())
            .tell();
    }
}

pub async fn open_in_obsidian(shell: &Shell, path: &VaultPath) {
    let Some(vault) = vault_path(shell).await else {
        return;
    };
    if let Err(cause) = show(shell, &obsidian_uri(&vault, path)).await {
        let advice = format!(
            "{}\n\n{}",
            tr!("Install Obsidian, and open this folder there as a vault once."),
            cause.message()
        );
        shell.dialog(tr!("Could Not Open Obsidian"), &advice).tell();
    }
}

async fn vault_path(shell: &Shell) -> Option<String> {
    let call = shell.in_view(calls::GetStatus {});
    let status = shell.perform(tr!("Could Not Find the Vault"), call).await?;
    Some(status.vault_path)
}

async fn show(shell: &Shell, uri: &str) -> Result<(), gtk::glib::Error> {
    gtk::show_uri_full_future(Some(&shell.window), uri, gdk::CURRENT_TIME).await
}

/// `path` is the only parameter, since some of the others write.
fn obsidian_uri(vault: &str, path: &VaultPath) -> String {
    let whole = format!("{}/{path}", vault.trim_end_matches('/'));
    format!(
        "obsidian://open?path={}",
        utf8_percent_encode(whole.trim_end_matches('/'), NON_ALPHANUMERIC)
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_adds_no_parameter() {
        let note = VaultPath::parse("a&append=é#.md").unwrap();
        assert_eq!(
            obsidian_uri("/v/", &note),
            "obsidian://open?path=%2Fv%2Fa%26append%3D%C3%A9%23%2Emd"
        );
        assert_eq!(
            obsidian_uri("/my v", &VaultPath::root()),
            "obsidian://open?path=%2Fmy%20v"
        );
    }
}
