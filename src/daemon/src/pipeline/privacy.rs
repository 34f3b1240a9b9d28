//! What a call sees of the vault, and what a change would hide from the user's sight.

use itertools::Itertools;
use protocol::{Result, text};
use vault::{Plan, Vault};

use super::admit::Call;
use crate::command::{AdminContext, Context};

const FILES_NAMED: usize = 5;
const PATH_CHARS: usize = 200;

/// The user's undo, history and rules see more than the user's reads do.
pub fn context_for<'a>(
    admitted: &'a AdminContext<'a>,
    vault: &'a Vault,
    call: &Call,
) -> Context<'a> {
    let mut context = Context::new(admitted, vault);
    if context.principal.is_user() {
        context.view = vault.users_view(call.spec.users_sight);
    }
    context
}

/// Has an assistant's change ask if it makes a file private.
pub fn check_hiding(plan: &mut Plan, vault: &Vault, call: &Call) -> Result<()> {
    if call.id.assistant.is_user() {
        return Ok(());
    }
    let hidden = vault.made_private_by(plan)?;
    if hidden.is_empty() {
        return Ok(());
    }
    let quoted = hidden
        .iter()
        .take(FILES_NAMED)
        .map(|path| format!("\"{}\"", text::shorten(path.as_str(), PATH_CHARS)));
    let mut names = quoted.collect_vec().join(", ");
    if hidden.len() > FILES_NAMED {
        names += &format!(" and {} more", hidden.len() - FILES_NAMED);
    }
    plan.add_risk(
        call.spec.name,
        format!(
            "This makes {names} private: hidden from assistants, and from your own searches here."
        ),
    );
    Ok(())
}
