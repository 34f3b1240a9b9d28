//! The operators of Obsidian's Search help, each with its meaning there.

use super::*;

#[test]
fn typographic_quotes_and_spaces_match_plain_ones_and_the_exact_spelling_wins() {
    let notes = [
        (
            "Don’t.md",
            "# Don’t\ndon’t say “red\u{a0}fox” at 9\u{202f}am",
        ),
        ("plain.md", "I don't say \"red fox\""),
        ("none.md", "dont, don t"),
    ];
    indexed_or_not(&notes, |peer| {
        assert_eq!(ranked(peer, "don't"), ["plain.md", "Don’t.md"]);
        assert_eq!(ranked(peer, "DON’T"), ["Don’t.md", "plain.md"]);
        assert_finds(
            peer,
            &[
                ("\"red fox\"", &["Don’t.md", "plain.md"]),
                (r#""say \"red""#, &["Don’t.md", "plain.md"]),
                ("\"9 am\"", &["Don’t.md"]),
                ("file:don't", &["Don’t.md"]),
                ("match-case:Don't", &["Don’t.md"]),
                ("-don't", &["none.md"]),
                ("/’/", &["Don’t.md"]),
            ],
        );
    });
}

#[test]
fn properties_match_by_part_exactly_or_by_comparison() {
    let notes = [
        (
            "a.md",
            "---\nstatus: read\npages: 99\ndue: 2031-02-03\nby: [Ann Lee, Bo]\nempty:\n---\n",
        ),
        (
            "b.md",
            "\u{feff}---\r\nStatus: Unread\r\npages: \"100\"\r\ndue: 2031-10-01T09:00\r\n\
             empty: \"\"\r\n---\r\n",
        ),
        (
            "c.md",
            "---\nstatus: [to read, READ]\npages: many\nby: Ann\nempty: []\n---\npages: 5",
        ),
    ];
    indexed_or_not(&notes, |peer| {
        assert_finds(
            peer,
            &[
                ("[status:read]", &["a.md", "b.md", "c.md"]),
                ("[status:\"read\"]", &["a.md", "c.md"]),
                ("-[status:\"read\"]", &["b.md"]),
                ("[status:match-case:\"READ\"]", &["c.md"]),
                ("[status:(read -un -to)] [by:lee ann]", &["a.md"]),
                ("[by:\"Ann\" OR \"bo\"]", &["a.md", "c.md"]),
                ("[pages:<100]", &["a.md"]),
                ("[pages:> 99]", &["b.md"]),
                ("[pages:>=99 <=100]", &["a.md", "b.md"]),
                ("[due:<2031-3-1]", &["a.md"]),
                ("[due:>2031-02]", &["b.md"]),
                ("[empty:null]", &["a.md"]),
                ("[due OR nothing:/T\\d/]", &["b.md"]),
                ("[/^b/]", &["a.md", "c.md"]),
            ],
        );
    });
}

#[test]
fn words_in_one_line_block_or_section() {
    let notes = [
        ("line.md", "grey\n\nfox first\n\nthe fox is red\r\n"),
        ("block.md", "red\nfox\n"),
        ("items.md", "- red\n  - fox\n"),
        ("section.md", "# A\nred\n\nfox\n# B\n"),
        ("apart.md", "# A\nred\n## B\nfox #wild\n"),
        ("red.md", "fox"),
    ];
    indexed_or_not(&notes, |peer| {
        assert_finds(
            peer,
            &[
                ("line:(red fox)", &["line.md"]),
                ("block:(red fox)", &["block.md", "line.md"]),
                (
                    "section:(red fox)",
                    &["block.md", "items.md", "line.md", "section.md"],
                ),
                ("red fox -section:(red fox)", &["apart.md", "red.md"]),
                ("line:(fox -red) line:(fox red)", &["line.md"]),
                ("section:(tag:wild fox)", &["apart.md"]),
                ("section:(tag:wild red)", &[]),
                ("section:(line:(# a) fox)", &["section.md"]),
                ("red -content:red", &["red.md"]),
            ],
        );
        let found = &peer.act(search("line:(red fox)")).unwrap()["matches"][0];
        assert_eq!(
            (&found["snippet"], &found["offset"]),
            (&json!("the fox is red"), &json!(17))
        );
    });
}

#[test]
fn words_in_a_task() {
    let notes = [
        (
            "open.md",
            "- [ ] call Ann\n  about the rent\n  - [x] email Bo\n",
        ),
        ("done.md", "call\n\n> 1. [x] Call Cy\n> 2. [ ] rest\n"),
        ("none.md", "- call\n\n```\n- [ ] call\n```\n"),
    ];
    indexed_or_not(&notes, |peer| {
        assert_finds(
            peer,
            &[
                ("task:call", &["done.md", "open.md"]),
                ("task-todo:call", &["open.md"]),
                ("task-done:call", &["done.md"]),
                ("task-done:(call OR email)", &["done.md", "open.md"]),
                ("task:(ann rent)", &["open.md"]),
                ("task:(ann email) OR task:(cy rest) OR task:x", &[]),
                ("-task-todo:\"\"", &["none.md"]),
            ],
        );
    });
}

#[test]
fn letter_case_counts_when_asked() {
    indexed_or_not(
        &[
            ("a.md", "HappyCat at IKEA"),
            ("b.md", "happycat at ikea"),
            ("HappyCat.md", ""),
        ],
        |peer| {
            assert_finds(
                peer,
                &[
                    ("match-case:HappyCat", &["HappyCat.md", "a.md"]),
                    ("match-case:/^happy/", &["b.md"]),
                    ("match-case:(happycat ignore-case:IKEA)", &["b.md"]),
                    ("match-case:file:happy", &[]),
                ],
            );
        },
    );
}

#[test]
fn file_and_path_alone_find_files_of_any_kind() {
    let (world, peer) = indexed(&[
        ("trip/day.md", "heron"),
        ("trip/heron.jpg", "…"),
        ("map.JPG", ""),
    ]);
    assert_finds(
        &peer,
        &[
            ("file:.jpg", &["map.JPG", "trip/heron.jpg"]),
            ("path:trip -file:day", &["trip/heron.jpg"]),
            ("file:map OR content:heron", &["map.JPG", "trip/day.md"]),
            ("path:trip -egret", &["trip/day.md"]),
            ("-path:trip", &[]),
        ],
    );
    assert_eq!(
        peer.act(search("file:heron")).unwrap()["matches"][0]["revision"],
        world.revision("trip/heron.jpg")
    );
}
