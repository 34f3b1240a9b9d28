//! Deleted files, and bringing one back.

use std::rc::Rc;

use client::{Changed, Result};
use gtk::glib;
use protocol::{Entries, ErrorKind, TrashEntry};

use crate::link::Topic;
use crate::shell::Shell;
use crate::ui::{self, Rows, words};

pub async fn list(shell: &Rc<Shell>, rows: &Rows) -> Result<()> {
    let open = |page: Entries<TrashEntry>| (page.entries, page.next_offset);
    let listing = shell
        .listing(shell.request("trash"), rows.wanted(), open)
        .await?;
    rows.show(&listing.items, listing.more, |entry| {
        let deleted = tr!("Deleted {date}", date = words::moment(entry.deleted_at));
        let row = ui::row(
            entry.path.as_str(),
            &words::details(&[&deleted, &glib::format_size(entry.bytes)]),
        );
        let entry = entry.clone();
        ui::button_row(row, tr!("Restore"), shell, async move |shell| {
            restore(shell, &entry).await
        })
    });
    rows.when_empty(
        "user-trash-symbolic",
        tr!("Trash Is Empty"),
        tr!("What an assistant deletes waits here."),
    );
    Ok(())
}

/// Nothing is overwritten: while the name is taken, this asks for another.
async fn restore(shell: &Shell, entry: &TrashEntry) {
    let mut request = shell
        .request("restore")
        .with("trashId", entry.trash_id.clone());
    let reply = loop {
        let reply = shell.command::<Changed>(request.clone()).await;
        let body = match &reply {
            Err(failure) if words::kind(failure) == Some(ErrorKind::Exists) => {
                tr!("Another file has this name now.").into()
            }
            Err(failure) if words::kind(failure) == Some(ErrorKind::InvalidPath) => {
                words::failure(failure)
            }
            _ => break reply,
        };
        let tried = request.text("destination").unwrap_or(entry.path.as_str());
        let Some(name) = shell
            .dialog(tr!("Restore Under Another Name?"), &body)
            .ask(tr!("Name"), tried, tr!("_Restore"))
            .await
        else {
            return;
        };
        request.set("destination", name);
    };
    if let Some(restored) = shell.checked(tr!("Could Not Restore the File"), reply) {
        shell.toast(&tr!(
            "Restored “{name}”",
            name = restored.path.as_ref().unwrap_or(&entry.path).name()
        ));
    }
    shell.changed(Topic::Vault);
}
