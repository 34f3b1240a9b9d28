//! Kanban boards, the dates of Kanban and Reminder, and moving and dropping a task.

use super::set_task::{finish, set};
use super::tasks::{found, tasks};
use super::{act, trusting_at_noon, undo, warnings};
use crate::support::{Refused, World, column, json, with};

/// As the Kanban plugin saves a board.
fn board(lanes: [&str; 3], settings: &str) -> String {
    let [next, doing, done] = lanes;
    format!(
        "---\n\nkanban-plugin: board\n\n---\n\n## Next\n\n{next}\n\n## Doing (3)\n\n{doing}\n\n\
         ## Done\n\n**Complete**\n{done}\n\n***\n\n## Archive\n\n- [ ] stale @{{2020-01-01}}\n\
         - [x] shelved\n\n%% kanban:settings\n```\n{{\"kanban-plugin\":\"board\"{settings}}}\n\
         ```\n%%"
    )
}

#[test]
fn each_plugins_date_is_a_due_date() {
    let world = World::trusting();
    let cards = "- [ ] paint @{2031-02-03} @@{10:00}\n- [ ] sand @[[2031-02-01]]\n";
    world.put(
        "Board.md",
        board([cards, "- [ ] ask @[[Ann]] (@home)\n", ""], ""),
    );
    world.put(
        "list.md",
        "- [ ] call (@2031-02-02 20:40)\n# Later\n- [ ] plan ⏳ 2031-01-30\n\
         - [ ] late ⏳ 2031-01-01 📅 2031-03-01\n- [ ] code `@{2031-01-01}`\n\
         - [x] sent ✅ 2031-01-05\n- [x] paid [completion:: 2031-01-09]\n",
    );
    let due = json!({"due": "2031-02-03", "sort": "due"});
    assert_eq!(found(&world, due.clone()), "plan sand call paint");
    let reply = tasks(&world, due);
    assert_eq!(reply.get("warnings"), None);
    assert_eq!(reply["tasks"][0].get("due"), None);
    assert_eq!(reply["tasks"][0]["heading"], "Later");
    assert_eq!(reply["tasks"][2].get("heading"), None);
    assert_eq!(
        column(&tasks(&world, json!({"path": "Board"}))["tasks"], "heading"),
        ["Next", "Next", "Doing (3)", "Archive"]
    );
    assert_eq!(found(&world, json!({"completed": "2031-01-05"})), "sent");
    assert_eq!(found(&world, json!({"completed": "2031-01-06.."})), "paid");
    act(&world, json!({"action": "tasks", "completed": "soon"})).refused("InvalidRequest");
}

#[test]
fn a_date_changes_in_its_own_notation() {
    let world = trusting_at_noon();
    let cards = "- [ ] paint @{2031-02-03} @@{10:00}\n- [ ] sand @[[2031-02-01]]\n- [ ] oil ^a\n";
    world.put("Board.md", board([cards, "", ""], ""));
    world.put(
        "list.md",
        "- [ ] call (@2031-02-02 20:40) Ann\n- [ ] odd (@3.2.31)\n",
    );
    for find in ["paint", "sand", "oil", "call Ann"] {
        let reply = set(&world, find, json!({"due": "2031-04-05"})).unwrap();
        assert_eq!(reply["task"]["due"], "2031-04-05");
        assert_eq!(warnings(&reply), "");
    }
    let cards = "- [ ] paint @{2031-04-05} @@{10:00}\n- [ ] sand @[[2031-04-05]]\n\
                 - [ ] oil @{2031-04-05} ^a\n";
    assert_eq!(world.text("Board.md"), board([cards, "", ""], ""));
    set(&world, "odd", json!({"due": "today"})).refused("InvalidRequest");
    finish(&world, "call").unwrap();
    assert!(
        world
            .text("list.md")
            .starts_with("- [x] call (@2031-04-05 20:40) Ann\n")
    );
    set(&world, "paint", json!({"due": "none"})).unwrap();
    assert!(world.text("Board.md").contains("- [ ] paint\n"));
}

