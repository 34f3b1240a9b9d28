//! `watch`, on a real terminal.

use serde_json::{Value, json};

use super::{Shell, write};
use crate::support::with;

const PROMPT: &str = "Your answer [";

#[test]
fn it_shows_a_coloured_diff_and_takes_each_answer() {
    let shell = Shell::with(&[("a.md", "one\n")]);
    let early =
        shell.ask(&json!({"action": "append", "path": "a.md", "content": "two \u{1b}[2J\n"}));
    let mut watch = shell.on_terminal("watch", &[]);
    watch.expect("\u{1b}[32m+two \\u{1b}[2J");
    watch.expect("Your answer [y/s/h/a/n/e/l]");
    for unoffered in ["", "r"] {
        watch.type_line(unoffered);
        watch.expect("not on offer");
    }
    watch.type_line("n");
    assert_eq!(early.outcome(), Err("Denied".into()));

    for (key, path) in [("Y", "b.md"), ("s", "c.md"), ("h", "d.md"), ("a", "e.md")] {
        let call = shell.ask(&write(path, "text"));
        watch.expect(path);
        watch.expect(PROMPT);
        watch.type_line(key);
        call.outcome().unwrap();
    }
    let log = shell.json("log")["entries"].as_array().unwrap().clone();
    let writes = log
        .iter()
        .filter(|entry| entry["action"] == "write" && entry["outcome"] == "ok");
    let decisions: Vec<&Value> = writes.map(|entry| &entry["decision"]).collect();
    assert_eq!(
        decisions,
        ["user:once", "user:session", "user:here", "user:always"]
    );

    watch.type_keys("\u{3}");
    assert_eq!(watch.finish().0, Some(130));
}

#[test]
fn the_text_can_be_edited_and_a_file_left_out() {
    let shell = Shell::with(&[]);
    let editor = r#"sh -c 'printf "Word? "; read -r word; echo "$word" >> "$0"'"#;
    let mut watch = shell.on_terminal("watch", &[("EDITOR", editor)]);
    let call = shell
        .ask(&json!({"action": "batch", "actions": [write("a.md", "a\n"), write("b.md", "b\n")]}));
    let steps = [
        (PROMPT, "e"),
        ("Which file?", "2"),
        ("Word?", "mine"),
        ("[y/n/e/k/u]", "k"),
        ("Which file?", "1"),
    ];
    for (question, answer) in steps {
        watch.expect(question);
        watch.type_line(answer);
    }
    watch.expect("left out: a.md");
    watch.expect("+mine");
    assert_eq!(shell.ok("ls"), "");
    watch.type_line("y");
    assert_eq!(call.outcome().unwrap()["amended"], true);
    assert_eq!(
        (shell.ok("ls").as_str(), shell.file("b.md").as_str()),
        ("b.md\n", "b\nmine\n")
    );
}

#[test]
fn an_edit_outlives_its_request() {
    let shell = Shell::with(&[]);
    let mut watch = shell.on_terminal(
        "watch",
        &[("EDITOR", "jarvis-vault deny --all; sed -i s/theirs/mine/")],
    );
    let _call = shell.ask(&write("a.md", "theirs"));
    watch.expect(PROMPT);
    watch.type_line("e");
    watch.expect("denied elsewhere");
    watch.expect("Your edited text is kept in ");
    assert_eq!(
        std::fs::read_to_string(watch.expect(".md")).unwrap(),
        "mine"
    );
}

#[test]
fn the_last_minute_is_counted_down() {
    let shell = Shell::with(&[]);
    let mut watch = shell.on_terminal("watch", &[]);
    shell.ok("config approval-timeout-seconds 60");
    let call = shell.ask(&write("a.md", "a"));
    watch.expect(PROMPT);
    let mut seconds_left = || {
        let line = watch.expect(" s left");
        line.trim_end_matches(" s left")
            .rsplit('m')
            .next()
            .unwrap()
            .parse::<u32>()
            .unwrap()
    };
    assert!(seconds_left() > seconds_left());
    drop(call);
    watch.expect("withdrawn");

    shell.ok("config approval-timeout-seconds 10");
    let _call = shell.ask(&write("b.md", "b"));
    watch.expect("It expired");
}

