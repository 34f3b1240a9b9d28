// In src/daemon/src/actions/mod.rs
// Fails with E0616

fn peek<'a>(context: &crate::command::Context<'a>) -> &'a vault::Vault {
    context.vault
}
