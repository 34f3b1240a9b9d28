//! Failing, and killing, the daemon at each file-system call of each kind of change.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::sync::LazyLock;

use super::tracer::{Fault, Tracer};
use super::{batch, rewrite, write};
use crate::support::*;

const CHANGING_CALLS: [&str; 13] = [
    "write",
    "pwrite64",
    "fsync",
    "renameat2",
    "renameat",
    "unlinkat",
    "mkdirat",
    "fchmod",
    "mkdir",
    "ftruncate",
    "unlink",
    "openat2",
    "openat",
];
/// A kill at one of these leaves on disk what a kill at the next changing call does.
const LOOKING_CALLS: [&str; 10] = [
    "read",
    "pread64",
    "fstat",
    "newfstatat",
    "statx",
    "getdents64",
    "access",
    "flock",
    "fcntl",
    "flistxattr",
];

/// In a long run, this many cases of each fault run at once. One in which SQLite's locks fail waits
/// ten seconds.
const LANES: usize = 12;
const ATTEMPTS: usize = 20;

/// All that a change may touch, but for ids and times.
#[derive(Debug, PartialEq)]
struct State {
    notes: Snapshot,
    trash: Vec<(String, String)>,
    config: Value,
    grants: Vec<String>,
}

impl State {
    fn of(world: &World) -> Self {
        let user = world.connect();
        // A read returns only after recovery.
        user.control(json!({"action": "list"})).unwrap();
        let mut trash = Vec::new();
        for (path, text) in world
            .trash_snapshot()
            .into_iter()
            .filter(|(path, _)| path.matches('/').count() == 2)
        {
            let name = path.rsplit('/').next().unwrap().to_owned();
            trash.push(if name.starts_with('.') {
                (name, String::new())
            } else {
                (name, text)
            });
        }
        trash.sort();
        let has_leftover = |folder| {
            fs::read_dir(folder)
                .unwrap()
                .any(|it| it.unwrap().path().extension() == Some("jarvis-tmp".as_ref()))
        };
        let folders = [world.state(), world.config_file().with_file_name("")];
        eventually("temporary files to go", || {
            (!folders.iter().any(has_leftover)).then_some(())
        });
        let grants = user.control(json!({"action": "grants"})).unwrap();
        Self {
            notes: world.snapshot(),
            trash,
            config: with(&world.config(), json!({"obsidianVaultPath": null})),
            grants: column(&grants["grants"], "subject")
                .into_iter()
                .map(Into::into)
                .collect(),
        }
    }
}

/// Gets a vault ready, and gives the change to make.
type Scenario = fn(&World, &Peer) -> Value;

fn prepared(scenario: Scenario) -> (World, Peer, Value) {
    let mut world = World::bare();
    for (path, text) in [
        ("a.md", "[[b]] a\n"),
        ("old/b.md", "b [a](../a.md)\n"),
        ("c.md", "[[old/b|c]]\n"),
    ] {
        world.put(path, text);
    }
    world.open(json!({"obsidianNotifications": false}));
    let user = world.connect();
    let change = scenario(&world, &user);
    (world, user, change)
}

/// A change that was made under a fault.
struct Attempt {
    world: World,
    user: Peer,
    reply: Reply,
    /// The call that was struck, if there were that many.
    struck: Option<String>,
}

/// `None` where tracing is not allowed.
fn attempt(scenario: Scenario, fault: Fault, call: &str, nth: usize) -> Option<Attempt> {
    for _ in 0..ATTEMPTS {
        let (world, user, change) = prepared(scenario);
        let tracer = Tracer::attach(&world, fault, call, nth)?;
        let reply = user.control(change);
        let has_missed_a_thread = tracer.has_missed_a_thread();
        let struck = tracer.finish();
        if struck.is_some() || !has_missed_a_thread {
            return Some(Attempt {
                world,
                user,
                reply,
                struck,
            });
        }
    }
    panic!("{fault:?} at {call} {nth}: each time, an untraced thread may have made the change");
}