#[test]
fn a_boards_own_format_holds() {
    let world = World::trusting();
    world.put(".obsidian/daily-notes.json", r#"{"format": "DD.MM.YYYY"}"#);
    world.put("A.md", board(["- [ ] paint @{03.02.2031}\n", "", ""], ""));
    let own = r#","date-trigger":"~","date-format":"MMM Do, YY","link-date-to-daily-note":true"#;
    world.put(
        "B.md",
        board(["- [ ] sand ~{Feb 3rd, 31}\n- [ ] oil\n", "", ""], own),
    );
    assert_eq!(
        found(&world, json!({"due": "2031-02-03..2031-02-03"})),
        "paint sand"
    );
    for find in ["paint", "sand", "oil"] {
        set(&world, find, json!({"due": "2031-04-01"})).unwrap();
    }
    assert!(world.text("A.md").contains("paint @{01.04.2031}\n"));
    assert!(
        world
            .text("B.md")
            .contains("sand ~{Apr 1st, 31}\n- [ ] oil ~[[Apr 1st, 31]]\n")
    );
}

#[test]
fn a_card_is_ticked_by_the_lane_that_completes_it() {
    let world = World::trusting();
    let card = "paint @{2031-02-03}\n\tin green\n\t- [ ] buy it\n";
    let before = board(
        [&format!("- [ ] {card}- [ ] sand\n"), "- [ ] oil\n", ""],
        "",
    );
    world.put("Board.md", &before);

    let reply = set(&world, "paint", json!({"heading": "done"})).unwrap();
    let after = board(
        ["- [ ] sand\n", "- [ ] oil\n", &format!("- [x] {card}")],
        "",
    );
    assert_eq!(world.text("Board.md"), after);
    assert_eq!(reply["task"]["heading"], "Done");
    assert_eq!(reply["task"]["offset"], after.find("- [x] paint").unwrap());

    set(&world, "paint", json!({"heading": "Doing"})).unwrap();
    let after = board(
        ["- [ ] sand\n", &format!("- [ ] oil\n- [ ] {card}"), ""],
        "",
    );
    assert_eq!(world.text("Board.md"), after);
    let refusal = set(&world, "paint", json!({"heading": "Soon"})).refused("InvalidRequest");
    assert!(refusal.contains("\"Next\""));
    finish(&world, "stale").refused("InvalidRequest");
}

#[test]
fn a_task_moves_with_its_subtasks_and_nothing_else() {
    let world = World::trusting();
    for (before, after) in [
        (
            "# A\r\n- [ ] x\r\n  - [ ] y\r\n\r\n    more\r\n- [ ] z\r\n# B\r\n- [ ] w",
            "# A\r\n- [ ] z\r\n# B\r\n- [ ] w\r\n- [ ] x\r\n  - [ ] y\r\n\r\n    more",
        ),
        (
            "\u{feff}# B\n- [ ] x y\n## C\n- [ ] z\n\t- [ ] x\n\t\t- y\n\t- v",
            "\u{feff}# B\n- [ ] x y\n- [ ] x\n\t- y\n## C\n- [ ] z\n\t- v",
        ),
        (
            "> [!todo]\n> - [ ] x\n>   - y\n> - [ ] z\n\n# B\n",
            "> [!todo]\n> - [ ] z\n\n# B\n- [ ] x\n  - y\n",
        ),
        (
            "# B\n- [ ] w\n# A\n- [ ] x\nProse.\n",
            "# B\n- [ ] w\n- [ ] x\n# A\nProse.\n",
        ),
        ("# B\n- [ ] x\n- [ ] w\n", "# B\n- [ ] x\n- [ ] w\n"),
    ] {
        world.put("a.md", before);
        let reply = set(&world, "x", json!({"heading": "B"})).unwrap();
        assert_eq!(world.text("a.md"), after);
        assert_eq!(reply["task"]["heading"], "B");
        undo(&world, &reply);
        assert_eq!(world.text("a.md"), before);
    }
}

#[test]
fn a_finished_chore_moves_and_its_next_one_stays() {
    let world = trusting_at_noon();
    world.put(
        "a.md",
        "# Open\n- [ ] mop 🔁 every day 📅 2031-02-03\n# Done\n",
    );
    set(&world, "mop", json!({"done": true, "heading": "Done"})).unwrap();
    assert_eq!(
        world.text("a.md"),
        format!(
            "# Open\n- [ ] mop 🔁 every day 📅 2031-02-04\n# Done\n\
             - [x] mop 🔁 every day 📅 2031-02-03 ✅ {}\n",
            world.today()
        )
    );
}

#[test]
fn a_dropped_task_takes_only_its_own_lines() {
    let world = World::trusting();
    for (before, after) in [
        (
            "- [ ] w\n- [ ] x\n\t- [ ] y\n- [ ] z\n",
            "- [ ] w\n- [ ] z\n",
        ),
        ("- [ ] w\r\n- [x] x", "- [ ] w"),
        ("- [ ] x\n - [ ] sibling\n", " - [ ] sibling\n"),
        ("Text\n- [ ] x\n---\n", "Text\n\n---\n"),
    ] {
        world.put("a.md", before);
        let reply = set(&world, "x", json!({"drop": true})).unwrap();
        assert_eq!(world.text("a.md"), after);
        assert_eq!(reply.get("task"), None);
    }
    world.put("a.md", "- [ ] x\n");
    set(&world, "x", json!({"drop": true, "done": true})).refused("InvalidRequest");
    set(&world, "x", json!({"drop": false})).refused("InvalidRequest");
    set(
        &world,
        "x",
        json!({"done": true, "drop": false, "heading": ""}),
    )
    .unwrap();
    assert_eq!(world.text("a.md"), "- [x] x\n");
}

#[test]
fn the_request_says_what_happens_to_the_task() {
    let world = World::new(json!({}));
    let cards = "- [ ] paint @{2031-02-03}\n\tin green\n\t- [ ] buy it\n- [ ] sand\n";
    world.put("Board.md", board([cards, "", "- [x] oil\n"], ""));
    world.put(".obsidian/community-plugins.json", r#"["tasknotes"]"#);
    world.put("Rent.md", "---\ntags: [task]\nstatus: open\n---\n");
    let rule = "recurrence: FREQ=DAILY\nscheduled: 2031-02-03";
    world.put("Bins.md", format!("---\ntags: [task]\n{rule}\n---\n"));
    let call = |find, fields| with(&json!({"action": "set_task", "find": find}), fields);
    for (find, fields, summary) in [
        (
            "paint",
            json!({"heading": "Doing"}),
            "Move \"paint\" to Doing (3) in Board",
        ),
        (
            "sand",
            json!({"heading": "Done"}),
            "Move \"sand\" to Done in Board, and tick it",
        ),
        (
            "oil",
            json!({"heading": "Next"}),
            "Move \"oil\" to Next in Board, and reopen it",
        ),
        (
            "paint",
            json!({"drop": true}),
            "Remove the task \"paint\" and 2 lines below it from Board",
        ),
        ("rent", json!({"done": true}), "Finish the task Rent"),
        ("bins", json!({"done": true}), "Finish the task Bins"),
        (
            "rent",
            json!({"due": "2031-02-03"}),
            "Set due to \"2031-02-03\" in Rent",
        ),
    ] {
        let peer = world.connect();
        let request = peer.ask(&call(find, fields));
        assert_eq!(request["summary"], summary);
        world.connect().answer(&request, "deny").unwrap();
    }
    let stays = call("sand", json!({"heading": "Next", "waitMs": 0}));
    assert!(warnings(&act(&world, stays).unwrap()).contains("already"));
}

#[test]
fn overdue_is_a_day_and_a_refusal_names_the_range() {
    let world = trusting_at_noon();
    let today = world.today();
    let lines = format!("- [ ] late 📅 2020-01-01\n- [x] old 📅 2020-01-01\n- [ ] a 📅 {today}");
    world.put("a.md", lines);
    assert_eq!(found(&world, json!({"due": "overdue"})), "late");
    let call = json!({"action": "tasks", "completed": "this week"});
    assert!(
        act(&world, call)
            .refused("InvalidRequest")
            .contains("FROM..TO")
    );
}
