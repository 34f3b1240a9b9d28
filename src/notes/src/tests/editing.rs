use protocol::ErrorKind;

use super::edit;
use crate::Target;
use crate::edit::append;

fn find(find: &str) -> Target<'_> {
    Target::Text { find, all: false }
}

fn edited(text: &str, target: Target, replacement: &str) -> String {
    edit(text, &[(target, replacement)]).unwrap().text
}

fn refusal(text: &str, target: Target) -> String {
    edit(text, &[(target, "x")]).unwrap_err().message
}

#[test]
fn appended_lines_follow_their_neighbours() {
    let cases = [
        ("", "a", "a"),
        ("\u{feff}", "a", "\u{feff}a"),
        ("a", "b", "a\nb"),
        ("a\n", "b", "a\nb\n"),
        ("a\nb\r\n", "c\nd\n", "a\nb\r\nc\r\nd\r\n"),
        ("a\r\nb", "c", "a\r\nb\r\nc"),
        ("---\nk: v\n---", "c", "---\nk: v\n---\nc"),
    ];
    for (text, content, expected) in cases {
        assert_eq!(append(text, None, content).unwrap().text, expected);
    }
}

#[test]
fn append_under_a_heading_goes_before_its_subsections() {
    let cases = [
        (
            "# A\n- 1  \n\n## Sub\ns\n",
            "# A\n- 1  \n\nnew\n\n## Sub\ns\n",
        ),
        ("# A\r\n\r\n# B\n", "# A\r\nnew\r\n\r\n# B\n"),
        ("# A", "# A\nnew"),
        (
            "# A\r```\r# x\r```\r# B\r",
            "# A\r```\r# x\r```\rnew\r# B\r",
        ),
        ("# A\nB\n===\n", "# A\nnew\n\nB\n===\n"),
    ];
    for (text, expected) in cases {
        assert_eq!(append(text, Some("A"), "new").unwrap().text, expected);
    }
}

#[test]
fn new_lines_leave_their_neighbours_what_they_were() {
    let cases = [
        ("# A\nx ^id\n", "y", "# A\nx ^id\n\ny\n"),
        (
            "# A\r\n| t |\r\n|---|\r\n^id",
            "y",
            "# A\r\n| t |\r\n|---|\r\n^id\r\n\r\ny",
        ),
        ("# A\n1. x ^id\n", "2. y", "# A\n1. x ^id\n2. y\n"),
        ("# A\nx\n", "---", "# A\nx\n\n---\n"),
        (
            "# A\n# B\n",
            "<img src=\"a.png\">",
            "# A\n<img src=\"a.png\">\n\n# B\n",
        ),
    ];
    for (text, content, expected) in cases {
        assert_eq!(append(text, Some("A"), content).unwrap().text, expected);
    }
    let twice = [
        (Target::Heading("A"), "<details>x</details>"),
        (Target::Heading("A"), "new"),
    ];
    assert_eq!(
        edit("# A\nold\n# B\nkeep\n", &twice).unwrap().text,
        "# A\nnew\n\n# B\nkeep\n"
    );
    for open in ["```\ncode", "<!-- note"] {
        assert!(
            append("# A\n\n# B\n", Some("A"), open)
                .unwrap_err()
                .message
                .contains("Close it")
        );
    }
}

#[test]
fn a_doubtful_comment_hides_no_heading() {
    for old in [
        " %%\na\n\nb\n%%",
        "text %% a\n\nb\n%%",
        "- %%\na\n\nb\n%%",
        "%% stray",
        "%%\n# hidden\n%%",
    ] {
        let text = format!("# A\n{old}\n# B\nkeep %% c %%\n");
        assert_eq!(
            edited(&text, Target::Heading("A"), "new"),
            "# A\nnew\n# B\nkeep %% c %%\n"
        );
    }
}

#[test]
fn find_is_literal_and_below_the_frontmatter() {
    assert_eq!(
        edited("---\nk: cat\n---\ncat.", find("cat"), "$$y$$ $1"),
        "---\nk: cat\n---\n$$y$$ $1."
    );
    assert!(refusal("---\nk: cat\n---\n", find("cat")).contains("set_properties"));
    assert!(refusal("Buy oat milk\nother\n", find("buy milk")).contains("\"Buy oat milk\""));
    assert!(
        refusal("a cat\nthe cat\n", find("cat")).contains("line 1 \"a cat\", line 2 \"the cat\"")
    );
    assert!(refusal("aaa", find("aa")).contains("2 times"));
    assert!(refusal("a", find("")).contains("empty"));
}

