//! Loose words that come close to a change which nobody meant.

use super::{Home, assert_has};
use crate::support::*;

#[test]
fn a_call_in_doubt_changes_nothing_and_says_what_to_send() {
    let home = Home::with(&[
        (
            "Pancakes.md",
            "- sugar\n\n3. Fry, as https://a.b/team says\n",
        ),
        ("memory/facts.md", "- nuts\n"),
        ("Shopping List.md", "- [x] eggs\n- [ ] bread\n"),
        ("Ideas.md", "many\n"),
        ("Archive/Old.md", "old\n"),
        ("Daily/Read me.md", "days\n"),
        (".obsidian/daily-notes.json", r#"{"folder": "Daily"}"#),
    ]);
    home.says("add_to_journal", json!({"text": "Swam."}));
    let listed = |item: &str| json!({"item": item, "note": "the list"});
    let change = |note: &str, old: &str, new: &str| json!({"note": note, "old": old, "new": new});
    let moving = |to: &str| json!({"note": "ideas", "to": to});
    for (tool, fields, error, advice) in [
        ("remove_item", listed("sugar"), "NotFound", "in Pancakes"),
        ("remove_item", listed("nuts"), "NotFound", "Did you mean"),
        (
            "delete_note",
            json!({"note": "the idea"}),
            "NotFound",
            "\"Ideas\"",
        ),
        (
            "delete_note",
            json!({"note": "my daily notes"}),
            "InvalidRequest",
            "folder",
        ),
        (
            "change_note",
            change("pancakes", "3", "5"),
            "InvalidRequest",
            "is not in",
        ),
        (
            "change_note",
            change("pancakes", "team", "x"),
            "InvalidRequest",
            "is not in",
        ),
        (
            "change_note",
            change("shopping", "x", "y"),
            "InvalidRequest",
            "is not in",
        ),
        (
            "change_note",
            change("shopping", "bread", ""),
            "InvalidRequest",
            "remove_item",
        ),
        (
            "create_note",
            json!({"title": "Shopping", "text": "a"}),
            "Exists",
            "Shopping List",
        ),
        (
            "move_note",
            moving("the trash"),
            "InvalidRequest",
            "delete_note",
        ),
        ("move_note", moving("Archiv"), "NotFound", "\"Archive\""),
    ] {
        assert_has(&home.refuses(tool, fields, error), &[advice]);
    }
    home.says("remove_item", listed("bread"));
    home.says(
        "create_note",
        json!({"title": "Notes on pancakes", "text": "a"}),
    );
    home.world.put("Links.md", "|https://a.b|Monday|\n");
    home.says("change_note", change("links", "Monday", "Sunday"));
}

#[test]
fn a_property_keeps_what_was_not_spoken_of() {
    let home = Home::with(&[]);
    let tomorrow = home.world.today().tomorrow().unwrap();
    let due = format!("due: {tomorrow}");
    for (before, property, value, after) in [
        (
            "likes: [tea, jazz]",
            "likes",
            "cats",
            "likes: [tea, jazz, cats]",
        ),
        ("likes: [tea]", "likes", "cats", "likes: [cats]"),
        ("by: [\"[[Ann]]\"]", "by", "Bob", "by: [\"[[Bob]]\"]"),
        (
            "birthday: 1990-03-03",
            "birthday",
            "March 4th",
            "birthday: 1990-03-04",
        ),
        ("due: 2020-01-01", "due date", "tomorrow", &due),
        (
            "room: Hall",
            "room number",
            "2",
            "room: Hall\nroom number: 2",
        ),
        ("a: 1", "date read", "Monday", "a: 1\ndate read: Monday"),
        ("by: \"[[Ann]]\"", "by", "unknown", "by: \"unknown\""),
        ("a: 1", "due", "tomorrow", &format!("a: 1\n{due}")),
    ] {
        home.world.put("Ann.md", format!("---\n{before}\n---\n"));
        let fields = json!({"note": "Ann", "property": property, "value": value});
        home.says("set_property", fields);
        assert_eq!(home.world.text("Ann.md"), format!("---\n{after}\n---\n"));
    }
    for (before, after) in [
        ("Rent: £800 per month", "Rent: £900 per month"),
        ("The rent is 1,200 pounds.", "The rent is 900 pounds."),
    ] {
        home.world.put("Flat.md", before);
        let fields = json!({"note": "flat", "property": "rent", "value": 900});
        home.says("set_property", fields);
        assert_eq!(home.world.text("Flat.md"), after);
    }
}

#[test]
fn items_are_found_under_inner_headings_and_by_spoken_numbers() {
    let note = "## Garage\n### Shelf\n- 2 nails\n## Books\n- Dune\n";
    let home = Home::with(&[("Move.md", note)]);
    let title = "The Lion, the Witch and the Wardrobe";
    home.says(
        "remove_item",
        json!({"item": "two nails", "note": "move garage"}),
    );
    home.says("add_to_note", json!({"note": "move", "text": title}));
    home.says(
        "add_to_note",
        json!({"note": "move", "text": "add Emma to move"}),
    );
    let wanted = format!("## Garage\n### Shelf\n## Books\n- Dune\n- {title}\n- Emma\n");
    assert_eq!(home.world.text("Move.md"), wanted);
}
