//! `undo` with `last`, `history` and `revert`.

use std::fs;

use super::{begin_run, moving, undo};
use crate::support::*;

fn add(path: &str, content: &str) -> Value {
    json!({"action": "append", "path": path, "content": content})
}

fn history(path: &str) -> Value {
    json!({"action": "history", "path": path})
}

fn revert(path: &str, content: &str) -> Value {
    json!({"action": "revert", "path": path, "revision": sha256(content)})
}

#[test]
fn last_takes_back_one_change_at_a_time() {
    let world = World::trusting();
    let assistant = world.connect();
    let user = world.connect();
    let last = json!({"action": "undo", "last": true});
    world.put("list.md", "- tea\n");
    let run = begin_run(&assistant, json!({"title": "Shopping"}));
    for (path, item) in [
        ("list.md", "- milk\n"),
        ("by hand.md", "x"),
        ("list.md", "- eggs\n"),
    ] {
        assistant.act(with(&add(path, item), run.clone())).unwrap();
    }
    world.connect().act(add("another's.md", "x")).unwrap();
    fs::remove_file(world.vault().join("by hand.md")).unwrap();
    let undone = assistant.act_answered(last.clone(), &user, "once").unwrap();
    assert_eq!(
        (world.text("list.md").as_str(), &undone["restored"]),
        ("- tea\n- milk\n", &json!(["list.md"]))
    );
    let runs = user.control(json!({"action": "runs"})).unwrap()["runs"].clone();
    assert_eq!(
        (&runs[0]["title"], &runs[2]["undone"]),
        (&json!("Undo: Add \"eggs\" to list"), &json!(false))
    );

    user.control(undo(&undone)).unwrap();
    for left in ["- tea\n- milk\n", "- tea\n"] {
        assistant.act_answered(last.clone(), &user, "once").unwrap();
        assert_eq!(world.text("list.md"), left);
    }
    assistant.act(last.clone()).refused("NotFound");
    user.control(last).refused("NotFound");
    assert!(world.has("another's.md"));
}

#[test]
fn history_lists_every_version_across_moves_and_the_trash() {
    let mut world = World::trusting();
    let assistant = world.connect();
    let user = world.connect();
    world.put("a.md", "0\n");
    assert_eq!(
        user.control(history("a.md")).unwrap()["versions"],
        json!([])
    );
    let first = assistant.act(add("a.md", "1\n")).unwrap();
    assistant.act(moving(&world, "a.md", "b.md")).unwrap();
    assistant.act(add("a.md", "another note\n")).unwrap();
    let typed = world.put("b.md", "typed\n");
    let deleted = assistant
        .act(json!({"action": "delete", "path": "b.md", "revision": typed}))
        .unwrap();
    assistant
        .act(json!({"action": "restore", "trashId": deleted["trashId"], "destination": "c.md"}))
        .unwrap();
    user.control(add("c.md", "2\n")).unwrap();
    world.restart();

    let versions = user.control(history("c.md")).unwrap()["versions"].clone();
    assert_eq!(
        column(&versions, "revision"),
        ["typed\n2\n", "typed\n", "0\n1\n", "0\n"].map(sha256)
    );
    assert_eq!(
        column(&versions, "kind"),
        ["modify", "external", "modify", "original"]
    );
    assert_eq!(
        (&versions[2]["run"], &versions[2]["assistant"]),
        (&first["run"], &json!("default"))
    );
    assert_eq!(
        (&versions[0]["assistant"], &versions[1]["assistant"]),
        (&json!("user"), &Value::Null)
    );
    let times: Vec<jiff::Timestamp> = column(&versions, "at")
        .iter()
        .map(|at| at.parse().unwrap())
        .collect();
    assert!(times[0] > times[1] && times[1] > times[2]);
    let page = user
        .control(with(&history("c.md"), json!({"offset": 1, "limit": 2})))
        .unwrap();
    assert_eq!(
        (&page["versions"], &page["nextOffset"]),
        (&json!([versions[1], versions[2]]), &json!(3))
    );
    assert_eq!(
        column(&user.control(history("a.md")).unwrap()["versions"], "kind"),
        ["create"]
    );
    user.control(history("b.md")).unwrap();
    user.control(history("never.md")).refused("NotFound");
}

