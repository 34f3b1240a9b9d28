//! Obsidian's settings count wherever its config folder is, and while git replaces them.

use std::fs;
use std::time::{Duration, Instant};

use super::listed;
use crate::support::*;

fn excluding(entry: &str) -> String {
    json!({"userIgnoreFilters": [entry]}).to_string()
}

fn warnings(peer: &Peer) -> String {
    peer.act(json!({"action": "status"})).unwrap()["warnings"].to_string()
}

#[test]
fn the_excluded_files_of_every_config_folder_count() {
    let world = World::trusting();
    let peer = world.connect();
    for path in ["Private/a.md", "Phone/b.md", "open.md"] {
        world.put(path, "x");
    }
    assert_eq!(listed(&peer).len(), 3);
    world.put(".obsidian-desktop/app.json", excluding("Private/"));
    world.put(".mobile/app.json", excluding("Phone/"));
    world.put(".trash/app.json", excluding("open"));
    world.put(".expo/app.json", "not even JSON");
    assert_eq!(
        (listed(&peer), warnings(&peer)),
        (vec!["open.md".into()], "[]".into())
    );

    fs::rename(world.vault().join(".mobile"), world.vault().join(".phone")).unwrap();
    assert_eq!(
        (listed(&peer), warnings(&peer)),
        (vec!["open.md".into()], "[]".into())
    );
    world.put(".phone/app.json", "{}");
    assert_eq!(listed(&peer), ["Phone", "open.md"]);
}

#[test]
fn daily_notes_are_set_up_in_the_config_folder_that_was_used_last() {
    let world = World::trusting();
    let daily = || {
        world
            .connect()
            .act(json!({"action": "daily", "date": "2031-02-03"}))
            .unwrap()["path"]
            .clone()
    };
    world.put(
        ".obsidian-desktop/daily-notes.json",
        r#"{"folder": "Journal"}"#,
    );
    assert_eq!(daily(), "Journal/2031-02-03.md");
    world.put(".obsidian/daily-notes.json", r#"{"folder": "Old"}"#);
    assert_eq!(daily(), "Old/2031-02-03.md");
    world.put(".obsidian-desktop/workspace.json", "{}");
    assert_eq!(daily(), "Journal/2031-02-03.md");
}

#[test]
fn the_last_good_list_holds_while_the_settings_are_missing() {
    let mut world = World::trusting();
    let peer = world.connect();
    world.put("Private/a.md", "x");
    world.put(".obsidian/app.json", excluding("Private/"));
    assert!(listed(&peer).is_empty());
    fs::remove_dir_all(world.vault().join(".obsidian")).unwrap();
    assert!(listed(&peer).is_empty());
    world.restart();
    assert!(listed(&peer).is_empty() && warnings(&peer).contains(".obsidian/app.json is missing"));
    world.put(".obsidian/app.json", "{}");
    assert_eq!(
        (listed(&peer), warnings(&peer)),
        (vec!["Private".into()], "[]".into())
    );
}

#[test]
fn nothing_shows_while_git_replaces_the_rules() {
    for (file, rule) in [
        (".obsidian/app.json", excluding("Private/")),
        (".obsidian-agentignore", "Private/".into()),
    ] {
        let world = World::trusting();
        let peer = world.connect();
        let mut in_time = 0;
        let read = || peer.act(json!({"action": "read", "path": "Private/a.md"}));
        world.put("Private/a.md", "x");
        world.put(file, &rule);
        while in_time < effort(10, 1_000) {
            read().refused("NotFound");
            let removed = Instant::now();
            fs::remove_file(world.vault().join(file)).unwrap();
            let (reply, missing) = std::thread::scope(|scope| {
                let reader = scope.spawn(read);
                std::thread::sleep(Duration::from_millis(60));
                world.put(file, &rule);
                let missing = removed.elapsed();
                (reader.join().unwrap(), missing)
            });
            // A busy machine may keep this thread from putting the file back in time.
            if missing < Duration::from_millis(100) {
                reply.refused("NotFound");
                in_time += 1;
            }
        }
    }
}
