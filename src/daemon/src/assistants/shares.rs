//! An assistant's share of each vault, compiled once for each state of its profile.

use std::collections::HashMap;
use std::sync::Arc;

use consent::Principal;
use protocol::Result;
use vault::Share;

/// The default limits nothing.
#[derive(Default)]
pub struct Shares {
    usual: Option<Arc<Share>>,
    by_vault: HashMap<String, Option<Arc<Share>>>,
}

impl Shares {
    pub fn of(principal: &Principal) -> Result<Self> {
        let usual = Share::of(principal, None)?.map(Arc::new);
        let mut by_vault = HashMap::new();
        for vault in principal.profile.shares.keys() {
            by_vault.insert(
                vault.clone(),
                Share::of(principal, Some(vault))?.map(Arc::new),
            );
        }
        Ok(Self { usual, by_vault })
    }

    /// `None` where no path is limited.
    pub fn in_vault(&self, vault: &str) -> Option<Arc<Share>> {
        self.by_vault.get(vault).unwrap_or(&self.usual).clone()
    }
}
