//! `stop` and `resume`.

use std::fs;

use super::{append, assistant, connect, grants, read};
use crate::support::*;

fn stop(world: &World, name: Option<&str>) -> Reply {
    let call = json!({"action": "stop", "assistant": name});
    world.connect().control(call)
}

fn resume(world: &World, name: Option<&str>) -> Reply {
    let call = json!({"action": "resume", "assistant": name});
    world.connect().control(call)
}

fn list() -> Value {
    json!({"action": "list"})
}

fn status() -> Value {
    json!({"action": "status"})
}

#[test]
fn a_stop_denies_requests_and_ends_runs_with_their_grants() {
    let world = World::new(json!({}));
    let user = world.connect();
    let coder = assistant(&world, "coder", json!({}));
    let voice = assistant(&world, "voice", json!({}));
    let run = json!({"run": coder.act(json!({"action": "begin_run"})).unwrap()["run"]});
    let in_run = with(&append("a.md"), run.clone());
    coder.act_answered(in_run.clone(), &user, "run").unwrap();
    let waiting = coder.ask(&append("b.md"));
    voice.ask(&append("c.md"));
    let signals = user.signals();

    let reply = stop(&world, Some("coder")).unwrap();
    assert_eq!(reply, json!({"stopped": ["coder"]}));
    let resolved = signals.next();
    assert!(resolved.contains(waiting["id"].as_str().unwrap()) && resolved.contains("denied"));
    assert_eq!(column(&json!(user.requests()), "assistant"), ["voice"]);
    assert_eq!(grants(&world), json!([]));

    assert_eq!(
        resume(&world, Some("coder")).unwrap(),
        json!({"stopped": []})
    );
    coder.act(append("b.md")).refused("Denied");
    coder.act(in_run).refused("NotFound");
    coder.act(read("a.md")).unwrap();
    assert!(!world.has("b.md"));
}

#[test]
fn a_stopped_assistant_gets_only_its_status_also_after_a_restart() {
    let mut world = World::new(json!({}));
    world.put("a.md", "a");
    let user = world.connect();
    let coder = assistant(&world, "coder", json!({}));
    let web =
        json!({"effect": "web", "subject": "https://a.example", "requestId": "1", "waitMs": 0});
    coder.authorize(web.clone()).refused("Pending");
    user.answer(&user.requests()[0], "always").unwrap();
    stop(&world, Some("coder")).unwrap();

    for _ in 0..2 {
        let coder = connect(&world, "coder");
        let actions = coder.call("Session.ListActions", &()).unwrap();
        for action in column(&actions["actions"], "name") {
            if action != "status" {
                coder.act(json!({"action": action})).refused("Forbidden");
            }
        }
        coder.act(read("a.md")).refused("Forbidden");
        coder.authorize(web.clone()).refused("Forbidden");
        assert_eq!(coder.act(status()).unwrap()["stopped"], json!(["coder"]));
        assert_eq!(user.control(status()).unwrap()["stopped"], json!(["coder"]));
        let other = world.connect();
        assert_eq!(other.act(status()).unwrap().get("stopped"), None);
        other.act(read("a.md")).unwrap();
        world.restart();
    }
}

#[test]
fn without_a_name_all_are_stopped_also_those_added_later() {
    let world = World::new(json!({}));
    let user = world.connect();
    let coder = assistant(&world, "coder", json!({}));
    let reply = stop(&world, None).unwrap();
    assert_eq!(reply["stopped"], json!(["default", "coder"]));
    let later = assistant(&world, "later", json!({}));
    for peer in [&coder, &later, &world.connect()] {
        peer.act(list()).refused("Forbidden");
    }
    user.control(append("mine.md")).unwrap();

    resume(&world, Some("coder")).unwrap();
    coder.act(list()).unwrap();
    let listed = user.control(json!({"action": "assistants"})).unwrap();
    let entries = listed["assistants"].as_array().unwrap();
    let stopped: Vec<&Value> = entries.iter().map(|entry| &entry["stopped"]).collect();
    assert_eq!(stopped, [true, false, true]);

    resume(&world, None).unwrap();
    later.act(list()).unwrap();
}

#[test]
fn only_the_user_stops_and_resumes_and_a_name_must_exist() {
    let world = World::new(json!({}));
    let coder = assistant(&world, "coder", json!({}));
    coder.act(json!({"action": "stop"})).refused("Forbidden");
    stop(&world, Some("nobody")).refused("NotFound");
    stop(&world, Some("coder")).unwrap();
    coder
        .control(json!({"action": "resume"}))
        .refused("Forbidden");
    resume(&world, Some("nobody")).refused("NotFound");
    // A slip in the name must not resume everyone.
    resume(&world, Some("")).refused("NotFound");
    let misnamed = json!({"action": "resume", "name": "default"});
    world.connect().control(misnamed).refused("InvalidRequest");
    coder.act(list()).refused("Forbidden");

    let remove = json!({"action": "remove_assistant", "name": "coder"});
    world.connect().control(remove).unwrap();
    assistant(&world, "coder", json!({})).act(list()).unwrap();
}

#[test]
fn a_damaged_record_of_stops_stops_everyone_until_resume() {
    let mut world = World::new(json!({}));
    assistant(&world, "coder", json!({}));
    stop(&world, Some("coder")).unwrap();
    world.stop();
    fs::write(world.state().join("stopped.json"), "{\"version\": 1, \"al").unwrap();
    world.start();
    connect(&world, "coder").act(list()).refused("Forbidden");
    resume(&world, None).unwrap();
    world.restart();
    connect(&world, "coder").act(list()).unwrap();
}
