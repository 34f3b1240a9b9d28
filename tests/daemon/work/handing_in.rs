//! All that differs becomes one request, which takes the one road.

use rustix::process::{Pid, Signal, kill_process};

use super::*;

const NOTES: [(&str, &str); 3] = [
    ("Plan.md", "one\ntwo\n"),
    ("Old/Gone.md", "to be deleted\n"),
    ("Name.md", "to be renamed\n"),
];
const ALL_KINDS: &str =
    "sed -i s/two/2/ Plan.md; rm -r Old; mv Name.md Title.md; mkdir New; echo fresh > New/Idea.md";

#[test]
fn the_vault_waits_for_one_request_and_one_undo_takes_it_back() {
    let desk = Desk::asking(&NOTES);
    let before = desk.world.snapshot();
    let (shift, request) = desk.hand_in(ALL_KINDS);
    assert_eq!(desk.world.snapshot(), before);
    assert_eq!(request["assistant"], AGENT);
    assert_eq!(desk.world.connect().requests().len(), 1);
    assert_eq!(
        changes_in(&request),
        [
            "create New/Idea.md",
            "delete Old/Gone.md",
            "modify Plan.md",
            "move Name.md Title.md"
        ]
    );

    desk.answer(&request, "once");
    shift.end().well().saying("Applied 4 changes");
    let after = desk.world.snapshot();
    let paths: Vec<&String> = after.keys().collect();
    assert_eq!(paths, ["New/", "New/Idea.md", "Plan.md", "Title.md"]);
    assert_eq!(after["Plan.md"], "one\n2\n");
    assert!(!desk.keeps("one") && desk.copy_folder().is_none());

    desk.run(&["undo"]).well();
    assert_eq!(desk.world.snapshot(), before);
}

#[test]
fn a_file_that_was_only_touched_or_written_anew_is_no_change() {
    let desk = Desk::asking(&NOTES);
    let script =
        "touch Plan.md; chmod +x Name.md; cp Old/Gone.md x; mv x Old/Gone.md; mkdir .agent";
    desk.work(script).well().saying("Nothing is left");
    assert!(desk.copy_folder().is_none());
}

#[test]
fn an_edit_that_keeps_the_size_and_the_time_is_found() {
    let desk = Desk::trusting(&NOTES);
    let script = "touch -r Plan.md /tmp/t; printf ONE 1<> Plan.md; touch -r /tmp/t Plan.md";
    desk.work(script).well();
    assert_eq!(desk.world.text("Plan.md"), "ONE\ntwo\n");
}

#[test]
fn what_is_denied_or_skipped_stays_for_the_next_start() {
    let desk = Desk::asking(&NOTES);
    let before = desk.world.snapshot();
    let (shift, request) = desk.hand_in(ALL_KINDS);
    desk.answer(&request, "deny");
    assert_eq!(shift.end().saying("stays in the copy").code, Some(5));
    assert_eq!(desk.world.snapshot(), before);

    let (shift, again) = desk.hand_in("true");
    assert_eq!(changes_in(&again), changes_in(&request));
    let skips = json!([{"path": "Plan.md", "skip": true}, {"path": "Name.md", "skip": true}]);
    desk.world.connect().amend(&again, skips).unwrap();
    shift.end().well().saying("Skipped: Plan.md");

    let (shift, rest) = desk.hand_in("true");
    assert_eq!(
        changes_in(&rest),
        ["modify Plan.md", "move Name.md Title.md"]
    );
    let own_text = json!([{"path": "Plan.md", "content": "the user's own\n"}]);
    desk.world.connect().amend(&rest, own_text).unwrap();
    shift.end().well();
    assert_eq!(desk.work("cat Plan.md").well().printed, "the user's own");
}

