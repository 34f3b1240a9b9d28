// In src/daemon/src/actions/mod.rs
// Fails with E0308

fn peek(vault: &vault::Vault) -> &vault::View {
    vault
}
