// In src/daemon/src/actions/mod.rs
// Fails with E0308

use vault::{Plan, RunLabel, Vault, WriteGuard};

fn hurry(writing: &mut WriteGuard, vault: &Vault, plan: Plan, run: &RunLabel) {
    let _ = writing.commit(vault, plan, run, None);
}
