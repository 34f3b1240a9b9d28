//! Work ends when its caller has gone.

use std::process::{Child, Stdio};
use std::time::Duration;

use super::Counted;
use crate::support::*;

const NOTES: u64 = 2_000;
const DATES_PER_NOTE: u64 = 200;
/// A call that is stopped before this, is stopped for its caller.
const DEADLINE: Duration = Duration::from_secs(18);
const METHOD: [&str; 5] = [
    "io.qvac.Jarvis",
    "/io/qvac/Jarvis",
    "io.qvac.Jarvis.Control",
    "ControlAction",
    "s",
];

/// A base that is slow, and yet stays within its allowance of steps.
fn with_slow_base() -> (Counted, Value) {
    let counted =
        Counted::with_files((0..NOTES).map(|number| (format!("{number}.md"), String::new())));
    let filter = format!(
        "'x'.repeat({DATES_PER_NOTE}).split('').map(now().format('YYYY-MM-DD')).length < 0"
    );
    (
        counted,
        json!({"action": "base", "content": json!({"filters": filter}).to_string()}),
    )
}

fn send_from_a_process(world: &World, call: &Value) -> Child {
    let mut command = world.command("busctl");
    command
        .args(["--user", "call"])
        .args(METHOD)
        .arg(call.to_string())
        .stdout(Stdio::null())
        .spawn()
        .unwrap()
}

fn logged_base(world: &World) -> Value {
    let user = world.connect();
    eventually("the call's end", || {
        let log = user
            .control(json!({"action": "log", "newestFirst": true, "limit": 1_000}))
            .unwrap();
        log["entries"]
            .as_array()
            .unwrap()
            .iter()
            .find(|entry| entry["action"] == "base")
            .cloned()
    })
}

#[test]
fn a_base_stops_when_its_caller_has_gone() {
    let (counted, call) = with_slow_base();
    let start = counted.so_far().allocations;
    let mut caller = send_from_a_process(&counted.world, &call);
    eventually("the work to start", || {
        (counted.so_far().allocations > start + 50_000).then_some(())
    });
    caller.kill().unwrap();
    caller.wait().unwrap();
    let logged = logged_base(&counted.world);
    assert_eq!(logged["outcome"], "TooLarge");
    assert!(
        Duration::from_micros(logged["durationUs"].as_u64().unwrap()) < DEADLINE,
        "{logged}"
    );
}

#[test]
fn a_change_is_made_though_its_caller_does_not_wait() {
    let world = World::new(json!({}));
    let call = json!({"action": "write", "path": "a.md", "content": "x"});
    let mut command = world.command("busctl");
    command
        .args(["--user", "--expect-reply=no", "call"])
        .args(METHOD)
        .arg(call.to_string());
    assert!(command.status().unwrap().success());
    eventually("the note", || world.has("a.md").then_some(()));
}
