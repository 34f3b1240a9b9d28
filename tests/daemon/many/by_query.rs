//! `edit`, `set_properties`, `move` and `delete` with `query`.

use std::fs::{Permissions, set_permissions};
use std::os::unix::fs::PermissionsExt;

use super::{replacing, trusting, world_with};
use crate::support::*;

fn finishing(query: &str) -> Value {
    json!({"action": "set_properties", "query": query, "set": {"status": "done"}})
}

#[test]
fn a_property_on_469_notes_takes_one_short_call_one_request_and_one_undo() {
    let mut world = World::bare();
    let shapes = [
        "Plain\n",
        "---\nstatus: open # why\n---\nText\n",
        "\u{feff}---\r\nrating: 3\r\n---\r\nText",
    ];
    for number in 0..469 {
        world.put(&format!("Books/{number}.md"), shapes[number % 3]);
    }
    world.put("Books/Read.md", "---\nstatus: done\n---\n");
    world.put("Elsewhere.md", "Plain\n");
    world.open(json!({}));
    let before = world.snapshot();
    let assistant = world.connect();
    let user = world.connect();

    let call = finishing("path:Books/");
    let request = assistant.ask(&call);
    assert_eq!(request["summary"], "Set status to \"done\" in 469 notes");
    assert_eq!(user.requests().len(), 1);
    user.answer(&request, "once").unwrap();
    let reply = assistant.act(call.clone()).unwrap();
    assert_eq!(reply["changed"], 469);
    assert_eq!(reply["skipped"], json!([]));
    assert!(call.to_string().len() < 500 && reply.to_string().len() < 500);
    assert_eq!(world.text("Books/0.md"), "---\nstatus: done\n---\nPlain\n");
    assert_eq!(world.text("Elsewhere.md"), "Plain\n");

    let undo = json!({"action": "undo", "run": reply["run"]});
    user.control(undo).unwrap();
    assert_eq!(world.snapshot(), before);
}

#[test]
fn each_edit_is_made_where_its_target_is() {
    let files = [
        ("Work/a.md", "Acme, and Acme's colour. #job\n"),
        ("Work/b.md", "---\nclient: Acme\n---\n[[Acme]] #job\n"),
        ("Work/c.md", "A colour #job\n\n## Log\n\nold\n"),
        ("Home/d.md", "Acme #job\n"),
    ];
    let world = world_with(&files, trusting());
    let edits = json!([
        {"find": "Acme", "replace": "Zenith", "all": true},
        {"find": "colour", "replace": "color"},
        {"heading": "Log", "replace": "new"}
    ]);
    let call = json!({"action": "edit", "query": "tag:job", "path": "Work", "edits": edits});
    let reply = world.connect().act(call).unwrap();
    assert_eq!(reply["changed"], 2);
    assert_eq!(reply["skipped"], json!([]));
    assert_eq!(
        world.text("Work/a.md"),
        "Zenith, and Zenith's color. #job\n"
    );
    assert_eq!(world.text("Work/b.md"), files[1].1);
    assert!(world.text("Work/c.md").ends_with("\nnew\n"));
    assert_eq!(world.text("Home/d.md"), files[3].1);
}

#[test]
fn a_renamed_property_takes_its_base_along_once_no_note_keeps_the_old_name() {
    let files = [
        (
            "All.base",
            "views:\n  - type: table\n    name: All\n    order: [state]\n",
        ),
        ("a.md", "---\nstate: open\n---\n"),
        ("b.md", "---\nstate: done\n---\n"),
        ("c.md", "Without it\n"),
    ];
    let world = world_with(&files, trusting());
    let rename = json!({"state": "status"});
    let call = json!({"action": "set_properties", "query": "file:.md", "rename": rename});
    let reply = world.connect().act(call).unwrap();
    assert_eq!(reply["changed"], 2);
    assert!(reply["warnings"].is_null(), "{reply}");
    assert_eq!(world.text("b.md"), "---\nstatus: done\n---\n");
    assert!(world.text("All.base").contains("[status]"));
}

#[test]
fn a_yes_covers_the_notes_that_were_shown_and_not_skipped() {
    let files = [
        ("a.md", "Acme is here.\nAsk Acme, today.\n"),
        ("b.md", "(Acme)\n"),
        ("c.md", "For Acme\n"),
    ];
    let world = world_with(&files, json!({}));
    let assistant = world.connect();
    let call = replacing("Acme", "Acme", "Zenith");
    let request = assistant.ask(&call);
    let summary = "Change \"Acme\" to \"Zenith\" in 3 notes";
    assert_eq!(request["summary"], summary);

    world.put("late.md", "Acme\n");
    let skip = json!([{"path": "b.md", "skip": true}]);
    world.connect().amend(&request, skip).unwrap();
    let reply = assistant.act(call).unwrap();
    assert_eq!(reply["changed"], 2);
    assert_eq!(reply["skipped"], json!(["b.md"]));
    assert_eq!(world.text("b.md"), "(Acme)\n");
    assert_eq!(world.text("c.md"), "For Zenith\n");
    assert_eq!(world.text("late.md"), "Acme\n");
}

