//! Ten times as many notes, trash records, runs and log lines. Work is counted, not timed, so a
//! busy machine can't tell.

use std::fs;

use super::{batch, memory, write};
use crate::support::*;

const REPEATS: u64 = 10;

/// What the daemon asks of the kernel for one call.
#[derive(Debug, Clone, Copy)]
struct Work {
    system_calls: u64,
    bytes_read: u64,
}

/// Of the calls on files and descriptors, which leaves out how threads happen to wait for each
/// other.
fn work_so_far(world: &World) -> Work {
    let trace = fs::read_to_string(world.home().join("trace")).unwrap();
    let is_call = |line: &&str| {
        !line.contains("resumed>") && !line.contains("epoll") && !line.contains("poll(")
    };
    let io = fs::read_to_string(format!("/proc/{}/io", world.daemon_process())).unwrap();
    let bytes_read = io
        .lines()
        .find_map(|line| line.strip_prefix("rchar: "))
        .unwrap()
        .parse()
        .unwrap();
    Work {
        system_calls: trace.lines().filter(is_call).count() as u64,
        bytes_read,
    }
}

fn work_of(world: &World, call: impl Fn()) -> Work {
    call();
    let before = work_so_far(world);
    (0..REPEATS).for_each(|_| call());
    let after = work_so_far(world);
    let system_calls = after.system_calls - before.system_calls;
    let bytes_read = after.bytes_read - before.bytes_read;
    Work {
        system_calls: system_calls / REPEATS,
        bytes_read: bytes_read / REPEATS,
    }
}

fn filled(size: usize) -> World {
    let mut world = World::new(json!({}));
    let user = world.connect();
    for start in (0..size).step_by(50) {
        let paths = || (start..start + 50).map(|n| format!("{start}/{n}.md"));
        paths().for_each(|path| drop(world.put(&format!("gone/{path}"), "x")));
        let delete = |path| {
            json!({
                "action": "delete",
                "path": format!("gone/{path}"),
                "revision": sha256("x")
            })
        };
        user.control(batch(paths().map(delete))).unwrap();
        paths().for_each(|path| {
            drop(
                user.control(write(&path, &format!("note [[{start}]] #tag {path}")))
                    .unwrap(),
            )
        });
    }
    wait_for_index(&user);
    world.stop();
    // With -D the daemon stays our child, so that the world can end it.
    world.wrapper = [
        "strace",
        "-D",
        "-f",
        "-qq",
        "--trace=%file,%desc",
        "-o",
        "trace",
    ]
    .map(str::to_owned)
    .into();
    world.start();
    wait_for_index(&user);
    world
}

fn wait_for_index(peer: &Peer) {
    let is_whole = |index: &Value| index["ready"] == true && index["done"] == index["total"];
    eventually("the index", || {
        is_whole(&peer.call("Session.GetRuntimeStatus", &()).unwrap()["index"]).then_some(())
    });
}

/// The work for each kind of call, and the peak memory of a daemon that has made them.
fn costs(size: usize) -> (Vec<(&'static str, Work)>, u64) {
    let world = filled(size);
    let user = world.connect();
    let page_of = |action: &'static str, query: &str, list: &str| {
        let page = || {
            user.control(json!({"action": action, "query": query}))
                .unwrap()[list]
                .clone()
        };
        (
            action,
            work_of(&world, || {
                assert_eq!(page().as_array().unwrap().len(), 20, "{action}")
            }),
        )
    };
    let lists = [
        ("search", "note", "matches"),
        ("trash", "", "entries"),
        ("runs", "", "runs"),
        ("log", "", "entries"),
    ];
    let mut costs = Vec::from(lists.map(|(action, query, list)| page_of(action, query, list)));
    let write_and_undo = || {
        let run = user.control(write("new.md", "x")).unwrap();
        user.control(json!({"action": "undo", "run": run["run"]}))
            .unwrap();
    };
    costs.push(("write and undo", work_of(&world, write_and_undo)));
    (costs, memory(&world, "VmHWM"))
}

#[test]
fn at_ten_times_the_size_a_call_takes_less_than_twice_the_work() {
    if !std::process::Command::new("strace")
        .args(["-o", "/dev/null", "true"])
        .status()
        .is_ok_and(|it| it.success())
    {
        return cannot_run("strace, and leave to trace");
    }
    let size = effort(100, 2_000);
    let (usual, usual_memory) = costs(size);
    let (tenfold, tenfold_memory) = costs(10 * size);
    let mut figures = vec![format!("{usual_memory} → {tenfold_memory} MiB")];
    for ((call, one), (_, ten)) in usual.into_iter().zip(tenfold) {
        assert!(one.system_calls > 0, "{call}: nothing was counted");
        assert!(
            ten.system_calls < 2 * one.system_calls,
            "{call}: {one:?}, then {ten:?}"
        );
        // A page or two of a database may be in its cache in one vault and not in the other.
        assert!(
            ten.bytes_read < 2 * one.bytes_read + 16 * 1024,
            "{call}: {one:?}, then {ten:?}"
        );
        figures.push(format!(
            "{call} {} → {} system calls",
            one.system_calls, ten.system_calls
        ));
    }
    assert!(
        tenfold_memory < 3 * usual_memory,
        "{usual_memory} MiB, then {tenfold_memory}"
    );
    report(&format!(
        "{size} of each, then ten times: {}",
        figures.join(", ")
    ));
}
