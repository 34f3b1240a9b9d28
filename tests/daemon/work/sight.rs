//! The copy holds just the assistant's share.

use super::*;

const EVERYTHING: &str = "find . -mindepth 1 | sort | xargs";

#[test]
fn nothing_hidden_is_in_the_copy() {
    let desk = Desk::asking(&[
        (".obsidian-agentignore", "Diary/\n"),
        (
            ".obsidian/app.json",
            r#"{"userIgnoreFilters": ["Archive/"]}"#,
        ),
        ("Work/Open.md", "open\n"),
        ("Work/.hidden.md", "SECRET"),
        ("Work/Marked.md", "SECRET #private ![[scan.png]]"),
        ("Work/Marked.md~", "SECRET"),
        ("Work/scan.png", "SECRET"),
        ("Work/HR/Pay.md", "SECRET"),
        ("Diary/Day.md", "SECRET"),
        ("Archive/Old.md", "SECRET"),
        ("memory/Fact.md", "SECRET"),
    ]);
    let vault = desk.world.vault();
    std::os::unix::fs::symlink("../Diary/Day.md", vault.join("Work/Link.md")).unwrap();
    fs::hard_link(vault.join("Diary/Day.md"), vault.join("Work/Hard.md")).unwrap();
    desk.limit(json!({"see": ["*", "!/Work/HR/"]}));

    let mut shift = desk.begin();
    assert_eq!(shift.sh(EVERYTHING), "./Work ./Work/Open.md");
    let around = format!("grep -rIls SECRET /work /tmp ~ {}", vault.display());
    assert_eq!(shift.sh(&around), "");
    assert!(!desk.keeps("SECRET"));
}

#[test]
fn what_the_assistant_may_not_change_is_read_only_and_is_never_applied() {
    let desk = Desk::trusting(&[
        (".obsidian-agentprotected", "/Inbox/Law.md\n"),
        ("Inbox/Law.md", "law\n"),
        ("Inbox/Free.md", "free\n"),
        ("Books/Dune.md", "sand\n"),
    ]);
    desk.limit(json!({"change": ["/Inbox/"]}));
    let before = desk.world.snapshot();
    let mut shift = desk.begin();
    let writable = "find . -writable -mindepth 1 | sort | xargs";
    assert_eq!(shift.sh(writable), "./Inbox ./Inbox/Free.md");
    shift.sh("chmod -R u+w .; echo x >> Inbox/Law.md; rm Books/Dune.md; echo x > Books/New.md");
    let ended = shift.end().well().saying("Left out: Inbox/Law.md");
    ended
        .saying("Left out: Books/Dune.md")
        .saying("Left out: Books/New.md");
    assert_eq!(desk.world.snapshot(), before);

    desk.run(&["work", "--as", AGENT, "--discard"]).well();
    desk.limit(json!({"change": null, "mode": "ask"}));
    assert_eq!(desk.work("find . -writable").well().printed, "");
}

#[test]
fn what_has_become_hidden_leaves_and_the_agents_work_on_it_is_kept_aside() {
    let notes = [
        "Marked.md",
        "Moved.md",
        "Ruled/Plain.md",
        "Ruled/Edited.md",
        "Open.md",
    ];
    let desk = Desk::asking(&[(".obsidian-agentignore", "Private/\n")]);
    for path in notes {
        desk.world.put(path, format!("text of {path}\n"));
    }
    let script = "for note in Marked.md Moved.md Ruled/Edited.md Open.md; do \
                  sed -i '1i agent' $note; done; \
                  cp Ruled/Plain.md Copy.md; cp Marked.md .swap; echo agent > Ruled/New.md";
    let (shift, request) = desk.hand_in(script);
    desk.answer(&request, "deny");
    shift.end();

    let vault = desk.world.vault();
    desk.world.put("Marked.md", "text of Marked.md\n#private\n");
    desk.world
        .put(".obsidian-agentignore", "Private/\nRuled/\n");
    fs::create_dir(vault.join("Private")).unwrap();
    fs::rename(vault.join("Moved.md"), vault.join("Private/Moved.md")).unwrap();
    let mut shift = desk.begin();
    assert_eq!(shift.sh(EVERYTHING), "./Open.md");
    let aside = desk.copy_folder().unwrap().join("aside");
    assert!(shift.said().contains(aside.to_str().unwrap()));
    let kept = files_below(&aside);
    assert_eq!(
        kept.values().filter(|text| text.contains("agent")).count(),
        5,
        "{kept:?}"
    );
    let request = desk.request_at_end_of(&mut shift);
    assert_eq!(changes_in(&request), ["modify Open.md"]);
    desk.answer(&request, "once");
    shift.end().well();

    desk.world.put(".obsidian-agentignore", "Private/\n");
    let (_shift, request) = desk.hand_in("true");
    assert_eq!(
        changes_in(&request),
        ["create Ruled/New.md", "modify Ruled/Edited.md"]
    );
}

