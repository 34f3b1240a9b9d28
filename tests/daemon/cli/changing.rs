//! The user's own changes, and taking them back.

use super::Shell;

#[test]
fn each_way_to_change_a_note() {
    let shell = Shell::with(&[]);
    shell.ok("write Shed.md '# Plan\n\nPine.\n\n# Log\n'");
    shell.ok("append Shed --heading Plan '- [ ] roof'");
    shell.ok("edit Shed --find Pine --replace Oak");
    assert!(
        shell
            .run("edit Shed --heading Log", b"\xef\xbb\xbfBegun.\n")
            .status
            .success()
    );
    shell.ok("properties Shed --set cost=120 --set status=open");
    shell.ok("properties Shed --remove status");
    let note = shell.file("Shed.md");
    assert!(
        note.starts_with("---\ncost: 120\n---\n# Plan\n\nOak.\n"),
        "{note}"
    );
    assert!(
        note.contains("- [ ] roof\n\n# Log\n") && note.ends_with("\nBegun.\n"),
        "{note}"
    );

    shell.ok("daily --date 2031-02-03 'Sawed.'");
    assert_eq!(shell.ok("daily --date 2031-02-03"), "2031-02-03.md\n");
    assert_eq!(shell.file("2031-02-03.md").trim(), "Sawed.");
}

#[test]
fn tags_and_headings_are_renamed() {
    let shell = Shell::with(&[
        ("Shed.md", "# Plan\n#todo"),
        ("a.md", "[[Shed#Plan]] #todo/x"),
    ]);
    assert_eq!(
        shell.ok("rename-tag todo next"),
        "Renamed the tag in 2 notes\n"
    );
    assert!(
        shell
            .ok("rename-heading Shed Plan Draft")
            .ends_with("updated the links in 1 note\n")
    );
    assert_eq!(
        [shell.file("Shed.md"), shell.file("a.md")],
        ["# Draft\n#next", "[[Shed#Draft]] #next/x"]
    );
    shell.fails("rename-tag next 2031", 2);
}

#[test]
fn write_keeps_bytes_and_limits() {
    let shell = Shell::with(&[]);
    for bytes in [&b"\xef\xbb\xbfa\r\n"[..], b"", b"\xff\x00\xfe"] {
        assert!(shell.run("write a.bin", bytes).status.success());
        assert_eq!(std::fs::read(shell.vault().join("a.bin")).unwrap(), bytes);
    }
    assert_eq!(
        shell
            .run("write b.md", &vec![b'x'; (2 << 20) + 1])
            .status
            .code(),
        Some(2)
    );
    shell.fails("write b.md --revison", 2);
    assert!(!shell.vault().join("b.md").exists());
}

#[test]
fn a_stated_revision_is_checked() {
    let shell = Shell::with(&[("a.md", "one")]);
    let revision = shell.json("cat a.md")["revision"]
        .as_str()
        .unwrap()
        .to_owned();
    shell.ok(&format!("write a.md two --revision {revision}"));
    for line in [
        "write a.md three",
        "rm a.md",
        "mv a.md b.md",
        "edit a.md --find two --replace x",
    ] {
        shell.fails(&format!("{line} --revision {revision}"), 4);
    }
    assert_eq!(shell.file("a.md"), "two");
}

#[test]
fn edit_opens_the_editor_and_keeps_what_it_could_not_save() {
    let shell = Shell::with(&[("a.md", "old\r\n")]);
    let edit = |editor: &str| {
        shell
            .command("edit a")
            .env("EDITOR", editor)
            .output()
            .unwrap()
    };
    assert!(edit("sed -i s/old/new/").status.success());
    assert_eq!(shell.file("a.md"), "new\r\n");
    assert_eq!(edit("false").status.code(), Some(1));

    let raced = edit(&format!(
        "echo theirs > '{}'; sed -i s/new/mine/",
        shell.vault().join("a.md").display()
    ));
    assert_eq!(
        (raced.status.code(), shell.file("a.md").as_str()),
        (Some(4), "theirs\n")
    );
    let told = String::from_utf8(raced.stderr).unwrap();
    let kept = told
        .lines()
        .find_map(|line| line.strip_prefix("Your edited text is kept in "))
        .unwrap();
    assert_eq!(std::fs::read_to_string(kept).unwrap(), "mine\r\n");
}

