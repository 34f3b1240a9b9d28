use serde_json::json;

use super::path;
use crate::{Note, links_in};

/// Each link's target, and the bytes that spell it.
fn links<'a>(file: &str, text: &'a str) -> Vec<(String, &'a str)> {
    links_in(&path(file), text)
        .into_iter()
        .map(|link| (link.target, &text[link.target_range]))
        .collect()
}

fn targets(text: &str) -> Vec<String> {
    links("n.md", text)
        .into_iter()
        .map(|(target, _)| target)
        .collect()
}

fn tags(text: &str) -> Vec<String> {
    Note::parse(text)
        .tags
        .into_iter()
        .map(|tag| tag.name)
        .collect()
}

fn yaml_error(yaml: &str) -> String {
    Note::parse(&format!("---\n{yaml}\n---\n"))
        .frontmatter_error()
        .unwrap()
        .to_string()
}

#[test]
fn wikilinks_of_every_form() {
    let text = "[[N]] ![[N.md]] [[dir/N|t]] [[#H]] [[ N #H#Sub]] [[N#^id]] [[a_b*c*]](x) %% [[C]] \
                %% [[]] \\[[no]]\n\n| a |\n|---|\n| [[T\\|t]] |\n";
    assert_eq!(
        targets(text),
        ["N", "N.md", "dir/N", "", "N", "N", "a_b*c*", "C", "T"]
    );
    let note = Note::parse(text);
    assert_eq!(note.links[1].written(text), "![[N.md]]");
    assert_eq!(note.links[4].subpath.as_deref(), Some("H#Sub"));
}

#[test]
fn markdown_links_keep_their_spelling() {
    let text = "[a](Old%20Map.md#N) [b `](`](<../Old Map.md> \"t\") [![i](i(1).png)](N) \
        [u](https://x.y/a.md) [m](mailto:a@b.c) [r][ref][^1]\n\n[ref]: dir/R.md 'title'\n\n\
        [^1]: Footnote\n";
    let expected = [
        ("Old Map.md", "Old%20Map.md"),
        ("../Old Map.md", "../Old Map.md"),
        ("N", "N"),
        ("i(1).png", "i(1).png"),
        ("dir/R.md", "dir/R.md"),
    ];
    assert_eq!(
        links("n.md", text),
        expected.map(|(target, spelled)| (target.to_owned(), spelled))
    );
}

#[test]
fn code_and_html_comments_hold_no_links() {
    let text = "`[[a]]` <!-- [[b]] --> $[[1]]$\n\n```\n[[c]] [d](d.md)\n```\n\n    [[e]]\n\n<!--\n\
                [[f]]\n\n--> [[yes]]\n";
    assert_eq!(targets(text), ["yes"]);
    assert_eq!(
        targets("[[a$b]] [[c$d]]\n\n$5 at [[Shop]], or US$6"),
        ["a$b", "c$d", "Shop"]
    );
}

#[test]
fn frontmatter_links_are_the_quoted_ones() {
    let text = "---\né: |\n  ü\nup: \"[[Caf\\u00e9|x]]\"\nall: ['é', '[[It''s]]']\nlist: [[no]]\n\
                # \"[[no]]\"\n---\n";
    assert_eq!(
        links("n.md", text)[..2],
        [
            ("Café".to_owned(), "Caf\\u00e9"),
            ("It's".to_owned(), "It''s")
        ]
    );
    assert_eq!(Note::parse(text).links.len(), 2);
}

#[test]
fn a_canvas_links_by_cards_and_their_text() {
    let text = r#"{"nodes":[{"id":"file","file":"a\/B.md"},{"text":"\"x\"\n[[C]] `[[no]]`"}],"edges":[{"file":"no"}]}"#;
    assert_eq!(
        links("c.canvas", text),
        [("/a/B.md".to_owned(), "a\\/B.md"), ("C".to_owned(), "C")]
    );
    assert_eq!(links("c.canvas", "{\"nodes\":[{\"file\":\"a.md\""), []);
}

