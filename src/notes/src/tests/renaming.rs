use super::path;
use crate::{AnchorChanges, TagRename, follow_anchors, links_in, rename_heading};

fn retagged(text: &str, from: &str, to: &str) -> String {
    TagRename::new(from, to)
        .unwrap()
        .apply(&path("n.md"), text, &[])
        .unwrap()
        .unwrap_or_else(|| text.to_owned())
}

#[test]
fn a_tag_is_renamed_wherever_it_is_one() {
    let text = "\u{feff}---\r\ntitle: @\r\nTags:\r\n  - '#@' # old\r\n  - @/sub\r\n  - older\r\n  \
                - x/old\r\n---\r\n#@ **#@/a/b** _#@_ #older #x/old `#old` [[N#old]] <b c=' \
                #old'>\r\n\r\n```\r\n#old\r\n```\r\n";
    let with = |name: &str| text.replacen('@', "old", 1).replace('@', name);
    assert_eq!(retagged(&with("Old"), "#old", "work/né"), with("work/né"));
    assert_eq!(retagged("#cafe\u{301}/x", "CAFÉ", "tea"), "#tea/x");
    assert_eq!(
        retagged("#a #a/b #a/b/c #a/bc", "a/b", "a"),
        "#a #a/c #a/bc"
    );
}

#[test]
fn each_form_of_the_tags_property_keeps_its_form() {
    let cases = [
        ("tags: [a,  \"old\" , b]", "tags: [a,  \"new\" , b]"),
        ("tags: old", "tags: new"),
        ("tags: a, old old/x", "tags: a, new new/x"),
        ("tags: \"#a #old\"", "tags: \"#a #new\""),
        ("tags: new, old, a", "tags: new, a"),
        ("tags: [old, New]", "tags: [New]"),
        ("tags: [old hat, old]", "tags: [old hat, new]"),
    ];
    for (old, new) in cases {
        assert_eq!(
            retagged(&format!("---\n{old}\n---\n"), "old", "new"),
            format!("---\n{new}\n---\n")
        );
    }
    assert_eq!(
        retagged("---\ntags: [tags]\n---\n", "tags", "true"),
        "---\ntags: [\"true\"]\n---\n"
    );
    for wrong in ["", "2031", "two words", "a//b", "a/"] {
        assert!(TagRename::new("old", wrong).is_err(), "{wrong}");
    }
}

#[test]
fn a_line_gets_a_tag_once_unless_it_is_a_word_of_a_sentence() {
    let cases = [
        ("#journal #diary\r\n", "#journal\r\n"),
        ("#diary, #Journal #x", "#journal #x"),
        ("- [ ] #journal call Ann #diary", "- [ ] #journal call Ann"),
        (
            "#journal is my #diary of sorts",
            "#journal is my #journal of sorts",
        ),
        ("#journal\n#diary\n#x #x", "#journal\n#journal\n#x #x"),
    ];
    for (old, new) in cases {
        assert_eq!(retagged(old, "diary", "journal"), new);
    }
}

#[test]
fn a_new_text_renames_a_heading_only_if_its_section_is_much_the_same() {
    let old = "# Trip\n## Packing\nboots and a map\n## Hotel\nby the harbour ^room\n";
    let outcome = |new: &str| {
        let text = "[[N#Packing]] [[N#Hotel]] [[N#^room]]";
        let links = links_in(&path("a.md"), text);
        let changes = AnchorChanges::between(old, new)?;
        let followed = follow_anchors(&path("a.md"), text, &links, |_| Some(&changes)).unwrap();
        Some((
            followed.unwrap_or_default(),
            links
                .iter()
                .filter(|link| changes.removes_target(text, link))
                .count(),
        ))
    };
    let followed = "[[N#Luggage]] [[N#Hotel]] [[N#^room]]".to_owned();
    assert_eq!(
        outcome(&old.replace("Packing", "Luggage")),
        Some((followed.clone(), 0))
    );
    assert_eq!(
        outcome(&old.replace("Packing\nboots", "Luggage\nshoes")),
        Some((followed.clone(), 0))
    );
    assert_eq!(
        outcome("## Hotel\nby the harbour\n## Luggage\nboots and a map\n"),
        Some((followed, 1))
    );
    assert_eq!(
        outcome(&old.replace("Packing\nboots and a map", "Budget\n100")),
        Some((String::new(), 1))
    );
    assert_eq!(
        outcome(&old.replace("## Hotel", "```\n## Hotel")),
        Some((String::new(), 2))
    );
    assert_eq!(outcome(&old.replace("## Hotel", "## Food\n## Hotel")), None);
}

