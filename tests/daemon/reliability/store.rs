//! Whatever has happened to the checkpoints, a change is refused or can be taken back.

use std::fs::{self, File};
use std::os::unix::fs::FileExt;

use super::mounts::Mount;
use super::tracer::{Fault, Tracer};
use super::{append, batch, rewrite, undo, write};
use crate::support::*;

const MIB: usize = 1 << 20;

fn status(peer: &Peer) -> Value {
    peer.act(json!({"action": "status"})).unwrap()
}

fn doctor(world: &World) -> String {
    let output = world
        .command(env!("CARGO_BIN_EXE_jarvis-vault"))
        .arg("doctor")
        .output()
        .unwrap();
    String::from_utf8(output.stdout).unwrap()
}

fn beside(world: &World, ending: &str) -> std::path::PathBuf {
    world.state().join(format!("checkpoints.sqlite3{ending}"))
}

fn change_while_stopped(world: &mut World, sql: &str) {
    world.stop();
    world.open_checkpoints().execute_batch(sql).unwrap();
    world.start();
}

/// Runs that each write a note of their own, in a store whose log is written back.
fn stopped_with_history(runs: u64) -> (World, Peer, Vec<Value>) {
    let mut world = World::trusting();
    let user = world.connect();
    let mut made = Vec::new();
    for number in 0..runs {
        let path = format!("{number}.md");
        world.put(&path, noise(number, 12_000));
        made.push(user.control(rewrite(&world, &path, "short")).unwrap());
    }
    world.stop();
    world
        .open_checkpoints()
        .execute_batch("PRAGMA wal_checkpoint = TRUNCATE")
        .unwrap();
    (world, user, made)
}

#[test]
fn all_that_one_change_deletes_comes_back_from_an_emptied_trash() {
    let world = World::trusting();
    let user = world.connect();
    let mut paths = Vec::from_iter((0..4).map(|number| format!("{number}.bin")));
    for (number, path) in (0..).zip(&paths) {
        world.put(path, vec![number; 20 * MIB]);
    }
    world.put("note.md", "small");
    paths.push("note.md".to_owned());
    let revisions = || Vec::from_iter(paths.iter().map(|path| world.revision(path)));
    let before = revisions();
    let delete = |(path, revision)| json!({"action": "delete", "path": path, "revision": revision});
    let run = user
        .control(batch(paths.iter().zip(&before).map(delete)))
        .unwrap();
    fs::remove_dir_all(world.vault().join(".trash")).unwrap();
    assert_eq!(user.control(undo(&run)).unwrap()["conflicts"], json!([]));
    assert_eq!(revisions(), before);
}

#[test]
fn nothing_damaged_becomes_part_of_a_new_checkpoint() {
    let harms = [
        "UPDATE parts SET part = part + 1 WHERE position = 1",
        "DELETE FROM parts WHERE position = 2",
        "UPDATE pieces SET bytes = bytes + 1 WHERE data IS NULL",
        "UPDATE pieces SET data = x'00' WHERE data IS NULL",
        "UPDATE pieces SET data = NULL WHERE id % 7 = 0",
        "UPDATE pieces SET data = zeroblob(bytes) WHERE id % 7 = 0 AND data NOT NULL",
    ];
    let mut world = World::trusting();
    let user = world.connect();
    world.put("a.md", noise(0, 200_000));
    user.control(append("a.md", "first")).unwrap();
    for (number, harm) in harms.into_iter().enumerate() {
        for typed in ["", "typed\n"] {
            change_while_stopped(&mut world, &format!("PRAGMA foreign_keys = OFF; {harm}"));
            let text = world.text("a.md") + typed;
            world.put("a.md", &text);
            let run = user
                .control(rewrite(&world, "a.md", &format!("gone {number}")))
                .unwrap();
            user.control(undo(&run)).unwrap();
            assert!(world.text("a.md") == text, "{harm}");
        }
    }
}

#[test]
fn an_undo_names_a_damaged_version_and_takes_back_the_rest() {
    let mut world = World::trusting();
    let user = world.connect();
    world.put("a.md", "old a");
    world.put("b.md", "old b");
    let run = user
        .control(batch([
            rewrite(&world, "a.md", "new"),
            rewrite(&world, "b.md", "new"),
        ]))
        .unwrap();
    change_while_stopped(
        &mut world,
        "UPDATE pieces SET data = zeroblob(5) WHERE data = CAST('old a' AS BLOB)",
    );
    let undone = user.control(undo(&run)).unwrap();
    assert_eq!(
        (&undone["restored"], &undone["conflicts"]),
        (&json!(["b.md"]), &json!(["a.md"]))
    );
    assert!(
        undone["warnings"]
            .to_string()
            .contains("checkpoint is damaged"),
        "{undone}"
    );
    assert!(
        user.control(undo(&run))
            .refused("Io")
            .contains("checkpoint is damaged")
    );
    assert!(
        status(&user)["warnings"]
            .to_string()
            .contains("damaged version")
    );
}

