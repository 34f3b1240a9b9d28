use std::fs;

use super::{asking, assert_first, matches, remembering, wait_for_index};
use crate::support::{Refused, World, column, json};

const NOTES: [(&str, &str); 3] = [
    (
        "memory/a.md",
        "---\ncreated: 2023-05-08\n---\nThe password hint is a river.\n",
    ),
    ("b.md", "The river floods the gardens in spring.\n"),
    ("c.md", "A gardener's hint: water early.\n"),
];

fn answers(world: &World) -> Vec<serde_json::Value> {
    [
        "a hint about the river",
        "passwort for the garden",
        "the river in May 2023",
    ]
    .map(|it| matches(world, it))
    .into()
}

#[test]
fn hidden_notes_change_no_answer_and_no_score() {
    let world = remembering(&NOTES);
    let before = answers(&world);
    for number in 0..20 {
        world.put(
            &format!("private/2023-05-{:02}.md", number + 1),
            "passwort river river hint gardening\n".repeat(9),
        );
    }
    wait_for_index(&world);
    assert_ne!(answers(&world), before);
    world.put(".obsidian-agentignore", "private/\n");
    assert_eq!(answers(&world), before);
}

#[test]
fn the_answer_is_the_same_before_the_index_is_built() {
    let mut world = remembering(&NOTES);
    // Enough that the first question after a start is answered by a scan.
    (0..9).for_each(|number| drop(world.put(&format!("drawing{number}.md"), ".".repeat(1 << 20))));
    wait_for_index(&world);
    let indexed = answers(&world);
    world.stop();
    fs::remove_dir_all(world.cache()).unwrap();
    world.start();
    assert_eq!(answers(&world), indexed);
}

#[test]
fn it_follows_writes_and_the_memory_switch() {
    let world = remembering(&NOTES);
    let peer = world.connect();
    peer.control(
        json!({"action": "append", "path": "memory/new.md", "content": "My locker is number 41."}),
    )
    .unwrap();
    assert_first(&world, &[("Which locker is mine?", "memory/new.md")]);
    fs::hard_link(
        world.vault().join("memory/new.md"),
        world.home().join("second-link"),
    )
    .unwrap();
    assert_eq!(
        column(&matches(&world, "Which locker is mine?"), "path"),
        [""; 0]
    );
    world.configure(json!({"obsidianMemoryEnabled": false}));
    peer.act(asking("river")).refused("Disabled");
}
