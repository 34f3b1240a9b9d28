//! Properties that hold for any note, on seeded random ones.

use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Map, Value};

use super::edit;
use super::path;
use crate::edit::append;
use crate::{Frontmatter, Note, Target, body_start, links_in, set_properties};

const MARKDOWN: &[&str] = &[
    "\n", "\n", "\n\n", "\r\n", "\r", " ", "  ", "\t", "# ", "## ", "#", "A", "é", "猫", "🎉",
    "---", "===", "- ", "1. ", "[ ] ", "> ", "```", "`", "$", "$$", "%%", "[[", "]]", "[", "]",
    "](", "(", ")", "<", ">", "!", "|", "|---|", "\\", " ^id", "^id", "<!--", "-->", "*", "_",
    "&#35;", ": ", "[^1]", "\"", "'", "\u{feff}", "\0", "{{date:", "}}",
];
const YAML: &[&str] = &[
    "a: 1",
    "b: 'x' # c",
    "é:",
    "c: [1, \"[[L]]\"]",
    "d: |",
    "e: >+",
    "  - i",
    "- j",
    "  text",
    "# note",
    "  # deep",
    "",
    "f: &x y",
    "g: *x",
    "\"h\": \"q",
    "  r\"",
    "i: {{date}}",
    "j:\t1 ",
];

fn soup() -> impl Strategy<Value = String> {
    prop::collection::vec(select(MARKDOWN), 0..40).prop_map(|pieces| pieces.concat())
}

fn with_frontmatter() -> impl Strategy<Value = String> {
    let line =
        (select(YAML), select(&["\n", "\r\n"][..])).prop_map(|(line, end)| format!("{line}{end}"));
    (
        select(&["", "\u{feff}"][..]),
        prop::collection::vec(line, 0..5),
        soup(),
    )
        .prop_map(|(mark, lines, body)| format!("{mark}---\n{}---\n{body}", lines.concat()))
}

fn value() -> impl Strategy<Value = Value> {
    let text = prop_oneof![
        soup(),
        ".{0,6}",
        "[-+0-9.eExo_:~ ]{1,5}",
        "(true|Null|no|\\.inf|a: b|a #b|a,b|a\\?)"
    ];
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        any::<i64>().prop_map(Value::from),
        any::<u64>().prop_map(Value::from),
        any::<f64>().prop_map(Value::from),
        text.prop_map(Value::from),
    ];
    leaf.prop_recursive(3, 12, 3, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..3).prop_map(Value::from),
            prop::collection::vec((".{0,3}", inner), 0..3)
                .prop_map(|pairs| pairs.into_iter().collect()),
        ]
    })
}

proptest! {
    #![proptest_config(testing::seeded(1_500))]

    #[test]
    fn every_range_is_one_of_the_text(text in prop_oneof![soup(), with_frontmatter()]) {
        let note = Note::parse(&text);
        let canvas = serde_json::json!({"nodes": [{"text": text}]}).to_string();
        for link in links_in(&path("c.canvas"), &canvas) {
            prop_assert!(canvas.get(link.target_range).is_some());
        }
        for link in &note.links {
            prop_assert!(
                link.range.start <= link.target_range.start
                    && link.target_range.end <= link.range.end
            );
            prop_assert!(
                text.get(link.range.clone())
                    .and(text.get(link.target_range.clone()))
                    .is_some()
            );
        }
        for heading in &note.headings {
            prop_assert!(
                text.get(heading.section.start..heading.body_start)
                    .is_some()
            );
            prop_assert!(text.get(heading.body_start..heading.section.end).is_some());
        }
        for block in &note.blocks {
            prop_assert!(text.get(block.range.start..block.text_end).is_some());
            prop_assert!(text[block.text_end..block.range.end].ends_with(&block.id));
        }
    }

    #[test]
    fn an_edit_changes_nothing_outside_its_target(text in with_frontmatter(), new in soup()) {
        let note = Note::parse(&text);
        let keeps = |edited: &str, start: usize, end: usize| {
            edited
                .strip_prefix(&text[..start])
                .is_some_and(|rest| rest.ends_with(&text[end..]))
        };
        for heading in note
            .headings
            .iter()
            .filter(|heading| note.heading(&text, &heading.text) == Ok(heading))
        {
            let (edited, appended) = match (
                edit(&text, &[(Target::Heading(&heading.text), &new)]),
                append(&text, Some(&heading.text), &new),
            ) {
                (Ok(edited), Ok(appended)) => (edited.text, appended.text),
                (Err(error), _) | (_, Err(error)) => {
                    prop_assert!(
                        error.message.contains("indented")
                            || error.message.contains("would land")
                            || new.contains(['`', '<', '%']),
                        "{error}"
                    );
                    continue;
                }
            };
            prop_assert!(keeps(&edited, heading.body_start, heading.section.end));
            let mut places =
                (heading.body_start..=text.len()).filter(|&at| text.is_char_boundary(at));
            prop_assert!(places.any(|at| keeps(&appended, at, at)));
        }
        if let ([block], false) = (
            note.blocks.as_slice(),
            new.replace("^id", "").trim().is_empty(),
        ) {
            let edited = edit(&text, &[(Target::Block(&block.id), &new)])
                .unwrap()
                .text;
            prop_assert!(keeps(
                &edited,
                block.range.start,
                block.range.end - block.id.len() - 1
            ));
        }
        if let Ok(edited) = edit(
            &text,
            &[(
                Target::Text {
                    find: "é",
                    all: false,
                },
                &new,
            )],
        ) {
            let at = body_start(&text) + text[body_start(&text)..].find('é').unwrap();
            prop_assert!(keeps(&edited.text, at, at + 'é'.len_utf8()));
        }
        if let Ok(appended) = append(&text, None, &new) {
            let mut places =
                (body_start(&text)..=text.len()).filter(|&at| text.is_char_boundary(at));
            prop_assert!(places.any(|at| keeps(&appended.text, at, at)));
        }
    }

    #[test]
    fn a_property_set_and_removed_leaves_the_first_bytes(
        text in with_frontmatter(),
        value in value()
    ) {
        let set = Map::from_iter([("new key".to_owned(), value)]);
        match (
            Frontmatter::parse_as_template(&text)
                .unwrap()
                .properties()
                .err(),
            set_properties(&text, &set, &[]),
        ) {
            (Some(error), outcome) => {
                prop_assert!(outcome.err().unwrap().message.contains(&error.to_string()))
            }
            (None, Ok(outcome)) => {
                let frontmatter = Frontmatter::parse_as_template(&outcome.text).unwrap();
                prop_assert_eq!(
                    &frontmatter.properties().unwrap()["new key"],
                    &set["new key"]
                );
                prop_assert_eq!(
                    set_properties(&outcome.text, &Map::new(), &["new key".to_owned()])
                        .unwrap()
                        .text,
                    text
                );
            }
            (None, Err(error)) => prop_assert!(false, "{error}"),
        }
    }

    #[test]
    fn any_property_without_an_anchor_can_change(text in with_frontmatter(), value in value()) {
        let note = Note::parse(&text);
        for key in note
            .properties()
            .into_iter()
            .flat_map(Map::keys)
            .filter(|key| *key != "f")
        {
            let changed =
                set_properties(&text, &Map::from_iter([(key.clone(), value.clone())]), &[])
                    .unwrap()
                    .text;
            prop_assert_eq!(&changed[body_start(&changed)..], &text[body_start(&text)..]);
            let note = Note::parse(&changed);
            prop_assert_eq!(&note.properties().unwrap()[key], &value);
        }
    }
}
