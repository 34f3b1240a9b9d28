//! On seeded random notes of whole blocks: an edit leaves every other block what it was.

use proptest::prelude::*;
use proptest::sample::select;

use super::edit;
use crate::edit::append;
use crate::structure::Structure;
use crate::{BlockKind, Note, Target};

const BLOCKS: &[&str] = &[
    "text",
    "two\nlines #tag",
    "text ^id",
    "- a\n- [ ] b [[N]]",
    "- a\n\t- [x] kid\n\n\tmore\n- c ^item",
    "3. three",
    "> quote",
    "> [!note] Title\n> body",
    "| a |\n|---|\n| 1 |",
    "```\n# code\n\n%%\n```",
    "<div>\nhtml\n</div>",
    "<!-- note\n\n-->",
    "---",
    "***",
    "[^1]: a footnote",
    "[^2]: long\n\n    footnote",
    "[ref]: N.md",
    "%% aside %%",
    "%%\n## Hidden\n\n- [ ] hidden\n%%",
    "$$\nx\n$$",
];
const PLUGIN_BLOCKS: &[&str] = &[
    "",
    "",
    "%% kanban:settings\n```\n{\"kanban-plugin\":\"board\"}\n```\n%%",
    "%%\n## Drawing\n```compressed-json\nN4Ig\n\nLgng\n```\n%%",
];

fn blocks(most: usize) -> impl Strategy<Value = String> {
    prop::collection::vec(select(BLOCKS), 0..most).prop_map(|blocks| blocks.join("\n\n"))
}

fn note() -> impl Strategy<Value = String> {
    let gap = || select(&["\n", "\n\n", "\n\n\n"][..]);
    let ending = (
        select(PLUGIN_BLOCKS),
        select(&["", "\n", "\n\n"][..]),
        select(&["\n", "\r\n"][..]),
    );
    (
        blocks(4),
        gap(),
        select(&["# B", "## B", "B\n==="][..]),
        gap(),
        blocks(5),
        ending,
    )
        .prop_map(
            |(first, gap, heading, other_gap, last, (plugin, end, line_end))| {
                let text = format!("# A{gap}{first}\n\n{heading}{other_gap}{last}\n\n{plugin}");
                format!("{}{end}", text.trim_end()).replace('\n', line_end)
            },
        )
}

/// The kind and the text of the blocks that start in `range`.
fn parsed(text: &str, range: std::ops::Range<usize>) -> Vec<(BlockKind, String)> {
    let blocks = Note::parse(text)
        .top_blocks
        .into_iter()
        .filter(|block| range.contains(&block.range.start));
    blocks
        .map(|block| (block.kind, text[block.range].trim_end().replace('\r', "")))
        .collect()
}

fn whole(text: &str) -> Vec<(BlockKind, String)> {
    parsed(text, 0..text.len())
}

proptest! {
    #![proptest_config(testing::seeded(1_000))]

    #[test]
    fn an_append_adds_its_block_or_continues_one_of_its_kind(
        text in note(),
        heading in select(&[None, Some("A"), Some("B")][..]),
        new in select(BLOCKS),
    ) {
        let appended = append(&text, heading, new).unwrap();
        prop_assert_eq!(&appended.warnings, &Vec::<String>::new());
        let before = whole(&text);
        let added = whole(new);
        let after = whole(&appended.text);
        let is_inserted_at = |at: usize| {
            let expected = [&before[..at], &added, &before[at..]].concat();
            // Two lists, paragraphs, quotes or runs of definitions in a row may have become one.
            let merged = |blocks: &[(BlockKind, String)]| {
                let runs = blocks.chunk_by(|a, b| {
                    a.0 == b.0 && !matches!(a.0, BlockKind::Table | BlockKind::Html)
                });
                Vec::from_iter(runs.map(|run| {
                    (
                        run[0].0,
                        String::from_iter(run.iter().flat_map(|it| it.1.split('\n'))),
                    )
                }))
            };
            merged(&after) == merged(&expected)
        };
        prop_assert!(
            (1..=before.len()).any(is_inserted_at),
            "{:?}",
            appended.text
        );
        let old = Note::parse(&text);
        let now = Note::parse(&appended.text);
        prop_assert_eq!(
            now.blocks.len(),
            old.blocks.len() + Note::parse(new).blocks.len()
        );
        prop_assert_eq!(now.headings.len(), old.headings.len());
        prop_assert!(
            appended
                .text
                .ends_with(&text[Structure::read(&text, 0).plugin_block..])
        );
    }

    #[test]
    fn a_replaced_section_leaves_all_other_blocks(
        text in note(),
        name in select(&["A", "B"][..]),
        new in blocks(3)
    ) {
        let note = Note::parse(&text);
        let heading = note.heading(&text, name).unwrap();
        let edited = edit(&text, &[(Target::Heading(name), &new)]);
        prop_assume!(
            !edited
                .as_ref()
                .is_err_and(|error| error.message.contains("defines too"))
        );
        let edited = edited.unwrap().text;
        let tail = text.len() - heading.section.end;
        prop_assert_eq!(
            parsed(&edited, 0..heading.body_start),
            parsed(&text, 0..heading.body_start)
        );
        let old = parsed(&text, heading.section.end..text.len());
        let now = whole(&edited);
        // New link definitions form one run with those below them.
        let skipped = usize::from(
            old.first()
                .is_some_and(|first| first.0 == BlockKind::LinkDefinitions),
        );
        prop_assert!(now.ends_with(&old[skipped..]), "{edited:?}");
        prop_assert_eq!(&edited[edited.len() - tail..], &text[heading.section.end..]);
    }

    #[test]
    fn a_section_sent_back_as_it_was_read_changes_nothing(
        text in note(),
        name in select(&["A", "B"][..])
    ) {
        let section = Note::parse(&text)
            .heading(&text, name)
            .unwrap()
            .section
            .clone();
        prop_assert_eq!(
            &edit(&text, &[(Target::Heading(name), &text[section])])
                .unwrap()
                .text,
            &text
        );
    }

    #[test]
    fn the_trailer_starts_after_the_last_text(
        text in blocks(4),
        last in select(BLOCKS),
        count in 1..4_usize
    ) {
        let is_text = Structure::read(last, 0).trailer == last.len();
        let trailer = ["[a]: N.md\n[b]: N.md", "%%\nc\n%%", "[^3]: d"][..count].join("\n\n");
        let note = format!("{text}\n\n{last}\n\n{trailer}");
        prop_assert!(!is_text || Structure::read(&note, 0).trailer == note.len() - trailer.len());
    }

    #[test]
    fn a_note_read_in_pieces_is_the_same(text in blocks(12), piece_bytes in 1..60_usize) {
        let whole = Structure::read(&text, 0);
        let pieces = Structure::read_in_pieces(&text, 0, piece_bytes);
        prop_assert_eq!(whole.trailer, pieces.trailer);
        let parts = |it: Structure| {
            (
                it.found.top_blocks,
                it.found.headings,
                it.found.blocks,
                it.found.items,
                it.found.code,
            )
        };
        prop_assert_eq!(parts(whole), parts(pieces));
    }
}

#[test]
fn a_block_of_megabytes_stays_one_block() {
    let lines = format!("| {} [[N]] |\n", "x".repeat(10_000)).repeat(450);
    let note = Note::parse(&format!("| a |\n|---|\n{lines}\n# After\n"));
    let kinds: Vec<_> = note.top_blocks.iter().map(|block| block.kind).collect();
    assert_eq!(
        (kinds, note.links.len()),
        (vec![BlockKind::Table, BlockKind::Heading], 450)
    );
}
