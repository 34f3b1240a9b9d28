//! A restriction follows what it is on.

use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};

use super::*;

const NOTES: [&str; 3] = ["one.md", "two.md", "deep/three.md"];

/// A vault whose folder `Journal` is hidden in this way, and the assistant that it is hidden from.
fn hidden_journal(way: &str) -> World {
    let world = vault_with(&[("Archive/old.md", "old"), ("Public/open.md", "open")]);
    for note in NOTES {
        world.put(&format!("Journal/{note}"), secret_text(note));
    }
    let mut profile = json!({});
    match way {
        "excluded" => drop(world.put(
            ".obsidian/app.json",
            r#"{"userIgnoreFilters": ["Journal/"]}"#,
        )),
        "profile" => profile = json!({"see": ["*", "!/Journal/"]}),
        line => drop(world.put(".obsidian-agentignore", line)),
    }
    assert!(found(&named(&world, "helper", profile)).is_empty());
    world
}

fn copy(world: &World, from: &str, to: &str) {
    assert!(
        Command::new("cp")
            .args(["-r", from, to])
            .current_dir(world.vault())
            .status()
            .unwrap()
            .success()
    );
}

fn remove(world: &World, folder: &str) {
    fs::remove_dir_all(world.vault().join(folder)).unwrap();
}

#[test]
fn a_hidden_folder_stays_hidden_however_it_is_renamed() {
    for way in ["/Journal/", "Journal/*", "excluded", "profile"] {
        let mut world = hidden_journal(way);
        let is_hidden_as = |world: &World, folder: &str| {
            world.put(&format!("{folder}/new.md"), SECRET);
            let helper = identified(world, "helper");
            assert_eq!(found(&helper), [""; 0], "{way}");
            assert_hidden(&helper, &format!("{folder}/one.md"));
            assert_visible(&helper, "Archive/old.md");
            assert!(
                causes(world)
                    .iter()
                    .any(|cause| cause.starts_with(folder) && cause.ends_with(": renamed"))
            );
        };
        rename(&world, "Journal", "Diary");
        is_hidden_as(&world, "Diary");
        rename(&world, "Diary", "Archive/Diary");
        is_hidden_as(&world, "Archive/Diary");
        world.kill();
        rename(&world, "Archive/Diary", "Stopped");
        world.start();
        is_hidden_as(&world, "Stopped");

        copy(&world, "Stopped", "Copied");
        assert_eq!(
            found(&identified(&world, "helper"))
                .iter()
                .filter(|path| !path.ends_with("new.md"))
                .count(),
            0
        );
        remove(&world, "Stopped");
        is_hidden_as(&world, "Copied");
        world.kill();
        copy(&world, "Copied", "Synced");
        remove(&world, "Copied");
        world.put(
            "Synced/one.md",
            format!("{SECRET}, written anew on another machine"),
        );
        world.start();
        is_hidden_as(&world, "Synced");

        for note in NOTES.iter().chain(&["new.md"]) {
            rename(
                &world,
                &format!("Synced/{note}"),
                &format!("One by one/{note}"),
            );
        }
        is_hidden_as(&world, "One by one");
    }
}

#[test]
fn a_folder_that_is_deleted_first_and_arrives_later_is_hidden() {
    let world = hidden_journal("/Journal/");
    let assistant = world.connect();
    remove(&world, "Journal");
    assert_eq!(found(&assistant), [""; 0]);
    for note in NOTES {
        world.put(&format!("Diary/{note}"), secret_text(note));
        assert_eq!(found(&assistant), [""; 0]);
    }
}

#[test]
fn a_note_that_the_user_moves_out_is_free() {
    for way in ["/Journal/", "Journal/**", "excluded", "profile"] {
        let world = hidden_journal(way);
        let helper = identified(&world, "helper");
        rename(&world, "Journal/one.md", "Public/one.md");
        assert_eq!(found(&helper), ["Public/one.md"], "{way}");
        rename(&world, "Journal", "Diary");
        rename(&world, "Diary/two.md", "two.md");
        assert_eq!(found(&helper), ["Public/one.md", "two.md"], "{way}");
    }
    let world = hidden_journal("/Journal/");
    rename(&world, "Journal/one.md", "New/one.md");
    assert_eq!(found(&world.connect()), ["New/one.md"]);
}

