//! Power cuts. Vault and state are on two file systems, so that syncing one doesn't save the other.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Instant;

use proptest::prelude::RngExt;

use super::mounts::Mount;
use super::{batch, seeded_random, write};
use crate::support::*;

/// The change with this number, and what it makes of the vault.
fn change(number: usize, vault: &mut Snapshot) -> Value {
    // In the checkpoints, it has pieces of its own and pieces that it shares.
    let text = format!("change {number}\n").repeat(400) + &noise(0, 20_000);
    let mut put = |path: &str| {
        with(
            &write(path, &text),
            json!({"revision": vault.insert(path.into(), text.clone()).map(sha256)}),
        )
    };
    match number % 5 {
        0 => put("made.md"),
        1 => put("replaced.md"),
        2 => batch(["one.md", "folder/two.md"].map(put)),
        3 => {
            let moved = vault.remove("made.md").unwrap();
            let revision = sha256(&moved);
            vault.insert("folder/moved.md".into(), moved);
            json!({
                "action": "move",
                "path": "made.md",
                "destination": "folder/moved.md",
                "revision": revision
            })
        }
        _ => {
            json!({
                "action": "delete",
                "path": "folder/moved.md",
                "revision": vault.remove("folder/moved.md").map(sha256)
            })
        }
    }
}

/// The changes that were acknowledged, or what was wrong after the first bad cut. `None` if it
/// can't run.
fn survive(cuts: usize, wrapper: &[&str]) -> Option<Result<usize, String>> {
    let mut world = World::bare();
    let disks = [
        Mount::ext4(world.vault(), world.home())?,
        Mount::ext4(world.state(), world.home())?,
    ];
    std::fs::remove_dir(world.vault().join("lost+found")).unwrap();
    world.open(json!({"obsidianNotifications": false}));
    world
        .connect()
        .control(json!({"action": "mkdir", "path": "folder"}))
        .unwrap();
    world.wrapper = wrapper.iter().map(|word| word.to_string()).collect();
    world.restart();
    let mut random = seeded_random();
    let mut next = 0;
    let mut acknowledged = 0;
    for cut in 0..cuts {
        let user = world.connect();
        let done = AtomicUsize::new(0);
        let mut states = vec![world.snapshot()];
        let certain = std::thread::scope(|scope| {
            let started = Instant::now();
            let writer = scope.spawn(|| {
                for number in next.. {
                    states.push(states.last().unwrap().clone());
                    let Ok(_) = user.control(change(number, states.last_mut().unwrap())) else {
                        break;
                    };
                    done.fetch_add(1, SeqCst);
                }
            });
            eventually("a change", || {
                (done.load(SeqCst) > 0 || writer.is_finished()).then_some(())
            });
            // By the time that a change takes, so that the cuts fall all over one on a slow machine
            // too.
            std::thread::sleep(started.elapsed().mul_f64(random.random_range(0.0..2.0)));
            // The two disks and the daemon can't stop in one instant, so it is frozen first.
            world.freeze();
            let certain = done.load(SeqCst);
            disks.iter().for_each(Mount::cut_power);
            world.kill();
            certain
        });
        assert!(certain > 0, "{}", world.messages());
        for disk in &disks {
            disk.unmount();
            disk.mount();
        }
        world.start();
        let listed = world.connect().control(json!({"action": "list"}));
        let found = world.snapshot();
        let certain = done.load(SeqCst);
        let Some(reached) = (certain..states.len())
            .find(|at| states[*at] == found)
            .filter(|_| listed.is_ok())
        else {
            let starts = found
                .iter()
                .map(|(path, text)| (path, text.lines().next()))
                .collect::<Vec<_>>();
            return Some(Err(format!(
                "cut {cut}, after change {}: {starts:?}",
                next + certain - 1
            )));
        };
        (next, acknowledged) = (next + reached, acknowledged + certain);
    }
    let user = world.connect();
    let listed = user
        .control(json!({"action": "history", "path": "replaced.md", "limit": 1_000}))
        .unwrap();
    for revision in column(&listed["versions"], "revision") {
        assert_eq!(sha256(user.version("replaced.md", revision)), revision);
    }
    Some(Ok(acknowledged))
}

#[test]
fn no_acknowledged_change_is_lost_and_none_is_half_done() {
    let cuts = effort(8, 200);
    let Some(outcome) = survive(cuts, &[]) else {
        return cannot_run("root and loop devices");
    };
    report(&format!(
        "{cuts} cuts, {} acknowledged changes, none lost",
        outcome.unwrap()
    ));
}

#[test]
fn without_its_fsyncs_the_daemon_fails_that_test() {
    let skip_syncs = [
        "strace",
        "-Dfqq",
        "-o/dev/null",
        "--trace=fsync,fdatasync",
        "--inject=fsync,fdatasync:retval=0",
    ];
    let Some(outcome) = survive(8, &skip_syncs) else {
        return cannot_run("root and loop devices");
    };
    report(&format!("lost at {}", outcome.unwrap_err()));
}
