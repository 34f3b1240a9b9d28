//! Splitting and merging notes, and renaming a property.

use super::*;

fn world_with(files: &[(&str, &str)]) -> World {
    let world = World::new(json!({}));
    for (path, text) in files {
        world.put(path, text);
    }
    world
}

fn split(path: &str, heading: &str, destination: &str) -> Value {
    json!({"action": "move", "path": path, "heading": heading, "destination": destination})
}

fn merge(path: &str, destination: &str) -> Value {
    json!({"action": "move", "path": path, "destination": destination, "merge": true})
}

fn rename(path: &str, names: Value) -> Value {
    json!({"action": "set_properties", "path": path, "rename": names})
}

/// Has the user allow the call, checks the files, and takes the change back. Gives the request.
#[track_caller]
fn assert_makes(world: &World, call: &Value, expected: &[(&str, &str)]) -> Value {
    let before = world.snapshot();
    let peer = world.connect();
    let user = world.connect();
    let request = peer.ask(call);
    user.answer(&request, "once").unwrap();
    let reply = peer.act(call.clone()).unwrap();
    for (path, text) in expected {
        assert_eq!(world.text(path), *text, "{path}");
    }
    if let Some(path) = reply["path"].as_str() {
        assert_eq!(reply["revision"], world.revision(path));
    }
    as_user(world, json!({"action": "undo", "run": reply["run"]})).unwrap();
    assert_eq!(world.snapshot(), before);
    request
}

fn card(file: &str, subpath: &str) -> String {
    json!({"nodes": [{
        "id": "a", "type": "file", "file": file, "subpath": subpath,
        "x": 0, "y": 0, "width": 9, "height": 9
    }]})
    .to_string()
}

#[test]
fn a_split_takes_links_blocks_and_definitions_along() {
    let trip = "# Trip\n\nSee [[#Packing]] and [[#^tent]].[^both]\n\
        ## Packing\n\nA tent[^1] from [the shop][shop].[^both] ^tent\n\n\
        ### Food\n\n![map](../pics/map.png) [[#Route]] [[#Food]]\n\n\
        ## Route\n\nNorth.\n\n[^1]: See [list](./List.md).\n[^both]: Twice.\n\n\
        [shop]: https://example.org\n";
    let links = "[[Trip]] [[Trip#Route]] [[Trip#Trip#Packing|pack]] ![[Trip#^tent]] \
        [f](trips/Trip.md#Food)";
    let world = world_with(&[
        ("trips/Trip.md", trip),
        ("trips/List.md", ""),
        ("pics/map.png", ""),
        ("a.md", links),
        ("b.canvas", &card("trips/Trip.md", "#Packing")),
    ]);
    let rest = "# Trip\n\nSee [[Gear#Packing]] and [[Gear#^tent]].[^both]\n\n[[Gear]]\n\n\
        ## Route\n\nNorth.\n\n[^both]: Twice.\n";
    let gear = "## Packing\n\nA tent[^1] from [the shop][shop].[^both] ^tent\n\n\
        ### Food\n\n![map](../../pics/map.png) [[Trip#Route]] [[#Food]]\n\n\
        [^1]: See [list](../../trips/List.md).\n[^both]: Twice.\n\n[shop]: https://example.org\n";
    let followed = "[[Trip]] [[Trip#Route]] [[Gear#Packing|pack]] ![[Gear#^tent]] \
        [f](x/y/Gear.md#Food)";
    let request = assert_makes(
        &world,
        &split("trips/Trip.md", "Packing", "x/y/Gear"),
        &[
            ("trips/Trip.md", rest),
            ("x/y/Gear.md", gear),
            ("a.md", followed),
            ("b.canvas", &card("x/y/Gear.md", "#Packing")),
        ],
    );
    let summary = "Split \"Packing\" from Trip into Gear, and update links in 2 files";
    assert_eq!(request["summary"], summary);
    assert_eq!(warnings(&request), "");
}

#[test]
fn a_split_keeps_line_ends_twins_and_namesakes_apart() {
    let text = "\u{feff}# A\r\n## Notes\r\none [[Map]]\r\n\r\n[^n]: Kept.\r\n\r\n\
        # B\r\n## Notes\r\ntwo[^n]";
    let world = world_with(&[
        ("n.md", text),
        ("old/Map.md", ""),
        ("a.md", "[[n#Notes]] [[n#B#Notes]] [[Map]]"),
    ]);
    let rest = "\u{feff}[[Map]]\r\n\r\n[^n]: Kept.\r\n\r\n# B\r\n## Notes\r\ntwo[^n]";
    assert_makes(
        &world,
        &split("n.md", "A", "Map.md"),
        &[
            ("n.md", rest),
            ("Map.md", "# A\r\n## Notes\r\none [[old/Map]]\r\n"),
            ("a.md", "[[Map#Notes]] [[n#B#Notes]] [[old/Map]]"),
        ],
    );
}