#[test]
fn moving_follows_mv_and_keeps_links_alive() {
    let shell = Shell::with(&[("Old.md", "o"), ("Index.md", "[[Old]]")]);
    assert_eq!(
        shell.ok("mv Old New"),
        "Moved Old.md to New.md, and updated the links in 1 note\n"
    );
    assert_eq!(shell.file("Index.md"), "[[New]]");
    shell.ok("mkdir Archive");
    shell.ok("mv New.md Archive");
    shell.ok("mv Archive Attic");
    shell.ok("mv Attic/New.md Last.md --keep-links");
    assert_eq!(
        (
            shell.file("Last.md").as_str(),
            shell.file("Index.md").as_str()
        ),
        ("o", "[[New]]")
    );
    shell.fails("mv Last.md Index.md", 4);
}

#[test]
fn what_is_removed_can_be_restored() {
    let shell = Shell::with(&[("a.md", "a"), ("b.md", "b"), ("Full/c.md", "c")]);
    shell.fails("rm a.md Full", 4);
    shell.ok("rm a b");
    assert_eq!(
        (shell.ok("ls").as_str(), shell.ok("trash").lines().count()),
        ("Full/\n", 2)
    );
    shell.ok("restore a");
    let id = shell.json("trash")["entries"][0]["trashId"]
        .as_str()
        .unwrap()
        .to_owned();
    shell.fails(&format!("restore {id} a.md"), 4);
    shell.ok(&format!("restore {id} d.md"));
    assert_eq!(shell.file("a.md") + &shell.file("d.md"), "ab");
}

#[test]
fn a_batch_is_all_or_nothing() {
    let shell = Shell::with(&[("a.md", "a")]);
    let first = r#"{"action": "write", "path": "a.md", "content": "A"}"#;
    let failing = format!(r#"[{first}, {{"action": "delete", "path": "gone.md"}}]"#);
    assert_eq!(
        shell.run("batch", failing.as_bytes()).status.code(),
        Some(3)
    );
    assert_eq!(shell.file("a.md"), "a");

    let saved = format!(
        "\u{feff}[{first},\r\n{{\"action\": \"move\", \"path\": \"a.md\", \"destination\": \
         \"b.md\"}}]\r\n"
    );
    std::fs::write(shell.scratch("changes.json"), saved).unwrap();
    shell.ok("batch changes.json");
    assert_eq!(shell.file("b.md"), "A");
}

#[test]
fn undo_walks_back_and_can_be_redone() {
    let shell = Shell::with(&[("a.md", "one\n")]);
    shell.ok("write a.md 'two\n'");
    shell.ok("write a.md 'three\n'");
    assert!(shell.ok("diff").contains("\n-two\n+three\n"));
    shell.ok("keep");
    assert_eq!(shell.json("runs")["runs"][0]["kept"], true);

    shell.ok("undo");
    let undo = shell.json("undo")["run"].as_str().unwrap().to_owned();
    assert_eq!(shell.file("a.md"), "one\n");
    assert!(shell.fails("undo", 3).contains("nothing to undo"));
    shell.ok(&format!("undo {}", &undo[..8]));
    assert_eq!(shell.file("a.md"), "two\n");
}

#[test]
fn undo_says_what_it_left_alone() {
    let shell = Shell::with(&[("a.md", "one\n")]);
    shell.ok("write a.md 'two\n'");
    std::fs::write(shell.vault().join("a.md"), "mine\n").unwrap();
    let undone = shell.run("undo", b"");
    assert_eq!(
        (undone.status.code(), shell.file("a.md").as_str()),
        (Some(4), "mine\n")
    );
    assert!(String::from_utf8_lossy(&undone.stdout).contains("left alone  a.md"));
}

#[test]
fn the_log_ends_with_the_newest_call() {
    let shell = Shell::with(&[]);
    shell.ok("mkdir Shed");
    shell.fails(r#"call '{"action": "read", "path": "gone.md"}'"#, 3);
    let log = shell.ok("log -n 2");
    let [older, newer] = log.lines().collect::<Vec<_>>()[..] else {
        panic!("{log}")
    };
    assert!(
        older.contains("mkdir Shed")
            && newer.contains("NotFound")
            && newer.contains("read gone.md"),
        "{log}"
    );
    assert!(shell.ok("log --since 1h").contains("mkdir Shed"));
    assert_eq!(shell.ok("log --since 2999-01-01"), "");
}
