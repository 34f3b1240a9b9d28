//! Modes, scopes, disabled actions and asking for reads.

use super::{append, asks, begin_run};
use crate::support::*;

fn offered(peer: &Peer, action: &str) -> bool {
    let definition = peer.call("Session.GetToolDefinition", &()).unwrap();
    definition["tools"][0]["inputSchema"]["properties"]["action"]["enum"]
        .as_array()
        .unwrap()
        .contains(&json!(action))
}

#[test]
fn ask_only_reads_and_no_run_widens_that() {
    let world = World::trusting();
    world.configure(json!({"obsidianMode": "ask"}));
    let peer = world.connect();
    let run = begin_run(&peer, json!({"mode": "agent"}));
    for call in [
        append("a.md"),
        json!({"action": "mkdir", "path": "a"}),
        json!({"action": "daily", "content": "x"}),
    ] {
        peer.act(with(&call, run.clone())).refused("Forbidden");
        peer.control(call).unwrap();
    }
    peer.act(json!({"action": "undo"})).refused("Forbidden");
    assert!(offered(&peer, "read") && !offered(&peer, "write") && !offered(&peer, "initialize"));
}

#[test]
fn plan_writes_two_files_in_the_runs_own_folder() {
    let world = World::new(json!({}));
    let assistant = world.connect();
    let user = world.connect();
    let begun = assistant
        .act(json!({"action": "begin_run", "mode": "plan"}))
        .unwrap();
    let run = json!({"run": begun["run"]});
    let folder = begun["planFolder"].as_str().unwrap();
    assert!(folder.starts_with("plans/") && !folder.contains(&begun["run"].as_str().unwrap()[..8]));
    assistant
        .act_answered(
            with(&append(&format!("{folder}/plan.md")), run.clone()),
            &user,
            "run",
        )
        .unwrap();
    assistant
        .act(with(&append(&format!("{folder}/contract.md")), run.clone()))
        .unwrap();
    for path in [
        &format!("{folder}/other.md"),
        "plan.md",
        "plans/another/plan.md",
    ] {
        assistant
            .act(with(&append(path), run.clone()))
            .refused("Forbidden");
    }
    let inner = begin_run(&assistant, with(&run, json!({"mode": "agent"})));
    assistant
        .act(with(&append("a.md"), inner))
        .refused("Forbidden");
}

#[test]
fn a_path_scope_binds_both_ends_of_every_change() {
    let world = World::trusting();
    let peer = world.connect();
    let revision = world.put("out.md", "[[a]]");
    let run = begin_run(&peer, json!({"pathScope": ["work/**"]}));
    let written = peer
        .act(with(&append("work/deep/a.md"), run.clone()))
        .unwrap();
    let moving =
        json!({"action": "move", "path": "work/deep/a.md", "revision": written["revision"]});
    let before = world.snapshot();
    for call in [
        append("workshop/a.md"),
        with(&moving, json!({"destination": "a.md"})),
        with(
            &moving,
            json!({"destination": "work/b.md", "updateLinks": true}),
        ),
        json!({
            "action": "move",
            "path": "out.md",
            "destination": "work/out.md",
            "revision": revision
        }),
        json!({"action": "batch", "actions": [append("work/c.md"), append("out.md")]}),
    ] {
        peer.act(with(&call, run.clone())).refused("Forbidden");
    }
    assert_eq!(world.snapshot(), before);
    peer.act(with(&json!({"action": "read", "path": "out.md"}), run))
        .unwrap();
    peer.act(json!({"action": "begin_run", "pathScope": ["["]}))
        .refused("InvalidRequest");
}

#[test]
fn a_disabled_action_is_forbidden_in_a_batch_too() {
    let world = World::trusting();
    world.configure(json!({"obsidianDisabledActions": ["append", "search"]}));
    let peer = world.connect();
    for call in [
        append("a.md"),
        json!({"action": "batch", "actions": [append("a.md")]}),
        json!({"action": "search"}),
    ] {
        peer.act(call).refused("Forbidden");
    }
    assert!(offered(&peer, "write") && !offered(&peer, "append") && !offered(&peer, "search"));
}

#[test]
fn reads_can_ask_and_are_made_under_the_rules_at_their_collection() {
    let world = World::new(json!({"obsidianAskForReads": true}));
    let assistant = world.connect();
    let user = world.connect();
    world.put("a.md", "text");
    let read = json!({"action": "read", "path": "a.md"});
    assert_eq!(
        assistant.act_answered(read.clone(), &user, "once").unwrap()["content"],
        "text"
    );
    assistant
        .act_answered(read.clone(), &user, "deny")
        .refused("Denied");
    for action in ["list", "tags", "tasks", "trash", "check", "daily"] {
        assert!(asks(&assistant, json!({"action": action})), "{action}");
    }
    assert!(asks(
        &assistant,
        json!({"action": "search", "query": "text"})
    ));
    user.answer(&assistant.ask(&read), "session").unwrap();
    world.put(".obsidian-agentignore", "a.md");
    assistant.act(read).refused("NotFound");
    assert!(!asks(&assistant, json!({"action": "list"})));
}

#[test]
fn another_vault_ends_runs_and_their_grants() {
    let world = World::new(json!({}));
    let assistant = world.connect();
    let user = world.connect();
    let run = begin_run(&assistant, json!({}));
    assistant
        .act_answered(with(&append("a.md"), run.clone()), &user, "run")
        .unwrap();
    world.configure(json!({"obsidianVaultPath": "~/other"}));
    user.control(json!({"action": "initialize"})).unwrap();
    assistant
        .act(with(&append("a.md"), run.clone()))
        .refused("NotFound");
    user.control(with(&json!({"action": "undo"}), run))
        .refused("NotFound");
    assert_eq!(super::grants(&user), json!([]));
}
