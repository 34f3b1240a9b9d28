//! Undo and amendments where only some of the moved files go along, and undo of a note that has
//! moved since.

use std::fs;

use super::{append, moving, undo};
use crate::support::*;

fn day(folder: &str, number: usize) -> String {
    format!("{folder}/day {number}.md")
}

/// A journal whose notes link to their neighbours by path, after its folder was moved.
fn moved_journal(days: usize) -> (World, Snapshot, Value) {
    let mut world = World::bare();
    for number in 1..=days {
        world.put(
            &day("Daily", number),
            format!(
                "[[Daily/day {}]] | [[Daily/day {}]]\n",
                number - 1,
                number + 1
            ),
        );
    }
    world.put("Daily/index.md", "[third](./day%203.md)\n");
    world.open(json!({}));
    let before = world.snapshot();
    let change =
        json!({"action": "move", "path": "Daily", "destination": "Journal", "updateLinks": true});
    let run = world.connect().control(change).unwrap();
    (world, before, run)
}

#[test]
fn a_folder_goes_back_but_for_the_one_note_that_is_gone() {
    let (world, mut expected, run) = moved_journal(effort(40, 1_460));
    fs::remove_file(world.vault().join(day("Journal", 3))).unwrap();
    expected.remove(&day("Daily", 3));
    let undone = world.connect().control(undo(&run)).unwrap();
    assert_eq!(
        (world.snapshot(), &undone["conflicts"]),
        (expected, &json!([day("Journal", 3)]))
    );
}

#[test]
fn links_to_a_note_that_stays_are_right_until_it_goes_back_too() {
    let (world, mut before, run) = moved_journal(6);
    let user = world.connect();
    let staying = day("Journal", 3);
    let written = world.text(&staying);
    world.put(&staying, "typed over");
    assert_eq!(
        user.control(undo(&run)).unwrap()["conflicts"],
        json!([staying])
    );
    assert_eq!(
        world.text(&day("Daily", 2)),
        "[[Daily/day 1]] | [[Journal/day 3]]\n"
    );
    assert_eq!(world.text(&day("Daily", 5)), before[&day("Daily", 5)]);
    assert_eq!(
        world.text("Daily/index.md"),
        "[third](../Journal/day%203.md)\n"
    );
    assert_eq!(world.text(&staying), "typed over");

    world.put(&staying, written);
    assert_eq!(user.control(undo(&run)).unwrap()["conflicts"], json!([]));
    // The run never changed this link. The first undo did, and that is another run.
    before.insert(
        "Daily/index.md".into(),
        "[third](../Journal/day%203.md)\n".into(),
    );
    assert_eq!(world.snapshot(), before);
}

#[test]
fn a_deleted_note_that_came_back_and_moved_on_is_not_brought_back_twice() {
    let world = World::new(json!({}));
    let user = world.connect();
    world.put("a.md", "a\n");
    let deletion = user
        .control(json!({"action": "delete", "path": "a.md", "revision": world.revision("a.md")}))
        .unwrap();
    user.control(json!({"action": "restore", "trashId": deletion["trashId"]}))
        .unwrap();
    user.control(append("a.md")).unwrap();
    user.control(moving(&world, "a.md", "b.md")).unwrap();
    let expected = world.snapshot();
    let undone = user.control(undo(&deletion)).unwrap();
    assert_eq!(
        (world.snapshot(), &undone["conflicts"]),
        (expected, &json!(["b.md"]))
    );
}

#[test]
fn skipping_one_of_two_moves_never_leaves_a_broken_link() {
    for (linking, text) in [
        ("both.md", "[[a]] [[c]]"),
        ("c.md", "[[a]]"),
        ("a.md", "[[c]]"),
    ] {
        let world = World::new(json!({}));
        let assistant = world.connect();
        let user = world.connect();
        for (path, text) in [("a.md", ""), ("c.md", ""), (linking, text)] {
            world.put(path, text);
        }
        let actions = [
            moving(&world, "a.md", "b.md"),
            moving(&world, "c.md", "d.md"),
            append("new.md"),
        ];
        let request = assistant.ask(&json!({"action": "batch", "actions": actions}));
        let mut expected = world.snapshot();
        let skip = |paths: &[&str]| {
            user.amend(
                &request,
                paths
                    .iter()
                    .map(|it| json!({"path": it, "skip": true}))
                    .collect(),
            )
        };
        assert!(skip(&["a.md"]).refused("InvalidRequest").contains(linking));
        assert_eq!(world.snapshot(), expected);
        skip(&["a.md", "c.md"]).unwrap();
        expected.insert(
            "new.md".into(),
            eventually("the change", || world.snapshot().remove("new.md")),
        );
        assert_eq!(world.snapshot(), expected);
    }
}

#[test]
fn undo_finds_a_note_that_was_moved_since() {
    let world = World::trusting();
    let user = world.connect();
    world.put("a.md", "first\n");
    let edit = user.control(append("a.md")).unwrap();
    let creation = user.control(append("new.md")).unwrap();
    for (from, to) in [("a.md", "b.md"), ("b.md", "deep/c.md"), ("new.md", "a.md")] {
        user.control(moving(&world, from, to)).unwrap();
    }
    let newcomer = world.text("a.md");
    let undone = user.control(undo(&edit)).unwrap();
    assert_eq!(
        (&undone["restored"], &undone["conflicts"]),
        (&json!(["deep/c.md"]), &json!([]))
    );
    assert_eq!(
        (world.text("deep/c.md"), world.text("a.md")),
        ("first\n".into(), newcomer)
    );
    assert_eq!(user.control(undo(&edit)).unwrap()["restored"], json!([]));
    assert_eq!(
        user.control(undo(&creation)).unwrap()["restored"],
        json!(["a.md"])
    );
    assert!(!world.has("a.md"));
}

#[test]
fn a_move_goes_back_with_its_links_from_wherever_the_note_is_now() {
    let world = World::trusting();
    let user = world.connect();
    world.put("a.md", "x");
    world.put("link.md", "See [[a]].\n");
    let before = world.snapshot();
    let first = user.control(moving(&world, "a.md", "b.md")).unwrap();
    user.control(moving(&world, "b.md", "c.md")).unwrap();
    assert_eq!(user.control(undo(&first)).unwrap()["conflicts"], json!([]));
    assert_eq!(world.snapshot(), before);
}

#[test]
fn undo_follows_no_note_out_of_sight_and_takes_no_other_for_it() {
    let world = World::trusting();
    let user = world.connect();
    for path in ["a.md", "b.md"] {
        world.put(path, "same\n");
    }
    let edit = user.control(append("a.md")).unwrap();
    user.control(append("b.md")).unwrap();
    for (from, to) in [("a.md", "Private/a.md"), ("b.md", "a.md")] {
        user.control(moving(&world, from, to)).unwrap();
    }
    world.put(".obsidian-agentignore", "Private/");
    let before = world.snapshot();
    assert_eq!(
        user.control(undo(&edit)).unwrap()["conflicts"],
        json!(["a.md"])
    );
    assert_eq!(world.snapshot(), before);
}
