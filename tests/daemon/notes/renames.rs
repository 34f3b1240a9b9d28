//! `rename_tag` and `rename_heading`.

use super::{act, on, undo, warnings};
use crate::support::{Refused, Value, World, column, json, with};

fn rename_tag(tag: &str, to: &str) -> Value {
    json!({"action": "rename_tag", "tag": tag, "to": to})
}

#[test]
fn a_tag_is_renamed_in_all_visible_notes_with_one_preview_and_one_undo() {
    let world = World::new(json!({}));
    world.put(".obsidian-agentignore", "secret.md");
    world.put(".obsidian-agentprotected", "locked.md");
    let notes = [
        ("a.md", "---\ntags: [x, @] # c\n---\n#@/sub `#old` #older\n"),
        ("dir/b.md", "**#@**\r\n"),
    ];
    notes
        .iter()
        .for_each(|(path, text)| drop(world.put(path, text.replace('@', "Old"))));
    world.put("secret.md", "#old #hidden");
    world.put("locked.md", "#old");
    world.put("latin.md", b"caf\xe9 #old");
    let before = world.snapshot();
    let assistant = world.connect();

    let request = assistant.ask(&rename_tag("#old", "work/new"));
    assert_eq!(
        (&request["paths"], &request["effects"]),
        (&json!(["a.md", "dir/b.md"]), &json!(["note_edit"]))
    );
    world.connect().answer(&request, "once").unwrap();
    let reply = assistant.act(rename_tag("#old", "work/new")).unwrap();
    assert_eq!(
        (&reply["updated"], &reply["skipped"]),
        (&json!(2), &json!(["latin.md", "locked.md"]))
    );
    notes
        .iter()
        .for_each(|(path, text)| assert_eq!(world.text(path), text.replace('@', "work/new")));
    assert_eq!(world.text("secret.md"), "#old #hidden");
    let tags = act(&world, json!({"action": "tags", "path": "dir"})).unwrap();
    assert_eq!(column(&tags["tags"], "tag"), ["work/new"]);
    undo(&world, &reply);
    assert_eq!(world.snapshot(), before);

    let nothing = |tag| {
        let reply = world.connect().control(rename_tag(tag, "new")).unwrap();
        (
            reply["updated"].clone(),
            warnings(&reply).replace(tag, "TAG"),
        )
    };
    assert_eq!(nothing("hidden"), nothing("absent"));
    assert!(nothing("absent").1.contains("No note has"));
    act(&world, rename_tag("old", "two words")).refused("InvalidRequest");
}

#[test]
fn a_tag_rename_sees_what_its_batch_wrote_and_warns_of_a_merge() {
    let world = World::trusting();
    world.put("a.md", "#new");
    let write = json!({"action": "write", "path": "b.md", "content": "#old"});
    let reply = act(
        &world,
        json!({"action": "batch", "actions": [write, rename_tag("old", "new")]}),
    )
    .unwrap();
    assert_eq!(world.text("b.md"), "#new");
    assert!(warnings(&reply["results"][1]).contains("merges"), "{reply}");
}

#[test]
fn a_heading_is_renamed_with_the_links_to_it() {
    let world = World::trusting();
    world.put(".obsidian-agentignore", "secret.md");
    world.put(".obsidian-agentprotected", "locked.md");
    let files = [
        ("dir/Plan.md", "# Trip\n## @\n[[#@]]\n### Sub\n"),
        (
            "a.md",
            "![[Plan#@|t]] [t](<dir/Plan.md#@#Sub>) [[Other#Old]] `[[Plan#Old]]`",
        ),
        (
            "board.canvas",
            r##"{"nodes":[{"id":"1","type":"file","file":"dir/Plan.md","subpath":"#@"}]}"##,
        ),
    ];
    files
        .iter()
        .for_each(|(path, text)| drop(world.put(path, text.replace('@', "Old"))));
    for path in ["secret.md", "locked.md"] {
        world.put(path, "[[Plan#Old]]");
    }
    world.put("Other.md", "# Old\n[[Plan#Trip]]");
    let before = world.snapshot();
    let call = on(
        &world,
        "rename_heading",
        "dir/Plan.md",
        json!({"heading": "Old", "to": "New one"}),
    );
    act(&world, with(&call, json!({"revision": null}))).refused("Conflict");
    act(&world, with(&call, json!({"heading": "Gone"}))).refused("InvalidRequest");
    act(&world, with(&call, json!({"to": "a\nb"}))).refused("InvalidRequest");

    let reply = act(&world, call).unwrap();
    files
        .iter()
        .for_each(|(path, text)| assert_eq!(world.text(path), text.replace('@', "New one")));
    assert_eq!(
        (&reply["updated"], &reply["skipped"]),
        (&json!(2), &json!(["locked.md"]))
    );
    assert_eq!(reply["revision"], world.revision("dir/Plan.md"));
    assert_eq!(reply["bytes"], world.text("dir/Plan.md").len());
    undo(&world, &reply);
    assert_eq!(world.snapshot(), before);
}

#[test]
fn the_renames_are_off_with_edit_and_no_grant_of_edit_covers_them() {
    let world =
        World::new(json!({"obsidianAutoApprove": true, "obsidianAllowedActions": ["edit"]}));
    world.put("n.md", "# Old\n#old");
    let calls = [
        rename_tag("old", "new"),
        on(
            &world,
            "rename_heading",
            "n.md",
            json!({"heading": "Old", "to": "New"}),
        ),
    ];
    for call in &calls {
        assert_eq!(world.connect().ask(call)["action"], call["action"]);
    }
    world.configure(json!({"obsidianDisabledActions": ["edit"]}));
    calls
        .into_iter()
        .for_each(|call| drop(act(&world, call).refused("Forbidden")));
}
