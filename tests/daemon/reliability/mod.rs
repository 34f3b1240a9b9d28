//! Nothing is lost: crashes, power cuts, failing disks, races and bad input. `scripts/stress` runs
//! the long versions.

mod birth;
mod clock;
mod damage;
mod disks;
mod faults;
mod growth;
mod limits;
mod migration;
mod model;
mod mounts;
mod power;
mod races;
mod released;
mod repeats;
mod stalls;
mod store;
pub mod tracer;

use std::fs;

use proptest::test_runner::{TestRng, TestRunner};

use crate::support::*;

fn write(path: &str, content: &str) -> Value {
    json!({"action": "write", "path": path, "content": content})
}

/// A write over `path` as it is now.
fn rewrite(world: &World, path: &str, content: &str) -> Value {
    with(
        &write(path, content),
        json!({"revision": world.revision(path)}),
    )
}

fn append(path: &str, line: &str) -> Value {
    json!({"action": "append", "path": path, "content": format!("{line}\n")})
}

fn undo(reply: &Value) -> Value {
    json!({"action": "undo", "run": reply["run"]})
}

/// Types in a note and writes over it. Unless that is refused, the next daemon must be able to take
/// it back.
#[track_caller]
fn change_and_undo(world: &mut World, user: &Peer, path: &str) -> Reply {
    let typed = fs::read_to_string(world.vault().join(path)).unwrap_or_default() + "typed\n";
    world.put(path, &typed);
    let reply = user.control(rewrite(world, path, "written over\n"));
    if let Ok(run) = &reply {
        world.kill();
        world.start();
        assert_eq!(user.control(undo(run)).unwrap()["conflicts"], json!([]));
    }
    assert!(world.text(path) == typed, "{reply:?}");
    reply
}

fn batch(actions: impl IntoIterator<Item = Value>) -> Value {
    json!({"action": "batch", "actions": Vec::from_iter(actions)})
}

fn seeded_random() -> TestRng {
    TestRunner::new(seeded(1)).new_rng()
}

/// A field of the daemon's `/proc/PID/status`, in MiB.
fn memory(world: &World, field: &str) -> u64 {
    let status = fs::read_to_string(format!("/proc/{}/status", world.daemon_process())).unwrap();
    let line = status.lines().find(|line| line.starts_with(field)).unwrap();
    line.split_whitespace()
        .nth(1)
        .unwrap()
        .parse::<u64>()
        .unwrap()
        / 1024
}
