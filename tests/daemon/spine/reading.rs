//! `list` and `read`.

use std::fs;
use std::os::unix::fs::FileExt;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use crate::support::*;

/// Every page's content, with each reply checked against the allowance.
fn pages(peer: &Peer, request: Value) -> Vec<String> {
    let mut contents = Vec::new();
    let mut request = request;
    loop {
        let reply = peer
            .call_for_text(
                "io.qvac.Jarvis.Session.ObsidianAction",
                &request.to_string(),
            )
            .unwrap();
        assert!(request["limit"].is_number() || reply.chars().count() <= 16_000);
        let page: Value = serde_json::from_str(&reply).unwrap();
        contents.push(page["content"].as_str().unwrap().to_owned());
        assert_eq!(page["complete"], page["nextOffset"].is_null());
        if page["complete"] == true {
            return contents;
        }
        request = with(
            &request,
            json!({"offset": page["nextOffset"], "revision": page["revision"]}),
        );
    }
}

#[test]
fn pages_add_up_to_the_file() {
    let world = World::new(json!({}));
    let peer = world.connect();
    for (repeats, more) in [
        (2, json!({"limit": 1})),
        (300, json!({})),
        (9_000, json!({"fill": true})),
        (0, json!({})),
    ] {
        let text = "\u{feff}é😀\"\u{1}\r\n猫".repeat(repeats);
        let revision = world.put("a.md", &text);
        let read = with(&json!({"action": "read", "path": "a.md"}), more);
        assert_eq!(peer.act(read.clone()).unwrap()["revision"], revision);
        assert_eq!(pages(&peer, read.clone()).concat(), text);
        let encoded = pages(&peer, with(&read, json!({"encoding": "base64"})));
        assert_eq!(
            encoded
                .iter()
                .flat_map(|page| STANDARD.decode(page).unwrap())
                .collect::<Vec<_>>(),
            text.as_bytes()
        );
    }
}

#[test]
fn a_page_is_1024_bytes_or_with_fill_nearly_the_allowance() {
    let world = World::new(json!({}));
    world.put("a.md", "x".repeat(40_000));
    let first = |more| {
        pages(
            &world.connect(),
            with(&json!({"action": "read", "path": "a.md"}), more),
        )[0]
        .len()
    };
    assert_eq!(first(json!({})), 1_024);
    assert!(first(json!({"fill": true})) > 15_500);
}

#[test]
fn a_bad_offset_encoding_or_revision_is_named() {
    let world = World::new(json!({}));
    let peer = world.connect();
    for repeats in [1, 100_000] {
        world.put("a.md", "é".repeat(repeats));
        world.put(
            "b.bin",
            [&"x".repeat(repeats).into_bytes()[..], b"\xff"].concat(),
        );
        let read = |more| peer.act(with(&json!({"action": "read", "path": "a.md"}), more));
        assert!(
            read(json!({"offset": 1}))
                .refused("InvalidRequest")
                .contains("inside a character")
        );
        assert!(
            read(json!({"offset": u64::MAX}))
                .refused("InvalidRequest")
                .contains("past the end")
        );
        assert!(
            read(json!({"path": "b.bin"}))
                .refused("InvalidRequest")
                .contains("base64")
        );
        assert_eq!(read(json!({"offset": 2 * repeats})).unwrap()["content"], "");
        read(json!({"revision": sha256("other")})).refused("Conflict");
    }
}

#[test]
fn a_large_file_that_changes_between_pages_is_caught_even_with_its_time_put_back() {
    let world = World::new(json!({}));
    let peer = world.connect();
    let revision = world.put("big.md", "x".repeat(1 << 20));
    std::thread::sleep(std::time::Duration::from_millis(100));
    let read = json!({"action": "read", "path": "big.md", "revision": revision});
    peer.act(read.clone()).unwrap();
    let file = fs::File::options()
        .write(true)
        .open(world.vault().join("big.md"))
        .unwrap();
    let modified = file.metadata().unwrap().modified().unwrap();
    file.write_all_at(b"y", 900_000).unwrap();
    file.set_modified(modified).unwrap();
    drop(file);
    peer.act(read).refused("Conflict");
}

#[test]
fn a_listing_is_by_name_and_paged_within_the_allowance() {
    let world = World::new(json!({}));
    let peer = world.connect();
    let folder = vec!["d".repeat(250); 8].join("/");
    let names: Vec<String> = (0..45).map(|n| format!("{n:02}.md")).collect();
    names
        .iter()
        .for_each(|name| drop(world.put(&format!("{folder}/{name}"), name)));
    let list = json!({"action": "list", "path": folder, "revisions": true});
    let page = peer.act(list.clone()).unwrap();
    assert!(page.to_string().len() <= 16_000 && page["entries"].as_array().unwrap().len() < 20);
    assert_eq!(
        page["entries"][0],
        with(
            &page["entries"][0],
            json!({"type": "file", "bytes": 5, "revision": sha256("00.md")})
        )
    );
    assert_eq!(column(&peer.all_pages(list, "entries"), "name"), names);
    world.put("notes.md/v1.2/a.md", "");
    assert_eq!(
        peer.act(json!({"action": "list", "path": "notes.md/"}))
            .unwrap()["entries"][0]["type"],
        "folder"
    );
    peer.act(json!({"action": "list", "path": "absent"}))
        .refused("NotFound");
}
