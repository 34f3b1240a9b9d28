//! What names a file, a folder, a heading or a tag follows it.

use super::*;

fn rows(world: &World, base: &str) -> usize {
    as_user(world, json!({"action": "base", "path": base})).unwrap()["rows"]
        .as_array()
        .unwrap()
        .len()
}

#[test]
fn a_move_keeps_links_unasked_and_the_tool_does_not_offer_the_choice() {
    let world = World::trusting();
    let files = [
        ("unquoted.md", "---\nimage: [[@]]\n---\n"),
        ("banner.md", "---\nbanner: \"@\"\n---\n"),
        ("html.md", "<img src=\"@\" width=\"3\">\n"),
        ("admonition.md", "```ad-note\n![[@]]\n```\n"),
    ];
    for (position, file) in files.into_iter().enumerate() {
        let picture = format!("pictures/{position}.png");
        world.put(&picture, b"\x89PNG");
        put_all(&world, &[file], &picture);
    }
    world.put("pictures/unused.png", b"\x89PNG");
    let check = as_user(&world, json!({"action": "check", "attachments": true})).unwrap();
    assert_eq!(column(&check["findings"], "path"), ["pictures/unused.png"]);

    let reply = as_user(&world, moving(&world, "pictures", "old scans")).unwrap();
    assert_eq!(
        (&reply["updated"], warnings(&reply)),
        (&json!(4), String::new())
    );
    for (position, file) in files.into_iter().enumerate() {
        assert_all(&world, &[file], &format!("old scans/{position}.png"));
    }
    let tool = world
        .connect()
        .call("Session.GetToolDefinition", &())
        .unwrap()
        .to_string();
    assert!(tool.contains("destination") && !tool.contains("updateLinks"));
}

#[test]
fn a_new_note_captures_no_link() {
    let world = World::trusting();
    world.put("Lists/Shopping.md", "");
    world.put("Home/a.md", "[[Shopping]]");
    world.put("b.md", "[[Shopping]]");
    let writing = |path| {
        as_user(
            &world,
            json!({"action": "write", "path": path, "content": "[[Shopping]]"}),
        )
        .unwrap()
    };
    assert_eq!(writing("Home/Shopping.md")["updated"], 2);
    let texts = ["Home/a.md", "b.md", "Home/Shopping.md"].map(|path| world.text(path));
    assert_eq!(
        texts,
        ["[[Lists/Shopping]]", "[[Lists/Shopping]]", "[[Shopping]]"]
    );
    assert!(
        writing("Some/far/place/Shopping.md")
            .get("updated")
            .is_none()
    );
}

#[test]
fn find_leaves_the_targets_of_links_unless_it_holds_their_brackets() {
    let world = World::trusting();
    world.put("Publish.md", "");
    let note = "@, [[Publish|@]], [@](Publish.md) https://example.org/Publish\n\n```\n[[@]]\n```\n";
    put_all(&world, &[("a.md", note)], "Publish");
    as_user(&world, replacing(&world, "a.md", "Publish", "Sites")).unwrap();
    assert_all(&world, &[("a.md", note)], "Sites");

    world.put("b.md", "See [[Publish]].");
    assert!(
        as_user(&world, replacing(&world, "b.md", "Publish", "Sites"))
            .refused("InvalidRequest")
            .contains("brackets")
    );
    as_user(
        &world,
        replacing(&world, "b.md", "[[Publish]]", "[[Sites]]"),
    )
    .unwrap();
    assert_eq!(world.text("b.md"), "See [[Sites]].");
}

#[test]
fn a_heading_that_an_edit_or_a_write_renames_takes_its_links_along() {
    let world = World::trusting();
    let files = [
        (
            "Trip.md",
            "[[#@]]\n## @\n- boots\n## Hotel\nharbour ^room\n",
        ),
        ("a.md", "![[Trip#@]]"),
    ];
    put_all(&world, &files, "Packing");
    let reply = as_user(
        &world,
        replacing(&world, "Trip.md", "## Packing", "## Luggage"),
    )
    .unwrap();
    assert_all(&world, &files, "Luggage");
    assert_eq!(
        (&reply["revision"], &reply["updated"]),
        (&json!(world.revision("Trip.md")), &json!(1))
    );

    let content = files[0].1.replace('@', "Bags");
    as_user(
        &world,
        on(&world, "write", "Trip.md", json!({"content": content})),
    )
    .unwrap();
    assert_all(&world, &files, "Bags");

    world.put(
        "b.md",
        "[[Trip#Hotel]] [[Trip#^room]] [[Trip#Bags]] [[Trip#Never]]",
    );
    let reply = as_user(
        &world,
        replacing(&world, "Trip.md", "## Hotel\nharbour ^room\n", ""),
    )
    .unwrap();
    assert_eq!(warnings(&reply), "2 links in 1 file will break.");
}

