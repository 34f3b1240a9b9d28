//! A vault whose disk has stopped answering holds up only its own calls.

use std::fs;
use std::path::{Path, PathBuf};

use super::mounts::SilentMount;
use super::{append, undo};
use crate::support::*;

const ABANDONED_CALLS: usize = 600;

fn in_other(request: Value) -> Value {
    with(&request, json!({"vault": "other"}))
}

fn add_vault(world: &World, name: &str) -> PathBuf {
    let path = world.home().join(name);
    world
        .connect()
        .control(json!({"action": "add_vault", "name": name, "path": path}))
        .unwrap();
    path
}

fn succeeds(world: &World, arguments: &[&str]) {
    let output = world
        .command(env!("CARGO_BIN_EXE_jarvis-vault"))
        .args(arguments)
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
}

fn threads(world: &World) -> usize {
    fs::read_dir(format!("/proc/{}/task", world.daemon_process()))
        .unwrap()
        .count()
}

fn notes(folder: &Path) -> Vec<String> {
    let names = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    names.filter(|name| name.ends_with(".md")).collect()
}

#[test]
fn a_silent_second_vault_holds_up_nothing_else() {
    let mut world = World::new(json!({}));
    let other = add_vault(&world, "other");
    let user = world.connect();
    let assistant = world.connect();
    user.control(
        json!({"action": "set_assistant", "name": "default", "vaults": ["other", "main"]}),
    )
    .unwrap();
    let [refused, allowed] =
        ["no.md", "yes.md"].map(|path| assistant.ask(&in_other(append(path, "x"))));
    let in_main = assistant.ask(&with(&append("asked.md", "x"), json!({"vault": "main"})));
    let Some(_silent) = SilentMount::over(&other) else {
        return cannot_run("root and FUSE");
    };

    let leaver = world.connect();
    (0..ABANDONED_CALLS).for_each(|_| leaver.send_and_forget(&in_other(json!({"action": "list"}))));
    assert_eq!(user.requests().len(), 3);
    drop(leaver);
    assert_eq!(
        user.control(json!({"action": "status"})).unwrap()["accessible"],
        true
    );
    let status = user.control(in_other(json!({"action": "status"}))).unwrap();
    assert!(
        status["accessible"] == false && status["error"].to_string().contains("does not answer"),
        "{status}"
    );
    assistant.call("Session.GetToolDefinition", &()).unwrap();
    user.answer(&in_main, "once").unwrap();
    user.answer(&refused, "deny").unwrap();
    user.answer(&allowed, "once").unwrap();
    assistant
        .act(in_other(append("yes.md", "x")))
        .refused("Busy");
    assert!(world.has("asked.md"));
    succeeds(&world, &["undo"]);
    assert!(!world.has("asked.md"));
    user.control(json!({"action": "set_assistant", "name": "default", "see": ["a/"]}))
        .unwrap();
    add_vault(&world, "third");
    succeeds(&world, &["stop"]);
    assistant
        .act(in_other(json!({"action": "list"})))
        .refused("Forbidden");
    user.control(in_other(json!({"action": "resume"}))).unwrap();

    user.control(in_other(json!({"action": "list"})))
        .refused("Busy");
    eventually("the waiting calls to end", || {
        (threads(&world) < 80).then_some(())
    });
    world.configure(json!({"obsidianEnabled": false}));
    assistant
        .act(json!({"action": "list", "vault": "main"}))
        .refused("Disabled");
    assert!(world.stop().success());
}

#[test]
fn a_change_that_got_busy_is_not_made_when_the_disk_is_back() {
    let mut world = World::trusting();
    let other = add_vault(&world, "other");
    let user = world.connect();
    world.stop();
    let Some(silent) = SilentMount::over(&world.vault()) else {
        return cannot_run("root and FUSE");
    };
    world.start();
    user.control(in_other(undo(
        &user.control(in_other(append("a.md", "x"))).unwrap(),
    )))
    .unwrap();
    world.configure(json!({"obsidianMemoryEnabled": true}));
    user.control(append("late.md", "x")).refused("Busy");
    drop(silent);
    eventually("the vault", || user.control(append("a.md", "x")).ok());
    assert_eq!(
        (notes(&world.vault()), notes(&other)),
        (vec!["a.md".to_owned()], Vec::new())
    );
}

#[test]
fn a_change_that_hangs_holds_up_neither_another_folder_nor_the_daemons_end() {
    let mut world = World::trusting();
    let user = world.connect();
    let folder = world.vault().join("share");
    fs::create_dir(&folder).unwrap();
    let Some(_inner) = SilentMount::over(&folder) else {
        return cannot_run("root and FUSE");
    };
    // The vault opens, so this call hangs while it holds the vault's writer.
    user.send_and_forget(&append("share/a.md", "x"));
    let is_locked = || fs::File::open(world.state()).unwrap().try_lock().is_err();
    eventually("the change to hang", || is_locked().then_some(()));
    let _outer = SilentMount::over(&world.vault()).unwrap();
    world.configure(json!({"obsidianVaultPath": world.home().join("elsewhere")}));
    user.control(json!({"action": "initialize"})).unwrap();
    user.control(undo(&user.control(append("a.md", "x")).unwrap()))
        .unwrap();
    assert!(world.stop().success());
}

#[test]
fn a_silent_mount_inside_the_vault_holds_up_neither_a_no_nor_turning_off() {
    let world = World::new(json!({}));
    world.put("share/a.md", "a");
    let assistant = world.connect();
    let refused = assistant.ask(&append("share/a.md", "no"));
    assistant.ask(&append("share/a.md", "left open"));
    let Some(_silent) = SilentMount::over(&world.vault().join("share")) else {
        return cannot_run("root and FUSE");
    };
    succeeds(&world, &["deny", refused["id"].as_str().unwrap()]);
    succeeds(&world, &["config", "obsidianEnabled", "false"]);
    assistant.act(json!({"action": "list"})).refused("Disabled");
}
