//! The user types while the agent works.

use super::*;

const LINES: &str = "one\ntwo\nthree\nfour\n";

#[test]
fn edits_of_both_are_merged_also_in_a_note_with_a_mark_and_crlf() {
    let windows = "\u{feff}one\r\ntwo\r\nthree\r\n";
    let desk = Desk::trusting(&[("Plan.md", LINES), ("Windows.md", windows)]);
    let mut shift = desk.begin();
    shift.sh("sed -i s/two/agent/ Plan.md Windows.md");
    desk.world.put("Plan.md", LINES.replace("four", "user"));
    desk.world
        .put("Windows.md", windows.replace("three", "user"));
    desk.world.put("Later.md", "made meanwhile\n");
    shift.end().well();
    assert_eq!(desk.world.text("Plan.md"), "one\nagent\nthree\nuser\n");
    assert_eq!(
        desk.world.text("Windows.md"),
        "\u{feff}one\r\nagent\r\nuser\r\n"
    );
    assert!(desk.world.has("Later.md") && desk.copy_folder().is_none());
}

#[test]
fn an_overlap_is_left_out_until_the_agent_takes_the_users_lines_in() {
    let desk = Desk::trusting(&[("Plan.md", LINES), ("Other.md", LINES)]);
    let mut shift = desk.begin();
    shift.sh("sed -i s/two/agent/ Plan.md Other.md; echo agent > Both.md");
    let typed = LINES.replace("two", "user");
    desk.world.put("Plan.md", &typed);
    desk.world.put("Both.md", "user\n");
    let ended = shift.end().well();
    ended
        .saying("Left out: Plan.md")
        .saying("Left out: Both.md");
    assert!(desk.world.text("Other.md").contains("agent"));

    let ended = desk.work("cat Both.md; grep agent Plan.md").well();
    assert_eq!(ended.saying("Left out: Plan.md").printed, "agent\nagent");
    assert_eq!(desk.world.text("Plan.md"), typed);
    assert_eq!(desk.world.text("Both.md"), "user\n");

    desk.work("sed -i '/agent/i user' Plan.md Both.md").well();
    assert_eq!(
        desk.world.text("Plan.md"),
        "one\nuser\nagent\nthree\nfour\n"
    );
    assert_eq!(desk.world.text("Both.md"), "user\nagent\n");
    assert!(desk.copy_folder().is_none());
}

#[test]
fn lines_that_would_lose_or_change_their_meaning_are_an_overlap() {
    let cases = [
        ["a\n", "user\na\n", "---\ntags: [own]\n---\na\n"],
        [
            "---\ntags:\n  - a\n---\n",
            "---\ntags:\n  - a\naliases:\n  - b\n---\n",
            "---\ntags:\n  - a\n  - c\n---\n",
        ],
        ["|a|\n|-|\n", "|a|\n|-|\n\nProse.\n", "|a|\n|-|\n|1|\n"],
        ["- a\n", "- a\n- b\n", "- a\n  - detail\n"],
        ["- a\n", "- a\n# Cancelled\n- b\n", "- a\n- c\n"],
        ["milk\nsecret\n", "Milk\n", "Milk\nsecret!\n"],
        [
            "# Bob\nopen\n\n# Eve\nopen\n",
            "# Bob\npaid\n\n# Eve\nopen\n",
            "# Bob\nlate\n\n# Eve\npaid\n",
        ],
        [
            "# Mon\n- [ ] gym\n# Tue\n- [ ] gym\n",
            "# Mon\n- [x] gym\n# Tue\n- [ ] gym\n",
            "# Mon\n- [ ] gym 7am\n# Tue\n- [x] gym\n",
        ],
        [
            "one\ntwo\nthree\n",
            "three\ntwo\none\nfour\n",
            "one\n2\nthree\nfour\n",
        ],
    ];
    for [given, typed, wanted] in cases {
        let desk = Desk::trusting(&[("Plan.md", given)]);
        let mut shift = desk.begin();
        shift.sh(&format!("printf -- '{wanted}' > Plan.md"));
        desk.world.put("Plan.md", typed);
        shift.end().well().saying("Left out: Plan.md");
        assert_eq!(desk.world.text("Plan.md"), typed);
    }
}

#[test]
fn lines_that_both_add_at_one_place_are_all_kept_in_a_note() {
    let day = "# Log\n- a\n# End";
    let desk = Desk::trusting(&[("Day.md", day), ("Table.csv", "a\n")]);
    let mut shift = desk.begin();
    shift.sh("printf '# Log\\n- a\\n- agent\\n# End\\nbye\\n' > Day.md; echo b >> Table.csv");
    desk.world.put("Day.md", "# Log\n- a\n- user\n# End\nlast");
    desk.world.put("Table.csv", "a\nc\n");
    shift.end().well().saying("Left out: Table.csv");
    assert_eq!(
        desk.world.text("Day.md"),
        "# Log\n- a\n- user\n- agent\n# End\nlast\nbye\n"
    );
}