#[test]
fn a_merge_joins_lists_and_keeps_twins_apart() {
    let source = "---\ntags: [b, A]\nversion: 1.10\nup: \"[[Ann]]\"\nrating: 7\n---\n\
        ## Notes\n\nNew[^1] [site] ![p](../p.png) ^id\n\n[[#Notes]]\n\n\
        [^1]: Second.\n\n[site]: https://b.example\n";
    let destination = "---\ntags: [a]\nrating: 7\n---\n## Notes\n\nOld[^1] [site] ^id\n\n\
        ![[Anne]]\n\n[^1]: First.\n\n[site]: https://a.example\n";
    let world = world_with(&[
        ("in/Anne.md", source),
        ("Ann.md", destination),
        ("p.png", ""),
        (
            "a.md",
            "[[Anne|her]] [[Anne#Notes]] ![[Anne#^id]] [[Ann#Notes]] [[Ann#^id]]",
        ),
        (
            "b.base",
            "filters: file.hasLink(\"Anne\") || file.path == \"in/Anne.md\"\n",
        ),
    ]);
    let merged = "---\ntags: [a, b]\nrating: 7\nversion: 1.10\nup: \"[[Ann]]\"\n---\n\
        ## Notes\n\nOld[^1] [site] ^id\n\n[[Ann]]\n\n\
        # Anne\n\n## Notes\n\nNew[^2] [site][site-2] ![p](./p.png) ^id-2\n\n[[#Anne#Notes]]\n\n\
        [^2]: Second.\n\n[site-2]: https://b.example\n\n[^1]: First.\n\n[site]: https://a.example\n";
    let request = assert_makes(
        &world,
        &merge("in/Anne.md", "Ann.md"),
        &[
            ("Ann.md", merged),
            (
                "a.md",
                "[[Ann|her]] [[Ann#Anne#Notes]] ![[Ann#^id-2]] [[Ann#Notes]] [[Ann#^id]]",
            ),
            (
                "b.base",
                "filters: file.hasLink(\"Ann\") || file.path == \"Ann.md\"\n",
            ),
        ],
    );
    assert_eq!(
        request["summary"],
        "Merge Anne into Ann, and update links in 2 files"
    );
    assert_eq!(warnings(&request), "");

    as_user(&world, merge("in/Anne.md", "Ann.md")).unwrap();
    let trash = as_user(&world, json!({"action": "trash"})).unwrap();
    assert_eq!(column(&trash["entries"], "path"), ["in/Anne.md"]);
}

