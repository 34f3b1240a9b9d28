// In src/daemon/src/actions/mod.rs
// Fails with clippy::disallowed_methods

fn hurry(draft: vault::Draft) -> vault::Plan {
    draft.finish()
}