#[test]
fn a_deletion_never_takes_what_the_other_has_typed() {
    let desk = Desk::trusting(&[("Edited.md", LINES), ("Deleted.md", "some words\n")]);
    let mut shift = desk.begin();
    shift.sh("rm Edited.md; echo agent >> Deleted.md");
    desk.world.put("Edited.md", "user\n");
    fs::remove_file(desk.world.vault().join("Deleted.md")).unwrap();
    let ended = shift.end().well();
    ended
        .saying("Left out: Edited.md")
        .saying("Left out: Deleted.md");
    assert_eq!(desk.world.text("Edited.md"), "user\n");
    assert!(!desk.world.has("Deleted.md"));

    assert_eq!(
        desk.work("cat Edited.md; mv Deleted.md Saved.md").printed,
        "user"
    );
    desk.work("true").well();
    assert_eq!(desk.world.text("Saved.md"), "some words\nagent\n");
}

#[test]
fn an_edit_follows_the_users_rename() {
    let desk = Desk::trusting(&[("Plan.md", LINES)]);
    let mut shift = desk.begin();
    shift.sh("echo agent >> Plan.md");
    let vault = desk.world.vault();
    fs::rename(vault.join("Plan.md"), vault.join("Aim.md")).unwrap();
    desk.world.put("Plan.md", "another note\n");
    shift.end().well();
    assert_eq!(desk.world.text("Aim.md"), format!("{LINES}agent\n"));
    assert_eq!(desk.world.text("Plan.md"), "another note\n");
}

#[test]
fn the_next_start_brings_the_copy_up_to_date_around_the_agents_work() {
    let notes = ["Plan.md", "Edited.md", "Old/Deleted.md", "Renamed.md"];
    let desk = Desk::asking(&[]);
    for path in notes {
        desk.world.put(path, format!("{path}\n{LINES}"));
    }
    let (shift, request) = desk.hand_in("sed -i s/one/agent/ Plan.md Renamed.md");
    desk.answer(&request, "deny");
    shift.end();

    let vault = desk.world.vault();
    desk.world.put("Plan.md", format!("Plan.md\n{LINES}user\n"));
    desk.world.put("Edited.md", "user\n");
    desk.world.put("New/Made.md", "user\n");
    fs::remove_dir_all(vault.join("Old")).unwrap();
    fs::rename(vault.join("Renamed.md"), vault.join("New/Name.md")).unwrap();
    let mut shift = desk.begin();
    let found = shift.sh("find . -mindepth 1 | sort | xargs");
    assert_eq!(
        found,
        "./Edited.md ./New ./New/Made.md ./New/Name.md ./Plan.md"
    );
    assert_eq!(
        shift.sh("xargs < Plan.md"),
        "Plan.md agent two three four user"
    );
    assert_eq!(shift.sh("cat Edited.md"), "user");
    let request = desk.request_at_end_of(&mut shift);
    assert_eq!(
        changes_in(&request),
        ["modify New/Name.md", "modify Plan.md"]
    );
    assert_eq!(request["added"], 2);
    assert_eq!(request["removed"], 2);
}

#[test]
fn typing_while_the_request_is_open_loses_nothing() {
    let desk = Desk::asking(&[("Plan.md", LINES)]);
    let (shift, request) = desk.hand_in("sed -i s/one/agent/ Plan.md");
    desk.world.put("Plan.md", LINES.replace("four", "user"));
    let _ = desk.world.connect().answer(&request, "once");
    assert_eq!(shift.end().saying("stays in the copy").code, Some(4));

    let mut submit = desk.command(&["submit", "--as", AGENT]);
    let mut submit = submit
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    desk.answer(&eventually("the request", || desk.request()), "once");
    assert!(submit.wait().unwrap().success());
    assert_eq!(desk.world.text("Plan.md"), "agent\ntwo\nthree\nuser\n");
}

#[test]
fn text_that_has_moved_to_a_file_that_is_left_out_stays_where_it_was() {
    let files = [
        ("Cut.md", LINES),
        ("Whole.md", "all of it\n"),
        ("Target.md", "top\n"),
    ];
    let desk = Desk::trusting(&files);
    let mut shift = desk.begin();
    shift.sh("cat Whole.md >> Target.md; rm Whole.md; echo two >> Target.md");
    shift.sh("sed -i /two/d Cut.md; echo unrelated > New.md");
    desk.world.put("Target.md", "top\nuser\ntwo\n");
    let ended = shift.end().well();
    ended
        .saying("Left out: Cut.md")
        .saying("Left out: Whole.md");
    assert_eq!(desk.world.text("Cut.md"), LINES);
    assert!(desk.world.has("Whole.md") && desk.world.has("New.md"));

    desk.work("sed -i '/top/a user' Target.md").well();
    assert_eq!(desk.world.text("Target.md"), "top\nuser\nall of it\ntwo\n");
    assert!(!desk.world.has("Whole.md") && desk.copy_folder().is_none());
}

