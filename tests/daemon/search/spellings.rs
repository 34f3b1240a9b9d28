//! Text, regexes and names that are written in one way, and asked for in another.

use super::*;
use crate::support::Refused;

#[test]
fn vowel_marks_need_not_be_typed() {
    let notes = [
        ("arabic.md", "ذَهَبَ الْوَلَدُ إِلَى الْمَدْرَسَةِ هٰذَا"),
        ("bare.md", "مدرسة שלום"),
        ("hebrew.md", "בְּרֵאשִׁית שָׁלוֹם עוֹלָם"),
        ("pasted.md", "\u{2f64}\u{2f3e}"),
    ];
    indexed_or_not(&notes, |peer| {
        assert_finds(
            peer,
            &[
                ("مدرسة", &["arabic.md", "bare.md"]),
                ("مَدْرَسَة", &["arabic.md", "bare.md"]),
                ("\"ذهب الولد إلى\" هذا", &["arabic.md"]),
                ("שלום", &["bare.md", "hebrew.md"]),
                ("line:(בראשית match-case:עולם)", &["hebrew.md"]),
                ("用户", &["pasted.md"]),
                ("שלום \u{5b8}", &["bare.md", "hebrew.md"]),
            ],
        );
        let snippet = peer.act(search("עולם")).unwrap()["matches"][0]["snippet"].clone();
        assert!(snippet.as_str().unwrap().contains("עוֹלָם"), "{snippet}");
        let recalled = peer
            .act(json!({"action": "memory_search", "query": "בראשית"}))
            .unwrap();
        assert_eq!(column(&recalled["matches"], "path"), ["hebrew.md"]);
    });
}

#[test]
fn a_regex_may_be_spelled_as_in_javascript() {
    let notes = [
        ("a.md", "ann-b.c@example.org"),
        ("b.md", "{{date}} 😀"),
        ("c.md", "x[y]\nz"),
    ];
    indexed_or_not(&notes, |peer| {
        assert_finds(
            peer,
            &[
                (r"/^[\w-.]+@/", &["a.md"]),
                (r"/^[.-\w]{7}@/", &["a.md"]),
                (r"/{{date}}/", &["b.md"]),
                (r"/\uD83D\uDE00/", &["b.md"]),
                (r"/x[[]y/", &["c.md"]),
                (r"/y.[^]z/", &["c.md"]),
                (r"/\example/", &["a.md"]),
            ],
        );
        for invalid in [r"/[z-a]/", r"/a{2,1}/", r"/(a)\1/"] {
            peer.act(search(invalid)).refused("InvalidRequest");
        }
    });
}

#[test]
fn search_and_bases_sort_names_alike() {
    let names = [
        "_inbox",
        "~old",
        "1 Projects",
        "10 Archive",
        "a b",
        "a2",
        "ab",
        "École",
        "Łódź",
        "Zoo",
    ];
    let paths = names.map(|name| format!("{name}.md"));
    let (_world, peer) = indexed(&paths.each_ref().map(|path| (path.as_str(), "")));
    let searched = peer
        .act(json!({"action": "search", "sort": "name"}))
        .unwrap();
    let table = peer
        .act(json!({"action": "base", "content": "views: [{sort: [file.name]}]"}))
        .unwrap();
    assert_eq!(column(&searched["matches"], "path"), paths);
    assert_eq!(column(&table["rows"], "path"), paths);
}

#[test]
fn a_property_that_only_hidden_notes_have_is_named_as_unknown() {
    let notes = [
        ("a.md", "---\nRating: 1\n---\n"),
        ("b.md", "---\ndose: 1\n---\n"),
        (".obsidian-agentignore", "b.md"),
    ];
    let (_world, peer) = indexed(&notes);
    for request in [
        search("[rating:1] [dose:1]"),
        json!({"action": "base", "content": "filters: rating && dose"}),
    ] {
        let warnings = peer.act(request).unwrap()["warnings"].to_string();
        assert!(
            warnings.contains("dose") && !warnings.contains("rating"),
            "{warnings}"
        );
    }
}

#[test]
fn check_tells_a_conflict_copy_by_its_original() {
    let copies = [
        "a (conflicted copy).md",
        "a-DESKTOP-4F7Q2KD.md",
        "gone.sync-conflict-20310203-101010-ABCDEFG.md",
    ];
    let others = [
        "a.md",
        "a-laptop-setup.md",
        "How to fix a conflicted copy.md",
        "My-DESKTOP-PLANS.md",
    ];
    let notes: Vec<_> = copies
        .iter()
        .chain(&others)
        .map(|path| (*path, ""))
        .collect();
    let (_world, peer) = indexed(&notes);
    let findings =
        |path: &str| peer.all_pages(json!({"action": "check", "path": path}), "findings");
    assert_eq!(column(&findings(""), "path"), copies);
    assert_eq!(
        column(&findings(copies[1]), "detail"),
        ["A sync tool left this copy. Merge it into \"a.md\"."]
    );
}

#[test]
fn a_templates_placeholders_are_no_broken_links() {
    let template = "---\ntitle: {{title}} of {{date}}\n---\n\
        [[<% tp.date.now(\"YYYY-MM-DD\", -1) %>|Yesterday]] ![[{{date:gggg-ww}}#Goals]] \
        [[t#{{title}}]]\n[here](<% tp.file.path(true) %>) [[Gone|{{title}}]]";
    indexed_or_not(&[("Templates/t.md", template)], |peer| {
        let findings = peer.all_pages(json!({"action": "check"}), "findings");
        assert!(
            matches!(&column(&findings, "detail")[..], [only] if only.starts_with("[[Gone|")),
            "{findings}"
        );
    });
}
