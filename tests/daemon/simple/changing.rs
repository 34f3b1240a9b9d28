//! The simple tools that change a vault. A change goes to the note that was meant, or nowhere.

use jiff::ToSpan;

use super::{Home, SHOPPING, assert_has};
use crate::support::*;

#[test]
fn text_is_added_in_the_style_of_its_place() {
    let home = Home::with(&[
        ("Shopping.md", SHOPPING),
        (
            "Trips/Lisbon.md",
            "\u{feff}## Packing\r\n1. hat\r\n## Plan\r\nSun\r\n",
        ),
        ("Car.md", "Green.\n"),
        ("Tasks.md", "# Tasks\n"),
    ]);
    let add = |fields: Value| home.says("add_to_note", fields);

    let text = add(json!({"note": "my shopping list", "text": "milk, eggs", "section": "grocery"}));
    assert_eq!(
        text,
        "Done. Added \"milk, eggs\" to Shopping, under Groceries."
    );
    add(json!({"note": "Shopping List", "items": ["- nails", 7], "section": "Shopping List"}));
    let wanted = "# Shopping\n\n## Groceries\n\n- [ ] bread\n- [ ] milk\n- [ ] eggs\n\n\
        ## Hardware\n\n* hinges\n* nails\n* 7\n";
    assert_eq!(home.world.text("Shopping.md"), wanted);

    add(json!({"note": "the packing list for Lisbon", "text": "salt and pepper"}));
    let wanted = "\u{feff}## Packing\r\n1. hat\r\n2. salt and pepper\r\n## Plan\r\nSun\r\n";
    assert_eq!(home.world.text("Trips/Lisbon.md"), wanted);

    add(json!({"note": "car", "text": "New wipers, tyres, oil"}));
    assert_eq!(
        home.world.text("Car.md"),
        "Green.\nNew wipers, tyres, oil\n"
    );
    add(json!({"note": "to-do list", "text": "Call Ann, then Bob"}));
    assert_has(
        &home.world.text("Tasks.md"),
        &["\n- [ ] Call Ann, then Bob\n"],
    );

    let fields = json!({"note": "shopping", "text": "cod", "section": "fish"});
    let refusal = home.refuses("add_to_note", fields, "InvalidRequest");
    assert_has(&refusal, &["\"Groceries\" or \"Hardware\""]);
}

#[test]
fn a_board_and_a_canvas_take_cards() {
    let board = "---\nkanban-plugin: basic\n---\n## Next\n\n- [ ] a\n\n## Later\n\n- [ ] b\n";
    let canvas = r#"{"nodes": [], "edges": []}"#;
    let home = Home::with(&[("Board.md", board), ("Map.canvas", canvas)]);
    home.says(
        "add_to_note",
        json!({"note": "the board", "text": "milk, eggs"}),
    );
    let cards = "- [ ] a\n- [ ] milk\n- [ ] eggs\n";
    assert_has(&home.world.text("Board.md"), &[cards]);
    home.says(
        "add_to_note",
        json!({"note": "my map", "text": "**North**"}),
    );
    let text = home.says("read_note", json!({"note": "map"}));
    assert_eq!(text, "Found in Map:\nNorth");
}