#[test]
fn a_note_that_is_hidden_meanwhile_is_neither_written_nor_told_from_a_deleted_one() {
    let desk = Desk::trusting(&[
        ("Hidden.md", "h\n"),
        ("Gone.md", "g\n"),
        ("Doomed.md", "d\n"),
    ]);
    let mut shift = desk.begin();
    shift.sh("echo agent | tee -a Hidden.md Gone.md; rm Doomed.md");
    desk.world
        .put(".obsidian-agentignore", "Hidden.md\nDoomed.md\n");
    fs::remove_file(desk.world.vault().join("Gone.md")).unwrap();
    let reply: Value = shift.sh("jarvis-vault submit --json").parse().unwrap();
    assert_eq!(column(&reply["leftOut"], "path"), ["Gone.md", "Hidden.md"]);
    assert_eq!(reply["leftOut"][0]["reason"], reply["leftOut"][1]["reason"]);
    assert_eq!(desk.world.text("Hidden.md"), "h\n");
    assert!(desk.world.has("Doomed.md"));
}

#[test]
fn the_agents_own_file_outside_its_share_is_left_out_and_stays() {
    let desk = Desk::trusting(&[("Work/Plan.md", "one\n"), ("Taken.md", "SECRET")]);
    desk.limit(json!({"see": ["/Work/"]}));
    let ended = desk.work("echo agent | tee Taken.md Free.md").well();
    ended
        .saying("Left out: Taken.md")
        .saying("Left out: Free.md");
    assert_eq!(desk.work("cat Taken.md Free.md").printed, "agent\nagent");
    assert_eq!(desk.world.text("Taken.md"), "SECRET");
}

#[test]
fn a_dot_folder_leaves_also_for_a_note_that_had_left_the_copy_before_it_was_hidden() {
    let desk = Desk::trusting(&[("A.md", "secret words\n"), ("B.md", "other\n")]);
    desk.work("mkdir .git; cp A.md .git/kept; rm A.md").well();
    assert_eq!(desk.work("cat .git/kept").printed, "secret words");
    desk.world.put("A.md", "secret words #private\n");
    assert_eq!(desk.work("ls -A").printed, "B.md");
}

#[test]
fn a_copy_of_a_note_that_has_become_private_is_not_published() {
    for script in ["mv A.md Old.md; echo fresh > A.md", "cp A.md Old.md"] {
        let desk = Desk::trusting(&[("A.md", "secret words\n"), ("B.md", "other\n")]);
        let mut shift = desk.begin();
        shift.sh(script);
        desk.world.put("A.md", "secret words #private\n");
        shift.end().well().saying("Left out: Old.md");
        assert_eq!(desk.work("ls -A").printed, "B.md", "{script}");
        assert!(!desk.world.has("Old.md"));
    }
}

#[test]
fn a_backup_leaves_the_copy_with_its_hidden_note() {
    let desk = Desk::asking(&[("A.md", "first\nsecret\nthird\n"), ("B.md", "b\n")]);
    let (shift, request) = desk.hand_in("sed -i.bak s/first/1/ A.md; sed -i.bak s/third/3/ A.md");
    desk.answer(&request, "deny");
    shift.end();
    desk.world.put("A.md", "first\nsecret\nthird\n#private\n");
    for _ in 0..2 {
        assert_eq!(desk.work("ls").well().printed, "B.md");
    }
}

#[test]
fn the_advice_for_a_large_share_only_narrows_it() {
    let desk = Desk::trusting(&[
        ("Own/Plan.md", "a"),
        ("Own/Films/a.mp4", ""),
        ("Diary.md", "b"),
    ]);
    desk.limit(json!({"see": ["/Own/"]}));
    let film = desk.world.vault().join("Own/Films/a.mp4");
    fs::File::create(film).unwrap().set_len(5 << 30).unwrap();
    let refusal = desk.work("ls").saying("\"Own/Films/a.mp4\"").said;
    let command = refusal.split('`').nth(1).unwrap();
    let command = command.replace("PART", "Own/Films/a.mp4").replace('\'', "");
    desk.run(&Vec::from_iter(command.split(' ').skip(1))).well();
    assert_eq!(desk.work("find . -type f").well().printed, "./Own/Plan.md");
}
