//! What is out of reach.

use std::fs;
use std::os::unix::fs::symlink;

use rustix::fs::{CWD, FileType, Mode, mknodat};

use crate::support::*;

#[test]
fn a_path_never_leaves_the_vault_or_names_a_hidden_file() {
    let world = World::trusting();
    let peer = world.connect();
    let revision = world.put("a.md", "a");
    let outside = world.home().join("x.md").display().to_string();
    for path in [
        &*outside,
        "../x.md",
        "a/../../x.md",
        "./a.md",
        ".obsidian/app.json",
        "a/.git/x",
        "a\\b",
        "a\0",
        "a\nb",
        "a//b",
    ] {
        for request in [
            json!({"action": "read", "path": path}),
            json!({"action": "list", "path": path}),
            json!({"action": "search", "query": "a", "path": path}),
            json!({"action": "write", "path": path, "content": ""}),
            json!({"action": "move", "path": "a.md", "destination": path, "revision": revision}),
        ] {
            peer.control(request).refused("InvalidPath");
        }
    }
    peer.act(json!({"action": "restore", "trashId": "../../a.md"}))
        .refused("NotFound");
    assert_eq!(world.snapshot().len(), 1);
}

#[test]
fn links_and_special_files_are_as_good_as_absent() {
    let world = World::trusting();
    let peer = world.connect();
    let vault = world.vault();
    let outside = world.home().join("outside");
    fs::create_dir(&outside).unwrap();
    fs::write(outside.join("s.md"), "secret").unwrap();
    world.put("real/a.md", "plain");
    symlink(&outside, vault.join("out")).unwrap();
    symlink("real", vault.join("in")).unwrap();
    symlink(outside.join("s.md"), vault.join("soft.md")).unwrap();
    fs::hard_link(outside.join("s.md"), vault.join("hard.md")).unwrap();
    mknodat(CWD, vault.join("fifo.md"), FileType::Fifo, Mode::RWXU, 0).unwrap();
    let before = world.snapshot();
    let read = |path: &str| peer.act(json!({"action": "read", "path": path}));
    for path in ["out/s.md", "in/a.md", "soft.md", "hard.md", "fifo.md"] {
        let absent = read("nil").refused("NotFound").replace("nil", path);
        let near = if path == "in/a.md" {
            " Near names: \"real/a.md\"."
        } else {
            ""
        };
        assert_eq!(read(path).refused("NotFound"), absent + near);
        peer.act(json!({"action": "write", "path": path, "content": "x"}))
            .refused("Forbidden");
        peer.act(json!({"action": "delete", "path": path, "revision": sha256("secret")}))
            .refused("NotFound");
    }
    assert_eq!(
        column(
            &peer.act(json!({"action": "list"})).unwrap()["entries"],
            "path"
        ),
        ["real"]
    );
    assert_eq!(
        peer.act(json!({"action": "search", "query": "secret"}))
            .unwrap()["matches"],
        json!([])
    );
    assert_eq!(
        (
            world.snapshot(),
            fs::read_to_string(outside.join("s.md")).unwrap()
        ),
        (before, "secret".into())
    );
}

#[test]
fn the_root_may_be_a_symlink_but_the_trash_may_not() {
    let world = World::trusting();
    symlink(world.vault(), world.home().join("linked")).unwrap();
    world.configure(json!({"obsidianVaultPath": "~/linked"}));
    let peer = world.connect();
    let outside = world.home().join("outside");
    peer.act(json!({"action": "write", "path": "a.md", "content": "a"}))
        .unwrap();
    fs::create_dir(&outside).unwrap();
    symlink(&outside, world.vault().join(".trash")).unwrap();
    assert!(
        peer.act(json!({"action": "delete", "path": "a.md", "revision": sha256("a")}))
            .refused("Io")
            .contains(".trash")
    );
    assert!(world.has("a.md") && fs::read_dir(outside).unwrap().next().is_none());
}

#[test]
fn memory_and_its_trash_records_vanish_while_it_is_off() {
    let world = World::new(json!({"obsidianMemoryEnabled": true}));
    let user = world.connect();
    let revision = world.put("Memory/a.md", "fact");
    world.put("Memory/b.md", "fact");
    let deleted = user
        .control(json!({"action": "delete", "path": "Memory/a.md", "revision": revision}))
        .unwrap();
    world.configure(json!({"obsidianMemoryEnabled": false}));
    for (action, list) in [
        ("list", "entries"),
        ("trash", "entries"),
        ("search", "matches"),
    ] {
        let query = (action == "search").then_some("fact");
        assert_eq!(
            user.control(json!({"action": action, "query": query}))
                .unwrap()[list],
            json!([])
        );
    }
    user.control(json!({"action": "read", "path": "Memory/b.md"}))
        .refused("NotFound");
    user.control(json!({"action": "write", "path": "MEMORY/c.md", "content": ""}))
        .refused("Forbidden");
    user.control(
        json!({"action": "restore", "trashId": deleted["trashId"], "destination": "a.md"}),
    )
    .refused("NotFound");
    assert_eq!(
        user.control(json!({"action": "runs"})).unwrap()["runs"],
        json!([])
    );
}
