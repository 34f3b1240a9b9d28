//! Ten times as many notes, trash records, runs and log lines. Memory is held to a bound; times are only reported.

use std::time::Instant;

use super::{batch, memory, write};
use crate::support::*;

/// Milliseconds for each kind of call, and the peak memory of a daemon that has made them.
fn costs(size: usize) -> (Vec<(&'static str, f64)>, u64) {
    let mut world = World::new(json!({}));
    let user = world.connect();
    for start in (0..size).step_by(100) {
        let paths = || (start..start + 100).map(|n| format!("{start}/{n}.md"));
        paths().for_each(|path| drop(world.put(&format!("gone/{path}"), "x")));
        let deletions =
            paths().map(|path| json!({"action": "delete", "path": format!("gone/{path}"), "revision": sha256("x")}));
        user.control(batch(deletions)).unwrap();
        paths().for_each(|path| drop(user.control(write(&path, &format!("note [[{start}]] #tag {path}"))).unwrap()));
    }
    world.restart();
    eventually("the index", || (user.act(json!({"action": "status"})).unwrap()["indexReady"] == true).then_some(()));
    let mut times = Vec::new();
    for (action, list) in [("search", "matches"), ("trash", "entries"), ("runs", "runs"), ("log", "entries")] {
        let started = Instant::now();
        for _ in 0..20 {
            let page = user.control(json!({"action": action, "query": "note"})).unwrap();
            assert_eq!(page[list].as_array().unwrap().len(), 20, "{action}");
        }
        times.push((action, started.elapsed().as_secs_f64() * 50.0));
    }
    let started = Instant::now();
    for _ in 0..20 {
        let run = user.control(write("new.md", "x")).unwrap();
        user.control(json!({"action": "undo", "run": run["run"]})).unwrap();
    }
    times.push(("write and undo", started.elapsed().as_secs_f64() * 50.0));
    (times, memory(&world, "VmHWM"))
}

#[test]
fn ten_times_the_size_takes_less_than_three_times_the_memory() {
    let size = effort(100, 5_000);
    let ((usual_times, usual), (tenfold_times, tenfold)) = (costs(size), costs(10 * size));
    assert!(tenfold < 3 * usual, "{usual} MiB, then {tenfold}");
    let times =
        usual_times.iter().zip(tenfold_times).map(|((call, one), (_, ten))| format!("{call} {one:.1} → {ten:.1} ms"));
    report(&format!("{size} of each, then ten times: {usual} → {tenfold} MiB, {}", Vec::from_iter(times).join(", ")));
}
