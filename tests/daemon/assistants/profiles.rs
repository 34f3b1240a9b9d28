//! What a profile lets its assistant see and do.

use std::fs;

use super::*;

fn listed(peer: &Peer, path: &str) -> Vec<String> {
    let entries = peer.act(json!({"action": "list", "path": path})).unwrap()["entries"].clone();
    column(&entries, "path")
        .into_iter()
        .map(str::to_owned)
        .collect()
}

fn offered(peer: &Peer) -> Value {
    peer.call("Session.GetToolDefinition", &()).unwrap()["tools"][0]["inputSchema"]["properties"]["action"]["enum"]
        .clone()
}

#[test]
fn a_connection_takes_one_name_that_the_user_has_made() {
    let world = World::new(json!({}));
    let peer = world.connect();
    let status = json!({"action": "status"});
    for name in ["coder", "user", "../grants", ""] {
        identify(&peer, name).refused("NotFound");
    }
    ["coder", "voice"]
        .iter()
        .for_each(|name| drop(set(&world, name, json!({})).unwrap()));
    identify(&peer, "coder").unwrap();
    identify(&peer, "coder").unwrap();
    identify(&peer, "voice").refused("Forbidden");
    identify(&peer, "default").refused("Forbidden");
    assert_eq!(peer.act(status.clone()).unwrap()["assistant"], "coder");
    assert_eq!(world.connect().act(status).unwrap()["assistant"], "default");
    peer.act(json!({"action": "set_assistant", "name": "coder"}))
        .refused("Forbidden");
    let all = world
        .connect()
        .control(json!({"action": "assistants"}))
        .unwrap()["assistants"]
        .clone();
    assert_eq!(column(&all, "name"), ["default", "coder", "voice"]);
    assert!(
        all[1]["lastSeen"].is_string() && all[2]["lastSeen"].is_null(),
        "{all}"
    );
}

#[test]
fn the_last_pattern_that_matches_decides() {
    let world = World::trusting();
    let files = [
        "Home/a.md",
        "Work/b.md",
        "Work/HR/c.md",
        "Work/HR/Open/d.md",
        "Deep/e.md",
        "Deep/Er/f.md",
        "Else/g.md",
    ];
    files.iter().for_each(|path| drop(world.put(path, "x")));
    let see = json!([
        "/work/",
        "!/Work/HR/",
        "/Work/HR/Open/",
        "/Deep/Er/",
        "/Else/New/"
    ]);
    let coder = assistant(
        &world,
        "coder",
        json!({"see": see, "change": ["/Else/", "/Work/*.md"]}),
    );
    let readable: Vec<_> = files
        .into_iter()
        .filter(|path| coder.act(read(path)).is_ok())
        .collect();
    assert_eq!(readable, ["Work/b.md", "Work/HR/Open/d.md", "Deep/Er/f.md"]);
    assert_eq!(listed(&coder, ""), ["Deep", "Work"]);
    assert_eq!(listed(&coder, "Work/HR"), ["Work/HR/Open"]);
    coder
        .act(json!({"action": "list", "path": "Else"}))
        .refused("NotFound");
    for path in ["Home/a.md", "Home/new.md", "Deep/Er/f.md", "Else/g.md"] {
        coder.act(append(path)).refused("Forbidden");
    }
    coder
        .act_answered(append("Else/New/h.md"), &world.connect(), "once")
        .unwrap();
    assert_eq!(listed(&coder, "Else"), ["Else/New"]);

    set(&world, "coder", json!({"see": []})).unwrap();
    assert!(listed(&coder, "").is_empty());
    let profile = set(&world, "coder", json!({"see": null})).unwrap();
    assert_eq!(
        (listed(&coder, "").len(), &profile["change"]),
        (4, &json!(["/Else/", "/Work/*.md"]))
    );
}