#[test]
fn keys_typed_too_early_answer_nothing() {
    let shell = Shell::with(&[]);
    let mut watch = shell.on_terminal("watch", &[]);
    watch.expect("Watching");
    watch.type_keys("yes\nalways");
    watch.expect("always");
    let call = shell.ask(&write("a.md", "a"));
    watch.expect(PROMPT);
    watch.type_line("");
    watch.expect("not on offer");
    watch.type_line("l");
    watch.expect("Left open");
    assert_eq!(shell.json("requests")["requests"][0]["id"], call.id);

    watch.type_keys("\u{4}");
    assert_eq!(watch.finish().0, Some(0));
}

#[test]
fn lines_from_a_pipe_answer_in_turn() {
    let shell = Shell::with(&[]);
    let _calls = [
        shell.ask(&write("a.md", "a")),
        shell.ask(&write("b.md", "b")),
    ];
    assert!(shell.run("watch", b"deny\r\nonce").status.success());
    assert_eq!(shell.ok("ls"), "b.md\n");
}

#[test]
fn json_reports_each_event() {
    let shell = Shell::with(&[]);
    let call = shell.ask(&write("a.md", "a"));
    let mut watch = shell.on_terminal("watch --json", &[]);
    let mut event = || serde_json::from_str::<Value>(&watch.expect("\n")).unwrap();
    assert_eq!(event()["request"]["files"][0]["after"], "a");
    shell.ok("deny --all");
    assert_eq!(
        event(),
        json!({"event": "resolved", "id": call.id, "outcome": "denied"})
    );
}

#[test]
fn it_outlasts_a_restart_of_the_daemon() {
    let mut shell = Shell::with(&[]);
    let mut watch = shell.on_terminal("watch", &[]);
    let dropped = shell.ask(&write("a.md", "a"));
    watch.expect(PROMPT);
    shell.world.kill();
    watch.expect("dropped the request");
    assert_eq!(dropped.outcome(), Err("Unreachable".into()));

    shell.world.start();
    watch.expect("The daemon is running");
    let call = shell.ask(&write("b.md", "b"));
    watch.expect(PROMPT);
    watch.type_line("y");
    call.outcome().unwrap();
}

#[test]
fn the_whole_queue_is_answered_at_once_and_an_assistant_can_be_stopped() {
    let shell = Shell::with(&[]);
    let calls = ["a.md", "b.md", "c.md"].map(|path| shell.ask(&write(path, "text")));
    let mut watch = shell.on_terminal("watch", &[]);
    watch.expect("answer them at once");
    watch.expect(PROMPT);
    watch.type_line("all");
    assert!(watch.expect("Allow all 3 once").contains("Create c"));
    watch.type_line("y");
    watch.expect("Allowed 3 requests.");
    for call in calls {
        call.outcome().unwrap();
    }

    let call = shell.ask(&write("d.md", "text"));
    watch.expect("Creating and editing any note, until it disconnects");
    watch.expect(PROMPT);
    watch.type_line("stop");
    watch.expect("is stopped.");
    assert!(call.outcome().is_err());
    assert_eq!(shell.json("assistants")["assistants"][0]["stopped"], true);
}

#[test]
fn a_bare_undo_of_several_changes_shows_them_and_asks() {
    let shell = Shell::with(&[]);
    let user = shell.world.connect();
    let run = user
        .control(json!({"action": "begin_run", "title": "Tidy"}))
        .unwrap();
    for path in ["a.md", "b.md", "c.md"] {
        user.control(with(&write(path, "text"), json!({"run": run["run"]})))
            .unwrap();
    }
    for (answer, left) in [("", "a.md\nb.md\nc.md\n"), ("l", "a.md\nb.md\n"), ("y", "")] {
        let mut undo = shell.on_terminal("undo", &[]);
        assert!(undo.expect("Undo all 3 changes").contains("Create 3 notes"));
        undo.type_line(answer);
        assert_eq!(undo.finish().0, Some(0));
        assert_eq!(shell.ok("ls"), left);
    }
    assert!(shell.ok("log --changes").contains("write a.md (Create a)"));
}

#[test]
fn a_bare_undo_asks_before_it_takes_a_rule_back() {
    let shell = Shell::with(&[("Diary/a.md", "secret")]);
    let mut mistyped = shell.on_terminal("rules hide Dairy", &[]);
    mistyped.expect("Did you mean \"Diary\"");
    shell.ok("rules hide Diary");
    for (answer, is_hidden) in [("", true), ("y", false)] {
        let mut undo = shell.on_terminal("undo", &[]);
        assert!(undo.expect("what is hidden").contains("/Diary/"));
        undo.type_line(answer);
        assert_eq!(undo.finish().0, Some(0));
        assert_eq!(shell.ok("rules").contains("Diary"), is_hidden);
    }
}
