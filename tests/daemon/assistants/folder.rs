//! The decision `folder`.

use super::*;

fn batch(paths: &[&str]) -> Value {
    json!({"action": "batch", "actions": Vec::from_iter(paths.iter().map(|path| append(path)))})
}

fn rewrite(world: &World, path: &str) -> Value {
    json!({
        "action": "write",
        "path": path,
        "content": "new",
        "revision": world.revision(path),
        "waitMs": 0
    })
}

#[test]
fn a_grant_to_add_covers_one_folder_and_no_rewrite() {
    let mut world = World::new(json!({}));
    let voice = assistant(&world, "voice", json!({}));
    voice
        .act_answered(
            batch(&["Inbox/x/a.md", "Inbox/y/b.md"]),
            &world.connect(),
            "folder",
        )
        .unwrap();
    world.restart();
    let voice = connect(&world, "voice");
    let grant = &grants(&world)[0];
    assert_eq!(
        (&grant["scope"], &grant["subject"], &grant["onlyAdds"]),
        (&json!("folder"), &json!("Inbox/"), &json!(true))
    );
    voice.act(append("Inbox/x/a.md")).unwrap();
    voice
        .act(json!({"action": "write", "path": "Inbox/new/c.md", "content": "x", "waitMs": 0}))
        .unwrap();
    for request in [
        rewrite(&world, "Inbox/x/a.md"),
        append("Inbox 2/a.md"),
        append("Inbox.md"),
    ] {
        voice.act(request).refused("Pending");
    }
    world
        .connect()
        .act(append("Inbox/x/a.md"))
        .refused("Pending");

    voice
        .act_answered(rewrite(&world, "Inbox/y/b.md"), &world.connect(), "folder")
        .unwrap();
    voice.act(rewrite(&world, "Inbox/y/b.md")).unwrap();
    voice
        .act(rewrite(&world, "Inbox/new/c.md"))
        .refused("Pending");
}

#[test]
fn it_is_not_offered_for_the_root_or_memory_or_other_effects() {
    let world = World::new(json!({"obsidianMemoryEnabled": true}));
    let peer = world.connect();
    let is_offered = |request: Value| {
        peer.ask(&request)["decisions"]
            .as_array()
            .unwrap()
            .contains(&json!("folder"))
    };
    assert!(is_offered(append("a/b.md")));
    for request in [
        append("b.md"),
        batch(&["a/b.md", "c/d.md"]),
        append("memory/a/b.md"),
        json!({"action": "mkdir", "path": "a/b"}),
    ] {
        assert!(!is_offered(request.clone()), "{request}");
    }
}