#[test]
fn find_ignores_line_ends_and_unicode_form() {
    assert_eq!(
        edited("0\na\r\nb\r\nc\n", find("a\nb\n"), "x\ny\n"),
        "0\nx\r\ny\r\nc\n"
    );
    assert_eq!(edited("a\r\nb\r\n", find("\nb"), ""), "a\r\n");
    assert_eq!(
        edited(
            "x\r\nx\n",
            Target::Text {
                find: "x",
                all: true
            },
            "1\n2"
        ),
        "1\r\n2\r\n1\n2\n"
    );
    assert_eq!(edited("cafe\u{301}!", find("café"), "tea"), "tea!");
    assert_eq!(
        edited(
            "cafe\u{301} café",
            Target::Text {
                find: "café",
                all: true
            },
            "tea"
        ),
        "tea tea"
    );
    assert!(refusal("cafe\u{301} café", find("café")).contains("2 times"));
    assert_eq!(
        edited("cafe\u{301} cafe", find("cafe"), "tea"),
        "cafe\u{301} tea"
    );
}

#[test]
fn edits_run_in_turn_and_within_limits() {
    assert_eq!(
        edit("a", &[(find("a"), "b"), (find("b"), "c")])
            .unwrap()
            .text,
        "c"
    );
    assert!(
        edit("a", &[(find("a"), "b"), (find("a"), "c")])
            .unwrap_err()
            .message
            .starts_with("edits[1]: ")
    );
    let many = "a".repeat(10_000);
    let doubling = [(
        Target::Text {
            find: "a",
            all: true,
        },
        many.as_str(),
    ); 2];
    assert_eq!(edit("a", &doubling).unwrap_err().kind, ErrorKind::TooLarge);
    assert_eq!(
        edit(&"a".repeat(1 << 20), &[(Target::Heading("A"), ""); 1_000])
            .unwrap_err()
            .kind,
        ErrorKind::TooLarge
    );
}

#[test]
fn a_section_is_replaced_with_its_subsections() {
    let text = "# T\n## A\n\nold\n### Sub\ns\n\n## B\nb";
    let cases = [
        ("A", "new", "# T\n## A\n\nnew\n\n## B\nb"),
        ("A", "## A\n\nnew\n\n", "# T\n## A\n\nnew\n\n## B\nb"),
        ("A", "", "# T\n## A\n\n## B\nb"),
        (
            "T#Sub",
            "new\n",
            "# T\n## A\n\nold\n### Sub\nnew\n\n## B\nb",
        ),
        ("## b", "new", "# T\n## A\n\nold\n### Sub\ns\n\n## B\nnew"),
    ];
    for (heading, replacement, expected) in cases {
        assert_eq!(
            edited(text, Target::Heading(heading), replacement),
            expected
        );
    }
}

#[test]
fn twin_headings_are_told_apart() {
    let text = "# Notes\n## C#\n### Notes\n## **Go**\n#### Notes\n";
    let place = |heading| {
        edited(text, Target::Heading(heading), "x")
            .lines()
            .position(|line| line == "x")
    };
    assert_eq!(
        ["# Notes", "C#", "C##Notes", "go # notes"].map(place),
        [1, 2, 3, 5].map(Some)
    );
    assert!(refusal(text, Target::Heading("Notes")).contains("\"Notes#C##Notes\" (line 3)"));
    assert!(refusal(text, Target::Heading("Go now")).contains("Use one of: \"Notes#**Go**\""));
}

#[test]
fn a_block_keeps_its_id_and_its_marks() {
    let cases = [
        ("a\n\nold\ntext ^id\n\nz", "new", "a\n\nnew ^id\n\nz"),
        ("old ^id\r\n", "one\ntwo ^id\n", "one\r\ntwo ^id\r\n"),
        (
            "- a\n\t- [ ] old ^id\n\t\t- kid\n",
            "new",
            "- a\n\t- [ ] new ^id\n\t\t- kid\n",
        ),
        ("- [ ] old ^id\n", "- [x] old", "- [x] old ^id\n"),
        ("- [ ] old ^id\n", "[x] old", "- [x] old ^id\n"),
        ("> old ^id\n", "one\ntwo", "> one\n> two ^id\n"),
        (
            "| a |\n|---|\n\n^id\n",
            "| b |\n|---|",
            "| b |\n|---|\n\n^id\n",
        ),
        ("old ^id\n", "```\nc\n```", "```\nc\n```\n\n^id\n"),
        ("- a ^id\n- b\n", "x\n\ny", "- x\n\n  y ^id\n- b\n"),
        ("- a\n- b\n^id\n", "new", "- a\n- new\n^id\n"),
        ("![[a.png]]^id\n", "new", "new ^id\n"),
        ("- a\n- old ^id\n- b\n", "", "- a\n- b\n"),
    ];
    for (text, replacement, expected) in cases {
        assert_eq!(edited(text, Target::Block("^id"), replacement), expected);
    }
    assert!(refusal("a ^one\n", Target::Block("two")).contains("\"one\""));
    assert!(refusal("a ^id\n\nb ^id\n", Target::Block("id")).contains("line 1, line 3"));
}

