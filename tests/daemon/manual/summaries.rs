//! What a request says of each everyday kind of change.

use std::fmt::Write;

use super::assert_snapshot;
use crate::support::{Value, World, json};

const CANVAS: &str = r#"{"nodes": [], "edges": []}"#;
const NOTES: [(&str, &str); 6] = [
    ("Shopping.md", "- [ ] bread\n- [ ] tea #todo\n"),
    (
        "Trip.md",
        "---\ndone: false\n---\n# Packing\nboots\nmap\n# Route\nNorth\n",
    ),
    ("Index.md", "[[Trip#Packing]] #todo\n"),
    ("Plan.canvas", CANVAS),
    ("Work/Budget.md", "One\nTwo\nThree\nFour\n"),
    ("Work/Staff.md", "Ada\n"),
];

fn everyday_changes() -> Vec<Value> {
    let append =
        |path: &str, content: &str| json!({"action": "append", "path": path, "content": content});
    let edit = |edit: Value| json!({"action": "edit", "path": "Trip.md", "edits": [edit]});
    let moving = |path: &str, destination: &str| {
        json!({
            "action": "move",
            "path": path,
            "destination": destination
        })
    };
    vec![
        append("Shopping.md", "- [ ] oat milk"),
        append("Shopping.md", "- [ ] eggs\n- [ ] jam\n- [ ] rice"),
        append("Plan.canvas", "Buy mulch"),
        append("Index.md", "![map](https://example.org/map.png)"),
        append("Index.md", "#private"),
        json!({"action": "write", "path": "Ideas/Garden.md", "content": "Grow tomatoes.\n"}),
        json!({"action": "write", "path": "Work/Budget.md", "content": "One\n"}),
        json!({"action": "daily", "date": "2031-02-03", "content": "Called the bank."}),
        json!({"action": "set_task", "find": "bread", "done": true}),
        json!({"action": "set_task", "find": "bread", "due": "2031-02-03"}),
        json!({"action": "set_properties", "path": "Trip.md", "set": {"done": true}}),
        edit(json!({"find": "North", "replace": "South"})),
        edit(json!({"find": "# Packing\nboots\nmap\n", "replace": ""})),
        json!({"action": "rename_heading", "path": "Trip.md", "heading": "Packing", "to": "Bags"}),
        json!({"action": "rename_tag", "tag": "todo", "to": "next"}),
        moving("Trip.md", "Holiday.md"),
        moving("Shopping.md", "Work/Shopping.md"),
        moving("Work", "Archive/Work"),
        json!({"action": "mkdir", "path": "Recipes"}),
        json!({"action": "delete", "path": "Trip.md"}),
        json!({"action": "batch", "actions": [
            append("Shopping.md", "- [ ] eggs"),
            append("Work/Staff.md", "Grace"),
        ]}),
    ]
}

/// Adds the file's revision to a call that needs it.
fn with_revision(world: &World, mut call: Value) -> Value {
    let path = call["path"].as_str().unwrap_or_default().to_owned();
    if call["action"] != "append" && world.vault().join(&path).is_file() {
        call["revision"] = world.revision(&path).into();
    }
    call
}

#[test]
fn of_everyday_changes() {
    let world = World::new(json!({}));
    for (path, text) in NOTES {
        world.put(path, text);
    }
    let assistant = world.connect();
    let user = world.connect();

    let mut transcript = String::new();
    for call in everyday_changes() {
        writeln!(transcript, "> {call}").unwrap();
        let request = assistant.ask(&with_revision(&world, call));
        writeln!(transcript, "{}", request["summary"].as_str().unwrap()).unwrap();
        for warning in request["warnings"].as_array().into_iter().flatten() {
            writeln!(transcript, "Warning: {}", warning.as_str().unwrap()).unwrap();
        }
        transcript.push('\n');
        // Each call is denied, so that the next call finds the same notes.
        user.answer(&request, "deny").unwrap();
    }
    assert_snapshot("summaries", &transcript);
}