#[test]
fn a_note_that_changes_while_the_user_decides_stops_it_all() {
    let world = world_with(&[("a.md", "#old"), ("b.md", "#old")], json!({}));
    let assistant = world.connect();
    let call = json!({"action": "move", "query": "tag:old", "destination": "Archive"});
    let request = assistant.ask(&call);
    assert_eq!(request["summary"], "Move 2 notes to Archive");
    world.put("b.md", "Wanted after all");
    let before = world.snapshot();
    // The answer may fail too, with the same conflict.
    let _ = world.connect().answer(&request, "once");
    assistant.act(call).refused("Conflict");
    assert_eq!(world.snapshot(), before);
}

#[test]
fn notes_that_cannot_be_changed_are_skipped_and_hidden_ones_count_in_nothing() {
    let files = [
        (".obsidian-agentignore", "secret.md\n"),
        (".obsidian-agentprotected", "protected.md\n"),
        ("broken.md", "---\na: [\n---\nword"),
        ("locked.md", "word"),
        ("marked.md", "word #private"),
        ("plain.md", "word"),
        ("protected.md", "word"),
        ("secret.md", "word"),
        ("word.canvas", "{}"),
    ];
    let world = world_with(&files, trusting());
    set_permissions(
        world.vault().join("locked.md"),
        Permissions::from_mode(0o444),
    )
    .unwrap();
    let mut wanted = world.snapshot();
    let reply = world.connect().act(finishing("word")).unwrap();
    assert_eq!(reply["changed"], 1);
    let skipped = json!(["broken.md", "locked.md", "protected.md"]);
    assert_eq!(reply["skipped"], skipped);
    assert!(reply["warnings"].to_string().contains("read-only"));
    wanted.insert("plain.md".into(), "---\nstatus: done\n---\nword".into());
    assert_eq!(world.snapshot(), wanted);
}

#[test]
fn a_move_keeps_links_and_overwrites_nothing() {
    let files = [
        ("A/Plan.md", "first #old"),
        ("A/Trip.md", "#old"),
        ("Archive/Here.md", "#old"),
        ("B/plan.md", "second #old"),
        ("Index.md", "[trip](A/Trip.md) [[B/plan]]"),
    ];
    let world = world_with(&files, trusting());
    let before = world.snapshot();
    let call = json!({"action": "move", "query": "tag:old", "destination": "archive/"});
    let reply = world.connect().act(call).unwrap();
    assert_eq!(reply["changed"], 2);
    assert_eq!(reply["updated"], 1);
    assert_eq!(reply["skipped"], json!(["B/plan.md"]));
    assert_eq!(world.text("Archive/Plan.md"), "first #old");
    assert_eq!(world.text("Index.md"), "[trip](Archive/Trip.md) [[B/plan]]");

    let undo = json!({"action": "undo", "run": reply["run"]});
    world.connect().control(undo).unwrap();
    assert_eq!(world.snapshot(), before);
}

#[test]
fn a_delete_always_asks_unless_it_finds_nothing() {
    let world = world_with(&[("a.md", "#scratch"), ("b.md", "kept")], trusting());
    let assistant = world.connect();
    let nothing = json!({"action": "delete", "query": "tag:absent"});
    assert_eq!(assistant.act(nothing).unwrap()["changed"], 0);

    let call = json!({"action": "delete", "query": "tag:scratch", "path": "", "revision": ""});
    let request = assistant.ask(&call);
    assert!(request["effects"].to_string().contains("high_risk"));
    world.connect().answer(&request, "once").unwrap();
    assert_eq!(assistant.act(call).unwrap()["changed"], 1);
    assert!(!world.has("a.md") && world.has("b.md"));
}

#[test]
fn a_doubtful_call_changes_nothing() {
    let files = [("F/a.md", "x"), ("F/b.md", "x and x")];
    let world = world_with(&files, trusting());
    let before = world.snapshot();
    let assistant = world.connect();
    let revision = world.revision("F/a.md");
    for call in [
        with(&finishing("x"), json!({"revision": revision})),
        with(&finishing("x"), json!({"path": "F/a.md"})),
        with(&finishing("x"), json!({"path": "a"})),
        with(&finishing(""), json!({"path": "F"})),
        finishing(""),
        finishing("  "),
        finishing("*"),
        json!({"action": "delete", "query": ""}),
        json!({"action": "move", "query": "x", "destination": "One.md"}),
        json!({"action": "edit", "query": "absent", "edits": []}),
    ] {
        assistant.act(call).refused("InvalidRequest");
    }
    let elsewhere = with(&finishing("x"), json!({"path": "Absent"}));
    assistant.act(elsewhere).refused("NotFound");
    let once = json!({"action": "edit", "query": "x", "edits": [{"find": "x", "replace": "y"}]});
    let message = assistant.act(once).refused("InvalidRequest");
    assert!(message.contains("F/b.md") && message.contains("\"all\""));
    assert_eq!(world.snapshot(), before);
}