#[test]
fn a_damaged_store_is_set_aside_and_what_can_be_read_is_kept() {
    type Harm = fn(&File, u64);
    let harms: [(Harm, usize); 4] = [
        (|file, bytes| file.set_len(bytes * 3 / 4).unwrap(), 1),
        (
            |file, bytes| {
                file.write_all_at(&[0xff; 4_096], bytes / 8_192 * 4_096)
                    .unwrap()
            },
            12,
        ),
        (
            |file, _| file.write_all_at(&3_u32.to_be_bytes(), 60).unwrap(),
            24,
        ),
        (|file, _| file.write_all_at(b"no database", 0).unwrap(), 24),
    ];
    for (harm, least_kept) in harms {
        let (mut world, user, made) = stopped_with_history(24);
        let file = File::options()
            .write(true)
            .open(world.checkpoints_file())
            .unwrap();
        harm(&file, file.metadata().unwrap().len());
        let damaged = fs::read(world.checkpoints_file()).unwrap();
        world.start();
        assert!(
            status(&user)["warnings"]
                .to_string()
                .contains("checkpoints.sqlite3.damaged-1")
        );
        assert!(fs::read(beside(&world, ".damaged-1")).unwrap() == damaged);
        let mut kept = 0;
        for (number, run) in (0..).zip(&made) {
            let is_undone = user.control(undo(run)).is_ok();
            let expected = if is_undone {
                noise(number, 12_000)
            } else {
                "short".to_owned()
            };
            assert!(world.text(&format!("{number}.md")) == expected);
            kept += usize::from(is_undone);
        }
        assert!(
            kept >= least_kept,
            "{kept} runs are kept, and not {least_kept}"
        );
        super::change_and_undo(&mut world, &user, "0.md").unwrap();
        assert!(doctor(&world).contains("set aside"));
        fs::remove_file(beside(&world, ".damaged-1")).unwrap();
        assert_eq!(status(&user)["warnings"], json!([]));
    }
}

#[test]
fn a_flipped_byte_in_the_header_costs_no_run_and_leaves_no_stray_file() {
    for offset in [0, 16, 19, 20, 21, 47, 59] {
        let (mut world, user, made) = stopped_with_history(2);
        let mut damaged = fs::read(world.checkpoints_file()).unwrap();
        damaged[offset] ^= 0xff;
        fs::write(world.checkpoints_file(), &damaged).unwrap();
        world.start();
        assert!(
            status(&user)["warnings"].to_string().contains("set aside"),
            "{offset}"
        );
        for (number, run) in (0..).zip(&made) {
            user.control(undo(run)).unwrap();
            assert!(
                world.text(&format!("{number}.md")) == noise(number, 12_000),
                "{offset}"
            );
        }
        for entry in fs::read_dir(world.state()).unwrap() {
            let name = entry.unwrap().file_name().into_string().unwrap();
            assert!(
                !name.contains("sqlite3.new") && !name.contains("sqlite3.copy"),
                "{name}"
            );
        }
    }
}

#[test]
fn a_newer_store_is_named_and_never_touched() {
    let (mut world, user, _) = stopped_with_history(1);
    world
        .open_checkpoints()
        .pragma_update(None, "user_version", 99)
        .unwrap();
    let before = fs::read(world.checkpoints_file()).unwrap();
    world.start();
    assert!(
        user.control(write("new.md", "x"))
            .refused("Io")
            .contains("newer")
    );
    assert!(
        status(&user)["error"]
            .as_str()
            .unwrap()
            .contains("newer Jarvis Vault")
    );
    assert!(doctor(&world).contains("newer Jarvis Vault"));
    user.control(json!({"action": "read", "path": "0.md"}))
        .unwrap();
    world.stop();
    assert!(
        fs::read(world.checkpoints_file()).unwrap() == before && !beside(&world, "-wal").exists()
    );
}

#[test]
fn a_store_that_is_removed_or_cut_under_the_daemon_is_noticed() {
    type Harm = fn(std::path::PathBuf);
    let remove: Harm = |file| fs::remove_file(file).unwrap();
    let empty: Harm = |file| fs::write(file, "").unwrap();
    let halve: Harm = |file| {
        let file = File::options().write(true).open(file).unwrap();
        file.set_len(file.metadata().unwrap().len() / 2).unwrap();
    };
    for ending in ["", "-wal", "-shm"] {
        for (position, harm) in [remove, empty, halve].into_iter().enumerate() {
            let (mut world, user, _) = stopped_with_history(2);
            world.start();
            let earlier = user.control(append("1.md", "more")).unwrap();
            harm(beside(&world, ending));
            super::change_and_undo(&mut world, &user, "0.md").unwrap();
            // The daemon still had a deleted log open, and the index is made anew from the log.
            if (ending, position) == ("-wal", 0) || ending == "-shm" {
                user.control(undo(&earlier)).unwrap();
            }
        }
    }
}

