//! The property or tag that makes a note private.

use std::io::Write;

use super::*;

const MARKED: [&str; 15] = [
    "---\nprivate: true\n---\n",
    "\u{feff}---\r\nPrivate: TRUE\r\n---\r\n",
    "---\nprivate: \"true\"\n---\n",
    "---\ntags: [a, Private/health]\n---\n",
    "---\ntags: a, private\n---\n",
    "---\ntag: private\n---\n",
    "---\ntitle: A: B\nprivate: maybe\n---\n",
    "\n\n---\nprivate: true\n---\n",
    "---\nprivate: true\n\n",
    "private:: true\n",
    "**Private**:: true\n",
    "Mood [private:: true] today\n",
    "Some #PRIVATE thoughts\n",
    "- [ ] call #private/doctor\n",
    "> [!note] #private\n",
];
const UNMARKED: [&str; 8] = [
    "---\nprivate: false\n---\n",
    "---\ntitle: private\n---\n",
    "---\ntitle: A: B\nprivateer: true\n---\n",
    "A private matter, see [[a#private]] and #privateer or #not/private\n",
    "`#private` and `private:: true`\n",
    "```\nprivate:: true\n#private\n```\n",
    "private:: false\n",
    "semi-private:: true\n",
];

#[test]
fn each_form_of_the_mark_hides_its_note_and_no_lookalike_does() {
    let world = vault_with(&[]);
    let assistant = world.connect();
    for (number, start) in MARKED.iter().enumerate() {
        world.put(&format!("m{number}.md"), format!("{start}{SECRET}\n"));
        assert_hidden(&assistant, &format!("m{number}.md"));
    }
    let utf16: Vec<u8> = "\u{feff}#private\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    world.put("utf16.md", utf16);
    world.put("latin.md", b"caf\xe9 #private\n");
    assert_hidden(&assistant, "utf16.md");
    assert_hidden(&assistant, "latin.md");
    for (number, start) in UNMARKED.iter().enumerate() {
        world.put(&format!("u{number}.md"), format!("{start}{SECRET}\n"));
    }
    assert_eq!(
        found(&assistant),
        Vec::from_iter((0..UNMARKED.len()).map(|number| format!("u{number}.md")))
    );
}

#[test]
fn the_setting_names_the_mark_or_turns_it_off() {
    let world = vault_with(&[
        ("a.md", "#private quokka"),
        ("b.md", "---\nGeheim: true\n---\nquokka"),
    ]);
    let assistant = world.connect();
    assert_eq!(found(&assistant), ["b.md"]);
    world.configure(json!({"obsidianPrivateMark": "geheim"}));
    assert_eq!(found(&assistant), ["a.md"]);
    world.configure(json!({"obsidianPrivateMark": " "}));
    assert_eq!(found(&assistant), ["a.md", "b.md"]);
}

#[test]
fn a_mark_binds_from_the_next_call_and_across_a_restart() {
    let mut world = vault_with(&[("a.md", SECRET)]);
    (0..300).for_each(|number| drop(world.put(&format!("many/{number}.md"), "plain")));
    assert_eq!(found(&world.connect()), ["a.md"]);
    world.put("a.md", format!("{SECRET} #private"));
    assert_hidden(&world.connect(), "a.md");
    world.restart();
    assert_hidden(&world.connect(), "a.md");
    world.stop();
    world.put("a.md", SECRET);
    world.put("many/7.md", format!("{SECRET} #private"));
    world.start();
    assert_eq!(found(&world.connect()), ["a.md"]);
    assert_eq!(causes(&world), ["many/7.md: mark"]);
    let mistakes = world
        .connect()
        .control(json!({"action": "diagnose"}))
        .unwrap();
    assert_eq!(
        column(&mistakes["mistakes"], "found"),
        ["the private mark hides 1 note: \"many/7.md\""]
    );
}

#[test]
fn a_note_stays_private_while_an_editor_is_halfway_through_saving_it() {
    let world = vault_with(&[("a.md", "quokka\n#private\n")]);
    let assistant = world.connect();
    assert_hidden(&assistant, "a.md");
    let mut saving = fs::File::create(world.vault().join("a.md")).unwrap();
    saving.write_all(b"quokka\n").unwrap();
    assert_hidden(&assistant, "a.md");
    drop(saving);
    assert_eq!(found(&assistant), ["a.md"]);
}

