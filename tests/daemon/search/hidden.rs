//! Replies are those of a vault in which the invisible notes never were.

use super::*;
use crate::support::{Refused, Reply};

const VISIBLE: [(&str, &str); 3] = [
    ("a.md", "heron heron egret #bird [[Diary]] [[b]]"),
    ("b.md", "heron egret egret\n- [ ] feed"),
    ("c.md", "stork"),
];
const SECRET: &str =
    "---\nbad: [x\n---\n# Heron\nheron secret #bird #own [[b]] [[nowhere]]\n- [ ] hide";
const SECRET_PATH: &str = "memory/Diary.md";

fn requests() -> Vec<Value> {
    vec![
        json!({"action": "search", "query": "heron", "limit": 2}),
        search("heron OR egret OR stork"),
        search("-egret"),
        search("/secret/"),
        json!({"action": "search", "query": "heron", "path": SECRET_PATH}),
        json!({"action": "links", "path": "a.md"}),
        json!({"action": "links", "path": "b.md", "direction": "in"}),
        json!({"action": "tags"}),
        json!({"action": "tasks"}),
        json!({"action": "check"}),
        json!({"action": "memory_search", "query": "the secret heron and the egret"}),
    ]
}

/// Each request in turn is the first after the note is hidden.
fn assert_hides(hide: impl Fn(&World), show: impl Fn(&World)) {
    let (world, peer) = indexed(&VISIBLE);
    let answers = || {
        requests()
            .into_iter()
            .map(|request| peer.act(request))
            .collect::<Vec<Reply>>()
    };
    hide(&world);
    let expected = answers();
    show(&world);
    world.put(SECRET_PATH, SECRET);
    for (request, expected) in requests().into_iter().zip(expected) {
        eventually("the note's return", || {
            (found(&peer, "secret") == [SECRET_PATH]).then_some(())
        });
        wait_for_index(&peer);
        assert_ne!(peer.act(request.clone()), expected, "{request}");
        hide(&world);
        assert_eq!(peer.act(request.clone()), expected, "{request}");
        assert_eq!(progress(&peer)["total"], VISIBLE.len());
        show(&world);
    }
}

fn remove(world: &World, path: &str) {
    let _ = fs::remove_file(world.vault().join(path));
}

#[test]
fn by_the_ignore_file() {
    assert_hides(
        |world| drop(world.put(".obsidian-agentignore", "diary.*")),
        |world| remove(world, ".obsidian-agentignore"),
    );
}

#[test]
fn by_obsidians_excluded_files() {
    let settings = |text| move |world: &World| drop(world.put(".obsidian/app.json", text));
    assert_hides(
        settings(r#"{"userIgnoreFilters": ["/diary/"]}"#),
        settings("{}"),
    );
}

#[test]
fn by_the_memory_switch() {
    let switch = |on| move |world: &World| world.configure(json!({"obsidianMemoryEnabled": on}));
    assert_hides(switch(false), switch(true));
}

#[test]
fn by_a_second_hard_link() {
    let link = |world: &World| {
        drop(fs::hard_link(
            world.vault().join(SECRET_PATH),
            world.vault().join("twin.md"),
        ))
    };
    assert_hides(link, |world| remove(world, "twin.md"));
}

#[test]
fn a_hard_link_from_outside_brings_no_event_and_still_hides() {
    for request in [
        search("secret"),
        json!({"action": "tasks"}),
        json!({"action": "tags"}),
    ] {
        let (world, peer) = indexed(&[(SECRET_PATH, SECRET)]);
        fs::hard_link(
            world.vault().join(SECRET_PATH),
            world.home().join("twin.md"),
        )
        .unwrap();
        let reply = peer.act(request).unwrap();
        assert_eq!(
            reply.as_object().unwrap().values().collect::<Vec<_>>(),
            [&json!([]), &Value::Null]
        );
    }
}

#[test]
fn symlinks_and_dot_folders_are_never_searched() {
    let (world, peer) = indexed(&[(".trash/a.md", "secret"), ("../outside/b.md", "secret")]);
    std::os::unix::fs::symlink("../outside", world.vault().join("folder")).unwrap();
    std::os::unix::fs::symlink(".trash/a.md", world.vault().join("note.md")).unwrap();
    assert_eq!(found(&peer, "secret"), NOTHING);
    peer.act(json!({"action": "search", "query": "secret", "path": "folder"}))
        .refused("NotFound");
}