#[test]
fn tags_follow_white_space_and_are_not_numbers() {
    assert_eq!(tags("#4k #thé #猫 #2031"), ["4k", "thé", "猫"]);
    assert_eq!(
        tags("\u{feff}#a/b, #🎉x #e\u{301}。 x#no `c #no` [[N #no]] <b c=' #fff'>\n# H\n"),
        ["a/b", "🎉x", "e\u{301}"]
    );
    assert_eq!(tags("---\nTags: a, b c\n---\n#d"), ["a", "b", "c", "d"]);
    assert_eq!(tags("---\ntags:\n- '#a'\n- 12\n-\n- not one\n---\n"), ["a"]);
}

#[test]
fn sections_run_to_the_next_heading_as_high() {
    let text = "\u{feff}# A #\r\n  ```\n  # x\n  ```\n## *B*\n> # quoted\n\n%%\n# hidden\n%%\n\n\
                C\n===\nend";
    let note = Note::parse(text);
    let found: Vec<_> = note
        .headings
        .iter()
        .map(|heading| (heading.level, heading.text.as_str()))
        .collect();
    assert_eq!(found, [(1, "A"), (2, "*B*"), (1, "C")]);
    assert_eq!(note.headings[0].section, 3..text.find("C\n").unwrap());
    assert_eq!(&text[note.headings[2].body_start..], "end");
}

#[test]
fn block_ids_name_what_stands_before_them() {
    let text = "one\ntwo ^p\n\n- a ^i\n\t- b ^j\n\n> q\n>\n> r ^q\n\n| t |\n|---|\n^t\n\n```\n\
                x ^no\n```\n\n^c\n\n2^no\n";
    let blocks = Note::parse(text).blocks;
    let found: Vec<_> = blocks
        .iter()
        .map(|block| (block.id.as_str(), &text[block.range.start..block.text_end]))
        .collect();
    let expected = [
        ("p", "one\ntwo"),
        ("i", "- a"),
        ("j", "- b"),
        ("q", "> q\n>\n> r"),
        ("t", "| t |\n|---|"),
        ("c", "```\nx ^no\n```"),
    ];
    assert_eq!(found, expected);
}

#[test]
fn tasks_are_list_items_with_a_box() {
    let text =
        "- [ ] a\r\n\t* [x] b\n1. [/] c\n> - [ ] d\n- [x](y)\n\n[ ] no\n```\n- [ ] no\n```\n";
    let tasks = Note::parse(text).tasks;
    let found: Vec<_> = tasks
        .iter()
        .map(|task| (task.text.as_str(), task.status, &text[task.offset..][..1]))
        .collect();
    assert_eq!(
        found,
        [
            ("a", ' ', "-"),
            ("b", 'x', "*"),
            ("c", '/', "1"),
            ("d", ' ', "-")
        ]
    );
}

#[test]
fn properties_are_json_values() {
    let note = Note::parse(
        "\u{feff}---\r\nd: 2031-02-03 # c\r\nn: 1.5\r\nq: '1'\r\ne:\r\nl: &l [true]\r\n\
         m: *l\r\n---\r\n",
    );
    let expected =
        json!({"d": "2031-02-03", "n": 1.5, "q": "1", "e": null, "l": [true], "m": [true]});
    assert_eq!(note.properties(), expected.as_object());
    assert!(
        Note::parse("---\ncreated: {{date}}\n---")
            .properties()
            .is_some()
    );
    assert!(Note::parse("---\nk: v\n").frontmatter.is_none());
}

#[test]
fn broken_frontmatter_names_its_line_and_cause() {
    assert!(yaml_error("a: 1\nk: [x").starts_with("line 3: "));
    assert_eq!(
        yaml_error("a: 1\na: 2"),
        "line 3: the key \"a\" is there twice"
    );
    assert!(yaml_error("just words").contains("key: value"));
    assert!(yaml_error(&format!("k: {}", "[".repeat(100_000))).contains("nested"));
    assert!(yaml_error(&format!("k:\n{}x", "- ".repeat(100_000))).contains("nested"));
    let levels = (1..30).map(|n| format!("\na{n}: &a{n} [{}]", format!("*a{}, ", n - 1).repeat(9)));
    assert!(yaml_error(&format!("a0: &a0 x{}", levels.collect::<String>())).contains("aliases"));
}
