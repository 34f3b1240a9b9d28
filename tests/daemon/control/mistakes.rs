//! Rules that hide nothing, and notes that are hidden by accident. Only the user is told.

use std::fs;
use std::os::unix::fs::symlink;

use crate::support::*;

fn cli(world: &World, arguments: &[&str]) -> Value {
    let output = world
        .command(env!("CARGO_BIN_EXE_jarvis-vault"))
        .args(arguments)
        .arg("--json")
        .output()
        .unwrap();
    serde_json::from_slice(&output.stdout).unwrap()
}

/// What `doctor` found of hidden notes, each with its remedy.
fn doctor(world: &World) -> Vec<String> {
    let report = cli(world, &["doctor"]);
    let own = report["findings"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|it| it["check"] == "hidden notes");
    let warnings = own.filter(|it| it["level"] == "warning");
    warnings
        .map(|it| {
            format!(
                "{} => {}",
                it["found"].as_str().unwrap(),
                it["remedy"].as_str().unwrap()
            )
        })
        .collect()
}

/// The user's warnings, after checking that an assistant gets none.
fn user_warnings(world: &World) -> String {
    let peer = world.connect();
    assert_eq!(
        peer.act(json!({"action": "status"})).unwrap()["warnings"],
        json!([])
    );
    assert_eq!(
        peer.call("Session.GetRuntimeStatus", &()).unwrap()["obsidian"]["warnings"],
        json!([])
    );
    let warnings = peer.control(json!({"action": "status"})).unwrap()["warnings"].clone();
    assert_eq!(cli(world, &["status"])["obsidian"]["warnings"], warnings);
    warnings.to_string()
}

#[test]
fn each_line_that_matches_nothing_is_named_with_its_fix() {
    let world = World::trusting();
    for path in [
        "Work/HR/pay.md",
        "Diary.md",
        "Journal/2030.md",
        "Taxes [old]/a.md",
    ] {
        world.put(path, "x");
    }
    world.put(
        ".obsidian-agentignore",
        "# mine\n\nWork/\nwork/hr/\n/Work/HR\n.git/\n*.md\n!diary.md\n",
    );
    assert_eq!(
        (doctor(&world), user_warnings(&world)),
        (vec![], "[]".into())
    );
    let lines = [
        (r"Work\HR", "Work/HR"),
        ("./Work/HR", "Work/HR"),
        ("Work/HR # staff", "Work/HR"),
        ("Diary", "Diary.md"),
        ("  Journal/", "Journal/"),
        ("\"Diary.md\"", "Diary.md"),
        ("Taxes [old]/", r"Taxes \[old\]"),
        ("HR/pay.md", "**/HR/pay.md"),
        ("Jorunal/", "/Journal/"),
    ];
    world.put(
        ".obsidian-agentignore",
        format!(
            "\u{feff}Work/\r\n{}\r\nnowhere",
            lines.map(|it| it.0).join("\r\n")
        ),
    );
    world.put(".obsidian-agentprotected", "Diary");
    let found = doctor(&world);
    for ((number, (line, fix)), found) in (2..).zip(lines).zip(&found) {
        // The last two are guesses, which hide nothing.
        let holds = if number < 9 {
            "It holds as it is meant. "
        } else {
            ""
        };
        let expected = format!(
            "line {number} of .obsidian-agentignore matches nothing: {line} => {holds}You \
             probably mean: {fix}"
        );
        assert_eq!(*found, expected);
    }
    assert!(
        found.len() == 11
            && found[9].contains("nowhere => Correct it")
            && found[10].contains("agentprotected")
    );
    assert!(user_warnings(&world).contains("10 lines of .obsidian-agentignore"));
    world
        .connect()
        .act(json!({"action": "diagnose"}))
        .refused("Forbidden");
}

#[test]
fn a_rule_file_with_a_wrong_name_or_place_is_named() {
    let world = World::trusting();
    world.put(".obsidian-agentignore~", "a backup");
    for (path, meant) in [
        (".obsidian-agentignore.txt", ".obsidian-agentignore"),
        ("obsidian-agentignore.md", ".obsidian-agentignore"),
        (".obsidian-agent-protect", ".obsidian-agentprotected"),
        ("Work/.obsidian-agentignore", ".obsidian-agentignore"),
    ] {
        world.put(path, "Work/");
        let found = doctor(&world);
        assert!(
            found.len() == 1
                && found[0].contains(path)
                && found[0].contains(&format!("into {meant},")),
            "{found:?}"
        );
        assert!(user_warnings(&world).contains(path));
        fs::remove_file(world.vault().join(path)).unwrap();
    }
}

#[test]
fn notes_that_vanish_for_being_links_are_counted() {
    let world = World::trusting();
    for number in 0..7 {
        world.put(
            &format!(
                "{}/{number}.md",
                if number < 6 { "Work" } else { "Private" }
            ),
            "x",
        );
    }
    world.put(".obsidian-agentignore", "Private/");
    let snapshot = world.home().join("snapshot");
    assert!(
        world
            .command("cp")
            .arg("-al")
            .arg(world.vault())
            .arg(&snapshot)
            .status()
            .unwrap()
            .success()
    );
    symlink(snapshot.join("Work"), world.vault().join("Shared")).unwrap();
    let found = doctor(&world);
    assert!(
        found[0].starts_with("a second hard link makes 6 files invisible: 6 in \"Work/\""),
        "{found:?}"
    );
    assert!(
        found[1].contains("1 symlink") && found[1].contains("\"Shared/\" with 6 notes"),
        "{found:?}"
    );
    let warnings = user_warnings(&world);
    assert!(
        warnings.contains("hard link makes 6 files") && warnings.contains("1 symlink"),
        "{warnings}"
    );
    fs::remove_dir_all(snapshot).unwrap();
    world.put(".obsidian-agentignore", "Private/\nShared");
    assert_eq!(
        (doctor(&world), user_warnings(&world)),
        (vec![], "[]".into())
    );
}

#[test]
fn the_status_of_a_large_vault_warns_too() {
    let world = World::trusting();
    (0..1_100).for_each(|number| drop(world.put(&format!("many/{number}.png"), "")));
    let user = world.connect();
    for (rule, count) in [("nowhere", 1), ("many/", 0)] {
        world.put(".obsidian-agentignore", rule);
        let warnings = || {
            user.control(json!({"action": "status"})).unwrap()["warnings"]
                .as_array()
                .unwrap()
                .len()
        };
        eventually("the warnings", || (warnings() == count).then_some(()));
    }
}
