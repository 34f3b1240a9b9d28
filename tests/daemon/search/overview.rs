//! `properties` and `related`.

use super::*;
use crate::support::Refused;

#[test]
fn properties_are_listed_most_used_first_with_obsidians_types() {
    let notes = [
        (
            "a.md",
            "---\nrating: 5\ntags: x\nyear: 2031\ndue: 2031-02-03\nseen: 2031-02-03T09:00\n---\n",
        ),
        (
            "d/b.md",
            "---\nRating:\nyear: 2030\ndone: true\nby: [Al]\n---\n",
        ),
        ("d/c.md", "---\nrating: 3\nnote: hello\n---\n"),
        ("broken.md", "---\nrating: [x\n---\n"),
        (
            ".obsidian/types.json",
            r#"{"types": {"Year": "text", "unused": "date"}}"#,
        ),
    ];
    indexed_or_not(&notes, |peer| {
        let listed = |path| {
            let all = peer.all_pages(
                json!({"action": "properties", "path": path, "limit": 3}),
                "properties",
            );
            let row = |it: &Value| {
                format!("{} {} {}", it["name"], it["type"], it["count"]).replace('"', "")
            };
            all.as_array()
                .unwrap()
                .iter()
                .map(row)
                .collect::<Vec<_>>()
                .join(", ")
        };
        let all = "rating number 3, year text 2, by multitext 1, done checkbox 1, due date 1, \
                   note text 1, seen datetime 1, tags tags 1";
        assert_eq!(listed(""), all);
        assert_eq!(listed("d/c.md"), "note text 1, rating number 1");
    });
}

#[test]
fn related_notes_share_words_tags_or_links() {
    let notes = [
        (
            "Loaf.md",
            "The sourdough starter needs rye flour. #baking [[Oven]] [[Linked]]",
        ),
        (
            "All.md",
            "Feed the sourdough starter with rye. #Baking [[Oven]]",
        ),
        ("Words.md", "A sourdough starter."),
        ("Tag.md", "---\ntags: [baking]\n---\n"),
        ("Linked.md", ""),
        ("Linking.md", "[[Loaf]]"),
        ("Same link.md", "[[oven]]"),
        ("Taxes.md", "The return is due with the form. #money"),
        ("pic.png", ""),
    ];
    let replies = std::cell::RefCell::new(Vec::new());
    indexed_or_not(&notes, |peer| {
        let matches = peer.all_pages(
            json!({"action": "related", "path": "Loaf", "limit": 4}),
            "matches",
        );
        let mut paths = column(&matches, "path");
        assert_eq!(paths[0], "All.md");
        paths.sort_unstable();
        assert_eq!(
            paths,
            [
                "All.md",
                "Linked.md",
                "Linking.md",
                "Same link.md",
                "Tag.md",
                "Words.md"
            ]
        );
        replies.borrow_mut().push(untimed(matches));
        peer.act(json!({"action": "related", "path": "Gone.md"}))
            .refused("NotFound");
        peer.act(json!({"action": "related", "path": "pic.png"}))
            .refused("InvalidRequest");
    });
    assert_eq!(replies.borrow()[0], replies.borrow()[1]);
}
