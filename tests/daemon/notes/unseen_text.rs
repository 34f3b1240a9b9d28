//! An assistant that was given only a part of a note can't drop the rest.

use super::{act, edit, on, relink};
use crate::cli::{Shell, succeeded};
use crate::support::*;

const NOTE: &str = "a.md";
const SECTIONS: &str =
    "# Trip\n## Packing\n- [ ] socks\n### Papers\npassport ^id\n## Route\nby ferry\n";

fn long_text() -> String {
    (0..200)
        .map(|number| format!("Line {number} of the note.\n"))
        .collect()
}

fn with_note(text: &str) -> World {
    let world = World::trusting();
    world.put(NOTE, text);
    world
}

/// Each call has a connection of its own.
fn read(world: &World, fields: Value) -> String {
    let page = act(
        world,
        with(&json!({"action": "read", "path": NOTE}), fields),
    )
    .unwrap();
    page["content"].as_str().unwrap().to_owned()
}

fn write(world: &World, content: &str) -> Reply {
    act(world, on(world, "write", NOTE, json!({"content": content})))
}

#[test]
fn the_first_page_cannot_be_written_back_until_all_is_read() {
    let one_line = long_text().replace('\n', " ");
    let as_windows_saves = format!("\u{feff}{}", long_text().replace('\n', "\r\n"));
    for text in [
        long_text(),
        "Line again.\n".repeat(120),
        one_line,
        as_windows_saves,
    ] {
        let world = with_note(&text);
        let page = read(&world, json!({})).replacen("Line", "Row", 1);
        assert!(
            write(&world, &page)
                .refused("Conflict")
                .contains(r#"{"action":"read","path":"a.md","fill":true}"#)
        );
        assert_eq!(world.text(NOTE), text);
        for offset in (1_024..text.len()).step_by(1_024) {
            read(&world, json!({"offset": offset}));
        }
        write(&world, &page).unwrap();
    }
}

#[test]
fn what_it_was_given_may_go_and_the_rest_may_stay() {
    let world = with_note(&long_text());
    read(&world, json!({}));
    write(&world, &long_text().replace("Line 3 of the note.\n", "")).unwrap();
}

#[test]
fn every_kind_of_excerpt_counts_as_a_part() {
    for call in [
        json!({"action": "read", "path": NOTE, "heading": "Route"}),
        json!({"action": "read", "path": NOTE, "block": "id"}),
        json!({"action": "read", "path": NOTE, "limit": 9, "encoding": "base64"}),
        json!({"action": "search", "query": "ferry"}),
        json!({"action": "tasks"}),
        json!({"action": "outline", "path": NOTE}),
    ] {
        let world = with_note(SECTIONS);
        act(&world, call.clone()).unwrap();
        assert!(
            write(&world, "# Trip\n").is_err_and(|refusal| refusal.name == "Conflict"),
            "{call}"
        );
    }
}

#[test]
fn a_section_is_replaced_only_if_all_of_it_was_given() {
    let world = with_note(SECTIONS);
    let replace = |heading: &str| json!({"heading": heading, "replace": "new"});
    read(&world, json!({"heading": "Route"}));
    read(&world, json!({"heading": "Packing", "limit": 24}));
    edit(&world, NOTE, json!([replace("Packing")])).refused("Conflict");
    edit(&world, NOTE, json!([{"block": "id", "replace": "visa"}])).refused("Conflict");
    edit(
        &world,
        NOTE,
        json!([{"find": "passport", "replace": "visa"}, replace("Route")]),
    )
    .unwrap();
    edit(&world, NOTE, json!([replace("Route")])).unwrap();
    edit(&world, NOTE, json!([replace("Packing")])).refused("Conflict");
    read(&world, json!({"heading": "Packing"}));
    edit(&world, NOTE, json!([replace("Packing")])).unwrap();
}

#[test]
fn it_carries_over_changes_moves_and_batches() {
    let world = with_note(&long_text());
    let page = read(&world, json!({}));
    let append = json!({"action": "append", "path": NOTE, "content": "Mine."});
    let batch = [
        append.clone(),
        on(&world, "write", NOTE, json!({"content": page})),
    ];
    act(&world, json!({"action": "batch", "actions": batch})).refused("Conflict");
    act(&world, append).unwrap();
    write(&world, &page).refused("Conflict");
    world.put(NOTE, world.text(NOTE) + "\nThe user's.\n");
    write(&world, &page).refused("Conflict");
    act(&world, relink(&world, NOTE, "b.md")).unwrap();
    act(
        &world,
        on(&world, "write", "b.md", json!({"content": page})),
    )
    .refused("Conflict");
    let without_its_own = world
        .text("b.md")
        .replace("Mine.", "")
        .replace("Line 1 of the note.", "");
    act(
        &world,
        on(&world, "write", "b.md", json!({"content": without_its_own})),
    )
    .unwrap();
}

#[test]
fn one_that_read_all_wrote_all_or_was_given_nothing_writes_freely() {
    let world = with_note(&long_text());
    world
        .connect()
        .control(json!({"action": "set_assistant", "name": "other"}))
        .unwrap();
    let other = world.connect();
    other
        .call("Session.Identify", &r#"{"assistant": "other"}"#)
        .unwrap();
    other.act(json!({"action": "read", "path": NOTE})).unwrap();
    world
        .connect()
        .control(json!({"action": "read", "path": NOTE}))
        .unwrap();
    write(&world, &long_text().replace("Line", "Row")).unwrap();

    read(&world, json!({}));
    act(&world, json!({"action": "search", "query": "Row"})).unwrap();
    write(&world, "Short.").unwrap();

    world.put(NOTE, long_text());
    read(&world, json!({"fill": true}));
    edit(
        &world,
        NOTE,
        json!([{"find": "Line 99 ", "replace": "Row "}]),
    )
    .unwrap();
    read(&world, json!({}));
    write(&world, "Short.").unwrap();
}

#[test]
fn a_page_that_still_waits_for_the_users_yes_was_not_given() {
    let world = with_note(&long_text());
    read(&world, json!({}));
    world.configure(json!({"obsidianAskForReads": true}));
    let peer = world.connect();
    let read_all = json!({"action": "read", "path": NOTE, "fill": true});
    let request = peer.ask(&read_all);
    write(&world, "Short.").refused("Conflict");
    world.connect().answer(&request, "once").unwrap();
    peer.act(read_all).unwrap();
    write(&world, "Short.").unwrap();
}

#[test]
fn over_mcp_a_page_is_filled_and_what_is_cut_off_was_not_given() {
    // The daemon's own page would hold all of it.
    let text: String = (0..500)
        .map(|number| format!("Line {number} of the note.\n"))
        .collect();
    let shell = Shell::with(&[(NOTE, &text)]);
    let call = |arguments: Value| -> String {
        let hello = json!({
            "protocolVersion": "2024-11-05",
            "capabilities": {},
            "clientInfo": {"name": "a", "version": "1"}
        });
        let start = json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello});
        let params = json!({"name": "obsidian", "arguments": arguments});
        let call = json!({"jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": params});
        let replies = succeeded(shell.run("mcp", format!("{start}\n{call}\n").as_bytes()));
        let reply: Value = serde_json::from_str(replies.lines().last().unwrap()).unwrap();
        reply["result"]["content"][0]["text"]
            .as_str()
            .unwrap()
            .to_owned()
    };
    let reply = call(json!({"action": "read", "path": NOTE}));
    assert!((8_000..=9_000).contains(&reply.len()), "{}", reply.len());
    let page: Value = serde_json::from_str(&reply).unwrap();
    let write = json!({
        "action": "write",
        "path": NOTE,
        "content": page["content"],
        "revision": page["revision"],
        "waitMs": 0
    });
    assert!(call(write.clone()).starts_with("Conflict"));
    call(json!({"action": "read", "path": NOTE, "offset": page["nextOffset"]}));
    assert!(call(write).starts_with("Pending"));
}

