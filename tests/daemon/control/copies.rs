//! Whose history is whose, when a vault's folder is copied, moved or adopted again.

use std::fs;
use std::path::Path;

use super::{append, undo};
use crate::support::*;

fn copy(world: &World, from: &Path, to: &Path) {
    assert!(
        world
            .command("cp")
            .arg("-a")
            .args([from, to])
            .status()
            .unwrap()
            .success()
    );
}

fn runs(world: &World) -> Vec<String> {
    let listed = world.connect().control(json!({"action": "runs"})).unwrap();
    column(&listed["runs"], "title")
        .into_iter()
        .map(Into::into)
        .collect()
}

#[test]
fn a_copy_has_its_own_undo_and_grants() {
    let mut world = World::new(json!({}));
    let assistant = world.connect();
    let user = world.connect();
    let other = world.home().join("copy");
    let run = assistant
        .act_answered(append("a.md"), &user, "here")
        .unwrap();
    copy(&world, &world.vault(), &other);
    world.configure(json!({"obsidianVaultPath": other}));
    user.control(undo(&run)).refused("NotFound");
    assert!(super::asks(&assistant, append("a.md")));
    let own = user.control(append("b.md")).unwrap();

    let moved = world.home().join("moved copy");
    fs::rename(&other, &moved).unwrap();
    world.configure(json!({"obsidianVaultPath": moved}));
    world.restart();
    assert_eq!(runs(&world), ["Create b"]);
    world.configure(json!({"obsidianVaultPath": world.vault()}));
    user.control(undo(&own)).refused("NotFound");
    assert_eq!(
        user.control(undo(&run)).unwrap()["restored"],
        json!(["a.md"])
    );
    assert!(moved.join("a.md").exists() && !world.has("a.md"));
}

#[test]
fn a_vault_that_has_moved_keeps_its_undo() {
    for across_disks in [false, true] {
        let world = World::trusting();
        let user = world.connect();
        let moved = world.home().join("moved");
        let run = user.control(append("a.md")).unwrap();
        if across_disks {
            copy(&world, &world.vault(), &moved);
            fs::remove_dir_all(world.vault()).unwrap();
        } else {
            fs::rename(world.vault(), &moved).unwrap();
        }
        world.configure(json!({"obsidianVaultPath": moved}));
        assert_eq!(
            user.control(undo(&run)).unwrap()["restored"],
            json!(["a.md"])
        );
    }
}

#[test]
fn the_same_folder_gets_its_history_back_when_it_is_adopted_again() {
    let mut world = World::trusting();
    let user = world.connect();
    let run = user.control(append("a.md")).unwrap();
    fs::remove_file(world.vault().join(".jarvis-vault.json")).unwrap();
    world.restart();
    user.control(undo(&run)).refused("NotInitialized");
    user.control(json!({"action": "adopt"})).unwrap();
    assert_eq!(
        user.control(undo(&run)).unwrap()["restored"],
        json!(["a.md"])
    );

    fs::remove_dir_all(world.vault()).unwrap();
    world.put("a.md", "another folder at the same path");
    user.control(json!({"action": "adopt"})).unwrap();
    assert!(runs(&world).is_empty());
}
