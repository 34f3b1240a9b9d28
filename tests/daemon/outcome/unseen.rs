//! Links are mended in notes that the assistant can't see or change, and it never learns of them.

use super::*;

const UNSEEN: [(&str, &str); 3] = [
    ("Archive/a.md", "[[@#Part]] #tag"),
    ("Home/b.md", "[[@#Part]] #tag"),
    ("Shared/c.md", "[[@#Part]] #tag"),
];
const NEVER_WRITTEN: [(&str, &str); 2] = [
    ("Secret.md", "[[@#Part]]"),
    ("Home/Locked.md", "[[@#Part]]"),
];

/// The assistant sees `Work` and `Shared`, and changes only `Work`.
fn vault() -> (World, Peer, Peer) {
    let world = World::new(json!({}));
    world.put(
        ".obsidian/app.json",
        r#"{"userIgnoreFilters": ["Archive/"]}"#,
    );
    world.put(".obsidian-agentignore", "Secret.md");
    world.put(".obsidian-agentprotected", "Locked.md");
    world.put("Work/Old.md", "# Part\n");
    put_all(&world, &UNSEEN, "Old");
    put_all(&world, &NEVER_WRITTEN, "Old");
    let peer = assistant(
        &world,
        json!({"see": ["/Work/", "/Shared/"], "change": ["/Work/"]}),
    );
    let user = world.connect();
    (world, peer, user)
}

#[track_caller]
fn assert_names_none(reply: &Value) {
    let text = reply.to_string();
    assert!(
        !["Archive", "Home", "Shared", "Secret", "will break"]
            .iter()
            .any(|word| text.contains(word)),
        "{text}"
    );
}

#[test]
fn a_move_mends_them_and_only_the_user_is_told() {
    let (world, peer, user) = vault();
    let before = world.snapshot();
    let call = moving(&world, "Work/Old.md", "Work/New.md");
    let request = peer.ask(&call);
    assert_eq!(request["effects"], json!(["vault_change"]));
    assert_eq!(
        column(&request["files"], "path"),
        ["Work/Old.md", "Archive/a.md", "Home/b.md", "Shared/c.md"]
    );
    assert_eq!(
        warnings(&request).matches("1 link in 1 file").count(),
        2,
        "{request}"
    );
    user.answer(&request, "once").unwrap();
    let reply = peer.act(call).unwrap();
    assert_all(&world, &UNSEEN, "New");
    assert_all(&world, &NEVER_WRITTEN, "Old");
    assert_eq!([&reply["updated"], &reply["referrers"]], [0, 0]);
    assert_names_none(&reply);

    let changes = json!({"action": "changes", "run": reply["run"]});
    assert_eq!(
        column(&peer.act(changes.clone()).unwrap()["files"], "path"),
        ["Work/Old.md"]
    );
    assert_eq!(
        user.control(changes).unwrap()["files"]
            .as_array()
            .unwrap()
            .len(),
        4
    );
    let undone = allowed(
        &peer,
        &user,
        &json!({"action": "undo", "run": reply["run"]}),
    )
    .unwrap();
    assert_names_none(&undone);
    assert_eq!(world.snapshot(), before);
}

#[test]
fn a_link_that_a_hidden_note_gains_after_one_move_follows_the_next() {
    let (world, peer, user) = vault();
    allowed(&peer, &user, &moving(&world, "Work/Old.md", "Work/New.md")).unwrap();
    world.put("Work/Other.md", "");
    world.put("Archive/a.md", "[[Other]]");
    allowed(
        &peer,
        &user,
        &moving(&world, "Work/Other.md", "Work/Later.md"),
    )
    .unwrap();
    assert_eq!(world.snapshot()["Archive/a.md"], "[[Later]]");
}

