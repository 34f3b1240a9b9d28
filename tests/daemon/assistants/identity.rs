//! An assistant is never the user, and stays who it is when the daemon starts anew.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use super::*;

fn name_of(peer: &Peer) -> Value {
    peer.act(json!({"action": "status"})).unwrap()["assistant"].clone()
}

/// Tries every method of Control and Approvals.
#[track_caller]
fn assert_is_not_the_user(peer: &Peer, request_id: &str) {
    let decision = json!({"id": request_id, "decision": "always"}).to_string();
    let replies = [
        peer.control(read("a.md")),
        peer.control(json!({"action": "set_assistant", "name": "blind", "see": ["*"]})),
        peer.call("Control.ControlAction", &"not JSON"),
        peer.call("Approvals.ListRequests", &()),
        peer.call("Approvals.DescribeRequest", &request_id),
        peer.call("Approvals.Answer", &(request_id, "once")),
        peer.call("Approvals.Decide", &decision),
    ];
    for reply in replies {
        assert!(reply.refused("Forbidden").contains("only the user"));
    }
}

#[test]
fn an_identified_connection_is_refused_all_that_is_the_users() {
    let world = World::new(json!({}));
    world.put("a.md", "a");
    let user = world.connect();
    let request = world.connect().ask(&append("a.md"));
    let waiting = assistant(&world, "other", json!({})).ask(&append("b.md"));
    assert_is_not_the_user(
        &assistant(&world, "blind", json!({"see": []})),
        waiting["id"].as_str().unwrap(),
    );
    assert_is_not_the_user(&connect(&world, "default"), request["id"].as_str().unwrap());

    assert_eq!(user.requests().last().unwrap()["id"], waiting["id"]);
    let log = user
        .control(json!({"action": "log", "assistant": "blind"}))
        .unwrap();
    let refused = column(&log["entries"], "outcome")
        .into_iter()
        .filter(|outcome| *outcome == "Forbidden");
    assert_eq!(refused.count(), 6, "{log}");
}

#[test]
fn a_name_outlives_a_restart_and_a_kill() {
    let mut world = World::new(json!({}));
    world.put("a.md", "a");
    let user = world.connect();
    user.control(read("a.md")).unwrap();
    let blind = assistant(&world, "blind", json!({"see": []}));
    for end in [World::kill, World::stop, World::kill] {
        end(&mut world);
        world.start();
        blind.act(read("a.md")).refused("NotFound");
        assert_is_not_the_user(&blind, "1");
        identify(&blind, "default").refused("Forbidden");
        assert_eq!(name_of(&blind), "blind");
        user.control(read("a.md")).unwrap();
    }
    identify(&blind, "blind").unwrap();
}

#[test]
fn a_removed_assistant_gets_nothing_after_a_restart_not_even_its_namesakes_share() {
    let mut world = World::new(json!({}));
    let old = assistant(&world, "coder", json!({"see": []}));
    world
        .connect()
        .control(json!({"action": "remove_assistant", "name": "coder"}))
        .unwrap();
    set(&world, "coder", json!({})).unwrap();
    world.restart();
    old.act(json!({"action": "list"})).refused("Forbidden");
}

#[test]
fn the_same_unique_name_on_another_bus_is_somebody_else() {
    let mut world = World::new(json!({}));
    set(&world, "blind", json!({"see": []})).unwrap();
    let identified: Vec<Peer> = (0..12).map(|_| connect(&world, "blind")).collect();
    let names: Vec<String> = identified.iter().map(Peer::name).collect();
    world.replace_bus();
    world.start();
    let peer = eventually("a name to come again", || {
        Some(world.connect()).filter(|peer| names.contains(&peer.name()))
    });
    assert_eq!(name_of(&peer), "default");
}

#[test]
fn where_the_saved_names_cannot_be_read_an_older_connection_must_identify_again() {
    let mut world = World::new(json!({}));
    let blind = assistant(&world, "blind", json!({"see": []}));
    world.stop();
    let set_mode = |world: &World, mode| {
        fs::set_permissions(
            world.state().join("bindings"),
            fs::Permissions::from_mode(mode),
        )
        .unwrap();
    };
    set_mode(&world, 0);
    world.start();
    blind.act(json!({"action": "list"})).refused("Forbidden");
    blind
        .control(json!({"action": "list"}))
        .refused("Forbidden");
    world.connect().control(json!({"action": "list"})).unwrap();
    set_mode(&world, 0o700);
    identify(&blind, "blind").unwrap();
    assert_eq!(name_of(&blind), "blind");
}
