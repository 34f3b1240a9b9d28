//! `Authorize`.

use super::{asks, begin_run, grants};
use crate::support::*;

fn outside(effect: &str, subject: &str) -> Value {
    json!({"effect": effect, "subject": subject})
}

fn answered(assistant: &Peer, call: &Value, user: &Peer, decision: &str) {
    assistant
        .authorize(with(call, json!({"waitMs": 0})))
        .refused("Pending");
    user.answer(&user.requests()[0], decision).unwrap();
    assert_eq!(assistant.authorize(call.clone()).unwrap()["allowed"], true);
}

#[test]
fn a_host_or_script_is_granted_alone_by_every_decision() {
    for decision in ["run", "session", "always"] {
        let world = World::new(json!({}));
        let assistant = world.connect();
        let user = world.connect();
        let run = begin_run(&assistant, json!({}));
        let call = |effect, subject: &str| with(&outside(effect, subject), run.clone());
        answered(
            &assistant,
            &call("web", "https://a.example/x"),
            &user,
            decision,
        );
        answered(&assistant, &call("script", &sha256("1")), &user, decision);
        assert!(
            !asks(&assistant, call("web", "http://A.EXAMPLE/y?z"))
                && !asks(&assistant, call("script", &sha256("1")))
        );
        for url in [
            "https://www.a.example",
            "https://a.example.b.example",
            "https://a.example@b.example",
            "https://а.example",
        ] {
            assert!(asks(&assistant, call("web", url)), "{url}");
        }
        assert!(asks(&assistant, call("script", &sha256("2"))));
        assert_eq!(world.config()["obsidianAutoApprove"], Value::Null);
        assert_eq!(
            column(&grants(&user), "subject"),
            ["a.example", &sha256("1")]
        );
    }
}

#[test]
fn a_command_runs_only_once_the_user_has_enrolled_it() {
    let world = World::new(
        json!({"obsidianAutoApprove": true, "obsidianAutoApproveEffects": ["command", "script"]}),
    );
    let peer = world.connect();
    peer.authorize(outside("command", "backup"))
        .refused("Forbidden");
    let grant = peer
        .control(json!({"action": "enroll", "command": "backup"}))
        .unwrap();
    assert!(
        !asks(&peer, outside("command", "backup")) && asks(&peer, outside("script", &sha256("1")))
    );
    peer.authorize(outside("command", "backup2"))
        .refused("Forbidden");
    peer.control(json!({"action": "revoke", "id": grant["id"]}))
        .unwrap();
    peer.authorize(outside("command", "backup"))
        .refused("Forbidden");
}

#[test]
fn other_effects_are_granted_whole_or_never() {
    let world = World::new(json!({}));
    let assistant = world.connect();
    let user = world.connect();
    for effect in [
        "mcp",
        "subtask",
        "skill",
        "recipe",
        "sandbox",
        "plugin_read",
        "plugin_write",
    ] {
        answered(&assistant, &outside(effect, "one"), &user, "always");
        assert!(!asks(&assistant, outside(effect, "another")));
    }
    for effect in ["settings", "self_modify"] {
        assistant
            .authorize(with(&outside(effect, "one"), json!({"waitMs": 0})))
            .refused("Pending");
        assert_eq!(
            user.requests().last().unwrap()["decisions"],
            json!(["once", "deny"])
        );
    }
    for (effect, subject) in [
        ("note_edit", "a.md"),
        ("root", "x"),
        ("web", "a.example"),
        ("script", "ab"),
        ("mcp", ""),
    ] {
        assistant
            .authorize(outside(effect, subject))
            .refused("InvalidRequest");
    }
}

#[test]
fn web_with_writing_is_called_permissive() {
    let world = World::trusting();
    let warns = || {
        world.connect().act(json!({"action": "status"})).unwrap()["warnings"]
            .to_string()
            .contains("permissive")
    };
    assert!(!warns());
    world.configure(json!({"obsidianAutoApproveEffects": ["web", "note_edit"]}));
    assert!(warns());
    world.configure(json!({"obsidianAutoApprove": false}));
    assert!(!warns());
}

#[test]
fn the_modes_that_only_read_or_plan_forbid_mcp_tools() {
    for mode in ["ask", "plan"] {
        let granted = json!({
            "obsidianAutoApprove": true,
            "obsidianAutoApproveEffects": ["mcp"],
            "obsidianMode": mode
        });
        World::new(granted)
            .connect()
            .authorize(outside("mcp", "send_mail"))
            .refused("Forbidden");
    }
}

#[test]
fn an_allowlist_forbids_other_hosts_and_grants_none() {
    let world = World::new(json!({}));
    let assistant = world.connect();
    let user = world.connect();
    answered(
        &assistant,
        &outside("web", "https://old.example/"),
        &user,
        "always",
    );
    let waiting = outside("web", "https://waiting.example/");
    assistant
        .authorize(with(&waiting, json!({"waitMs": 0})))
        .refused("Pending");

    world.configure(json!({"obsidianWebAllowlist": ["a.example", "*.b.example"]}));
    user.answer(&user.requests()[0], "once").unwrap();
    assistant.authorize(waiting).refused("Forbidden");
    for address in [
        "https://old.example/",
        "https://www.a.example/",
        "https://b.example/",
    ] {
        assistant
            .authorize(outside("web", address))
            .refused("Forbidden");
    }
    for address in ["https://A.example/x", "https://c.b.example/"] {
        assert!(asks(&assistant, outside("web", address)), "{address}");
    }
}

/// The daemon only reads the address, and contacts nothing.
#[test]
fn a_local_address_asks_each_time() {
    let world =
        World::new(json!({"obsidianAutoApprove": true, "obsidianAutoApproveEffects": ["web"]}));
    let assistant = world.connect();
    let user = world.connect();
    assert!(!asks(&assistant, outside("web", "https://a.example/")));
    for address in [
        "http://localhost:631/",
        "http://0x7f.1/",
        "http://[::ffff:192.168.0.1]/",
    ] {
        answered(&assistant, &outside("web", address), &user, "once");
        assistant
            .authorize(with(&outside("web", address), json!({"waitMs": 0})))
            .refused("Pending");
        assert_eq!(user.requests()[0]["decisions"], json!(["once", "deny"]));
        user.answer(&user.requests()[0], "deny").unwrap();
    }
}
