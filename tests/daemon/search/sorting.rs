//! `since`, `sort`, `fields` and `count`.

use std::time::{Duration, SystemTime};

use super::*;
use crate::support::{Refused, with};

const BOOKS: [(&str, &str); 5] = [
    (
        "b/Book 10.md",
        "---\nrating: 10\nread: 2031-02-03\nby: Émile\n---\nnovel",
    ),
    (
        "b/book 9.md",
        "---\nRating: \"9\"\nread: 2031-1-20\nby: [zoe, Al]\n---\nnovel novel",
    ),
    (
        "b/Atlas.md",
        "---\nrating: 2.5\nread: 2030-12-31T23:00\nby: Fay\n---\n",
    ),
    ("b/Blank.md", "---\nrating:\n---\nnovel"),
    ("Zoo.md", "zoo"),
];

#[track_caller]
fn names(peer: &Peer, fields: Value) -> String {
    let matches = peer.all_pages(
        with(&json!({"action": "search", "limit": 2}), fields),
        "matches",
    );
    let names = column(&matches, "path")
        .into_iter()
        .map(|path| path.trim_start_matches("b/").trim_end_matches(".md"));
    names.collect::<Vec<_>>().join(", ")
}

#[test]
fn numbers_dates_and_names_sort_as_such_and_notes_without_come_last() {
    indexed_or_not(&BOOKS, |peer| {
        assert_eq!(
            names(peer, json!({"sort": "rating"})),
            "Atlas, book 9, Book 10, Zoo, Blank"
        );
        assert_eq!(
            names(peer, json!({"sort": "-rating"})),
            "Book 10, book 9, Atlas, Zoo, Blank"
        );
        assert_eq!(
            names(peer, json!({"sort": "read", "path": "b"})),
            "Atlas, book 9, Book 10, Blank"
        );
        assert_eq!(
            names(peer, json!({"sort": "by", "query": "[by]"})),
            "Book 10, Atlas, book 9"
        );
        assert_eq!(
            names(peer, json!({"sort": "-name"})),
            "Zoo, Book 10, book 9, Blank, Atlas"
        );
        assert_eq!(
            names(peer, json!({"sort": "-rating", "query": "/novel/"})),
            "Book 10, book 9, Blank"
        );
    });
}

#[test]
fn what_changed_since_is_one_call_without_snippets() {
    let (world, peer) = indexed(&BOOKS);
    for ((path, _), days) in BOOKS.iter().zip([3, 1, 30, 400, 6]) {
        let file = File::options()
            .write(true)
            .open(world.vault().join(path))
            .unwrap();
        file.set_modified(SystemTime::now() - Duration::from_secs(days * 86_400))
            .unwrap();
    }
    let ten_days_ago = jiff::Timestamp::now() - Duration::from_secs(10 * 86_400);
    for since in [
        "7d",
        "1 week",
        &ten_days_ago.to_string(),
        &ten_days_ago.to_string()[..10],
    ] {
        assert_eq!(
            names(&peer, json!({"since": since})),
            "book 9, Book 10, Zoo",
            "{since}"
        );
    }
    assert_eq!(
        names(&peer, json!({"since": "48h", "query": "novel"})),
        "book 9"
    );
    assert_eq!(
        names(&peer, json!({"since": "00:00", "path": "Zoo.md"})),
        ""
    );
    assert_eq!(
        names(&peer, json!({"sort": "modified"})),
        "Blank, Atlas, Zoo, Book 10, book 9"
    );

    let listed = peer.act(json!({"action": "list"})).unwrap()["entries"][0].take();
    let expected = json!({
        "path": "Zoo.md",
        "revision": world.revision("Zoo.md"),
        "modified": listed["modified"]
    });
    assert_eq!(
        peer.act(json!({"action": "search", "path": "Zoo.md"}))
            .unwrap()["matches"],
        json!([expected])
    );
    assert_eq!(
        peer.act(search("zoo")).unwrap()["matches"][0]["modified"],
        listed["modified"]
    );
    assert!(
        peer.act(json!({"action": "search", "since": "lately"}))
            .refused("InvalidRequest")
            .contains("since")
    );
    assert!(
        peer.act(json!({"action": "search"}))
            .refused("InvalidRequest")
            .contains("query")
    );
}

#[test]
fn created_is_the_files_birth() {
    let (world, peer) = indexed(&[("old.md", "")]);
    let born = |path| fs::metadata(world.vault().join(path)).unwrap().created();
    let Ok(first) = born("old.md") else {
        return crate::support::cannot_run("a file system with birth times");
    };
    eventually("a later birth", || {
        let _ = fs::remove_file(world.vault().join("new.md"));
        world.put("new.md", "");
        (born("new.md").unwrap() > first).then_some(())
    });
    world.put("old.md", "changed last");
    assert_eq!(names(&peer, json!({"sort": "created"})), "old, new");
    assert_eq!(names(&peer, json!({"sort": "-created"})), "new, old");
}

#[test]
fn fields_show_the_properties_that_a_note_has() {
    let long = format!(
        "---\nby: {}\nrating: {:?}\n---\n",
        "x".repeat(30_000),
        vec![1; 9_000]
    );
    indexed_or_not(&[BOOKS[1], BOOKS[4], ("long.md", &long)], |peer| {
        let request =
            json!({"action": "search", "sort": "name", "fields": ["rating", "by", "colour"]});
        let reply = peer.act(request).unwrap();
        assert_eq!(
            reply["matches"][0]["properties"],
            json!({"rating": "9", "by": ["zoe", "Al"]})
        );
        assert!(
            reply["matches"][1]["properties"]["by"]
                .as_str()
                .unwrap()
                .ends_with("x…")
        );
        assert_eq!(reply["matches"][2]["properties"], json!({}));
        assert!(reply.to_string().len() < 16_000);
        assert!(
            matches!(&reply["warnings"].as_array().unwrap()[..], [only] if only.to_string().contains("colour"))
        );
    });
}

#[test]
fn count_gives_the_length_of_the_whole_list() {
    let notes = [
        ("a.md", "red fox #x #y [[c]] [[gone]]"),
        ("b.md", "red fox #z [[c]] [[lost]]"),
        ("c.md", "fox red"),
    ];
    indexed_or_not(&notes, |peer| {
        for (request, total) in [
            (search("fox"), 3),
            (search("\"red fox\""), 2),
            (search("wolf"), 0),
            (json!({"action": "search", "sort": "name", "offset": 7}), 3),
            (
                json!({"action": "links", "path": "c.md", "direction": "in"}),
                2,
            ),
            (json!({"action": "links", "path": "a.md", "offset": 7}), 2),
            (json!({"action": "tags"}), 3),
            (json!({"action": "check"}), 2),
        ] {
            assert_eq!(
                peer.act(with(&request, json!({"count": true, "limit": 1})))
                    .unwrap()["total"],
                total,
                "{request}"
            );
            assert_eq!(peer.act(request).unwrap().get("total"), None);
        }
    });
}