#[test]
fn a_change_never_goes_to_a_note_that_only_resembles_the_name() {
    let home = Home::with(&[
        ("Shopping.md", SHOPPING),
        ("Dairy.md", "Cheese for the holiday"),
        ("Garden party guests.md", "- Ann\n"),
        ("Work/Team meeting.md", "a"),
        ("Board meeting.md", "a"),
        ("Old flyer.md", "a"),
        ("Plan 2031-02-03.md", "a"),
        ("Templates/Recipe.md", "a"),
        (".obsidian/templates.json", r#"{"folder": "Templates"}"#),
    ]);
    let add = |note: &str| json!({"note": note, "text": "x"});
    for note in [
        "holiday",
        "groceries",
        "garden",
        "Diry",
        "recipe",
        "plan 2031-03-02",
        "the list",
    ] {
        home.refuses("add_to_note", add(note), "NotFound");
    }
    let refusal = home.refuses("add_to_note", add("the meeting"), "InvalidRequest");
    assert_has(&refusal, &["\"Board meeting\" or \"Work/Team meeting\""]);
    let refusal = home.refuses("delete_note", json!({"note": "flyer"}), "NotFound");
    assert_has(&refusal, &["Did you mean \"Old flyer\"?"]);
    let fields = json!({"note": "shopping hardware"});
    home.refuses("delete_note", fields, "NotFound");
    home.refuses(
        "add_to_note",
        json!({"note": "Dairy", "text": " "}),
        "InvalidRequest",
    );
    home.refuses(
        "change_note",
        json!({"note": "Dairy", "old": "Cheese"}),
        "InvalidRequest",
    );
}

#[test]
fn the_journal_takes_a_spoken_day() {
    let home = Home::with(&[]);
    let note_of = |days: i32| format!("{}.md", home.world.today() - days.days());
    home.says("add_to_journal", json!({"text": "Swam."}));
    home.says(
        "add_to_journal",
        json!({"text": "Hail.", "day": "two days ago"}),
    );
    home.says(
        "add_to_note",
        json!({"note": "yesterday's journal", "text": "Rain."}),
    );
    for (days, text) in [(0, "Swam."), (1, "Rain."), (2, "Hail.")] {
        assert_eq!(home.world.text(&note_of(days)).trim(), text);
    }
    let fields = json!({"text": "x", "day": "last week"});
    home.refuses("add_to_journal", fields, "InvalidRequest");
}

#[test]
fn a_task_is_ticked_by_what_was_done() {
    let tasks = "- [ ] Pay the water bill 📅 2031-02-03\n- [ ] Bake scones\n- [ ] Call Ann\n\
        - [ ] Call Bob\n- [x] Sweep\n- [ ] Sweep the chimney\n";
    let home = Home::with(&[("Shopping.md", SHOPPING), ("Tasks.md", tasks)]);
    let task = |words: &str| json!({"task": words});

    let text = home.says("complete_task", task("bought the bread"));
    assert_eq!(text, "Done. Ticked off \"bread\" in Shopping.");
    assert_has(&home.world.text("Shopping.md"), &["- [x] bread"]);
    home.says("complete_task", task("I've paid the water bill"));
    assert_has(&home.world.text("Tasks.md"), &["- [x] Pay the water bill"]);

    let refusal = home.refuses("complete_task", task("called"), "InvalidRequest");
    assert_has(&refusal, &["Call Ann", "Call Bob"]);
    let refusal = home.refuses("complete_task", task("bought scones"), "NotFound");
    assert_has(&refusal, &["Bake scones"]);
    let refusal = home.refuses("complete_task", task("swept"), "NotFound");
    assert_has(&refusal, &["Sweep the chimney"]);
}

#[test]
fn one_item_or_fact_is_removed() {
    let home = Home::with(&[
        (
            "Shopping.md",
            "- [ ] oat milk\n- [ ] berries\n- tools\n  - saw\n",
        ),
        ("Pancakes.md", "Add berries.\n\n- milk\n- 3 eggs\n"),
    ]);
    let item = |words: &str| json!({"item": words});
    let refusal = home.refuses("remove_item", item("milk"), "InvalidRequest");
    assert_has(&refusal, &["in Pancakes", "in Shopping"]);
    home.refuses("remove_item", item("eggs"), "NotFound");
    home.refuses("remove_item", item("tools"), "InvalidRequest");
    home.says("remove_item", item("the berry"));
    home.says(
        "remove_item",
        json!({"item": "milk", "note": "shopping list"}),
    );
    assert_eq!(home.world.text("Shopping.md"), "- tools\n  - saw\n");

    home.world.put("Tasks.md", "- [ ] stamps\n");
    for (fact, tool) in [
        ("Forget the tea", "remove_item"),
        ("I bought stamps", "complete_task"),
    ] {
        let refusal = home.refuses("remember", json!({"fact": fact}), "InvalidRequest");
        assert_has(&refusal, &[tool]);
    }
    for fact in ["Is allergic to walnuts", "Likes tea"] {
        home.call("remember", json!({"fact": fact})).unwrap();
        home.allow();
    }
    home.call("remove_item", item("that I'm allergic to walnuts"))
        .unwrap();
    home.allow();
    assert_eq!(home.world.text("memory/facts.md"), "- Likes tea\n");
}

#[test]
fn words_and_properties_are_changed_where_they_stand() {
    let shed = "---\ncolour: red\nsize: 2\ntags: [wood]\n---\nThe budget is 800 pounds, not 8.\n\
        ## Plan\nA felt roof.\n";
    let home = Home::with(&[("Shed.md", shed)]);
    let change = |old: Value, new: Value| json!({"note": "the shed", "old": old, "new": new});
    let set = |key: &str, value: Value| json!({"note": "shed", "property": key, "value": value});

    for (fields, line) in [
        (
            change(json!("500 pounds"), json!("950")),
            "The budget is 800",
        ),
        (change(json!("budget"), json!("950")), "The budget is 800"),
        (change(json!("80"), json!("95")), "The budget is 800"),
        (change(json!("plan"), json!("slate")), "A felt roof."),
    ] {
        let refusal = home.refuses("change_note", fields, "InvalidRequest");
        assert_has(&refusal, &[line]);
    }
    home.refuses("set_property", set("budget", json!(950)), "InvalidRequest");

    home.says("change_note", change(json!(8), json!(9)));
    home.says("change_note", change(json!("Felt"), json!("slate")));
    home.says("change_note", change(json!("red"), json!("blue")));
    home.says("set_property", set("Size", json!("3")));
    home.says("set_property", set("tag", json!("#garden")));
    home.says("set_property", set("built", json!(true)));
    let wanted = "---\ncolour: blue\nsize: 3\ntags: [wood, garden]\nbuilt: true\n---\n\
        The budget is 800 pounds, not 9.\n## Plan\nA slate roof.\n";
    assert_eq!(home.world.text("Shed.md"), wanted);

    home.world
        .put("Shed.md", "The budget is 800 pounds. Ask Ann.\n");
    home.says("set_property", set("Budget", json!(950)));
    let wanted = "The budget is 950 pounds. Ask Ann.\n";
    assert_eq!(home.world.text("Shed.md"), wanted);
}

#[test]
fn notes_are_made_moved_and_deleted() {
    let home = Home::with(&[
        ("Home/Bins.md", "Tuesday"),
        ("Archive/Old.md", "See [[Bins]]."),
    ]);
    let fields = json!({"title": "../Q&A: why v1.txt?", "text": "Kite", "folder": "the archive"});
    home.says("create_note", fields);
    assert_eq!(home.world.text("Archive/Q&A - why v1.txt.md"), "Kite\n");
    home.refuses(
        "create_note",
        json!({"title": "bins", "text": "x"}),
        "Exists",
    );

    let text = home.says("move_note", json!({"note": "bins", "to": "Rubbish"}));
    assert_eq!(text, "Done. Renamed Bins to Rubbish.");
    assert!(home.world.has("Home/Rubbish.md"));
    assert_eq!(home.world.text("Archive/Old.md"), "See [[Rubbish]].");
    home.says("move_note", json!({"note": "rubbish", "to": "archive"}));
    home.says(
        "move_note",
        json!({"note": "rubbish", "to": "the Chores folder"}),
    );
    assert_eq!(home.world.text("Chores/Rubbish.md"), "Tuesday");
    home.says("delete_note", json!({"note": "my rubbish note"}));
    assert!(!home.world.has("Chores/Rubbish.md"));
}

#[test]
fn a_guess_at_the_old_words_is_led_to_the_one_right_call() {
    let text = "The fee is 65 pounds for 2 hours.\nRecycling goes on Tuesday.\nA felt roof.\n";
    let home = Home::with(&[("House.md", text)]);
    let refusal = |old: &str, new: &str| {
        let fields = json!({"note": "House", "old": old, "new": new});
        home.refuses("change_note", fields, "InvalidRequest")
    };
    for (old, new, advice) in [
        ("60 pounds", "70 pounds", r#"old "65" and new "70""#),
        (
            "Recycling on Monday",
            "Recycling on Friday",
            r#"old "Tuesday" and new "Friday""#,
        ),
        ("Flat Roof", "Slate Roof", r#"old "felt" and new "slate""#),
    ] {
        assert_has(&refusal(old, new), &[advice]);
    }
    for (old, new) in [
        ("fee 60", "fee 70"),
        ("Gym on Monday", "Gym on Friday"),
        ("60 euros", "70 euros"),
        ("None", "breakfast"),
    ] {
        assert!(!refusal(old, new).contains("Call"), "{old}");
    }

    let fields = json!({"note": "House owner", "property": "owner", "value": "Ann"});
    home.says("set_property", fields);
    assert!(home.world.text("House.md").contains("owner: Ann"));
}

#[test]
fn a_spoken_number_finds_its_note_and_an_aside_stays_in_its_item() {
    let home = Home::with(&[("Chapter 2.md", "- a\n"), ("Chapter 3.md", "- a\n")]);
    let fields = json!({"note": "chapter two", "text": "call Dr. Smith, the dentist"});
    home.says("add_to_note", fields);
    let wanted = "- a\n- call Dr. Smith, the dentist\n";
    assert_eq!(home.world.text("Chapter 2.md"), wanted);
}
