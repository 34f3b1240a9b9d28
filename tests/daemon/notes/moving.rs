use super::{act, on, relink, undo};
use crate::support::{Refused, World, column, json, with};

#[test]
fn each_link_is_rewritten_in_its_own_style_with_one_approval_and_one_undo() {
    let world = World::new(json!({}));
    let note = |bare: &str, path: &str| {
        let bare_url = bare.replace(' ', "%20");
        let url = path.replace(' ', "%20");
        format!(
            "\u{feff}---\r\nup: \"[[{bare}]]\" # why\r\n---\r\n\
             [t]({bare_url}.md#N) [[{path}]] [t](/{url}.md) ![[{bare}#^b]] [t](<../{path}.md>) \
             %% [[{bare}.md]] %%\n\n| a |\n|---|\n| [[{bare}\\|t]] |\n\n```\n[[Old Map]]\n```\n\
             `[[Old Map]]` <!-- [[Old Map]] -->"
        )
    };
    let canvas =
        |path: &str| format!("{{\n\t\"nodes\":[{{\"type\":\"file\",\"file\":\"{path}.md\"}}]\n}}");
    world.put("dir/Old Map.md", "[[#N]] [[Old Map#N]]");
    world.put("a/n.md", note("Old Map", "dir/Old Map"));
    world.put("b.canvas", canvas("dir/Old Map"));
    let before = world.snapshot();
    let assistant = world.connect();
    let call = relink(&world, "dir/Old Map.md", "maps/New Map.md");

    let request = assistant.ask(&call);
    let mut shown = column(&request["files"], "path");
    shown.sort_unstable();
    assert_eq!(shown, ["a/n.md", "b.canvas", "dir/Old Map.md"]);
    assert!(
        request["effects"]
            .as_array()
            .unwrap()
            .contains(&json!("note_edit"))
    );
    world.connect().answer(&request, "once").unwrap();
    let reply = assistant.act(call).unwrap();

    assert_eq!(world.text("a/n.md"), note("New Map", "maps/New Map"));
    assert_eq!(world.text("b.canvas"), canvas("maps/New Map"));
    assert_eq!(world.text("maps/New Map.md"), "[[#N]] [[New Map#N]]");
    assert_eq!([&reply["referrers"], &reply["updated"]], [2, 3]);
    assert_eq!(reply["revision"], world.revision("maps/New Map.md"));
    undo(&world, &reply);
    assert_eq!(world.snapshot(), before);
}

#[test]
fn a_move_without_its_links_counts_visible_referrers_and_leaves_them() {
    let world = World::trusting();
    world.put(".obsidian-agentignore", "private/");
    for path in ["N.md", "a.md", "b.md", "private/c.md", "memory/d.md"] {
        world.put(path, "[[N]] [[n|again]]");
    }
    world.put("x/N.md", "");
    world.put("other.md", "[[x/N]] `[[N]]`");
    let reply = act(
        &world,
        on(
            &world,
            "move",
            "N.md",
            json!({"destination": "M.md", "updateLinks": false}),
        ),
    )
    .unwrap();
    assert_eq!(reply["referrers"], 2);
    assert_eq!(
        [world.text("a.md"), world.text("M.md")],
        ["[[N]] [[n|again]]"; 2]
    );
}

#[test]
fn referrers_that_cannot_change_are_skipped_and_invisible_ones_unnamed() {
    let world = World::trusting();
    world.put(".obsidian-agentignore", "secret.md");
    world.put(".obsidian-agentprotected", "locked.md");
    for path in ["N.md", "open.md", "locked.md", "secret.md"] {
        world.put(path, "[[N]]");
    }
    let latin = world.put("latin.md", b"caf\xe9 [[N]]");
    let reply = act(&world, relink(&world, "N.md", "M.md")).unwrap();
    assert_eq!(reply["skipped"], json!(["latin.md", "locked.md"]));
    assert!(!reply.to_string().contains("secret"));
    assert_eq!(
        ["open.md", "locked.md", "secret.md"].map(|path| world.text(path)),
        ["[[M]]", "[[N]]", "[[N]]"]
    );
    assert_eq!(world.revision("latin.md"), latin);
}

#[test]
fn an_attachment_moves_and_a_newcomer_captures_no_link() {
    let world = World::trusting();
    world.put("in/new.png", b"\x89PNG\xff");
    world.put("old/pic.png", b"\x89PNG\xfe");
    world.put("mine.md", "![[new.png|300]] ![](in/new.png)");
    world.put("theirs.md", "![[pic.png]]");
    act(&world, relink(&world, "in/new.png", "pic.png")).unwrap();
    assert_eq!(world.text("mine.md"), "![[pic.png|300]] ![](pic.png)");
    assert_eq!(world.text("theirs.md"), "![[old/pic.png]]");
}

