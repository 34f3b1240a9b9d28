//! What a released version stored, was sent and replied must hold in every later one.
//! `tests/released/` is only ever added to.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use crate::support::*;

const RELEASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/released");

/// Texts that a release replied, and what has replaced them. CHANGELOG.md names each kind.
const CORRECTED: [(&str, &str); 9] = [
    ("Delete \"back.md\"", "Delete back"),
    ("Delete \"trashed.md\"", "Delete trashed"),
    ("Delete \"gone.md\"", "Delete gone"),
    ("Make the folder \"granted\"", "Make the folder granted"),
    ("Create \"list.md\"", "Create list"),
    ("Create \"Inbox/new.md\"", "Create new"),
    ("Edit \"list.md\"", "Add \"x\" to list"),
    ("Edit \"Projects/plan.md\"", "Add \"x\" to plan"),
    ("Edit \"todo.md\"", "Tick \"paint\" in todo"),
];

/// A home as a release left it, with no daemon yet. Its times are in 2099, so that nothing is
/// pruned.
pub fn restored_world(release: &str) -> World {
    let world = World::bare();
    let stored = Path::new(RELEASES).join(release).join("home");
    for file in ignore::WalkBuilder::new(&stored)
        .standard_filters(false)
        .build()
        .flatten()
        .filter(|it| it.path().is_file())
    {
        let target = world
            .home()
            .join(file.path().strip_prefix(&stored).unwrap());
        fs::create_dir_all(target.parent().unwrap()).unwrap();
        let bytes = fs::read(file.path()).unwrap();
        fs::write(
            target,
            str::from_utf8(&bytes).map_or(bytes.clone(), |text| at_home(text, &world).into()),
        )
        .unwrap();
    }
    world
}

fn at_home(text: &str, world: &World) -> String {
    text.replace("@HOME@", world.home().to_str().unwrap())
}

/// A reply may have more fields than it had. `*` stands for an id, time or score that differs each
/// time.
fn honours(reply: &Value, recorded: &Value) -> bool {
    match (reply, recorded) {
        (Value::Object(reply), Value::Object(recorded)) => recorded
            .iter()
            .all(|(key, recorded)| reply.get(key).is_some_and(|reply| honours(reply, recorded))),
        (Value::Array(reply), Value::Array(recorded)) => {
            reply.len() == recorded.len()
                && reply
                    .iter()
                    .zip(recorded)
                    .all(|(reply, recorded)| honours(reply, recorded))
        }
        _ => recorded == "*" || reply == recorded,
    }
}

/// Gives how many calls it made.
fn replay(release: &str) -> usize {
    let mut world = restored_world(release);
    world.start();
    let mut assistants = HashMap::new();
    let user = world.connect();
    let mut exchanges = at_home(
        &fs::read_to_string(Path::new(RELEASES).join(release).join("exchanges.jsonl")).unwrap(),
        &world,
    );
    for (recorded, today) in CORRECTED {
        exchanges = exchanges.replace(&json!(recorded).to_string(), &json!(today).to_string());
    }
    for exchange in exchanges
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap())
    {
        let member = exchange["call"].as_str().unwrap();
        let sent = &exchange["send"];
        let assistant = assistants
            .entry(exchange["as"].to_string())
            .or_insert_with(|| {
                let peer = world.connect();
                let name = &exchange["as"];
                if name.is_string() {
                    peer.call("Session.Identify", &json!({"assistant": name}).to_string())
                        .unwrap();
                }
                peer
            });
        let reply = match member {
            "Approvals.Decide" => user.call(
                member,
                &with(sent, json!({"id": user.requests()[0]["id"]})).to_string(),
            ),
            "Approvals.DescribeRequest" => {
                user.call(member, &user.requests()[0]["id"].as_str().unwrap())
            }
            "Approvals.Answer" => user.answer(&user.requests()[0], sent.as_str().unwrap()),
            // The method is gone. This is the upgrade step that the changelog gives.
            "Approvals.AnswerWithEdits" => user
                .amend(&user.requests()[0], sent["files"].clone())
                .map(|_| Value::Null),
            "Session.CheckToken" => assistant.call(member, &sent.as_str().unwrap()),
            _ if sent.is_null() => assistant.call(member, &()),
            _ => assistant.call(member, &sent.to_string()),
        };
        let reply = reply.unwrap_or_else(|error| json!({"error": error.name}));
        assert!(
            honours(&reply, &exchange["reply"]),
            "{exchange}\nnow gives {reply}"
        );
    }
    exchanges.lines().count()
}

#[test]
fn each_release_opens_and_answers_as_it_did() {
    assert_eq!(["1", "2", "3", "4", "5"].map(replay), [65, 38, 16, 18, 13]);
}

#[test]
fn the_deny_rules_that_a_release_wrote_are_taken_out() {
    let world = restored_world("4");
    let settings = || fs::read_to_string(world.home().join(".claude/settings.json")).unwrap();
    assert!(settings().contains("Read(/"));
    let disconnected = world
        .command(env!("CARGO_BIN_EXE_jarvis-vault"))
        .args(["disconnect", "claude"])
        .output();
    assert!(disconnected.unwrap().status.success());
    assert!(!settings().contains("Read(/"), "{}", settings());
}

#[test]
fn what_the_first_release_stored_becomes_defaults_in_main() {
    let mut world = restored_world("1");
    world.start();
    let user = world.connect();
    let listed =
        |action: &str, key: &str| user.control(json!({"action": action})).unwrap()[key].clone();
    let before = listed("grants", "grants");
    // Saving a grant writes the file in today's version.
    let added = user
        .control(json!({"action": "enroll", "command": "new"}))
        .unwrap();
    user.control(json!({"action": "revoke", "id": added["id"]}))
        .unwrap();
    assert_eq!(listed("grants", "grants"), before);
    for list in [before, listed("runs", "runs")] {
        assert!(
            column(&list, "assistant")
                .iter()
                .all(|name| *name == "default")
                && list[0].is_object(),
            "{list}"
        );
    }
    let append = json!({"action": "append", "path": "list.md", "content": "x", "waitMs": 0});
    let named = world.connect();
    user.control(json!({"action": "set_assistant", "name": "coder"}))
        .unwrap();
    named
        .call("Session.Identify", &r#"{"assistant": "coder"}"#)
        .unwrap();
    named.act(append.clone()).refused("Pending");
    world.connect().act(append).unwrap();
}

#[test]
fn what_a_newer_release_stored_is_not_overwritten() {
    let mut world = World::new(json!({}));
    world.stop();
    let newer = r#"{"version": 99, "unknown": true}"#;
    let files = [
        world.state().join("grants.json"),
        world.state().join("vaults.json"),
    ];
    files
        .iter()
        .for_each(|file| fs::write(file, newer).unwrap());
    world.start();
    let user = world.connect();
    user.control(json!({"action": "list"})).unwrap();
    assert!(
        user.control(json!({"action": "enroll", "command": "x"}))
            .refused("Io")
            .contains("newer")
    );
    world.put(".jarvis-vault.json", newer);
    assert!(
        user.control(json!({"action": "adopt"}))
            .refused("Io")
            .contains("newer")
    );
    assert_eq!(
        files.map(|file| fs::read_to_string(file).unwrap()),
        [newer; 2]
    );
}
