//! Limits that differ by vault.

use std::fs;

use super::*;

/// Both vaults have the notes `Daily/a.md` and `Work/b.md`.
fn two_vaults() -> World {
    let world = World::new(json!({}));
    for vault in [world.vault(), add_vault(&world, "work")] {
        for (folder, note) in [("Daily", "a.md"), ("Work", "b.md")] {
            fs::create_dir_all(vault.join(folder)).unwrap();
            fs::write(vault.join(folder).join(note), "ferry").unwrap();
        }
    }
    world
}

fn found(peer: &Peer, vault: &str) -> String {
    let reply = peer
        .act(json!({"action": "search", "query": "ferry", "vault": vault}))
        .unwrap();
    let mut paths = column(&reply["matches"], "path");
    paths.sort_unstable();
    paths.join(" ")
}

#[test]
fn a_key_with_a_vault_holds_there_alone_and_one_without_holds_everywhere() {
    let mut world = two_vaults();
    set(
        &world,
        "coder",
        json!({"vaults": ["main", "work"], "see": ["/Work/"]}),
    )
    .unwrap();
    let entry = set(
        &world,
        "coder",
        json!({"vault": "work", "see": ["/Daily/"], "change": []}),
    )
    .unwrap();
    let shares = json!({
        "main": {"see": ["/Work/"], "change": null},
        "work": {"see": ["/Daily/"], "change": []}
    });
    assert_eq!(entry["shares"], shares);
    world.restart();

    let coder = connect(&world, "coder");
    assert_eq!(
        [found(&coder, "main"), found(&coder, "work")],
        ["Work/b.md", "Daily/a.md"]
    );
    coder.act(append("Work/b.md")).refused("Pending");
    let in_work = with(&append("Daily/a.md"), json!({"vault": "work"}));
    coder.act(in_work.clone()).refused("Forbidden");
    let folders = world
        .connect()
        .control(json!({"action": "folders", "assistant": "coder", "vault": "work"}))
        .unwrap();
    assert_eq!(
        [
            &folders["entries"][0]["sees"],
            &folders["entries"][1]["sees"]
        ],
        [true, false]
    );

    set(&world, "coder", json!({"see": null})).unwrap();
    assert_eq!(
        [found(&coder, "main"), found(&coder, "work")],
        ["Daily/a.md Work/b.md"; 2]
    );
    coder.act(in_work).refused("Forbidden");
}

#[test]
fn a_wrong_share_is_refused_and_a_removed_vault_leaves_none() {
    let world = two_vaults();
    set(&world, "coder", json!({"vault": "nowhere", "see": []})).refused("NotFound");
    set(&world, "coder", json!({"vault": "work", "see": ["../x"]})).refused("InvalidRequest");
    set(
        &world,
        "coder",
        json!({"vault": "work", "see": ["/Daily/"]}),
    )
    .unwrap();
    world
        .connect()
        .control(json!({"action": "remove_vault", "name": "work"}))
        .unwrap();
    assert_eq!(
        set(&world, "coder", json!({})).unwrap()["shares"],
        json!({"main": {"see": null, "change": null}})
    );
}

#[test]
fn the_command_line_sets_and_shows_the_share_of_one_vault() {
    let world = two_vaults();
    let run = |line: &str| {
        let output = world
            .command(env!("CARGO_BIN_EXE_jarvis-vault"))
            .args(line.split(' '))
            .output()
            .unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    };
    run("assistant add coder --vault work --folder Work");
    run("assistant set coder --vaults main,work");
    let shown = run("assistant set coder --vault work --folder Daily");
    assert!(
        shown.contains("in main: /Work/; in work: /Daily/"),
        "{shown}"
    );
    let coder = connect(&world, "coder");
    assert_eq!(
        [found(&coder, "main"), found(&coder, "work")],
        ["Work/b.md", "Daily/a.md"]
    );
}
