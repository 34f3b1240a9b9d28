//! What a query finds, in which order, and what a match shows.

use super::*;
use crate::support::{Refused, with};

#[test]
fn words_are_substrings_in_any_script_case_and_form() {
    let (_world, peer) = indexed(&[
        ("de.md", "\u{feff}Die Hauptstraße\r\n"),
        ("fr.md", "Un cafe\u{301} noir"),
        ("ja.md", "東京タワーに行く"),
        ("th.md", "ฉันชอบภาษาไทย"),
        ("tr.md", "İSTANBUL ılık"),
        ("zh.md", "明天去图书馆"),
        ("other.txt", "图书"),
    ]);
    assert_finds(
        &peer,
        &[
            ("图书", &["zh.md"]),
            ("书", &["zh.md"]),
            ("去图书馆 明", &["zh.md"]),
            ("书图", &[]),
            ("タワー", &["ja.md"]),
            ("ภาษา", &["th.md"]),
            ("STRASSE", &["de.md"]),
            ("istanbul ILIK", &["tr.md"]),
            ("CAFÉ", &["fr.md"]),
            ("zh", &["zh.md"]),
            ("zh.md", &["zh.md"]),
            ("md", &[]),
        ],
    );
}

#[test]
fn obsidians_operators() {
    let (_world, peer) = indexed(&[
        (
            "a.md",
            "---\nstatus: Draft\ndue:\ntags: [work/urgent]\n---\nred fox",
        ),
        ("b.md", "fox, red #workshop `#work` colour 2031-02-03"),
        (
            "notes.md/c d.md",
            "---\nstatus: [done, filed]\n---\nwolf #Work color",
        ),
    ]);
    let c = "notes.md/c d.md";
    assert_finds(
        &peer,
        &[
            ("red fox", &["a.md", "b.md"]),
            ("\"red fox\"", &["a.md"]),
            ("fox -\"red fox\"", &["b.md"]),
            ("-fox", &[c]),
            ("red colour OR wolf", &["b.md", c]),
            ("colo (wolf OR draft)", &[c]),
            ("tag:work", &["a.md", c]),
            ("tag:#WORK/urgent", &["a.md"]),
            ("path:notes", &[c]),
            ("file:notes", &[]),
            ("file:\"c d\"", &[c]),
            ("[status]", &["a.md", c]),
            ("[status:filed OR nothing]", &[c]),
            ("[due:null]", &["a.md"]),
            ("/COLOU?R/", &["b.md", c]),
            (r"/\d{4}-\d\d-\d\d$/ fox", &["b.md"]),
        ],
    );
    let within = |path| peer.act(with(&search("colo"), json!({"path": path})));
    assert_eq!(column(&within("notes.md").unwrap()["matches"], "path"), [c]);
    within("notes").refused("NotFound");
}

#[test]
fn punctuation_that_forms_no_operator_is_text() {
    let (_world, peer) = indexed(&[
        (
            "a.md",
            "C++ (draft): what's a:b? \"open [half\n- [ ] see [[My Note]] in /usr/bin",
        ),
        (
            "b.md",
            "C draft, whats ab, open half, My Note in usr bin. x OR -y",
        ),
    ]);
    for query in [
        "C++ (draft",
        "what's",
        "a:b",
        "\"open",
        "[half",
        "- [ ]",
        "[[My Note]]",
        "/usr/bin",
        "++",
    ] {
        assert_eq!(found(&peer, query), ["a.md"], "{query}");
    }
    let literal = peer
        .act(with(&search("x or -Y"), json!({"literal": true})))
        .unwrap();
    assert_eq!(column(&literal["matches"], "path"), ["b.md"]);
}

#[test]
fn names_come_first_then_headings_then_text() {
    let (_world, peer) = indexed(&[
        ("1.md", "an eggplanter"),
        ("2.md", "a plan"),
        ("3.md", "plan plan plan plan"),
        ("4.md", "# The plan\n"),
        ("5 the longer plan.md", ""),
        ("Plan.md", ""),
    ]);
    assert_eq!(
        ranked(&peer, "plan"),
        [
            "Plan.md",
            "5 the longer plan.md",
            "4.md",
            "3.md",
            "2.md",
            "1.md"
        ]
    );
}

#[test]
fn a_match_can_go_straight_into_read() {
    let deep = format!("{}the nëedle\n", "İẞ e\u{301} filler\n".repeat(9_000));
    let (_world, peer) = indexed(&[
        ("deep.md", &deep),
        (
            "emoji.md",
            &format!("\u{feff}{0}NËEDLE{0}", "🎉".repeat(500)),
        ),
    ]);
    let matches = peer.all_pages(search("nëedle"), "matches");
    assert_eq!(matches.as_array().unwrap().len(), 2);
    for found in matches.as_array().unwrap() {
        let read = json!({
            "action": "read",
            "path": found["path"],
            "offset": found["offset"],
            "revision": found["revision"]
        });
        let snippet = found["snippet"].as_str().unwrap();
        assert!(snippet.to_lowercase().contains("nëedle"), "{snippet}");
        assert!(
            peer.act(read).unwrap()["content"]
                .as_str()
                .unwrap()
                .starts_with(snippet)
        );
    }
}

#[test]
fn pages_stay_within_the_allowance_and_miss_nothing() {
    let mut world = World::bare();
    let line = format!("{0} needle {0}", "\u{1}".repeat(25_000));
    let paths: Vec<_> = (10..35)
        .map(|number| format!("{}{number}.md", "long ".repeat(40)))
        .collect();
    for path in &paths {
        world.put(path, &line);
    }
    let peer = open(&mut world);
    let page = peer
        .call_for_text(
            "io.qvac.Jarvis.Session.ObsidianAction",
            &search("needle").to_string(),
        )
        .unwrap();
    assert!(page.chars().count() <= 16_000);
    assert_eq!(ranked(&peer, "needle"), paths);
    let beyond = peer
        .act(with(&search("needle"), json!({"offset": u64::MAX})))
        .unwrap();
    assert_eq!(beyond, json!({"matches": [], "nextOffset": null}));
}
