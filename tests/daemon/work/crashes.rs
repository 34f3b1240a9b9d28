//! The daemon is killed at each step that it takes on the disk, and the power fails.

use super::*;
use crate::reliability::tracer::{Fault, Tracer};

const CALLS: [&str; 4] = ["renameat2", "renameat", "unlinkat", "fsync"];
const LINES: &str = "one\ntwo\nthree\n";

/// Kills the daemon during `call`, which `prepared` makes ready, and has `check` look at what is
/// left.
fn kill_at_each_step(prepared: fn() -> (Desk, Value), check: fn(&Desk)) {
    let mut kills = 0;
    for system_call in CALLS {
        for nth in (1..).step_by(effort(3, 1)) {
            let (mut desk, call) = prepared();
            let peer = desk.world.connect();
            let is_submit = call["action"] == "submit";
            if is_submit {
                let identity = json!({"assistant": AGENT}).to_string();
                peer.call("Session.Identify", &identity).unwrap();
            }
            let Some(tracer) = Tracer::attach(&desk.world, Fault::Kill, system_call, nth) else {
                return cannot_run("strace, and leave to trace a process");
            };
            let _ = if is_submit {
                peer.act(call)
            } else {
                peer.control(call)
            };
            if tracer.finish().is_none() {
                break;
            }
            kills += 1;
            desk.world.kill();
            desk.world.start();
            check(&desk);
        }
    }
    assert!(kills > 2, "{kills} kills");
}

fn open_copy() -> Value {
    json!({"action": "open_copy", "assistant": AGENT})
}

fn with_unapplied_work() -> Desk {
    let desk = Desk::trusting(&[("Plan.md", LINES), ("A/Name.md", "n\n"), ("Old.md", "o\n")]);
    let opened = desk.control(open_copy());
    let files = Path::new(opened["folder"].as_str().unwrap());
    fs::write(files.join("Plan.md"), format!("{LINES}agent\n")).unwrap();
    fs::write(files.join("New.md"), "agent\n").unwrap();
    fs::rename(files.join("A/Name.md"), files.join("Title.md")).unwrap();
    desk
}

#[test]
fn a_half_made_copy_deletes_nothing() {
    fn prepared() -> (Desk, Value) {
        let desk = Desk::trusting(&[("Plan.md", LINES), ("A/Name.md", "n\n")]);
        (desk, open_copy())
    }
    kill_at_each_step(prepared, |desk| {
        let before = desk.world.snapshot();
        desk.run(&["submit", "--as", AGENT]);
        assert_eq!(
            desk.work("cat A/Name.md Plan.md | xargs").well().printed,
            "n one two three"
        );
        assert_eq!(desk.world.snapshot(), before);
    });
}

#[test]
fn a_half_renewed_copy_loses_nobodys_text() {
    fn prepared() -> (Desk, Value) {
        let desk = with_unapplied_work();
        desk.world.put("Plan.md", format!("user\n{LINES}"));
        desk.world.put("Old.md", "o\nuser\n");
        desk.world.put("A/Later.md", "user\n");
        (desk, open_copy())
    }
    kill_at_each_step(prepared, |desk| {
        desk.world.put("Old.md", "user again\n");
        desk.run(&["submit", "--as", AGENT]).well();
        desk.work("true").well();
        assert_eq!(desk.world.text("Plan.md"), format!("user\n{LINES}agent\n"));
        assert_eq!(desk.world.text("Old.md"), "user again\n");
        assert!(
            ["A/Later.md", "New.md", "Title.md"]
                .iter()
                .all(|path| desk.world.has(path))
        );
        assert!(desk.copy_folder().is_none());
    });
}

#[test]
fn a_submission_that_is_cut_short_is_applied_once() {
    fn prepared() -> (Desk, Value) {
        (with_unapplied_work(), json!({"action": "submit"}))
    }
    kill_at_each_step(prepared, |desk| {
        desk.control(json!({"action": "list"}));
        // Where the agent's line has arrived, a line after it must be no overlap.
        let was_applied = desk.world.has("New.md");
        let tail = if was_applied {
            "agent\nuser\n"
        } else {
            "agent\n"
        };
        if was_applied {
            desk.world.put("Plan.md", format!("{LINES}{tail}"));
        }
        desk.work("true").well();
        assert_eq!(desk.world.text("Plan.md"), format!("{LINES}{tail}"));
        assert!(
            ["New.md", "Title.md", "Old.md"]
                .iter()
                .all(|path| desk.world.has(path))
        );
        assert!(desk.copy_folder().is_none());
    });
}

#[test]
fn what_a_power_cut_takes_from_a_copy_is_no_work_of_the_agents() {
    let mut desk = with_unapplied_work();
    desk.world.put("Lost.md", "lost\n");
    desk.world.put("Zeros.md", "zeros\n");
    desk.control(open_copy());
    desk.world.kill();
    let folder = desk.copy_folder().unwrap();
    fs::write(folder.join("unsynced,an-earlier-boot,0"), "").unwrap();
    fs::write(folder.join("files/Old.md"), "").unwrap();
    fs::write(folder.join("files/Zeros.md"), [0; 6]).unwrap();
    fs::remove_file(folder.join("files/Lost.md")).unwrap();

    desk.world.start();
    desk.run(&["submit", "--as", AGENT]).well();
    assert_eq!(desk.world.text("Plan.md"), format!("{LINES}agent\n"));
    assert_eq!(
        desk.work("cat Old.md Zeros.md Lost.md").well().printed,
        "o\nzeros\nlost"
    );
}

#[test]
fn a_kill_while_the_sandbox_starts_leaves_the_copy_free() {
    let desk = Desk::trusting(&[("Plan.md", "one\n")]);
    for _ in 0..5 {
        let mut shift = desk.launch();
        let children = format!("/proc/{0}/task/{0}/children", shift.work.id());
        let is_sandbox = |child: &str| {
            let name = fs::read_to_string(format!("/proc/{child}/comm"));
            name.is_ok_and(|name| name.trim() == "bwrap")
        };
        // A pause between two looks would miss the moment.
        while shift.work.try_wait().unwrap().is_none() {
            let Ok(children) = fs::read_to_string(&children) else {
                return cannot_run("a kernel that lists a process's children");
            };
            if children.split_whitespace().any(is_sandbox) {
                break;
            }
        }
        shift.kill();
        assert_eq!(desk.work("ls").well().printed, "Plan.md");
    }
}
