// In src/daemon/src/actions/mod.rs
// Fails with clippy::disallowed_methods

fn peek(context: &crate::command::Context) -> vault::View {
    context.view.unfiltered()
}