#[test]
fn a_heading_is_found_without_its_decoration() {
    let decorated = [
        "📝 Log",
        "Log:",
        "<mark>Log</mark>",
        "Log #daily",
        "**👩‍💻 Log**: ",
        "1️⃣ LOG ☀️",
        "<font color=\"#f00\">Log</font>",
    ];
    for heading in decorated {
        let placed = append(
            &format!("# 📅 Day\n## {heading}\n- a\n## Logs\n"),
            Some("Day#Log"),
            "- b",
        )
        .unwrap();
        assert!(placed.text.contains("- a\n- b\n"), "{heading}");
        assert_eq!(placed.heading.as_deref(), Some(heading.trim()));
    }
    let found = |text: &str, wanted| {
        append(text, Some(wanted), "x")
            .ok()
            .and_then(|placed| placed.heading)
    };
    assert_eq!(found("## 📝 Log\n## Log\n", "log").as_deref(), Some("Log"));
    assert_eq!(found("## Log\n", "📝 Log:").as_deref(), Some("Log"));
    assert_eq!(
        found("## 🟢 Tasks:\n## 🔴 Tasks:\n", "🔴 Tasks").as_deref(),
        Some("🔴 Tasks:")
    );
    for (text, wanted) in [
        ("## 🟢 A\n", "🔴 A"),
        ("## A #home\n", "A #work"),
        ("## 🟢\n", "🔴"),
        ("## 🟢 A\n## A:\n", "A"),
    ] {
        assert_eq!(found(text, wanted), None, "{text}");
    }
}

#[test]
fn subsections_rows_and_cards_land_where_they_are_meant() {
    let board = "---\nkanban-plugin: board\n---\n\n## A\n\n- [ ] a\n@\n## B\n\n- [ ] b\n$\n***\n\n\
                 ## Archiv\n\n- [x] z\n";
    let cases = [
        (
            "## A\n### 09:00\nx\n@\n## B\n".to_owned(),
            Some("A"),
            "### 10:00\ny",
            "### 10:00\ny\n",
        ),
        (
            "## A\n### 09:00\nx\n@\n## B\n".to_owned(),
            Some("A"),
            "## Next",
            "## Next\n",
        ),
        (
            "## A\n| a |\n|-|\n| 1 |\n@\nSum.\n## B\n".to_owned(),
            Some("A"),
            "\n| 2 |",
            "| 2 |\n",
        ),
        (
            "## A\n| a |\n|-|\n@Sum.\n".to_owned(),
            None,
            "| 2 |",
            "| 2 |\n\n",
        ),
        (
            "## A\n### Sub\n| a |\n|-|\n@\n^id\n".to_owned(),
            Some("A"),
            "| 2 |\n| 3 |",
            "| 2 |\n| 3 |\n",
        ),
        (
            "|a|b|\n|-|-|\n@\n|c|\n|-|\n\n%%\n\n|a|b|\n|-|-|\n\n%%\n".to_owned(),
            None,
            "|1|[[n\\|2]]|",
            "|1|[[n\\|2]]|\n",
        ),
        (
            "a | b\n--|--\n\nText\n@".to_owned(),
            None,
            "cat | sort | uniq",
            "cat | sort | uniq\n",
        ),
        (board.replace('$', ""), None, "- [ ] new", "- [ ] new\n"),
        (
            board.replace('$', ""),
            None,
            "new\nmore",
            "- [ ] new\n\tmore\n",
        ),
        (
            board.replace('@', "").replace('$', "@"),
            None,
            "## C",
            "## C\n",
        ),
    ];
    for (text, heading, content, added) in cases {
        for (mark, line_end) in [("", "\n"), ("\u{feff}", "\r\n")] {
            let note =
                |added: &str| format!("{mark}{}", text.replace('@', added).replace('\n', line_end));
            assert_eq!(
                append(&note(""), heading, content).unwrap().text,
                note(added)
            );
        }
    }
}
