//! Disks that are full, read-only, gone or limited: a clear error, nothing lost, and service once
//! that is over.

use std::fs;

use rustix::fs::{CWD, RenameFlags, renameat_with};

use super::mounts::Mount;
use super::{batch, rewrite, write};
use crate::support::*;

fn opened(world: &mut World) -> Peer {
    world.put("a.md", "apple");
    world.put("b.md", "[[a]]");
    world.open(json!({}));
    let user = world.connect();
    user.control(write("c.md", "c")).unwrap();
    user
}

fn found(user: &Peer, query: &str) -> usize {
    user.control(json!({"action": "search", "query": query}))
        .unwrap()["matches"]
        .as_array()
        .unwrap()
        .len()
}

fn refuses_changes_but_reads(world: &World, user: &Peer, reason: &str) {
    let before = world.snapshot();
    let revision = world.revision("a.md");
    for change in [
        write("new/d.md", "d"),
        rewrite(world, "a.md", "pear"),
        json!({"action": "delete", "path": "a.md", "revision": revision}),
        json!({
            "action": "move",
            "path": "a.md",
            "destination": "z.md",
            "revision": revision,
            "updateLinks": true
        }),
    ] {
        let message = user.control(change).refused("Io");
        assert!(message.contains(reason), "{message}");
        assert_eq!(world.snapshot(), before);
    }
    assert_eq!(found(user, "apple"), 1);
}

fn serves(world: &World, user: &Peer) {
    let before = world.snapshot();
    let moving = json!({
        "action": "move",
        "path": "b.md",
        "destination": "x/b.md",
        "revision": world.revision("b.md")
    });
    let deleting = json!({"action": "delete", "path": "c.md", "revision": world.revision("c.md")});
    let run = user
        .control(batch([
            rewrite(world, "a.md", "pear"),
            write("d.md", "pear"),
            moving,
            deleting,
        ]))
        .unwrap();
    assert_eq!(found(user, "pear"), 2);
    user.control(json!({"action": "undo", "run": run["run"]}))
        .unwrap();
    assert_eq!(world.snapshot(), before);
}

#[test]
fn a_full_vault() {
    let mut world = World::bare();
    let Some(disk) = Mount::tmpfs(world.vault()) else {
        return cannot_run("root");
    };
    let user = opened(&mut world);
    let filler = disk.fill();
    refuses_changes_but_reads(&world, &user, "No space left");
    fs::remove_file(filler).unwrap();
    serves(&world, &user);
}

#[test]
fn a_full_state() {
    let mut world = World::bare();
    let Some(disk) = Mount::tmpfs(world.state()) else {
        return cannot_run("root");
    };
    let user = opened(&mut world);
    let filler = disk.fill();
    let before = world.snapshot();
    assert!(
        user.control(rewrite(&world, "a.md", "pear"))
            .refused("Io")
            .contains("full")
    );
    // The refusal has emptied SQLite's log, which leaves room for a small change.
    assert!(
        user.control(rewrite(&world, "a.md", &noise(0, 2_000_000)))
            .refused("Io")
            .contains("full")
    );
    assert_eq!(world.snapshot(), before);
    assert_eq!(found(&user, "apple"), 1);
    fs::remove_file(filler).unwrap();
    serves(&world, &user);
}

#[test]
fn a_daemon_that_starts_on_a_full_state_disk_reads() {
    let mut world = World::bare();
    let Some(disk) = Mount::tmpfs(world.state()) else {
        return cannot_run("root");
    };
    let user = opened(&mut world);
    world.stop();
    let filler = disk.fill();
    world.start();
    refuses_changes_but_reads(&world, &user, "checkpoint");
    fs::remove_file(filler).unwrap();
    serves(&world, &user);
}

#[test]
fn a_full_cache_stops_nothing() {
    let mut world = World::bare();
    let Some(disk) = Mount::tmpfs(world.cache()) else {
        return cannot_run("root");
    };
    disk.fill();
    let user = opened(&mut world);
    serves(&world, &user);
}

