//! Where a note's text ends, and which block an appended line joins.

use super::{act, edit, warnings};
use crate::support::{Refused, Value, World, column, json};

const KANBAN: &str =
    "%% kanban:settings\n```\n{\"kanban-plugin\":\"board\",\"list-collapse\":[false]}\n```\n%%";
const DRAWING: &str = "## Drawing\n```compressed-json\nN4KAkARALgngDgUwgLgAQQQDwMYEMA2AlgCYBOuA\n\n\
                       7hADTgQBuCpAzoQPYB2KqATL\n```\n%%";

fn append(world: &World, heading: Option<&str>, content: &str) -> Value {
    act(
        world,
        json!({"action": "append", "path": "n.md", "heading": heading, "content": content}),
    )
    .unwrap()
}

#[test]
fn the_trailer_belongs_to_the_note_and_not_to_its_last_section() {
    let world = World::trusting();
    let trailers = [
        KANBAN.to_owned(),
        format!("%%\n{DRAWING}"),
        DRAWING.to_owned(),
        "[^1]: A footnote\n    in two lines\n[^2]: Another\n".to_owned(),
        "[site]: https://example.org\n[map]: Map.md\n\n%%\nA thought\n\n- [ ] and a plan\n%%\n\n"
            .to_owned(),
        format!("[^1]: A footnote\n\n{KANBAN}\n"),
    ];
    for (trailer, line_end) in trailers
        .iter()
        .flat_map(|trailer| [(trailer, "\n"), (trailer, "\r\n")])
    {
        let note = |list: &str| {
            format!("# 100%% done\n\n## Last\n\n{list}\n\n\n{trailer}").replace('\n', line_end)
        };
        world.put("n.md", note("- a"));
        let section = act(
            &world,
            json!({"action": "read", "path": "n.md", "heading": "Last"}),
        )
        .unwrap();
        assert_eq!(
            section["content"],
            "## Last\n\n- a\n\n\n".replace('\n', line_end)
        );
        append(&world, None, "- b");
        append(&world, Some("Last"), "- c");
        assert_eq!(world.text("n.md"), note("- a\n- b\n- c"));
        for replacement in ["- d".to_owned(), format!("- d\n\n\n{trailer}")] {
            edit(
                &world,
                "n.md",
                json!([{"heading": "Last", "replace": replacement}]),
            )
            .unwrap();
            assert_eq!(world.text("n.md"), note("- d"));
        }
        let open = edit(
            &world,
            "n.md",
            json!([{"heading": "Last", "replace": "%%\nopen"}]),
        );
        assert!(open.refused("InvalidRequest").contains("Close it"));
    }
}

#[test]
fn a_board_keeps_its_archive_and_a_drawing_its_data() {
    let world = World::trusting();
    let board = |cards: &str| {
        format!(
            "---\n\nkanban-plugin: board\n\n---\n\n## Done\n\n**Complete**\n{cards}\n\n\n\
             ***\n\n## Archive\n\n- [x] z\n\n{KANBAN}"
        )
    };
    world.put("n.md", board("- [x] a"));
    append(&world, Some("Done"), "- [x] b");
    assert_eq!(world.text("n.md"), board("- [x] a\n- [x] b"));
    edit(
        &world,
        "n.md",
        json!([{"heading": "Done", "replace": "**Complete**\n- [x] c"}]),
    )
    .unwrap();
    assert_eq!(world.text("n.md"), board("- [x] c"));

    // A text element may hold anything, such as an open fence.
    let data =
        |texts: &str| format!("# Excalidraw Data\n\n## Text Elements\n{texts}\n\n%%\n{DRAWING}");
    world.put(
        "n.md",
        format!(
            "Back of the note\n\n{}",
            data("%% ^aaaaaaaa\n\n```js ^bbbbbbbb")
        ),
    );
    edit(
        &world,
        "n.md",
        json!([{"heading": "Text Elements", "replace": "Hi ^aaaaaaaa"}]),
    )
    .unwrap();
    append(&world, None, "More");
    assert_eq!(
        world.text("n.md"),
        format!("Back of the note\nMore\n\n{}", data("Hi ^aaaaaaaa"))
    );

    let hidden_data =
        format!("%%\n# Excalidraw Data\n## Text Elements\n50%% ^aaaaaaaa\n\n{DRAWING}");
    world.put("n.md", format!("# Notes\nold\n\n{hidden_data}"));
    edit(
        &world,
        "n.md",
        json!([{"heading": "Notes", "replace": "new"}]),
    )
    .unwrap();
    assert_eq!(world.text("n.md"), format!("# Notes\nnew\n\n{hidden_data}"));
}