#[test]
fn a_query_tells_nothing_to_a_caller_that_may_not_search() {
    let world = world_with(&[("Diary.md", "pin 1234, 1234")], trusting());
    let assistant = world.connect();
    world.configure(json!({"obsidianAskForReads": true}));
    for query in ["1234", "9999"] {
        let edits = json!([{"find": query, "replace": "x"}]);
        let call = json!({"action": "edit", "query": query, "edits": edits});
        let request = assistant.ask(&call);
        assert!(request["effects"].to_string().contains("read"));
        world.connect().answer(&request, "once").unwrap();
        assert_eq!(assistant.act(call).unwrap()["changed"], 0);
    }
    world.configure(json!({"obsidianAskForReads": false, "obsidianDisabledActions": ["search"]}));
    assistant.act(finishing("1234")).refused("Forbidden");
}

#[test]
fn in_a_batch_a_query_follows_the_notes_that_have_moved() {
    let world = world_with(&[("a.md", "#old"), ("b.md", "#old")], json!({}));
    let assistant = world.connect();
    let moving = json!({"action": "move", "query": "tag:old", "destination": "Archive"});
    let call = json!({"action": "batch", "actions": [moving, finishing("tag:old")]});
    let skip = json!([{"path": "b.md", "skip": true}]);
    world.connect().amend(&assistant.ask(&call), skip).unwrap();
    let reply = assistant.act(call).unwrap();
    assert_eq!(reply["results"][0]["changed"], 1);
    assert_eq!(reply["results"][1]["changed"], 1);
    assert_eq!(world.text("Archive/a.md"), "---\nstatus: done\n---\n#old");
    assert_eq!(world.text("b.md"), "#old");
}

#[test]
fn only_the_edit_of_a_section_needs_a_revision() {
    let world = world_with(&[("a.md", "# One\n\nold\n")], trusting());
    let assistant = world.connect();
    let edit = |edit: Value| json!({"action": "edit", "path": "a.md", "edits": [edit]});
    let stale = json!({"revision": world.revision("a.md")});
    let find = edit(json!({"find": "old", "replace": "older"}));
    let set = json!({"action": "set_properties", "path": "a", "set": {"k": 1}});
    for call in [find, set] {
        assistant.act(call.clone()).unwrap();
        assistant
            .act(with(&call, stale.clone()))
            .refused("Conflict");
    }
    let section = edit(json!({"heading": "One", "replace": "new"}));
    assistant.act(section).refused("Conflict");
    assert_eq!(world.text("a.md"), "---\nk: 1\n---\n# One\n\nolder\n");
}

#[test]
fn a_tag_is_added_to_many_notes_and_setting_it_says_what_goes() {
    let files = [
        ("a.md", "---\ntags: [old]\n---\n"),
        ("b.md", "Plain\n"),
        ("c.md", "---\ntags:\n  - Fav\n  - other\n---\n"),
    ];
    let world = world_with(&files, trusting());
    let call = json!({"action": "set_properties", "query": "file:.md"});
    let setting = json!({"set": {"tags": ["fav"]}, "preview": true});
    let preview = world.connect().act(with(&call, setting)).unwrap();
    assert_eq!(preview["summary"], "Set tags to \"fav\" in 3 notes");
    let warning = preview["warnings"][0].as_str().unwrap();
    assert!(
        warning.starts_with("In 2 notes, \"set\" drops"),
        "{preview}"
    );

    let adding = with(&call, json!({"add": {"tags": "#fav"}}));
    assert_eq!(world.connect().act(adding).unwrap()["changed"], 2);
    assert_eq!(world.text("a.md"), "---\ntags: [old, fav]\n---\n");
    assert_eq!(world.text("b.md"), "---\ntags:\n  - fav\n---\nPlain\n");
    assert_eq!(world.text("c.md"), files[2].1);
}

#[test]
fn the_reply_counts_what_a_query_passes_over_or_takes_along() {
    let files = [
        (".obsidian/templates.json", r#"{"folder": "Templates"}"#),
        ("Templates/Bill.md", "Acme\n"),
        ("Work/a.md", "---\nvendor: Acme\n---\n[[Acme]]\n"),
        ("Work/b.md", "ACME bill, Acme in Acmeville\n"),
        ("Work/pic.png", "png"),
    ];
    let world = world_with(&files, trusting());
    let warnings = |call: Value| world.connect().act(call).unwrap()["warnings"].clone();
    assert_eq!(
        warnings(replacing("Acme", "Acme", "Globex")),
        json!([
            "This includes 1 template. -path:\"Templates\" in the query leaves templates out.",
            "In 1 note, \"Acme\" is replaced inside longer words too.",
            "In 1 note, \"Acme\" stays in the properties, which set_properties changes.",
            "In 1 note, \"Acme\" stays in the target of a link.",
            "In 1 note, \"Acme\" stays where its letter case differs.",
        ])
    );
    let moving = json!({"action": "move", "query": "path:Work", "destination": "Archive"});
    assert!(warnings(moving).to_string().contains("leaves 1 other file"));
}
