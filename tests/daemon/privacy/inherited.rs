//! The copies of a restricted file, and the attachments of a private note.

use super::*;

const COPIES: [&str; 5] = [
    "Health.sync-conflict-20310203-101112-ABCDEFG.md",
    "Health (Conflicted copy Pixel 203102031011).md",
    "Health (Ann's conflicted copy 2031-02-03).md",
    "Health-DESKTOP-4F7Q2KD.md",
    "Health.md~",
];

#[test]
fn a_copy_is_as_restricted_as_its_original() {
    for way in ["rule", "excluded", "profile", "mark", "renamed"] {
        let world = vault_with(&[("Health.md", SECRET), ("Healthy.md", "apples")]);
        let mut profile = json!({});
        match way {
            "excluded" => drop(world.put(
                ".obsidian/app.json",
                r#"{"userIgnoreFilters": ["Health.md"]}"#,
            )),
            "profile" => profile = json!({"see": ["*", "!Health.md"]}),
            "mark" => drop(world.put("Health.md", "#private")),
            "rule" => drop(world.put(".obsidian-agentignore", "/Health.md")),
            _ => {
                rename(&world, "Health.md", "Body.md");
                set_hidden(&world, "Body.md", true);
                rename(&world, "Body.md", "Health.md");
            }
        }
        let helper = named(&world, "helper", profile);
        for copy in COPIES {
            world.put(copy, format!("{SECRET}, with no mark"));
            assert_hidden(&helper, copy);
        }
        let near = helper
            .act(json!({"action": "read", "path": "Health.md"}))
            .refused("NotFound");
        assert!(
            near.contains("Healthy.md") && !near.contains("onflict"),
            "{way}: {near}"
        );
        assert!(
            causes(&world).contains(&format!("{}: copy", COPIES[1])),
            "{way}"
        );

        fs::remove_file(world.vault().join("Health.md")).unwrap();
        assert_eq!(found(&helper), [""; 0], "{way}");
        set_hidden(&world, COPIES[0], false);
        assert_eq!(found(&helper), [COPIES[0]], "{way}");
    }
}

#[test]
fn the_copy_of_a_protected_note_is_protected() {
    let world = vault_with(&[
        (".obsidian-agentprotected", "Health.md"),
        ("Health.md", "a"),
        (COPIES[0], "b"),
    ]);
    world
        .connect()
        .act(json!({"action": "append", "path": COPIES[0], "content": "x"}))
        .refused("Forbidden");
}

#[test]
fn a_private_notes_attachments_are_private() {
    let mut world = vault_with(&[
        (".obsidian-agentignore", "Journal/\n!logo.png\n"),
        (
            ".obsidian/app.json",
            r#"{"userIgnoreFilters": ["Templates/"]}"#,
        ),
        (
            "Journal/a.md",
            "![[bloods.csv]] [scan](../Scans/x%20ray.png) ![[logo.png]] [[Open]] [[Plan.canvas]]",
        ),
        ("Marked.md", "#private ![[voice.m4a]]"),
        ("Templates/t.md", "![[banner.png]]"),
        ("Open.md", "![[bloods.csv]]"),
        ("Plan.canvas", "{}"),
        ("Scans/bloods.csv", SECRET),
        ("Scans/bloods.csv.bak", SECRET),
        ("Scans/x ray.png", "x"),
        ("voice.m4a", "x"),
        ("logo.png", "x"),
        ("banner.png", "x"),
    ]);
    let private = [
        "Scans/bloods.csv",
        "Scans/bloods.csv.bak",
        "Scans/x ray.png",
        "voice.m4a",
    ];
    let assistant = world.connect();
    private
        .iter()
        .for_each(|path| assert_hidden(&assistant, path));
    ["Open.md", "Plan.canvas", "logo.png", "banner.png"]
        .iter()
        .for_each(|path| assert_visible(&assistant, path));
    assert!(causes(&world).contains(&"Scans/bloods.csv: attachment".to_owned()));

    // No namesake, lost link, deletion or rename frees them.
    world.put("Journal/bloods.csv", "another");
    world.put("Marked.md", "#private");
    assert_hidden(&assistant, "Scans/bloods.csv");
    fs::remove_dir_all(world.vault().join("Journal")).unwrap();
    private
        .iter()
        .for_each(|path| assert_hidden(&assistant, path));
    world.kill();
    rename(&world, "Scans", "Pictures");
    world.start();
    let assistant = world.connect();
    assert_hidden(&assistant, "Pictures/bloods.csv");
    assert_hidden(&assistant, "voice.m4a");
    set_hidden(&world, "voice.m4a", false);
    assert_visible(&assistant, "voice.m4a");
}

#[test]
fn an_attachment_is_private_as_soon_as_both_it_and_the_link_are_there() {
    let world = vault_with(&[
        (".obsidian-agentignore", "/*\n!/Work/\n"),
        ("Work/early.csv", "x"),
        ("Diary.md", "![[late.csv]]"),
    ]);
    let assistant = world.connect();
    assert_visible(&assistant, "Work/early.csv");
    world.put("Work/late.csv", "x");
    assert_hidden(&assistant, "Work/late.csv");
    world.put("Diary.md", "![[early.csv]]");
    assert_hidden(&assistant, "Work/early.csv");
}
