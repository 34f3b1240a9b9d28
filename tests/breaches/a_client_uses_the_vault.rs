// In src/cli/src/lib.rs
// Fails with E0433

fn peek(view: &vault::View) {}
