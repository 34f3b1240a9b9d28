//! Queries and notes that must not stop the search.

use std::os::unix::fs::PermissionsExt;

use super::*;
use crate::support::{Refused, sha256};

#[test]
fn a_bad_query_is_refused_with_the_reason() {
    let (_world, peer) = indexed(&[("a.md", &format!("{}!", "a".repeat(50_000)))]);
    assert!(
        peer.act(search("/(a/"))
            .refused("InvalidRequest")
            .contains("unclosed group")
    );
    assert!(
        peer.act(search("/(a{999}){999}/"))
            .refused("TooLarge")
            .contains("regex")
    );
    assert!(
        peer.act(search(" \n"))
            .refused("InvalidRequest")
            .contains("empty")
    );
    peer.act(search(&"a".repeat(4_097))).refused("TooLarge");
    // These would take a backtracking matcher for ever.
    assert_eq!(found(&peer, "/^(a+a+)+$/ OR /(a|aa)*b/"), NOTHING);
    assert_eq!(found(&peer, "\0"), NOTHING);
}

#[test]
fn binary_and_unreadable_notes_stop_nothing() {
    let mut world = World::bare();
    world.put(
        "binary.md",
        (0..=255).cycle().take(70_000).collect::<Vec<u8>>(),
    );
    world.put("latin.md", b"caf\xe9 heron");
    let set_mode = |world: &World, mode| {
        for path in ["locked.md", "locked"] {
            fs::set_permissions(world.vault().join(path), fs::Permissions::from_mode(mode))
                .unwrap();
        }
    };
    for path in ["locked.md", "locked/in.md", "plain.md"] {
        world.put(path, "heron");
    }
    set_mode(&world, 0);
    rustix::fs::mkfifoat(
        rustix::fs::CWD,
        world.vault().join("pipe.md"),
        rustix::fs::Mode::RWXU,
    )
    .unwrap();
    let peer = open(&mut world);
    assert_eq!(found(&peer, "heron"), ["latin.md", "plain.md"]);
    let findings = peer.all_pages(json!({"action": "check"}), "findings");
    assert_eq!(
        column(&findings, "path"),
        ["locked", "binary.md", "latin.md", "locked.md"]
    );
    assert_eq!(
        column(&findings, "kind"),
        ["unreadable", "not_utf8", "not_utf8", "unreadable"]
    );
    set_mode(&world, 0o700);
    assert_eq!(
        found(&peer, "heron"),
        ["latin.md", "locked.md", "locked/in.md", "plain.md"]
    );
}

#[test]
fn all_of_a_large_note_is_searched() {
    // Notes are read 2 MiB at a time, so each of these has its needle across the first cut.
    let across_the_cut = |filler: &str, needle: &str| {
        let before = filler.repeat(((2 << 20) - 7) / filler.len());
        format!(
            "{before}{}{needle}{} #last",
            " ".repeat((2 << 20) - 7 - before.len()),
            filler.repeat(9)
        )
    };
    let words = across_the_cut("a longer filler line\n", "grey heron ");
    let one_word = across_the_cut("x", "greyheron");
    let (_world, peer) = indexed(&[("words.md", &words), ("one word.md", &one_word)]);
    assert_eq!(found(&peer, "\"grey heron\""), ["words.md"]);
    assert_eq!(found(&peer, "xgreyheronx"), ["one word.md"]);
    assert_eq!(
        found(&peer, "grey heron tag:last"),
        ["one word.md", "words.md"]
    );
    let found = &peer.act(search("/grey\\sheron/")).unwrap()["matches"][0];
    assert_eq!(found["revision"], sha256(&words));
    assert!(words[found["offset"].as_u64().unwrap() as usize..].starts_with("grey heron"));
}

#[test]
fn a_note_of_base64_is_searched_without_filling_the_index() {
    let drawing: String = (0..3_000)
        .map(|number: u32| sha256(number.to_le_bytes()) + "\n")
        .collect();
    let (world, peer) = indexed(&[("drawing.md", &format!("heron\n{drawing}"))]);
    assert_eq!(
        found(
            &peer,
            &format!("heron {}", &sha256(2_999u32.to_le_bytes())[9..30])
        ),
        ["drawing.md"]
    );
    let saved: u64 = fs::read_dir(index_folder(&world))
        .unwrap()
        .map(|file| file.unwrap().metadata().unwrap().len())
        .sum();
    assert!(saved < drawing.len() as u64 / 2, "{saved}");
}