#[test]
fn a_profile_only_narrows_mode_memory_and_actions() {
    let world =
        World::new(json!({"obsidianMemoryEnabled": true, "obsidianDisabledActions": ["list"]}));
    world.put("memory/m.md", "x");
    let voice = assistant(
        &world,
        "voice",
        json!({"memory": false, "actions": ["read", "list", "append", "memory_search"]}),
    );
    assert_eq!(offered(&voice), json!(["status", "read", "append"]));
    voice.act(read("memory/m.md")).refused("NotFound");
    voice
        .act(json!({"action": "memory_search", "query": "x"}))
        .refused("Disabled");
    ["list", "search", "batch"]
        .iter()
        .for_each(|action| drop(voice.act(json!({"action": action})).refused("Forbidden")));
    set(&world, "voice", json!({"mode": "ask"})).unwrap();
    voice.act(append("a.md")).refused("Forbidden");
    set(&world, "voice", json!({"mode": "agent", "memory": true})).unwrap();
    world.configure(json!({"obsidianMode": "ask", "obsidianMemoryEnabled": false}));
    let status = voice.act(json!({"action": "status"})).unwrap();
    assert_eq!(
        (&status["mode"], &status["memoryEnabled"]),
        (&json!("ask"), &json!(false))
    );
    voice.act(append("a.md")).refused("Forbidden");
}

#[test]
fn a_narrowed_profile_binds_open_requests() {
    let world = World::new(json!({}));
    let coder = assistant(&world, "coder", json!({}));
    let user = world.connect();
    let [_, protected] = ["a.md", "b.md"].map(|path| coder.ask(&append(path)));
    set(&world, "coder", json!({"see": ["b.md"], "change": []})).unwrap();
    assert_eq!(user.requests().len(), 1);
    user.answer(&protected, "once").unwrap();
    coder.act(append("b.md")).refused("Forbidden");
    assert!(world.snapshot().is_empty());
}

#[test]
fn a_bad_profile_is_refused_with_the_cause() {
    let world = World::new(json!({}));
    for (keys, cause) in [
        (json!({"vaults": ["work"]}), "work"),
        (json!({"actions": ["serch"]}), "serch"),
        (json!({"actions": ["configure"]}), "configure"),
        (json!({"see": ["[z-a]"]}), "[z-a]"),
        (json!({"change": ["Work/["]}), "Work/["),
        (json!({"see": ["./Work/"]}), "./Work/"),
        (json!({"see": ["a\n*"]}), "one line"),
        (json!({"see": ""}), "see"),
        (json!({"mode": "god"}), "mode"),
        (json!({"sea": []}), "sea"),
        (json!({"path": "Work/"}), "path"),
        (json!({"name": "User"}), "user"),
        (json!({"name": "../x"}), "../x"),
    ] {
        let message = set(&world, "coder", keys).refused("InvalidRequest");
        assert!(message.contains(cause), "{message}");
    }
    identify(&world.connect(), "coder").refused("NotFound");
}

#[test]
fn a_damaged_profile_gives_nothing() {
    let mut world = World::new(json!({}));
    world.put("a.md", "x");
    let coder = assistant(&world, "coder", json!({"see": ["/Work/"]}));
    let file = world.state().join("assistants/coder.json");
    let whole = fs::read_to_string(&file).unwrap();
    for damaged in [
        "",
        "{}",
        r#"{"version": 1}"#,
        &whole[..whole.len() / 2],
        &whole.replace("see", "sea"),
        &whole.replace("/Work/", "["),
    ] {
        fs::write(&file, damaged).unwrap();
        coder.act(read("a.md")).refused("Forbidden");
        assert!(offered(&coder).is_null());
        assert!(
            coder.call("Session.GetRuntimeStatus", &()).unwrap()["obsidian"]["error"].is_string()
        );
    }
    fs::write(&file, "").unwrap();
    world.restart();
    let again = world.connect();
    identify(&again, "coder").refused("Forbidden");
    again.act(read("a.md")).refused("Forbidden");
    world.connect().act(read("a.md")).unwrap();
    let user = world.connect();
    assert!(
        user.control(json!({"action": "status"})).unwrap()["warnings"]
            .to_string()
            .contains("coder")
    );
    user.control(json!({"action": "remove_assistant", "name": "coder"}))
        .unwrap();
}
