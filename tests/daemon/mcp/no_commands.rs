//! A model is told neither a command of ours nor where the vault is. A person still gets the
//! command.

use std::fs;

use super::options::Bridge;
use crate::cli::{Shell, in_project};
use crate::support::json;

#[test]
fn no_message_of_the_daemon_or_the_bridge_spells_a_command() {
    let for_people = ["app", "cli", "connect", "notifier"].map(|name| in_project("src").join(name));
    let mut paths = vec![in_project("src")];
    let mut files = 0;
    while let Some(path) = paths.pop() {
        if path.is_dir() && !for_people.contains(&path) {
            paths.extend(
                fs::read_dir(&path)
                    .unwrap()
                    .map(|entry| entry.unwrap().path()),
            );
        } else if path.extension().is_some_and(|kind| kind == "rs")
            && !path.ends_with("protocol/src/error/hint_for_person.rs")
            && !path.ends_with("protocol/src/error/tests.rs")
        {
            let source = fs::read_to_string(&path).unwrap();
            let spelled = source
                .lines()
                .find(|line| line.contains("jarvis-vault ") && !line.trim().starts_with("//"));
            assert_eq!(spelled, None, "{}: use a Hint", path.display());
            files += 1;
        }
    }
    assert!(files > 100);
}

#[test]
fn a_refusal_has_its_command_only_on_the_command_line() {
    let shell = Shell::fresh();
    let mut bridge = Bridge::start(&shell, "");
    let mut assert_remedy = |command: &str| {
        let told = bridge.text("obsidian", &json!({"action": "list"}));
        assert!(
            told.contains("Ask the user") && !told.contains("jarvis-vault"),
            "{told}"
        );
        let shown = shell.fails("ls", 6);
        assert!(
            shown.trim_end().ends_with(command) && !shown.contains("Ask the user"),
            "{shown}"
        );
    };
    assert_remedy("Run: jarvis-vault init");
    shell.ok("init vault");
    shell.world.put(".jarvis-vault.json", "{");
    assert_remedy("jarvis-vault init --adopt");
    fs::remove_dir_all(shell.vault()).unwrap();
    assert_remedy("Mount it, or run: jarvis-vault init");
}

#[test]
fn status_does_not_say_where_the_vault_is() {
    let shell = Shell::with(&[]);
    let vault = shell.vault().display().to_string();
    shell.world.configure(
        json!({"obsidianMemoryEnabled": true, "obsidianEmbeddingModel": format!("{vault}/model")}),
    );
    let call = json!({"action": "status"});
    let over_the_bus = shell.world.connect().act(call.clone()).unwrap();
    assert!(
        over_the_bus["vaultPath"] == vault && over_the_bus["warnings"].to_string().contains(&vault)
    );
    assert!(
        String::from_utf8(shell.run("status", b"").stderr)
            .unwrap()
            .contains("jarvis-vault model install")
    );
    let mut bridge = Bridge::start(&shell, "--read-tool");
    for tool in ["obsidian", "obsidian_read"] {
        let status = bridge.text(tool, &call);
        assert!(status.contains("embedding model"), "{status}");
        assert!(
            !["vaultPath", &vault, "jarvis-vault"]
                .iter()
                .any(|word| status.contains(word)),
            "{status}"
        );
    }
}
