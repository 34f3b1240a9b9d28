//! A move keeps bases working.

use super::*;

#[test]
fn a_move_rewrites_the_links_in_bases_and_undo_puts_them_back() {
    let block = "```base\nfilters: '!file.hasLink(\"Books\")'\n```\n\n```js\nlink(\"Books\")\n```\n\
                 ![[Books.base#Best]]\n";
    let (world, peer) = library(&[("Other.md", block)]);
    let table = peer.act(at("Books.base")).unwrap();
    let request = json!({
        "action": "move", "path": "Books.md", "destination": "topics/Al's books.md",
        "revision": world.revision("Books.md"), "updateLinks": true,
    });
    let moved = peer.act(request).unwrap();
    assert_eq!(
        world.text("Books.base"),
        BOOKS.replace("\"Books\"", "\"Al's books\"")
    );
    assert_eq!(
        world.text("Other.md"),
        block.replacen("\"Books\"", "\"Al''s books\"", 1)
    );
    assert_eq!(peer.act(at("Books.base")).unwrap(), table);

    peer.control(json!({"action": "undo", "run": moved["run"]}))
        .unwrap();
    assert_eq!(
        (world.text("Books.base"), world.text("Other.md")),
        (BOOKS.to_owned(), block.to_owned())
    );
}

#[test]
fn a_base_is_a_referrer_but_no_backlink() {
    let (world, peer) = library(&[]);
    let backlinks = peer
        .act(json!({"action": "links", "path": "Books.md", "direction": "in"}))
        .unwrap();
    assert_eq!(
        crate::support::column(&backlinks["links"], "source"),
        ["shelf/Dune.md", "shelf/Emma.md"]
    );
    let request = json!({
        "action": "move",
        "path": "Books.md",
        "destination": "B.md",
        "revision": world.revision("Books.md")
    });
    assert_eq!(
        peer.act(crate::support::with(
            &request,
            json!({"updateLinks": false})
        ))
        .unwrap()["referrers"],
        3
    );
    assert_eq!(world.text("Books.base"), BOOKS);
}