fn strike_everywhere(scenario: Scenario) {
    let (world, user, change) = prepared(scenario);
    let before = State::of(&world);
    user.control(change).unwrap();
    let after = State::of(&world);
    assert_ne!(before, after);
    let lanes = effort(1, LANES);
    let strike = |round: usize, fault: Fault, lane: usize| {
        let mut strikes = 0;
        let looking_calls = if fault == Fault::Kill {
            &[][..]
        } else {
            &LOOKING_CALLS
        };
        let calls = effort(
            CHANGING_CALLS[..7].to_vec(),
            [&CHANGING_CALLS, looking_calls].concat(),
        );
        for (position, call) in calls.into_iter().enumerate() {
            // The last sync of a commit is the one whose failure leaves most in doubt.
            let stride = if (fault, call) == (Fault::FailFromThenOn, "fsync") {
                1
            } else {
                effort(5, 1)
            };
            for nth in (1 + (round + position) % stride.min(3)..)
                .step_by(stride)
                .skip(lane)
                .step_by(lanes)
            {
                let Attempt {
                    mut world,
                    user,
                    reply,
                    struck,
                } = attempt(scenario, fault, call, nth)?;
                let Some(struck) = struck else { break };
                strikes += 1;
                let case = format!("{fault:?} at {call} {nth}, {struck}: {reply:?}");
                if fault != Fault::FailOnce {
                    world.kill();
                    world.start();
                }
                let state = State::of(&world);
                assert!(
                    state == after || (state == before && reply.is_err()),
                    "{case}\n{state:#?}"
                );
                if state.notes != before.notes {
                    assert!(
                        reply.is_ok() || fault != Fault::FailOnce,
                        "refused, and yet done: {case}"
                    );
                    let run = &user.control(json!({"action": "runs"})).unwrap()["runs"][0]["run"];
                    user.control(json!({"action": "undo", "run": run}))
                        .unwrap_or_else(|error| panic!("{case}\n{error:?}"));
                    assert_eq!(world.snapshot(), before.notes, "{case}");
                }
                user.control(write("afterwards.md", ""))
                    .unwrap_or_else(|error| panic!("{case}\n{error:?}"));
            }
        }
        Some(strikes)
    };
    // Side by side, since a case mostly waits for other processes.
    let strikes: Option<usize> = std::thread::scope(|scope| {
        let faults = [
            (0, Fault::FailOnce),
            (1, Fault::FailFromThenOn),
            (2, Fault::Kill),
        ];
        let lanes = (0..lanes).map(|lane| {
            faults.map(|(round, fault)| scope.spawn(move || strike(round, fault, lane)))
        });
        Vec::from_iter(lanes.flatten())
            .into_iter()
            .map(|lane| lane.join().unwrap())
            .sum()
    });
    let Some(strikes) = strikes else {
        return cannot_run("strace, and leave to trace a process");
    };
    assert!(strikes >= 3);
    report(&format!("{strikes} faults"));
}

fn delete(world: &World, path: &str) -> Value {
    json!({"action": "delete", "path": path, "revision": world.revision(path)})
}

/// Uses some names twice, so that it takes several waves.
fn mixed_batch(world: &World) -> Value {
    batch([
        rewrite(world, "a.md", "new a"),
        delete(world, "c.md"),
        json!({
            "action": "move",
            "path": "old/b.md",
            "destination": "c.md",
            "revision": world.revision("old/b.md")
        }),
        json!({"action": "delete", "path": "old"}),
        write("new/d.md", "d"),
    ])
}

#[test]
fn a_new_note() {
    strike_everywhere(|_, _| write("new/d.md", "d"));
}

#[test]
fn a_replaced_note() {
    strike_everywhere(|world, user| {
        user.control(write("d.md", "d")).unwrap();
        rewrite(world, "a.md", "new a")
    });
}

#[test]
fn a_move_with_links() {
    strike_everywhere(|world, user| {
        user.control(write("d.md", "d")).unwrap();
        let revision = world.revision("old/b.md");
        json!({
            "action": "move",
            "path": "old/b.md",
            "destination": "x/y/z.md",
            "revision": revision,
            "updateLinks": true
        })
    });
}

#[test]
fn a_deletion() {
    strike_everywhere(|world, user| {
        user.control(write("d.md", "d")).unwrap();
        delete(world, "a.md")
    });
}

#[test]
fn a_restore() {
    strike_everywhere(|world, user| {
        json!({
            "action": "restore",
            "trashId": user.control(delete(world, "a.md")).unwrap()["trashId"]
        })
    });
}

#[test]
fn a_batch() {
    strike_everywhere(|world, user| {
        user.control(write("d.md", "d")).unwrap();
        mixed_batch(world)
    });
}

#[test]
fn an_undo() {
    strike_everywhere(|world, user| {
        json!({
            "action": "undo",
            "run": user.control(mixed_batch(world)).unwrap()["run"]
        })
    });
}

fn change_under_a_full_cap(world: &World, user: &Peer) -> Value {
    static LARGE: LazyLock<String> = LazyLock::new(|| noise(2, 1_300_000));
    world.configure(json!({"obsidianCheckpointCapMiB": 1}));
    // It fills the cap, and stays since it is open.
    let open = user.control(json!({"action": "begin_run"})).unwrap();
    world.put("large.bin", &*LARGE);
    user.control(with(
        &delete(world, "large.bin"),
        json!({"run": open["run"]}),
    ))
    .unwrap();
    // The two share pieces, which must outlast the first.
    let text = noise(1, 12_000);
    user.control(write("d.md", &format!("d\n{text}"))).unwrap();
    rewrite(world, "a.md", &text)
}

#[test]
fn a_change_that_drops_a_run_under_the_cap() {
    let (world, user, change) = prepared(change_under_a_full_cap);
    user.control(change).unwrap();
    assert_eq!(world.checkpoint_rows("runs"), 2);
    strike_everywhere(change_under_a_full_cap);
}

