//! The rule files and Obsidian's excluded files.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use super::{append, listed};
use crate::support::*;

#[test]
fn rule_files_hide_the_same_however_they_were_saved() {
    let world = World::trusting();
    let peer = world.connect();
    for path in ["Private/a.md", "diary.md", "open.md"] {
        world.put(path, "x");
    }
    for text in [
        "private/\nDIARY.md",
        "\u{feff}private/\r\n\r\ndiary.md\r\n",
        "# mine\n/private/ \n*.md\n!open.md\n",
    ] {
        world.put(".obsidian-agentignore", text);
        assert_eq!(listed(&peer), ["open.md"], "{text:?}");
        world.put(".obsidian-agentignore", "");
        assert_eq!(listed(&peer).len(), 3);
    }
}

#[test]
fn an_unreadable_rule_file_stops_all_access() {
    let world = World::trusting();
    let peer = world.connect();
    world.put("a.md", "x");
    for name in [".obsidian-agentignore", ".obsidian-agentprotected"] {
        let file = world.vault().join(name);
        for (content, mode) in [(&b"b.md"[..], 0o000), (b"\xff\xfeb\0", 0o644)] {
            world.put(name, content);
            fs::set_permissions(&file, Permissions::from_mode(mode)).unwrap();
            for call in [
                json!({"action": "read", "path": "a.md"}),
                json!({"action": "search", "query": "x"}),
                append("a.md"),
            ] {
                assert!(peer.act(call).refused("Io").contains(name));
            }
            assert!(
                peer.act(json!({"action": "status"})).unwrap()["error"]
                    .as_str()
                    .unwrap()
                    .contains(name)
            );
            fs::remove_file(&file).unwrap();
        }
    }
    assert_eq!(listed(&peer), ["a.md"]);
}

#[test]
fn the_last_good_excluded_files_hold_across_a_restart() {
    let mut world = World::trusting();
    let peer = world.connect();
    for path in ["Archive/a.md", "tax-2020.md", "open.md"] {
        world.put(path, "x");
    }
    world.put(
        ".obsidian/app.json",
        "\u{feff}{\"userIgnoreFilters\": [\"Archive/\", \"/^TAX-\\\\d+/\"]}\r\n",
    );
    assert_eq!(listed(&peer), ["open.md"]);
    for broken in ["{", "", r#"{"userIgnoreFilters": ["/(/"]}"#] {
        world.put(".obsidian/app.json", broken);
        world.restart();
        assert_eq!(listed(&peer), ["open.md"]);
        assert_ne!(
            peer.act(json!({"action": "status"})).unwrap()["warnings"],
            json!([])
        );
    }
    world.configure(json!({"obsidianRespectExcludedFiles": false}));
    assert_eq!(listed(&peer).len(), 3);
}

#[test]
fn no_change_carries_a_note_across_a_rule() {
    for rule_file in [".obsidian-agentignore", ".obsidian-agentprotected"] {
        let world = World::trusting();
        let user = world.connect();
        let revision = world.put("open.md", "x");
        for path in ["kept/a.md", "kept/deleted.md", "kept/moved.md"] {
            world.put(path, "x");
        }
        let at = |action: &str, path: &str| {
            json!({
                "action": action,
                "path": path,
                "revision": revision
            })
        };
        let deleted = user.control(at("delete", "kept/deleted.md")).unwrap();
        user.control(with(
            &at("move", "kept/moved.md"),
            json!({"destination": "moved.md"}),
        ))
        .unwrap();
        world.put(rule_file, "KEPT/");
        let before = world.snapshot();
        for call in [
            append("kept/a.md"),
            append("kept/absent.md"),
            at("delete", "kept/a.md"),
            with(&at("move", "kept/a.md"), json!({"destination": "out.md"})),
            with(&at("move", "open.md"), json!({"destination": "kept/in.md"})),
            json!({"action": "move", "path": "kept", "destination": "free", "updateLinks": true}),
            json!({"action": "mkdir", "path": "kept/sub"}),
        ] {
            user.control(call).refused("Forbidden");
        }
        assert!(
            user.control(
                json!({"action": "restore", "trashId": deleted["trashId"], "destination": "out.md"})
            )
            .is_err()
        );
        assert_eq!(
            user.control(json!({"action": "undo"})).unwrap()["restored"],
            json!([])
        );
        assert_eq!(world.snapshot(), before);
        let is_readable = user
            .act(json!({"action": "read", "path": "kept/a.md"}))
            .is_ok();
        assert_eq!(is_readable, rule_file.ends_with("protected"));
    }
}
