use protocol::Result;

use super::path;
use crate::{Relocation, links_in};

/// The text of `source` after the move, in a vault that also holds `others`.
fn moved(from: &str, to: &str, others: &[&str], source: &str, text: &str) -> Result<String> {
    let files = others
        .iter()
        .chain([&from, &source])
        .map(|file| path(file))
        .collect();
    let relocation = Relocation::new(files, [(path(from), path(to))].into());
    let rewritten = relocation.rewrite(&path(source), text, &links_in(&path(source), text))?;
    Ok(rewritten.unwrap_or_else(|| text.to_owned()))
}

#[test]
fn each_link_keeps_its_style() {
    let cases = [
        (
            "![[old map#H|t]] [[Old Map.md#^b]]",
            "![[It's (new)#H|t]] [[It's (new).md#^b]]",
        ),
        (
            "| a |\n|---|\n| [[Old Map\\|t]] |",
            "| a |\n|---|\n| [[It's (new)\\|t]] |",
        ),
        (
            "[[dir/Old Map]] [[../dir/Old Map]]",
            "[[a/b/It's (new)]] [[./b/It's (new)]]",
        ),
        (
            "[t](Old%20Map.md#N \"x\") [t](/dir/Old%20Map)",
            "[t](It's%20(new).md#N \"x\") [t](/a/b/It's%20(new))",
        ),
        (
            "[t](<../dir/Old Map.md>)\n\n[r]: dir/Old%20Map.md",
            "[t](<./b/It's (new).md>)\n\n[r]: a/b/It's%20(new).md",
        ),
        (
            "---\nup: ['[[Old Map]]', \"[[Old Map]]\"]\n---\n",
            "---\nup: ['[[It''s (new)]]', \"[[It's (new)]]\"]\n---\n",
        ),
        (
            "```\n[[Old Map]]\n```\n[[Old Maps]]",
            "```\n[[Old Map]]\n```\n[[Old Maps]]",
        ),
    ];
    for (text, expected) in cases {
        assert_eq!(
            moved("dir/Old Map.md", "a/b/It's (new).md", &[], "a/n.md", text).unwrap(),
            expected
        );
    }
}

#[test]
fn a_canvas_stays_json() {
    let canvas =
        r##"{"nodes":[{"file":"d/é.md","subpath":"#H"},{"text":"\n[[\u00e9]] [t](%C3%A9.md)"}]}"##;
    let expected = r##"{"nodes":[{"file":"\"ü\".md","subpath":"#H"},{"text":"\n[[\"ü\"]] [t](\"%C3%BC\".md)"}]}"##;
    assert_eq!(
        moved("d/é.md", "\"ü\".md", &[], "c.canvas", canvas).unwrap(),
        expected
    );
}

#[test]
fn a_link_is_bare_only_while_the_name_is_unique() {
    assert_eq!(
        moved("a/N.md", "b/N.md", &[], "n2.md", "[[n]]").unwrap(),
        "[[n]]"
    );
    assert_eq!(
        moved("a/N.md", "b/M.md", &["c/M.md"], "s.md", "[[N]] [[M]]").unwrap(),
        "[[b/M]] [[c/M]]"
    );
    assert_eq!(
        moved("N.md", "far/away/M.md", &["c/M.md"], "s.md", "[[M]]").unwrap(),
        "[[c/M]]"
    );
    assert_eq!(
        moved("a.md", "A.md", &[], "s.md", "[[a]]").unwrap(),
        "[[A]]"
    );
}

#[test]
fn the_moved_note_keeps_its_own_links() {
    let text = "![](img/p.png) [u](../Up.md) [[Twin]] [[#H]] [[N#H]] [[gone]]";
    let others = ["a/img/p.png", "Up.md", "a/Twin.md", "b/c/Twin.md"];
    let expected = "![](../../a/img/p.png) [u](../../Up.md) [[a/Twin]] [[#H]] [[M#H]] [[gone]]";
    assert_eq!(
        moved("a/N.md", "b/c/M.md", &others, "a/N.md", text).unwrap(),
        expected
    );
}

#[test]
fn a_name_that_would_break_a_link_is_refused() {
    assert!(
        moved("N.md", "no-extension", &[], "s.md", "\n[[N]]")
            .unwrap_err()
            .message
            .contains("line 2 of \"s.md\"")
    );
    assert!(moved("N.md", "a`b.md", &[], "s.md", "[[N]] [[N]]").is_err());
}