#[test]
fn text_stays_where_it_was_if_the_user_skips_its_new_file() {
    let files = [("A.md", "first\n"), ("B.md", "second\n"), ("C.md", LINES)];
    for (skipped, said, is_b_kept, text_of_a) in [
        ("A.md", "Applied 1 change.", true, "first\n"),
        ("B.md", "Applied 2 changes.", true, "first\nsecond\n"),
        ("C.md", "Applied 2 changes.", false, "first\nsecond\n"),
    ] {
        let desk = Desk::asking(&files);
        let (shift, request) = desk.hand_in("cat B.md >> A.md; rm B.md; echo more >> C.md");
        let skip = json!([{"path": skipped, "skip": true}]);
        desk.world.connect().amend(&request, skip).unwrap();
        shift.end().well().saying(said);
        assert_eq!(desk.world.has("B.md"), is_b_kept, "{skipped}");
        assert_eq!(desk.world.text("A.md"), text_of_a);
    }
}

#[test]
fn a_line_that_is_gathered_from_two_notes_stays_if_its_new_note_is_skipped_or_hidden() {
    let lines = "top\ncall the dentist\n";
    let files = [
        ("A.md", lines),
        ("B.md", "call the dentist\n"),
        ("C.md", "tasks\n"),
    ];
    let script = "sed -i /call/d A.md; rm B.md; echo '- [ ] call the dentist' >> C.md";
    for is_hidden in [false, true] {
        let desk = Desk::asking(&files);
        let (shift, request) = desk.hand_in(&format!("{script}; echo new > D.md"));
        if is_hidden {
            desk.answer(&request, "deny");
            shift.end();
            desk.run(&["rules", "hide", "C.md"]).well();
            assert_eq!(changes_in(&desk.hand_in("true").1), ["create D.md"]);
        } else {
            let skip = json!([{"path": "C.md", "skip": true}]);
            desk.world.connect().amend(&request, skip).unwrap();
            shift.end().well().saying("Applied 1 change.");
        }
        assert_eq!(desk.world.text("A.md"), lines);
        assert!(desk.world.has("B.md"));
    }
}

#[test]
fn a_list_of_short_items_stays_if_its_new_file_is_skipped() {
    let desk = Desk::asking(&[("List.md", "- tea\n- jam\n")]);
    let script = "mv List.md Old.md; echo '- ham' > List.md; : > Other.md";
    let (shift, request) = desk.hand_in(script);
    let skip = json!([{"path": "Old.md", "skip": true}]);
    desk.world.connect().amend(&request, skip).unwrap();
    shift.end().well().saying("Skipped: List.md");
    assert_eq!(desk.world.text("List.md"), "- tea\n- jam\n");
}

#[test]
fn a_line_that_is_only_replaced_has_not_moved_to_a_new_note() {
    let draft = "---\nstatus: draft\n---\nTODO\n";
    let desk = Desk::asking(&[("A.md", draft)]);
    let script = "(cat A.md; echo more) > New.md; sed -i 's/draft/done/; s/TODO/Words./' A.md";
    let (shift, request) = desk.hand_in(script);
    let skip = json!([{"path": "New.md", "skip": true}]);
    desk.world.connect().amend(&request, skip).unwrap();
    shift.end().well();
    assert_eq!(desk.world.text("A.md"), "---\nstatus: done\n---\nWords.\n");
}

#[test]
fn text_stays_where_it_was_if_its_new_file_is_left_out() {
    for script in [
        "mv A.md 'Log: 1.md'; echo fresh > A.md",
        "(printf -- '---\\ntitle: a: b\\n---\\n'; cat A.md) > All.md; rm A.md",
        "mv A.md B.md",
        "cat A.md > B.md; : > A.md",
    ] {
        let desk = Desk::trusting(&[("A.md", "words of the first\n"), ("B.md", "second\n")]);
        let mut shift = desk.begin();
        shift.sh(script);
        desk.world.put("B.md", "second, and more\nthe user's\n");
        shift.end().well().saying("Left out");
        assert_eq!(desk.world.text("A.md"), "words of the first\n", "{script}");
    }
}

#[test]
fn a_link_is_not_mended_for_a_move_that_is_left_out() {
    let desk = Desk::trusting(&[("A.md", LINES), ("List.md", "See [[A]].\n")]);
    let mut shift = desk.begin();
    shift.sh("mv A.md B.md; echo 'See [[B]].' > List.md");
    desk.world.put("B.md", "Another note.\n");
    shift.end().well().saying("Left out: List.md");
    assert_eq!(desk.world.text("List.md"), "See [[A]].\n");
}

#[test]
fn a_note_from_the_same_template_is_not_taken_for_the_deleted_one() {
    let template = "# Meeting\n## Who\n## Agenda\n## Notes\n";
    let desk = Desk::trusting(&[("Own/Ann.md", template), ("Template.md", template)]);
    desk.limit(json!({"see": ["/Own/"]}));
    let mut shift = desk.begin();
    shift.sh("echo 'about her pay' >> Own/Ann.md");
    let other = format!("{template}Bob\n");
    desk.world.put("Own/Bob.md", &other);
    fs::remove_file(desk.world.vault().join("Own/Ann.md")).unwrap();
    shift.end().well().saying("Left out: Own/Ann.md");
    let ended = desk.work("tail -n 1 Own/Ann.md").well();
    assert_eq!(ended.printed, "about her pay");
    assert_eq!(desk.world.text("Own/Bob.md"), other);
}