#[test]
fn a_folder_moves_its_visible_files() {
    let world = World::trusting();
    world.put(".obsidian-agentignore", "secret.md");
    world.put("v1.2/a.md", "[up](../top.md) [[v1.2/sub/b]] ![](sub/p.png)");
    world.put("top.md", "[[v1.2/a]] [[b]]");
    for path in ["v1.2/sub/b.md", "v1.2/sub/p.png", "v1.2/secret.md"] {
        world.put(path, "");
    }
    let before = world.snapshot();
    let call = relink(&world, "v1.2", "old/notes.md");
    assert!(
        act(&world, with(&call, json!({"updateLinks": false})))
            .refused("InvalidRequest")
            .contains("updateLinks")
    );
    act(&world, relink(&world, "v1.2", "v1.2/sub/in")).refused("InvalidRequest");
    world.put(".obsidian-agentprotected", "p.png");
    act(&world, call.clone()).refused("Forbidden");
    std::fs::remove_file(world.vault().join(".obsidian-agentprotected")).unwrap();

    let reply = act(&world, call).unwrap();
    assert_eq!(
        world.text("old/notes.md/a.md"),
        "[up](../../top.md) [[old/notes.md/sub/b]] ![](sub/p.png)"
    );
    assert_eq!(world.text("top.md"), "[[old/notes.md/a]] [[b]]");
    assert!(
        world.has("v1.2/secret.md")
            && !world.has("v1.2/sub")
            && !world.has("old/notes.md/secret.md")
    );
    undo(&world, &reply);
    assert_eq!(world.snapshot(), before);
}

#[test]
fn a_destination_is_a_free_path() {
    let world = World::trusting();
    for path in ["a.md", "b.md", "Work/w.md"] {
        world.put(path, format!("{path} [[a]]"));
    }
    let before = world.snapshot();
    let to = |destination| act(&world, relink(&world, "a.md", destination));
    to("b.md").refused("Exists");
    assert!(to("work/a.md").refused("Exists").contains("Work"));
    assert!(to("new/").refused("InvalidPath").contains("folder"));
    to("a#1.md").refused("InvalidPath");
    act(
        &world,
        with(&relink(&world, "a.md", "c.md"), json!({"revision": null})),
    )
    .refused("Conflict");
    assert_eq!(world.snapshot(), before);

    to("A.md").unwrap();
    assert_eq!(
        [world.text("A.md"), world.text("b.md")],
        ["a.md [[A]]", "b.md [[A]]"]
    );
}

#[test]
fn a_referrer_that_comes_or_changes_before_the_yes_is_a_conflict() {
    let world = World::new(json!({}));
    world.put("N.md", "");
    world.put("a.md", "[[N]]");
    let assistant = world.connect();
    let call = relink(&world, "N.md", "M.md");
    for path in ["a.md", "new.md"] {
        let request = assistant.ask(&call);
        world.put(path, "typed [[N]]");
        let before = world.snapshot();
        let _ = world.connect().answer(&request, "once");
        assistant.act(call.clone()).refused("Conflict");
        assert_eq!(world.snapshot(), before);
    }
}

#[test]
fn rewriting_links_needs_the_right_to_edit_those_notes() {
    let world = World::trusting();
    world.configure(json!({"obsidianMemoryEnabled": true}));
    world.put("work/N.md", "");
    world.put("memory/m.md", "[[N]]");
    let assistant = world.connect();
    let call = relink(&world, "work/N.md", "work/M.md");
    let run = assistant
        .act(json!({"action": "begin_run", "pathScope": ["work/**"]}))
        .unwrap();
    assistant
        .act(with(&call, json!({"run": run["run"]})))
        .refused("Forbidden");
    assert!(
        assistant.ask(&call)["effects"]
            .as_array()
            .unwrap()
            .contains(&json!("memory"))
    );
    assert!(world.has("work/N.md"));
}

#[test]
fn what_cannot_be_searched_for_links_is_named() {
    use std::os::unix::fs::PermissionsExt;
    let world = World::trusting();
    for path in ["a.md", "closed.md", "locked/b.md", "open.md"] {
        world.put(path, "[[a]]");
    }
    let set_mode = |mode| {
        for path in ["closed.md", "locked"] {
            std::fs::set_permissions(world.vault().join(path), PermissionsExt::from_mode(mode))
                .unwrap();
        }
    };
    set_mode(0);
    let moved = act(&world, relink(&world, "a.md", "z.md"));
    set_mode(0o700);
    assert_eq!(moved.unwrap()["skipped"], json!(["locked", "closed.md"]));
    assert_eq!(world.text("open.md"), "[[z]]");
}
