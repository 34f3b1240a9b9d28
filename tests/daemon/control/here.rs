//! A `here` grant is for a note, and never passes to another that takes its name.

use std::fs;

use super::{append, asks, grants, moving};
use crate::support::*;

const LIST: &str = "Lists/list.md";

/// Moves are granted too. The diary is older than the grant.
fn with_a_granted_list() -> World {
    let world = World::new(
        json!({"obsidianAutoApprove": true, "obsidianAutoApproveEffects": ["vault_change"]}),
    );
    world.put("diary.md", "Dear diary\n");
    world.put(LIST, "# List\n- milk\n- tea\n");
    world
        .connect()
        .act_answered(append(LIST), &world.connect(), "here")
        .unwrap();
    assert!(!asks(&world.connect(), append(LIST)));
    world
}

fn rename(world: &World, from: &str, to: &str) {
    fs::rename(world.vault().join(from), world.vault().join(to)).unwrap();
}

fn save_atomically(world: &World, text: &str) {
    world.put("Lists/list.md.tmp", text);
    rename(world, "Lists/list.md.tmp", LIST);
}

#[test]
fn it_ends_when_an_assistant_moves_or_deletes_the_note() {
    let world = with_a_granted_list();
    let peer = world.connect();
    let swap = [
        moving(&world, LIST, "old.md"),
        moving(&world, "diary.md", LIST),
        append(LIST),
    ];
    assert!(asks(&peer, json!({"action": "batch", "actions": swap})));
    let delete = json!({"action": "delete", "path": LIST, "revision": world.revision(LIST)});
    assert!(asks(
        &peer,
        json!({"action": "batch", "actions": [delete, append(LIST)]})
    ));
    assert!(!asks(&peer, append(LIST)));

    peer.act(moving(&world, LIST, "old.md")).unwrap();
    assert_eq!(column(&grants(&peer), "effect"), ["vault_change"]);
    peer.act(moving(&world, "diary.md", LIST)).unwrap();
    assert!(asks(&peer, append(LIST)));
}

#[test]
fn it_does_not_pass_to_a_note_that_another_program_puts_there() {
    let ways: [fn(&World); 5] = [
        |world| rename(world, "diary.md", LIST),
        |world| {
            world.put("Lists/new.md", "Plans\n");
            rename(world, "Lists/new.md", LIST);
        },
        |world| {
            fs::remove_file(world.vault().join(LIST)).unwrap();
            save_atomically(world, "# List\n- of my debts\n");
        },
        |world| {
            rename(world, LIST, "old.md");
            world.put(LIST, world.text("old.md"));
        },
        |world| {
            rename(world, "Lists", "Old lists");
            world.put(LIST, world.text("Old lists/list.md"));
        },
    ];
    for (number, take_the_name) in ways.into_iter().enumerate() {
        for is_stopped in [false, true] {
            let mut world = with_a_granted_list();
            if is_stopped {
                world.stop();
            }
            take_the_name(&world);
            if is_stopped {
                world.start();
            }
            assert!(
                asks(&world.connect(), append(LIST)),
                "way {number}, stopped: {is_stopped}"
            );
        }
    }
}

#[test]
fn it_outlasts_every_way_of_saving() {
    let mut world = with_a_granted_list();
    let is_granted = |world: &World| !asks(&world.connect(), append(LIST));
    world.put(LIST, "- in place\n");
    assert!(is_granted(&world));
    save_atomically(&world, "- all new\n");
    assert!(is_granted(&world));
    rename(&world, LIST, "Lists/list.md~");
    world.put(LIST, "- as Vim saves\n- eggs\n");
    assert!(is_granted(&world));

    world.stop();
    save_atomically(&world, &(world.text(LIST) + "\n- from the phone\n"));
    world.start();
    assert!(is_granted(&world));
}

#[test]
fn a_grant_of_version_2_holds_for_the_note_that_it_finds() {
    let mut world = with_a_granted_list();
    world.stop();
    let file = world.state().join("grants.json");
    let mut saved: Value = serde_json::from_slice(&fs::read(&file).unwrap()).unwrap();
    saved["version"] = json!(2);
    saved["grants"][0]
        .as_object_mut()
        .unwrap()
        .remove("note")
        .unwrap();
    fs::write(&file, saved.to_string()).unwrap();
    world.start();
    assert!(!asks(&world.connect(), append(LIST)));
    rename(&world, "diary.md", LIST);
    assert!(asks(&world.connect(), append(LIST)));
}
