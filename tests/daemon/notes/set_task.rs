//! `set_task`.

use super::tasks::PLUGIN;
use super::{act, trusting_at_noon, undo};
use crate::support::{Refused, Reply, Value, World, column, json, with};

pub fn set(world: &World, find: &str, fields: Value) -> Reply {
    act(
        world,
        with(&json!({"action": "set_task", "find": find}), fields),
    )
}

pub fn finish(world: &World, find: &str) -> Reply {
    set(world, find, json!({"done": true}))
}

#[test]
fn a_chore_goes_on_after_it_is_ticked() {
    let world = trusting_at_noon();
    let before = "# Home\r\n- [ ] Water the plants 🔁 every week 📅 2031-02-03 ^w\r\n- [ ] milk";
    world.put("home.md", before);
    let reply = finish(&world, "WATER").unwrap();
    let done = format!(
        "- [x] Water the plants 🔁 every week 📅 2031-02-03 ✅ {} ^w\r\n- [ ] milk",
        world.today()
    );
    assert_eq!(
        world.text("home.md"),
        format!("# Home\r\n- [ ] Water the plants 🔁 every week 📅 2031-02-10\r\n{done}")
    );
    assert_eq!(
        [&reply["path"], &reply["revision"]],
        ["home.md", &world.revision("home.md")]
    );

    let postponed = set(&world, "water", json!({"due": "2031-02-12"})).unwrap();
    assert_eq!(
        world.text("home.md"),
        format!("# Home\r\n- [ ] Water the plants 🔁 every week 📅 2031-02-12\r\n{done}")
    );
    undo(&world, &postponed);
    undo(&world, &reply);
    assert_eq!(world.text("home.md"), before);
}

