//! A file that was renamed is a move, and its links follow.

use super::*;

const ESSAY: &str = "# On herons\n\nThey stand still for hours.\n\nThey eat fish.\n";

fn changes_of(files: &[(&str, &str)], script: &str) -> (Desk, Vec<String>) {
    let desk = Desk::asking(files);
    let (shift, request) = desk.hand_in(script);
    desk.answer(&request, "once");
    let ended = shift.end().well();
    assert!(desk.copy_folder().is_none(), "{ended:?}");
    (desk, changes_in(&request))
}

#[test]
fn a_rename_is_a_move_however_it_was_made() {
    let ways = [
        "mv Essay.md Paper.md",
        "cp Essay.md Paper.md; rm Essay.md",
        "mv Essay.md Paper.md; echo other > Paper.md",
        "mv Essay.md Paper.md; sed -i s/fish/eels/ Paper.md",
    ];
    for script in ways {
        let files = [("Essay.md", ESSAY), ("Index.md", "See [[Essay|it]].\n")];
        let (desk, changes) = changes_of(&files, script);
        assert_eq!(
            changes,
            ["modify Index.md", "move Essay.md Paper.md"],
            "{script}"
        );
        assert_eq!(desk.world.text("Index.md"), "See [[Paper|it]].\n");
    }
}

#[test]
fn a_new_note_is_no_move_of_a_deleted_one_and_a_backup_is_none_either() {
    let files = [("Essay.md", ESSAY), ("Plan.md", "one\n")];
    let script = "rm Essay.md; echo 'Quite another text.' > Idea.md; sed -i.bak s/one/1/ Plan.md";
    let (_, changes) = changes_of(&files, script);
    let expected = [
        "create Idea.md",
        "create Plan.md.bak",
        "delete Essay.md",
        "modify Plan.md",
    ];
    assert_eq!(changes, expected);
}

#[test]
fn links_that_the_agent_has_mended_stay_as_it_wrote_them() {
    let files = [
        ("Essay.md", ESSAY),
        ("Elsewhere/Paper.md", "a namesake\n"),
        ("Mended.md", "[[Essay]]\n"),
        ("Edited.md", "Read [[Essay]] today.\n"),
        ("Unseen/Note.md", "[[Essay]]\n"),
        (
            ".obsidian/app.json",
            r#"{"userIgnoreFilters": ["Unseen/"]}"#,
        ),
    ];
    let script = "echo '[[Essay]]' > Early.md; mv Essay.md Paper.md; \
                  sed -i s/Essay/Paper/ Mended.md; sed -i s/today/now/ Edited.md";
    let (desk, _) = changes_of(&files, script);
    assert_eq!(desk.world.text("Edited.md"), "Read [[Paper]] now.\n");
    for path in ["Mended.md", "Early.md", "Unseen/Note.md"] {
        assert_eq!(desk.world.text(path), "[[Paper]]\n", "{path}");
    }
}

#[test]
fn two_notes_swap_their_names() {
    let files = [
        ("A.md", "first\n"),
        ("B.md", "second\n"),
        ("Mended.md", "[[A]] [[B]]\n"),
        ("Index.md", "[[A]] [[B]]\n"),
    ];
    let script = "mv A.md t; mv B.md A.md; mv t B.md; echo '[[B]] [[A]]' > Mended.md";
    let (desk, _) = changes_of(&files, script);
    assert_eq!(desk.world.text("A.md"), "second\n");
    assert_eq!(desk.world.text("B.md"), "first\n");
    assert_eq!(desk.world.text("Index.md"), "[[B]] [[A]]\n");
    assert_eq!(desk.world.text("Mended.md"), "[[B]] [[A]]\n");
}

#[test]
fn a_renamed_folder_takes_its_queries_along() {
    let query = "```dataview\nLIST FROM \"Books\"\n```\n[[Books/Old/Emma]]\n";
    let files = [
        ("Books/Dune.md", "sand\n"),
        ("Books/Old/Emma.md", "match\n"),
        ("Books/Old/Ulysses.md", "day\n"),
        ("Index.md", query),
    ];
    let script = "mv Books Library; echo worms >> Library/Dune.md; mv Library/Old/Ulysses.md .; \
                  mkdir Empty";
    let (desk, _) = changes_of(&files, script);
    assert_eq!(
        desk.world.text("Index.md"),
        query.replace("Books", "Library")
    );
    assert_eq!(desk.world.text("Library/Dune.md"), "sand\nworms\n");
    assert!(desk.world.has("Ulysses.md") && desk.world.has("Empty") && !desk.world.has("Books"));
}

#[test]
fn a_folder_that_obsidians_settings_name_stays() {
    let desk = Desk::trusting(&[
        ("Days/2031-02-03.md", "a day\n"),
        (".obsidian/daily-notes.json", r#"{"folder": "Days"}"#),
    ]);
    let ended = desk.work("mv Days Journal; echo x > New.md").well();
    ended.saying("Left out: Journal/2031-02-03.md");
    assert!(desk.world.has("Days/2031-02-03.md") && desk.world.has("New.md"));
}

#[test]
fn a_moved_note_keeps_what_the_user_typed() {
    let desk = Desk::trusting(&[("Essay.md", ESSAY)]);
    let mut shift = desk.begin();
    shift.sh("mv Essay.md Paper.md; sed -i s/herons/egrets/ Paper.md");
    desk.world.put("Essay.md", format!("{ESSAY}user\n"));
    shift.end().well();
    let expected = format!("{}user\n", ESSAY.replace("herons", "egrets"));
    assert_eq!(desk.world.text("Paper.md"), expected);
}

#[test]
fn no_part_moves_of_a_folder_that_must_stay() {
    let desk = Desk::trusting(&[
        (".obsidian/templates.json", r#"{"folder": "Templates"}"#),
        ("Templates/Day.md", "a day\n"),
        ("Templates/Bases/Books.md", "books\n"),
    ]);
    let before = desk.world.snapshot();
    let ended = desk.work("mv Templates Forms").well();
    ended.saying("Nothing was applied");
    assert_eq!(desk.world.snapshot(), before);
}

#[test]
fn a_link_that_the_agent_has_mended_is_skipped_with_its_move() {
    let desk = Desk::asking(&[("A.md", "words\n"), ("List.md", "See [[A]].\n")]);
    let (shift, request) = desk.hand_in("mv A.md B.md; echo 'Read [[B]].' > List.md; : > C.md");
    let skip = json!([{"path": "A.md", "skip": true}]);
    desk.world.connect().amend(&request, skip).unwrap();
    shift.end().well().saying("Skipped: List.md");
    assert_eq!(desk.world.text("List.md"), "See [[A]].\n");
}
