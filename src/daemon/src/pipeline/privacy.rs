//! What a call sees of the vault, and what a change would hide from the user's sight.

use protocol::{Error, Result, text, words};
use vault::{Plan, Vault};

use super::call::Call;
use crate::command::{Admitted, Context, Stage, with_near_names};

const FILES_NAMED: usize = 5;
const PATH_CHARS: usize = 200;

/// The user's undo, history and rules see more than the user's reads do.
pub fn context_for<'a>(admitted: &'a Admitted<'a>, vault: &'a Vault, call: &Call) -> Context<'a> {
    let mut context = Context::new(admitted, vault);
    if context.principal.is_user() {
        context.view = vault.users_view(call.spec.users_sight);
    }
    if call.is_preview {
        context.stage = Stage::Preview;
    }
    context
}

/// A call fails before it asks, so its error must not be a way to read without consent.
pub fn told_to_caller(error: Error, context: &Context) -> Error {
    if context.reads_freely() {
        with_near_names(error, context)
    } else if context.has_searched_unasked() {
        error.kind.because(
            "this change can't be made to the notes that the query finds. Use search, and change \
             them one by one.",
        )
    } else {
        error.without_excerpts()
    }
}

/// An assistant's change that makes a file private is a risk, and so it asks.
pub fn ask_before_hiding(plan: &mut Plan, vault: &Vault, call: &Call) -> Result<()> {
    if call.id.assistant.is_user() {
        return Ok(());
    }
    let hidden = vault.made_private_by(plan)?;
    if hidden.is_empty() {
        return Ok(());
    }
    let quoted = hidden
        .iter()
        .map(|path| format!("\"{}\"", text::shorten(path.as_str(), PATH_CHARS)));
    let names = words::first_few(quoted, FILES_NAMED);
    let risk = format!(
        "This makes {names} private: hidden from assistants, and from your own searches here."
    );
    plan.add_risk(call.spec.name, risk);
    Ok(())
}