#[test]
fn a_hidden_note_is_followed_through_saves_backups_and_stops() {
    let text = secret_text("health");
    let mut world = vault_with(&[
        (".obsidian-agentignore", "/Home/Health.md"),
        ("Home/Health.md", &text),
        ("b.md", "b"),
    ]);
    assert_hidden(&world.connect(), "Home/Health.md");
    rename(&world, "Home", "House");
    assert_hidden(&world.connect(), "House/Health.md");
    rename(&world, "House/Health.md", "Body.md");
    assert_hidden(&world.connect(), "Body.md");

    // As vim saves.
    rename(&world, "Body.md", "Body.md~");
    assert_hidden(&world.connect(), "Body.md~");
    world.put("Body.md", format!("{text}A third line, which is new.\n"));
    fs::remove_file(world.vault().join("Body.md~")).unwrap();
    assert_hidden(&world.connect(), "Body.md");

    world.kill();
    world.put("Fitness.md", format!("{text}Another third line.\n"));
    fs::remove_file(world.vault().join("Body.md")).unwrap();
    world.start();
    assert_hidden(&world.connect(), "Fitness.md");
    world.put("Body.md", "Another note of the old name");
    assert_visible(&world.connect(), "Body.md");
    assert_eq!(causes(&world), ["Fitness.md: renamed"]);
}

#[test]
fn it_ends_by_set_rule_or_with_the_rule() {
    for way in ["/Journal/", "excluded", "profile"] {
        let world = hidden_journal(way);
        let helper = identified(&world, "helper");
        rename(&world, "Journal", "Diary");
        assert_eq!(set_hidden(&world, "Diary", false)["changed"], true);
        assert_eq!(found(&helper).len(), 3, "{way}");
        undo_last(&world);
        assert_eq!(found(&helper).len(), 0, "{way}");
        set_hidden(&world, "Diary", false);
        rename(&world, "Diary", "Log");
        assert_eq!(found(&helper).len(), 3, "{way}");
    }
    let world = hidden_journal("/Journal/");
    rename(&world, "Journal", "Diary");
    let mistakes = world
        .connect()
        .control(json!({"action": "diagnose"}))
        .unwrap();
    assert!(
        column(&mistakes["mistakes"], "remedy")[0].contains("\"Diary\""),
        "{mistakes}"
    );
    world.put(".obsidian-agentignore", "/Other/");
    assert_eq!(found(&world.connect()).len(), 3);
}

#[test]
fn protection_follows_too() {
    let world = vault_with(&[
        (".obsidian-agentprotected", "/Plans/"),
        ("Plans/a.md", "a"),
        ("Work/b.md", "b"),
    ]);
    let helper = named(&world, "helper", json!({"change": ["*", "!/Work/"]}));
    assert_visible(&helper, "Work/b.md");
    rename(&world, "Plans", "Goals");
    rename(&world, "Work", "Job");
    for path in ["Goals/a.md", "Goals/new.md", "Job/b.md"] {
        helper
            .act(json!({"action": "append", "path": path, "content": "x", "create": true}))
            .refused("Forbidden");
    }
    assert_visible(&helper, "Goals/a.md");
    world
        .connect()
        .act(json!({"action": "append", "path": "Job/b.md", "content": "x"}))
        .unwrap();
}

#[test]
fn another_assistants_move_frees_nothing_and_the_users_frees_a_note() {
    let mut world = hidden_journal("profile");
    world.put("Journal/stays.md", "#private");
    let moving = |world: &World, from: &str, to: &str| {
        let revision = from.ends_with(".md").then(|| world.revision(from));
        json!({
            "action": "move",
            "path": from,
            "destination": to,
            "revision": revision,
            "updateLinks": true
        })
    };
    world
        .connect()
        .act(moving(&world, "Journal/one.md", "Public/one.md"))
        .unwrap();
    world
        .connect()
        .act(moving(&world, "Journal", "Diary"))
        .unwrap();
    world.kill();
    world.start();
    assert_eq!(found(&identified(&world, "helper")), [""; 0]);
    assert_eq!(found(&world.connect()).len(), 3);
    world
        .connect()
        .control(moving(&world, "Diary", "Log"))
        .unwrap();
    world
        .connect()
        .control(moving(&world, "Log/two.md", "Public/two.md"))
        .unwrap();
    assert_eq!(found(&identified(&world, "helper")), ["Public/two.md"]);
}