#[test]
fn a_read_only_vault() {
    let mut world = World::bare();
    let Some(disk) = Mount::tmpfs(world.vault()) else {
        return cannot_run("root");
    };
    let user = opened(&mut world);
    disk.remount("ro");
    refuses_changes_but_reads(&world, &user, "Read-only");
    user.control(json!({"action": "verify"})).refused("Io");
    disk.remount("rw");
    serves(&world, &user);
}

#[test]
fn a_vault_that_is_unmounted() {
    let mut world = World::bare();
    let Some(disk) = Mount::ext4(world.vault(), world.home()) else {
        return cannot_run("root and loop devices");
    };
    let user = opened(&mut world);
    assert_eq!(found(&user, "apple"), 1);
    disk.unmount();
    for call in [
        write("d.md", "d"),
        json!({"action": "search", "query": "apple"}),
    ] {
        user.control(call).refused("NotInitialized");
    }
    assert!(fs::read_dir(world.vault()).unwrap().next().is_none());
    disk.mount();
    serves(&world, &user);
}

#[test]
fn a_vault_that_is_renamed_and_replaced() {
    let mut world = World::bare();
    let user = opened(&mut world);
    let assistant = world.connect();
    let aside = world.home().join("aside");
    let request = assistant.ask(&write("asked.md", ""));
    assert_eq!(found(&user, "apple"), 1);
    fs::rename(world.vault(), &aside).unwrap();
    user.control(write("d.md", "d")).refused("NotInitialized");
    world.put("other.md", "plum");
    user.control(json!({"action": "read", "path": "other.md"}))
        .refused("NotInitialized");

    user.control(json!({"action": "adopt"})).unwrap();
    user.answer(&request, "once").unwrap();
    assistant.act(write("asked.md", "")).refused("Denied");
    assert_eq!(
        (
            found(&user, "apple"),
            found(&user, "plum"),
            world.snapshot().len()
        ),
        (0, 1, 1)
    );
    fs::remove_dir_all(world.vault()).unwrap();
    fs::rename(&aside, world.vault()).unwrap();
    serves(&world, &user);
}

#[test]
fn a_file_system_without_rename_flags() {
    let mut world = World::bare();
    let Some(_disk) = Mount::bindfs(world.vault(), &world.home().join("real")) else {
        return cannot_run("FUSE");
    };
    let user = opened(&mut world);
    let vault = world.vault();
    let flagged = renameat_with(
        CWD,
        vault.join("a.md"),
        CWD,
        vault.join("z.md"),
        RenameFlags::NOREPLACE,
    );
    assert_eq!(flagged, Err(rustix::io::Errno::INVAL));
    let onto = json!({
        "action": "move",
        "path": "a.md",
        "destination": "b.md",
        "revision": world.revision("a.md")
    });
    user.control(onto).refused("Exists");
    serves(&world, &user);
}

#[test]
fn a_name_changes_its_case_on_a_file_system_that_ignores_case() {
    let mut world = World::bare();
    let Some(_disk) = Mount::exfat(world.vault(), world.home()) else {
        return cannot_run("root and exfat-fuse");
    };
    let user = opened(&mut world);
    let before = world.snapshot();
    let revision = world.revision("a.md");
    assert!(world.has("A.MD"));
    let rename = |to: &str| {
        user.control(
            json!({"action": "move", "path": "a.md", "destination": to, "revision": revision}),
        )
    };
    rename("B.md").refused("Exists");
    let run = rename("A.md").unwrap();
    assert_eq!(
        Vec::from_iter(world.snapshot().into_keys()),
        ["A.md", "b.md", "c.md"]
    );
    user.control(json!({"action": "undo", "run": run["run"]}))
        .unwrap();
    assert_eq!(world.snapshot(), before);
}