#[test]
fn it_follows_the_users_rename_but_not_a_copy() {
    for appends in [false, true] {
        let world = with_note(&long_text());
        let page = read(&world, json!({}));
        let write_to =
            |path: &str| act(&world, on(&world, "write", path, json!({"content": page})));
        world.put("copy.md", long_text());
        write_to("copy.md").unwrap();
        std::fs::rename(world.vault().join(NOTE), world.vault().join("b.md")).unwrap();
        if appends {
            act(
                &world,
                json!({"action": "append", "path": "b.md", "content": "Mine."}),
            )
            .unwrap();
        }
        write_to("b.md").refused("Conflict");
    }
}

#[test]
fn a_batch_that_deletes_and_writes_is_a_write() {
    let world = with_note(&long_text());
    let write = json!({"action": "write", "path": NOTE, "content": read(&world, json!({}))});
    let after = |first: Value| {
        act(
            &world,
            json!({"action": "batch", "actions": [first, write]}),
        )
    };
    after(on(&world, "delete", NOTE, json!({}))).refused("Conflict");
    assert_eq!(world.text(NOTE), long_text());
    after(relink(&world, NOTE, "b.md")).unwrap();
}

#[test]
fn it_outlives_a_restart() {
    let mut world = with_note(&long_text());
    let page = read(&world, json!({}));
    world.restart();
    write(&world, &page).refused("Conflict");
    write(&world, &long_text().replace("Line 3 of the note.\n", "")).unwrap();
}