#[test]
fn nothing_but_link_targets_is_written_in_them() {
    let (world, peer, user) = vault();
    let base = world.put(
        "Archive/all.base",
        "filters: file.inFolder(\"Work/Sub\") && file.hasTag(\"tag\")\n",
    );
    world.put("Work/Sub/d.md", "#tag");
    for call in [
        moving(&world, "Work/Sub", "Work/Part"),
        json!({"action": "rename_tag", "tag": "tag", "to": "new"}),
    ] {
        let request = peer.ask(&call);
        assert!(warnings(&request).contains("Archive/all.base"), "{request}");
        user.answer(&request, "once").unwrap();
        assert!(!peer.act(call).unwrap().to_string().contains("Archive"));
    }
    assert_all(&world, &UNSEEN, "Old");
    assert_eq!(world.revision("Archive/all.base"), base);

    assert_names_none(
        &allowed(
            &peer,
            &user,
            &replacing(&world, "Work/Old.md", "Part", "Piece"),
        )
        .unwrap(),
    );
    assert_eq!(world.text("Archive/a.md"), "[[Old#Piece]] #tag");
}

#[test]
fn they_count_in_no_limit_and_cause_no_conflict() {
    let (world, peer, user) = vault();
    for number in 0..60 {
        world.put(&format!("Archive/{number}.md"), "[[Old]]");
    }
    let call = moving(&world, "Work/Old.md", "Work/New.md");
    let request = peer.ask(&call);
    assert_eq!(request["effects"], json!(["vault_change"]));
    world.put("Archive/0.md", "typed [[Old]]");
    user.answer(&request, "once").unwrap();
    let reply = peer.act(call).unwrap();
    assert_eq!(world.text("Archive/0.md"), "typed [[New]]");

    world.put("Archive/0.md", "typed [[New|again]] and [[New]]");
    assert_names_none(
        &allowed(
            &peer,
            &user,
            &json!({"action": "undo", "run": reply["run"]}),
        )
        .unwrap(),
    );
    assert_eq!(
        ["Archive/0.md", "Archive/1.md"].map(|path| world.text(path)),
        ["typed [[Old|again]] and [[Old]]", "[[Old]]"]
    );
}

#[test]
fn undoing_one_of_two_moves_takes_back_only_its_mends() {
    let (world, peer, user) = vault();
    world.put("Work/One.md", "");
    world.put("Archive/both.md", "[[Old]] [[One]]");
    let actions = [
        moving(&world, "Work/Old.md", "Work/New.md"),
        moving(&world, "Work/One.md", "Work/Two.md"),
    ];
    let reply = allowed(
        &peer,
        &user,
        &json!({"action": "batch", "actions": actions}),
    )
    .unwrap();
    allowed(
        &peer,
        &user,
        &json!({"action": "undo", "run": reply["run"], "paths": ["Work/Two.md"]}),
    )
    .unwrap();
    assert_eq!(world.text("Archive/both.md"), "[[New]] [[One]]");
    assert_all(&world, &UNSEEN, "New");
    allowed(
        &peer,
        &user,
        &json!({"action": "undo", "run": reply["run"]}),
    )
    .unwrap();
    assert_eq!(world.text("Archive/both.md"), "[[Old]] [[One]]");
}

#[test]
fn the_request_to_delete_a_picture_says_that_an_excluded_note_shows_it() {
    let (world, peer, user) = vault();
    world.put("Work/x.png", b"\x89PNG");
    world.put("Archive/scan.md", "![[x.png]]");
    let call = on(&world, "delete", "Work/x.png", json!({}));
    let request = peer.ask(&call);
    assert!(
        warnings(&request).starts_with("1 link in 1 file")
            && warnings(&request).contains("scan.md"),
        "{request}"
    );
    user.answer(&request, "once").unwrap();
    assert_names_none(&peer.act(call).unwrap());
}

#[test]
fn links_into_an_excluded_folder_still_lead_there() {
    let (world, _, user) = vault();
    world.put("Archive/x.png", b"\x89PNG");
    world.put("Archive/Plan.md", "");
    world.put("Archive/d.md", "[[Plan]]");
    world.put(
        "Work/e.md",
        "![](../Archive/x.png) ![](../Archive/absent.png)",
    );
    user.control(moving(&world, "Work/e.md", "Work/Deep/e.md"))
        .unwrap();
    assert_eq!(
        world.text("Work/Deep/e.md"),
        "![](../../Archive/x.png) ![](../../Archive/absent.png)"
    );
    assert_names_none(
        &user
            .control(json!({"action": "write", "path": "Plan.md", "content": ""}))
            .unwrap(),
    );
    assert_eq!(world.text("Archive/d.md"), "[[Archive/Plan]]");
}
