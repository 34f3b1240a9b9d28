//! `write`, `mkdir`, `move`, `delete` and `restore`.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use crate::support::*;

#[test]
fn a_note_is_written_moved_deleted_and_restored() {
    let world = World::trusting();
    let peer = world.connect();
    let written = peer
        .act(json!({"action": "write", "path": "a/b/c.md", "content": "é"}))
        .unwrap();
    assert_eq!(
        written,
        json!({"path": "a/b/c.md", "revision": sha256("é"), "bytes": 2, "run": written["run"]})
    );
    let revision = &written["revision"];
    peer.act(json!({
        "action": "move",
        "path": "a/b/c.md",
        "destination": "d/e.md",
        "revision": revision
    }))
    .unwrap();
    let deleted = peer
        .act(json!({"action": "delete", "path": "d/e.md", "revision": revision}))
        .unwrap();
    assert!(!world.has("d/e.md") && world.trash_snapshot().values().any(|text| text == "é"));
    let entry = &peer.act(json!({"action": "trash"})).unwrap()["entries"][0];
    assert_eq!(
        *entry,
        with(
            entry,
            json!({"trashId": deleted["trashId"], "path": "d/e.md", "bytes": 2})
        )
    );

    let restore = json!({"action": "restore", "trashId": deleted["trashId"]});
    world.put("d/e.md", "another");
    peer.act(restore.clone()).refused("Exists");
    assert_eq!(
        peer.act(with(&restore, json!({"destination": "f.md"})))
            .unwrap()["revision"],
        *revision
    );
    assert_eq!([world.text("f.md"), world.text("d/e.md")], ["é", "another"]);
    peer.act(restore).refused("NotFound");
    assert_eq!(
        peer.act(json!({"action": "trash"})).unwrap()["entries"],
        json!([])
    );
}

#[test]
fn a_file_that_exists_is_only_changed_with_its_revision() {
    let world = World::trusting();
    let peer = world.connect();
    world.put("a.md", "a");
    let changes = [
        json!({"action": "write", "path": "a.md", "content": "b"}),
        json!({"action": "move", "path": "a.md", "destination": "b.md"}),
        json!({"action": "delete", "path": "a.md"}),
    ];
    for change in changes {
        for revision in [
            json!(null),
            json!(""),
            json!("nonsense"),
            json!(sha256("old")),
        ] {
            peer.act(with(&change, json!({"revision": revision})))
                .refused("Conflict");
        }
    }
    peer.act(json!({"action": "write", "path": "gone.md", "content": "", "revision": sha256("a")}))
        .refused("Conflict");
    assert_eq!(
        world.snapshot(),
        Snapshot::from([("a.md".into(), "a".into())])
    );
}

#[test]
fn names_that_differ_in_case_or_form_are_one_name() {
    let world = World::trusting();
    let peer = world.connect();
    let revision = world.put("a.md", "a");
    world.put("Work/cafe\u{301}.md", "b");
    let write = |path: &str| peer.act(json!({"action": "write", "path": path, "content": "new"}));
    assert!(write("work/x.md").refused("Exists").contains("Work"));
    write("Work/CAFÉ.md").refused("Exists");
    write("Work/café.md").refused("Conflict");
    assert_eq!(
        peer.act(json!({"action": "read", "path": "Work/café.md"}))
            .unwrap()["content"],
        "b"
    );
    let rename = |to: &str| {
        peer.act(json!({"action": "move", "path": "a.md", "destination": to, "revision": revision}))
    };
    rename("Work/café.md").refused("Exists");
    rename("A.md").unwrap();
    assert_eq!(
        Vec::from_iter(world.snapshot().into_keys()),
        ["A.md", "Work/", "Work/cafe\u{301}.md"]
    );
}

#[test]
fn a_name_that_no_link_can_reach_is_kept_but_not_made() {
    let world = World::trusting();
    let peer = world.connect();
    for path in ["a#b.md", "a|b.md", "x:y/a.md", "[a].md", "a^.md", "a%%b.md"] {
        peer.act(json!({"action": "write", "path": path, "content": ""}))
            .refused("InvalidPath");
    }
    let revision = world.put("q#1/a:b.md", "a");
    peer.act(
        json!({"action": "write", "path": "q#1/a:b.md", "content": "b", "revision": revision}),
    )
    .unwrap();
    let reply = peer
        .act(json!({"action": "write", "path": "q#1/why?.md", "content": ""}))
        .unwrap();
    assert!(reply["warnings"][0].as_str().unwrap().contains("sync"));
}

#[test]
fn only_an_empty_folder_is_deleted() {
    let world = World::trusting();
    let peer = world.connect();
    for _ in 0..2 {
        assert_eq!(
            peer.act(json!({"action": "mkdir", "path": "a/b"})).unwrap()["path"],
            "a/b"
        );
    }
    world.put("c/.hidden", "");
    for path in ["a", "c"] {
        peer.act(json!({"action": "delete", "path": path}))
            .refused("NotEmpty");
    }
    peer.act(json!({"action": "delete", "path": "a/b"}))
        .unwrap();
    assert!(world.has("a") && !world.has("a/b"));
}

#[test]
fn a_replaced_note_keeps_its_mode_and_a_new_one_takes_its_folders() {
    let mut world = World::bare();
    world.wrapper = ["sh", "-c", "umask 077; exec \"$0\""]
        .map(String::from)
        .into();
    world.open(json!({}));
    let peer = world.connect();
    let revision = world.put("a.md", "a");
    let mode = |path: &str| {
        fs::metadata(world.vault().join(path))
            .unwrap()
            .permissions()
            .mode()
            & 0o777
    };
    fs::set_permissions(world.vault(), Permissions::from_mode(0o755)).unwrap();
    fs::set_permissions(world.vault().join("a.md"), Permissions::from_mode(0o600)).unwrap();
    peer.control(json!({"action": "write", "path": "a.md", "content": "b", "revision": revision}))
        .unwrap();
    peer.control(
        json!({"action": "write", "path": "new/b.png", "content": "/wA=", "encoding": "base64"}),
    )
    .unwrap();
    assert_eq!(
        [mode("a.md"), mode("new"), mode("new/b.png")],
        [0o600, 0o755, 0o644]
    );
    assert_eq!(
        fs::read(world.vault().join("new/b.png")).unwrap(),
        [0xff, 0]
    );
    for folder in [world.state(), world.cache()] {
        assert_eq!(
            eventually("the folder", || folder.metadata().ok())
                .permissions()
                .mode()
                & 0o777,
            0o700
        );
    }
}
