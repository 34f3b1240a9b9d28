use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use super::{act, edit};
use crate::support::{Refused, Value, World, json, with};

const PLAN: &str = "# Trip\n## Monday\n### Tasks\nbook\n\n## Tuesday\nrest\n### Tasks\npack\n\n\
                    ## Costs\n  ```\n  # x\n  ```\n";

fn append(path: &str, content: &str, more: Value) -> Value {
    with(
        &json!({"action": "append", "path": path, "content": content}),
        more,
    )
}

#[test]
fn only_the_target_changes() {
    let world = World::trusting();
    let cases = [
        (
            "---\npet: cat\n---\nA cat.",
            json!({"find": "cat", "replace": "dog"}),
            "---\npet: cat\n---\nA dog.",
        ),
        (
            "\u{feff}---\nk: a\n---\na\n",
            json!({"find": "a", "replace": "b"}),
            "\u{feff}---\nk: a\n---\nb\n",
        ),
        (
            "x = y",
            json!({"find": "y", "replace": "$$y$$ $1"}),
            "x = $$y$$ $1",
        ),
        (
            "a\r\nb\na\nc",
            json!({"find": "a", "replace": "1\n2", "all": true}),
            "1\r\n2\r\nb\n1\n2\nc",
        ),
        (
            "# A\r\nold\r\n# B\nb",
            json!({"heading": "A", "replace": "1\n2"}),
            "# A\r\n1\r\n2\r\n# B\nb",
        ),
        (
            "# A\na\n## Sub\ns\n# B\nb\n",
            json!({"heading": "A", "replace": "new"}),
            "# A\nnew\n# B\nb\n",
        ),
        (
            "- [ ] a ^id\n- b",
            json!({"block": "id", "find": "", "replace": "new"}),
            "- [ ] new ^id\n- b",
        ),
    ];
    for (before, change, after) in cases {
        world.put("n.md", before);
        let reply = edit(&world, "n.md", json!([change])).unwrap();
        assert_eq!(world.text("n.md"), after);
        assert_eq!(
            (&reply["revision"], &reply["bytes"]),
            (&json!(world.revision("n.md")), &json!(after.len()))
        );
    }
}

#[test]
fn a_nested_heading_is_edited_in_place_and_a_doubtful_one_is_refused() {
    let world = World::trusting();
    world.put("plan.md", PLAN);
    let replace = |heading: &str| {
        edit(
            &world,
            "plan.md",
            json!([{"heading": heading, "replace": "new"}]),
        )
    };

    let twins = replace("Tasks").refused("InvalidRequest");
    assert!(
        twins.contains("Trip#Monday#Tasks") && twins.contains("Trip#Tuesday#Tasks"),
        "{twins}"
    );
    assert!(
        replace("Cost")
            .refused("InvalidRequest")
            .contains("Use one of: \"Trip#Costs\"")
    );
    assert!(
        replace("x")
            .refused("InvalidRequest")
            .contains("no heading \"x\"")
    );
    assert_eq!(world.text("plan.md"), PLAN);

    replace("Tuesday#Tasks").unwrap();
    assert_eq!(world.text("plan.md"), PLAN.replace("pack", "new"));
}

#[test]
fn a_faulty_edit_names_its_cause_and_changes_nothing() {
    let world = World::trusting();
    world.put("n.md", "# H\none two two\n");
    let good = json!({"find": "one", "replace": "1"});
    let cases = [
        (
            json!([good, {"find": "three", "replace": "3"}]),
            "edits[1]: \"three\" is not in the note",
        ),
        (
            json!([good, {"find": "two", "replace": "2"}]),
            "matches 2 times",
        ),
        (
            json!([good, {"block": "id", "replace": ""}]),
            "no block \"id\"",
        ),
        (
            json!([{"find": "one", "heading": "H", "replace": ""}]),
            "several targets",
        ),
        (
            json!([{"heading": "H", "all": true, "replace": ""}]),
            "only with \"find\"",
        ),
        (json!([{"find": "", "replace": "x"}]), "missing or empty"),
        (json!([{"find": "one"}]), "replace"),
        (json!([]), "is empty"),
    ];
    for (edits, cause) in cases {
        let message = edit(&world, "n.md", edits).refused("InvalidRequest");
        assert!(message.contains(cause), "{message}");
    }
    let unvouched = json!({"action": "edit", "path": "n.md", "edits": [good]});
    act(
        &world,
        with(&unvouched, json!({"revision": "0".repeat(64)})),
    )
    .refused("Conflict");
    act(&world, with(&unvouched, json!({"path": "none.md"}))).refused("NotFound");
    assert_eq!(world.text("n.md"), "# H\none two two\n");
}

#[test]
fn what_is_not_a_text_note_stays_whole() {
    let world = World::trusting();
    world.put("latin.md", b"caf\xe9\n");
    world.put("board.canvas", "[]");
    world.put("notes.md/inner.md", "");
    let before = world.snapshot();
    assert!(
        act(&world, append("latin.md", "x", json!({})))
            .refused("InvalidRequest")
            .contains("UTF-8")
    );
    edit(&world, "latin.md", json!([{"find": "caf", "replace": "x"}])).refused("InvalidRequest");
    act(&world, append("board.canvas", "x", json!({}))).refused("InvalidRequest");
    assert!(
        act(&world, append("notes.md", "x", json!({})))
            .refused("InvalidRequest")
            .contains("folder")
    );
    act(&world, append("new/", "x", json!({}))).refused("InvalidPath");
    assert_eq!(world.snapshot(), before);
}

