//! The simple tools take the same road as the full actions, and a profile chooses them.

use super::{Home, SHOPPING, assert_has};
use crate::cli::Shell;
use crate::mcp::options::Bridge;
use crate::support::*;

/// The connection of an assistant with the simple tools, which has no grants.
fn voice(world: &World, keys: Value) -> Peer {
    let profile = json!({"action": "set_assistant", "name": "voice", "tools": "simple"});
    world.connect().control(with(&profile, keys)).unwrap();
    let peer = world.connect();
    peer.call("Session.Identify", &r#"{"assistant": "voice"}"#)
        .unwrap();
    peer
}

fn offered(peer: &Peer) -> String {
    let definition = peer.call("Session.GetToolDefinition", &()).unwrap();
    column(&definition["tools"], "name").join(" ")
}

fn add(text: &str) -> Value {
    json!({"action": "add_to_note", "note": "shopping", "text": text, "waitMs": 0})
}

#[test]
fn a_later_yes_needs_no_second_call_and_each_undo_takes_back_one_change() {
    let home = Home::with(&[("Shopping.md", "- bread\n")]);
    let peer = voice(&home.world, json!({}));
    let send_and_allow = |call: Value| {
        let reply = peer.act(call).unwrap();
        assert!(
            reply["pending"] == true && reply["text"].is_string(),
            "{reply}"
        );
        home.allow();
        home.world.text("Shopping.md")
    };
    let undo = json!({"action": "undo", "waitMs": 0});

    assert_eq!(send_and_allow(add("milk")), "- bread\n- milk\n");
    assert_eq!(send_and_allow(add("tea")), "- bread\n- milk\n- tea\n");
    let repeated = peer.act(add("tea")).unwrap();
    assert_eq!(
        repeated,
        json!({"text": "Done. Added \"tea\" to Shopping."})
    );
    assert_eq!(send_and_allow(undo.clone()), "- bread\n- milk\n");
    assert_eq!(send_and_allow(undo), "- bread\n");
    assert_eq!(send_and_allow(add("milk")), "- bread\n- milk\n");

    let undo = json!({"action": "undo", "waitMs": 0, "requestId": "1"});
    send_and_allow(undo.clone());
    let reply = peer.act(undo).unwrap();
    assert_eq!(reply, json!({"text": "Undid the last change to Shopping."}));
}

#[test]
fn a_tool_is_off_wherever_its_action_is() {
    let home = Home::with(&[("Shopping.md", SHOPPING)]);
    assert_eq!(offered(&home.peer), "obsidian");
    let peer = voice(&home.world, json!({}));
    assert_eq!(offered(&peer).split(' ').count(), 14);

    let disabled = json!({"obsidianDisabledActions": ["edit"], "obsidianMemoryEnabled": false});
    home.world.configure(disabled);
    for tool in ["remember", "complete_task", "remove_item", "change_note"] {
        assert!(!offered(&peer).contains(tool), "{tool}");
    }
    home.refuses("complete_task", json!({"task": "bread"}), "Forbidden");
    home.refuses("remove_item", json!({"item": "bread"}), "Forbidden");
    home.refuses("remember", json!({"fact": "x"}), "Disabled");

    voice(&home.world, json!({"actions": ["read", "list_tasks"]}));
    assert_eq!(offered(&peer), "read_note list_tasks");
    peer.act(add("milk")).refused("Forbidden");
    voice(&home.world, json!({"actions": null, "mode": "ask"}));
    assert_eq!(offered(&peer), "read_note list_tasks search_notes");
    peer.act(add("milk")).refused("Forbidden");
    voice(&home.world, json!({"mode": null, "change": ["Other/"]}));
    peer.act(add("milk")).refused("Forbidden");
}

#[test]
fn where_reads_ask_no_refusal_or_reply_quotes_a_note() {
    let home = Home::with(&[
        (
            "Secret plan.md",
            "- [ ] Buy the ring\n- [ ] Hide the box\n- [ ] Hide the map\n",
        ),
        ("Other plan.md", "a"),
    ]);
    home.world.configure(json!({"obsidianAskForReads": true}));
    for (tool, fields) in [
        ("read_note", json!({"note": "ring"})),
        ("add_to_note", json!({"note": "plan", "text": "x"})),
        ("complete_task", json!({"task": "hide"})),
        ("remove_item", json!({"item": "hide"})),
        (
            "change_note",
            json!({"note": "secret plan", "old": "rng", "new": "x"}),
        ),
    ] {
        let message = home.call(tool, fields).unwrap_err().message;
        let quotes = ["Buy", "box", "Other"]
            .iter()
            .any(|it| message.contains(it));
        assert!(!quotes, "{message}");
    }
    let text = home.says("complete_task", json!({"task": "ring"}));
    assert!(!text.contains("Buy"), "{text}");
    let read = json!({"note": "other plan"});
    assert_eq!(
        home.call("read_note", read.clone()).unwrap()["pending"],
        true
    );
    home.allow();
    assert_has(&home.says("read_note", read), &["Found in Other plan"]);
}

#[test]
fn hidden_notes_are_no_rivals_and_no_suggestions() {
    let visible = [
        (".obsidian-agentignore", "Private/\n"),
        ("Lists/Shopping.md", SHOPPING),
        ("Team meeting.md", "Talk of the garden."),
    ];
    let hidden = [
        ("Private/Shopping.md", SHOPPING),
        ("Private/Garden/Roses.md", "- [ ] Prune the roses"),
        ("Shopping list.md", "#private\n- [ ] bread\n* hinges\n"),
        (
            "Board meeting.md",
            "---\nprivate: true\naliases: [garden]\n---\n",
        ),
    ];
    let calls = [
        (
            "search_notes",
            json!({"question": "What is in the garden folder?"}),
        ),
        ("read_note", json!({"note": "garden"})),
        ("read_note", json!({"note": "private"})),
        ("read_note", json!({"note": "rose"})),
        ("list_tasks", json!({})),
        (
            "add_to_note",
            json!({"note": "Shopping list", "text": "milk"}),
        ),
        ("add_to_note", json!({"note": "meeting", "text": "x"})),
        ("complete_task", json!({"task": "bought the bread"})),
        ("complete_task", json!({"task": "pruned"})),
        ("remove_item", json!({"item": "hinges"})),
        (
            "create_note",
            json!({"title": "Roses", "text": "x", "folder": "garden"}),
        ),
        ("delete_note", json!({"note": "board meeting"})),
    ];
    let replies = |notes: &[(&str, &str)]| {
        let home = Home::with(notes);
        calls.clone().map(|(tool, fields)| home.call(tool, fields))
    };
    let without = replies(&visible);
    assert_eq!(replies(&[&visible[..], &hidden].concat()), without);
    assert_eq!(without.iter().filter(|reply| reply.is_ok()).count(), 7);
}

#[test]
fn an_earlier_voice_profile_keeps_its_tool_until_the_user_follows_the_doctor() {
    let shell = Shell::with(&[]);
    let actions = [
        "read",
        "search",
        "memory_search",
        "tasks",
        "set_task",
        "daily",
        "append",
        "undo",
    ];
    let version_2 = json!({"version": 2, "token": "1", "profile": {
        "see": null, "change": null, "shares": {}, "vaults": ["main"], "mode": null,
        "memory": null, "actions": actions, "memoryAdditions": false,
    }});
    let folder = shell.world.state().join("assistants");
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::write(folder.join("voice.json"), version_2.to_string()).unwrap();
    let peer = shell.world.connect();
    peer.call("Session.Identify", &r#"{"assistant": "voice"}"#)
        .unwrap();
    assert_eq!(offered(&peer), "obsidian");

    let remedy = "assistant set voice --preset voice --reset actions";
    let report = || String::from_utf8(shell.command("doctor").output().unwrap().stdout).unwrap();
    assert_has(&report(), &[remedy]);
    shell.ok(remedy);
    assert_has(&offered(&peer), &["add_to_note", "delete_note"]);
    assert!(!report().contains(remedy));
}

#[test]
fn over_mcp_a_reply_is_its_text_and_a_request_outlives_the_client() {
    let shell = Shell::with(&[("Shopping.md", "- bread\n")]);
    shell.ok("assistant add voice --preset voice");
    let user = shell.world.connect();
    let in_new_session = |tool: &str, arguments: Value| {
        let mut bridge = Bridge::start(&shell, "--as voice --wait 0");
        bridge.request("tools/call", json!({"name": tool, "arguments": arguments}))
    };
    let send_and_allow = |tool: &str, arguments: Value| {
        let result = in_new_session(tool, arguments);
        assert_eq!(result["isError"], false, "{result}");
        assert_has(
            result["content"][0]["text"].as_str().unwrap(),
            &["must allow"],
        );
        user.answer(&user.requests()[0], "once").unwrap();
        shell.world.text("Shopping.md")
    };

    send_and_allow("add_to_note", json!({"note": "shopping", "text": "milk"}));
    send_and_allow("add_to_note", json!({"note": "shopping", "text": 7}));
    let read = in_new_session("read_note", json!({"note": "my shopping list"}));
    assert_eq!(
        read["content"][0]["text"],
        "Found in Shopping:\nbread\nmilk\n7"
    );
    assert_eq!(send_and_allow("undo", json!({})), "- bread\n- milk\n");
    assert_eq!(send_and_allow("undo", json!({})), "- bread\n");
    let refusal = in_new_session("delete_note", json!({"note": "zoo"}));
    assert_eq!(refusal["isError"], true);
    assert_eq!(
        refusal["content"][0]["text"],
        "There is no note called \"zoo\"."
    );
}
