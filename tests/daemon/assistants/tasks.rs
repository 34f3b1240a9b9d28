//! Asking less: tasks, lasting answers that settle a queue, and each assistant's own switches.

use super::{add_vault, append, assistant, connect, grants};
use crate::support::*;

fn in_task(call: Value) -> Value {
    with(&call, json!({"run": "task"}))
}

fn open_paths(user: &Peer) -> Vec<Value> {
    let requests = user.requests();
    requests.iter().map(|it| it["paths"][0].clone()).collect()
}

#[test]
fn a_task_of_ten_changes_on_ten_connections_takes_two_answers_and_one_undo() {
    let world = World::new(json!({}));
    let user = world.connect();
    // It needs no `begin_run`.
    assistant(&world, "coder", json!({"actions": ["append", "mkdir"]}));
    let mut answers = 0;
    let mut runs = Vec::new();
    for number in 0..10 {
        let call = match number % 3 {
            2 => json!({"action": "mkdir", "path": format!("f{number}"), "waitMs": 0}),
            _ => append(&format!("{number}.md")),
        };
        let coder = connect(&world, "coder");
        let mut reply = coder.act(in_task(call.clone()));
        if reply.is_err() {
            user.answer(&user.requests()[0], "run").unwrap();
            answers += 1;
            reply = coder.act(in_task(call));
        }
        runs.push(reply.unwrap()["run"].clone());
    }
    runs.dedup();
    assert_eq!((answers, runs.len()), (2, 1));

    // The task's grants reach no call outside it.
    let coder = connect(&world, "coder");
    coder.act(append("outside.md")).refused("Pending");
    let voice = assistant(&world, "voice", json!({}));
    voice.act(in_task(append("other.md"))).refused("Pending");

    let undo = json!({"action": "undo", "run": runs[0]});
    user.control(undo).unwrap();
    assert!(!world.has("0.md") && !world.has("f2") && !world.has("9.md"));
}

#[test]
fn each_vault_has_its_own_task_whose_end_withdraws_its_requests() {
    let world = World::new(json!({}));
    add_vault(&world, "work");
    let user = world.connect();
    let coder = assistant(&world, "coder", json!({"vaults": ["main", "work"]}));
    let first = coder.act_answered(in_task(append("a.md")), &user, "run");
    let at_work = with(&in_task(append("a.md")), json!({"vault": "work"}));
    let second = coder.act_answered(at_work, &user, "once");
    let first = first.unwrap()["run"].clone();
    assert_ne!(first, second.unwrap()["run"]);

    let mkdir = in_task(json!({"action": "mkdir", "path": "f", "requestId": "1"}));
    coder.ask(&mkdir);
    let ended = coder.act(in_task(json!({"action": "end_run"}))).unwrap();
    assert_eq!(ended["run"], first);
    assert_eq!(grants(&world), json!([]));
    coder.act(mkdir).refused("Denied");
}

#[test]
fn the_task_of_an_unnamed_caller_ends_with_its_connection() {
    let world = World::new(json!({}));
    let user = world.connect();
    let caller = world.connect();
    caller
        .act_answered(in_task(append("a.md")), &user, "run")
        .unwrap();
    caller.act(in_task(append("b.md"))).unwrap();
    let other = world.connect();
    other.act(in_task(append("c.md"))).refused("Pending");
    drop(caller);
    eventually("the grant's end", || {
        (grants(&world) == json!([])).then_some(())
    });
}

#[test]
fn a_lasting_yes_settles_just_the_open_requests_that_it_covers() {
    let paths = ["In/a.md", "In/b.md", "Out/c.md", "In/a.md"];
    for (decision, left_open) in [
        ("once", &["In/b.md", "Out/c.md", "In/a.md"][..]),
        ("here", &["In/b.md", "Out/c.md"]),
        ("folder", &["Out/c.md"]),
        ("run", &[]),
        ("session", &[]),
        ("always", &[]),
    ] {
        let world = World::new(json!({}));
        for path in paths {
            world.put(path, "old\n");
        }
        let user = world.connect();
        let coder = assistant(&world, "coder", json!({}));
        let call = |number: usize| {
            let content = json!({"content": format!("line {number}")});
            in_task(with(&append(paths[number]), content))
        };
        let requests = [0, 1, 2, 3].map(|number| coder.ask(&call(number)));
        coder.ask(&in_task(json!({"action": "mkdir", "path": "New"})));
        let voice = assistant(&world, "voice", json!({}));
        voice.ask(&append("In/voice.md"));

        user.answer(&requests[0], decision).unwrap();
        let expected = [left_open, &["New", "In/voice.md"]].concat();
        assert_eq!(open_paths(&user), expected, "{decision}");
        for (number, path) in paths.into_iter().enumerate().skip(1) {
            let reply = coder.act(call(number));
            let text = std::fs::read_to_string(world.vault().join(path)).unwrap();
            let is_settled = !left_open.contains(&path);
            assert_eq!(reply.is_ok(), is_settled, "{decision} {path}");
            let times_written = text.matches(&format!("line {number}")).count();
            assert_eq!(times_written, usize::from(is_settled), "{decision} {path}");
        }
    }
}