#[test]
fn submit_hands_in_what_was_there_and_the_agent_goes_on() {
    let desk = Desk::asking(&NOTES);
    let mut shift = desk.begin();
    assert_eq!(shift.sh("jarvis-vault submit"), "Nothing has changed.");
    shift.sh("echo three >> Plan.md; jarvis-vault submit > /tmp/reply &");
    let request = eventually("the request", || desk.request());
    let own_answer = format!("jarvis-vault approve {} 2>&1", request["id"]);
    assert!(shift.sh(&own_answer).contains("Unreachable"));
    shift.sh("echo four >> Plan.md");
    let preview = shift.sh(r#"jarvis-vault call '{"action": "submit", "preview": true}'"#);
    assert!(preview.contains("+four"), "{preview}");
    desk.answer(&request, "once");
    assert_eq!(shift.sh("wait; cat /tmp/reply"), "Applied 1 change.");
    assert_eq!(desk.world.text("Plan.md"), "one\ntwo\nthree\n");

    let request = desk.request_at_end_of(&mut shift);
    assert_eq!(request["added"], 1);
    desk.answer(&request, "once");
    shift.end().well();
    assert_eq!(desk.world.text("Plan.md"), "one\ntwo\nthree\nfour\n");
}

#[test]
fn a_later_submission_replaces_an_open_one() {
    let desk = Desk::asking(&NOTES);
    let mut shift = desk.begin();
    shift.sh("echo a > A.md; jarvis-vault submit 2> /tmp/first &");
    eventually("the request", || desk.request());
    shift.sh("echo b > B.md");
    shift.end_agent();
    let is_whole = |request: &Value| changes_in(request) == ["create A.md", "create B.md"];
    eventually("the second request", || desk.request().filter(is_whole));
    assert_eq!(desk.world.connect().requests().len(), 1);
}

#[test]
fn what_a_vault_cannot_hold_is_left_out_and_named() {
    let desk = Desk::trusting(&[("Plan.md", "one\n"), ("Kept.md", "k\n"), ("Dot.md", "d\n")]);
    desk.world.put("Board.canvas", "{}");
    let secret = desk.world.home().join("secret");
    fs::write(&secret, "not the agent's").unwrap();
    let script = format!(
        r#"echo two >> Plan.md; echo x > .env; ln -s {secret} Link.md; mkfifo Pipe.md
        rm Kept.md; ln -s {secret} Kept.md; mkdir .trash; mv Dot.md .trash/
        echo x > 'a#b.md'; echo x > 'back\slash.md'; echo x > "$(printf 'bad\377.md')"
        truncate -s 20G Huge.md; echo '{{' > Board.canvas; printf -- '---\na: [\n---\n' > Yaml.md
        mkdir Closed; echo inside > Closed/Note.md; chmod 0 Closed/Note.md Closed"#,
        secret = secret.display()
    );
    let ended = desk.work(&script).well();
    let names = [
        ".env",
        ".trash",
        "Link.md",
        "Pipe.md",
        "Kept.md",
        "a#b.md",
        "back\\slash.md",
        "bad\u{fffd}.md",
        "Huge.md",
        "Board.canvas",
        "Yaml.md",
    ];
    for name in names {
        assert!(
            ended.said.contains(&format!("Left out: {name}: ")),
            "{name}: {ended:?}"
        );
    }
    let expected = [
        ("Board.canvas", "{}"),
        ("Closed/", ""),
        ("Closed/Note.md", "inside\n"),
        ("Dot.md", "d\n"),
        ("Kept.md", "k\n"),
        ("Plan.md", "one\ntwo\n"),
    ];
    let expected = expected.map(|(path, text)| (path.to_owned(), text.to_owned()));
    assert_eq!(desk.world.snapshot(), Snapshot::from(expected));

    assert_eq!(
        desk.work("cat .env Yaml.md | head -n 1").well().printed,
        "x"
    );
    desk.run(&["work", "--as", AGENT, "--discard"]).well();
    assert!(desk.copy_folder().is_none() && secret.exists());
}

#[test]
fn switches_risks_and_stops_hold_as_for_any_change() {
    let desk = Desk::trusting(&NOTES);
    desk.limit(json!({"actions": ["read", "edit", "write"]}));
    let ended = desk.work("rm Old/Gone.md; mv Name.md Title.md; echo 3 >> Plan.md");
    ended
        .well()
        .saying("turned delete off")
        .saying("turned move off");
    assert!(desk.world.has("Old/Gone.md") && desk.world.has("Name.md"));
    assert_eq!(desk.world.text("Plan.md"), "one\ntwo\n3\n");

    let (shift, request) = desk.hand_in("echo '![](https://example.org/a.png)' >> Plan.md");
    assert!(
        request["warnings"].to_string().contains("example.org"),
        "{request}"
    );
    desk.control(json!({"action": "stop"}));
    assert_eq!(shift.end().code, Some(5));
    assert_eq!(desk.work("true").code, Some(5));

    desk.control(json!({"action": "resume"}));
    desk.limit(json!({"actions": ["write"]}));
    assert_eq!(desk.work("true").saying("read is off").code, Some(5));
}

#[test]
fn a_failing_agent_hands_in_too_and_its_exit_code_is_kept() {
    let desk = Desk::trusting(&NOTES);
    assert_eq!(desk.work("echo x > New.md; exit 42").code, Some(42));
    assert_eq!(desk.world.text("New.md"), "x\n");
}

#[test]
fn after_sigterm_the_request_stays_open_and_a_late_yes_clears_the_copy() {
    let desk = Desk::asking(&NOTES);
    let mut shift = desk.begin();
    shift.sh("echo x > New.md");
    kill_process(Pid::from_child(&shift.work), Signal::TERM).unwrap();
    eventually("the end of work", || shift.work.try_wait().unwrap());
    desk.answer(&desk.request().unwrap(), "once");
    assert_eq!(desk.world.text("New.md"), "x\n");
    assert!(desk.copy_folder().is_none());
}

#[test]
fn submit_goes_to_the_vault_of_the_copy() {
    let desk = Desk::trusting(&NOTES);
    let other = desk.world.home().join("other");
    desk.control(json!({"action": "add_vault", "name": "other", "path": other}));
    desk.limit(json!({"vaults": ["main", "other"]}));
    let grant = json!({"action": "grant", "assistant": AGENT, "effect": "note_edit"});
    desk.control(with(&grant, json!({"vault": "other"})));
    let script = "ls; echo x > New.md; jarvis-vault submit";
    let words = [
        "work", "--as", AGENT, "--vault", "other", "--", "sh", "-c", script,
    ];
    assert_eq!(desk.run(&words).well().printed, "Applied 1 change.");
    assert!(other.join("New.md").exists() && !desk.world.has("New.md"));
}