#[test]
fn no_call_that_races_with_renames_shows_a_hidden_note() {
    let world = hidden_journal("/Journal/");
    world.put("m0.md", format!("#private {SECRET}"));
    let assistant = world.connect();
    assert_eq!(found(&assistant), [""; 0]);
    rename(&world, "Journal", "J0");
    let is_done = AtomicBool::new(false);
    std::thread::scope(|scope| {
        scope.spawn(|| {
            for round in 0..effort(300, 20_000) {
                rename(
                    &world,
                    &format!("J{}", round % 3),
                    &format!("J{}", (round + 1) % 3),
                );
                rename(
                    &world,
                    &format!("m{}.md", round % 3),
                    &format!("m{}.md", (round + 1) % 3),
                );
                std::thread::sleep(std::time::Duration::from_millis(round % 7));
            }
            is_done.store(true, Ordering::Relaxed);
        });
        while !is_done.load(Ordering::Relaxed) {
            let reads = ["J1/one.md", "m1.md"].map(|path| json!({"action": "read", "path": path}));
            for call in reads
                .into_iter()
                .chain([json!({"action": "search", "query": "knows OR private"})])
            {
                let reply = assistant.act(call);
                assert!(!format!("{reply:?}").contains(SECRET), "{reply:?}");
            }
        }
    });
}

#[test]
fn a_rule_follows_the_folders_that_it_leads_through() {
    for (file, line) in [
        (".obsidian-agentignore", "Clients/*/"),
        (".obsidian-agentignore", "/Clients/**/*.md"),
        ("Clients/.obsidian-agentignore", "Acme/"),
    ] {
        let mut world = vault_with(&[
            (file, line),
            ("Clients/Acme/a.md", SECRET),
            ("Clients/list.csv", "x"),
        ]);
        rename(&world, "Clients/Acme", "Clients/Apex");
        assert_hidden(&world.connect(), "Clients/Apex/a.md");
        rename(&world, "Clients", "Customers");
        assert_hidden(&world.connect(), "Customers/Apex/a.md");
        world.kill();
        rename(&world, "Customers", "Buyers");
        world.start();
        assert_hidden(&world.connect(), "Buyers/Apex/a.md");
        assert_visible(&world.connect(), "Buyers/list.csv");
    }
}

#[test]
fn names_that_are_shifted_swapped_or_reused_while_it_is_stopped_free_nothing() {
    let texts = ["a", "b", "c"].map(secret_text);
    let rules = "/A.md\n/B.md\n/X.md\n/F/\n/G/\n";
    let mut world = vault_with(&[
        (".obsidian-agentignore", rules),
        ("A.md", &texts[0]),
        ("B.md", &texts[1]),
        ("X.md", &texts[2]),
    ]);
    world.put("F/n.md", SECRET);
    world.put("G/n.md", SECRET);
    assert_eq!(found(&world.connect()), [""; 0]);
    world.kill();
    for (from, to) in [("B.md", "C.md"), ("A.md", "B.md"), ("G", "H"), ("F", "G")] {
        rename(&world, from, to);
    }
    world.put("Y.md", format!("{}One more line in it.\n", texts[2]));
    fs::remove_file(world.vault().join("X.md")).unwrap();
    world.put("X.md", "A new note of the old name.");
    world.start();
    assert_eq!(found(&world.connect()), [""; 0]);
    world.kill();
    for (from, to) in [("C.md", "swap"), ("Y.md", "C.md"), ("swap", "Y.md")] {
        rename(&world, from, to);
    }
    world.start();
    assert_eq!(found(&world.connect()), [""; 0]);
}

