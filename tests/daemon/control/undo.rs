//! Checkpoints, `changes`, `runs`, `keep` and `undo`.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use super::{append, begin_run, undo};
use crate::support::*;

const NOTE: &str = "# Title\n\nfirst\n\nsecond\n\nthird\n";

fn replace(world: &World, path: &str, find: &str, replace: &str) -> Value {
    json!({
        "action": "edit",
        "path": path,
        "revision": world.revision(path),
        "edits": [{"find": find, "replace": replace}]
    })
}

#[test]
fn a_mixed_run_goes_back_after_a_restart_but_for_what_the_user_typed() {
    let mut world = World::new(json!({}));
    let assistant = world.connect();
    let user = world.connect();
    for path in ["a.md", "b.md", "old/c.md", "d.md"] {
        world.put(path, NOTE);
    }
    let picture = world.put("p.png", [0xff, 0, 1]);
    let mut expected = world.snapshot();
    let run = begin_run(&assistant, json!({"title": "Tidy up"}));
    let act = |call: Value| assistant.act(with(&call, run.clone())).unwrap();
    assistant
        .act_answered(
            with(&replace(&world, "a.md", "first", "1st"), run.clone()),
            &user,
            "run",
        )
        .unwrap();
    assistant
        .act_answered(
            with(&json!({"action": "mkdir", "path": "empty"}), run.clone()),
            &user,
            "run",
        )
        .unwrap();
    act(append("new/deep/e.md"));
    act(append("new/deep/e.md"));
    act(json!({
        "action": "move",
        "path": "old/c.md",
        "destination": "new/c.md",
        "revision": sha256(NOTE)
    }));
    act(replace(&world, "new/c.md", "third", "3rd"));
    act(json!({"action": "delete", "path": "old"}));
    act(json!({"action": "delete", "path": "b.md", "revision": sha256(NOTE)}));
    act(json!({"action": "move", "path": "d.md", "destination": "b.md", "revision": sha256(NOTE)}));
    act(json!({
        "action": "write",
        "path": "p.png",
        "content": "/g==",
        "encoding": "base64",
        "revision": picture
    }));
    let changes = user.all_pages(
        with(&json!({"action": "changes", "limit": 3}), run.clone()),
        "files",
    );
    assert_eq!(
        column(&changes, "kind"),
        [
            "modify", "mkdir", "create", "move", "rmdir", "delete", "move", "modify"
        ]
    );
    world.put("a.md", world.text("a.md").replace("third", "typed"));
    let after_run = world.snapshot();

    world.restart();
    let undone = assistant.act_answered(undo(&run), &user, "once").unwrap();
    expected.insert("a.md".into(), NOTE.replace("third", "typed"));
    assert_eq!(
        (world.snapshot(), &undone["conflicts"]),
        (expected, &json!([]))
    );
    let listed = || user.control(json!({"action": "runs"})).unwrap()["runs"].clone();
    assert_eq!(
        listed()[1],
        with(
            &listed()[1],
            json!({"title": "Tidy up", "undone": true, "totalFiles": 8})
        )
    );

    user.control(undo(&undone)).unwrap();
    assert_eq!(world.snapshot(), after_run);
    user.control(with(&json!({"action": "keep"}), run)).unwrap();
    assert_eq!(
        listed()[2],
        with(&listed()[2], json!({"undone": false, "kept": true}))
    );
}

#[test]
fn what_was_typed_between_two_changes_stays() {
    let world = World::trusting();
    let peer = world.connect();
    world.put("a.md", NOTE);
    peer.act(replace(&world, "a.md", "first", "1st")).unwrap();
    world.put("a.md", world.text("a.md").replace("second", "typed"));
    peer.act(replace(&world, "a.md", "third", "3rd")).unwrap();
    world.connect().act(append("another's.md")).unwrap();
    assert_eq!(
        peer.control(json!({"action": "undo"})).unwrap()["restored"],
        json!(["a.md"])
    );
    assert_eq!(world.text("a.md"), NOTE.replace("second", "typed"));
    assert!(world.has("another's.md"));
    world
        .connect()
        .control(json!({"action": "undo"}))
        .refused("NotFound");
}

