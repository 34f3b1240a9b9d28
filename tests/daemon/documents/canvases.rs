//! Searching, outlining and changing a canvas.

use super::images::{over_mcp, text_in};
use super::{found, read, wait_for_index, world_with};
use crate::cli::Shell;
use crate::support::{Refused, Value, column, json};

/// As Obsidian lays it out, with a plugin's key.
const BOARD: &str = r#"{
	"nodes":[
		{"id":"g","type":"group","label":"Spring","x":-20,"y":-20,"width":700,"height":300},
		{"id":"a","type":"text","text":"Prune the\npear by the caf\u00e9","x":0,"y":0,"width":250,"height":60,"shape":"pill"},
		{"id":"b","type":"file","file":"Tools.md","x":400,"y":0,"width":250,"height":60}
	],
	"edges":[
		{"id":"e","fromNode":"a","fromSide":"right","toNode":"b","label":"borrow shears"}
	]
}"#;

fn edit(path: &str, revision: String, find: &str, replace: &str) -> Value {
    json!({
        "action": "edit",
        "path": path,
        "revision": revision,
        "edits": [{"find": find, "replace": replace}]
    })
}

#[test]
fn it_is_found_by_its_cards_and_labels_and_not_its_json() {
    let (world, peer) = world_with(&[("Plan.canvas", BOARD.as_bytes())]);
    for _before_and_after_indexing in 0..2 {
        for query in ["pear café", "spring", "\"borrow shears\"", "tools", "plan"] {
            assert_eq!(found(&peer, "search", query), ["Plan.canvas"], "{query}");
        }
        for query in ["width", "fromNode", "pill", "npear", "group"] {
            assert_eq!(found(&peer, "search", query), [""; 0], "{query}");
        }
        assert_eq!(
            found(&peer, "memory_search", "Which tree needs pruning?"),
            ["Plan.canvas"]
        );
        wait_for_index(&peer);
    }
    let hit = &peer
        .act(json!({"action": "search", "query": "shears"}))
        .unwrap()["matches"][0];
    assert_eq!(hit["revision"], world.revision("Plan.canvas"));
    let there = peer
        .act(read(
            "Plan.canvas",
            json!({"offset": hit["offset"], "revision": hit["revision"]}),
        ))
        .unwrap();
    assert!(
        there["content"].as_str().unwrap().contains("shears\"}")
            && !there["content"].to_string().contains("nodes")
    );
}

#[test]
fn outline_gives_nodes_and_edges_within_a_reply() {
    let node = |id: u32| json!({"id": id.to_string(), "type": "text", "text": "x".repeat(900)});
    let edge = |id: u32| json!({"id": format!("e{id}"), "fromNode": "0", "toNode": id.to_string()});
    let large = json!({
        "nodes": Vec::from_iter((0..60).map(node)),
        "edges": Vec::from_iter((0..90).map(edge))
    })
    .to_string();
    let (_world, peer) = world_with(&[
        ("a.canvas", BOARD.as_bytes()),
        ("b.canvas", large.as_bytes()),
        ("c.canvas", b"{"),
    ]);
    let outline = |path| json!({"action": "outline", "path": path});
    let small = peer.act(outline("a.canvas")).unwrap();
    assert_eq!(column(&small["nodes"], "type"), ["group", "text", "file"]);
    assert_eq!(
        (&small["nodes"][1]["text"], &small["edges"][0]["toNode"]),
        (&json!("Prune the\npear by the café"), &json!("b"))
    );
    assert!(peer.act(outline("b.canvas")).unwrap().to_string().len() < 16_000);
    let count = |list| {
        peer.all_pages(outline("b.canvas"), list)
            .as_array()
            .unwrap()
            .len()
    };
    assert_eq!((count("nodes"), count("edges")), (60, 90));
    assert!(
        peer.act(outline("c.canvas"))
            .refused("InvalidRequest")
            .contains("not JSON")
    );
}

