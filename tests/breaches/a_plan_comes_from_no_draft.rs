// In src/daemon/src/actions/mod.rs
// Fails with E0599

fn forge() -> vault::Plan {
    vault::Plan::default()
}
