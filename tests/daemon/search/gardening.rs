//! Every hit, unlinked mentions, a property's values, and the kinds of `check`.

use super::*;
use crate::support::{Refused, with};

fn hits(peer: &Peer, query: &str) -> Value {
    let reply = peer.act(with(&search(query), json!({"hits": true})));
    reply.unwrap()["matches"][0]["hits"].take()
}

fn findings(peer: &Peer, kind: &str) -> Value {
    peer.all_pages(json!({"action": "check", "kind": kind}), "findings")
}

#[test]
fn each_matching_line_is_one_hit() {
    let text = "\u{feff}---\r\nstatus: Straße\r\ntags:\r\n  - bird\r\n---\r\n\
        A heron, and a HERON.\r\nnothing\r\n  - [ ] feed the heron and the egret #bird/grey\r\n\
        an egret `#bird`";
    indexed_or_not(&[("a.md", text)], |peer| {
        let first = "A heron, and a HERON.";
        let task = "  - [ ] feed the heron and the egret #bird/grey";
        let last = "an egret `#bird`";
        for (query, lines) in [
            ("heron", vec![first, task]),
            ("heron egret -stork", vec![first, task, last]),
            ("line:(heron egret)", vec![task]),
            ("task-todo:heron", vec![task]),
            ("/^an e/", vec![last]),
            ("tag:bird", vec!["  - bird", task]),
            ("[status:strasse]", vec!["status: Straße"]),
            ("file:a", vec![]),
        ] {
            let hit = |line: &str| json!({"text": line, "offset": text.find(line)});
            let expected = Value::from_iter(lines.into_iter().map(hit));
            assert_eq!(hits(peer, query), expected, "{query}");
        }
        let plain = peer.act(search("heron")).unwrap();
        assert_eq!(plain["matches"][0].get("hits"), None);
    });
}

#[test]
fn hits_that_do_not_fit_are_counted_and_a_long_line_is_cut() {
    let long = format!("{0} egret {0}", "é".repeat(5_000));
    let many = "a heron\n".repeat(2_000);
    let (_world, peer) = indexed(&[("many.md", &many), ("long.md", &long)]);
    let call = with(&search("heron"), json!({"hits": true}));
    let reply = peer.act(call.clone()).unwrap();
    assert!(reply.to_string().chars().count() <= 16_000);
    let found = &reply["matches"][0];
    let given = found["hits"].as_array().unwrap().len();
    assert_eq!(found["moreHits"], 2_000 - given);
    let all = peer.act(with(&call, json!({"limit": 200}))).unwrap();
    assert_eq!(all["matches"][0]["hits"].as_array().unwrap().len(), 2_000);

    let hit = &hits(&peer, "egret")[0];
    let text = hit["text"].as_str().unwrap();
    assert!(text.contains("egret") && text.len() <= 600);
    assert!(long[hit["offset"].as_u64().unwrap() as usize..].starts_with(text));
    peer.act(json!({"action": "search", "question": "heron?", "hits": true}))
        .refused("InvalidRequest");
}

#[test]
fn a_base_is_found_by_its_text() {
    let base = "filters: shelf == \"attic\"\nviews:\n  - type: table\n";
    indexed_or_not(&[("Books.base", base), ("a.md", "cellar")], |peer| {
        assert_finds(peer, &[("attic", &["Books.base"]), ("-cellar", &NOTHING)]);
        assert_eq!(
            hits(peer, "shelf")[0]["text"],
            "filters: shelf == \"attic\""
        );
    });
}

#[test]
fn a_mention_is_a_whole_name_or_alias_in_prose() {
    let text = "---\nabout: Ada Lovelace\n---\nİ met ADA LOVELACE, the Countess.\n\
        [[Ada Lovelace]] `Ada` [Ada](https://example.org) https://example.org/Ada #Ada Canada\n\
        Ada's notes\n```\nAda\n```\n";
    let notes = [
        (
            "People/Ada Lovelace.md",
            "---\naliases: [Ada, countess]\n---\nAda",
        ),
        ("a.md", text),
    ];
    indexed_or_not(&notes, |peer| {
        let call = json!({"action": "links", "path": "Ada Lovelace", "direction": "unlinked"});
        let row = |name: &str, place: &str, line: &str| {
            json!({
                "source": "a.md",
                "target": "People/Ada Lovelace.md",
                "text": name,
                "offset": text.find(place),
                "line": line
            })
        };
        let line = "İ met ADA LOVELACE, the Countess.";
        let expected = json!([
            row("ADA LOVELACE", "ADA", line),
            row("Countess", "Countess", line),
            row("Ada", "Ada's", "Ada's notes"),
        ]);
        assert_eq!(peer.all_pages(call, "links"), expected);
    });
}

