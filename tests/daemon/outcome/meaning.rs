//! Links, queries, properties and new text keep the meaning that they were given.

use super::*;

fn write(world: &World, path: &str, content: &str) -> Reply {
    as_user(world, on(world, "write", path, json!({"content": content})))
}

#[test]
fn links_follow_renumbered_headings_but_not_moved_text() {
    let world = World::trusting();
    let days = "## Day 1\nRome\n\n## Day 2\nPisa\n";
    let cases = [
        (
            "## Day 2\nRome\n\n## Day 3\nPisa\n",
            "[[M#Day 2]] [[M#Day 3]]",
        ),
        (
            "## Day 1\nBari\n\n## Day 2\nRome\n\n## Day 3\nPisa\n",
            "[[M#Day 2]] [[M#Day 3]]",
        ),
        (
            "## Day 2\nRome\n\n## Day 1\nPisa\n",
            "[[M#Day 2]] [[M#Day 1]]",
        ),
        (
            "## Day 1\nBari\n\n## Day 2\nRome\n",
            "[[M#Day 1]] [[M#Day 2]]",
        ),
        (
            "## Day 1\n### Morning\nRome\n\n## Day 2\n\n## Later\nPisa\n",
            "[[M#Day 1]] [[M#Day 2]]",
        ),
    ];
    for (new, links) in cases {
        world.put("M.md", days);
        world.put("a.md", "[[M#Day 1]] [[M#Day 2]]");
        write(&world, "M.md", new).unwrap();
        assert_eq!(world.text("a.md"), links, "{new}");
    }
    for sent in ["[[#Day 1]] [[#Day 2]]", "[[#Day 2]] [[#Day 3]]"] {
        world.put("M.md", format!("[[#Day 1]] [[#Day 2]]\n{days}"));
        write(&world, "M.md", &format!("{sent}\n{}", cases[0].0)).unwrap();
        assert!(
            world.text("M.md").starts_with("[[#Day 2]] [[#Day 3]]\n"),
            "{sent}"
        );
    }
}

#[test]
fn a_link_follows_a_heading_whose_tag_is_renamed() {
    let world = World::trusting();
    world.put("b.md", "## Plan #old\ntext\n");
    world.put("a.md", "[[b#Plan #old]]");
    as_user(
        &world,
        json!({"action": "rename_tag", "tag": "old", "to": "new"}),
    )
    .unwrap();
    assert_eq!(world.text("a.md"), "[[b#Plan new]]");
}

#[test]
fn find_leaves_the_folder_of_a_query_alone() {
    let world = World::trusting();
    let queries = "```dataview\nLIST FROM \"Trip\"\n```\n```tasks\npath includes Trip\n```\n";
    world.put("a.md", format!("Trip\n{queries}"));
    as_user(&world, replacing(&world, "a.md", "Trip", "Tour")).unwrap();
    assert_eq!(world.text("a.md"), format!("Tour\n{queries}"));
    assert!(
        as_user(&world, replacing(&world, "a.md", "Trip", "Tour"))
            .refused("InvalidRequest")
            .contains("query")
    );
    for find in ["\"Trip\"", "includes Trip"] {
        as_user(
            &world,
            replacing(&world, "a.md", find, &find.replace("Trip", "Tour")),
        )
        .unwrap();
    }
    assert!(!world.text("a.md").contains("Trip"));
}

#[test]
fn a_written_value_has_its_type() {
    let world = World::trusting();
    world.put(
        ".obsidian/types.json",
        json!({"types": {"due": "date"}}).to_string(),
    );
    let note = |yaml: &str| format!("---\n{yaml}\n---\ntext\n");
    let old = note("done: true\nrating: 3\ndue: soon");
    let refused = [
        (note("done: \"false\""), "done: false"),
        (note("rating: 8/10"), "a number"),
        (note("due: later"), "a date"),
        (note("tags: [science fiction]"), "science-fiction"),
        (note("tags: #a #b"), "comment"),
        (note("tags:\n  - #a"), "comment"),
        (format!("\n{}", note("a: b")), "first line"),
    ];
    world.put("a.md", &old);
    for (new, advice) in &refused {
        assert!(
            write(&world, "a.md", new)
                .refused("InvalidRequest")
                .contains(advice),
            "{new}"
        );
    }
    for (new, _) in &refused[2..] {
        write(&world, "new.md", new).refused("InvalidRequest");
        as_user(
            &world,
            json!({"action": "append", "path": "new.md", "content": new}),
        )
        .refused("InvalidRequest");
    }
    let accepted = [
        note("done: false\nrating:\ndue: soon\ntags:\n  - \naliases: x"),
        note("due: 2031-02-03T09:30\ntags: a, b # why"),
        note("due: {{date}}\nrating: \"<% x %>\""),
        "---\nrating: good\n---\nAnother note\n".to_owned(),
    ];
    for new in accepted {
        world.put("a.md", &old);
        write(&world, "a.md", &new).unwrap();
        assert_eq!(world.text("a.md"), new);
    }
    let setting = |tags| {
        as_user(
            &world,
            on(
                &world,
                "set_properties",
                "a.md",
                json!({"set": {"tags": tags}}),
            ),
        )
    };
    assert!(
        setting("science fiction")
            .refused("InvalidRequest")
            .contains("science-fiction")
    );
    setting("#a #b").unwrap();
    assert!(world.text("a.md").contains("  - a\n  - b\n"));
}

#[test]
fn a_base_takes_no_appended_key_and_is_not_emptied() {
    let world = World::trusting();
    world.put("a.base", "views:\n  - type: table\n    name: All\n");
    world.put("a.canvas", r#"{"nodes":[]}"#);
    as_user(
        &world,
        json!({"action": "append", "path": "a.base", "content": "Note: milk"}),
    )
    .refused("InvalidRequest");
    write(&world, "a.base", "").refused("InvalidRequest");
    write(&world, "a.canvas", "\n").refused("InvalidRequest");
}

#[test]
fn appended_text_doubles_no_heading_and_splits_no_cell() {
    let world = World::trusting();
    let log = "## 📝 Log\n- a\n\n## End\n";
    let logged = "## 📝 Log\n- a\n- b\n\n## End\n";
    let cases = [
        (log, Some("Log"), "## Log\n- b", logged),
        (log, None, "## Log\n\n- b", logged),
        (
            "# A\n## Log\n# B\n",
            None,
            "## Log\n",
            "# A\n## Log\n# B\n## Log\n",
        ),
        (
            "|a|b|\n|-|-|\n",
            None,
            "| 3 | [[N|x]] [[N\\|y]] |",
            "|a|b|\n|-|-|\n| 3 | [[N\\|x]] [[N\\|y]] |\n",
        ),
    ];
    for (old, heading, content, new) in cases {
        world.put("a.md", old);
        as_user(
            &world,
            json!({"action": "append", "path": "a.md", "heading": heading, "content": content}),
        )
        .unwrap();
        assert_eq!(world.text("a.md"), new);
    }
    let daily = |heading, content| {
        as_user(
            &world,
            json!({
                "action": "daily",
                "date": "2031-02-03",
                "heading": heading,
                "content": content
            }),
        )
    };
    daily("📝 Log", "## 📝 Log\n- a").unwrap();
    daily("Log", "## Log\n- b").unwrap();
    assert!(
        daily("🗒️ Log", "- c")
            .refused("InvalidRequest")
            .contains("📝 Log")
    );
    assert_eq!(
        world.text("2031-02-03.md").trim_end(),
        "## 📝 Log\n- a\n- b"
    );
}