#[test]
fn a_view_of_a_base_takes_its_embeds_along() {
    let world = World::trusting();
    let files = [
        (
            "Books.base",
            "views:\n  - {type: table, name: All}\n  - {type: cards, name: @}\n",
        ),
        ("a.md", "![[Books.base#@]]"),
    ];
    put_all(&world, &files, "Best");
    as_user(&world, replacing(&world, "Books.base", "Best", "Top rated")).unwrap();
    assert_all(&world, &files, "Top rated");
    let reply = as_user(
        &world,
        replacing(
            &world,
            "Books.base",
            "  - {type: cards, name: Top rated}\n",
            "",
        ),
    )
    .unwrap();
    assert_eq!(warnings(&reply), "1 link in 1 file will break.");
}

#[test]
fn skipping_the_edit_of_a_heading_skips_its_links() {
    let world = World::new(json!({}));
    let files = [("Trip.md", "## @\nboots\n"), ("a.md", "[[Trip#@]]")];
    put_all(&world, &files, "Packing");
    let actions = [
        replacing(&world, "Trip.md", "Packing", "Bags"),
        json!({"action": "write", "path": "b.md", "content": ""}),
    ];
    let peer = world.connect();
    let request = peer.ask(&json!({"action": "batch", "actions": actions}));
    world
        .connect()
        .amend(&request, json!([{"path": "Trip.md", "skip": true}]))
        .unwrap();
    assert!(world.has("b.md"));
    assert_all(&world, &files, "Packing");
}

#[test]
fn a_tag_is_followed_into_bases_queries_cards_and_linked_headings() {
    let world = World::trusting();
    let files = [
        ("Plan.md", "## Ideas #@\n"),
        ("link.md", "[[Plan#Ideas @]]"),
        (
            "all.base",
            "filters: file.hasTag(\"@\")\nviews:\n  - type: table\n",
        ),
        ("query.md", "```dataview\nLIST FROM #@\n```\n"),
        (
            "board.canvas",
            r##"{"nodes":[{"id":"1","type":"text","text":"#@","x":0,"y":0,"width":9,"height":9}]}"##,
        ),
    ];
    put_all(&world, &files, "old");
    world.put(
        "doubt.base",
        "filters: file.tags.filter(value == \"#old\").length\n",
    );
    world.put("typed.md", "[[Plan#Ideas #old]]");
    let reply = as_user(
        &world,
        json!({"action": "rename_tag", "tag": "old", "to": "new"}),
    )
    .unwrap();
    assert_eq!(world.text("typed.md"), "[[Plan#Ideas new]]");
    assert_all(&world, &files, "new");
    assert_eq!(
        (&reply["updated"], rows(&world, "all.base")),
        (&json!(6), 1)
    );
    assert!(warnings(&reply).contains("doubt.base"), "{reply}");
}

#[test]
fn a_folder_is_followed_into_bases_and_queries() {
    let world = World::trusting();
    let files = [
        (
            "all.base",
            "filters: file.inFolder(\"@\")\nviews:\n  - type: table\n",
        ),
        (
            "query.md",
            "```dataview\nLIST FROM \"@\"\n```\n```tasks\npath includes @/\n```\n",
        ),
    ];
    put_all(&world, &files, "Books");
    world.put("Books/Dune.md", "");
    world.put("Books.md", "");
    as_user(&world, moving(&world, "Books.md", "Index.md")).unwrap();
    assert_all(&world, &files, "Books");
    assert_eq!(
        warnings(&as_user(&world, moving(&world, "Books", "Ann's shelf")).unwrap()),
        ""
    );
    assert_all(&world, &files, "Ann's shelf");
    assert_eq!(rows(&world, "all.base"), 1);
}

#[test]
fn what_the_settings_name_stays_where_it_is() {
    let world = World::trusting();
    world.put(
        ".obsidian/daily-notes.json",
        r#"{"folder": "Life/Daily", "template": "Forms/Day"}"#,
    );
    for path in ["Life/Daily/2031-02-03.md", "Forms/Day.md", "Forms/Other.md"] {
        world.put(path, "");
    }
    let before = world.snapshot();
    for path in ["Life/Daily", "Life", "Forms", "Forms/Day.md"] {
        assert!(
            as_user(&world, moving(&world, path, "Elsewhere"))
                .refused("InvalidRequest")
                .contains("Daily notes")
        );
    }
    assert_eq!(world.snapshot(), before);
    world.put(
        ".obsidian/community-plugins.json",
        r#"["obsidian-tasks-plugin"]"#,
    );
    world.put(
        ".obsidian/plugins/obsidian-tasks-plugin/data.json",
        r##"{"globalFilter": "#task"}"##,
    );
    as_user(
        &world,
        json!({"action": "rename_tag", "tag": "task", "to": "job"}),
    )
    .refused("InvalidRequest");
    as_user(&world, moving(&world, "Life/Daily/2031-02-03.md", "Forms")).unwrap();
    assert!(world.has("Forms/2031-02-03.md"));
}
