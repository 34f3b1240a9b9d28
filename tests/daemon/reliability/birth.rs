//! A note keeps its time of creation through every change, and nobody sees it half written for
//! that.

use std::fs::{self, File};
use std::io::Read;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::time::SystemTime;

use super::tracer::{Fault, Tracer};
use super::{batch, rewrite};
use crate::support::*;

fn birth(world: &World, path: &str) -> SystemTime {
    world
        .vault()
        .join(path)
        .metadata()
        .unwrap()
        .created()
        .expect("the file system keeps no birth time")
}

/// The notes are older than the daemon, so that a new file can't have their birth time by chance.
fn with_old_notes() -> World {
    let mut world = World::bare();
    world.put("a.md", "apple [[b]]\n");
    world.put("b.md", "bean [a](a.md)\n");
    world.open(json!({"obsidianNotifications": false}));
    world
}

fn moving(world: &World, from: &str, to: &str) -> Value {
    json!({
        "action": "move",
        "path": from,
        "destination": to,
        "revision": world.revision(from),
        "updateLinks": true
    })
}

#[test]
fn edits_moves_and_their_undo_keep_it() {
    let world = with_old_notes();
    let user = world.connect();
    let before = world.snapshot();
    let born = ["a.md", "b.md"].map(|it| birth(&world, it));
    user.control(json!({"action": "append", "path": "a.md", "content": "more"}))
        .unwrap();
    user.control(rewrite(&world, "a.md", "[[b]]")).unwrap();
    user.control(moving(&world, "b.md", "deep/c.md")).unwrap();
    assert_eq!(
        (
            world.text("a.md"),
            ["a.md", "deep/c.md"].map(|it| birth(&world, it))
        ),
        ("[[c]]".into(), born)
    );
    user.control(json!({"action": "undo"})).unwrap();
    assert_eq!(
        (
            world.snapshot(),
            ["a.md", "b.md"].map(|it| birth(&world, it))
        ),
        (before, born)
    );
}

#[test]
fn a_change_that_is_killed_and_taken_back_keeps_it() {
    let mut kills = 0;
    for (call, most) in [("renameat2", 5), ("ftruncate", 1), ("fsync", 7)] {
        for nth in 1..=most {
            let mut world = with_old_notes();
            let user = world.connect();
            let born = birth(&world, "a.md");
            user.control(json!({"action": "mkdir", "path": "deep"}))
                .unwrap();
            let before = world.snapshot();
            let change = batch([
                rewrite(&world, "a.md", "new"),
                moving(&world, "a.md", "deep/a.md"),
            ]);
            let Some(tracer) = Tracer::attach(&world, Fault::Kill, call, nth) else {
                return cannot_run("strace, and leave to trace a process");
            };
            let _ = user.control(change);
            kills += usize::from(tracer.finish().is_some());
            world.kill();
            world.start();
            user.control(json!({"action": "list"})).unwrap();
            let is_done = world.has("deep/a.md");
            assert!(
                is_done || world.snapshot() == before,
                "{call} {nth}: {:?}",
                world.snapshot()
            );
            assert_eq!(
                birth(&world, if is_done { "deep/a.md" } else { "a.md" }),
                born,
                "{call} {nth}"
            );
            assert_eq!(world.trash_snapshot(), Snapshot::new(), "{call} {nth}");
        }
    }
    assert!(kills >= 10, "{kills}");
}

#[test]
fn a_reader_always_gets_a_whole_version() {
    let world = with_old_notes();
    let user = world.connect();
    let is_over = AtomicBool::new(false);
    let versions = ["a".repeat(150_000), "b".repeat(90_000)];
    world.put("a.md", &versions[1]);
    std::thread::scope(|scope| {
        let reader = scope.spawn(|| {
            while !is_over.load(SeqCst) {
                assert!(
                    versions.contains(&fs::read_to_string(world.vault().join("a.md")).unwrap())
                );
            }
        });
        let write = |round: usize| user.control(rewrite(&world, "a.md", &versions[round % 2]));
        let replies: Vec<Reply> = (0..effort(12, 2_000)).map(write).collect();
        is_over.store(true, SeqCst);
        reader.join().unwrap();
        assert!(replies.iter().all(Result::is_ok), "{replies:?}");
    });
}

#[test]
fn a_file_that_another_program_keeps_open_is_not_rewritten_under_it() {
    let world = with_old_notes();
    let mut open = File::open(world.vault().join("a.md")).unwrap();
    let mut seen = String::new();
    world
        .connect()
        .control(rewrite(&world, "a.md", "new"))
        .unwrap();
    open.read_to_string(&mut seen).unwrap();
    assert_eq!(
        (
            seen.as_str(),
            world.text("a.md").as_str(),
            world.snapshot().len()
        ),
        ("apple [[b]]\n", "new", 2)
    );
}
