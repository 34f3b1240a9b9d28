//! Finding PDFs by their text.

use super::generated::pdf;
use super::{found, read, wait_for_index, world_with};
use crate::support::{eventually, json, sha256};

#[test]
fn a_match_has_its_page_and_leads_into_read() {
    let lease = pdf(&[
        "Welcome home.",
        "Nothing here.",
        "The boiler is serviced every October.",
    ]);
    let (_world, peer) =
        world_with(&[("Flat/Lease.pdf", &lease), ("Tea.md", b"The kettle is on.")]);
    wait_for_index(&peer);
    for (action, query) in [
        ("search", "boiler october"),
        ("memory_search", "When is the boiler serviced?"),
    ] {
        let reply = peer.act(json!({"action": action, "query": query})).unwrap();
        let first = &reply["matches"][0];
        assert_eq!(
            (&first["path"], &first["page"]),
            (&json!("Flat/Lease.pdf"), &json!(3)),
            "{reply}"
        );
        assert!(
            first["revision"] == sha256(&lease) && reply.get("warnings").is_none(),
            "{reply}"
        );
        let there = peer.act(read(
            "Flat/Lease.pdf",
            json!({"offset": first["offset"], "revision": first["revision"]}),
        ));
        assert!(
            there.unwrap()["content"]
                .as_str()
                .unwrap()
                .contains("boiler is serviced")
        );
    }
    for query in [
        "lease",
        "\"serviced every\"",
        "/b[a-z]+ler/",
        "boiler -kettle",
        "path:Flat boiler",
    ] {
        assert_eq!(found(&peer, "search", query), ["Flat/Lease.pdf"], "{query}");
    }
    for query in ["Helvetica", "endobj", "lease -boiler"] {
        assert_eq!(found(&peer, "search", query), [""; 0], "{query}");
    }
    assert!(
        peer.act(json!({"action": "search", "query": "kettle"}))
            .unwrap()["matches"][0]
            .get("page")
            .is_none()
    );
}

#[test]
fn search_follows_changes_and_outlasts_its_cache() {
    let (mut world, peer) = world_with(&[("a.pdf", &pdf(&["quokka"]))]);
    let finds = |query: &str, path: &str| {
        eventually(query, || {
            (found(&peer, "search", query) == [path]).then_some(())
        });
    };
    finds("quokka", "a.pdf");
    world.put("a.pdf", pdf(&["numbat"]));
    assert!(found(&peer, "search", "quokka").is_empty());
    finds("numbat", "a.pdf");
    std::fs::rename(world.vault().join("a.pdf"), world.vault().join("b.pdf")).unwrap();
    finds("numbat", "b.pdf");

    std::fs::remove_dir_all(world.cache().join("documents")).unwrap();
    finds("numbat", "b.pdf");
    assert!(world.stop().success());
    std::fs::remove_dir_all(world.cache().join("documents")).unwrap();
    world.start();
    wait_for_index(&peer);
    assert_eq!(found(&peer, "search", "numbat"), ["b.pdf"]);
}
