//! `call`, the answers to it, and the permission centre.

use serde_json::json;

use super::{Shell, write};

#[test]
fn a_call_waits_for_its_answer() {
    let shell = Shell::with(&[("a.md", "one\n")]);
    let append = json!({"action": "append", "path": "a.md", "content": "two\n"});
    let denied = shell.ask(&append);
    assert!(shell.ok("requests").contains(&denied.id[..8]));
    assert!(
        shell
            .ok(&format!("requests {}", &denied.id[..8]))
            .contains("\n one\n+two\n")
    );
    shell.ok(&format!("deny {}", denied.id));
    assert!(
        shell
            .fails(&format!("approve {}", denied.id), 3)
            .contains("no open request")
    );
    assert_eq!(denied.outcome(), Err("Denied".into()));

    let allowed = shell.ask(&append);
    assert!(
        shell
            .fails(&format!("approve {} --for run", allowed.id), 2)
            .contains("once, session")
    );
    shell.ok(&format!("approve {}", allowed.id));
    assert_eq!(shell.file("a.md"), "one\ntwo\n");
    assert_eq!(allowed.outcome().unwrap()["path"], "a.md");
}

#[test]
fn a_requests_warnings_are_shown_wherever_it_can_be_answered() {
    let shell = Shell::with(&[("a.md", "[[b]]\n"), ("b.md", "b")]);
    let call = shell
        .ask(&json!({"action": "delete", "path": "b.md", "revision": crate::support::sha256("b")}));
    let requests = shell.json("requests");
    let warning = requests["requests"][0]["warnings"][0].as_str().unwrap();
    assert!(
        shell.ok("requests").contains(warning)
            && shell.ok(&format!("requests {}", call.id)).contains(warning)
    );
    let mut watch = shell.on_terminal("watch", &[]);
    watch.expect(warning);
    watch.expect("Your answer [");
}

#[test]
fn a_yes_that_came_to_nothing_says_so() {
    let shell = Shell::with(&[]);
    let call = shell.ask(&write("a.md", "theirs"));
    shell.ok("write a.md mine");
    assert!(
        shell
            .fails(&format!("approve {}", call.id), 4)
            .contains("nothing was done")
    );
    assert_eq!(shell.file("a.md"), "mine");
}

#[test]
fn a_one_shot_call_collects_its_outcome_later() {
    let shell = Shell::with(&[]);
    let call =
        r#"call '{"action": "mkdir", "path": "Shed", "waitMs": 0, "requestId": "f3a9c1d27b"}'"#;
    assert!(shell.fails(call, 8).starts_with("Pending: "));
    shell.ok(&format!(
        "approve {}",
        shell.json("requests")["requests"][0]["id"]
    ));
    assert_eq!(shell.json(call)["replayed"], true);
}

#[test]
fn call_has_no_more_rights_than_an_assistant() {
    let shell = Shell::with(&[]);
    shell.fails(r#"call '{"action": "grants"}'"#, 5);
    assert!(shell.fails("call '{'", 2).contains("not JSON"));
    shell.ok("mode ask");
    shell.fails(&format!("call '{}'", write("a.md", "a")), 5);
    assert_eq!(shell.json("mode"), json!({"mode": "ask"}));
}

#[test]
fn a_file_can_be_left_out_and_all_can_be_denied() {
    let shell = Shell::with(&[]);
    let both =
        shell.ask(&json!({"action": "batch", "actions": [write("a.md", "a"), write("b.md", "b")]}));
    shell.ok(&format!("approve {} --skip b.md", both.id));
    assert_eq!(both.outcome().unwrap()["amended"], true);

    let calls = [
        shell.ask(&write("c.md", "c")),
        shell.ask(&write("d.md", "d")),
    ];
    assert_eq!(shell.ok("deny --all"), "Denied 2 requests.\n");
    assert!(calls.into_iter().all(|call| call.outcome().is_err()));
    assert_eq!(shell.ok("ls"), "a.md\n");
}

#[test]
fn a_grant_holds_until_it_is_revoked() {
    let shell = Shell::with(&[]);
    let asks = |path: &str| {
        let call = json!({"action": "write", "path": path, "content": "", "waitMs": 0});
        shell.run(&format!("call '{call}'"), b"").status.code() == Some(8)
    };
    let first = shell.ask(&write("a.md", "a"));
    shell.ok(&format!("approve {} --for always", first.id));
    first.outcome().unwrap();
    assert!(!asks("b.md"));
    shell.ok("paranoid on");
    assert!(asks("c.md"));
    shell.ok("paranoid off");

    let listed = shell.ok("grants");
    assert!(
        listed.contains("note_edit, until you revoke it"),
        "{listed}"
    );
    shell.ok(&format!(
        "revoke {}",
        listed.split_whitespace().next().unwrap()
    ));
    assert!(asks("d.md"));

    shell.ok("enroll lights-off");
    assert!(shell.ok("grants").contains("command lights-off"));
    shell.ok("reset");
    assert_eq!(shell.json("grants"), json!({"grants": []}));
}
