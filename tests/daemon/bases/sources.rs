//! Where a base comes from, and what `this` is.

use super::*;
use crate::support::{Refused, column, with};

#[test]
fn a_base_file_gives_its_first_view() {
    let (_world, peer) = library(&[]);
    let expected = json!({
        "views": ["Best", "By author"],
        "view": "Best",
        "columns": ["file.name", "rating", "formula.cost"],
        "rows": [
            {"path": "shelf/Emma.md", "values": ["Emma", 10, 6]},
            {"path": "shelf/Dune.md", "values": ["Dune", 9, 8.5]}
        ],
        "total": 2,
        "summaries": {"formula.cost": 14.5},
        "nextOffset": null
    });
    assert_eq!(peer.act(at("Books.base")).unwrap(), expected);
    assert_eq!(peer.act(inline(BOOKS)).unwrap(), expected);
}

#[test]
fn this_is_the_named_file_or_else_the_one_that_holds_the_base() {
    let block = "# Hers\r\n\r\n> ```base\r\n> filters: file.hasLink(this)\r\n> ```\r\n";
    let (_world, peer) = library(&[
        ("Frank.md", block),
        ("a/Name.base", "filters: file.folder == this.file.folder"),
    ]);
    let by_author = with(
        &at("Books.base"),
        json!({"view": "by author", "this": "Frank.md"}),
    );
    assert_eq!(
        peer.act(by_author.clone()).unwrap()["rows"],
        json!([{"path": "shelf/Dune.md", "values": ["Dune", "2031-02-03"]}])
    );
    assert_eq!(
        column(&peer.act(at("Frank.md")).unwrap()["rows"], "path"),
        ["shelf/Dune.md"]
    );
    assert_eq!(
        column(&peer.act(at("a/Name.base")).unwrap()["rows"], "path"),
        ["a/Name.base"]
    );

    assert!(
        peer.act(inline("filters: file.hasLink(this)"))
            .refused("InvalidRequest")
            .contains("\"this\"")
    );
    peer.act(with(&by_author, json!({"this": "Nobody.md"})))
        .refused("NotFound");
    peer.act(with(&by_author, json!({"this": "shelf"})))
        .refused("InvalidRequest");
}

#[test]
fn a_note_offers_the_views_of_all_its_bases() {
    let block = |name: &str| {
        format!("```base\nfilters: file.name == '{name}'\nviews: [{{name: {name}}}]\n```\n")
    };
    let (_world, peer) = library(&[
        ("Two.md", &(block("Dune") + &block("Emma"))),
        ("Plain.md", "No base."),
    ]);
    let second = peer
        .act(with(&at("Two.md"), json!({"view": "Emma"})))
        .unwrap();
    assert_eq!(
        (&second["views"], column(&second["rows"], "path")),
        (&json!(["Dune", "Emma"]), vec!["shelf/Emma.md"])
    );
    assert!(
        peer.act(with(&at("Two.md"), json!({"view": "x"})))
            .refused("InvalidRequest")
            .contains("\"Dune\", \"Emma\"")
    );
    assert!(
        peer.act(at("Plain.md"))
            .refused("InvalidRequest")
            .contains("no base")
    );
}

#[test]
fn a_name_without_an_extension_finds_the_base() {
    let (_world, peer) = library(&[("views/Shelf.base", BOOKS)]);
    for (name, path) in [("Shelf", "views/Shelf.base"), ("Books", "Books.base")] {
        let reply = peer.act(at(name)).unwrap();
        assert_eq!((&reply["path"], &reply["total"]), (&json!(path), &json!(2)));
    }
}

#[test]
fn a_request_names_one_source() {
    let (_world, peer) = library(&[("map.png", "")]);
    peer.act(json!({"action": "base"}))
        .refused("InvalidRequest");
    peer.act(with(&at("Books.base"), json!({"content": BOOKS})))
        .refused("InvalidRequest");
    peer.act(at("map.png")).refused("InvalidRequest");
    peer.act(at("Gone.base")).refused("NotFound");
    let message = peer
        .act(inline("filters:\n  and:\n    - rating >"))
        .refused("InvalidRequest");
    assert!(
        message.contains("filters.and[0], at character 9"),
        "{message}"
    );
}

#[test]
fn it_is_off_where_search_is() {
    let (world, peer) = library(&[]);
    world.configure(json!({"obsidianDisabledActions": ["search"]}));
    peer.act(at("Books.base")).refused("Forbidden");
}
