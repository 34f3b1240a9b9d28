//! A call that comes again after a restart is applied once.

use super::append;
use crate::support::*;

fn lines(world: &World) -> usize {
    world.text("a.md").matches("milk").count()
}

fn crash(world: &mut World) {
    world.kill();
    world.start();
}

fn named(world: &World) -> Peer {
    let peer = world.connect();
    peer.call(
        "Session.Identify",
        &json!({"assistant": "coder"}).to_string(),
    )
    .unwrap();
    peer
}

#[test]
fn a_request_id_gets_the_same_reply_from_the_next_daemon() {
    let mut world = World::trusting();
    let call = with(&append("a.md", "milk"), json!({"requestId": "one"}));
    let first = world.connect().act(call.clone()).unwrap();
    for _ in 0..2 {
        crash(&mut world);
        assert_eq!(
            world.connect().act(call.clone()).unwrap(),
            with(&first, json!({"replayed": true}))
        );
    }
    world
        .connect()
        .act(with(&call, json!({"content": "tea"})))
        .refused("InvalidRequest");
    assert_eq!(lines(&world), 1);
    world
        .connect()
        .act(with(&call, json!({"requestId": "two"})))
        .unwrap();
    assert_eq!(lines(&world), 2);
}

#[test]
fn an_outcome_that_was_not_collected_is_given_once_by_the_next_daemon() {
    for is_in_a_run in [false, true] {
        let mut world = World::new(json!({}));
        let assistant = world.connect();
        let user = world.connect();
        let plain = with(&append("a.md", "milk"), json!({"waitMs": 0}));
        let run = is_in_a_run
            .then(|| assistant.act(json!({"action": "begin_run"})).unwrap()["run"].clone());
        let call = with(&plain, json!({"run": run}));
        user.answer(&assistant.ask(&call), "once").unwrap();
        crash(&mut world);
        world.connect().act(plain.clone()).refused("Pending");
        assert_eq!(assistant.act(call).unwrap()["replayed"], true);
        crash(&mut world);
        assistant.act(plain).refused("Pending");
        assert_eq!(lines(&world), 1);
    }
}

#[test]
fn a_named_assistant_collects_on_a_new_connection_and_in_a_new_run() {
    let mut world = World::new(json!({}));
    let user = world.connect();
    user.control(json!({"action": "set_assistant", "name": "coder"}))
        .unwrap();
    let in_a_new_run = |peer: &Peer, id: &str| {
        let run = peer.act(json!({"action": "begin_run"})).unwrap()["run"].clone();
        with(
            &append("a.md", "milk"),
            json!({"run": run, "requestId": id, "waitMs": 0}),
        )
    };
    let first = named(&world);
    user.answer(&first.ask(&in_a_new_run(&first, "one")), "once")
        .unwrap();
    world.restart();
    let second = named(&world);
    assert_eq!(
        second.act(in_a_new_run(&second, "two")).unwrap()["replayed"],
        true
    );
    world.restart();
    let third = named(&world);
    third.act(in_a_new_run(&third, "three")).refused("Pending");
    assert_eq!(lines(&world), 1);
}
