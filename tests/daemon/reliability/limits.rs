//! Each limit of the protocol, at it, just past it and far past it, under a cap on memory and
//! processor time.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::{batch, memory, write};
use crate::support::*;

const MIB: usize = 1 << 20;

fn capped() -> (World, Peer) {
    let mut world = World::bare();
    world.wrapper = [
        "prlimit",
        &format!("--data={}", 768 * MIB),
        "--cpu=120",
        "--nofile=256",
    ]
    .map(String::from)
    .into();
    world.open(json!({"obsidianMemoryEnabled": true, "obsidianNotifications": false}));
    let user = world.connect();
    (world, user)
}

#[track_caller]
fn holds(limit: usize, far: usize, error: &str, request: impl Fn(&World, usize) -> Value) {
    let (world, user) = capped();
    world.put("a.md", "a");
    for size in [far, limit + 1] {
        user.control(request(&world, size)).refused(error);
    }
    assert_eq!(world.snapshot().len(), 1);
    user.control(request(&world, limit)).unwrap();
}

#[test]
fn content() {
    holds(2 * MIB, 60 * MIB, "TooLarge", |_, size| {
        write("b.md", &"x".repeat(size))
    });
    let binary = |size| {
        with(
            &write("b.png", &STANDARD.encode(vec![0xff; size])),
            json!({"encoding": "base64"}),
        )
    };
    holds(2 * MIB, 11 * MIB, "TooLarge", |_, size| binary(size));
}

#[test]
fn a_request() {
    let (_world, user) = capped();
    let padded = |size: usize| format!("{{\"action\":\"list\"}}{}", " ".repeat(size - 17));
    user.call("Session.ObsidianAction", &padded(16 * MIB))
        .unwrap();
    let many_values = format!(
        "{{\"action\":\"list\",\"set\":{{\"a\":[{}0]}}}}",
        "0,".repeat(7 * MIB)
    );
    for json in [padded(16 * MIB + 1), padded(100 * MIB), many_values] {
        user.call("Session.ObsidianAction", &json)
            .refused("TooLarge");
    }
}

#[test]
fn actions_and_edits() {
    holds(1_000, 100_000, "TooLarge", |_, count| {
        batch((0..count).map(|n| write(&format!("{n}.md"), "x")))
    });
    let edits = |count| vec![json!({"find": "a", "replace": "a"}); count];
    holds(1_000, 100_000, "TooLarge", |_, count| {
        json!({
            "action": "edit",
            "path": "a.md",
            "revision": sha256("a"),
            "edits": edits(count)
        })
    });
}

#[test]
fn what_one_change_holds_in_memory() {
    let (world, user) = capped();
    let revision = world.put("a.md", "a".repeat(MIB));
    let edits = json!([{"find": "a", "replace": "b".repeat(MIB), "all": true}]);
    user.control(json!({"action": "edit", "path": "a.md", "revision": revision, "edits": edits}))
        .refused("TooLarge");
    let rewrites = (0..100).map(|n| {
        std::fs::File::create(world.vault().join(format!("{n}.bin")))
            .unwrap()
            .set_len(30 * MIB as u64)
            .unwrap();
        with(
            &write(&format!("{n}.bin"), "/w=="),
            json!({"encoding": "base64"}),
        )
    });
    let revision = json!({"revision": sha256(vec![0; 30 * MIB])});
    user.control(batch(rewrites.map(|write| with(&write, revision.clone()))))
        .refused("TooLarge");
}

#[test]
fn pages() {
    holds(
        MIB,
        usize::MAX,
        "TooLarge",
        |_, limit| json!({"action": "read", "path": "a.md", "limit": limit}),
    );
    for action in [
        "list",
        "trash",
        "search",
        "memory_search",
        "tags",
        "tasks",
        "check",
        "runs",
        "log",
    ] {
        let query = action.ends_with("search").then_some("a");
        holds(
            1_000,
            usize::MAX,
            "TooLarge",
            |_, limit| json!({"action": action, "query": query, "limit": limit}),
        );
    }
}

#[test]
fn paths() {
    holds(255, 8 * MIB, "InvalidPath", |_, size| {
        write(&format!("{}.md", "x".repeat(size - 3)), "")
    });
    holds(4_096, 8 * MIB, "InvalidPath", |_, size| {
        let folders = format!("{}/", "x".repeat(199)).repeat(size / 200 + 1);
        write(&format!("{}.md", &folders[..size - 3]), "")
    });
}

#[test]
fn queries() {
    for action in ["search", "memory_search"] {
        let words = |size: usize| {
            (0..size / 2).map(|n| format!("w{n} ")).collect::<String>()[..size].to_owned()
        };
        holds(
            4_096,
            MIB,
            "TooLarge",
            |_, size| json!({"action": action, "query": words(size)}),
        );
    }
}

#[test]
fn open_requests_and_runs() {
    let (world, user) = capped();
    let ask = |peer: &Peer, n: usize, text: &str| {
        peer.act(with(&write(&format!("{n}.md"), text), json!({"waitMs": 0})))
    };
    let peers: Vec<Peer> = (0..9).map(|_| world.connect()).collect();
    for (owner, peer) in peers.iter().enumerate() {
        (0..40).for_each(|n| {
            drop(ask(peer, n, "").refused(if owner < 8 && n < 32 {
                "Pending"
            } else {
                "Busy"
            }))
        });
    }
    assert_eq!(user.requests().len(), 256);
    drop(peers);
    eventually("their withdrawal", || {
        user.requests().is_empty().then_some(())
    });

    let peers = [world.connect(), world.connect()];
    let large = "x".repeat(2 * MIB - 1_000);
    (0..36).for_each(|n| {
        drop(ask(&peers[n % 2], n, &large).refused(if n < 32 { "Pending" } else { "Busy" }))
    });
    assert!(memory(&world, "VmHWM") < 300);
    let runs: Vec<Value> = (0..257)
        .map(|_| user.act(json!({"action": "begin_run"})).unwrap()["run"].clone())
        .collect();
    user.act(json!({"action": "list", "run": runs[0]}))
        .refused("NotFound");
    user.act(json!({"action": "list", "run": runs[1]})).unwrap();
}

#[test]
fn a_file_larger_than_memory_is_read_moved_deleted_and_restored() {
    let (world, user) = capped();
    std::fs::File::create(world.vault().join("huge.bin"))
        .unwrap()
        .set_len(800 * MIB as u64)
        .unwrap();
    let page = user
        .act(json!({
            "action": "read",
            "path": "huge.bin",
            "offset": 799 * MIB,
            "encoding": "base64"
        }))
        .unwrap();
    let at = |action, path| json!({"action": action, "path": path, "revision": page["revision"]});
    user.control(with(&at("write", "huge.bin"), json!({"content": ""})))
        .refused("TooLarge");
    user.control(with(
        &at("move", "huge.bin"),
        json!({"destination": "moved.bin"}),
    ))
    .unwrap();
    user.control(at("delete", "moved.bin")).unwrap();
    user.control(json!({"action": "undo"})).unwrap();
    assert!(world.has("huge.bin") && memory(&world, "VmHWM") < 100);
}