#[test]
fn a_file_that_cannot_go_back_whole_is_left_alone() {
    let world = World::trusting();
    let peer = world.connect();
    for path in ["overlap.md", "moved.md", "deleted.md", "fine.md"] {
        world.put(path, NOTE);
    }
    for call in [
        replace(&world, "overlap.md", "first", "1st"),
        append("overlap.md"),
        append("created.md"),
        json!({
            "action": "move",
            "path": "moved.md",
            "destination": "there.md",
            "revision": sha256(NOTE)
        }),
        json!({"action": "delete", "path": "deleted.md", "revision": sha256(NOTE)}),
        append("fine.md"),
    ] {
        peer.act(call).unwrap();
    }
    world.put(
        "overlap.md",
        world.text("overlap.md").replace("1st", "mine"),
    );
    for path in ["created.md", "moved.md", "deleted.md"] {
        world.put(path, "mine");
    }
    let mut expected = world.snapshot();
    expected.insert("fine.md".into(), NOTE.into());
    let undone = peer.control(json!({"action": "undo"})).unwrap();
    assert_eq!(
        undone["conflicts"],
        json!(["overlap.md", "created.md", "there.md", "deleted.md"])
    );
    assert_eq!(
        (world.snapshot(), &undone["restored"]),
        (expected, &json!(["fine.md"]))
    );
}

#[test]
fn some_files_go_back_and_a_second_undo_does_no_harm() {
    let world = World::trusting();
    let peer = world.connect();
    world.put("a.md", NOTE);
    let before = world.snapshot();
    let run = peer
        .act(json!({
            "action": "batch",
            "actions": [append("a.md"), append("x/b.md"), append("y/c.md")]
        }))
        .unwrap();
    peer.control(with(&undo(&run), json!({"paths": ["nowhere.md"]})))
        .refused("NotFound");
    peer.control(with(&undo(&run), json!({"paths": ["x/b.md"]})))
        .unwrap();
    assert!(!world.has("x") && world.has("y/c.md") && world.text("a.md") != NOTE);
    for restored in [json!(["a.md", "y/c.md"]), json!([])] {
        assert_eq!(peer.control(undo(&run)).unwrap()["restored"], restored);
        assert_eq!(world.snapshot(), before);
    }
    assert_eq!(
        column(
            &peer.act(json!({"action": "trash"})).unwrap()["entries"],
            "path"
        ),
        ["y/c.md", "x/b.md"]
    );
}

#[test]
fn nothing_is_taken_back_twice_until_it_is_redone() {
    let world = World::trusting();
    let peer = world.connect();
    world.put("list.md", "Shop\n\n- milk\n");
    world.put("other.md", NOTE);
    let milk = json!({"action": "append", "path": "list.md", "content": "- milk"});
    let run = peer
        .act(json!({
            "action": "batch",
            "actions": [milk, replace(&world, "other.md", "first", "1st")]
        }))
        .unwrap();
    world.put("list.md", "Shopping\n\n- milk\n- milk\n");
    world.put("other.md", "overlapping");
    let mut last = run.clone();
    for (redo, list) in [false, true, false, true]
        .into_iter()
        .zip(["", "- milk\n"].into_iter().cycle())
    {
        last = peer.control(undo(&last)).unwrap();
        if !redo {
            let again = peer.control(undo(&run)).unwrap();
            assert_eq!(
                (&again["restored"], &again["conflicts"]),
                (&json!([]), &json!(["other.md"]))
            );
        }
        assert_eq!(world.text("list.md"), format!("Shopping\n\n- milk\n{list}"));
    }
    assert_eq!(
        peer.control(undo(&run)).unwrap()["restored"],
        json!(["list.md"])
    );
    assert_eq!(
        peer.control(with(&undo(&run), json!({"paths": ["list.md"]})))
            .unwrap()["restored"],
        json!([])
    );
    assert_eq!(world.text("list.md"), "Shopping\n\n- milk\n");
}

#[test]
fn a_run_that_was_taken_back_by_hand_counts_as_undone() {
    let world = World::trusting();
    let peer = world.connect();
    let run = peer.act(append("a.md")).unwrap();
    fs::remove_file(world.vault().join("a.md")).unwrap();
    peer.control(undo(&run)).unwrap();
    assert_eq!(
        peer.control(json!({"action": "runs"})).unwrap()["runs"][0]["undone"],
        true
    );
}

