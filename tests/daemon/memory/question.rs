//! `search {question}`, which ranks as `memory_search` does and needs no memory.

use std::fs::File;
use std::time::{Duration, SystemTime};

use super::{matches, remembering};
use crate::cli::Shell;
use crate::support::{Refused, Value, World, column, json, with};

const NOTES: [(&str, &str); 3] = [
    (
        "Home/Boiler.md",
        "The plumber serviced the boiler in March.\n",
    ),
    ("Work/Office.md", "The boiler at work was never serviced.\n"),
    ("memory/Plumber.md", "Our plumber is called Ana.\n"),
];
const QUESTION: &str = "When did the plumber service the boiler?";

fn question(more: Value) -> Value {
    with(&json!({"action": "search", "question": QUESTION}), more)
}

fn found(world: &World, more: Value) -> Value {
    world.connect().act(question(more)).unwrap()["matches"].take()
}

#[test]
fn it_ranks_as_memory_search_does_and_memory_that_is_off_counts_in_no_score() {
    let world = remembering(&NOTES);
    assert_eq!(found(&world, json!({})), matches(&world, QUESTION));
    world.configure(json!({"obsidianMemoryEnabled": false}));
    let without_memory = found(&world, json!({}));
    assert_eq!(
        column(&without_memory, "path"),
        ["Home/Boiler.md", "Work/Office.md"]
    );
    std::fs::remove_dir_all(world.vault().join("memory")).unwrap();
    assert_eq!(found(&world, json!({})), without_memory);
}

#[test]
fn path_and_since_narrow_it_and_no_other_filter_is_dropped() {
    let world = remembering(&NOTES[..2]);
    let last_month = SystemTime::now() - Duration::from_secs(30 * 86_400);
    let boiler = File::options()
        .write(true)
        .open(world.vault().join(NOTES[0].0));
    boiler.unwrap().set_modified(last_month).unwrap();
    for narrowing in [json!({"path": "Work"}), json!({"since": "7d"})] {
        assert_eq!(
            column(&found(&world, narrowing), "path"),
            ["Work/Office.md"]
        );
    }
    let strict_client = json!({"query": "", "sort": "", "fields": [], "count": false});
    assert_eq!(found(&world, strict_client), found(&world, json!({})));
    for filter in [json!({"query": "March"}), json!({"sort": "name"})] {
        world
            .connect()
            .act(question(filter))
            .refused("InvalidRequest");
    }
}

#[test]
fn the_command_line_asks_it() {
    let shell = Shell::with(&NOTES[..2]);
    let printed = shell.ok(&format!("search --question '{QUESTION}'"));
    assert!(
        printed.starts_with("Home/Boiler.md\n    The plumber"),
        "{printed}"
    );
    shell.fails("search --question boiler --sort name", 2);
}