#[test]
fn an_appended_line_joins_only_a_block_of_its_kind() {
    let world = World::trusting();
    let table = "| a |\n|---|\n| 1 |";
    let cases = [
        (table, "Done.", "\n\n"),
        (table, "See [[a|b]]", "\n\n"),
        (table, "| b |\n|---|", "\n\n"),
        ("> [!note]\n> Mind", "Done.", "\n\n"),
        ("> [!note]\n> Mind", "> [!tip] Next", "\n\n"),
        ("- a\n\t- b", "Done.", "\n\n"),
        ("<div>\nx\n</div>", "Done.", "\n\n"),
        ("<div>\nx\n</div>", "- a", "\n\n"),
        ("Text", table, "\n\n"),
        ("Text", "2. Second", "\n\n"),
        ("Text", "[map]: Map.md", "\n\n"),
        (table, "| 2 |", "\n"),
        ("1. a", "2. b", "\n"),
        ("- a", "\t- b", "\n"),
        ("- a", "  goes on", "\n"),
        ("> One", "> two", "\n"),
        ("Text", "More", "\n"),
        ("Text\n\n[^1]: One", "[^2]: Two", "\n"),
    ];
    for (above, new, between) in cases {
        for (heading, below) in [(None, ""), (Some("A"), "\n\n---\n\n## B\n")] {
            world.put("n.md", format!("## A\n{above}{below}"));
            assert_eq!(warnings(&append(&world, heading, new)), "");
            assert_eq!(
                world.text("n.md"),
                format!("## A\n{above}{between}{new}{below}")
            );
        }
    }
    let cases = [
        (
            "Text[^1]\n\n[^1]: One\n",
            "Done.",
            "Text[^1]\nDone.\n\n[^1]: One\n",
        ),
        ("| a |\n|---|\n\n", "| 1 |", "| a |\n|---|\n| 1 |\n\n"),
        (
            "%% Begin Waypoint %%\n- a\n\n%% End Waypoint %%\n",
            "x",
            "%% Begin Waypoint %%\n- a\n\n%% End Waypoint %%\n\nx\n",
        ),
    ];
    for (before, new, after) in cases {
        world.put("n.md", before);
        append(&world, None, new);
        assert_eq!(world.text("n.md"), after);
    }
}

#[test]
fn nothing_lands_in_an_open_block_and_a_hidden_one_that_is_replaced_is_named() {
    let world = World::trusting();
    for (open, close) in [
        ("```sh\nls\n", "```"),
        ("````\n```\n", "````"),
        ("~~~", "~~~"),
        ("<!-- a\n", "-->"),
        ("%%\na\n", "%%"),
    ] {
        world.put("n.md", format!("# A\n{open}"));
        let refused = act(
            &world,
            json!({"action": "append", "path": "n.md", "content": "- [ ] call"}),
        );
        let message = refused.refused("InvalidRequest");
        assert!(
            message.contains("line 2 opens") && message.ends_with(&format!("line of {close}.")),
            "{message}"
        );
        assert_eq!(
            append(&world, None, &format!("{close}\n- [ ] call"))["heading"],
            "A"
        );
        assert_eq!(
            column(
                &act(&world, json!({"action": "tasks"})).unwrap()["tasks"],
                "text"
            ),
            ["call"],
            "{open}"
        );
    }
    world.put("n.md", "```sh\nls\n```\n");
    assert_eq!(warnings(&append(&world, None, "Done.")), "");
    assert!(warnings(&append(&world, None, "```")).contains("leaves a code block or comment open"));

    world.put(
        "n.md",
        "# A\n%%\nhidden\n%%\ntext[^1]\n\n[^1]: One\n\n# B\nagain[^1]\n",
    );
    let reply = edit(&world, "n.md", json!([{"heading": "A", "replace": "new"}])).unwrap();
    assert!(warnings(&reply).contains("comment on line 2"));
    assert_eq!(
        world.text("n.md"),
        "# A\nnew\n\n[^1]: One\n\n# B\nagain[^1]\n"
    );
}

#[test]
fn tasks_in_comment_blocks_are_not_listed_and_tags_after_markup_are() {
    let world = World::trusting();
    world.put(
        "a.md",
        "100%% sure\n%%\n- [ ] no\n\n- [ ] no\n%%\n- [ ] one %% c %%\n\n> %%\n> - [ ] no\n\
         > %%\n\n- [ ] two\n",
    );
    let tasks = act(&world, json!({"action": "tasks"})).unwrap();
    assert_eq!(column(&tasks["tasks"], "text"), ["one %% c %%", "two"]);

    world.put(
        "b.md",
        "**#a** _#b_ ==#c== ~~#d~~ <br>#e \\#no x#no (#no) [#no](u) a|#no\n\n|t|\n|-|\n|#f|\n\n>#g",
    );
    let outline = act(&world, json!({"action": "outline", "path": "b.md"})).unwrap();
    assert_eq!(outline["tags"], json!(["a", "b", "c", "d", "e", "f", "g"]));
}

#[test]
fn find_takes_typographic_quotes_and_spaces_for_plain_ones_unless_it_matches_exactly() {
    let world = World::trusting();
    let cases = [
        ("é’ I don’t\r\nknow.", "don't\nknow", "é’ I X."),
        ("“9\u{202f}AM”\u{a0}ok!", "\"9 AM\" ok", "X!"),
        ("I don't.", "don’t", "I X."),
        ("don’t, don't", "don't", "don’t, X"),
    ];
    for (before, find, after) in cases {
        world.put("n.md", before);
        edit(&world, "n.md", json!([{"find": find, "replace": "X"}])).unwrap();
        assert_eq!(world.text("n.md"), after);
    }
    world.put("n.md", "don’t, don‘t");
    assert!(
        edit(&world, "n.md", json!([{"find": "don't", "replace": ""}]))
            .refused("InvalidRequest")
            .contains("2 times")
    );
}

#[test]
fn a_file_that_is_no_note_has_no_open_blocks() {
    let world = World::trusting();
    for (before, after) in [
        ("%% cell\r\nx = 1\r\n", "%% cell\r\nx = 1\r\ny\r\n"),
        ("```", "```\ny"),
        ("", "y"),
    ] {
        world.put("plot.m", before);
        act(
            &world,
            json!({"action": "append", "path": "plot.m", "content": "y"}),
        )
        .unwrap();
        assert_eq!(world.text("plot.m"), after);
    }
}

#[test]
fn a_section_that_was_named_without_its_emoji_keeps_one_heading() {
    let world = World::trusting();
    world.put("n.md", "## 📝 Log\nold\n");
    edit(
        &world,
        "n.md",
        json!([{"heading": "Log", "replace": "## Log\nnew"}]),
    )
    .unwrap();
    assert_eq!(world.text("n.md"), "## 📝 Log\nnew\n");
}
