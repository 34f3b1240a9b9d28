//! The note actions: parts of a note, properties, moves with links, daily notes and batches.

mod batches;
mod daily;
mod editing;
mod endings;
mod generated;
mod inline_fields;
mod moving;
mod new_names;
mod outline;
mod periods;
mod properties;
mod referrers;
mod renames;
mod set_task;
mod task_notes;
mod task_places;
mod tasks;
mod templates;
mod unseen_text;

use crate::support::{Reply, Value, World, json, with};

fn act(world: &World, request: Value) -> Reply {
    world.connect().act(request)
}

/// Like `World::trusting`, for a test that needs today's date.
fn trusting_at_noon() -> World {
    let mut world = World::at_noon();
    world.open(json!({"obsidianAutoApprove": true, "obsidianAutoApproveEffects": ["note_edit"]}));
    world
}

/// `action` on a file as it is now, with its revision.
fn on(world: &World, action: &str, path: &str, fields: Value) -> Value {
    with(
        &json!({"action": action, "path": path, "revision": world.revision(path)}),
        fields,
    )
}

fn edit(world: &World, path: &str, edits: Value) -> Reply {
    act(world, on(world, "edit", path, json!({"edits": edits})))
}

fn relink(world: &World, path: &str, destination: &str) -> Value {
    let revision = world
        .vault()
        .join(path)
        .is_file()
        .then(|| world.revision(path));
    json!({
        "action": "move",
        "path": path,
        "destination": destination,
        "revision": revision,
        "updateLinks": true
    })
}

/// Those of a reply or a request, a line each.
fn warnings(reply: &Value) -> String {
    Vec::from_iter(
        reply["warnings"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(Value::as_str),
    )
    .join("\n")
}

#[track_caller]
fn undo(world: &World, reply: &Value) {
    let undone = world
        .connect()
        .control(json!({"action": "undo", "run": reply["run"]}))
        .unwrap();
    assert_eq!(undone["conflicts"], json!([]));
}
