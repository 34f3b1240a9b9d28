use super::{act, on, relink, undo};
use crate::support::{Refused, World, json};

#[test]
fn later_actions_see_earlier_ones() {
    let world = World::new(json!({}));
    world.put("N.md", "# H\n");
    world.put("ref.md", "[[N]]\n");
    world.put("gone.md", "[[N]]\n");
    let before = world.snapshot();
    let actions = json!([
        {"action": "write", "path": "new.md", "content": "[[N#H]] [[Twin]]"},
        {"action": "write", "path": "x/Twin.md", "content": ""},
        on(&world, "delete", "gone.md", json!({})),
        relink(&world, "N.md", "M.md"),
        on(&world, "edit", "ref.md", json!({"edits": [{"find": "[[M]]", "replace": "see [[M]]"}]})),
        {"action": "set_properties", "path": "M.md", "set": {"up": "[[new]]"}},
        {"action": "append", "path": "M.md", "heading": "H", "content": "more"},
        {"action": "move", "path": "M.md", "destination": "Twin.md", "updateLinks": true},
        {"action": "move", "path": "new.md", "destination": "newer.md", "updateLinks": true},
        {"action": "daily", "date": "2031-02-03", "content": "done"},
    ]);
    let call = json!({"action": "batch", "actions": actions});
    let reply = world
        .connect()
        .act_answered(call, &world.connect(), "once")
        .unwrap();

    let expected = [
        ("2031-02-03.md", "done"),
        ("Twin.md", "---\nup: \"[[newer]]\"\n---\n# H\nmore\n"),
        ("newer.md", "[[Twin#H]] [[x/Twin]]"),
        ("ref.md", "see [[Twin]]\n"),
        ("x/", ""),
        ("x/Twin.md", ""),
    ];
    assert_eq!(
        world.snapshot(),
        expected
            .map(|(path, text)| (path.to_owned(), text.to_owned()))
            .into()
    );
    assert_eq!(reply["results"][3]["referrers"], 2);
    undo(&world, &reply);
    assert_eq!(world.snapshot(), before);
}

#[test]
fn two_notes_swap_names_and_keep_their_links() {
    let world = World::trusting();
    world.put("a.md", "first [[b]]");
    world.put("b.md", "second [[a]]");
    world.put("ref.md", "[[a]] [t](b.md)");
    let last =
        json!({"action": "move", "path": "t.md", "destination": "b.md", "updateLinks": true});
    let actions = [
        relink(&world, "a.md", "t.md"),
        relink(&world, "b.md", "a.md"),
        last,
    ];
    act(&world, json!({"action": "batch", "actions": actions})).unwrap();
    assert_eq!(
        ["a.md", "b.md", "ref.md"].map(|path| world.text(path)),
        ["second [[b]]", "first [[a]]", "[[b]] [t](a.md)"]
    );
}

#[test]
fn one_failing_action_stops_them_all() {
    let world = World::trusting();
    world.put("N.md", "");
    world.put("ref.md", "[[N]]");
    let before = world.snapshot();
    let last = json!({"action": "append", "path": "ref.md", "heading": "None", "content": "x"});
    let call = json!({"action": "batch", "actions": [relink(&world, "N.md", "M.md"), last]});
    assert!(
        act(&world, call)
            .refused("InvalidRequest")
            .contains("actions[1]")
    );
    assert_eq!(world.snapshot(), before);
}
