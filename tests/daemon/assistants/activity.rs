//! The log answers "what did it do?".

use std::thread;

use super::{append, assistant, connect, read};
use crate::support::*;

fn entries(world: &World, filter: Value) -> Vec<Value> {
    let call = with(&json!({"action": "log", "limit": 100}), filter);
    let reply = world.connect().control(call).unwrap();
    reply["entries"].as_array().unwrap().clone()
}

fn rows(world: &World, filter: Value) -> Vec<String> {
    let row = |entry: &Value| {
        let fields = ["assistant", "action", "path", "outcome", "decision"];
        fields.map(|field| entry[field].as_str().unwrap()).join(" ")
    };
    entries(world, filter).iter().map(row).collect()
}

fn activity(world: &World) -> Vec<String> {
    rows(world, json!({"activity": true}))
}

#[test]
fn each_outcome_is_logged_under_an_asker_that_never_calls_again() {
    let mut world = World::new(json!({}));
    let user = world.connect();
    let coder = assistant(&world, "coder", json!({}));
    let allowed = coder.ask(&append("yes.md"));
    let denied = coder.ask(&append("no.md"));
    let failed = coder.ask(&json!({"action": "write", "path": "taken.md", "content": "x"}));
    coder.ask(&append("stopped.md"));
    world.put("taken.md", "the user's own");
    user.answer(&allowed, "once").unwrap();
    user.answer(&denied, "deny").unwrap();
    user.answer(&failed, "once").unwrap();
    user.control(json!({"action": "stop"})).unwrap();
    user.control(json!({"action": "resume"})).unwrap();
    coder.ask(&append("open.md"));
    world.restart();
    world.configure(json!({"obsidianApprovalTimeoutSeconds": 1}));
    coder.act(append("late.md")).refused("Pending");

    let logged = eventually("the request to expire", || {
        let logged = activity(&world);
        (logged.len() == 6).then_some(logged)
    });
    let expected = [
        "coder append yes.md ok user:once",
        "coder append no.md Denied user:deny",
        "coder write taken.md Conflict user:once",
        "coder append stopped.md Denied user:stop",
        "coder append open.md Denied withdrawn",
        "coder append late.md Denied expired",
    ];
    assert_eq!(logged, expected);
    let of_coder = rows(&world, json!({"assistant": "coder"}));
    assert!(
        expected
            .iter()
            .all(|row| of_coder.contains(&row.to_string()))
    );
}

#[test]
fn each_change_is_one_row_with_its_run_however_its_caller_waits() {
    let world = World::new(json!({}));
    let user = world.connect();
    let coder = assistant(&world, "coder", json!({}));
    let mut replies = Vec::new();

    replies.push(coder.act_answered(append("repeated.md"), &user, "once"));

    user.answer(&coder.ask(&append("moved.md")), "once")
        .unwrap();
    replies.push(connect(&world, "coder").act(append("moved.md")));

    let patient = with(&append("waited.md"), json!({"waitMs": 60_000}));
    thread::scope(|scope| {
        let waiting = scope.spawn(|| coder.act(patient));
        let request = eventually("the request", || user.requests().pop());
        user.answer(&request, "always").unwrap();
        replies.push(waiting.join().unwrap());
    });

    let with_id = with(&append("granted.md"), json!({"requestId": "1"}));
    replies.push(coder.act(with_id.clone()));
    coder.act(with_id).unwrap();
    replies.push(user.control(append("mine.md")));

    coder.act(json!({"action": "status"})).unwrap();
    coder.act(json!({"action": "begin_run"})).unwrap();
    coder.act(read("waited")).unwrap();
    user.control(read("waited")).unwrap();
    user.control(json!({"action": "settings"})).unwrap();

    let expected = [
        "coder append repeated.md ok user:once",
        "coder append moved.md ok user:once",
        "coder append waited.md ok user:always",
        "coder append granted.md ok grant:always",
        "user append mine.md ok user",
        "coder read waited.md ok default",
    ];
    assert_eq!(activity(&world), expected);
    let logged = entries(&world, json!({"activity": true}));
    let mut last_change = 0;
    for (entry, reply) in logged.iter().zip(replies) {
        assert_eq!(entry["kind"], "change");
        assert_eq!(entry["run"], reply.unwrap()["run"]);
        let change = entry["change"].as_i64().unwrap();
        assert!(change > last_change);
        last_change = change;
    }
    assert_eq!(logged[5]["kind"], "read");
}

#[test]
fn a_simple_tool_logs_the_note_that_it_read_and_is_stopped_like_any_call() {
    let world = World::new(json!({}));
    world.put("Lists/Shopping.md", "- milk\n");
    let voice = assistant(&world, "voice", json!({"tools": "simple"}));
    let read_note = json!({"action": "read_note", "note": "shopping"});
    let reply = voice.act(read_note.clone()).unwrap();
    assert_eq!(reply, json!({"text": reply["text"]}));
    assert_eq!(
        activity(&world),
        ["voice read_note Lists/Shopping.md ok default"]
    );
    world.connect().control(json!({"action": "stop"})).unwrap();
    voice.act(read_note).refused("Forbidden");
}
