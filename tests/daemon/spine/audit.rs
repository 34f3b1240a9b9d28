//! The operation log, and the messages that go to the journal where there is one.

use std::fs;

use crate::support::*;

#[test]
fn every_call_leaves_one_entry_without_text() {
    let mut world = World::at_noon();
    world.open(json!({}));
    let assistant = world.connect();
    let user = world.connect();
    let write = json!({"action": "write", "path": "a.md", "content": "SECRET"});
    let run = assistant.act_answered(write, &user, "once").unwrap()["run"].clone();
    assistant
        .act(json!({"action": "read", "path": "a.md"}))
        .unwrap();
    assistant
        .act(json!({"action": "search", "query": "SECRET words"}))
        .unwrap();
    assistant
        .act(json!({"action": "read", "path": "a.md", "heading": "SECRET"}))
        .refused("InvalidRequest");
    assistant
        .act(json!({"action": "read", "path": "../x\nSECRET"}))
        .refused("InvalidPath");
    assistant
        .call("Session.ObsidianAction", &"SECRET")
        .refused("InvalidRequest");
    let web = json!({
        "effect": "web",
        "subject": "https://SECRET@a.example/SECRET",
        "summary": "SECRET",
        "waitMs": 0
    });
    assistant.authorize(web).refused("Pending");

    let log = user.control(json!({"action": "log"})).unwrap()["entries"].clone();
    let brief = |entry: &Value| {
        json!(["action", "path", "outcome", "decision", "bytes"].map(|field| &entry[field]))
    };
    let expected = json!([
        ["adopt", "", "ok", "user", 0],
        ["write", "a.md", "Pending", "none", 6],
        ["describe_request", "a.md", "ok", "none", 0],
        ["answer", "a.md", "ok", "user:once", 0],
        ["write", "a.md", "ok", "user:once", 6],
        ["read", "a.md", "ok", "default", 6],
        ["search", "", "ok", "default", 12],
        ["read", "a.md", "InvalidRequest", "none", 0],
        ["read", "../x", "InvalidPath", "none", 0],
        ["unknown", "", "InvalidRequest", "none", 6],
        ["authorize", "", "Pending", "none", 31],
    ]);
    assert_eq!(
        Value::from_iter(log.as_array().unwrap().iter().map(brief)),
        expected
    );
    assert_eq!(
        log[4],
        with(&log[4], json!({"run": run, "caller": assistant.name()}))
    );
    let file =
        fs::read_to_string(world.state().join(format!("log/{}.jsonl", world.today()))).unwrap();
    assert!(
        file.contains("a.example") && !(file + &world.messages()).to_uppercase().contains("SECRET")
    );
}

#[test]
fn the_log_is_paged_from_a_time_and_kept_for_thirty_days() {
    let mut world = World::new(json!({}));
    let day_file = |days: i64| {
        let time = jiff::Timestamp::now() - jiff::SignedDuration::from_hours(24 * days);
        let file = world
            .state()
            .join(format!("log/{}.jsonl", &time.to_string()[..10]));
        fs::write(
            &file,
            format!(
                "{}\n{{\"cut sh",
                json!({"version": 1, "time": time, "action": "old"})
            ),
        )
        .unwrap();
        file
    };
    let kept = day_file(29);
    let dropped = day_file(32);
    world.restart();
    eventually("the old day to go", || (!dropped.exists()).then_some(()));
    let log = |more| {
        world
            .connect()
            .control(with(&json!({"action": "log", "limit": 1}), more))
    };
    assert!(kept.exists());
    assert_eq!(log(json!({})).unwrap()["entries"][0]["action"], "old");
    assert_eq!(
        log(json!({"offset": 1})).unwrap()["entries"][0]["action"],
        "adopt"
    );
    assert_eq!(
        log(json!({"since": "2d"})).unwrap()["entries"][0]["action"],
        "adopt"
    );
    assert_eq!(
        log(json!({"newestFirst": true})).unwrap()["entries"][0]["action"],
        "log"
    );
    assert_eq!(
        log(json!({"since": "2999-01-01"})).unwrap()["entries"],
        json!([])
    );
    log(json!({"since": "soon"})).refused("InvalidRequest");
}
