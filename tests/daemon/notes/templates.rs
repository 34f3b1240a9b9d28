//! Templates, in `daily` and in `write`.

use super::{act, trusting_at_noon, undo};
use crate::support::{Refused, Value, World, json, with};

/// The text of the day's new note, and the reply.
fn start_day(template_setting: &str, template: &str) -> (String, Value) {
    let world = World::trusting();
    world.put(
        ".obsidian/daily-notes.json",
        json!({"template": template_setting}).to_string(),
    );
    world.put("Meta/Templates/Day.md", template);
    let reply = act(
        &world,
        json!({"action": "daily", "date": "2031-03-01", "content": "# Log"}),
    )
    .unwrap();
    (world.text("2031-03-01.md"), reply)
}

#[test]
fn a_daily_template_knows_the_days_around_it() {
    let (text, reply) = start_day(
        "Meta/Templates/Day",
        "[[{{yesterday}}]] [[{{tomorrow}}]] {{date-1d:DD.MM}} {{date+1M}}\n\n",
    );
    assert_eq!(
        text,
        "[[2031-02-28]] [[2031-03-02]] 28.02 2031-04-01\n\n# Log\n"
    );
    assert!(reply.get("warnings").is_none());
}

#[test]
fn templaters_dates_and_title_are_filled_and_its_code_stays() {
    let code = "<%* await tp.file.move('x') %>";
    let template = format!(
        "<% tp.file.title %> <% tp.date.now(\"D MMM\", -1, tp.file.title, \"YYYY-MM-DD\") %> \
         {code}\n\n"
    );
    let (text, reply) = start_day("Meta/Templates/Day", &template);
    assert_eq!(text, format!("2031-03-01 28 Feb {code}\n\n# Log\n"));
    assert!(reply["warnings"][0].as_str().unwrap().contains("Templater"));
}

#[test]
fn a_template_is_found_without_its_folder() {
    for name in ["Day", "templates/day.md"] {
        assert_eq!(start_day(name, "hello\n\n").0, "hello\n\n# Log\n");
    }
}

fn meeting(fields: Value) -> Value {
    with(
        &json!({"action": "write", "path": "Work/Budget.md", "template": "Meeting"}),
        fields,
    )
}

#[test]
fn write_fills_a_template_sets_properties_and_appends() {
    let world = trusting_at_noon();
    world.put(
        ".obsidian/templates.json",
        r#"{"folder": "Meta/Templates/"}"#,
    );
    world.put("Meeting.md", "not the template");
    world.put(
        "Meta/Templates/Meeting.md",
        "---\ndate: {{date}} # when\ntopic:\n---\n# {{title}}\n",
    );
    let before = world.snapshot();
    let reply = act(
        &world,
        meeting(json!({"set": {"topic": "money", "tags": "a"}, "content": "Agreed."})),
    )
    .unwrap();
    let expected = format!(
        "---\ndate: {} # when\ntopic: money\ntags:\n  - a\n---\n# Budget\nAgreed.\n",
        world.today()
    );
    assert_eq!(world.text("Work/Budget.md"), expected);
    assert_eq!(reply["revision"], world.revision("Work/Budget.md"));

    act(&world, meeting(json!({}))).refused("Conflict");
    act(&world, meeting(json!({"revision": reply["revision"]}))).refused("Exists");
    undo(&world, &reply);
    assert_eq!(world.snapshot(), before);

    act(&world, meeting(json!({"template": "[[Meeting]]"}))).unwrap();
    assert!(world.text("Work/Budget.md").ends_with("# Budget\n"));
    let other = |fields| act(&world, with(&meeting(json!({"path": "b.md"})), fields));
    assert!(
        other(json!({"template": "Meating"}))
            .refused("NotFound")
            .contains("Templates/Meeting.md")
    );
    other(json!({"path": "b.png"})).refused("InvalidRequest");
    other(json!({"encoding": "base64", "content": "AA=="})).refused("InvalidRequest");
}

#[test]
fn a_template_shows_nothing_that_may_not_be_read() {
    let world = World::trusting();
    world.put(".obsidian-agentignore", "secret/");
    let absent = act(&world, meeting(json!({}))).refused("NotFound");
    world.put("secret/Meeting.md", "hidden");
    assert_eq!(act(&world, meeting(json!({}))).refused("NotFound"), absent);

    world.put("Meeting.md", "<% private() %>");
    world.configure(json!({"obsidianAskForReads": true}));
    let reply = act(&world, meeting(json!({}))).unwrap();
    assert!(
        reply["warnings"].is_array() && !reply.to_string().contains("private"),
        "{reply}"
    );
    world.configure(json!({"obsidianDisabledActions": ["read"]}));
    act(&world, meeting(json!({"path": "b.md"}))).refused("Forbidden");
}
