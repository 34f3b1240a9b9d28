//! What the README and the guide tell a newcomer to run.

use std::io::Write;
use std::process::Stdio;

use serde_json::json;

use super::{Shell, in_project, programs, python, succeeded, write};

#[test]
fn the_short_client_searches() {
    let shell = Shell::with(&[("Garden.md", "Grow tomatoes."), ("Car.md", "Red.")]);
    let output = shell
        .program(python())
        .arg(in_project("examples/client.py"))
        .arg("tomato")
        .output()
        .unwrap();
    assert_eq!(succeeded(output), "[\"Garden.md\", \"Grow tomatoes.\"]\n");
}

#[test]
fn the_assistant_loop_waits_through_pending() {
    let shell = Shell::with(&[]);
    shell.ok("assistant add example");
    let mut assistant = shell.program(python());
    assistant
        .arg(in_project("examples/assistant.py"))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped());
    let mut assistant = assistant.stderr(Stdio::piped()).spawn().unwrap();
    let read = |path| json!({"action": "read", "path": path});
    let calls = format!(
        "{}\n{}\n{}\n",
        write("a.md", "Sown."),
        read("a.md"),
        read("gone.md")
    );
    assistant
        .stdin
        .take()
        .unwrap()
        .write_all(calls.as_bytes())
        .unwrap();
    assert!(shell.run("watch", b"once\n").status.success());

    let output = assistant.wait_with_output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("I need your permission"));
    let shown = succeeded(output);
    assert!(
        shown.contains("\nappend(")
            && shown.contains("\"content\":\"Sown.\"")
            && shown.contains("\nNotFound")
    );
    assert_eq!(shell.file("a.md"), "Sown.");
    assert_eq!(shell.json("runs")["runs"][0]["assistant"], "example");
}

#[test]
fn try_shows_a_round_on_a_copy() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path().join("My Notes");
    std::fs::create_dir(&folder).unwrap();
    std::fs::write(folder.join("tomatoes.md"), "Gardeners Delight is sweet.").unwrap();
    for (arguments, found) in [(&[][..], "Tomatoes.md"), (&[&folder], "tomatoes.md")] {
        let mut script = std::process::Command::new(in_project("scripts/try"));
        let shown = succeeded(
            script
                .args(arguments)
                .env("JARVIS_VAULT_PROGRAMS", programs())
                .output()
                .unwrap(),
        );
        assert!(
            shown.contains("\n+Sow Gardeners Delight in March.\n")
                && shown.contains("\nAllowed once"),
            "{shown}"
        );
        assert!(
            shown.contains(&format!("{{\"path\":\"{found}\",\"snippet\"")),
            "{shown}"
        );
    }
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn the_voice_loop_changes_a_note_only_after_a_plain_yes() {
    let shell = Shell::with(&[("Shopping.md", "- bread\n")]);
    shell.ok("assistant add voice --preset voice");
    let mut person = shell.program(python());
    person
        .arg(in_project("tests/daemon/cli/voice_loop.py"))
        .arg(in_project("examples/voice.py"))
        .args(["oat milk", "Yes, please."])
        .args(["beer", "No."])
        .args(["wine", "Yes, but not that list.", "[BLANK_AUDIO]"])
        .arg("tea");
    let spoken = succeeded(person.output().unwrap());
    let question = spoken.lines().next().unwrap();
    assert!(
        question.contains("Shopping") && question.ends_with("Shall I?"),
        "{spoken}"
    );
    assert!(spoken.contains("Please say yes or no."), "{spoken}");
    assert_eq!(shell.file("Shopping.md"), "- bread\n- oat milk\n");
    assert_eq!(shell.json("requests")["requests"], json!([]));
}
