//! What a move or a delete does about the files that point there: it rewrites them, or it says so.

use super::{act, on, relink, undo, warnings};
use crate::support::{World, json};

#[test]
fn a_move_rewrites_the_links_in_bases_and_queries() {
    let world = World::trusting();
    let files = [
        (
            "all.base",
            "filters:\n  and:\n    - categories.contains(link(\"@\"))\n",
        ),
        ("block.md", "```base\nfilters: 'file.hasLink(\"@\")'\n```\n"),
        (
            "dataview.md",
            "> ```dataview\n> LIST FROM [[@]] WHERE up = link(\"@\")\n> ```\n\n`= [[@]].year`\n",
        ),
        (
            "script.md",
            "```dataviewjs\ndv.pages(\"[[@]]\"); dv.page('@')\n```\n\n```\n[[Movies]]\n```\n",
        ),
    ];
    world.put("Movies.md", "");
    files
        .iter()
        .for_each(|(path, text)| drop(world.put(path, text.replace('@', "Movies"))));
    let before = world.snapshot();
    let reply = act(&world, relink(&world, "Movies.md", "Films.md")).unwrap();
    assert_eq!(
        (&reply["updated"], warnings(&reply)),
        (&json!(4), String::new())
    );
    files
        .iter()
        .for_each(|(path, text)| assert_eq!(world.text(path), text.replace('@', "Films")));
    undo(&world, &reply);
    assert_eq!(world.snapshot(), before);
}

#[test]
fn a_name_in_a_query_that_is_not_rewritten_is_warned_of() {
    let world = World::trusting();
    world.put("Media/Old/Movies.md", "");
    world.put("name.base", "filters: file.name != \"Movies\"\n");
    world.put("Some/other/place/Movies.md", "");
    world.put("folder.base", "filters: shelf == \"Media/Old\"\n");
    let named = |path, destination| {
        let warnings = warnings(&act(&world, relink(&world, path, destination)).unwrap());
        ["name.base", "folder.base"].map(|file| warnings.contains(file))
    };
    assert_eq!(named("Media", "Screen"), [false, true]);
    assert_eq!(named("Screen/Old/Movies.md", "Films.md"), [true, false]);
    world.put("name.base", "filters: file.name != \"Films\"\n");
    assert_eq!(named("Films.md", "Cinema.md"), [false, false]);
    assert_eq!(
        world.text("name.base"),
        "filters: file.name != \"Cinema\"\n"
    );
}

#[test]
fn a_referrer_in_utf16_is_skipped_and_a_large_one_is_rewritten() {
    let world = World::trusting();
    world.put("Café.md", "");
    let units = |text: &str| text.encode_utf16().collect::<Vec<_>>().into_iter();
    world.put(
        "little.md",
        Vec::from_iter(units("\u{feff}[[Café]]").flat_map(u16::to_le_bytes)),
    );
    world.put(
        "big.md",
        Vec::from_iter(units("\u{feff}[[Café]]").flat_map(u16::to_be_bytes)),
    );
    world.put(
        "unmarked.md",
        Vec::from_iter(units("[[Café]]").flat_map(u16::to_le_bytes)),
    );
    world.put(
        "unrelated.md",
        Vec::from_iter(units("\u{feff}[[Tea]]").flat_map(u16::to_le_bytes)),
    );
    let log = format!(
        "```\n{}```\n",
        format!("{} #code\n\n", "x".repeat(1_000)).repeat(2_300)
    );
    world.put("log.md", format!("{log}[[Café]]\n"));
    let reply = act(&world, relink(&world, "Café.md", "Bar.md")).unwrap();
    assert_eq!(
        reply["skipped"],
        json!(["big.md", "little.md", "unmarked.md"])
    );
    assert!(world.text("log.md").ends_with("```\n[[Bar]]\n"));
}

#[test]
fn a_move_or_delete_says_how_many_links_will_break() {
    let world = World::trusting();
    world.put(".obsidian-agentignore", "secret.md");
    world.put("a.md", "[[N]] [[dir/N#H]]");
    world.put("b.md", "![[N]]");
    world.put("secret.md", "[[N]]");
    let warned = |action, fields| {
        world.put("dir/N.md", "[[#H]] [[N]]");
        let reply = act(&world, on(&world, action, "dir/N.md", fields)).unwrap();
        undo(&world, &reply);
        warnings(&reply)
    };
    assert!(warned("delete", json!({})).starts_with("3 links in 2 files will break"));
    assert!(
        warned("move", json!({"destination": "M.md", "updateLinks": false}))
            .starts_with("4 links in 3 files will break")
    );
    assert!(
        warned("move", json!({"destination": "N.md", "updateLinks": false}))
            .starts_with("1 link in 1 file will break")
    );
    assert_eq!(warned("move", json!({"destination": "M.md"})), "");
    assert_eq!(
        warnings(&act(&world, on(&world, "delete", "b.md", json!({}))).unwrap()),
        ""
    );

    world.configure(json!({"obsidianAutoApprove": false}));
    let request = world
        .connect()
        .ask(&on(&world, "delete", "dir/N.md", json!({})));
    assert!(
        warnings(&request).starts_with("2 links in 1 file will break"),
        "{request}"
    );
}
