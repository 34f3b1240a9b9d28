//! Deleted files, and bringing one back.

use std::rc::Rc;

use client::{Failure, Result};
use gtk::glib;
use protocol::calls::{self, Call};
use protocol::{EntryPath, ErrorKind, TrashEntry};

use crate::link::Topic;
use crate::shell::Shell;
use crate::ui::{self, Rows, words};
use crate::undoing;

pub async fn list(shell: &Rc<Shell>, rows: &Rows) -> Result<()> {
    let listing = shell
        .look_through(calls::ListTrash::default(), rows.wanted())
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
async fn restore(shell: &Rc<Shell>, entry: &TrashEntry) {
    let vault = shell.vault_in_view();
    let send = async |destination: Option<EntryPath>| {
        let call = calls::Restore {
            trash_id: entry.trash_id.clone(),
            destination,
        };
        shell.send(call.in_vault(vault.clone())).await
    };
    let mut name = entry.path.to_string();
    let mut reply = send(None).await;
    while let Some(problem) = reply.as_ref().err().and_then(problem_with_the_name) {
        let question = shell.dialog(tr!("Restore Under Another Name?"), &problem);
        let Some(typed) = question.ask(tr!("Name"), &name, tr!("_Restore")).await else {
            return;
        };
        name = typed;
        reply = match name.parse() {
            Ok(destination) => send(Some(destination)).await,
            Err(error) => Err(Failure::Refused(error)),
        };
    }
    if let Some(restored) = shell.checked(tr!("Could Not Restore the File"), reply) {
        let message = tr!("Restored “{name}”", name = restored.done.path.name());
        undoing::toast_for_run(shell, &message, Some(vault.clone()), restored.run);
    }
    shell.changed(Topic::Vault);
}

fn problem_with_the_name(failure: &Failure) -> Option<String> {
    match words::kind(failure)? {
        ErrorKind::Exists => Some(tr!("Another file has this name now.").to_owned()),
        ErrorKind::InvalidPath => Some(words::failure(failure)),
        _ => None,
    }
}
