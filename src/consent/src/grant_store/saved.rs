//! The format of grants.json.

use protocol::MAIN_VAULT;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use storage::{Format, Migration};

use crate::grant::{Grant, Reach};
use crate::principal::AssistantId;

#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct SavedGrants {
    pub grants: Vec<Grant>,
}

impl Format for SavedGrants {
    const MIGRATIONS: &'static [Migration] = &[from_version_1, from_version_2];
}

/// Version 1 knew one assistant and one vault.
fn from_version_1(mut saved: Value) -> Value {
    if let Some(grants) = saved.get_mut("grants").and_then(Value::as_array_mut) {
        for grant in grants.iter_mut().filter_map(Value::as_object_mut) {
            let vault = vault_in_version_1(grant);
            if vault.is_some() {
                grant.insert("reach".to_owned(), json!(Reach::Here));
            }
            grant.insert("vault".to_owned(), json!(vault));
            grant.insert("assistant".to_owned(), json!(AssistantId::default()));
            grant.insert("onlyAdds".to_owned(), json!(false));
        }
    }
    saved
}

/// Only a `here` grant named its vault, as `ID:PATH` in its `reach`.
fn vault_in_version_1(grant: &Map<String, Value>) -> Option<Value> {
    let id_and_path = grant.get("reach")?.get("here")?.as_str()?;
    let id = id_and_path.split(':').next()?;
    Some(json!({"name": MAIN_VAULT, "identity": id}))
}

/// A `here` grant of version 2 has no `note`. It takes the note that it finds at its first use.
fn from_version_2(saved: Value) -> Value {
    saved
}
