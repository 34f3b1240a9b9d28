//! Taking changes back, and telling the user what came of it.

use std::rc::Rc;

use protocol::calls::{self, Call, Envelope};
use protocol::{Changed, Undone};

use crate::link::Topic;
use crate::shell::Shell;
use crate::ui::words;

const CONFLICTS_NAMED: usize = 8;

/// Returns whether all of it was undone.
pub async fn undo<C>(shell: &Rc<Shell>, call: Envelope<C>) -> bool
where
    C: Call<Reply = Changed<Undone>>,
{
    let vault = call.vault.clone();
    let Some(reply) = shell.perform(tr!("Could Not Undo"), call).await else {
        return false;
    };
    shell.changed(Topic::Vault);
    let Undone {
        restored,
        conflicts,
    } = reply.done;
    if !conflicts.is_empty() {
        let files = words::first_few(conflicts.iter().map(ToString::to_string), CONFLICTS_NAMED);
        let body = tr!(
            "Undoing would lose later changes, so these were left alone:\n\n{files}",
            files = files
        );
        shell.dialog(tr!("Not Everything Was Undone"), &body).tell();
    }
    if !restored.is_empty() {
        let message = tr_count!(
            "Changes to {count} file undone",
            "Changes to {count} files undone",
            restored.len()
        );
        toast_for_run(shell, &message, vault, reply.run);
    } else if conflicts.is_empty() {
        shell.toast(tr!("Nothing was left to undo"));
    }
    conflicts.is_empty()
}

/// Tells of a change that the user has made, which is a run of its own, and offers to undo it.
pub fn toast_for_run(shell: &Rc<Shell>, message: &str, vault: Option<String>, run: Option<String>) {
    if run.is_none() {
        return shell.toast(message);
    }
    let call = calls::Undo {
        run,
        ..Default::default()
    };
    shell.toast_with_undo(message, async move |shell| {
        undo(shell, call.in_vault(vault)).await;
    });
}