#[test]
fn append_adds_a_card_and_the_request_says_so_in_words() {
    let (world, peer) = world_with(&[("Plan.canvas", BOARD.as_bytes()), ("bad.canvas", b"[")]);
    let append = |path| json!({"action": "append", "path": path, "content": "Buy \"mulch\""});
    assert_eq!(peer.act(append("New.canvas")).unwrap()["created"], true);
    assert_eq!(
        serde_json::from_str::<Value>(&world.text("New.canvas")).unwrap()["nodes"][0]["text"],
        "Buy \"mulch\""
    );
    peer.act(append("bad.canvas")).refused("InvalidRequest");
    peer.act(
        json!({"action": "append", "path": "Plan.canvas", "content": "a", "heading": "Spring"}),
    )
    .refused("InvalidRequest");

    world.configure(json!({"obsidianAutoApprove": false}));
    let request = peer.ask(&append("Plan.canvas"));
    assert!(
        request["summary"]
            .as_str()
            .unwrap()
            .contains("add the card \"Buy \"mulch\"\""),
        "{request}"
    );
    assert!(
        request["files"][0]["diff"]
            .as_str()
            .unwrap()
            .contains("add the card"),
        "{request}"
    );
    world.connect().answer(&request, "once").unwrap();
    peer.act(append("Plan.canvas")).unwrap();
    let text = world.text("Plan.canvas");
    let card = &serde_json::from_str::<Value>(&text).unwrap()["nodes"][3];
    assert!(card["y"].as_i64().unwrap() > 280);
    assert_eq!(text.replace(&format!(",\n\t\t{card}"), ""), BOARD);
    assert!(!world.messages().contains("mulch"));
}

#[test]
fn an_edit_may_not_break_a_canvas_or_a_base_but_may_mend_one_in_steps() {
    let base = "filters: 'price > 5'\nviews:\n  - type: table\n    name: All\n";
    let (world, peer) = world_with(&[("a.canvas", BOARD.as_bytes()), ("b.base", base.as_bytes())]);
    let before = world.snapshot();
    let edit = |path, find, replace| peer.act(edit(path, world.revision(path), find, replace));
    assert!(
        edit("a.canvas", "Spring", "\"Spring\"")
            .refused("InvalidRequest")
            .contains("line 3")
    );
    assert!(
        edit("a.canvas", "\"id\":\"b\"", "\"id\":\"c\"")
            .refused("InvalidRequest")
            .contains("toNode")
    );
    edit("b.base", "price > 5", "price > (5").refused("InvalidRequest");
    assert_eq!(world.snapshot(), before);
    assert!(
        edit("a.canvas", "Spring", "Autumn")
            .unwrap()
            .get("warnings")
            .is_none()
    );
    assert!(edit("b.base", "5", "6").unwrap().get("warnings").is_none());

    for path in ["new.canvas", "new.base"] {
        world.put(path, "{ one");
        assert!(
            edit(path, "one", "two").unwrap()["warnings"][0]
                .as_str()
                .unwrap()
                .contains("not a valid")
        );
    }
}

#[test]
fn over_mcp_an_outline_fits_the_page_and_loses_nothing() {
    let node = |n| {
        json!({
            "id": format!("n{n}"),
            "type": "text",
            "text": "語".repeat(400),
            "x": 0,
            "y": 0,
            "width": 9,
            "height": 9
        })
    };
    let edge = |n| {
        json!({
            "id": format!("e{n}"),
            "fromNode": "n0",
            "toNode": "n1",
            "label": "語".repeat(400)
        })
    };
    let canvas = json!({
        "nodes": Vec::from_iter((0..10).map(node)),
        "edges": Vec::from_iter((0..10).map(edge))
    });
    let shell = Shell::with(&[("a.canvas", &canvas.to_string())]);
    let mut ids = Vec::new();
    let mut offset = json!(0);
    while !offset.is_null() {
        let results = over_mcp(
            &shell,
            &[json!({"action": "outline", "path": "a.canvas", "offset": offset})],
        );
        let text = text_in(&results[0]);
        assert!(text.len() <= 9_000, "{} bytes", text.len());
        let page: Value = text.parse().unwrap();
        ids.extend(
            ["nodes", "edges"]
                .iter()
                .flat_map(|list| column(&page[list], "id"))
                .map(str::to_owned),
        );
        offset = page["nextOffset"].clone();
    }
    assert_eq!(
        ids,
        [
            column(&canvas["nodes"], "id"),
            column(&canvas["edges"], "id")
        ]
        .concat()
    );
}