#[test]
fn an_edited_note_keeps_its_mode_and_its_spelling() {
    let world = World::trusting();
    let on_disk = "cafe\u{301}.md";
    let asked = "café.md";
    world.put(on_disk, "a\n");
    fs::set_permissions(world.vault().join(on_disk), Permissions::from_mode(0o600)).unwrap();
    assert_eq!(
        act(&world, append(asked, "b", json!({}))).unwrap()["created"],
        false
    );
    assert_eq!(
        world.snapshot(),
        [(on_disk.to_owned(), "a\nb\n".to_owned())].into()
    );
    assert_eq!(
        fs::metadata(world.vault().join(on_disk))
            .unwrap()
            .permissions()
            .mode()
            & 0o777,
        0o600
    );
    assert_eq!(
        act(&world, append("CAFÉ.md", "c", json!({}))).unwrap()["path"],
        on_disk
    );
}

#[test]
fn append_starts_a_line_a_note_or_the_end_of_a_section() {
    let world = World::trusting();
    assert_eq!(
        act(&world, append("lists/new.md", "milk", json!({}))).unwrap()["created"],
        true
    );
    act(
        &world,
        append("lists/new.md", "eggs", json!({"heading": ""})),
    )
    .unwrap();
    assert_eq!(world.text("lists/new.md"), "milk\neggs");

    world.put("plan.md", PLAN);
    act(
        &world,
        append("plan.md", "swim", json!({"heading": "Tuesday"})),
    )
    .unwrap();
    assert_eq!(
        world.text("plan.md"),
        PLAN.replace("rest\n", "rest\nswim\n")
    );
    assert_eq!(
        act(&world, append("plan", "x", json!({}))).unwrap()["path"],
        "plan.md"
    );
}

#[test]
fn near_names_are_visible_ones() {
    let world = World::trusting();
    world.put(".obsidian-agentignore", "private/\n");
    for path in [
        "lists/Shopping list.md",
        "private/Shopping secret.md",
        "memory/Shopping secret.md",
        "Other.md",
    ] {
        world.put(path, "");
    }
    for (more, error) in [
        (json!({"create": false}), "NotFound"),
        (json!({"heading": "Dairy"}), "InvalidRequest"),
    ] {
        let message = act(&world, append("shoping.md", "x", more)).refused(error);
        assert!(
            message.contains("\"lists/Shopping list.md\"") && !message.contains("secret"),
            "{message}"
        );
        assert!(!message.contains("Other") && !world.has("shoping.md"));
    }
}

#[test]
fn candidates_are_withheld_where_reading_needs_consent() {
    let world = World::trusting();
    let revision = world.put(
        "Secret plans.md",
        "# Secret one\nsecret word\nsecret word ^secret\n",
    );
    let calls = [
        append("Secret plans.md", "x", json!({"heading": "one"})),
        append("plans.md", "x", json!({"create": false})),
        json!({"action": "read", "path": "Secret plans.md", "heading": "one"}),
        json!({"action": "read", "path": "Secret plans.md", "block": "x"}),
        json!({
            "action": "edit",
            "path": "Secret plans.md",
            "revision": revision,
            "edits": [{"find": "word", "replace": ""}]
        }),
        json!({
            "action": "batch",
            "actions": [append("Secret plans.md", "x", json!({"heading": "one"}))]
        }),
    ];
    let tells = |call: &Value| {
        act(&world, call.clone())
            .unwrap_err()
            .message
            .to_lowercase()
            .contains("secret")
    };
    assert_eq!(calls.each_ref().map(tells), [true; 6]);
    world.configure(json!({"obsidianAskForReads": true}));
    assert_eq!(calls.each_ref().map(tells), [false; 6]);
}

#[test]
fn twenty_appends_at_once_each_land_once() {
    let world = World::trusting();
    let expected: Vec<String> = (10..30).map(|number| format!("line {number}")).collect();
    std::thread::scope(|scope| {
        for line in &expected {
            scope.spawn(|| act(&world, append("log.md", line, json!({}))).unwrap());
        }
    });
    let text = world.text("log.md");
    let mut lines: Vec<&str> = text.lines().collect();
    lines.sort_unstable();
    assert_eq!(lines, expected);
}

#[test]
fn an_approved_append_adds_to_the_note_as_it_then_is() {
    let world = World::new(json!({}));
    let assistant = world.connect();
    let call = append("n.md", "- eggs", json!({"heading": "Buy"}));
    world.put("n.md", "# Buy\n- milk\n# Done\n");
    let request = assistant.ask(&call);
    world.put("n.md", "# Buy\n- milk\n- tea\n# Done\n");
    world.connect().answer(&request, "once").unwrap();
    assistant.act(call).unwrap();
    assert_eq!(world.text("n.md"), "# Buy\n- milk\n- tea\n- eggs\n# Done\n");
}
