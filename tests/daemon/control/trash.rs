//! Trash records that are hidden, or can't be read.

use std::fs;

use crate::support::*;

const RULES: &str = ".obsidian-agentignore";

fn delete(world: &World, peer: &Peer, path: &str) -> Value {
    let revision = world.put(path, "secret");
    peer.act(json!({"action": "delete", "path": path, "revision": revision}))
        .unwrap()
}

fn in_trash(peer: &Peer) -> Vec<String> {
    column(
        &peer.act(json!({"action": "trash"})).unwrap()["entries"],
        "path",
    )
    .into_iter()
    .map(Into::into)
    .collect()
}

#[test]
fn a_hidden_record_stays_hidden_when_its_folder_is_renamed() {
    for daemon_saw_the_rule in [true, false] {
        let mut world = World::trusting();
        let peer = world.connect();
        let deleted = delete(&world, &peer, "Private/x.md");
        delete(&world, &peer, "Work/y.md");
        world.put(RULES, "Private/");
        if daemon_saw_the_rule {
            assert_eq!(in_trash(&peer), ["Work/y.md"]);
        }
        for (old, new) in [("Private", "Secret"), ("Work", "Job")] {
            fs::rename(world.vault().join(old), world.vault().join(new)).unwrap();
        }
        world.put(RULES, "Secret/");
        peer.act(json!({"action": "mkdir", "path": "Private"}))
            .unwrap();
        world.put(RULES, "Secret/\n*.key");
        world.restart();
        assert_eq!(in_trash(&peer), ["Work/y.md"]);
        peer.act(json!({"action": "restore", "trashId": deleted["trashId"]}))
            .refused("NotFound");
        assert_eq!(
            peer.act(json!({"action": "changes", "run": deleted["run"]}))
                .unwrap()["files"],
            json!([])
        );
        assert_eq!(
            peer.control(json!({"action": "undo", "run": deleted["run"]}))
                .unwrap()["restored"],
            json!([])
        );
        assert!(!world.has("Private/x.md"));
    }
}

#[test]
fn so_does_one_that_only_a_profile_hides() {
    let mut world = World::trusting();
    let peer = world.connect();
    let user = world.connect();
    let see = |patterns: Value| {
        user.control(json!({"action": "set_assistant", "name": "default", "see": patterns}))
    };
    let [deleted, ..] =
        ["Diary/x.md", "Health/y.md", "Work/z.md"].map(|path| delete(&world, &peer, path));
    see(json!(["*", "!/Diary/", "!/Health/"])).unwrap();
    for (old, new) in [("Diary", "Journal"), ("Work", "Job")] {
        fs::rename(world.vault().join(old), world.vault().join(new)).unwrap();
    }
    see(json!(["*", "!/Journal/"])).unwrap();
    peer.act(json!({"action": "mkdir", "path": "Diary"}))
        .unwrap();
    world.restart();
    assert_eq!(in_trash(&peer), ["Work/z.md", "Health/y.md"]);
    peer.act(json!({"action": "restore", "trashId": deleted["trashId"]}))
        .refused("NotFound");
    assert_eq!(
        peer.act(json!({"action": "undo", "run": deleted["run"]}))
            .unwrap()["restored"],
        json!([])
    );
    assert_eq!(
        user.control(json!({"action": "trash"})).unwrap()["entries"][2]["path"],
        "Diary/x.md"
    );
    see(Value::Null).unwrap();
    assert_eq!(in_trash(&peer).len(), 3);
}

#[test]
fn a_record_shows_again_when_its_folder_does() {
    let world = World::trusting();
    let peer = world.connect();
    delete(&world, &peer, "Private/x.md");
    world.put(RULES, "Private/");
    assert!(in_trash(&peer).is_empty());
    world.put(RULES, "# nothing");
    assert_eq!(in_trash(&peer), ["Private/x.md"]);
}

#[test]
fn a_record_that_cannot_be_read_is_warned_of() {
    let world = World::trusting();
    let peer = world.connect();
    let ids = ["a.md", "b.md"].map(|path| {
        delete(&world, &peer, path)["trashId"]
            .as_str()
            .unwrap()
            .to_owned()
    });
    world.put(".trash/jarvis/.DS_Store", "");
    assert!(
        peer.act(json!({"action": "trash"})).unwrap()["warnings"]
            .as_array()
            .is_none_or(Vec::is_empty)
    );
    world.put(&format!(".trash/jarvis/{}/.record.json", ids[0]), "{");
    let reply = peer.act(json!({"action": "trash"})).unwrap();
    assert_eq!(column(&reply["entries"], "path"), ["b.md"]);
    let warning = reply["warnings"][0].as_str().unwrap();
    assert!(
        warning.contains("1 trash record") && !warning.contains("a.md"),
        "{warning}"
    );
}
