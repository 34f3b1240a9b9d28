//! `read` and `outline` of a PDF, and the actions that must leave it alone.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::generated::{IMAGE, Pdf, line, pdf};
use super::{findings, read, world_with};
use crate::cli::{Shell, succeeded};
use crate::support::{Refused, column, json, sha256};

#[test]
fn read_gives_the_text_by_offset_or_by_page() {
    let file = pdf(&["The rent is due.", "", r"Caf\351 downstairs."]);
    let (_world, peer) = world_with(&[("Lease.PDF", &file)]);
    let read = |more| peer.act(read("Lease.PDF", more));
    let whole = read(json!({})).unwrap();
    assert_eq!(whole["content"], "The rent is due.\n\nCafé downstairs.\n\n");
    assert_eq!(
        (&whole["extracted"], &whole["pages"], &whole["bytes"]),
        (&json!(true), &json!(3), &json!(37))
    );
    assert_eq!(whole["revision"], sha256(&file));

    let start = read(json!({"page": 3, "limit": 4})).unwrap();
    assert_eq!(
        (&start["content"], &start["offset"], &start["page"]),
        (&json!("Caf"), &json!(18), &json!(3))
    );
    let rest =
        read(json!({"page": 3, "offset": start["nextOffset"], "revision": start["revision"]}))
            .unwrap();
    assert_eq!(
        (&rest["content"], &rest["complete"]),
        (&json!("é downstairs.\n\n"), &json!(true))
    );
    assert_eq!(read(json!({"page": 2})).unwrap()["content"], "");
    assert!(
        read(json!({"page": 4}))
            .refused("InvalidRequest")
            .contains("3 pages")
    );
    read(json!({"revision": sha256("other")})).refused("Conflict");
    read(json!({"block": "a"})).refused("InvalidRequest");

    let bytes = read(json!({"encoding": "base64", "fill": true})).unwrap();
    assert_eq!(
        STANDARD.decode(bytes["content"].as_str().unwrap()).unwrap(),
        file
    );
    assert!(bytes.get("extracted").is_none());
    read(json!({"encoding": "base64", "page": 1})).refused("InvalidRequest");
}

#[test]
fn a_page_is_never_ignored_in_silence() {
    let half_scanned = Pdf::new().page(&line(72, 72, "Cover")).page(IMAGE).bytes();
    let (_world, peer) = world_with(&[("a.md", b"text"), ("half.pdf", &half_scanned)]);
    assert!(
        peer.act(read("a.md", json!({"page": 2})))
            .refused("InvalidRequest")
            .contains("offset")
    );
    assert!(
        peer.act(read("half.pdf", json!({}))).unwrap()["warnings"][0]
            .as_str()
            .unwrap()
            .contains("scanned")
    );
    assert!(
        peer.act(read("half.pdf", json!({"page": 1})))
            .unwrap()
            .get("warnings")
            .is_none()
    );
}

#[test]
fn bookmarks_are_headings() {
    let pages = [
        "Terms\nBe kind.\n1.1 Rent\nPay it.",
        "1.2 Pets\nNone.",
        "Signatures\nOurs.",
    ];
    let marks = [
        ("Terms", 1, &[("Pets", 2), ("Rent", 1)][..]),
        ("Signatures", 3, &[]),
    ];
    let (_world, peer) =
        world_with(&[("a.pdf", &Pdf::with_texts(&pages).bookmarks(&marks).bytes())]);
    let outline = peer
        .act(json!({"action": "outline", "path": "a.pdf"}))
        .unwrap();
    assert_eq!(
        column(&outline["headings"], "text"),
        ["Terms", "Rent", "Pets", "Signatures"]
    );
    assert_eq!(
        outline["headings"][1],
        json!({"level": 2, "text": "Rent", "offset": 17, "bytes": 19, "page": 1})
    );
    assert_eq!(outline["pages"], 3);
    let section = |heading| peer.act(read("a.pdf", json!({"heading": heading})));
    assert_eq!(
        section("Terms#Rent").unwrap()["content"],
        "1.1 Rent\n\nPay it.\n\n"
    );
    assert!(
        section("terms").unwrap()["content"]
            .as_str()
            .unwrap()
            .ends_with("None.\n\n")
    );
    assert!(
        section("Rents")
            .refused("InvalidRequest")
            .contains("\"Terms#Rent\"")
    );
}

