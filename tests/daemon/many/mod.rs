//! Whole jobs in one call: changes by query, previews, several notes or items, and the open note.

mod active_note;
mod as_meant;
mod by_query;
mod commands;
mod plurals;
mod preview;
mod skipping;

use crate::support::*;

/// Changes ask, unless `settings` say otherwise.
fn world_with(files: &[(&str, &str)], settings: Value) -> World {
    let mut world = World::bare();
    for (path, text) in files {
        world.put(path, text);
    }
    world.open(settings);
    world
}

fn trusting() -> Value {
    json!({
        "obsidianAutoApprove": true,
        "obsidianAutoApproveEffects": ["note_edit", "vault_change"]
    })
}

fn replacing(query: &str, find: &str, replace: &str) -> Value {
    let edits = json!([{"find": find, "replace": replace, "all": true}]);
    json!({"action": "edit", "query": query, "edits": edits})
}