fn relinked(
    note: &str,
    heading: &str,
    to: &str,
    file: &str,
    text: &str,
) -> protocol::Result<String> {
    let changes = AnchorChanges::between(note, &rename_heading(note, heading, to)?).unwrap();
    let links = links_in(&path(file), text);
    let rewritten = follow_anchors(&path(file), text, &links, |link| {
        (link.target != "Other").then_some(&changes)
    })?;
    Ok(rewritten.unwrap_or_else(|| text.to_owned()))
}

#[test]
fn a_heading_keeps_its_marks_and_its_id() {
    let cases = [
        ("## Old ##\r\nx", "## New ##\r\nx"),
        ("Old\n---\n", "New\n---\n"),
        ("## Old ^id\n", "## New ^id\n"),
    ];
    for (text, expected) in cases {
        let name = if text.contains('^') { "Old ^id" } else { "old" };
        assert_eq!(rename_heading(text, name, "## New").unwrap(), expected);
    }
    for wrong in ["", "# New", "a\nb", "- item"] {
        assert!(
            rename_heading("Old\n---\n", "Old", wrong).is_err(),
            "{wrong}"
        );
    }
}

#[test]
fn links_to_a_heading_keep_their_style() {
    let note = "# Old: plan\n## Sub\n";
    let cases = [
        (
            "![[N#old plan|t]] [[N#Old plan#Sub]] [[N#Sub]]",
            "![[N#It's (new)|t]] [[N#It's (new)#Sub]] [[N#Sub]]",
        ),
        (
            "| a |\n|-|\n| [[N#Old plan\\|t]] |",
            "| a |\n|-|\n| [[N#It's (new)\\|t]] |",
        ),
        (
            "[t](N.md#Old%20plan#Sub \"x\") [t](<N#Old plan>)",
            "[t](N.md#It's%20(new)#Sub \"x\") [t](<N#It's (new)>)",
        ),
        (
            "---\nup: '[[N#Old plan]]'\n---\n",
            "---\nup: '[[N#It''s (new)]]'\n---\n",
        ),
        (
            "[[Other#Old plan]] `[[N#Old plan]]` [[N#^old]]",
            "[[Other#Old plan]] `[[N#Old plan]]` [[N#^old]]",
        ),
    ];
    for (text, expected) in cases {
        assert_eq!(
            relinked(note, "Old: plan", "It's: (new)", "a.md", text).unwrap(),
            expected
        );
    }
    let canvas =
        r##"{"nodes":[{"file":"N.md","subpath":"#@"},{"file":"N.md"},{"text":"[[N#@]]"}]}"##;
    let renamed = relinked(
        note,
        "Sub",
        "A \"b\"",
        "a.canvas",
        &canvas.replace('@', "Sub"),
    )
    .unwrap();
    assert_eq!(renamed, canvas.replace('@', "A \\\"b\\\""));
}

#[test]
fn twin_headings_keep_their_own_links() {
    let note = "# Mon\n## Notes\n# Tue\n## Notes\n## Ideas\n";
    let text = "[[N#Notes]] [[N#Tue#Notes]] [[N#Ideas]]";
    let after = |heading, to| relinked(note, heading, to, "a.md", text);
    assert_eq!(
        after("Tue#Notes", "Log").unwrap(),
        "[[N#Notes]] [[N#Tue#Log]] [[N#Ideas]]"
    );
    assert_eq!(
        after("Mon#Notes", "Ideas").unwrap(),
        "[[N#Ideas]] [[N#Tue#Notes]] [[N#Tue#Ideas]]"
    );
    assert!(
        after("Ideas", "Notes")
            .unwrap_err()
            .message
            .contains("could no longer find")
    );
}