#[test]
fn a_property_has_its_values_counted() {
    let notes = [
        ("a.md", "---\ngenre: [jazz, soul, jazz]\n---\n"),
        ("b.md", "---\nGenre: jazz\n---\n"),
        ("d/c.md", "---\ngenre: 7\n---\n"),
        ("e.md", "---\ngenre:\n---\n"),
    ];
    indexed_or_not(&notes, |peer| {
        let call = json!({"action": "properties", "name": "GENRE", "limit": 2});
        let expected = json!([
            {"value": "jazz", "count": 2},
            {"value": "soul", "count": 1},
            {"value": 7, "count": 1},
        ]);
        assert_eq!(peer.all_pages(call.clone(), "values"), expected);
        let in_folder = peer.all_pages(with(&call, json!({"path": "d"})), "values");
        assert_eq!(in_folder, json!([{"value": 7, "count": 1}]));
        let unknown = peer.act(with(&call, json!({"name": "gnere"}))).unwrap();
        assert!(unknown["warnings"].to_string().contains("gnere"));
    });
}

#[test]
fn broken_links_are_grouped_by_target_and_offer_near_names() {
    let notes = [
        (
            "a.md",
            "[[2031-02-04]] [[Gardning]] [[Garden/Gardening#Tomatos]] [[Veg]]",
        ),
        ("b.md", "[[gardning#Top]] [x](Gardning.md) [[veg]]"),
        ("2031-02-03.md", "x"),
        (
            "Garden/Gardening.md",
            "---\naliases: [Veg]\n---\n# Tomatoes\n",
        ),
    ];
    indexed_or_not(&notes, |peer| {
        let grouped = findings(peer, "broken_link");
        let row = |row: &Value| json!([row["target"], row["count"], row["near"]]);
        let expected = json!([
            ["Gardning", 3, ["Garden/Gardening.md"]],
            ["Veg", 2, ["Garden/Gardening.md"]],
            ["2031-02-04", 1, []],
            [
                "Garden/Gardening#Tomatos",
                1,
                ["Garden/Gardening.md#Tomatoes"]
            ],
        ]);
        let rows = Value::from_iter(grouped.as_array().unwrap().iter().map(row));
        assert_eq!(rows, expected);
        assert_eq!(grouped[0]["sources"], json!(["a.md", "b.md"]));

        let each = peer.all_pages(json!({"action": "check"}), "findings");
        assert_eq!(column(&each, "target").len(), 7);
        assert_eq!(each[1]["near"], json!(["Garden/Gardening.md"]));
    });
}

#[test]
fn orphans_empty_notes_and_duplicates_come_only_on_request() {
    let notes = [
        ("Home.md", "[[Home]] [[blank]] [[one]] [[only properties]]"),
        ("blank.md", "\u{feff}\r\n  \r\n"),
        ("d/two.md", "\u{feff}same\r\ntext\r\n"),
        ("fences.md", "---\n---\n"),
        ("one.md", "same\ntext"),
        ("only properties.md", "---\nk: [x\n---\n"),
        ("p.png", "AB"),
        ("q.png", "AB"),
        ("r.png", "BA"),
    ];
    indexed_or_not(&notes, |peer| {
        for (kind, paths) in [
            ("orphan", "Home.md, d/two.md, fences.md"),
            ("empty", "blank.md, fences.md"),
            ("duplicate", "d/two.md, one.md, p.png, q.png"),
            ("bad_frontmatter", "only properties.md"),
            ("name_twin", ""),
        ] {
            let found = findings(peer, kind);
            assert_eq!(column(&found, "path").join(", "), paths, "{kind}");
            assert!(column(&found, "kind").iter().all(|own| *own == kind));
        }
        let all = peer.all_pages(json!({"action": "check"}), "findings");
        assert_eq!(column(&all, "kind"), ["bad_frontmatter"]);
        let call = json!({"action": "check", "kind": "duplicate", "path": "d"});
        let detail = "It has the same content as \"one.md\".";
        assert_eq!(
            column(&peer.all_pages(call, "findings"), "detail"),
            [detail]
        );
        assert_eq!(findings(peer, "Orphans"), findings(peer, "orphan"));
        let unknown = peer.act(json!({"action": "check", "kind": "weeds"}));
        assert!(unknown.refused("InvalidRequest").contains("orphan"));
    });
}

#[test]
fn an_attachment_whose_name_a_note_holds_in_any_form_is_not_unlinked() {
    let text =
        "```css\nurl(MY%20CAF%C3%89.PNG)\n```\n<!-- a\\_b.png --> banana.png C:\\pics\\w.png";
    let notes = [
        ("a.md", text),
        ("b.base", "filters: cover == \"in base.png\""),
        ("a.png", ""),
        ("a_b.png", ""),
        ("in base.png", ""),
        ("my cafe\u{301}.png", ""),
        ("w.png", ""),
    ];
    indexed_or_not(&notes, |peer| {
        let unlinked = findings(peer, "unlinked_attachment");
        assert_eq!(column(&unlinked, "path"), ["a.png"]);
    });
}
