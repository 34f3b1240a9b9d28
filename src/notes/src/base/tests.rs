use proptest::prelude::*;
use protocol::VaultPath;

use crate::{Note, Relocation, links_in};

fn path(text: &str) -> VaultPath {
    VaultPath::parse(text).unwrap()
}

fn after_move(file: &str, text: &str, to: &str) -> protocol::Result<String> {
    let files = [path("Old Map.md"), path(file)].into_iter().collect();
    let relocation = Relocation::new(files, [(path("Old Map.md"), path(to))].into());
    Ok(relocation
        .rewrite(&path(file), text, &links_in(&path(file), text))?
        .unwrap_or_else(|| text.to_owned()))
}

const BASE: &str = r#"filters:
  or:
    - maps.contains(link("@"))
    - '!file.hasLink("@#North") && /"/.matches(é) && file(''@.md'').size / 2'
    - "kind == \"[[@|the map]]\""
    - a ==
      link( "@", "Old Map")
formulas:
  block: | # link("Old Map")
    if(a,
      link("@"))
  no_links: link("Old Map" + x) + "Old Map" + profile("Old Map") + [[1]]
views:
  - groupOrder: ["[[@]]"]
"#;

#[test]
fn a_move_rewrites_the_links_of_a_base_however_it_is_saved() {
    let in_callout = format!(
        "> [!note]\n> ```base\n> {}```\n\n[[@]]\n",
        BASE.replace('\n', "\n> ")
    );
    let in_note =
        format!("---\na: 1\n---\n~~~ base\n{BASE}~~~\n```yaml\nx: link(\"Old Map\")\n```\n");
    for (file, text) in [("a.base", BASE), ("a.md", &in_callout), ("a.md", &in_note)] {
        for text in [
            text.to_owned(),
            format!("\u{feff}{}", text.replace('\n', "\r\n")),
        ] {
            let moved = after_move(file, &text.replace('@', "Old Map"), "Née.md").unwrap();
            assert_eq!(moved, text.replace('@', "Née"));
        }
    }
}

#[test]
fn a_new_name_is_escaped_for_the_formula_and_for_yaml() {
    let moved = after_move(
        "a.base",
        "a: link('Old Map')\nb: 'link(\"Old Map\")'\nc: \"link('Old Map')\"",
        "Al's.md",
    );
    assert_eq!(
        moved.unwrap(),
        "a: link('Al\\'s')\nb: 'link(\"Al''s\")'\nc: \"link('Al\\\\'s')\""
    );
    assert!(after_move("a.base", "a: [link(\"Old Map\")]", "x, y.md").is_err());
}

#[test]
fn the_links_of_a_code_block_are_not_the_notes_own() {
    assert!(
        Note::parse("```base\nfilters: file.hasLink(\"[[Map]]\")\n```\n")
            .links
            .is_empty()
    );
}

proptest! {
    #![proptest_config(testing::seeded(500))]

    #[test]
    fn every_link_lies_within_the_text(text in r#"a: (link\(|\[\[|\]\]|["'\\/)|>é ]|\n  ){0,16}"#) {
        for link in links_in(&path("a.base"), &text) {
            prop_assert!(text.get(link.range).is_some() && text.get(link.target_range).is_some());
        }
    }
}
