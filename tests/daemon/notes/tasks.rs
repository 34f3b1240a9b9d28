//! `tasks`: states, fields, filters and order.

use super::{act, trusting_at_noon};
use crate::support::{Refused, Value, World, column, json, with};

pub const PLUGIN: &str = ".obsidian/plugins/obsidian-tasks-plugin/data.json";

pub fn tasks(world: &World, fields: Value) -> Value {
    act(world, with(&json!({"action": "tasks"}), fields)).unwrap()
}

/// The first word of each.
pub fn found(world: &World, fields: Value) -> String {
    let reply = tasks(world, fields);
    column(&reply["tasks"], "text")
        .iter()
        .filter_map(|text| text.split(' ').next())
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn the_box_gives_the_state() {
    let world = World::trusting();
    world.put(
        "a.md",
        "- [ ] wash\n- [/] paint\n- [-] sell\n- [X] call\n- [?] ask\n- [D] ship\n- [\"] quote\n",
    );
    assert_eq!(
        found(&world, json!({"done": false})),
        "wash paint ask ship quote"
    );
    assert_eq!(found(&world, json!({"done": true})), "call");
    let rows = &tasks(&world, json!({}))["tasks"];
    assert_eq!(
        column(rows, "state").join(" "),
        "todo in_progress cancelled done todo todo todo"
    );
    assert_eq!(column(rows, "status").concat(), " /-X?D\"");
    assert_eq!(rows[2]["done"], false);

    let own = [
        ("D", "DONE"),
        ("?", "CANCELLED"),
        ("-", "IN_PROGRESS"),
        ("\"", "NON_TASK"),
    ];
    let own = own.map(|(symbol, kind)| json!({"symbol": symbol, "name": "Own", "type": kind}));
    world.put(
        PLUGIN,
        json!({"statusSettings": {"customStatuses": own}}).to_string(),
    );
    assert_eq!(found(&world, json!({"done": false})), "wash paint sell");
    assert_eq!(found(&world, json!({"done": true})), "call ship");
    assert_eq!(found(&world, json!({})), "wash paint sell call ask ship");

    world.put(PLUGIN, "{");
    assert!(
        tasks(&world, json!({}))["warnings"][0]
            .as_str()
            .unwrap()
            .contains("data.json")
    );
}

#[test]
fn a_query_filters() {
    let world = World::trusting();
    world.put(
        "a.md",
        "- [ ] pay the RENT #home/flat\n- [ ] don’t rent a car #homework\n\
         - [x] buy milk #Home `#work`\n",
    );
    let cases = [
        ("rent", "pay don’t"),
        ("rent pay", "pay"),
        ("#home", "pay buy"),
        ("tag:#home milk", "buy"),
        ("#work", ""),
        ("rent -#home", "don’t"),
        ("\"rent a\" don't", "don’t"),
        ("car OR milk", "don’t buy"),
        ("rent AND NOT car OR \"buy milk\"", "pay buy"),
        ("\"done after\" OR pay", "pay"),
    ];
    for (query, expected) in cases {
        assert_eq!(found(&world, json!({"query": query})), expected, "{query}");
    }
    assert_eq!(found(&world, json!({"tag": "#home"})), "pay buy");
    assert_eq!(
        found(&world, json!({"tag": "home", "query": "rent OR car"})),
        "pay"
    );
    act(&world, json!({"action": "tasks", "tag": "a, b"})).refused("InvalidRequest");

    let foreign = "done after 2031-01-01; not done; done; #home due before tomorrow; due \
                   today; path includes Work; (a OR b) c; priority is high; has due date; \
                   sort by due; path:Work; due<2031-01-01; /re.t/; a | b; a OR";
    for query in foreign.split("; ") {
        let message =
            act(&world, json!({"action": "tasks", "query": query})).refused("InvalidRequest");
        assert!(message.contains("in quotes"), "{query}: {message}");
    }
}

#[test]
fn a_row_has_the_fields_of_its_line_and_the_notes_revision() {
    let world = World::trusting();
    let text =
        "b 🔼 🔁 every week 🛫 2031-02-01 [scheduled:: 2031-02-02] 📅 2031-02-03 ✅ 2031-02-04";
    let revision = world.put("a.md", format!("\u{feff}- [ ] a\r\n- [x] {text}\r\n"));
    let other_revision = world.put("latin1.md", b"- [ ] caf\xe9");
    let long = format!("- [ ] {} 📅 2031-02-05", "word ".repeat(400));
    world.put("long.md", long);
    let rows = &tasks(&world, json!({}))["tasks"];
    let plain = json!({
        "path": "a.md",
        "revision": revision,
        "text": "a",
        "status": " ",
        "state": "todo",
        "done": false,
        "offset": 3
    });
    let dated = json!({
        "text": text,
        "status": "x",
        "state": "done",
        "done": true,
        "offset": 12,
        "priority": "medium",
        "recurs": "every week",
        "start": "2031-02-01",
        "scheduled": "2031-02-02",
        "due": "2031-02-03",
        "completed": "2031-02-04"
    });
    assert_eq!([&rows[0], &rows[1]], [&plain, &with(&plain, dated)]);
    assert_eq!(
        [&rows[2]["revision"], &rows[3]["due"]],
        [&other_revision, "2031-02-05"]
    );
}

#[test]
fn what_is_due_comes_in_one_call() {
    let world = trusting_at_noon();
    world.put(
        "a.md",
        "- [ ] late 📅 2031-03-01 ⏬\n- [ ] someday\n- [ ] urgent ⏫\n- [x] paid 📅 2001-01-01\n",
    );
    world.put(
        "b.md",
        format!(
            "- [/] now [due:: {}] [priority:: medium]\n- [ ] old 📅 2001-02-03\n",
            world.today()
        ),
    );
    let open = |fields| found(&world, with(&json!({"done": false}), fields));
    assert_eq!(open(json!({"due": "today"})), "now old");
    assert_eq!(open(json!({"due": "yesterday"})), "old");
    assert_eq!(open(json!({"due": "today..tomorrow"})), "now");
    assert_eq!(
        found(&world, json!({"due": "2001-01-01..2001-02-03"})),
        "paid old"
    );
    assert_eq!(
        found(&world, json!({"due": "2031-03-01..", "path": "a.md"})),
        "late"
    );
    assert_eq!(
        open(json!({"sort": "due", "path": "a.md"})),
        "late urgent someday"
    );
    assert_eq!(
        open(json!({"sort": "priority"})),
        "urgent now old someday late"
    );

    let page = tasks(
        &world,
        json!({"sort": "due", "count": true, "limit": 1, "offset": 1}),
    );
    assert_eq!(
        [
            &page["total"],
            &page["nextOffset"],
            &page["tasks"][0]["due"]
        ],
        [&json!(6), &json!(2), &json!("2001-02-03")]
    );
    assert!(page.get("warnings").is_none());

    world.put("c.md", "- [ ] odd 📅 03/02/2001");
    assert!(
        tasks(&world, json!({"due": "today"}))["warnings"][0]
            .as_str()
            .unwrap()
            .contains("c.md")
    );
    for bad in [
        json!({"due": "soon"}),
        json!({"due": "2031-02-03..2031-02-01"}),
        json!({"due": ".."}),
        json!({"sort": "size"}),
    ] {
        act(&world, with(&json!({"action": "tasks"}), bad)).refused("InvalidRequest");
    }
}

#[test]
fn a_filter_in_other_words_is_refused_with_the_call_that_applies_it() {
    let world = World::trusting();
    world.put("a.md", "- [ ] milk\n- [ ] pay 📅 2001-02-03\n- [x] call\n");
    let cases = [
        (json!({"query": "overdue"}), "pay"),
        (json!({"query": "today"}), "pay"),
        (json!({"query": "Open tasks"}), "milk pay"),
        (json!({"query": "*"}), "milk pay call"),
        (json!({"query": "milk or pay"}), "milk pay"),
        (json!({"date": "today"}), "pay"),
        (json!({"heading": "Log"}), "milk pay call"),
    ];
    for (fields, expected) in cases {
        let message =
            act(&world, with(&json!({"action": "tasks"}), fields)).refused("InvalidRequest");
        let advised: Value = message[message.find('{').unwrap()..].parse().unwrap();
        assert_eq!(advised["action"], "tasks");
        assert_eq!(found(&world, advised), expected, "{message}");
    }
    assert_eq!(found(&world, json!({"query": "open window"})), "");
    assert_eq!(found(&world, json!({"query": "\"open\""})), "");
    assert!(
        act(&world, json!({"action": "tasks", "status": "open"}))
            .refused("InvalidRequest")
            .contains("done")
    );
}

#[test]
fn a_task_is_found_without_closing_punctuation_and_not_by_half_a_word() {
    let world = World::trusting();
    world.put("a.md", "- [ ] Buy milk\n- [ ] re-sign lease\n");
    let tick = |find| {
        act(
            &world,
            json!({"action": "set_task", "find": find, "done": true}),
        )
    };
    tick("sign lease").refused("InvalidRequest");
    tick("Buy milk.").unwrap();
    assert_eq!(found(&world, json!({"done": true})), "Buy");
}