#[test]
fn a_marked_template_starts_no_note() {
    let world = vault_with(&[
        (".obsidian/daily-notes.json", r#"{"template": "Day"}"#),
        ("Day.md", "#private quokka"),
    ]);
    let refusal = world
        .connect()
        .act(json!({"action": "daily", "content": "x"}))
        .refused("Forbidden");
    assert!(!refusal.contains(SECRET), "{refusal}");
}

#[test]
fn a_mark_holds_in_the_trash() {
    let world = vault_with(&[("a.md", "#secret quokka")]);
    let assistant = world.connect();
    let deleted = assistant
        .act(json!({"action": "delete", "path": "a.md", "revision": world.revision("a.md")}))
        .unwrap();
    world.configure(json!({"obsidianPrivateMark": "secret"}));
    assert_eq!(
        assistant.act(json!({"action": "trash"})).unwrap()["entries"],
        json!([])
    );
    assistant
        .act(json!({"action": "restore", "trashId": deleted["trashId"], "destination": "b.md"}))
        .refused("NotFound");
    assert_eq!(
        assistant
            .act(json!({"action": "changes", "run": deleted["run"]}))
            .unwrap()["files"],
        json!([])
    );
}

#[test]
fn a_change_to_a_marked_note_is_refused_as_if_it_were_absent() {
    let world = vault_with(&[("a.md", "#private quokka")]);
    let assistant = world.connect();
    let revision = world.revision("a.md");
    let calls = [
        json!({"action": "delete", "path": "a.md", "revision": revision}),
        json!({"action": "append", "path": "a.md", "content": "x", "create": false}),
        json!({"action": "write", "path": "a.md", "content": "x", "revision": revision}),
    ];
    let replies = || calls.clone().map(|call| assistant.act(call).unwrap_err());
    let while_there = replies();
    assistant
        .act(json!({"action": "write", "path": "a.md", "content": "x"}))
        .refused("Forbidden");
    fs::remove_file(world.vault().join("a.md")).unwrap();
    assert_eq!(while_there, replies());
}

#[test]
fn an_assistant_that_makes_a_file_private_asks_and_the_user_can_take_it_back() {
    let world = vault_with(&[
        ("a.md", "![[scan.png]]\n"),
        ("scan.png", "x"),
        ("b.txt", "#private"),
        ("p.md", "#private ![[new.csv]]"),
    ]);
    let assistant = world.connect();
    let user = world.connect();
    let moving = json!({
        "action": "move",
        "path": "b.txt",
        "destination": "b.md",
        "revision": world.revision("b.txt")
    });
    let marking = json!({"action": "append", "path": "a.md", "content": "#private"});
    let capturing = json!({"action": "write", "path": "new.csv", "content": "1,2"});
    for (call, hidden) in [
        (&moving, "b.md"),
        (&capturing, "new.csv"),
        (&marking, "scan.png"),
    ] {
        let request = assistant.ask(call);
        assert!(
            request["effects"]
                .as_array()
                .unwrap()
                .contains(&json!("high_risk")),
            "{request}"
        );
        let said = format!("{}{}", request["summary"], request["warnings"]);
        assert!(
            said.contains("private") && said.contains(hidden),
            "{request}"
        );
    }
    user.answer(user.requests().last().unwrap(), "once")
        .unwrap();
    let run = assistant.act(marking).unwrap()["run"].clone();
    assert_hidden(&assistant, "a.md");

    let runs = user.control(json!({"action": "runs", "run": run})).unwrap();
    assert!(
        runs["runs"][0]["files"][0]["diff"]
            .as_str()
            .unwrap()
            .contains("+#private"),
        "{runs}"
    );
    let history = user
        .control(json!({"action": "history", "path": "a.md"}))
        .unwrap();
    assert_eq!(column(&history["versions"], "kind"), ["modify", "original"]);
    assert_eq!(
        user.control(json!({"action": "undo", "run": run})).unwrap()["restored"],
        json!(["a.md"])
    );
    assert_visible(&assistant, "a.md");
    let marked = &history["versions"][0]["revision"];
    user.control(json!({"action": "revert", "path": "a.md", "revision": marked}))
        .unwrap();
    user.control(
        json!({"action": "revert", "path": "a.md", "revision": history["versions"][1]["revision"]}),
    )
    .unwrap();
    assert_eq!(world.text("a.md"), "![[scan.png]]\n");
}

#[test]
fn set_rule_takes_the_mark_out_and_undo_puts_it_back() {
    let world = vault_with(&[]);
    let assistant = world.connect();
    for (marked, without) in [
        (
            "---\na: 1\nprivate: true\n---\ntext\n",
            "---\na: 1\n---\ntext\n",
        ),
        (
            "---\r\ntags: [a, private]\r\n---\r\n",
            "---\r\ntags: [a]\r\n---\r\n",
        ),
        (
            "one #private two #Private/x\n#private\nend\n",
            "one two\nend\n",
        ),
        (
            "private:: true\nMood [private:: true] fine\n`#private`\n",
            "Mood fine\n`#private`\n",
        ),
    ] {
        world.put("a.md", marked);
        assert_eq!(set_hidden(&world, "a.md", false)["changed"], true);
        assert_eq!(world.text("a.md"), without);
        assert_visible(&assistant, "a.md");
        undo_last(&world);
        assert_eq!(world.text("a.md"), marked);
        assert_hidden(&assistant, "a.md");
    }
    assert!(!world.has(".obsidian-agentignore"));
}

#[test]
fn undo_after_a_rule_takes_back_the_rule() {
    let world = vault_with(&[("a.md", "one\n"), ("b.md", "two\n")]);
    let user = world.connect();
    let assistant = world.connect();
    user.control(json!({"action": "append", "path": "a.md", "content": "more"}))
        .unwrap();
    let before = world.snapshot();
    let run = set_hidden(&world, "a.md", true)["run"].clone();
    set_hidden(&world, "b.md", true);
    assert_eq!(
        assistant
            .act(json!({"action": "changes", "run": run}))
            .unwrap()["files"],
        json!([])
    );
    assistant
        .act(json!({"action": "search", "path": ".obsidian-agentignore"}))
        .unwrap_err();
    undo_last(&world);
    assert_eq!(causes(&world), ["a.md: rule"]);
    undo_last(&world);
    assert_eq!(world.snapshot(), before);
    assert_eq!(
        assistant.act(json!({"action": "trash"})).unwrap()["entries"],
        json!([])
    );
}
