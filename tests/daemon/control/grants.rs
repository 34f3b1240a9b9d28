//! How far each decision and setting reaches, and taking it back.

use std::fs;

use super::{append, asks, begin_run, grants};
use crate::support::*;

fn mkdir() -> Value {
    json!({"action": "mkdir", "path": "folder"})
}

#[test]
fn run_lasts_for_that_effect_until_the_run_ends() {
    let world = World::new(json!({}));
    let assistant = world.connect();
    let user = world.connect();
    let run = begin_run(&assistant, json!({}));
    let other = begin_run(&assistant, json!({}));
    assistant
        .act_answered(with(&append("a.md"), run.clone()), &user, "run")
        .unwrap();
    assert!(!asks(&world.connect(), with(&append("b.md"), run.clone())));
    assert!(asks(&assistant, with(&mkdir(), run.clone())));
    assert!(asks(&assistant, with(&append("a.md"), other)) && asks(&assistant, append("a.md")));
    assert_eq!(column(&grants(&user), "scope"), ["run"]);
    assistant
        .act(with(&json!({"action": "end_run"}), run.clone()))
        .unwrap();
    assistant
        .act(with(&append("a.md"), run))
        .refused("NotFound");
    assert_eq!(grants(&user), json!([]));
}

#[test]
fn session_lasts_for_that_connection() {
    let world = World::new(json!({}));
    let assistant = world.connect();
    let user = world.connect();
    assistant
        .act_answered(append("a.md"), &user, "session")
        .unwrap();
    assert!(
        !asks(&assistant, append("b.md"))
            && asks(&assistant, mkdir())
            && asks(&world.connect(), append("a.md"))
    );
    drop(assistant);
    eventually("the grant's end", || {
        (grants(&user) == json!([])).then_some(())
    });
}

#[test]
fn here_is_saved_for_just_that_note_in_that_vault() {
    let mut world = World::new(json!({}));
    let assistant = world.connect();
    let user = world.connect();
    assistant
        .act_answered(append("café.md"), &user, "here")
        .unwrap();
    world.restart();
    assert!(!asks(&assistant, append("cafe\u{301}.md")) && asks(&assistant, append("b.md")));
    assert!(asks(
        &assistant,
        json!({"action": "delete", "path": "café.md", "revision": world.revision("café.md")})
    ));
    let grant = &grants(&user)[0];
    assert_eq!(
        *grant,
        with(
            grant,
            json!({"effect": "note_edit", "subject": "café.md", "scope": "here"})
        )
    );

    fs::rename(world.vault(), world.home().join("moved")).unwrap();
    world.configure(json!({"obsidianVaultPath": "~/moved"}));
    assert!(!asks(&assistant, append("café.md")));
}

#[test]
fn always_turns_on_one_effect_and_wakes_nothing_dormant() {
    let world = World::new(json!({
        "obsidianAutoApproveEffects": ["vault_change"],
        "obsidianAllowedActions": ["mkdir"]
    }));
    let assistant = world.connect();
    let user = world.connect();
    assistant
        .act_answered(append("a.md"), &user, "always")
        .unwrap();
    assert!(!asks(&world.connect(), append("b.md")) && asks(&assistant, mkdir()));
    assert_eq!(
        world.config()["obsidianAutoApproveEffects"],
        json!(["note_edit"])
    );
    let listed = grants(&user);
    assert!(
        column(&listed, "effect") == ["note_edit"]
            && column(&listed, "origin")[0].starts_with("request")
    );
}

#[test]
fn each_grant_is_revoked_at_once() {
    let settings = json!({"obsidianAutoApprove": true, "obsidianAllowedActions": ["append"]});
    let world = World::new(settings);
    let assistant = world.connect();
    let user = world.connect();
    let call = with(&append("a.md"), begin_run(&assistant, json!({})));
    for decision in ["run", "session", "here", "always", "once"] {
        assert!(!asks(&assistant, call.clone()));
        let revoke = json!({"action": "revoke", "id": grants(&user)[0]["id"]});
        user.control(revoke.clone()).unwrap();
        user.control(revoke).refused("NotFound");
        assistant
            .act_answered(call.clone(), &user, decision)
            .unwrap();
    }
}

