//! The daemon as a process on the bus.

use std::collections::BTreeSet;

use crate::support::*;

/// Our interfaces, each as its lines without comments.
fn interfaces(xml: &str) -> BTreeSet<Vec<&str>> {
    let own = xml
        .split("<interface name=")
        .filter(|interface| interface.starts_with("\"io.qvac."));
    let lines = |interface: &'_ str| -> usize { interface.find("</interface>").unwrap() };
    own.map(|it| {
        it[..lines(it)]
            .lines()
            .map(str::trim)
            .filter(|line| !line.starts_with("<!--"))
            .collect()
    })
    .collect()
}

#[test]
fn the_introspection_file_is_what_the_daemon_serves() {
    let world = World::new(json!({}));
    let served = world
        .connect()
        .call_for_text("org.freedesktop.DBus.Introspectable.Introspect", &())
        .unwrap();
    assert_eq!(interfaces(&served).len(), 3);
    assert_eq!(
        interfaces(&served),
        interfaces(include_str!("../../../dbus/io.qvac.Jarvis.xml"))
    );
}

#[test]
fn a_second_daemon_exits_and_says_why() {
    let world = World::new(json!({}));
    let second = world.daemon_command().output().unwrap();
    assert_eq!(second.status.code(), Some(1));
    assert!(
        String::from_utf8_lossy(&second.stderr).contains("io.qvac.Jarvis is already taken"),
        "{second:?}"
    );
    world.connect().act(json!({"action": "list"})).unwrap();
}

#[test]
fn sigterm_finishes_the_commit_under_way_and_replies() {
    let mut world = World::new(json!({}));
    let user = world.connect();
    let assistant = world.connect();
    let writes: Vec<Value> = (0..300)
        .map(|n| json!({"action": "write", "path": format!("{n}.md"), "content": "x"}))
        .collect();
    std::thread::scope(|scope| {
        let waiting = scope.spawn(|| {
            assistant.act(json!({"action": "mkdir", "path": "asked", "waitMs": 100_000}))
        });
        eventually("the request", || user.requests().pop());
        let batch = scope.spawn(|| user.control(json!({"action": "batch", "actions": writes})));
        eventually("the first file", || world.has("0.md").then_some(()));
        assert!(world.stop().success());
        batch.join().unwrap().unwrap();
        waiting.join().unwrap().refused("Denied");
    });
    assert_eq!(world.snapshot().len(), 300);
}

#[test]
fn without_its_bus_the_daemon_exits_and_serves_again_on_the_next() {
    let mut world = World::trusting();
    let written = world
        .connect()
        .act(json!({"action": "write", "path": "a.md", "content": "a"}))
        .unwrap();
    assert_eq!(world.replace_bus().code(), Some(1));
    assert!(world.messages().contains("the session bus is gone"));
    world.start();
    world
        .connect()
        .control(json!({"action": "undo", "run": written["run"]}))
        .unwrap();
    assert!(!world.has("a.md"));
}