#[test]
fn what_cannot_be_done_whole_is_refused() {
    let world = world_with(&[
        (
            "a.md",
            "---\nstatus: open\nowner: Ann\nsame: 1\n---\n# H\ntext\n",
        ),
        ("b.md", "---\nStatus: done\nowner: Bo\nsame: 1\n---\n"),
        ("open.md", "```\ncode\n"),
        ("p.png", ""),
    ]);
    let before = world.snapshot();
    let differing = as_user(&world, merge("a.md", "b.md")).refused("InvalidRequest");
    assert!(
        differing.contains(r#""status" ("open" and "done"), "owner" ("Ann" and "Bo")."#),
        "{differing}"
    );
    for (call, error) in [
        (merge("a.md", "open.md"), "InvalidRequest"),
        (merge("a.md", "a.md"), "InvalidRequest"),
        (merge("a.md", "p.png"), "InvalidRequest"),
        (merge("a.md", "none.md"), "NotFound"),
        (split("a.md", "H", "b.md"), "Exists"),
        (split("a.md", "H", "c.canvas"), "InvalidRequest"),
        (
            with(&split("a.md", "H", "b.md"), json!({"merge": true})),
            "InvalidRequest",
        ),
        (
            with(&split("a.md", "H", "c.md"), json!({"revision": sha256("")})),
            "Conflict",
        ),
        (rename("a.md", json!({"status": "owner"})), "InvalidRequest"),
        (rename("a.md", json!({"status": 7})), "InvalidRequest"),
        (rename("a.md", json!({})), "InvalidRequest"),
    ] {
        as_user(&world, call).refused(error);
    }
    assert!(as_user(&world, split("a.md", "Gone", "c.md")).is_err());
    assert_eq!(world.snapshot(), before);
}

#[test]
fn skipping_one_of_the_two_notes_skips_all() {
    let world = world_with(&[("a.md", "x\n# H\ntext\n"), ("b.md", "[[a#H]]")]);
    let before = world.snapshot();
    let peer = world.connect();
    for skipped in ["a.md", "c.md"] {
        let call = split("a.md", "H", "c.md");
        let request = peer.ask(&call);
        let files = json!([{"path": skipped, "skip": true}]);
        world.connect().amend(&request, files).unwrap();
        assert!(peer.act(call).is_err());
        assert_eq!(world.snapshot(), before);
    }
}

#[test]
fn restricted_text_stays_restricted_and_hidden_links_go_untold() {
    let world = world_with(&[
        ("Health.md", "# H\nsecret\n"),
        ("Health too.md", ""),
        ("a.md", "x\n# H\ntext\n"),
        ("Old/b.md", "[[a#H]]"),
        ("p.md", "#private [[a#H]]"),
        ("kept.md", "# H\n"),
        (".obsidian/app.json", r#"{"userIgnoreFilters": ["Old/"]}"#),
    ]);
    as_user(
        &world,
        json!({"action": "set_rule", "path": "kept.md", "protected": true}),
    )
    .unwrap();
    assistant(&world, json!({"see": ["*", "!Health*"]}));
    let peer = world.connect();
    for call in [
        split("Health.md", "H", "c.md"),
        merge("Health.md", "a.md"),
        split("kept.md", "H", "c.md"),
        merge("kept.md", "a.md"),
    ] {
        peer.act(call).refused("Forbidden");
    }
    as_user(&world, merge("Health.md", "Health too.md")).unwrap();

    let call = split("a.md", "H", "c.md");
    let request = peer.ask(&call);
    assert!(warnings(&request).contains("1 link in 1 file that the assistant can't see"));
    world.connect().answer(&request, "once").unwrap();
    let reply = peer.act(call).unwrap();
    assert_eq!(warnings(&reply), "");
    assert_eq!(reply["updated"], 0);
    assert_eq!(reply["referrers"], 0);
    assert_eq!(world.text("Old/b.md"), "[[c#H]]");
    assert_eq!(world.text("p.md"), "#private [[a#H]]");
}

const BASE: &str = "filters:\n  and:\n    - @ != \"status\"\n    - file.hasProperty(\"@\")\n\
    formulas:\n  status: 'note.@.lower() + note[\"@\"] + formula.status'\n\
    properties:\n  note.@:\n    displayName: status\n\
    views:\n  - type: table\n    name: status\n    order: [file.name, @, formula.status]\n    \
    groupBy: {property: @, direction: ASC}\n    sort:\n      - property: note.@\n    \
    summaries:\n      @: Unique\n";
const QUERIES: &str = "status `= this.@`\n\n```dataview\nTABLE @ AS status, file.name\n\
    FROM #status WHERE @ = \"status\"\n```\n\n```query\n[@:open] status\n```\n\n\
    ```base\nfilters: @ == 1\n```\n";

#[test]
fn queries_follow_a_property_once_no_visible_note_keeps_its_name() {
    let note = "---\r\ntitle: x\r\n@:   open # why\r\nlast: 1\r\n---\r\nstatus";
    let files = [("b.md", note), ("Books.base", BASE), ("q.md", QUERIES)];
    let world = world_with(&[
        ("a.md", "---\nStatus: [x]\n---\n"),
        ("p.md", "---\nstatus: x\nprivate: true\n---\n"),
        (
            "js.md",
            "```dataviewjs\ndv.pages().map(p => p.status)\n```\n",
        ),
    ]);
    put_all(&world, &files, "status");
    as_user(&world, rename("a.md", json!({"status": "state"}))).unwrap();
    assert_eq!(world.text("a.md"), "---\nstate: [x]\n---\n");
    assert_all(&world, &files, "status");

    let renamed = files.map(|(path, text)| (path, text.replace('@', "state")));
    let renamed = Vec::from_iter(renamed.iter().map(|(path, text)| (*path, text.as_str())));
    let request = assert_makes(
        &world,
        &rename("b.md", json!({"status": "state"})),
        &renamed,
    );
    let summary = "Rename the property \"status\" to \"state\" in 3 files";
    assert_eq!(request["summary"], summary);
    assert!(warnings(&request).contains("\"status\" in \"js.md\""));
}

#[test]
fn a_name_with_a_space_is_spelled_as_each_query_needs() {
    let world = world_with(&[
        ("a.md", "---\ndue: 1\nx: 2\ny: 3\n---\n`= this.due`\n"),
        (
            "b.base",
            "filters: due > 0 && note.due < 9\nviews:\n  - type: table\n    order: [due]\n",
        ),
    ]);
    as_user(
        &world,
        rename("a.md", json!({"due": "due on", "x": "y", "y": "x"})),
    )
    .unwrap();
    assert_eq!(
        world.text("a.md"),
        "---\ndue on: 1\n\"y\": 2\nx: 3\n---\n`= this[\"due on\"]`\n"
    );
    assert_eq!(
        world.text("b.base"),
        "filters: note[\"due on\"] > 0 && note[\"due on\"] < 9\n\
         views:\n  - type: table\n    order: [due on]\n"
    );
}

#[test]
fn the_request_for_a_delete_counts_the_notes_that_hold_an_attachments_name() {
    let world = world_with(&[
        ("a b.png", ""),
        ("Old/b.md", "`url(a%20b.png)`"),
        ("p.md", "#private see a b.png"),
        (".obsidian/app.json", r#"{"userIgnoreFilters": ["Old/"]}"#),
    ]);
    let peer = world.connect();
    let call = on(&world, "delete", "a b.png", json!({}));
    let request = peer.ask(&call);
    assert!(warnings(&request).contains("without a link in 2 files"));
    world.connect().answer(&request, "once").unwrap();
    assert_eq!(warnings(&peer.act(call).unwrap()), "");
}

#[test]
fn a_batch_counts_only_the_broken_links_that_it_leaves() {
    let world = world_with(&[("a.md", ""), ("b.md", "x [[a]]"), ("c.md", "[[a]]")]);
    let deleting = |path| on(&world, "delete", path, json!({}));
    let batch = |actions: Value| {
        let reply = as_user(&world, json!({"action": "batch", "actions": actions})).unwrap();
        as_user(&world, json!({"action": "undo", "run": reply["run"]})).unwrap();
        warnings(&reply["results"][0])
    };
    let unlinking = replacing(&world, "b.md", " [[a]]", "");
    let one_left = batch(json!([deleting("a.md"), unlinking]));
    assert_eq!(one_left, "1 link in 1 file will break.");
    assert_eq!(
        batch(json!([deleting("a.md"), unlinking, deleting("c.md")])),
        ""
    );
}

#[test]
fn a_rename_by_query_takes_a_base_along_only_with_the_last_note() {
    let base = "filters: @ > 1\ndisplay:\n  note.@: Stars\n";
    let note = "---\n@: 7\n---\n";
    let world = world_with(&[("in/other.md", "no properties")]);
    let files = [
        ("in/a.md", note),
        ("in/b.md", note),
        ("c.md", note),
        ("d.base", base),
    ];
    put_all(&world, &files, "rating");
    let call =
        json!({"action": "set_properties", "query": "-nothing", "rename": {"rating": "stars"}});
    let reply = as_user(&world, with(&call, json!({"path": "in"}))).unwrap();
    assert_eq!(reply["changed"], 2);
    assert_all(&world, &files[..2], "stars");
    assert_all(&world, &files[2..], "rating");
    as_user(&world, call).unwrap();
    assert_all(&world, &files, "stars");
}

#[test]
fn a_copy_is_merged_without_its_text() {
    let world = world_with(&[
        ("a.md", "---\ntags: [a]\n---\n# H\ntext ^id\n"),
        ("a 1.md", "---\ntags: [b]\n---\n# H\r\ntext ^id"),
        ("b.md", "[[a 1#H]] [[a 1#^id]]"),
    ]);
    let merged = "---\ntags: [a, b]\n---\n# H\ntext ^id\n";
    let expected = [("a.md", merged), ("b.md", "[[a#H]] [[a#^id]]")];
    let request = assert_makes(&world, &merge("a 1.md", "a.md"), &expected);
    assert_eq!(warnings(&request), "");
}

#[test]
fn a_split_into_a_note_that_exists_gives_the_call_that_does_it() {
    let world = world_with(&[
        ("a.md", "x\n# H\ntext\n"),
        ("b.md", "own\n"),
        ("c.md", "[[a#H]]"),
    ]);
    let refusal = as_user(&world, split("a.md", "H", "b.md")).refused("Exists");
    let batch = serde_json::from_str(&refusal[refusal.find('{').unwrap()..]).unwrap();
    as_user(&world, batch).unwrap();
    assert_eq!(world.text("a.md"), "x\n\n[[b]]\n");
    assert_eq!(world.text("b.md"), "own\n\n# H\ntext\n");
    assert_eq!(world.text("c.md"), "[[b#H]]");
}

#[test]
fn a_task_note_keeps_the_names_that_its_plugin_needs() {
    let world = world_with(&[
        (".obsidian/community-plugins.json", r#"["tasknotes"]"#),
        ("task.md", "---\ntags: [task]\nstatus: done\n---\n"),
        ("book.md", "---\nstatus: read\n---\n"),
    ]);
    let names = json!({"status": "state"});
    let refusal = as_user(&world, rename("task.md", names.clone())).refused("InvalidRequest");
    assert!(refusal.contains("TaskNotes"), "{refusal}");
    as_user(&world, rename("book.md", names)).unwrap();
}
