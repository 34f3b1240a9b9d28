//! Grants, requests, runs and undo belong to one assistant.

use super::*;

#[test]
fn the_settings_serve_default_alone_and_only_its_always_changes_them() {
    let world = World::trusting();
    world.configure(json!({"obsidianMemoryEnabled": true, "obsidianAllowMemoryAdditions": true}));
    let voice = assistant(&world, "voice", json!({}));
    let coder = assistant(&world, "coder", json!({}));
    let user = world.connect();
    let before = world.config();
    assert_eq!(voice.ask(&append("a.md"))["assistant"], "voice");
    user.answer(&user.requests()[0], "always").unwrap();
    voice.act(append("b.md")).unwrap();
    coder.act(append("b.md")).refused("Pending");
    voice.act(append("memory/a.md")).refused("Pending");
    assert_eq!(world.config(), before);
    let own = grants(&world).as_array().unwrap().last().unwrap().clone();
    assert_eq!(
        [&own["assistant"], &own["vault"], &own["scope"]],
        ["voice", "main", "always"]
    );

    set(
        &world,
        "voice",
        json!({"memoryAdditions": true, "see": ["*.md"]}),
    )
    .unwrap();
    voice.act(append("memory/b.md")).unwrap();
    user.control(json!({"action": "reset_permissions"}))
        .unwrap();
    assert_eq!(grants(&world), json!([]));
    voice.act(append("memory/c.md")).refused("Pending");
    assert_eq!(
        set(&world, "voice", json!({})).unwrap()["see"],
        json!(["*.md"])
    );
}

#[test]
fn what_authorize_grants_belongs_to_one_assistant() {
    let world = World::new(json!({}));
    let voice = assistant(&world, "voice", json!({}));
    let user = world.connect();
    user.control(json!({"action": "enroll", "command": "lights", "assistant": "voice"}))
        .unwrap();
    user.control(json!({"action": "enroll", "command": "lights", "assistant": "nobody"}))
        .refused("NotFound");
    let lights = json!({"effect": "command", "subject": "lights"});
    let web = json!({"effect": "web", "subject": "https://example.org/", "waitMs": 0});
    voice.authorize(lights.clone()).unwrap();
    world.connect().authorize(lights).refused("Forbidden");
    voice.authorize(web.clone()).refused("Pending");
    user.answer(&user.requests()[0], "always").unwrap();
    connect(&world, "voice")
        .authorize(with(&web, json!({"summary": "again"})))
        .unwrap();
    world.connect().authorize(web).refused("Pending");
}

#[test]
fn an_assistant_that_connects_for_each_call_can_wait_for_a_yes() {
    let world = World::new(json!({}));
    let other = assistant(&world, "other", json!({}));
    let user = world.connect();
    set(&world, "voice", json!({})).unwrap();
    let once = |request: Value| {
        let reply = connect(&world, "voice").act(request);
        // Its connection's end has reached the daemon by the time that a later one is answered.
        world.connect().act(json!({"action": "status"})).unwrap();
        reply
    };
    once(append("a.md")).refused("Pending");
    once(with(
        &append("a.md"),
        json!({"requestId": "added by a bridge"}),
    ))
    .refused("Pending");
    assert_eq!(user.requests().len(), 1);
    assert_eq!(
        other.call("Session.GetRuntimeStatus", &()).unwrap()["openRequests"],
        0
    );
    assert_eq!(
        other.act(json!({"action": "cancel"})).unwrap()["withdrawn"],
        0
    );
    user.answer(&user.requests()[0], "once").unwrap();
    assert_eq!(once(append("a.md")).unwrap()["replayed"], true);
    assert_eq!(world.text("a.md"), "x");

    other.act(json!({"action": "undo"})).refused("NotFound");
    once(json!({"action": "undo", "waitMs": 0})).refused("Pending");
    user.answer(&user.requests()[0], "once").unwrap();
    assert!(!world.has("a.md"));
}

#[test]
fn a_removed_assistant_is_gone_for_good() {
    let world = World::trusting();
    let old = assistant(&world, "coder", json!({}));
    let user = world.connect();
    let done = with(&append("a.md"), json!({"requestId": "r"}));
    let run = old.act_answered(done.clone(), &user, "always").unwrap()["run"].clone();
    old.ask(&json!({"action": "mkdir", "path": "x"}));
    user.control(json!({"action": "remove_assistant", "name": "coder"}))
        .unwrap();
    assert!(user.requests().is_empty() && !grants(&world).to_string().contains("coder"));
    let new = assistant(&world, "coder", json!({}));
    for request in [done.clone(), json!({"action": "status"})] {
        old.act(request).refused("Forbidden");
    }
    new.act(done).refused("Pending");
    new.act(json!({"action": "changes", "run": run}))
        .refused("NotFound");
    new.act(json!({"action": "undo"})).refused("NotFound");
    user.control(json!({"action": "remove_assistant", "name": "default"}))
        .refused("InvalidRequest");
    user.control(json!({"action": "remove_assistant", "name": "nobody"}))
        .refused("NotFound");
}

#[test]
fn runs_and_the_log_name_the_assistant_and_the_log_filters() {
    let world = World::new(json!({}));
    world.put("Work/a.md", "x");
    let coder = assistant(&world, "coder", json!({}));
    let user = world.connect();
    coder.act(read("Work/a")).unwrap();
    coder.act_answered(append("b.md"), &user, "once").unwrap();
    user.control(append("Work/c.md")).unwrap();
    let runs = user.control(json!({"action": "runs"})).unwrap()["runs"].clone();
    assert_eq!(
        (column(&runs, "assistant"), column(&runs, "vault")),
        (vec!["user", "coder"], vec!["main"; 2])
    );
    let log = |filter| {
        let entries = user
            .control(with(&json!({"action": "log"}), filter))
            .unwrap()["entries"]
            .clone();
        column(&entries, "action")
            .iter()
            .zip(column(&entries, "path"))
            .map(|(it, path)| format!("{it} {path}"))
            .collect::<Vec<_>>()
    };
    assert_eq!(
        log(json!({"assistant": "coder", "path": "work"})),
        ["read Work/a.md"]
    );
    assert_eq!(
        log(json!({"changes": true})),
        [
            "append b.md",
            "answer b.md",
            "append b.md",
            "append Work/c.md"
        ]
    );
}