#[test]
fn the_plugins_notation_holds_and_a_task_reopens() {
    let world = trusting_at_noon();
    world.put(PLUGIN, r#"{"taskFormat": "dataview"}"#);
    world.put("a.md", "- [ ] don’t forget\n");
    set(&world, "don't", json!({"done": true, "due": "2031-02-03"})).unwrap();
    assert_eq!(
        world.text("a.md"),
        format!(
            "- [x] don’t forget  [due:: 2031-02-03]  [completion:: {}]\n",
            world.today()
        )
    );
    set(&world, "forget", json!({"done": false, "due": "none"})).unwrap();
    assert_eq!(world.text("a.md"), "- [ ] don’t forget\n");
    assert!(set(&world, "forget", json!({"done": false})).unwrap()["warnings"].is_array());
}

#[test]
fn one_task_must_be_named() {
    let world = World::trusting();
    world.put(
        "a.md",
        "- [ ] buy milk\n- [ ] buy milk powder\n- [x] buy eggs\n```\n- [ ] buy code\n```\n",
    );
    world.put(
        "d/b.md",
        "- [ ] buy tea\n- [ ] \n- [ ] mop 🔁 every blue moon\n",
    );
    let before = world.snapshot();
    let refusal = |find| finish(&world, find).refused("InvalidRequest");
    assert!(
        ["\"buy milk powder\" in \"a.md\"", "d/b.md"]
            .iter()
            .all(|part| refusal("buy").contains(part))
    );
    assert!(refusal("eggs").contains("Closed already"));
    assert!(refusal("buy the tea").contains("\"buy tea\""));
    assert!(refusal("code").contains("no task") && !refusal("code").contains("\"\""));
    assert!(refusal("mop").contains("every blue moon"));
    assert!(refusal(" ").contains("find"));
    assert!(
        set(&world, "tea", json!({}))
            .refused("InvalidRequest")
            .contains("due")
    );
    set(&world, "tea", json!({"due": "soon"})).refused("InvalidRequest");
    set(&world, "tea", json!({"done": true, "path": "gone.md"})).refused("NotFound");
    assert_eq!(world.snapshot(), before);

    finish(&world, "- [ ] buy milk").unwrap();
    assert!(
        world
            .text("a.md")
            .starts_with("- [x] buy milk\n- [ ] buy milk powder\n")
    );
    assert_eq!(
        set(&world, "buy", json!({"done": true, "path": "d"})).unwrap()["path"],
        "d/b.md"
    );
    assert_eq!(
        set(&world, "buy", json!({"done": true, "path": "a"})).unwrap()["path"],
        "a.md"
    );
}

#[test]
fn hidden_and_protected_tasks_stay_out_of_reach() {
    let world = World::trusting();
    world.put(".obsidian-agentignore", "secret/");
    world.put(".obsidian-agentprotected", "kept.md");
    world.put("secret/a.md", "- [ ] call the lawyer");
    world.put("kept.md", "- [ ] sign");
    world.put("a.md", "- [ ] call mum\n- [ ] write to mum");
    assert!(
        !finish(&world, "call the law")
            .refused("InvalidRequest")
            .contains("lawyer")
    );
    finish(&world, "sign").refused("Forbidden");

    world.configure(json!({"obsidianAskForReads": true}));
    assert!(
        !finish(&world, "mum")
            .refused("InvalidRequest")
            .contains("a.md")
    );
    assert_eq!(finish(&world, "call").unwrap()["path"], "a.md");
    world.configure(json!({"obsidianDisabledActions": ["edit"]}));
    finish(&world, "write").refused("Forbidden");
}

#[test]
fn it_asks_as_a_note_edit_and_a_batch_sees_its_own_changes() {
    let world = World::new(json!({}));
    world.put("a.md", "- [ ] one\n- [ ] two\n");
    let finish = |find| json!({"action": "set_task", "find": find, "done": true});
    let new_note = json!({"action": "write", "path": "b.md", "content": "- [ ] three"});
    let batch = json!({
        "action": "batch",
        "actions": [finish("one"), finish("two"), new_note, finish("three")]
    });
    let assistant = world.connect();
    let user = world.connect();
    let request = assistant.ask(&batch);
    assert_eq!(request["effects"], json!(["note_edit"]));
    user.answer(&request, "once").unwrap();
    assistant.act(batch).unwrap();
    assert_eq!(
        [world.text("a.md"), world.text("b.md")],
        ["- [x] one\n- [x] two\n", "- [x] three"]
    );
}

#[test]
fn find_takes_whole_words_and_a_whole_text_beats_a_part() {
    let world = World::trusting();
    world.put(
        "a.md",
        "- [ ] popup appears\n- [ ] Oat milk\n- [ ] 买牛奶和面包\n- [ ] learn C#\n",
    );
    world.put("b.md", "\u{feff}- [ ] 🥛 **Milk** #shop ⏫ ^m\r\n");
    for absent in ["pears", "pop", "learn C++"] {
        finish(&world, absent).refused("InvalidRequest");
    }
    let reply = finish(&world, "milk").unwrap();
    let listed = act(&world, json!({"action": "tasks", "done": true})).unwrap();
    assert_eq!(json!([reply["task"]]), listed["tasks"]);
    assert_eq!(reply["task"]["path"], "b.md");
    assert!(
        finish(&world, "milk")
            .refused("InvalidRequest")
            .contains("Open: \"Oat milk\"")
    );
    assert_eq!(
        finish(&world, "牛奶").unwrap()["task"]["text"],
        "买牛奶和面包"
    );
}

#[test]
fn a_templates_tasks_count_only_where_it_is_named() {
    let world = World::trusting();
    world.put(".obsidian/daily-notes.json", r#"{"template": "Day"}"#);
    world.put(".obsidian/templates.json", r#"{"folder": "Meta/Forms"}"#);
    world.put("Day.md", "- [ ] stretch\n");
    world.put("Meta/Forms/Trip.md", "- [ ] pack\n");
    world.put("Meta/a.md", "- [ ] pack the tent\n");
    let listed = |path| {
        column(
            &act(&world, json!({"action": "tasks", "path": path})).unwrap()["tasks"],
            "text",
        )
        .join(",")
    };
    assert_eq!(
        ["", "Meta", "Meta/Forms", "Day"].map(listed),
        ["pack the tent", "pack the tent", "pack", "stretch"]
    );
    finish(&world, "stretch").refused("InvalidRequest");
    assert_eq!(finish(&world, "pack").unwrap()["path"], "Meta/a.md");
    set(&world, "stretch", json!({"done": true, "path": "Day.md"})).unwrap();
    assert_eq!(world.text("Day.md"), "- [x] stretch\n");
}

#[test]
fn the_plugin_counts_while_it_is_on_and_a_chore_reopens_step_by_step() {
    let world = trusting_at_noon();
    world.put(
        ".obsidian/community-plugins.json",
        r#"["obsidian-tasks-plugin"]"#,
    );
    world.put("a.md", "- [ ] one\n- [ ] two\n");
    assert_eq!(
        finish(&world, "one").unwrap()["task"]["completed"],
        world.today().to_string()
    );
    world.put(".obsidian/community-plugins.json", "[]");
    world.put(PLUGIN, "{}");
    assert_eq!(finish(&world, "two").unwrap()["task"]["text"], "two");

    let chore = "- [ ] mop 🔁 every week 📅 2031-02-03\n";
    world.put("b.md", chore);
    for done in [true, true, false, false] {
        set(&world, "mop", json!({"done": done})).unwrap();
    }
    assert_eq!(world.text("b.md"), chore);
}

#[test]
fn late_in_a_long_batch_a_task_is_found_as_the_batch_has_left_it() {
    let world = World::trusting();
    let tick = |find: &str| json!({"action": "set_task", "find": find, "done": true});
    let mut actions = Vec::new();
    for number in 0..10 {
        world.put(&format!("{number}.md"), format!("- [ ] chore {number}\n"));
        actions.push(tick(&format!("chore {number}")));
    }
    let revision = world.put("old.md", "- [ ] **mend** the gate\n");
    actions.extend([
        json!({"action": "move", "path": "old.md", "destination": "new.md", "revision": revision}),
        json!({"action": "append", "path": "0.md", "content": "- [ ] 去买牛奶"}),
        tick("mend the"),
        tick("牛奶"),
    ]);
    world
        .connect()
        .act(json!({"action": "batch", "actions": actions}))
        .unwrap();
    assert_eq!(world.text("new.md"), "- [x] **mend** the gate\n");
    assert_eq!(world.text("0.md"), "- [x] chore 0\n- [x] 去买牛奶\n");
}
