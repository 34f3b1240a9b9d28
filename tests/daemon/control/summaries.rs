//! What a request and a run say of a change.

use super::*;

fn numbered(lines: usize) -> String {
    (0..lines)
        .map(|line| format!("Piece of advice number {line}.\n"))
        .collect()
}

fn write(world: &World, path: &str, content: &str) -> Value {
    let revision = world.has(path).then(|| world.revision(path));
    json!({"action": "write", "path": path, "content": content, "revision": revision})
}

fn delete(world: &World, path: &str) -> Value {
    json!({"action": "delete", "path": path, "revision": world.revision(path)})
}

fn newest_title(user: &Peer) -> Value {
    user.control(json!({"action": "runs"})).unwrap()["runs"][0]["title"].clone()
}

/// Allows the call, and checks that its request and its run both read as `summary`.
#[track_caller]
fn reads_as(world: &World, call: Value, summary: &str) -> Value {
    let assistant = world.connect();
    let user = world.connect();
    let request = assistant.ask(&call);
    assert_eq!(request["summary"], summary);
    for count in ["added", "removed"] {
        let files = request["files"].as_array().unwrap();
        let in_files: u64 = files.iter().map(|file| file[count].as_u64().unwrap()).sum();
        assert_eq!(user.requests()[0][count], in_files, "{count} of {summary}");
    }
    user.answer(&request, "once").unwrap();
    assert_eq!(newest_title(&user), summary);
    request
}

#[test]
fn an_edit_says_its_intent_and_its_size() {
    let world = World::new(json!({}));
    let long_line = |word: &str| format!("{}{word} and so on\n", "many words ".repeat(20));
    let cases = [
        (
            "- milk\n",
            "- milk\n- oat milk\n",
            "Add \"oat milk\" to Note",
            true,
        ),
        ("a\n", "a\n\nb\nc\n", "Add 3 lines to Note", true),
        (
            "- tea\n- [ ] eggs\n",
            "- tea\n",
            "Remove \"eggs\" from Note",
            true,
        ),
        (
            "- [ ] pay\n",
            "- [x] pay ✅ 2031-01-02\n",
            "Tick \"pay\" in Note",
            true,
        ),
        (
            "- tea\n",
            "- green tea\n",
            "Change \"tea\" to \"green tea\" in Note",
            true,
        ),
        (
            &long_line("old"),
            &long_line("new"),
            "Change \"old\" to \"new\" in Note",
            true,
        ),
        ("a\nb\nc\n", "c\n", "Remove 2 of 3 lines from Note", true),
        (&long_line("old"), "", "Remove 1 of 1 line from Note", false),
        (
            &numbered(81),
            &numbered(3),
            "Remove 78 of 81 lines from Note",
            false,
        ),
        (
            &numbered(81),
            "x\ny\n",
            "Remove 81 of 81 lines from Note, and add 2 lines",
            false,
        ),
        (
            &numbered(9),
            &numbered(9).to_uppercase(),
            "Rewrite 9 of 9 lines in Note",
            false,
        ),
    ];
    for (before, after, summary, tells_all_removed) in cases {
        world.put("Home/Note.md", before);
        let request = reads_as(&world, write(&world, "Home/Note.md", after), summary);
        assert_eq!(
            request["meaning"]["tellsAllRemoved"], tells_all_removed,
            "{summary}"
        );
    }
}

#[test]
fn an_append_is_only_an_addition_however_the_note_was_saved() {
    let world = World::new(json!({}));
    for before in ["- tea", "- jam\r\n- tea", "\u{feff}- tea"] {
        world.put("Shopping.md", before);
        let call = json!({"action": "append", "path": "Shopping.md", "content": "- oat milk"});
        let request = reads_as(&world, call, "Add \"oat milk\" to Shopping");
        assert_eq!([&request["added"], &request["removed"]], [1, 0]);
        let diff = request["files"][0]["diff"].as_str().unwrap();
        assert!(
            !diff.lines().skip(2).any(|line| line.starts_with('-')),
            "{diff}"
        );
    }
}

