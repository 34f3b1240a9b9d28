//! What a vault's hidden files refer to. The index doesn't know them, and a move must not parse
//! them all each time.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use notes::References;
use parking_lot::Mutex;
use protocol::{Revision, VaultPath};

/// A cache in memory. It goes by each file's content, so it is never out of date.
#[derive(Default)]
pub struct ReferenceKeys(Mutex<HashMap<VaultPath, Parsed>>);

#[derive(Clone)]
struct Parsed {
    revision: Revision,
    keys: Arc<BTreeSet<String>>,
}

impl ReferenceKeys {
    /// The [`References::keys`] of this text.
    pub fn of(&self, path: &VaultPath, text: &str) -> Arc<BTreeSet<String>> {
        let revision = Revision::of(text.as_bytes());
        let known = self.0.lock().get(path).cloned();
        if let Some(parsed) = known
            && parsed.revision == revision
        {
            return parsed.keys;
        }
        let keys = Arc::new(References::of(path, text).keys());
        let parsed = Parsed {
            revision,
            keys: keys.clone(),
        };
        self.0.lock().insert(path.clone(), parsed);
        keys
    }

    pub fn keep_only(&self, paths: &BTreeSet<VaultPath>) {
        self.0.lock().retain(|path, _| paths.contains(path));
    }
}
