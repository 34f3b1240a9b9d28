//! A connected client needs only its name. `tests/clients/run` tries the real ones.

use std::net::TcpListener;
use std::os::unix::fs::{PermissionsExt, symlink};

use super::*;

#[test]
fn a_connected_client_brings_its_settings_without_our_deny_rules() {
    let desk = Desk::trusting(&[("Plan.md", "one\n")]);
    let home = desk.world.home();
    let packages = home.join("npm/node_modules");
    let settings = home.join(".claude/settings.json");
    let files = [
        (packages.join("library/word"), "beside"),
        (packages.join("agent/cli"), "#!/bin/bash\neval \"$SCRIPT\""),
        (home.join(".claude/.credentials.json"), "signed in"),
        (
            settings.clone(),
            r#"{"permissions": {"deny": ["WebFetch"]}}"#,
        ),
    ];
    for (path, text) in files {
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, text).unwrap();
        fs::set_permissions(path, fs::Permissions::from_mode(0o700)).unwrap();
    }
    fs::create_dir(packages.join(".bin")).unwrap();
    symlink("../agent/cli", packages.join(".bin/claude")).unwrap();
    desk.run(&["connect", "claude", "--as", AGENT]).well();
    let connected = fs::read_to_string(&settings).unwrap();
    assert!(connected.contains("Bash(jarvis-vault *)"));

    let model = TcpListener::bind("127.0.0.1:0").unwrap();
    let reach_model = format!(
        ": > /dev/tcp/127.0.0.1/{}",
        model.local_addr().unwrap().port()
    );
    let script = format!(
        "set -e; {reach_model}; cat ~/.claude/settings.json; echo '{{}}' > ~/.claude/settings.json
        cat ~/.claude/.credentials.json ~/npm/node_modules/library/word >> Plan.md"
    );
    for words in [&["work", "claude"][..], &["work", "--as", AGENT]] {
        let mut command = desk.command(words);
        command.env("PATH", format!("{}/.bin:/usr/bin:/bin", packages.display()));
        let inside = Ended::of(command.env("SCRIPT", &script)).well().printed;
        let inside: Value = inside.parse().unwrap();
        assert_eq!(inside["permissions"]["deny"], json!(["WebFetch"]));
        assert_eq!(fs::read_to_string(&settings).unwrap(), connected);
    }
    assert_eq!(
        desk.world.text("Plan.md"),
        "one\nsigned inbesidesigned inbeside"
    );

    let unconnected = desk.run(&["work", "--as", AGENT, "--", "bash", "-c", &reach_model]);
    assert_eq!(unconnected.code, Some(1));
}

#[test]
fn an_agent_never_gets_more_than_the_assistant_of_its_name() {
    let desk = Desk::trusting(&[("Own/Plan.md", "one\n"), ("Other.md", "two\n")]);
    desk.limit(json!({"see": ["/Own/"]}));
    let programs = desk.world.home().join("programs");
    fs::create_dir(&programs).unwrap();
    let [own, claude] = [AGENT, "claude"].map(|name| {
        let program = programs.join(name);
        fs::write(&program, "#!/bin/sh\nls").unwrap();
        fs::set_permissions(&program, fs::Permissions::from_mode(0o700)).unwrap();
        program.display().to_string()
    });
    assert_eq!(desk.run(&["work", &own]).well().printed, "Own");

    let unconnected = desk.run(&["work", &claude]);
    assert_eq!(unconnected.saying("connect claude").printed, "");
    let misplaced = desk.run(&["work", "claude", "--discard"]);
    assert_eq!(misplaced.saying("work --discard claude").code, Some(2));
}

#[test]
fn a_limit_that_does_nothing_gets_a_warning() {
    let desk = Desk::trusting(&[("Work/HR/Pay.md", "one\n")]);
    let set = |limits: &[&str]| desk.run(&[&["assistant", "set", AGENT], limits].concat());
    assert_eq!(set(&["--folder", "work", "--see", "!/Work/hr/"]).said, "");
    set(&["--folder", "Work", "--see", "!/Work/RH/"]).saying("no folder \"Work/RH\"");
    set(&["--memory-additions", "on"]).saying("memory-enabled on");
    let connected = desk.run(&["connect", "codex", "--folder", "Wrok"]);
    connected.well().saying("no folder \"Wrok\"");
}