#[test]
fn links_stay_with_a_move_that_stays_or_is_skipped() {
    let world = World::new(json!({}));
    let assistant = world.connect();
    let user = world.connect();
    let revision = world.put("a.md", NOTE);
    world.put("link.md", "[[a]]");
    let rename = json!({
        "action": "move",
        "path": "a.md",
        "destination": "b.md",
        "revision": revision,
        "updateLinks": true
    });
    let batch = json!({"action": "batch", "actions": [rename, append("new.md")], "waitMs": 0});
    user.amend(
        &assistant.ask(&batch),
        json!([{"path": "a.md", "skip": true}]),
    )
    .unwrap();
    assert_eq!(
        assistant.act(batch).unwrap()["skipped"],
        json!(["a.md", "link.md"])
    );
    assert!(world.has("new.md") && world.has("a.md") && world.text("link.md") == "[[a]]");

    let moved = user.control(rename).unwrap();
    world.put("a.md", "another note");
    assert_eq!(
        user.control(undo(&moved)).unwrap()["conflicts"],
        json!(["b.md", "link.md"])
    );
    assert_eq!(world.text("link.md"), "[[b]]");
}

#[test]
fn a_deleted_note_comes_back_after_the_trash_was_emptied() {
    let world = World::trusting();
    let peer = world.connect();
    let revision = world.put("a.md", NOTE);
    fs::set_permissions(world.vault().join("a.md"), Permissions::from_mode(0o600)).unwrap();
    let deleted = peer
        .act(json!({"action": "delete", "path": "a.md", "revision": revision}))
        .unwrap();
    fs::remove_dir_all(world.vault().join(".trash")).unwrap();
    assert_eq!(
        peer.act(json!({"action": "trash"})).unwrap()["entries"],
        json!([])
    );
    peer.act(json!({"action": "restore", "trashId": deleted["trashId"]}))
        .refused("NotFound");
    peer.control(undo(&deleted)).unwrap();
    assert_eq!(world.text("a.md"), NOTE);
    assert_eq!(
        world
            .vault()
            .join("a.md")
            .metadata()
            .unwrap()
            .permissions()
            .mode()
            & 0o777,
        0o600
    );
}

#[test]
fn no_checkpoint_no_change() {
    let world = World::trusting();
    let peer = world.connect();
    peer.act(append("a.md")).unwrap();
    let before = world.snapshot();
    fs::set_permissions(world.state(), Permissions::from_mode(0o500)).unwrap();
    assert!(
        peer.act(append("a.md"))
            .refused("Io")
            .contains("checkpoint")
    );
    assert_eq!(world.snapshot(), before);
    peer.act(json!({"action": "read", "path": "a.md"})).unwrap();
    fs::set_permissions(world.state(), Permissions::from_mode(0o700)).unwrap();
    fs::remove_dir_all(world.state()).unwrap();
    peer.control(undo(&peer.act(append("a.md")).unwrap()))
        .unwrap();
    assert_eq!(world.snapshot(), before);
}

#[test]
fn each_content_is_stored_once_and_for_thirty_days() {
    let mut world = World::trusting();
    let peer = world.connect();
    let runs = [("a.md", "same"), ("b.md", "same"), ("c.md", "old")].map(|(path, content)| {
        peer.act(json!({"action": "write", "path": path, "content": content}))
            .unwrap()
    });
    world.stop();
    let database = rusqlite::Connection::open(world.state().join("checkpoints.sqlite3")).unwrap();
    let contents = || {
        database
            .query_row("SELECT count(*) FROM pieces", [], |row| {
                row.get::<_, i64>(0)
            })
            .unwrap()
    };
    assert_eq!(contents(), 2);
    for (run, days) in runs.iter().zip([29, 31, 31]) {
        let sql = "UPDATE runs SET changed_at = changed_at - ? * 86400000000 WHERE id = ?";
        database
            .execute(sql, (days, run["run"].as_str().unwrap()))
            .unwrap();
    }
    world.start();
    eventually("pruning", || (contents() == 1).then_some(()));
    peer.control(undo(&runs[2])).refused("NotFound");
    assert_eq!(
        peer.control(undo(&runs[0])).unwrap()["restored"],
        json!(["a.md"])
    );
}
