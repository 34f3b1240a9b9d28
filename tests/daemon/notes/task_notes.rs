//! TaskNotes' task notes. The expected changes are those of the plugin's source and specification.

use jiff::ToSpan;

use super::set_task::{finish, set};
use super::tasks::{found, tasks};
use super::{act, trusting_at_noon, undo, warnings};
use crate::support::{Refused, Value, World, column, json};

const SETTINGS: &str = ".obsidian/plugins/tasknotes/data.json";

fn with_plugin() -> World {
    let world = trusting_at_noon();
    world.put(".obsidian/community-plugins.json", r#"["tasknotes"]"#);
    world
}

fn put_task(world: &World, name: &str, properties: &str) {
    let text = format!("---\ntags: [task]\n{properties}\n---\nBody\n");
    world.put(&format!("{name}.md"), text);
}

fn properties(world: &World, name: &str) -> Value {
    let path = format!("{name}.md");
    act(world, json!({"action": "outline", "path": path})).unwrap()["properties"].take()
}

fn day(world: &World, from_today: i32) -> String {
    let day = world.today().checked_add(from_today.days());
    day.unwrap().to_string()
}

fn digits(day: &str) -> String {
    day.replace('-', "")
}

#[test]
fn task_notes_are_listed_beside_lines() {
    let world = with_plugin();
    put_task(&world, "Rent", "due: 2031-02-03T09:00\npriority: high");
    put_task(
        &world,
        "z1",
        "title: Call Ann\nstatus: in-progress\nscheduled: 2031-02-01",
    );
    put_task(&world, "Tax", "status: done\ncompletedDate: 2031-01-20");
    world.put(
        "Home.md",
        "\u{feff}---\r\ntags:\r\n  - \"#Task/home\"\r\n---\r\n- [ ] step\r\n",
    );
    world.put(
        "Old.md",
        "---\ntags: [task, archived]\ndue: 2031-01-01\n---\n",
    );
    world.put(
        "Body.md",
        "---\ntags: [tasks]\ndue: 2031-01-01\n---\n#tasking\n",
    );
    world.put(
        "Secret.md",
        "---\ntags: [task]\nprivate: true\ndue: 2031-01-01\n---\n",
    );
    world.put("list.md", "- [ ] mow 📅 2031-02-02\n");

    assert_eq!(found(&world, json!({})), "Home step Rent Tax mow Call");
    let due = json!({"done": false, "due": "2031-02-03", "sort": "due", "count": true});
    assert_eq!(found(&world, due.clone()), "Call mow Rent");
    let reply = tasks(&world, due);
    assert_eq!(reply["total"], 3);
    assert_eq!(
        column(&reply["tasks"], "state"),
        ["in_progress", "todo", "todo"]
    );
    assert_eq!(
        reply["tasks"][2],
        json!({
            "path": "Rent.md", "text": "Rent", "done": false, "offset": 0, "status": " ",
            "state": "todo", "due": "2031-02-03", "priority": "high",
            "revision": world.revision("Rent.md"),
        })
    );
    assert_eq!(found(&world, json!({"completed": "2031-01-20.."})), "Tax");
    assert_eq!(found(&world, json!({"tag": "task/home"})), "Home");
    assert_eq!(found(&world, json!({"query": "ann"})), "Call");
    assert!(
        !finish(&world, "Secret")
            .refused("InvalidRequest")
            .contains("Secret.md")
    );

    world.put(".obsidian/community-plugins.json", "[]");
    assert_eq!(found(&world, json!({})), "step mow");
}

#[test]
fn the_tag_in_the_text_marks_only_a_note_with_a_tasks_properties() {
    let world = with_plugin();
    world.put("Call.md", "---\nstatus: open\n---\nAbout the roof. #Task\n");
    world.put(
        "Guide.md",
        "---\nauthor: me\n---\nI use #task for chores.\n",
    );
    world.put(
        "Project.md",
        "---\nstatus: active\n---\n- [ ] sweep #task\n",
    );
    assert_eq!(found(&world, json!({})), "Call sweep");
    finish(&world, "call").unwrap();
    assert_eq!(properties(&world, "Call")["status"], "done");
    set(
        &world,
        "project",
        json!({"done": true, "path": "Project.md"}),
    )
    .refused("InvalidRequest");
}

#[test]
fn a_task_note_is_finished_reopened_and_postponed_in_its_properties() {
    let world = with_plugin();
    let timer = "timeEntries:\n  - startTime: 2020-01-01T10:00:00Z";
    put_task(
        &world,
        "Pay rent",
        &format!("status: open # mine\ndue: 2031-02-03T09:00\n{timer}"),
    );
    let before = world.text("Pay rent.md");

    let reply = finish(&world, "rent").unwrap();
    assert_eq!(reply["task"]["state"], "done");
    let after = properties(&world, "Pay rent");
    assert_eq!(after["status"], "done");
    assert_eq!(after["completedDate"], day(&world, 0));
    assert!(
        after["dateModified"]
            .as_str()
            .unwrap()
            .starts_with(&day(&world, 0))
    );
    assert_eq!(after["timeEntries"][0]["endTime"], after["dateModified"]);
    assert!(world.text("Pay rent.md").ends_with("---\nBody\n"));
    finish(&world, "rent").refused("InvalidRequest");
    undo(&world, &reply);
    assert_eq!(world.text("Pay rent.md"), before);

    finish(&world, "rent").unwrap();
    set(&world, "rent", json!({"done": false, "due": "2031-03-01"})).unwrap();
    let after = properties(&world, "Pay rent");
    assert_eq!(
        [&after["status"], &after["due"]],
        ["open", "2031-03-01T09:00"]
    );
    assert_eq!(after.get("completedDate"), None);
    set(&world, "rent", json!({"due": "none"})).unwrap();
    assert_eq!(properties(&world, "Pay rent").get("due"), None);

    let before = world.text("Pay rent.md");
    let again = set(&world, "rent", json!({"done": false})).unwrap();
    assert!(warnings(&again).contains("already"));
    set(&world, "rent", json!({"heading": "Done"})).refused("InvalidRequest");
    assert_eq!(world.text("Pay rent.md"), before);
}

#[test]
fn the_plugins_settings_rename_everything() {
    let world = with_plugin();
    let settings = json!({
        "taskIdentificationMethod": "property",
        "taskPropertyName": "type",
        "taskPropertyValue": "todo",
        "excludedFolders": "Old, Later/",
        "fieldMapping": {"status": "stage", "due": "deadline", "completedDate": "ended"},
        "defaultTaskStatus": "next",
        "customStatuses": [
            {"value": "cancelled", "isCompleted": true, "order": 1},
            {"value": "shipped", "isCompleted": true, "order": 2},
            {"value": "next", "isCompleted": false, "order": 0},
        ],
        "customPriorities": [
            {"value": "normal", "weight": 1},
            {"value": "high", "weight": 2},
            {"value": "urgent", "weight": 3},
        ],
    });
    world.put(SETTINGS, settings.to_string());
    let text = "---\ntype: todo\nstage: next\ndeadline: 2031-02-03\npriority: urgent\n---\n";
    world.put("Ship.md", text);
    world.put("Later/Wait.md", text);
    put_task(&world, "Tagged", "due: 2031-02-03");

    assert_eq!(found(&world, json!({"due": "2031-02-03"})), "Ship");
    assert_eq!(
        finish(&world, "ship").unwrap()["task"]["priority"],
        "highest"
    );
    let after = properties(&world, "Ship");
    assert_eq!(
        [&after["stage"], &after["ended"]],
        ["shipped", &day(&world, 0)]
    );
    set(&world, "ship", json!({"done": false})).unwrap();
    assert_eq!(properties(&world, "Ship")["stage"], "next");
}

#[test]
fn a_recurring_task_note_is_finished_for_its_day() {
    let world = with_plugin();
    let [late, due, skipped, next] = [-2, -1, 5, 12].map(|days| day(&world, days));
    put_task(
        &world,
        "Bins",
        &format!(
            "status: open\nrecurrence: FREQ=WEEKLY\nscheduled: {late}T09:30\ndue: {due}\n\
             skipped_instances: [{skipped}]"
        ),
    );
    let row = &finish(&world, "bins").unwrap()["task"];
    assert_eq!([&row["state"], &row["scheduled"]], ["todo", &next]);
    let after = properties(&world, "Bins");
    let rule = format!("DTSTART:{}T093000Z;FREQ=WEEKLY", digits(&late));
    assert_eq!([&after["status"], &after["recurrence"]], ["open", &rule]);
    assert_eq!(after["complete_instances"], json!([late]));
    assert_eq!(after["scheduled"], format!("{next}T09:30"));
    assert_eq!(after["due"], day(&world, 13));
    assert_eq!(after.get("completedDate"), None);
    assert_eq!(found(&world, json!({"due": "today"})), "");
    assert_eq!(found(&world, json!({"completed": "today"})), "Bins");

    set(&world, "bins", json!({"done": false})).unwrap();
    assert_eq!(properties(&world, "Bins")["complete_instances"], json!([]));
}

#[test]
fn a_series_can_count_from_completion_or_run_out() {
    let world = with_plugin();
    world.put(SETTINGS, r#"{"resetCheckboxesOnRecurrence": true}"#);
    let today = day(&world, 0);
    world.put(
        "Water.md",
        format!(
            "---\ntags: task\nrecurrence: DTSTART:20200101;FREQ=DAILY;INTERVAL=3\n\
             recurrence_anchor: completion\nscheduled: {}\n---\n- [x] fern\n",
            day(&world, -5)
        ),
    );
    finish(&world, "water").unwrap();
    let after = properties(&world, "Water");
    let rule = format!("DTSTART:{};FREQ=DAILY;INTERVAL=3", digits(&today));
    assert_eq!(
        [&after["recurrence"], &after["scheduled"]],
        [&rule, &day(&world, 3)]
    );
    assert_eq!(after["complete_instances"], json!([today]));
    assert!(world.text("Water.md").ends_with("- [ ] fern\n"));
    assert!(
        finish(&world, "water")
            .refused("InvalidRequest")
            .contains("already")
    );

    let rule = format!("recurrence: FREQ=DAILY;UNTIL={}", digits(&today));
    put_task(&world, "Pills", &format!("{rule}\nscheduled: {today}"));
    let reply = finish(&world, "pills").unwrap();
    assert!(warnings(&reply).contains("run out"));
    assert_eq!(reply["task"]["done"], true);
}

#[test]
fn a_scheduled_day_that_was_left_behind_is_not_overdue() {
    let world = with_plugin();
    let [long_ago, yesterday, today] = [-9, -1, 0].map(|days| day(&world, days));
    let rule = format!("recurrence: FREQ=DAILY\nscheduled: {long_ago}");
    put_task(
        &world,
        "Walk",
        &format!("{rule}\ncomplete_instances: [{yesterday}]"),
    );
    assert_eq!(found(&world, json!({"due": "yesterday"})), "");
    assert_eq!(found(&world, json!({"due": "today"})), "Walk");
    finish(&world, "walk").unwrap();
    let after = properties(&world, "Walk");
    assert_eq!(after["complete_instances"], json!([yesterday, today]));
    assert_eq!(after["scheduled"], day(&world, 1));
}

#[test]
fn a_series_that_cannot_be_followed_is_refused() {
    let world = with_plugin();
    for (properties, words) in [
        (
            "recurrence: every blue moon\nscheduled: 2031-02-03",
            "blue moon",
        ),
        ("recurrence: FREQ=HOURLY\nscheduled: 2031-02-03", "HOURLY"),
        ("recurrence: FREQ=DAILY", "set_properties"),
        ("recurrence: FREQ=DAILY\ndue: 2031-02-03", "set_properties"),
        ("recurrence_parent: \"[[Series]]\"", "TaskNotes"),
    ] {
        put_task(&world, "Chore", properties);
        let before = world.snapshot();
        let message = finish(&world, "chore").refused("InvalidRequest");
        assert!(message.contains(words), "{message}");
        assert_eq!(world.snapshot(), before);
        assert_eq!(found(&world, json!({"done": false})), "Chore");
    }
}

#[test]
fn dropping_a_task_note_is_a_deletion() {
    let world = with_plugin();
    put_task(&world, "Sell bike", "status: open");
    let before = world.snapshot();
    let call = json!({"action": "set_task", "find": "bike", "drop": true});
    let peer = world.connect();
    let request = peer.ask(&call);
    assert!(request["summary"].as_str().unwrap().starts_with("Delete"));
    world.connect().answer(&request, "once").unwrap();
    let reply = peer.act(call.clone()).unwrap();
    assert!(!world.has("Sell bike.md"));
    undo(&world, &reply);
    assert_eq!(world.snapshot(), before);

    world.configure(json!({"obsidianDisabledActions": ["delete"]}));
    act(&world, call).refused("Forbidden");
}

#[test]
fn the_simple_tools_know_task_notes_and_cards() {
    let world = with_plugin();
    let today = day(&world, 0);
    put_task(&world, "Pay the rent", &format!("scheduled: {today}"));
    let card = format!("- [ ] Paint the shed @{{{today}}}");
    world.put(
        "Plan.md",
        format!("---\nkanban-plugin: board\n---\n## Next\n{card}\n"),
    );
    let says = |call: Value| act(&world, call).unwrap()["text"].take();
    assert_eq!(
        says(json!({"action": "list_tasks", "when": "today"})),
        "Due by today:\nPay the rent, due today.\nIn Plan: Paint the shed, due today."
    );
    assert_eq!(
        says(json!({"action": "complete_task", "task": "paid the rent"})),
        "Done. Ticked off \"Pay the rent\"."
    );
    assert_eq!(properties(&world, "Pay the rent")["status"], "done");
    says(json!({"action": "complete_task", "task": "painted the shed"}));
    assert_eq!(found(&world, json!({"done": false})), "");
}
