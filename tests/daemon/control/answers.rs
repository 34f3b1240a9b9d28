//! What an answer comes to, and what it doesn't.

use super::{append, begin_run};
use crate::support::*;

#[test]
fn whoever_decides_learns_the_outcome() {
    let world = World::new(json!({}));
    let assistant = world.connect();
    let user = world.connect();
    let decide = |request: &Value, more| {
        user.call(
            "Approvals.Decide",
            &with(&json!({"id": request["id"]}), more).to_string(),
        )
    };
    let files = json!([{"path": "a.md", "content": "mine"}]);
    let request = assistant.ask(&append("a.md"));
    decide(&request, json!({"decision": "always", "files": files})).refused("InvalidRequest");
    let applied = decide(&request, json!({"decision": "once", "files": files})).unwrap();
    assert_eq!(
        applied,
        json!({"outcome": "applied", "run": assistant.act(append("a.md")).unwrap()["run"]})
    );
    assert_eq!(world.text("a.md"), "mine");

    assert_eq!(
        decide(&assistant.ask(&append("b.md")), json!({"decision": "deny"})).unwrap(),
        json!({"outcome": "denied"})
    );
    let skip = json!({"decision": "once", "files": [{"path": "c.md", "skip": true}]});
    assert_eq!(
        decide(&assistant.ask(&append("c.md")), skip).unwrap()["outcome"],
        "denied"
    );

    let request = assistant.ask(
        &json!({"action": "write", "path": "a.md", "content": "x", "revision": sha256("mine")}),
    );
    world.put("a.md", "typed meanwhile");
    let failed = decide(&request, json!({"decision": "once"})).unwrap();
    assert!(
        failed["outcome"] == "failed" && failed["error"].as_str().unwrap().starts_with("Conflict"),
        "{failed}"
    );
    decide(&request, json!({"decision": "once"})).refused("NotFound");
}

#[test]
fn a_yes_to_a_read_serves_one_call() {
    let world = World::new(json!({"obsidianAskForReads": true}));
    world.put("a.md", "x");
    let assistant = world.connect();
    let user = world.connect();
    let read = json!({"action": "read", "path": "a.md", "requestId": "r", "waitMs": 0});
    assert_eq!(
        assistant.act_answered(read.clone(), &user, "once").unwrap()["content"],
        "x"
    );
    user.answer(&assistant.ask(&read), "once").unwrap();
    user.control(json!({"action": "reset_permissions"}))
        .unwrap();
    assistant.act(read).refused("Pending");
}

#[test]
fn a_request_id_does_not_outlast_a_revoked_permission() {
    let world = World::new(json!({}));
    let assistant = world.connect();
    let user = world.connect();
    let grant = user
        .control(json!({"action": "enroll", "command": "lights"}))
        .unwrap();
    let run = json!({"effect": "command", "subject": "lights", "requestId": "r"});
    assistant.authorize(run.clone()).unwrap();
    user.control(json!({"action": "revoke", "id": grant["id"]}))
        .unwrap();
    assistant.authorize(run).refused("Forbidden");
}

#[test]
fn hiding_a_note_withdraws_its_request() {
    let world = World::new(json!({"obsidianAskForReads": true}));
    ["a.md", "b.md", "c.md"]
        .iter()
        .for_each(|path| drop(world.put(path, "secret")));
    let assistant = world.connect();
    let user = world.connect();
    let requests = [
        append("a.md"),
        json!({"action": "read", "path": "b.md"}),
        append("c.md"),
    ]
    .map(|it| assistant.ask(&it));
    let signals = user.signals();
    let id = |at: usize| requests[at]["id"].as_str().unwrap();
    world.put(".obsidian-agentignore", "a.md");
    user.call("Approvals.DescribeRequest", &id(0))
        .refused("NotFound");
    assert_eq!(signals.next(), format!("Resolved {} withdrawn", id(0)));
    // Nobody looks this time, as when only a notification shows it.
    world.put(".obsidian-agentignore", "a.md\nb.md");
    assert_eq!(signals.next(), format!("Resolved {} withdrawn", id(1)));
    assert_eq!(column(&user.requests().into(), "id"), [id(2)]);
    assistant.act(append("a.md")).refused("Denied");
}

#[test]
fn the_permissive_warning_follows_the_decision() {
    let world = World::new(json!({"obsidianAutoApprove": true}));
    let plain = json!({
        "obsidianAutoApproveEffects": ["web"],
        "obsidianAllowedActions": [],
        "obsidianDisabledActions": [],
        "obsidianAlwaysAsk": false,
        "obsidianMode": "agent"
    });
    for (settings, is_permissive) in [
        (json!({}), false),
        (json!({"obsidianAllowedActions": ["daily"]}), true),
        (
            json!({"obsidianAllowedActions": ["daily"], "obsidianDisabledActions": ["daily"]}),
            false,
        ),
        (
            json!({"obsidianAllowedActions": ["undo", "batch", "read"]}),
            false,
        ),
        (
            json!({"obsidianAutoApproveEffects": ["web", "note_edit"]}),
            true,
        ),
        (
            json!({"obsidianAutoApproveEffects": ["web", "note_edit"], "obsidianAlwaysAsk": true}),
            false,
        ),
        (
            json!({"obsidianAutoApproveEffects": ["web", "note_edit"], "obsidianMode": "ask"}),
            false,
        ),
    ] {
        world.configure(with(&plain, settings.clone()));
        let status = world
            .connect()
            .control(json!({"action": "status"}))
            .unwrap();
        assert_eq!(
            status["warnings"].to_string().contains("permissive"),
            is_permissive,
            "{settings}"
        );
    }
}

#[test]
fn abandoned_runs_make_room_and_spare_those_of_others() {
    let world = World::new(json!({}));
    let patient = world.connect();
    let own = begin_run(&patient, json!({}));
    let abandoned: Vec<Value> = (0..260)
        .map(|_| begin_run(&world.connect(), json!({})))
        .collect();
    let list_in = |run| patient.act(with(run, json!({"action": "list"})));
    list_in(&own).unwrap();
    list_in(&abandoned[0]).refused("NotFound");
    list_in(&abandoned[259]).unwrap();
}