/// Fails the first unlock of `bytes`, as strace writes them, and then undoes the change.
fn undo_after_a_failed_unlock(scenario: Scenario, bytes: &str) {
    let before = prepared(scenario).0.snapshot();
    let is_the_unlock = |attempt: &Attempt| {
        let struck = attempt.struck.as_ref().expect("the change to unlock");
        struck.contains("F_UNLCK") && struck.contains(bytes)
    };
    let mut attempts = (1..).map_while(|nth| attempt(scenario, Fault::FailOnce, "fcntl", nth));
    let Some(Attempt {
        world, user, reply, ..
    }) = attempts.find(is_the_unlock)
    else {
        return cannot_run("strace, and leave to trace a process");
    };
    user.control(json!({"action": "undo", "run": reply.unwrap()["run"]}))
        .unwrap();
    assert_eq!(world.snapshot(), before);
}

#[test]
fn a_failed_unlock_of_the_checkpoints_writer_costs_no_later_call() {
    let scenario: Scenario = |world, user| {
        user.control(write("d.md", "d")).unwrap();
        rewrite(world, "a.md", "new a")
    };
    undo_after_a_failed_unlock(scenario, "l_start=120, l_len=1");
}

/// SQLite takes all four to empty its log, and misses them only at the next write.
#[test]
fn a_failed_unlock_of_the_checkpoints_readers_costs_no_later_call() {
    undo_after_a_failed_unlock(change_under_a_full_cap, "l_start=124, l_len=4");
}

#[test]
fn saving_a_grant() {
    strike_everywhere(|_, user| {
        user.control(json!({"action": "enroll", "command": "first"}))
            .unwrap();
        json!({"action": "enroll", "command": "second"})
    });
}

#[test]
fn saving_the_settings() {
    strike_everywhere(|_, _| json!({"action": "configure", "settings": {"obsidianMode": "ask"}}));
}

#[test]
fn what_a_cut_short_save_has_left_is_cleared_at_the_start() {
    let mut world = World::new(json!({}));
    world
        .connect()
        .control(json!({"action": "set_assistant", "name": "coder"}))
        .unwrap();
    world.stop();
    let shared = ["grants", "vaults", "named-vaults", "sandboxes", "last-seen"]
        .map(|name| format!(".{name}"));
    let names = shared
        .into_iter()
        .chain(["coder", "never-saved"].map(|name| format!("assistants/.{name}")));
    let leftovers =
        Vec::from_iter(names.map(|name| world.state().join(format!("{name}.json.jarvis-tmp"))));
    leftovers
        .iter()
        .for_each(|file| fs::write(file, "{").unwrap());
    world.start();
    eventually("temporary files to go", || {
        (!leftovers.iter().any(|file| file.exists())).then_some(())
    });
    let assistants = world
        .connect()
        .control(json!({"action": "assistants"}))
        .unwrap();
    assert_eq!(
        column(&assistants["assistants"], "name"),
        ["default", "coder"]
    );
}

#[test]
fn checkpoints_that_cannot_be_reached_are_not_taken_for_none() {
    let (world, user, change) = prepared(|_, _| write("d.md", "d"));
    let undo = json!({"action": "undo", "run": user.control(change).unwrap()["run"]});
    let set_mode =
        |mode| fs::set_permissions(world.state(), PermissionsExt::from_mode(mode)).unwrap();
    set_mode(0);
    let replies = [
        user.control(undo.clone()),
        user.control(json!({"action": "runs"})),
    ];
    let read = user.control(json!({"action": "read", "path": "d.md"}));
    set_mode(0o700);
    assert!(
        replies
            .into_iter()
            .all(|reply| reply.refused("Io").contains("checkpoints"))
    );
    assert_eq!(read.unwrap()["content"], "d");
    user.control(undo).unwrap();
    assert!(!world.has("d.md"));
}

#[test]
fn recovery_keeps_what_was_saved_while_the_daemon_was_down() {
    let mut kills = 0;
    for (call, nth) in ["renameat2", "unlinkat"]
        .into_iter()
        .flat_map(|call| (1..=6).map(move |nth| (call, nth)))
    {
        let (mut world, user, change) = prepared(|world, _| mixed_batch(world));
        let Some(tracer) = Tracer::attach(&world, Fault::Kill, call, nth) else {
            return cannot_run("strace, and leave to trace a process");
        };
        let _ = user.control(change);
        kills += usize::from(tracer.finish().is_some());
        world.kill();
        let notes: Vec<String> = world
            .snapshot()
            .into_keys()
            .filter(|path| path.ends_with(".md"))
            .collect();
        notes
            .iter()
            .for_each(|path| drop(world.put(path, format!("typed in {path}"))));
        world.start();
        let state = State::of(&world);
        for path in notes {
            assert!(
                state
                    .notes
                    .values()
                    .any(|text| *text == format!("typed in {path}")),
                "{call} {nth} {state:#?}"
            );
        }
        assert!(
            !state.notes.keys().any(|path| path.ends_with(".tmp")),
            "{call} {nth} {state:#?}"
        );
    }
    assert!(kills >= 6);
}