#[test]
fn an_old_version_is_read_page_by_page_and_put_back() {
    let world = World::trusting();
    let user = world.connect();
    let old = "é".repeat(900);
    world.put("a.md", &old);
    user.control(add("a.md", "more")).unwrap();
    let new = world.text("a.md");
    let version = with(&history("a.md"), json!({"revision": sha256(&old)}));
    let first = user.control(version.clone()).unwrap();
    let second = user
        .control(with(&version, json!({"offset": first["nextOffset"]})))
        .unwrap();
    assert_eq!(
        (&first["nextOffset"], &second["nextOffset"]),
        (&json!(1024), &Value::Null)
    );
    assert_eq!(column(&json!([first, second]), "content").concat(), old);

    let reverted = user.control(revert("a.md", &old)).unwrap();
    assert_eq!(
        (world.text("a.md"), &reverted["revision"]),
        (old.clone(), &json!(sha256(&old)))
    );
    user.control(undo(&reverted)).unwrap();
    assert_eq!(world.text("a.md"), new);
    fs::remove_file(world.vault().join("a.md")).unwrap();
    user.control(revert("a.md", &old)).unwrap();
    assert_eq!(world.text("a.md"), old);
}

#[test]
fn history_is_the_users_and_opens_nothing_hidden() {
    let world = World::trusting();
    let peer = world.connect();
    for (path, text) in [
        ("Private/a.md", "secret\n"),
        ("open.md", "open\n"),
        ("kept.md", "kept\n"),
    ] {
        world.put(path, text);
        peer.act(add(path, "more\n")).unwrap();
    }
    peer.act(history("open.md")).refused("Forbidden");
    peer.act(revert("open.md", "open\n")).refused("Forbidden");
    peer.act(json!({"action": "batch", "actions": [revert("open.md", "open\n")]}))
        .refused("Forbidden");
    world.put(".obsidian-agentignore", "Private/");
    world.put(".obsidian-agentprotected", "kept.md");
    peer.control(history("Private/a.md")).refused("NotFound");
    peer.control(with(
        &history("open.md"),
        json!({"revision": sha256("secret\n")}),
    ))
    .refused("NotFound");
    peer.control(revert("open.md", "secret\n"))
        .refused("NotFound");
    peer.control(revert("kept.md", "kept\n"))
        .refused("Forbidden");
}

#[test]
fn the_command_line_shows_reverts_and_undoes_one_change() {
    let world = World::trusting();
    let assistant = world.connect();
    let cli = |arguments: &[&str]| {
        crate::cli::succeeded(
            world
                .command(env!("CARGO_BIN_EXE_jarvis-vault"))
                .args(arguments)
                .output()
                .unwrap(),
        )
    };
    let original = world.put("list.md", "- tea\n");
    let run = begin_run(&assistant, json!({}));
    for item in ["- milk\n", "- eggs\n"] {
        assistant
            .act(with(&add("list.md", item), run.clone()))
            .unwrap();
    }
    let listed = cli(&["history", "list"]);
    assert!(
        listed.lines().count() == 3 && listed.lines().last().unwrap().starts_with(&original[..8]),
        "{listed}"
    );
    assert_eq!(cli(&["history", "list", &original[..8]]), "- tea\n");
    cli(&["revert", "list", &original[..8]]);
    assert_eq!(world.text("list.md"), "- tea\n");
    for left in ["- tea\n- milk\n- eggs\n", "- tea\n- milk\n", "- tea\n"] {
        cli(&["undo", "--last"]);
        assert_eq!(world.text("list.md"), left);
    }
    assert_eq!(cli(&["runs"]).matches("undone").count(), 2);
}