#[test]
fn after_the_store_is_removed_no_undo_takes_back_anothers_change() {
    let world = World::trusting();
    let first = world.connect();
    let second = world.connect();
    first.act(append("a.md", "mine")).unwrap();
    for ending in ["", "-wal", "-shm"] {
        fs::remove_file(beside(&world, ending)).unwrap();
    }
    second.act(append("b.md", "theirs")).unwrap();
    first.control(json!({"action": "undo"})).refused("NotFound");
    first
        .control(json!({"action": "undo", "last": true, "paths": ["a.md"]}))
        .refused("NotFound");
    assert!(world.has("a.md") && world.has("b.md"));
}

#[test]
fn a_cap_makes_room_on_a_disk_that_is_full() {
    for is_restarted in [false, true] {
        let mut world = World::bare();
        let Some(disk) = Mount::tmpfs(world.state()) else {
            return cannot_run("root");
        };
        disk.remount("size=6m");
        world.open(json!({}));
        let user = world.connect();
        let note = |number| write(&format!("{number}.md"), &noise(number, 200_000));
        let made = Vec::from_iter((0..100).map_while(|number| user.control(note(number)).ok()));
        assert!((10..100).contains(&made.len()), "{}", made.len());
        if is_restarted {
            world.stop();
        }
        disk.fill();
        if is_restarted {
            world.start();
        }
        world.configure(json!({"obsidianCheckpointCapMiB": 1}));
        assert!(
            world.checkpoint_bytes() <= MIB as u64,
            "{}",
            world.checkpoint_bytes()
        );
        user.control(undo(made.last().unwrap())).unwrap();
        user.control(undo(&user.control(note(100)).unwrap()))
            .unwrap();
    }
}

#[test]
fn a_full_disk_is_named_and_a_cap_is_saved_on_it() {
    for is_restarted in [false, true] {
        let mut world = World::bare();
        let Some(disk) = Mount::tmpfs(world.state()) else {
            return cannot_run("root");
        };
        disk.remount("size=6m");
        let config = world.state().join("config");
        fs::create_dir(&config).unwrap();
        fs::create_dir_all(world.home().join(".config")).unwrap();
        std::os::unix::fs::symlink(&config, world.config_file().parent().unwrap()).unwrap();
        world.open(json!({}));
        let user = world.connect();
        let note = |number| write(&format!("{number}.md"), &noise(number, 200_000));
        let made = Vec::from_iter((0..100).map_while(|number| user.control(note(number)).ok()));
        if is_restarted {
            world.stop();
            disk.fill();
            world.start();
        }
        let error = status(&user)["error"].to_string();
        assert!(error.contains("the disk is full"), "{error}");
        let advice = doctor(&world);
        assert!(
            advice.contains("obsidianCheckpointCapMiB") && !advice.contains("away"),
            "{advice}"
        );

        disk.fill();
        world.configure(json!({"obsidianCheckpointCapMiB": 1}));
        assert_eq!(world.config()["obsidianCheckpointCapMiB"], 1);
        assert_eq!(status(&user)["error"], Value::Null);
        user.control(undo(made.last().unwrap())).unwrap();
    }
}

#[test]
fn doctor_names_a_second_vault_that_is_gone() {
    let world = World::trusting();
    let other = world.home().join("other");
    world
        .connect()
        .control(json!({"action": "add_vault", "name": "other", "path": other}))
        .unwrap();
    let finding = "the vault \"other\", can't be reached";
    assert!(!doctor(&world).contains(finding));
    fs::rename(&other, world.home().join("unplugged")).unwrap();
    assert!(doctor(&world).contains(finding));
}

#[test]
fn a_change_is_refused_if_its_lock_fails() {
    let world = World::trusting();
    let user = world.connect();
    user.control(write("a.md", "a")).unwrap();
    let Some(tracer) = Tracer::attach(&world, Fault::FailFromThenOn, "flock", 1) else {
        return cannot_run("strace, and leave to trace a process");
    };
    let reply = user.control(write("b.md", "b"));
    if tracer.finish().is_some() {
        assert!(reply.refused("Io").contains("lock") && !world.has("b.md"));
    }
    user.control(write("c.md", "c")).unwrap();
}

#[test]
fn edits_that_the_user_took_back_at_once_leave_nothing_to_undo() {
    const FIRST: &str = "a\nb\nc\n";
    // Each has what is typed between the edits, and what the note holds at the undo.
    let cases = [
        ("", FIRST),
        ("", "A\nb\nc\n"),
        ("typed\n", FIRST),
        ("", "a\nb\nc\none\n"),
    ];
    let world = World::trusting();
    let user = world.connect();
    for (between, left) in cases {
        world.put("a.md", FIRST);
        let run = json!({"run": user.control(json!({"action": "begin_run"})).unwrap()["run"]});
        for line in ["one", "two", "three"] {
            user.control(with(&append("a.md", line), run.clone()))
                .unwrap();
            world.put("a.md", world.text("a.md") + between);
        }
        world.put("a.md", left);
        assert_eq!(
            user.control(undo(&run)).unwrap()["conflicts"],
            json!([]),
            "{left}"
        );
        assert_eq!(world.text("a.md"), left.replace("one\n", ""));
    }
}