#[test]
fn a_renamed_note_keeps_its_copies_hidden_and_survives_a_safe_write() {
    let world = vault_with(&[
        (".obsidian/app.json", r#"{"userIgnoreFilters": ["A.md"]}"#),
        ("A.md", SECRET),
    ]);
    let assistant = world.connect();
    rename(&world, "A.md", "B.md");
    world.put("B.md___jb_tmp___", format!("{SECRET} again"));
    rename(&world, "B.md", "B.md___jb_old___");
    rename(&world, "B.md___jb_tmp___", "B.md");
    fs::remove_file(world.vault().join("B.md___jb_old___")).unwrap();
    world.put("B (conflicted copy 2031).md", SECRET);
    assert_eq!(found(&assistant), [""; 0]);
    rename(&world, "B.md", "C.md");
    assert_eq!(found(&assistant), [""; 0]);
}

#[test]
fn deleting_what_is_hidden_hides_nothing_else() {
    let template =
        "Attendees of the meeting:\nDecisions that were made:\nThings to do afterwards:\n";
    let own = format!("{template}{}", secret_text("pay"));
    let world = vault_with(&[
        (".obsidian-agentignore", "/P/Secret/\n/HR.md"),
        ("HR.md", &own),
    ]);
    let assistant = world.connect();
    let projects = ["Secret", "Car", "Garden"];
    for project in projects {
        world.put(
            &format!("P/{project}/README.md"),
            format!("All about the project {project}."),
        );
        world.put(
            &format!("P/{project}/Tasks.md"),
            format!("What is left to do for {project}."),
        );
        world.put(
            &format!("Meeting on {project}.md"),
            format!("{template}It was about {project} alone.\n"),
        );
        assert_eq!(found(&assistant), [""; 0]);
    }
    remove(&world, "P/Secret");
    fs::remove_file(world.vault().join("HR.md")).unwrap();
    assert_eq!(causes(&world), [""; 0]);
}

#[test]
fn a_note_that_is_renamed_and_then_set_aside_while_the_daemon_is_stopped_stays_hidden() {
    for set_aside in ["New.md~", "New.sync-conflict-20310203-101112-ABCDEFG.md"] {
        let text = secret_text("pay");
        let mut world = vault_with(&[(".obsidian-agentignore", "/HR.md"), ("HR.md", &text)]);
        assert_eq!(found(&world.connect()), [""; 0]);
        world.stop();
        rename(&world, "HR.md", set_aside);
        world.put("New.md", format!("{text}One more line.\n"));
        world.start();
        assert_eq!(found(&world.connect()), [""; 0], "{set_aside}");
    }
}

#[test]
fn a_folder_that_is_copied_and_sorted_out_while_the_daemon_is_stopped_stays_hidden() {
    for first_name in ["a.md", "Also renamed.md"] {
        let [pay, health] = ["pay", "health"].map(secret_text);
        let harmless = "A note that the user is about to move out of the folder.\n";
        let mut world = vault_with(&[
            (".obsidian-agentignore", "/Diary/"),
            ("Diary/a.md", &pay),
            ("Diary/b.md", &health),
            ("Diary/c.md", harmless),
        ]);
        assert_eq!(found(&world.connect()), [""; 0]);
        world.stop();
        world.put(&format!("Journal/{first_name}"), &pay);
        world.put("Journal/Renamed.md", &health);
        world.put("Out.md", harmless);
        remove(&world, "Diary");
        world.start();
        assert_eq!(found(&world.connect()), [""; 0]);
        let read = json!({"action": "read", "path": "Out.md"});
        assert_eq!(world.connect().act(read).unwrap()["content"], harmless);
    }
}

#[test]
fn a_large_folder_whose_notes_all_get_new_names_in_its_copy_stays_hidden() {
    let texts = Vec::from_iter((0..500).map(|day| secret_text(&format!("day {day}"))));
    let mut world = vault_with(&[
        (".obsidian-agentignore", "/Diary/"),
        ("Diary/0.md", &texts[0]),
    ]);
    assert_eq!(found(&world.connect()), [""; 0]);
    // The notes come all at once, and the daemon gets no chance to save them at its end.
    world.freeze();
    for (day, text) in texts.iter().enumerate() {
        world.put(&format!("Diary/{day}.md"), text);
    }
    world.thaw();
    assert_eq!(found(&world.connect()), [""; 0]);
    world.kill();
    for (day, text) in texts.iter().rev().enumerate() {
        world.put(&format!("Journal/Day {day}.md"), text);
    }
    remove(&world, "Diary");
    world.start();
    assert_eq!(found(&world.connect()), [""; 0]);
}
