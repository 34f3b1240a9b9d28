//! An error's advice suits whoever called.

use super::Shell;
use crate::support::{cannot_run, json};

fn with_latin_1_note() -> Shell {
    let shell = Shell::with(&[]);
    std::fs::write(shell.vault().join("old.md"), b"caf\xe9\n").unwrap();
    shell
}

#[test]
fn a_person_is_told_to_convert_a_latin_1_note() {
    let shell = with_latin_1_note();
    for line in [
        "append old.md more",
        "edit old.md --find caf --replace tea",
        "outline old.md",
    ] {
        let error = shell.fails(line, 2);
        assert!(error.contains("Save it as UTF-8"), "{line}: {error}");
        assert!(!error.contains("base64"), "{line}: {error}");
    }
}

#[test]
fn a_model_is_told_to_use_base64_for_a_latin_1_note() {
    let shell = with_latin_1_note();
    let read = json!({"action": "read", "path": "old.md"});
    let advice = "\"old.md\" is not UTF-8 text. Read or write it with the encoding base64.";

    let refusal = shell.world.connect().act(read.clone()).unwrap_err();
    assert_eq!(refusal.message, format!("InvalidRequest: {advice}"));
    assert!(shell.fails(&format!("call '{read}'"), 2).contains(advice));
}

/// GDBus shows an error's message only if the body is exactly one string.
#[test]
fn a_gdbus_caller_gets_the_name_and_the_message() {
    let shell = Shell::with(&[]);
    let called = shell
        .program("gdbus")
        .args(["call", "--session", "--dest", "io.qvac.Jarvis"])
        .args(["--object-path", "/io/qvac/Jarvis"])
        .args(["--method", "io.qvac.Jarvis.Session.ObsidianAction"])
        .arg(r#"'{"action": "read", "path": "a.md"}'"#)
        .output();
    let Ok(output) = called else {
        return cannot_run("gdbus");
    };
    let error = String::from_utf8_lossy(&output.stderr);
    let expected = "io.qvac.Jarvis.Error.NotFound: NotFound: \"a.md\" does not exist. Use list";
    assert!(error.contains(expected), "{error}");
}
