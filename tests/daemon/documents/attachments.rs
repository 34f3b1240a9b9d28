//! Files with no text of their own.

use super::{findings, found, wait_for_index, world_with};
use crate::support::json;

#[test]
fn they_are_found_by_name_and_never_by_their_bytes() {
    let files: [(&str, &[u8]); 3] = [
        ("Flat/floor plan.png", b"\x89PNG quokka"),
        ("Budget 2031.xlsx", b"PK\0"),
        ("Tea.md", b"A kettle."),
    ];
    let (world, peer) = world_with(&files);
    for _before_and_after_indexing in 0..2 {
        for query in ["floor plan", "plan.png", "file:floor"] {
            assert_eq!(
                found(&peer, "search", query),
                ["Flat/floor plan.png"],
                "{query}"
            );
        }
        assert_eq!(
            found(&peer, "memory_search", "Where is the budget?"),
            ["Budget 2031.xlsx"]
        );
        assert_eq!(found(&peer, "search", "quokka"), [""; 0]);
        assert_eq!(found(&peer, "search", "-quokka"), ["Tea.md"]);
        wait_for_index(&peer);
    }
    let hit = &peer
        .act(json!({"action": "search", "query": "budget"}))
        .unwrap()["matches"][0];
    assert_eq!(hit["revision"], world.revision("Budget 2031.xlsx"));
}

#[test]
fn check_lists_those_that_nothing_links_to_when_asked() {
    let board = br#"{"nodes":[{"id":"a","type":"file","file":"pics/card.png"}]}"#;
    let (_world, peer) = world_with(&[
        (
            "a.md",
            b"---\ncover: \"[[cover.jpg]]\"\n---\n![[shown.png|200]] [scan](pics/a%20scan.tiff)",
        ),
        ("b.canvas", board),
        ("Private/c.md", b"![[secret use.png]]"),
        (".obsidian-agentignore", b"Private/\n"),
        ("Private/hidden.png", b""),
        ("cover.jpg", b""),
        ("pics/shown.png", b""),
        ("pics/a scan.tiff", b""),
        ("pics/card.png", b""),
        ("pics/stray.png", b""),
        ("secret use.png", b""),
    ]);
    let unlinked = |more| -> Vec<_> {
        let all = findings(&peer, "unlinked_attachment", more);
        all.iter()
            .map(|finding| finding.split(':').next().unwrap().to_owned())
            .collect()
    };
    assert_eq!(unlinked(json!({})), [""; 0]);
    // The image that only the hidden note shows is hidden with it.
    assert_eq!(unlinked(json!({"attachments": true})), ["pics/stray.png"]);
    assert_eq!(
        unlinked(json!({"attachments": true, "path": "pics"})),
        ["pics/stray.png"]
    );
}
