//! `activeNote` in `status`.

use super::world_with;
use crate::support::*;

fn leaf(id: &str, kind: &str, file: &str) -> Value {
    json!({"id": id, "type": "leaf", "state": {"type": kind, "state": {"file": file}}})
}

/// The second tab is shown, and a side panel is still about the first.
fn focus(world: &World, id: &str) {
    let tabs = [
        leaf("first", "markdown", "a.md"),
        leaf("second", "markdown", "b.md"),
        leaf("hidden", "markdown", "Secret.md"),
        leaf("gone", "markdown", "Deleted.md"),
    ];
    let main = json!({"id": "tabs", "type": "tabs", "currentTab": 1, "children": tabs});
    let workspace = json!({
        "main": {"id": "main", "type": "split", "children": [main]},
        "right": {"id": "right", "type": "split", "children": [leaf("side", "backlink", "a.md")]},
        "active": id
    });
    world.put(".obsidian/workspace.json", workspace.to_string());
}

#[test]
fn status_names_the_open_note_to_a_caller_that_may_read_it() {
    let files = [("a.md", ""), ("b.md", ""), ("Secret.md", "#private")];
    let world = world_with(&files, json!({}));
    let assistant = world.connect();
    let active_note = || {
        let status = assistant.act(json!({"action": "status"})).unwrap();
        status.get("activeNote").cloned()
    };
    assert_eq!(active_note(), None);
    for (id, wanted) in [
        ("hidden", None),
        ("gone", None),
        ("side", Some(json!("b.md"))),
        ("first", Some(json!("a.md"))),
    ] {
        focus(&world, id);
        assert_eq!(active_note(), wanted, "{id}");
    }

    world.configure(json!({"obsidianAskForReads": true}));
    assert_eq!(active_note(), None);
    world.configure(json!({"obsidianAskForReads": false, "obsidianDisabledActions": ["read"]}));
    assert_eq!(active_note(), None);
    world.configure(json!({"obsidianDisabledActions": []}));
    assert_eq!(active_note(), Some(json!("a.md")));
    world.connect().control(json!({"action": "stop"})).unwrap();
    assert_eq!(active_note(), None);
}
