//! `preview: true`.

use super::{replacing, trusting, world_with};
use crate::support::*;

fn previewing(call: &Value) -> Value {
    with(call, json!({"preview": true}))
}

#[test]
fn every_change_is_told_and_none_is_made() {
    let files = [("a.md", "# Top\n\n- [ ] old #tag\n"), ("b.md", "old\n")];
    let world = world_with(&files, json!({}));
    let user = world.connect();
    let written = json!({"action": "write", "path": "c.md", "content": "x"});
    let run = user.control(written).unwrap()["run"].clone();
    let before = world.snapshot();
    let revision = world.revision("a.md");
    let append = json!({"action": "append", "path": "a.md", "content": "more"});
    for call in [
        json!({"action": "write", "path": "New/d.md", "content": "text"}),
        json!({"action": "append", "path": "a.md", "items": ["milk"]}),
        json!({"action": "daily", "content": "text"}),
        json!({"action": "set_properties", "path": "a.md", "set": {"k": 1}}),
        json!({"action": "set_task", "find": "old", "done": true}),
        json!({"action": "rename_tag", "tag": "tag", "to": "other"}),
        json!({"action": "mkdir", "path": "Folder"}),
        json!({"action": "move", "path": "a.md", "destination": "e.md", "revision": revision}),
        json!({"action": "delete", "path": "a.md", "revision": revision}),
        json!({"action": "delete", "query": "tag:tag"}),
        json!({"action": "batch", "actions": [append]}),
    ] {
        let reply = world.connect().act(previewing(&call)).unwrap();
        assert_eq!(reply["changed"], 1, "{call}: {reply}");
        assert!(reply["summary"].is_string() && reply["run"].is_null());
    }
    let undo = previewing(&json!({"action": "undo", "run": run}));
    assert_eq!(user.control(undo).unwrap()["summary"], "Undo: Create c");

    let inner = json!({"action": "batch", "actions": [previewing(&append)]});
    user.control(inner).refused("InvalidRequest");
    let stop = previewing(&json!({"action": "stop"}));
    user.control(stop).refused("InvalidRequest");
    assert_eq!(world.snapshot(), before);
    assert!(user.requests().is_empty());
}

#[test]
fn a_preview_counts_what_the_change_then_does() {
    let mut world = World::bare();
    for number in 0..40 {
        world.put(&format!("{number}.md"), format!("old {number}\n"));
    }
    world.open(trusting());
    let assistant = world.connect();
    let call = replacing("old", "old", "new");
    let reply = assistant.act(previewing(&call)).unwrap();
    assert_eq!(reply["summary"], "Change \"old\" to \"new\" in 40 notes");
    for count in ["changed", "added", "removed"] {
        assert_eq!(reply[count], 40);
    }
    let diff = reply["diff"].as_str().unwrap();
    assert!(diff.contains("\n-old 0\n+new 0\n") && diff.len() < 2_100);
    let for_real = with(&call, json!({"preview": false}));
    assert_eq!(assistant.act(for_real).unwrap()["changed"], 40);
}

#[test]
fn a_preview_is_a_read() {
    let world = world_with(&[("a.md", "old\n")], trusting());
    let assistant = world.connect();
    let user = world.connect();
    let call = previewing(&json!({"action": "append", "path": "a.md", "content": "new"}));
    world.configure(json!({"obsidianMode": "ask"}));
    assert_eq!(assistant.act(call.clone()).unwrap()["added"], 1);

    world.configure(json!({"obsidianMode": "agent", "obsidianAskForReads": true}));
    let request = assistant.ask(&call);
    assert_eq!(request["effects"], json!(["read"]));
    user.answer(&request, "once").unwrap();
    assert_eq!(assistant.act(call.clone()).unwrap()["added"], 1);

    world.configure(json!({"obsidianAskForReads": false, "obsidianDisabledActions": ["read"]}));
    assistant.act(call).refused("Forbidden");
    assert_eq!(world.text("a.md"), "old\n");
}

#[test]
fn a_preview_shows_nothing_of_hidden_notes() {
    let files = [
        (".obsidian/app.json", r#"{"userIgnoreFilters": ["Out/"]}"#),
        (".obsidian/daily-notes.json", r#"{"template": "Out/Day"}"#),
        ("Out/Day.md", "unseen [[a]]\n"),
        ("a.md", "text\n"),
    ];
    let world = world_with(&files, json!({}));
    let revision = world.revision("a.md");
    for call in [
        json!({"action": "move", "path": "a.md", "destination": "b.md", "revision": revision}),
        json!({"action": "daily", "content": "text"}),
    ] {
        let reply = world.connect().act(previewing(&call)).unwrap();
        assert_eq!(reply["changed"], 1);
        assert_eq!(reply["removed"], 0);
        let told = reply.to_string();
        assert!(
            !told.contains("unseen") && !told.contains("links"),
            "{told}"
        );
    }
}
