//! `append` with `items`, `write` with `set`, and `read` with `paths`.

use super::{trusting, world_with};
use crate::support::*;

#[test]
fn items_get_the_marker_of_their_list() {
    let world = World::trusting();
    let assistant = world.connect();
    for (note, heading, wanted) in [
        ("* a\n", "", "* a\n* x\n* y\n"),
        ("- [x] a\r\n", "", "- [x] a\r\n- [ ] x\r\n- [ ] y\r\n"),
        ("1. a\n\nb\n\nc\n", "", "1. a\n2. x\n3. y\n\nb\n\nc\n"),
        ("+ a\n# More\nb\n", "", "+ a\n+ x\n+ y\n# More\nb\n"),
        (
            "# A\n* a\n# B\n- b\n",
            "A",
            "# A\n* a\n* x\n* y\n# B\n- b\n",
        ),
        ("# A\n# Done\n* b\n", "", "# A\n* x\n* y\n# Done\n* b\n"),
        ("Prose\n", "", "Prose\n- x\n- y\n"),
    ] {
        world.put("List.md", note);
        let fields = json!({"items": ["x", "- y", " "], "content": "", "heading": heading});
        let call = with(&json!({"action": "append", "path": "List"}), fields);
        assistant.act(call).unwrap();
        assert_eq!(world.text("List.md"), wanted, "{note:?}");
    }

    let call = json!({"action": "append", "path": "Packing", "items": ["two\nlines", "b"]});
    let both = with(&call, json!({"content": "text"}));
    assistant.act(both).refused("InvalidRequest");
    assert_eq!(assistant.act(call.clone()).unwrap()["created"], true);
    let no_items = with(&call, json!({"items": [], "content": "- c"}));
    assistant.act(no_items).unwrap();
    assert_eq!(world.text("Packing.md"), "- two\n  lines\n- b\n- c\n");
}

#[test]
fn write_sets_properties_without_a_template() {
    let types = r#"{"types": {"rating": "number"}}"#;
    let world = world_with(&[(".obsidian/types.json", types)], trusting());
    let assistant = world.connect();
    let call = json!({"action": "write", "path": "Dune", "set": {"rating": "7"}});
    let content = json!({"content": "---\nby: Herbert\n---\nSand\n"});
    let reply = assistant.act(with(&call, content)).unwrap();
    let text = "---\nby: Herbert\nrating: 7\n---\nSand\n";
    assert_eq!(reply["revision"], sha256(text));

    let emptying = with(&call, json!({"revision": reply["revision"]}));
    assistant.act(emptying).refused("InvalidRequest");
    assert_eq!(world.text("Dune.md"), text);
    assistant.act(with(&call, json!({"path": "Bare"}))).unwrap();
    assert_eq!(world.text("Bare.md"), "---\nrating: 7\n---\n");
    let no_note = with(&call, json!({"path": "a.txt"}));
    assistant.act(no_note).refused("InvalidRequest");
}

#[test]
fn several_notes_share_one_reply_and_only_whole_ones_may_be_replaced() {
    let long: String = (0..4_000).map(|line| format!("é \"{line}\"\n")).collect();
    let files = [
        ("Long.md", long.as_str()),
        ("Longer.md", long.as_str()),
        ("Short.md", "All of it\n"),
        ("Secret.md", "#private"),
    ];
    let world = world_with(&files, trusting());
    let assistant = world.connect();
    let call = json!({"action": "read", "path": "", "paths": ["Long", "Short.md", "Longer.md"]});
    for (reply_bytes, most) in [(0, 16_000), (3_000, 3_000)] {
        let sized = with(&call, json!({"replyBytes": reply_bytes}));
        let reply = assistant.act(sized).unwrap();
        let size = reply.to_string().chars().count();
        assert!((most * 3 / 4..=most).contains(&size), "{size}");
        let whole = json!({
            "path": "Short.md",
            "content": "All of it\n",
            "revision": world.revision("Short.md"),
            "complete": true
        });
        assert_eq!(reply["notes"][1], whole);
        let cut = &reply["notes"][0];
        let next_offset = cut["nextOffset"].as_u64().unwrap() as usize;
        assert_eq!(cut["content"], long[..next_offset]);
        assert_eq!(cut["complete"], false);
    }

    let replacing = |path: &str| {
        let revision = world.revision(path);
        json!({"action": "write", "path": path, "content": "x", "revision": revision})
    };
    assistant.act(replacing("Long.md")).refused("Conflict");
    assistant.act(replacing("Short.md")).unwrap();
    let hidden = json!({"action": "read", "paths": ["Short.md", "Secret.md"]});
    assistant.act(hidden).refused("NotFound");
    let section = with(&call, json!({"heading": "Top"}));
    assistant.act(section).refused("InvalidRequest");
    let one = json!({"action": "read", "path": "Short.md", "paths": []});
    assert_eq!(assistant.act(one).unwrap()["content"], "x");
}
