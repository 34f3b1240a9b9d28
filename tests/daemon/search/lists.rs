//! `links`, `tags`, `tasks` and `check`.

use super::*;
use crate::support::Refused;

#[test]
fn links_out_and_in() {
    let canvas = r#"{"nodes": [{"type": "file", "file": "dir/Map.md"}]}"#;
    let notes = [
        (
            "a.md",
            "[[map|it]] `[[Map]]` ![[pic.png]] [[Gone]] [w](https://example.org)",
        ),
        ("board.canvas", canvas),
        ("dir/Map.md", "[a](../a.md)"),
        ("other/Map.md", ""),
        ("other/c.md", "---\nup: \"[[dir/Map]]\"\n---\n[[Map]]"),
        ("pic.png", ""),
    ];
    indexed_or_not(&notes, |peer| {
        let links = |path, direction| {
            json!({
                "action": "links",
                "path": path,
                "direction": direction,
                "limit": 2
            })
        };
        let row = |target: Option<&str>, text: &str, offset: usize| {
            json!({
                "source": "a.md",
                "target": target,
                "text": text,
                "offset": offset,
                "line": notes[0].1
            })
        };
        let expected = json!([
            row(Some("dir/Map.md"), "[[map|it]]", 0),
            row(Some("pic.png"), "![[pic.png]]", 21),
            row(None, "[[Gone]]", 34),
        ]);
        assert_eq!(peer.all_pages(links("a.md", "out"), "links"), expected);
        let sources =
            |path| column(&peer.all_pages(links(path, "in"), "links"), "source").join(" ");
        assert_eq!(sources("dir/Map.md"), "a.md board.canvas other/c.md");
        assert_eq!(sources("other/Map.md"), "other/c.md");
        assert_eq!(sources("pic.png"), "a.md");
        assert_eq!(sources("Gone.md"), "a.md");
        peer.act(links("dir", "in")).refused("InvalidRequest");
    });
}

#[test]
fn a_new_note_captures_the_links_of_unchanged_ones() {
    let (world, peer) = indexed(&[("a.md", "[[Map]]"), ("dir/Map.md", "")]);
    let target = || {
        peer.act(json!({"action": "links", "path": "a.md"}))
            .unwrap()["links"][0]["target"]
            .clone()
    };
    assert_eq!(target(), "dir/Map.md");
    world.put("Map.md", "");
    assert_eq!(target(), "Map.md");
    fs::remove_file(world.vault().join("Map.md")).unwrap();
    assert_eq!(target(), "dir/Map.md");
}

#[test]
fn tags_count_notes() {
    let notes = [
        ("a.md", "#4k #thé #猫 #2031 #thé `#code`"),
        ("d/b.md", "---\ntags: [THÉ]\n---\n"),
        ("d/c.md", "#thé"),
    ];
    indexed_or_not(&notes, |peer| {
        let all = json!([
            {"tag": "thé", "count": 3},
            {"tag": "4k", "count": 1},
            {"tag": "猫", "count": 1}
        ]);
        assert_eq!(
            peer.all_pages(json!({"action": "tags", "limit": 2}), "tags"),
            all
        );
        assert_eq!(
            peer.all_pages(json!({"action": "tags", "path": "d"}), "tags"),
            json!([{"tag": "thé", "count": 2}])
        );
    });
}

#[test]
fn tasks_by_state_and_folder() {
    indexed_or_not(
        &[
            ("a.md", "- [ ] one\r\n- [x] two\n```\n- [ ] code\n```"),
            ("d/b.md", "1. [ ] three"),
        ],
        |peer| {
            let texts = |request| column(&peer.all_pages(request, "tasks"), "text").join(" ");
            assert_eq!(
                texts(json!({"action": "tasks", "limit": 1})),
                "one two three"
            );
            assert_eq!(
                texts(json!({"action": "tasks", "done": false})),
                "one three"
            );
            assert_eq!(texts(json!({"action": "tasks", "path": "d"})), "three");
            let done = &peer.all_pages(json!({"action": "tasks", "done": true}), "tasks")[0];
            assert_eq!(
                json!([done["path"], done["text"], done["done"], done["offset"]]),
                json!(["a.md", "two", true, 11])
            );
            assert_eq!(
                done["revision"],
                peer.act(json!({"action": "read", "path": "a.md"})).unwrap()["revision"]
            );
        },
    );
}

#[test]
fn check_names_each_kind_of_fault() {
    let notes = [
        ("Twin.md", ""),
        ("a.sync-conflict-20310203-101010-ABCDEFG.md", ""),
        ("d/bad.md", "---\nk: [x\n---\nstill here [[Gone]] [[twin]]"),
        ("twin.md", ""),
    ];
    indexed_or_not(&notes, |peer| {
        let kinds = |path| {
            column(
                &peer.all_pages(json!({"action": "check", "path": path}), "findings"),
                "kind",
            )
            .join(" ")
        };
        assert_eq!(
            kinds(""),
            "name_twin sync_conflict name_twin bad_frontmatter broken_link"
        );
        assert_eq!(kinds("d"), "bad_frontmatter broken_link");
        assert_eq!(kinds("twin.md"), "name_twin");
        assert_eq!(found(peer, "still"), ["d/bad.md"]);
    });
}
