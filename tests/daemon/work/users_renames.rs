//! The user renames notes and folders while the agent works.

use super::*;

const NOTES: [(&str, &str); 4] = [
    ("Projects/Plan.md", "the plan\n"),
    ("Projects/Deep/Detail.md", "a detail\n"),
    ("Idea.md", "an idea\n"),
    ("List.md", "See [[Idea]].\nend\n"),
];

fn rename(desk: &Desk, from: &str, to: &str) {
    let vault = desk.world.vault();
    fs::rename(vault.join(from), vault.join(to)).unwrap();
}

/// The work is handed in at once, or is denied and then handed in from the next start.
fn in_both_ways(script: &str, meanwhile: impl Fn(&Desk), check: impl Fn(&Desk)) {
    for is_denied_first in [false, true] {
        let desk = Desk::asking(&NOTES);
        let mut shift = desk.begin();
        shift.sh(script);
        meanwhile(&desk);
        let mut request = desk.request_at_end_of(&mut shift);
        if is_denied_first {
            desk.answer(&request, "deny");
            shift.end();
            (shift, request) = desk.hand_in("true");
        }
        desk.answer(&request, "once");
        let ended = shift.end().well();
        assert!(desk.copy_folder().is_none(), "{ended:?}");
        check(&desk);
    }
}

#[test]
fn what_the_agent_puts_into_a_folder_goes_along_with_it() {
    let script =
        "mkdir Projects/Later Projects/Empty; echo '[[Projects/Plan]]' > Projects/Later/New.md
        mv Idea.md Projects/Deep/; mv Projects/Plan.md Projects/Aim.md
        sed -i s/Plan/Aim/ Projects/Later/New.md";
    let meanwhile = |desk: &Desk| rename(desk, "Projects", "Work");
    in_both_ways(script, meanwhile, |desk| {
        assert!(!desk.world.has("Projects") && desk.world.has("Work/Empty"));
        assert_eq!(desk.world.text("Work/Later/New.md"), "[[Work/Aim]]\n");
        assert_eq!(desk.world.text("Work/Deep/Idea.md"), "an idea\n");
        assert_eq!(desk.world.text("Work/Aim.md"), "the plan\n");
    });
}

#[test]
fn the_agents_new_links_and_queries_get_the_new_names() {
    let script = r#"echo '[[Idea|that]] [d](Projects/Deep/Detail.md)' > New.md
        printf '```dataview\nLIST FROM "Projects"\n```\n' >> New.md
        echo 'And [[Idea]] again.' >> List.md"#;
    let meanwhile = |desk: &Desk| {
        rename(desk, "Projects", "Work");
        rename(desk, "Idea.md", "Thought.md");
        desk.world.put("List.md", "See [[Thought]].\nend\n");
    };
    in_both_ways(script, meanwhile, |desk| {
        assert_eq!(
            desk.world.text("New.md"),
            "[[Thought|that]] [d](Work/Deep/Detail.md)\n```dataview\nLIST FROM \"Work\"\n```\n"
        );
        assert_eq!(
            desk.world.text("List.md"),
            "See [[Thought]].\nend\nAnd [[Thought]] again.\n"
        );
    });
}

#[test]
fn a_link_that_has_followed_a_rename_is_no_overlap() {
    let meanwhile = |desk: &Desk| {
        rename(desk, "Idea.md", "Thought.md");
        desk.world.put("List.md", "See [[Thought]].\nend\n");
    };
    in_both_ways("sed -i s/See/Read/ List.md", meanwhile, |desk| {
        assert_eq!(desk.world.text("List.md"), "Read [[Thought]].\nend\n");
    });

    let desk = Desk::trusting(&NOTES);
    desk.work("mv Idea.md Own.md; jarvis-vault submit; sed -i s/See/Read/ List.md")
        .well();
    assert_eq!(desk.world.text("List.md"), "Read [[Own]].\nend\n");
}

#[test]
fn a_link_that_the_user_has_pointed_at_another_note_is_an_edit() {
    for script in [
        "s/Idea/Plan/",
        "s/See/Read/",
        "s/See .*/Nothing./; $a [[Idea]] is mine",
    ] {
        let desk = Desk::trusting(&NOTES);
        let mut shift = desk.begin();
        shift.sh(&format!("sed -i '{script}' List.md"));
        desk.world.put("List.md", "See [[Detail]].\nend\n");
        shift.end().well().saying("Left out: List.md");
        assert_eq!(desk.world.text("List.md"), "See [[Detail]].\nend\n");
    }
}

#[test]
fn a_new_file_stays_behind_where_the_renamed_folder_has_no_room_for_it() {
    let desk = Desk::asking(&NOTES);
    let (shift, request) =
        desk.hand_in("echo new > Projects/Deep/x; echo more >> Projects/Plan.md");
    desk.answer(&request, "deny");
    shift.end();
    fs::create_dir(desk.world.vault().join("Projects/Deep/x")).unwrap();
    rename(&desk, "Projects/Plan.md", "Projects/Deep/x/Plan.md");
    rename(&desk, "Projects", "Work");
    let found = desk.begin().sh("cat Projects/Deep/x Work/Deep/x/Plan.md");
    assert_eq!(found, "new\nthe plan\nmore");
}

#[test]
fn an_edit_follows_its_note_to_a_name_that_another_had() {
    let desk = Desk::trusting(&[("a.md", "first\n"), ("b.md", "second\n")]);
    let mut shift = desk.begin();
    shift.sh("echo agent >> a.md");
    rename(&desk, "a.md", "t.md");
    rename(&desk, "b.md", "a.md");
    rename(&desk, "t.md", "b.md");
    shift.end().well();
    assert_eq!(desk.world.text("a.md"), "second\n");
    assert_eq!(desk.world.text("b.md"), "first\nagent\n");
}

#[test]
fn an_edit_never_lands_in_the_note_that_took_the_name_of_a_deleted_one() {
    let desk = Desk::trusting(&[("Plan.md", "top\nold\n"), ("Draft.md", "top\nnew\n")]);
    let mut shift = desk.begin();
    shift.sh("sed -i '1i agent' Plan.md");
    rename(&desk, "Draft.md", "Plan.md");
    shift.end().well().saying("Left out: Plan.md");
    let ended = desk.work("head -n 1 Plan.md").well();
    assert_eq!(ended.saying("Left out: Plan.md").printed, "agent");
    assert_eq!(desk.world.text("Plan.md"), "top\nnew\n");
}

#[test]
fn a_note_that_was_handed_in_is_followed_too() {
    let desk = Desk::trusting(&NOTES);
    let mut shift = desk.begin();
    shift.sh("echo agent > New.md; jarvis-vault submit");
    rename(&desk, "New.md", "Named.md");
    fs::write(desk.world.vault().join("Named.md"), "user\nagent\n").unwrap();
    shift.sh("echo more >> New.md");
    shift.end().well();
    assert_eq!(desk.world.text("Named.md"), "user\nagent\nmore\n");
    assert!(!desk.world.has("New.md"));
}
