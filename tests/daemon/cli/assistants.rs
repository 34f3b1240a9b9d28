//! Profiles, vaults, and who is named where.

use serde_json::json;

use super::Shell;
use crate::support::column;

const READ: &str = r#"'{"action": "read", "path": "Work/Plan.md"}'"#;
const NOTES: [(&str, &str); 3] = [
    ("Work/Plan.md", "plan"),
    ("Work/HR/Pay.md", "pay"),
    ("Inbox/Old.md", "old\n"),
];

/// Sends a call as that assistant, and gives the id of its request.
fn ask(shell: &Shell, options: &str, path: &str) -> String {
    let call =
        json!({"action": "append", "path": path, "content": "more", "create": true, "waitMs": 0});
    shell.fails(&format!("call {options} '{call}'"), 8);
    column(&shell.json("requests")["requests"], "id")
        .pop()
        .unwrap()
        .to_owned()
}

#[test]
fn a_profile_is_made_changed_and_removed() {
    let shell = Shell::with(&NOTES);
    let shown = shell.ok("assistant add coder --folder Work --see '!/Work/HR/' --preset read-only");
    assert!(
        shown.contains("sees     /Work/, !/Work/HR/") && shown.contains("changes  nothing"),
        "{shown}"
    );
    assert!(
        shell
            .ok(&format!("call --as coder {READ}"))
            .contains("plan")
    );
    shell.fails(
        &format!("call --as coder {}", READ.replace("Plan", "HR/Pay")),
        3,
    );

    shell.fails("assistant add coder", 4);
    shell.fails("assistant set codr --mode ask", 3);
    shell.fails("assistant set coder --preset read-only --mode agent", 2);
    assert!(
        shell
            .fails("assistant set coder --actions reed", 2)
            .contains("reed")
    );
    let changed = shell.json("assistant set coder --reset mode --change ''");
    assert_eq!(
        [&changed["mode"], &changed["change"], &changed["see"][0]],
        [&json!(null), &json!([]), &json!("/Work/")]
    );
    assert!(shell.ok("assistants").contains("coder  last seen"));

    shell.ok("assistant remove coder");
    shell.fails(&format!("call --as coder {READ}"), 3);
    shell.fails("mcp --as coder", 3);
}

#[test]
fn a_folder_grant_is_worded_and_the_log_tells_who_did_what() {
    let shell = Shell::with(&NOTES);
    shell.ok("assistant add voice");
    let id = ask(&shell, "--as voice", "Inbox/Plan.md");
    let shown = shell.ok(&format!("requests {id}"));
    assert!(
        shown.contains("asked by voice (jarvis-vault") && shown.contains(") in main"),
        "{shown}"
    );
    assert!(
        shown.contains("warning: ") && shown.contains("Work/Plan.md"),
        "{shown}"
    );
    assert!(
        shell
            .ok(&format!("approve {id} --for folder"))
            .contains("new notes and appends in Inbox/")
    );
    assert!(
        shell
            .ok("grants")
            .contains("voice in main: note_edit Inbox/, only new notes and appends")
    );
    assert!(shell.ok("runs").contains("by voice ("));

    shell.ok(r#"call --as voice '{"action": "append", "path": "Inbox/Old.md", "content": "new"}'"#);
    shell.ok(&format!("call --as voice {READ}"));
    shell.ok("append Work/Plan mine");
    let paths =
        |filter: &str| column(&shell.json(&format!("log {filter}"))["entries"], "path").join(" ");
    assert_eq!(
        paths("--assistant voice --since today --path Work"),
        "Work/Plan.md"
    );
    assert_eq!(
        paths("--assistant voice --changes --path Inbox/Old"),
        "Inbox/Old.md"
    );
    assert_eq!(paths("--assistant voice --changes --path Work"), "");
    assert_eq!(shell.json("enroll lights --as voice")["assistant"], "voice");
}

#[test]
fn each_command_acts_on_the_vault_that_is_named() {
    let shell = Shell::with(&NOTES);
    std::fs::create_dir(shell.scratch("job")).unwrap();
    std::fs::write(shell.scratch("job/Job.md"), "job\n").unwrap();
    assert!(shell.fails("vault add work job", 4).contains("--adopt"));
    shell.ok("vault add work job --adopt");
    assert_eq!(
        column(&shell.json("vaults")["vaults"], "name"),
        ["main", "work"]
    );
    shell.ok("write Earlier.md stays");
    shell.ok("--vault work append ./job/Job.md mine");
    assert!(shell.ok("cat Job --vault work").contains("mine"));
    assert!(shell.ok("status --vault work").contains("/job\n"));
    shell.fails("cat Job", 3);
    assert_eq!(
        column(&shell.json("runs")["runs"], "vault"),
        ["work", "main"]
    );
    assert_eq!(
        column(&shell.json("runs --vault main")["runs"], "vault"),
        ["main"]
    );
    shell.ok("undo");
    assert_eq!(shell.file("Earlier.md"), "stays");
    assert_eq!(shell.ok("cat Job --vault work"), "job\n");

    shell.ok("assistant add both --vaults main,work");
    ask(&shell, "--as both --vault work", "Job.md");
    assert!(shell.ok("requests --vault work").contains(") in work"));
    assert_eq!(shell.ok("deny --all --vault main"), "Denied 0 requests.\n");
    shell.fails("requests --vault wrk", 3);
    assert!(
        shell
            .fails("--vault work mode ask", 2)
            .contains("Leave out --vault")
    );
    shell.ok("vault remove work");
    shell.fails("ls --vault work", 3);
}

#[test]
fn a_bare_name_is_read_and_appended_to_but_never_replaced_or_removed() {
    let shell = Shell::with(&NOTES);
    let told = |line: &str| String::from_utf8(shell.run(line, b"").stderr).unwrap();
    assert_eq!(shell.ok("cat Plan"), "plan");
    assert_eq!(
        told("append Old new")
            .matches("taken to mean \"Inbox/Old.md\"")
            .count(),
        1
    );
    shell.fails("rm Plan", 3);
    assert!(told("write Plan other").contains("warning: "));
    assert_eq!(shell.file("Work/Plan.md"), "plan");
    assert_eq!(
        told("write Pay.md twin").matches("Work/HR/Pay.md").count(),
        1
    );

    shell.ok("config guidance '- Meetings go in Work/'");
    assert_eq!(shell.ok("config guidance"), "- Meetings go in Work/\n");
}

#[test]
fn an_assistant_is_stopped_and_resumed() {
    let shell = Shell::with(&NOTES);
    shell.ok("assistant add coder");
    assert!(shell.ok("stop coder").starts_with("Stopped coder."));
    shell.fails(&format!("call --as coder {READ}"), 5);
    assert!(shell.ok("status").contains("Stopped   coder"));
    assert!(shell.ok("assistants").contains("coder  stopped"));
    let doctor = shell.run("doctor", b"").stdout;
    assert!(String::from_utf8_lossy(&doctor).contains("you have stopped coder"));
    shell.fails("stop nobody", 3);
    let activity = shell.json("log --activity");
    assert_eq!(column(&activity["entries"], "outcome"), ["Forbidden"]);

    shell.ok("stop");
    assert!(shell.ok("resume coder").contains("Still stopped: default."));
    shell.ok(&format!("call --as coder {READ}"));
    shell.ok("resume");
    assert!(!shell.ok("status").contains("Stopped"));
}