#[test]
fn a_lasting_yes_settles_nothing_that_asks_each_time_or_has_changed() {
    let world = World::new(json!({"obsidianMemoryEnabled": true}));
    let revision = world.put("stale.md", "old");
    let user = world.connect();
    let coder = assistant(&world, "coder", json!({}));
    let first = coder.ask(&append("a.md"));
    coder.ask(&append("memory/fact.md"));
    let risky = json!({"content": "![](https://a.example/x.png)"});
    coder.ask(&with(&append("risky.md"), risky));
    let stale =
        json!({"action": "write", "path": "stale.md", "content": "new", "revision": revision});
    coder.ask(&stale);
    let own_revision = world.put("stale.md", "the user's own");

    user.answer(&first, "always").unwrap();
    assert_eq!(open_paths(&user), ["memory/fact.md", "risky.md"]);
    coder.act(stale).refused("Conflict");
    assert_eq!(world.revision("stale.md"), own_revision);
}

#[test]
fn each_assistant_has_its_own_switches() {
    let world = World::new(json!({"obsidianMemoryEnabled": true}));
    let user = world.connect();
    let other = assistant(&world, "other", json!({}));
    assistant(&world, "coder", json!({}));
    let web = json!({"effect": "web", "subject": "https://a.example", "waitMs": 0});
    for name in ["coder", "default"] {
        let peer = connect(&world, name);
        for effect in ["note_edit", "memory", "web"] {
            let attempt = |peer: &Peer, number: usize| match effect {
                "note_edit" => peer.act(append(&format!("{name}{number}.md"))),
                "memory" => peer.act(append(&format!("memory/{name}{number}.md"))),
                _ => peer.authorize(web.clone()),
            };
            let grant = json!({"action": "grant", "assistant": name, "effect": effect});
            let granted = user.control(grant).unwrap();
            assert_eq!(grants(&world), json!([granted]));
            attempt(&peer, 1).unwrap();
            attempt(&other, 2).refused("Pending");
            let revoke = json!({"action": "revoke", "id": granted["id"]});
            user.control(revoke).unwrap();
            attempt(&peer, 3).refused("Pending");
        }
    }
    for effect in ["high_risk", "script", "command", "self_modify"] {
        let grant = json!({"action": "grant", "assistant": "coder", "effect": effect});
        user.control(grant).refused("InvalidRequest");
    }
}

#[test]
fn the_user_is_shown_names_that_they_know_and_who_asked_for_outside_effects() {
    let mut world = World::new(json!({}));
    let user = world.connect();
    let claude = assistant(&world, "claude", json!({}));
    let request = claude.ask(&append("a.md"));
    assert_eq!(request["asker"], "Claude Code");
    let vault = world.vault();
    let folder_name = vault.file_name().unwrap().to_str();
    assert_eq!(request["vaultTitle"].as_str(), folder_name);
    let own_program = std::env::current_exe().unwrap();
    let own_name = own_program.file_name().unwrap().to_str();
    let unnamed = world.connect();
    assert_eq!(unnamed.ask(&append("b.md"))["asker"].as_str(), own_name);

    let skill = json!({"effect": "skill", "subject": "pdf", "waitMs": 0});
    claude.authorize(skill).refused("Pending");
    world.restart();
    let listed = user.control(json!({"action": "assistants"})).unwrap();
    assert_eq!(listed["assistants"][0]["outsideEffects"], json!([]));
    assert_eq!(listed["assistants"][1]["outsideEffects"], json!(["skill"]));
}
