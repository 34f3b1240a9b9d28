//! Where a copy lies, how large it may be, and when it goes.

use std::fs::File;
use std::os::unix::fs::MetadataExt;

use super::*;

#[test]
fn the_copy_is_private_and_no_other_sandbox_gets_it() {
    let desk = Desk::asking(&[("Plan.md", "one\n")]);
    let _shift = desk.begin();
    let folder = desk.copy_folder().unwrap();
    assert_eq!(folder.metadata().unwrap().mode() & 0o777, 0o700);
    let note = folder.join("files/Plan.md");
    let note = note.to_str().unwrap();
    assert!(Path::new(note).exists());

    desk.control(json!({"action": "set_assistant", "name": "other", "see": []}));
    for command in ["sandbox", "work"] {
        let looking = desk.run(&[command, "--as", "other", "--", "cat", note]);
        assert_eq!(looking.code, Some(1), "{looking:?}");
        let sharing = desk.run(&[command, "--as", "other", "--read", note, "--", "true"]);
        assert_eq!(sharing.code, Some(5), "{sharing:?}");
    }
}

#[test]
fn one_agent_at_a_time_works_in_a_copy() {
    let desk = Desk::asking(&[("Plan.md", "one\n")]);
    let mut shift = desk.begin();
    assert_eq!(desk.work("rm Plan.md").saying("at work").code, Some(8));
    assert_eq!(
        desk.run(&["work", "--as", AGENT, "--discard"]).code,
        Some(8)
    );
    assert_eq!(shift.sh("cat Plan.md"), "one");
}

#[test]
fn the_copy_goes_with_its_assistant_however_deep_it_is() {
    let desk = Desk::asking(&[("Plan.md", "one\n")]);
    let mut shift = desk.begin();
    shift.sh("perl -e 'for (1..3000) { mkdir(\"d\") && chdir(\"d\") or die }'; chmod 0 d");
    shift.kill();
    assert!(desk.keeps("one"));
    desk.control(json!({"action": "remove_assistant", "name": AGENT}));
    assert_eq!(
        fs::read_dir(desk.world.state().join("work"))
            .unwrap()
            .count(),
        0
    );
}

#[test]
fn a_share_that_is_too_large_is_refused_with_the_way_to_narrow_it() {
    let desk = Desk::asking(&[("Notes/Plan.md", "one\n"), ("Films/Long.mp4", "")]);
    let film = File::create(desk.world.vault().join("Films/Long.mp4")).unwrap();
    film.set_len(5 << 30).unwrap();
    let ended = desk.work("ls").saying("4 GiB").saying("\"Films/Long.mp4\"");
    assert_eq!(
        ended
            .saying("assistant set coder --see '*' --see '!/PART'")
            .code,
        Some(2)
    );
    assert!(desk.copy_folder().is_none());

    desk.run(&["assistant", "set", AGENT, "--see", "*", "--see", "!/Films/"])
        .well();
    assert_eq!(desk.work("ls").well().printed, "Notes");
}

#[test]
fn a_large_attachment_is_copied_again_only_if_it_has_changed() {
    let desk = Desk::trusting(&[("Notes/Plan.md", "the note's words\n")]);
    desk.world.put("Files/Film.mp4", vec![0; 2 << 20]);
    let identity = "stat -c '%i %w' Files/Film.mp4; cat Notes/Plan.md";
    let first = desk.work(identity).well().printed;
    assert!(!desk.keeps("words") && !desk.keeps("Plan"));
    assert_eq!(desk.work(identity).well().printed, first);

    desk.world.put("Files/Film.mp4", vec![1; 3 << 20]);
    assert_eq!(
        desk.work("wc -c < Files/Film.mp4").well().printed,
        "3145728"
    );
    desk.work("mv Files/Film.mp4 Notes").well();
    assert!(desk.world.has("Notes/Film.mp4") && desk.world.has("Notes/Plan.md"));

    desk.world.put(".obsidian-agentignore", "*.mp4\n");
    assert_eq!(desk.work("ls Notes").well().printed, "Plan.md");
    assert!(desk.copy_folder().is_none());
}

#[test]
fn a_damaged_record_sets_the_files_aside_and_a_newer_one_is_left_alone() {
    let desk = Desk::trusting(&[("Plan.md", "one\n"), ("Other.md", "two\n")]);
    let mut shift = desk.begin();
    shift.sh("echo agent >> Plan.md; rm Other.md");
    shift.kill();
    let folder = desk.copy_folder().unwrap();
    let record = folder.join("record.json");
    let saved: Value = fs::read_to_string(&record).unwrap().parse().unwrap();
    assert_eq!(saved["version"], 1);

    fs::write(&record, r#"{"version": 2}"#).unwrap();
    desk.work("true").saying("newer");
    assert_eq!(fs::read_to_string(&record).unwrap(), r#"{"version": 2}"#);

    fs::write(&record, "{").unwrap();
    assert_eq!(
        desk.run(&["submit", "--as", AGENT]).saying("damaged").code,
        Some(1)
    );
    let ended = desk
        .work("cat Plan.md Other.md")
        .well()
        .saying("is kept in");
    assert_eq!(ended.printed, "one\ntwo");
    assert!(
        files_below(&folder.join("aside"))
            .values()
            .any(|text| text == "one\nagent\n")
    );
}
