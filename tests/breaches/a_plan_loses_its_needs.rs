// In src/daemon/src/actions/mod.rs
// Fails with E0616

fn disarm(plan: &mut vault::Plan) {
    plan.needs.clear();
}
