//! A note is a `.md` file, and `append` makes no twin of one that exists.

use super::{act, on};
use crate::support::*;

fn append(path: &str) -> Value {
    json!({"action": "append", "path": path, "content": "- eggs\n"})
}

#[test]
fn a_new_name_gets_md_unless_it_has_an_extension() {
    let world = World::trusting();
    world.put("Templates/Blank.md", "blank\n");
    world.put("LICENSE", "terms\n");
    for (name, made) in [
        ("Things to remember", "Things to remember.md"),
        ("Release v1.2", "Release v1.2.md"),
        ("Dr. Who", "Dr. Who.md"),
        ("Plan.excalidraw", "Plan.excalidraw.md"),
        ("table.csv", "table.csv"),
        ("song.mp3x", "song.mp3x"),
    ] {
        let reply = act(&world, append(name)).unwrap();
        assert_eq!(
            [&reply["path"], &reply["warnings"]],
            [&json!(made), &Value::Null]
        );
        let written = act(
            &world,
            json!({"action": "write", "path": format!("New/{name}"), "content": "x"}),
        )
        .unwrap();
        assert_eq!(written["path"], format!("New/{made}"));
    }
    assert_eq!(
        act(
            &world,
            json!({"action": "write", "path": "Idea", "template": "Blank"})
        )
        .unwrap()["path"],
        "Idea.md"
    );
    let write = json!({"action": "write", "path": "Idea", "content": "new"});
    act(&world, write.clone()).refused("Conflict");
    act(
        &world,
        with(&write, json!({"revision": world.revision("Idea.md")})),
    )
    .unwrap();
    assert_eq!(world.text("Idea.md"), "new");
    assert_eq!(act(&world, append("LICENSE")).unwrap()["path"], "LICENSE");
}

#[test]
fn a_destination_is_a_folder_to_go_into_or_a_name_that_keeps_the_extension() {
    let world = World::trusting();
    world.put("Archive/kept.md", "");
    for (file, destination, expected) in [
        ("a.md", "Archive", "Archive/a.md"),
        ("b.md", "Archive/", "Archive/b.md"),
        ("c.md", "Essay 1.2", "Essay 1.2.md"),
        ("d.png", "Archive/Photo", "Archive/Photo.png"),
    ] {
        world.put(file, "x");
        let moved = act(
            &world,
            on(&world, "move", file, json!({"destination": destination})),
        )
        .unwrap();
        assert_eq!(moved["path"], expected);
        std::fs::rename(world.vault().join(expected), world.vault().join(file)).unwrap();
        let trash_id =
            act(&world, on(&world, "delete", file, json!({}))).unwrap()["trashId"].clone();
        let restored = act(
            &world,
            json!({"action": "restore", "trashId": trash_id, "destination": destination}),
        );
        assert_eq!(restored.unwrap()["path"], expected);
    }
}

#[test]
fn append_to_a_bare_name_finds_the_note_with_md_or_without() {
    let world = World::trusting();
    world.put("Lists/Shopping.md", "- milk\n");
    for name in ["Shopping.md", "shopping.MD", "shopping"] {
        assert_eq!(
            act(&world, append(name)).unwrap()["path"],
            "Lists/Shopping.md"
        );
    }
    world.put("Old/Shopping.md", "");
    assert!(
        act(&world, append("Shopping.md"))
            .refused("InvalidRequest")
            .contains("Old/Shopping.md")
    );
    assert!(!world.has("Shopping.md"));
}

#[test]
fn append_makes_a_note_with_a_near_name_only_when_told_to() {
    let world = World::trusting();
    for note in ["Lists/Shopping list.md", "Meeting 1.md", "Private/Diary.md"] {
        world.put(note, "x\n");
    }
    world.put(".obsidian-agentignore", "Private/");
    let before = world.snapshot();
    for name in ["shopping", "Shoping list.md", "Inbox/Shopping list.md"] {
        let message = act(&world, append(name)).refused("NotFound");
        assert!(
            message.contains("\"Lists/Shopping list.md\"") && message.contains("\"create\": true"),
            "{message}"
        );
    }
    assert_eq!(world.snapshot(), before);
    for call in [
        append("Meeting 2"),
        append("My diary"),
        with(&append("shopping"), json!({"create": true})),
    ] {
        assert_eq!(act(&world, call).unwrap()["created"], true);
    }
    world.configure(json!({"obsidianAskForReads": true}));
    assert!(
        !act(&world, append("Shoping list"))
            .refused("NotFound")
            .contains("Lists/")
    );
}

#[test]
fn a_name_with_a_subject_of_its_own_is_new_and_a_slip_is_not() {
    let world = World::trusting();
    for note in [
        "Projects",
        "Meeting notes",
        "Python",
        "Health",
        "Writing",
        "Shopping",
        "Groceries",
    ] {
        world.put(&format!("{note}.md"), "x\n");
    }
    for name in [
        "my shopping list",
        "Shopping list",
        "Grocery",
        "Helth",
        "Pyhton",
        "Writting",
        "Grocaries",
    ] {
        act(&world, append(name)).refused("NotFound");
    }
    assert!(
        act(&world, append("Groceries.txt"))
            .refused("NotFound")
            .contains("\"Groceries.md\"")
    );
    for name in [
        "Project Beta",
        "Tuesday meeting",
        "Python decorators",
        "Wealth",
        "Waiting",
        "Groceries.csv",
    ] {
        assert_eq!(
            act(&world, append(name)).unwrap()["created"],
            true,
            "{name}"
        );
    }
}

#[test]
fn spaces_around_a_name_and_a_folders_letter_case_make_no_twin() {
    let world = World::trusting();
    world.put("Books/Dune.md", "x\n");
    assert_eq!(act(&world, append("Fresh ")).unwrap()["path"], "Fresh.md");
    assert_eq!(
        act(&world, append(" Dune ")).unwrap()["path"],
        "Books/Dune.md"
    );
    let moved = act(
        &world,
        on(&world, "move", "Fresh.md", json!({"destination": "books"})),
    )
    .unwrap();
    assert_eq!(moved["path"], "Books/Fresh.md");
}
