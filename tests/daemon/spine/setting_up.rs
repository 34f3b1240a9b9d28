//! The switches, config.json, and making a folder the vault.

use std::fs;

use crate::support::*;

fn started() -> (World, Peer) {
    let mut world = World::bare();
    world.start();
    let peer = world.connect();
    (world, peer)
}

#[test]
fn all_is_off_at_first_and_nothing_makes_a_vault_unasked() {
    let (world, peer) = started();
    let status = peer.act(json!({"action": "status"})).unwrap();
    let default_vault = world.home().join(".local/share/jarvis/obsidian-agent");
    let expected = json!({
        "enabled": false,
        "memoryEnabled": false,
        "initialized": false,
        "vaultPath": default_vault
    });
    assert_eq!(status, with(&status, expected));
    assert_eq!(
        peer.call("Session.GetRuntimeStatus", &()).unwrap()["obsidian"],
        status
    );
    assert_eq!(
        peer.call("Session.GetToolDefinition", &()).unwrap()["tools"],
        json!([])
    );
    for action in [
        "list",
        "initialize",
        "verify",
        "write",
        "begin_run",
        "cancel",
    ] {
        peer.act(json!({"action": action})).refused("Disabled");
        peer.control(json!({"action": action})).refused("Disabled");
    }
    world.configure(json!({"obsidianEnabled": true}));
    peer.act(json!({"action": "list"}))
        .refused("NotInitialized");
    assert_eq!(
        peer.act(json!({"action": "status"})).unwrap()["accessible"],
        false
    );
    assert!(!default_vault.exists());

    assert_eq!(
        peer.act(json!({"action": "initialize"})).unwrap()["initialized"],
        true
    );
    let marker = fs::read(default_vault.join(".jarvis-vault.json")).unwrap();
    peer.act(json!({"action": "initialize"})).unwrap();
    assert_eq!(
        fs::read(default_vault.join(".jarvis-vault.json")).unwrap(),
        marker
    );
    peer.act(json!({"action": "memory_search", "query": "x"}))
        .refused("Disabled");
}

#[test]
fn a_folder_with_notes_is_only_adopted_and_only_by_the_user() {
    let (world, peer) = started();
    world.put("a.md", "a");
    let before = world.snapshot();
    world.configure(json!({"obsidianEnabled": true, "obsidianVaultPath": "~/vault"}));
    assert!(
        peer.act(json!({"action": "initialize"}))
            .refused("NotEmpty")
            .contains("adopt")
    );
    for action in [
        "adopt",
        "configure",
        "grants",
        "revoke",
        "enroll",
        "reset_permissions",
        "runs",
        "keep",
        "log",
    ] {
        peer.act(json!({"action": action})).refused("Forbidden");
    }
    peer.control(json!({"action": "adopt"})).unwrap();
    assert_eq!(world.snapshot(), before);
    assert_eq!(
        column(
            &peer.act(json!({"action": "list"})).unwrap()["entries"],
            "path"
        ),
        ["a.md"]
    );
}

#[test]
fn an_assistant_does_not_initialize_an_empty_mount_point() {
    let mut world = World::new(json!({}));
    fs::remove_file(world.vault().join(".jarvis-vault.json")).unwrap();
    world.restart();
    let peer = world.connect();
    assert!(
        peer.act(json!({"action": "initialize"}))
            .refused("Forbidden")
            .contains("mount")
    );
    assert!(!world.has(".jarvis-vault.json"));
    peer.control(json!({"action": "initialize"})).unwrap();
}

#[test]
fn verify_probes_the_vault_and_memory_and_leaves_nothing() {
    let world = World::new(json!({"obsidianMemoryEnabled": true}));
    let verified = world.connect().act(json!({"action": "verify"})).unwrap();
    assert_eq!(
        (
            &verified["ok"],
            verified["checks"].as_array().unwrap().len()
        ),
        (&json!(true), 6)
    );
    assert_eq!(world.snapshot(), Snapshot::new());
}

#[test]
fn the_daemons_own_folders_are_never_inside_the_vault() {
    let (world, peer) = started();
    world.configure(json!({"obsidianEnabled": true, "obsidianVaultPath": "~/.config"}));
    assert!(
        peer.control(json!({"action": "adopt"}))
            .refused("Io")
            .contains("inside it")
    );
}

#[test]
fn a_broken_config_turns_the_tool_off_and_is_never_overwritten() {
    let world = World::new(json!({}));
    let peer = world.connect();
    let good = world.config();
    for (text, cause) in [
        ("{\n\"obsidianEnabled\": tru", "line 2"),
        (r#"{"obsidianMode": "wild"}"#, "obsidianMode"),
    ] {
        world.save_config(text);
        assert!(
            peer.call("Session.ReloadSettings", &())
                .refused("InvalidRequest")
                .contains(cause)
        );
        let status = peer.act(json!({"action": "status"})).unwrap();
        assert!(
            status["enabled"] == false && status["error"].as_str().unwrap().contains(cause),
            "{status}"
        );
        peer.act(json!({"action": "list"})).refused("Disabled");
        peer.control(json!({"action": "configure", "settings": {"obsidianEnabled": true}}))
            .refused("InvalidRequest");
        assert_eq!(fs::read_to_string(world.config_file()).unwrap(), text);
    }
    world.save_config(format!("\u{feff}\r\n{good:#}").replace('\n', "\r\n"));
    peer.call("Session.ReloadSettings", &()).unwrap();
    peer.act(json!({"action": "list"})).unwrap();
}

#[test]
fn configure_keeps_other_programs_keys_and_refuses_wrong_ones() {
    let world = World::new(json!({"voice": {"name": "x"}}));
    let peer = world.connect();
    let before = world.config();
    for wrong in [
        json!({"obsidianEnabeld": true}),
        json!({"obsidianEnabled": "yes"}),
        json!({"obsidianVaultPath": "relative"}),
        json!({"obsidianAutoApproveEffects": ["all"]}),
        json!({"obsidianApprovalTimeoutSeconds": -1}),
    ] {
        peer.control(json!({"action": "configure", "settings": wrong}))
            .refused("InvalidRequest");
    }
    world.configure(json!({"obsidianMode": "ask"}));
    assert_eq!(
        world.config(),
        with(&before, json!({"obsidianMode": "ask"}))
    );
}

#[test]
fn signals_come_only_for_real_changes() {
    let world = World::new(json!({}));
    let peer = world.connect();
    let signals = peer.signals();
    peer.call("Session.ReloadSettings", &()).unwrap();
    world.configure(json!({"obsidianVaultPath": "~/vault/", "obsidianAlwaysAsk": true}));
    world.configure(json!({"obsidianMode": "ask"}));
    world.configure(json!({"obsidianMemoryEnabled": true}));
    world.configure(json!({"obsidianVaultPath": "~/other"}));
    let expected = [
        "ToolDefinitionChanged",
        "SettingsChanged",
        "ToolDefinitionChanged",
        "SettingsChanged",
    ];
    assert_eq!(expected.map(|_| signals.next()), expected);
}