#[test]
fn memory_and_high_risk_ask_each_time_whatever_is_granted() {
    let world = World::trusting();
    world.configure(json!({
        "obsidianMemoryEnabled": true,
        "obsidianAllowedActions": ["append", "move", "undo", "batch"],
        "obsidianAutoApproveEffects": ["note_edit", "vault_change", "memory", "high_risk"]
    }));
    let assistant = world.connect();
    let revision = world.put("a.md", "a");
    let batch = |count| {
        json!({
            "action": "batch",
            "actions": Vec::from_iter((0..count).map(|n| append(&format!("{n}.md"))))
        })
    };
    assert!(!asks(&assistant, batch(50)));
    for (call, effect) in [
        (append("memory/a.md"), "memory"),
        (
            json!({
                "action": "move",
                "path": "a.md",
                "destination": "memory/a.md",
                "revision": revision
            }),
            "memory",
        ),
        (batch(51), "high_risk"),
        (json!({"action": "undo"}), "high_risk"),
    ] {
        let request = assistant.ask(&call);
        assert!(
            request["effects"]
                .as_array()
                .unwrap()
                .contains(&json!(effect)),
            "{request}"
        );
        assert_eq!(request["decisions"], json!(["once", "deny"]));
    }
}

#[test]
fn memory_additions_let_only_new_notes_and_appends_through() {
    let world =
        World::new(json!({"obsidianMemoryEnabled": true, "obsidianAllowMemoryAdditions": true}));
    let assistant = world.connect();
    let write = json!({"action": "write", "path": "memory/a.md", "content": "fact"});
    assert!(!asks(&assistant, write.clone()) && !asks(&assistant, append("memory/a.md")));
    let revision = json!({"revision": world.revision("memory/a.md")});
    assert!(asks(&assistant, with(&write, revision.clone())) && asks(&assistant, append("a.md")));
    assert!(asks(
        &assistant,
        with(
            &json!({"action": "delete", "path": "memory/a.md"}),
            revision
        )
    ));
}

#[test]
fn paranoid_mode_asks_despite_grants_and_survives_a_reset() {
    let world = World::new(json!({}));
    let assistant = world.connect();
    let user = world.connect();
    assistant
        .act_answered(append("a.md"), &user, "here")
        .unwrap();
    assistant.act_answered(mkdir(), &user, "always").unwrap();
    let earlier = assistant.ask(&append("b.md"));
    world.configure(json!({"obsidianAlwaysAsk": true}));
    user.answer(&earlier, "session").refused("InvalidRequest");
    assert_eq!(
        assistant.ask(&append("a.md"))["decisions"],
        json!(["once", "deny"])
    );
    user.control(json!({"action": "enroll", "command": "backup"}))
        .unwrap();
    user.control(json!({"action": "reset_permissions"}))
        .unwrap();
    let config = world.config();
    assert_eq!(
        (grants(&user), &config["obsidianAutoApprove"]),
        (json!([]), &json!(false))
    );
    assert_eq!(config["obsidianAlwaysAsk"], true);
}

#[test]
fn a_damaged_grants_file_grants_nothing() {
    let world = World::new(json!({}));
    let assistant = world.connect();
    let user = world.connect();
    let file = world.state().join("grants.json");
    assistant
        .act_answered(append("a.md"), &user, "here")
        .unwrap();
    let saved = fs::read(&file).unwrap();
    fs::write(&file, &saved[..saved.len() - 2]).unwrap();
    assert!(
        user.act(json!({"action": "status"})).unwrap()["warnings"]
            .to_string()
            .contains("grants.json")
    );
    assistant
        .act_answered(append("a.md"), &user, "here")
        .unwrap();
    assert!(!asks(&assistant, append("a.md")));
}
