// In src/daemon/src/actions/mod.rs
// Fails with E0624

fn forge(plan: vault::Plan) -> consent::Approved<vault::Plan> {
    consent::Approved::new(plan, String::new())
}
