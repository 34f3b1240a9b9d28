// In src/daemon/src/actions/mod.rs
// Fails with E0453

#[allow(clippy::disallowed_methods)]
fn peek() {}