#[test]
fn one_with_no_text_says_why() {
    let scan = Pdf::new()
        .page(&(line(900, 72, "A label off the page") + IMAGE))
        .bytes();
    let locked = Pdf::with_texts(&["Secret"]).locked().bytes();
    let blank = pdf(&[""]);
    let cases: [(&str, &[u8], &str); 5] = [
        ("a.pdf", &scan, "scanned"),
        ("b.pdf", &locked, "locked"),
        ("c.pdf", b"<html>Not found</html>", "broken"),
        ("d.pdf", b"", "broken"),
        ("e.pdf", &blank, "blank"),
    ];
    let (world, peer) = world_with(&cases.map(|(path, content, _)| (path, content)));
    std::fs::File::create(world.vault().join("f.pdf"))
        .unwrap()
        .set_len((1 << 30) + 1)
        .unwrap();
    assert!(
        peer.act(read("f.pdf", json!({})))
            .refused("TooLarge")
            .contains("1 GiB")
    );
    super::wait_for_index(&peer);
    let listed = findings(&peer, "no_text", json!({}));
    assert!(
        listed.len() == 6 && listed[5].contains("1 GiB"),
        "{listed:?}"
    );
    for ((path, _, why), finding) in cases.iter().zip(listed) {
        assert!(
            peer.act(read(path, json!({})))
                .refused("InvalidRequest")
                .contains(why),
            "{path}"
        );
        assert!(
            peer.act(json!({"action": "outline", "path": path}))
                .refused("InvalidRequest")
                .contains(why)
        );
        assert!(
            finding.starts_with(path) && finding.contains(why),
            "{finding}"
        );
    }
}

#[test]
fn text_is_not_added_to_a_pdf_or_edited_in_one() {
    let (world, peer) = world_with(&[("a.pdf", &pdf(&["Rent"]))]);
    let before = world.snapshot();
    let revision = world.revision("a.pdf");
    let edits = json!([{"find": "Rent", "replace": "Lent"}]);
    let refused = [
        json!({"action": "edit", "path": "a.pdf", "revision": revision, "edits": edits}),
        json!({"action": "append", "path": "a.pdf", "content": "more"}),
        json!({"action": "append", "path": "new.pdf", "content": "more"}),
        json!({"action": "write", "path": "a.pdf", "revision": revision, "content": "Lent"}),
    ];
    for request in refused {
        assert!(peer.act(request).refused("InvalidRequest").contains("PDF"));
    }
    assert_eq!(world.snapshot(), before);
}

#[test]
fn a_link_to_a_page_is_a_link_like_any_other() {
    let (world, peer) = world_with(&[
        ("paper.pdf", &pdf(&["[[Nowhere]] #tag"])),
        ("a.md", b"[[paper.pdf#page=3]]"),
    ]);
    super::wait_for_index(&peer);
    let links = peer
        .act(json!({"action": "links", "path": "paper.pdf", "direction": "in"}))
        .unwrap();
    assert_eq!(column(&links["links"], "source"), ["a.md"]);
    assert_eq!(
        peer.act(json!({"action": "check"})).unwrap()["findings"],
        json!([])
    );
    assert_eq!(
        peer.act(json!({"action": "tags"})).unwrap()["tags"],
        json!([])
    );
    let revision = world.revision("paper.pdf");
    let moved = json!({
        "action": "move",
        "path": "paper.pdf",
        "destination": "study.pdf",
        "revision": revision,
        "updateLinks": true
    });
    peer.act(moved).unwrap();
    assert_eq!(world.text("a.md"), "[[study.pdf#page=3]]");
}

#[test]
fn the_command_line_shows_the_text_and_pipes_the_file() {
    let file = String::from_utf8(pdf(&["Rent", "Pets"])).unwrap();
    let shell = Shell::with(&[("a.pdf", &file)]);
    let output = |line| succeeded(shell.run(line, b""));
    assert!(output("index").contains("1 PDF"));
    assert_eq!(output("cat a.pdf"), file);
    assert_eq!(output("cat a.pdf --text"), "Rent\n\nPets\n\n");
    assert_eq!(output("cat a.pdf --page 2"), "Pets\n\n");
    assert!(output("cat a.pdf --json").contains("\"extracted\""));
    assert!(output("search pets").contains("page 2"));
}