#[test]
fn a_rename_says_what_gets_the_new_name() {
    let world = World::new(json!({}));
    world.put("Essay.md", "## Start\n");
    for number in 0..30 {
        let link = if number < 7 { "[[Essay#Start]]" } else { "" };
        let tag = ["#todo/home", "#Todo", "---\ntags: [todo]\n---"][number % 3];
        world.put(&format!("Notes/{number}.md"), format!("{tag}\n{link}\n"));
    }
    let tag = json!({"action": "rename_tag", "tag": "todo", "to": "next"});
    reads_as(&world, tag, "Rename #todo to #next in 30 notes");
    let note = moving(&world, "Essay.md", "Paper.md");
    reads_as(
        &world,
        note,
        "Rename Essay to Paper, and update links in 7 notes",
    );
    let heading = json!({"action": "rename_heading", "path": "Paper.md", "heading": "Start",
        "to": "Opening", "revision": world.revision("Paper.md")});
    reads_as(
        &world,
        heading,
        "Rename the heading \"Start\" to \"Opening\" in Paper, and update links in 7 notes",
    );
    reads_as(
        &world,
        moving(&world, "Paper.md", "Done/Paper.md"),
        "Move Paper to Done",
    );
    let folder = json!({"action": "move", "path": "Notes", "destination": "Slips"});
    reads_as(
        &world,
        folder,
        "Rename the folder Notes to Slips, with 30 notes",
    );
}

#[test]
fn the_most_harmful_part_comes_first_and_hides_behind_no_other() {
    let world = World::new(json!({}));
    for path in ["a.md", "b.md", "c.md", "Advice.md"] {
        world.put(path, numbered(81));
    }
    let mut actions = vec![write(&world, "Summary.md", "All in one.\n")];
    actions.extend(["a.md", "b.md", "c.md"].map(|path| delete(&world, path)));
    let batch = json!({"action": "batch", "actions": actions});
    let request = reads_as(&world, batch, "Delete 3 notes, and create Summary");
    assert_eq!(request["meaning"]["tellsAllRemoved"], false);

    world.put("Tagged.md", "#todo\n");
    world.put("Advice.md", format!("#todo\n{}", numbered(80)));
    let erase = write(&world, "Advice.md", "#todo\n");
    let rename = json!({"action": "rename_tag", "tag": "todo", "to": "next"});
    let request = world
        .connect()
        .ask(&json!({"action": "batch", "actions": [erase, rename]}));
    assert_eq!(
        request["summary"],
        "Remove 81 of 81 lines from Advice, add 1 line, and rename #todo to #next in Tagged"
    );
}

#[test]
fn an_undo_names_the_change_that_it_takes_back() {
    let world = World::new(json!({}));
    let user = world.connect();
    world.put("Old.md", "text\n");
    let calls = [
        (write(&world, "New.md", "text\n"), "Create New"),
        (delete(&world, "Old.md"), "Delete Old"),
        (append("Old.md"), "Add \"x\" to Old"),
        (
            json!({"action": "mkdir", "path": "Box"}),
            "Make the folder Box",
        ),
    ];
    for (call, summary) in calls {
        let done = user.control(call).unwrap();
        assert_eq!(newest_title(&user), summary);
        user.control(undo(&done)).unwrap();
        assert_eq!(newest_title(&user), format!("Undo: {summary}"));
    }
}

#[test]
fn a_change_of_another_vault_or_of_none_is_not_undone() {
    let world = World::new(json!({}));
    let user = world.connect();
    user.control(write(&world, "a.md", "text")).unwrap();
    let change = user.control(json!({"action": "runs"})).unwrap()["runs"][0]["order"].clone();
    let other = world.home().join("other");
    std::fs::create_dir(&other).unwrap();
    let add = json!({"action": "add_vault", "name": "other", "path": other, "adopt": true});
    user.control(add).unwrap();

    let undo = json!({"action": "undo_changes", "changes": [change]});
    user.control(with(&undo, json!({"vault": "other"})))
        .refused("NotFound");
    user.control(with(&undo, json!({"changes": [-1]})))
        .refused("NotFound");
    assert!(world.connect().act(undo.clone()).is_err());
    assert!(world.has("a.md"));

    let describe = json!({"action": "describe_changes", "changes": [change, change], "each": true});
    assert_eq!(user.control(describe.clone()).unwrap()["undone"], false);
    user.control(undo).unwrap();
    let described = user.control(describe).unwrap();
    assert_eq!(described["each"].as_array().unwrap().len(), 1);
    assert_eq!(
        [&described["undone"], &described["each"][0]["undone"]],
        [true, true]
    );
    assert!(!world.has("a.md"));
}
