//! A regex that the index narrows finds what a scan with the `regex` crate finds.

use proptest::prelude::*;
use proptest::sample::select;
use unicode_normalization::UnicodeNormalization;

use super::*;
use crate::support::seeded;

const WORDS: [&str; 14] = [
    "heron",
    "Egret",
    "herons",
    "straße",
    "STRASSE",
    "İbis",
    "ibis",
    "cafe\u{301}",
    "café",
    "图书馆",
    "baJ\u{30c}",
    "don’t",
    "2031",
    "ſtork",
];
const GAPS: [&str; 5] = [" ", "", "\n", "-", "\u{a0}"];
const ATOMS: [&str; 18] = [
    "heron",
    "egret",
    "rons",
    "straße",
    "strasse",
    "ibis",
    "İbis",
    "café",
    "cafe",
    "图书",
    "baj",
    "don’t",
    "stork",
    r"\d+",
    r"\s",
    ".",
    r"\b",
    "(?-i:Egret)",
];

fn text() -> impl Strategy<Value = String> {
    let words = prop::collection::vec((select(&WORDS[..]), select(&GAPS[..])), 1..6);
    words.prop_map(|words| words.into_iter().flat_map(<[&str; 2]>::from).collect())
}

fn regex() -> impl Strategy<Value = String> {
    select(&ATOMS[..])
        .prop_map(str::to_owned)
        .prop_recursive(3, 8, 2, |inner| {
            prop_oneof![
                (inner.clone(), select(&["", ".?", ".*"][..]), inner.clone())
                    .prop_map(|(a, gap, b)| a + gap + &b),
                (inner.clone(), inner.clone()).prop_map(|(a, b)| format!("({a}|{b})")),
                (inner, select(&["?", "*", "+", "{2}"][..]))
                    .prop_map(|(a, times)| format!("({a}){times}")),
            ]
        })
}

proptest! {
    #![proptest_config(seeded(1))]

    /// There are enough notes for the scan to go on in parallel.
    #[test]
    fn narrowing_loses_no_match(
        texts in prop::collection::vec(text(), 400),
        regexes in prop::collection::vec(regex(), 50)
    ) {
        let paths: Vec<_> = (0..texts.len())
            .map(|number| format!("{number:03}.md"))
            .collect();
        let (_world, peer) = indexed(&Vec::from_iter(
            paths
                .iter()
                .zip(&texts)
                .map(|(path, text)| (&**path, &**text)),
        ));
        let mut selective = 0;
        for source in regexes
            .iter()
            .map(String::as_str)
            .chain([r"^\d+\s+\D.?\W$"])
        {
            let regex = regex::RegexBuilder::new(source)
                .case_insensitive(true)
                .multi_line(true)
                .build()
                .unwrap();
            let holds = |path: &str, text: &str| {
                regex.is_match(&String::from_iter(text.nfc())) || regex.is_match(&path[..3])
            };
            let expected: Vec<_> = paths
                .iter()
                .zip(&texts)
                .filter(|(path, text)| holds(path, text))
                .collect();
            let reply = peer.act(search(&format!("/{source}/"))).unwrap();
            prop_assert_eq!(
                column(&reply["matches"], "path"),
                Vec::from_iter(expected.iter().take(20).map(|it| it.0)),
                "{}",
                source
            );
            let counted = peer.act(json!({
                "action": "search",
                "query": format!("/{source}/"),
                "count": true,
                "limit": 1
            }));
            prop_assert_eq!(&counted.unwrap()["total"], expected.len(), "{}", source);
            selective += usize::from((1..200).contains(&expected.len()));
        }
        prop_assert!(selective > 15);
    }
}
