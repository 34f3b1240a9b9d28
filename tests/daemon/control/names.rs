//! Names with spaces that look plain and aren't, and names that other systems refuse.

use super::listed;
use crate::support::*;

#[test]
fn a_rule_with_a_plain_space_hides_a_name_with_a_no_break_one() {
    let world = World::trusting();
    let peer = world.connect();
    for path in [
        "Tax\u{a0}2030/a.md",
        "Tax\u{202f}2031/a.md",
        "Pay\u{a0}slips/a.md",
        "open.md",
    ] {
        world.put(path, "x");
    }
    world.put(
        ".obsidian/app.json",
        r#"{"userIgnoreFilters": ["Tax 2030/", "/^tax 2031/"]}"#,
    );
    world.put(".obsidian-agentignore", "Pay slips/");
    assert_eq!(listed(&peer), ["open.md"]);
    for path in [
        "Tax 2030/a.md",
        "Tax\u{a0}2030/a.md",
        "Pay\u{202f}slips/a.md",
    ] {
        peer.act(json!({"action": "read", "path": path}))
            .refused("NotFound");
    }
}

#[test]
fn a_name_is_found_with_any_kind_of_space_and_gets_no_twin() {
    let world = World::trusting();
    let peer = world.connect();
    let real = "My\u{a0}shots/Shot 9.41\u{202f}AM.svg";
    let revision = world.put(real, "picture");
    let typed = "My shots/Shot 9.41 AM.svg";
    let page = peer.act(json!({"action": "read", "path": typed})).unwrap();
    assert_eq!(
        (&page["path"], &page["content"]),
        (&json!(real), &json!("picture"))
    );
    let write = json!({"action": "write", "path": typed, "content": "new"});
    peer.act(write.clone()).refused("Exists");
    let other = world.put("other.svg", "other");
    peer.act(
        json!({"action": "move", "path": "other.svg", "destination": typed, "revision": other}),
    )
    .refused("Exists");
    peer.act(with(&write, json!({"revision": revision})))
        .unwrap();
    assert_eq!(
        (world.text(real).as_str(), world.snapshot().len()),
        ("new", 3)
    );
}

#[test]
fn a_new_name_that_ends_in_a_dot_or_a_space_warns() {
    let world = World::trusting();
    let peer = world.connect();
    let revision = world.put("a.md", "x");
    for call in [
        json!({"action": "mkdir", "path": "Misc."}),
        json!({"action": "write", "path": "Trips /b.md", "content": ""}),
        json!({"action": "move", "path": "a.md", "destination": "Etc./a.md", "revision": revision}),
    ] {
        let reply = peer.act(call).unwrap();
        assert!(
            reply["warnings"]
                .to_string()
                .contains("ends in a dot or a space"),
            "{reply}"
        );
    }
}
