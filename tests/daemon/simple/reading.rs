//! `search_notes`, `read_note` and `list_tasks`.

use jiff::ToSpan;

use super::{Home, SHOPPING, assert_has};
use crate::support::*;

#[test]
fn a_question_gets_passages_with_their_notes_names() {
    let car = "---\ncolour: green\n---\n# Car\n\nSee **[[Garage|the garage]]**.\n";
    let home = Home::with(&[("Home/Car.md", car), ("Inbox/Soup.md", "Leek")]);
    let yesterday = home.world.today() - 1.day();
    home.world.put(&format!("{yesterday}.md"), "Swam.");
    home.world
        .configure(json!({"obsidianMemoryEnabled": false}));
    let ask = |question: &str| home.says("search_notes", json!({"question": question}));

    let answer = "Found in Car:\ncolour: green\nSee the garage.";
    assert_eq!(ask("What colour is my car?"), answer);
    let answer = "Found in the journal for yesterday:\nSwam.";
    assert_eq!(ask("What did I do yesterday?"), answer);
    assert_has(&ask("What is in my inbox folder?"), &["holds: Soup."]);
    assert_eq!(ask("zebra"), "The notes say nothing about that.");
}

#[test]
fn a_note_is_read_by_the_name_that_a_person_says() {
    let long = "A line of the essay.\n".repeat(1_000);
    let home = Home::with(&[
        ("Lists/🛒 Shopping.md", SHOPPING),
        ("Recipes/Pancakes.md", "Fry them in butter."),
        ("People/Margaret.md", "---\naliases: [Mum]\n---\nTulips"),
        ("Essay.md", &long),
    ]);
    let read = |note: &str| home.says("read_note", json!({"note": note}));

    assert_has(&read("my shopping_list"), &["Groceries:\nbread\nHardware"]);
    assert!(!read("hardware on the shopping list").contains("bread"));
    assert_has(&read("the pancake recipe"), &["Fry"]);
    assert_has(&read("mum"), &["Tulips"]);
    assert_eq!(read("recipes"), "The folder Recipes holds: Pancakes.");
    let essay = read("Essay.md");
    assert!(essay.len() < 3_200 && essay.contains("goes on"), "{essay}");
    let refusal = home.refuses("read_note", json!({"note": "butter"}), "NotFound");
    assert_has(&refusal, &["no note called", "Fry them in butter"]);
}

#[test]
fn tasks_are_listed_by_a_spoken_day() {
    let home = Home::with(&[]);
    let day = |days: i32| home.world.today() + days.days();
    let tasks = format!(
        "- [ ] Call [[Ann]] 📅 {}\n- [ ] Paint 📅 {}\n- [ ] Read\n- [x] Sweep\n",
        day(1),
        day(30)
    );
    home.world.put("Tasks.md", tasks);
    let list = |when: &str| home.says("list_tasks", json!({"when": when}));

    for when in ["", "all"] {
        assert_has(&list(when), &["Call Ann, due tomorrow; Paint", "; Read."]);
    }
    let next_week = format!("next {}", day(0).strftime("%A"));
    let due = list(&next_week);
    assert!(due.ends_with("In Tasks: Call Ann, due tomorrow."), "{due}");
    assert_eq!(list("today"), "Nothing is due by today, of 3 open tasks.");
    home.refuses("list_tasks", json!({"when": "soonish"}), "InvalidRequest");
}
