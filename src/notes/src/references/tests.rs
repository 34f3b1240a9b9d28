use proptest::prelude::*;
use protocol::VaultPath;

use super::{References, links_in};
use crate::{FolderMove, LiteralPaths, Relocation, TagRename};

fn path(text: &str) -> VaultPath {
    VaultPath::parse(text).unwrap()
}

/// Each text has `@` where the name stands. It is tried as a clean file, and as Windows saves it.
fn assert_follows(
    cases: &[(&str, &str)],
    old: &str,
    new: &str,
    change: impl Fn(&VaultPath, &str) -> Option<String>,
) {
    for (file, clean) in cases {
        for text in [
            (*clean).to_owned(),
            format!("\u{feff}{}", clean.replace('\n', "\r\n")),
        ] {
            assert_eq!(
                change(&path(file), &text.replace('@', old)),
                Some(text.replace('@', new))
            );
        }
    }
}

#[test]
fn a_picture_is_followed_wherever_it_is_shown() {
    let cases = [
        (
            "a.md",
            "---\nimage: [[@]]\nbanner: @\ncovers: [\"@\", @]\n\
             url: https://example.org/old.png\n---\n",
        ),
        ("a.md", "---\nbroken: a: b\nimage: \"![[@]]\"\n---\n"),
        (
            "a.md",
            "a <img width=3 src=\"@\"> <IMG SRC='@?v=2'>\n\n<a href=@>x</a>\n\n\
             <!-- <img src=\"old.png\"> -->\n",
        ),
        (
            "a.md",
            "````ad-note\ntitle: x\n![[@]]\n```ad-tip\n![](@)\n```\n`![[old.png]]`\n````\n",
        ),
        ("a.md", "> ```ad-note\n> ![[@]]\n> ```\n"),
        (
            "a.canvas",
            r#"{"nodes":[{"text":"```ad-note\n![[@]]\n```\n<img src=\"@\">"}]}"#,
        ),
    ];
    assert_follows(&cases, "old.png", "new.png", |file, text| {
        let moves = [(path("old.png"), path("new.png"))].into();
        Relocation::new([path("old.png")].into_iter().collect(), moves)
            .rewrite(file, text, &links_in(file, text))
            .unwrap()
    });
}

#[test]
fn a_tag_is_followed_in_queries_and_cards() {
    let cases = [
        (
            "a.base",
            "filters:\n  or:\n    - file.hasTag(\"x\", \"@/sub\")\n    - \
             '!tags.containsAny(\"#@\", ''@'')'\n",
        ),
        (
            "a.base",
            "filters: list(note[\"tags\"]).contains(\"@\") && kind == \"old\" && tags == [\"@\"]\n",
        ),
        (
            "a.md",
            "```base\nfilters: \"file.tags.contains(\\\"@\\\")\"\n```\n",
        ),
        (
            "a.md",
            "```dataview\nLIST FROM #@ AND -#@/x AND [[N#old]]\n\
             WHERE contains(file.etags, \"#@\")\n```\n",
        ),
        (
            "a.md",
            "```dataviewjs\n// it's\ndv.pages('#@ or \"old\"').where(p => \
             p.tags.includes(\"@\"))\n```\n",
        ),
        ("a.md", "`$= dv.pages(\"#@\").length` `#old`\n"),
        (
            "a.md",
            "```tasks\n(tags include #@) OR (tag does not include @)\ndescription includes #@\n\
             ```\n",
        ),
        (
            "a.md",
            "```query\ntag:#@ -tag:@/x (#@ OR old)\n```\n\n```ad-note\n#@\n```\n",
        ),
        (
            "a.canvas",
            r##"{"nodes":[{"text":"#@ a\n#@/b `#old`","color":"#old"}]}"##,
        ),
    ];
    let rename = TagRename::new("old", "new").unwrap();
    assert_follows(&cases, "old", "new", |file, text| {
        rename
            .apply(file, text, &References::of(file, text).names)
            .unwrap()
    });
}

fn after_folder_move(file: &VaultPath, text: &str, to: &str) -> (Option<String>, Vec<String>) {
    let moves = [(path("Media/Old/a.md"), path(&format!("{to}/a.md")))].into();
    let relocation = Relocation::new([path("Media/Old/a.md")].into_iter().collect(), moves);
    let folders = [FolderMove {
        from: path("Media/Old"),
        to: path(to),
    }];
    let paths = LiteralPaths {
        relocation: &relocation,
        folders: &folders,
        is_folder: &|_| false,
    };
    let names = References::of(file, text).names;
    let doubts = names
        .iter()
        .filter(|name| paths.is_in_doubt(file, name))
        .map(|name| name.text.clone());
    (paths.renamed(file, text, &names), doubts.collect())
}

#[test]
fn a_folder_is_followed_in_queries() {
    let cases = [
        (
            "a.base",
            "filters: file.inFolder(\"@/\") || \"@/x\" == file.folder || \
             file.inFolder(\"Media/Older\")\n",
        ),
        (
            "a.base",
            "filters: file.path.startsWith('@') && file.path != \"@/a.md\" && \
             file.folder.contains(\"@\")\n",
        ),
        (
            "a.md",
            "> ```dataview\n> TABLE x AS \"y\"\n> FROM \"@\" AND -\"@/a\" WHERE \
             contains(file.path, \"@\")\n> ```\n",
        ),
        (
            "a.md",
            "```dataviewjs\ndv.pages('\"@\"'); dv.pages(\"\\\"@\\\" and #x\")\n```\n",
        ),
        (
            "a.md",
            "```tasks\npath does not include @\nfolder includes @/\n```\n```query\n\
             path:@ path:\"@/a\"\n```\n",
        ),
    ];
    assert_follows(&cases, "Media/Old", "Shelf", |file, text| {
        after_folder_move(file, text, "Shelf").0
    });
    let spaced = after_folder_move(
        &path("a.md"),
        "```query\npath:Media/Old/ x\n```",
        "My shelf",
    )
    .0;
    assert_eq!(spaced.unwrap(), "```query\npath:\"My shelf/\" x\n```");
}

#[test]
fn what_only_may_be_the_folder_is_left_and_named() {
    let text = "filters: file.folder.contains(\"Old\") || place == \"Media/Old\" || \
                file.inFolder(\"Media/Old\" + x)";
    let (renamed, doubts) = after_folder_move(&path("a.base"), text, "Shelf");
    assert_eq!(renamed, None);
    assert_eq!(doubts, ["Old", "Media/Old", "Media/Old"]);
}

proptest! {
    #![proptest_config(testing::seeded(1_000))]

    #[test]
    fn every_reference_lies_within_the_text(
        kind in "dataview|dataviewjs|tasks|query|ad-note|base",
        text in r#"(link\(|dv.pages\(|\[\[|\]\]|path:|path includes |<img src=|["'`\\/)(|>é#=! ]|\n){0,20}"#,
    ) {
        let note = format!("---\na: {text}\n---\n{text}\n\n```{kind}\n{text}\n```\n");
        let references = References::of(&path("a.md"), &note);
        let links = references
            .to_files()
            .flat_map(|link| [link.range.clone(), link.target_range.clone()]);
        for range in links.chain(references.names.iter().map(|name| name.range.clone())) {
            prop_assert!(note.get(range).is_some());
        }
    }
}
