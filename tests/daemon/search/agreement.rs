//! The index, the daemon's own scan and a plain filter written here all give the same notes.

use std::collections::BTreeMap;

use caseless::default_case_fold_str;
use proptest::prelude::*;
use proptest::sample::select;
use unicode_normalization::UnicodeNormalization;

use super::*;
use crate::support::seeded;

const LETTERS: [&str; 30] = [
    "a",
    "b",
    "ab",
    "BA",
    "cab",
    "1",
    "ß",
    "SS",
    "s",
    "İ",
    "ı",
    "I",
    "é",
    "E\u{301}",
    "e",
    "Σ",
    "ς",
    "图",
    "书",
    "馆",
    "の",
    "ภา",
    "ษ",
    "า",
    "한",
    "\u{1112}\u{1161}\u{11ab}",
    "🎉",
    "—",
    "д",
    "Д",
];
const GAPS: [&str; 11] = [
    " ", " ", "’", "\n", "\r\n", "\n\n## ", "+", "'", ",", "_", "\u{a0}",
];
const TAGS: [&str; 4] = ["work", "Work/été", "workshop", "猫"];

#[derive(Debug, Clone)]
struct Note {
    name: String,
    body: String,
    tag: &'static str,
    kind: Option<String>,
}

#[derive(Debug, Clone)]
enum Test {
    Word(String),
    Phrase(String),
    File(String),
    Tag(&'static str),
    Kind(String),
}

/// Any of the lists, with all of its tests passed or, if marked, failed.
type Query = Vec<Vec<(bool, Test)>>;

fn fold(text: &str) -> String {
    let text = text.replace('\u{a0}', " ").replace('’', "'");
    default_case_fold_str(&text.nfd().collect::<String>())
        .replace('ı', "i")
        .replace("i\u{307}", "i")
        .nfc()
        .collect()
}

impl Note {
    fn text(&self) -> String {
        let frontmatter = self
            .kind
            .as_ref()
            .map(|kind| format!("---\nkind: \"{kind}\"\n---\n"));
        format!(
            "{}#{} {}",
            frontmatter.unwrap_or_default(),
            self.tag,
            self.body
        )
    }

    fn passes(&self, test: &Test) -> bool {
        let holds = |text: &str, part: &str| fold(text).contains(&fold(part));
        match test {
            Test::Word(part) | Test::Phrase(part) => {
                holds(&self.text(), part) || holds(&self.name, part)
            }
            Test::File(part) => holds(&format!("{}.md", self.name), part),
            Test::Tag(tag) => {
                format!("{}/", fold(self.tag)).starts_with(&format!("{}/", fold(tag)))
            }
            Test::Kind(part) => self.kind.as_ref().is_some_and(|kind| holds(kind, part)),
        }
    }

    fn matches(&self, query: &Query) -> bool {
        query.iter().any(|all| {
            all.iter()
                .all(|(negated, test)| self.passes(test) != *negated)
        })
    }
}

fn spelled(query: &Query) -> String {
    let term = |(negated, test): &(bool, Test)| {
        let text = match test {
            Test::Word(word) => word.clone(),
            Test::Phrase(phrase) => format!("\"{phrase}\""),
            Test::File(part) => format!("file:{part}"),
            Test::Tag(tag) => format!("tag:{tag}"),
            Test::Kind(part) => format!("[kind:{part}]"),
        };
        if *negated { format!("-{text}") } else { text }
    };
    query
        .iter()
        .map(|all| all.iter().map(term).collect::<Vec<_>>().join(" "))
        .collect::<Vec<_>>()
        .join(" OR ")
}

fn word() -> impl Strategy<Value = String> {
    prop::collection::vec(select(&LETTERS[..]), 1..3).prop_map(|letters| letters.concat())
}

fn prose(words: usize) -> impl Strategy<Value = String> {
    let gap = prop_oneof![Just(""), select(&GAPS[..])];
    let words = prop::collection::vec((word(), gap), 1..=words);
    words.prop_map(|words| words.into_iter().map(|(word, gap)| word + gap).collect())
}

fn note() -> impl Strategy<Value = Note> {
    let parts = (
        word(),
        prose(120),
        select(&TAGS[..]),
        prop::option::of(word()),
    );
    parts.prop_map(|(name, body, tag, kind)| Note {
        name,
        body,
        tag,
        kind,
    })
}

fn query() -> impl Strategy<Value = Query> {
    let test = prop_oneof![
        6 => word().prop_map(Test::Word),
        3 => prose(2).prop_map(Test::Phrase),
        1 => word().prop_map(Test::File),
        1 => select(&TAGS[..]).prop_map(Test::Tag),
        1 => word().prop_map(Test::Kind),
    ];
    prop::collection::vec(
        prop::collection::vec((prop::bool::weighted(0.2), test), 1..3),
        1..3,
    )
}

proptest! {
    #![proptest_config(seeded(2))]

    #[test]
    fn the_index_finds_what_a_scan_finds(
        notes in prop::collection::vec(note(), 30),
        queries in prop::collection::vec(query(), 60),
    ) {
        let notes: BTreeMap<_, _> = notes
            .into_iter()
            .enumerate()
            .map(|(number, note)| (format!("{number}/{}.md", note.name), note))
            .collect();
        let mut world = World::bare();
        let save_every = |world: &World, step| {
            for (path, note) in notes.iter().step_by(step) {
                world.put(path, note.text());
            }
        };
        save_every(&world, 1);
        let peer = open(&mut world);
        let replies = || {
            queries
                .iter()
                .map(|query| untimed(peer.all_pages(search(&spelled(query)), "matches")))
        };
        let from_index: Vec<_> = replies().collect();
        for (query, reply) in queries.iter().zip(&from_index) {
            let mut paths = column(reply, "path");
            paths.sort();
            let expected: Vec<_> = notes
                .keys()
                .filter(|path| notes[*path].matches(query))
                .collect();
            prop_assert_eq!(paths, expected, "{}", spelled(query));
        }
        prop_assert!(
            from_index
                .iter()
                .filter(|reply| **reply != json!([]))
                .count()
                > queries.len() / 3
        );

        // Order, scores and snippets too, with half of the notes in the index and then with none.
        let _stalled = stall_indexing(&world);
        for (step, left_in_index) in [(2, 15), (1, 0)] {
            save_every(&world, step);
            for ((query, scanned), indexed) in queries.iter().zip(replies()).zip(&from_index) {
                prop_assert_eq!(&scanned, indexed, "{}", spelled(query));
            }
            prop_assert_eq!(&progress(&peer)["done"], left_in_index);
        }
    }
}
