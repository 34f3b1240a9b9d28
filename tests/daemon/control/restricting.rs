//! The user's actions that hide, protect, and show what an assistant sees.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};

use crate::support::*;

const IGNORE: &str = ".obsidian-agentignore";

fn hide(user: &Peer, path: &str, hidden: bool) -> Reply {
    user.control(json!({"action": "set_rule", "path": path, "hidden": hidden}))
}

fn sees(peer: &Peer, path: &str) -> bool {
    peer.act(json!({"action": "read", "path": path})).is_ok()
}

#[test]
fn hiding_and_showing_again_keeps_every_byte_of_the_users_lines() {
    let world = World::trusting();
    let peer = world.connect();
    let file = world.vault().join(IGNORE);
    for path in ["[a]*/x.md", "a/x.md", "[a]b/x.md", "old/[a]*/x.md"] {
        world.put(path, "x");
    }
    let own = "\u{feff}# Mine, café\r\n\r\n*.secret.md\r\n";
    world.put(IGNORE, own);
    fs::set_permissions(&file, Permissions::from_mode(0o640)).unwrap();
    assert_eq!(hide(&peer, "[a]*", true).unwrap()["changed"], true);
    assert_eq!(hide(&peer, "[a]*", true).unwrap()["changed"], false);
    assert_eq!(
        fs::read_to_string(&file).unwrap(),
        format!("{own}/\\[a\\]\\*/\r\n")
    );
    assert_eq!(
        ["[a]*/x.md", "a/x.md", "[a]b/x.md", "old/[a]*/x.md"].map(|path| sees(&peer, path)),
        [false, true, true, true]
    );
    hide(&peer, "[a]*", false).unwrap();
    assert_eq!(fs::read_to_string(&file).unwrap(), own);
    assert_eq!(
        fs::metadata(&file).unwrap().permissions().mode() & 0o777,
        0o640
    );
    let log = peer
        .control(json!({"action": "log", "path": "[a]*", "assistant": "user"}))
        .unwrap();
    assert_eq!(column(&log["entries"], "action"), ["set_rule"; 3]);
}

#[test]
fn showing_one_path_shows_no_other() {
    let world = World::trusting();
    let peer = world.connect();
    for path in ["Private/a.md", "Work/Private/b.md"] {
        world.put(path, "x");
    }
    world.put(IGNORE, "private/");
    hide(&peer, "Private", false).unwrap();
    assert_eq!(
        [
            sees(&peer, "Private/a.md"),
            sees(&peer, "Work/Private/b.md")
        ],
        [true, false]
    );
    assert!(
        hide(&peer, "Work/Private/b.md", false)
            .refused("InvalidRequest")
            .contains("folder above")
    );
    assert_eq!(
        fs::read_to_string(world.vault().join(IGNORE)).unwrap(),
        "private/\n!/Private/\n"
    );
    hide(&peer, "absent.md", true).refused("NotFound");
    hide(&peer, "", true).refused("InvalidRequest");
}

#[test]
fn a_rule_file_that_cannot_be_kept_whole_is_left_alone() {
    let world = World::trusting();
    let peer = world.connect();
    let file = world.vault().join(IGNORE);
    let outside = world.home().join("outside");
    world.put("a.md", "x");
    world.put(IGNORE, b"# caf\xe9\n");
    hide(&peer, "a.md", true).refused("Io");
    assert_eq!(fs::read(&file).unwrap(), b"# caf\xe9\n");
    fs::rename(&file, &outside).unwrap();
    symlink(&outside, &file).unwrap();
    hide(&peer, "a.md", true).refused("Io");
    assert!(file.is_symlink());
}

#[test]
fn rules_names_the_cause_of_each_restriction() {
    let world = World::trusting();
    let peer = world.connect();
    for path in ["Archive/a.md", "Diary/2031/a.md", "plan.md"] {
        world.put(path, "x");
    }
    world.put(
        ".obsidian/app.json",
        r#"{"userIgnoreFilters": ["Archive/"]}"#,
    );
    world.put(IGNORE, "# Mine\nd*y/\n");
    peer.control(json!({"action": "set_rule", "path": "plan.md", "protected": true}))
        .unwrap();
    peer.act(json!({"action": "append", "path": "plan.md", "content": "y"}))
        .refused("Forbidden");
    let entries = &peer.control(json!({"action": "rules"})).unwrap()["entries"];
    assert_eq!(column(entries, "path"), ["Archive", "Diary", "plan.md"]);
    assert_eq!(column(entries, "cause"), ["excluded", "rule", "rule"]);
    assert_eq!(
        column(entries, "restriction"),
        ["hidden", "hidden", "protected"]
    );
    assert_eq!(
        (&entries[1]["line"], &entries[1]["pattern"]),
        (&json!(2), &json!("d*y/"))
    );
}

#[test]
fn view_as_gives_the_assistants_own_replies_and_changes_nothing() {
    let world = World::trusting();
    let user = world.connect();
    let coder = world.connect();
    for path in ["Work/a.md", "Work/HR/b.md", "Home/c.md"] {
        world.put(path, "alpha");
    }
    user.control(json!({
        "action": "set_assistant",
        "name": "coder",
        "see": ["/Work/", "!/Work/HR/"],
        "change": []
    }))
    .unwrap();
    coder
        .call(
            "Session.Identify",
            &json!({"assistant": "coder"}).to_string(),
        )
        .unwrap();
    let view = |call: &Value| {
        user.control(json!({"action": "view_as", "assistant": "coder", "call": call}))
    };
    for call in [
        json!({"action": "list"}),
        json!({"action": "list", "path": "Work"}),
        json!({"action": "search", "query": "alpha"}),
    ] {
        assert_eq!(view(&call).unwrap(), coder.act(call).unwrap());
    }
    view(&json!({"action": "read", "path": "Home/c.md"})).refused("NotFound");
    view(&json!({"action": "write", "path": "Work/new.md", "content": "x"}))
        .refused("InvalidRequest");
    let folders = user
        .control(json!({"action": "folders", "assistant": "coder"}))
        .unwrap();
    let work = json!({
        "path": "Work",
        "pattern": "/Work/",
        "hasFolders": true,
        "sees": true,
        "changes": false
    });
    assert_eq!(
        (&folders["entries"][0]["sees"], &folders["entries"][1]),
        (&json!(false), &work)
    );

    let calls = [
        json!({"action": "rules"}),
        json!({"action": "folders"}),
        json!({"action": "set_rule", "path": "Work", "hidden": false}),
        json!({"action": "view_as", "assistant": "default", "call": {"action": "list"}}),
    ];
    calls
        .into_iter()
        .for_each(|call| drop(coder.act(call).refused("Forbidden")));
}
