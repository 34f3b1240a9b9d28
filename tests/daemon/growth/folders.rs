//! Folders that are crowded or deep.

use std::fs;
use std::os::unix::fs::symlink;

use crate::support::*;

/// How often the daemon reads a folder's entries, from before `act` until it has answered a search.
fn folder_reads(world: &World, act: impl FnOnce()) -> usize {
    let so_far = || {
        fs::read_to_string(world.home().join("trace"))
            .unwrap()
            .lines()
            .count()
    };
    let search = || {
        world
            .connect()
            .control(json!({"action": "search", "query": "heron"}))
            .unwrap()
    };
    search();
    let before = so_far();
    act();
    search();
    so_far() - before
}

fn traced(world: &mut World) {
    // With -D the daemon stays our child, so that the world can end it.
    let strace = [
        "strace",
        "-D",
        "-f",
        "-qq",
        "--seccomp-bpf",
        "--trace=getdents64",
        "-o",
        "trace",
    ];
    world.wrapper = strace.map(str::to_owned).into();
    world.open(json!({}));
}

#[test]
fn a_folder_is_not_read_again_for_each_name_with_a_space() {
    const FILES: usize = 200;
    if !std::process::Command::new("strace")
        .args(["-o", "/dev/null", "true"])
        .status()
        .is_ok_and(|it| it.success())
    {
        return cannot_run("strace, and leave to trace");
    }
    let mut world = World::bare();
    world.put("heron.md", "");
    for number in 0..FILES {
        world.put(&format!("Note {number}.md"), "heron");
        symlink(
            "heron.md",
            world.vault().join(format!("Pasted image {number}.png")),
        )
        .unwrap();
    }
    traced(&mut world);
    let delete = || {
        // The daemon gets all the changes at once, however fast the machine is.
        world.freeze();
        for number in 0..FILES {
            fs::remove_file(world.vault().join(format!("Note {number}.md"))).unwrap();
        }
        world.thaw();
    };
    // Links are looked at again by the first query after half a second.
    let pause = || std::thread::sleep(std::time::Duration::from_millis(600));
    for reads in [folder_reads(&world, pause), folder_reads(&world, delete)] {
        assert!(reads < FILES / 2, "{reads} reads");
    }
}

#[test]
fn a_share_finds_a_note_below_a_great_many_folders() {
    let mut world = World::bare();
    let deep = "d/".repeat(effort(400, 1_600));
    world.put(&format!("{deep}a.md"), "");
    world.put("empty/inner/a.png", "");
    world.open(json!({}));
    world
        .connect()
        .control(json!({"action": "set_assistant", "name": "voice", "see": ["*.md"]}))
        .unwrap();
    let voice = world.connect();
    voice
        .call("Session.Identify", &r#"{"assistant": "voice"}"#)
        .unwrap();
    assert_eq!(
        column(
            &voice.act(json!({"action": "list"})).unwrap()["entries"],
            "path"
        ),
        ["d"]
    );
}

#[test]
fn a_large_folder_is_listed_in_order() {
    let world = World::new(json!({}));
    let names: Vec<_> = (0..600).map(|number| format!("{number:03}.md")).collect();
    for name in &names {
        world.put(name, "");
    }
    assert_eq!(
        column(
            &world
                .connect()
                .all_pages(json!({"action": "list", "limit": 100}), "entries"),
            "name"
        ),
        names
    );
}
