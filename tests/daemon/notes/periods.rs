//! `daily` with the Periodic Notes plugin, other languages, longer periods and headings.

use super::{act, trusting_at_noon};
use crate::support::{Refused, Value, World, json, with};

const CORE: &str = ".obsidian/daily-notes.json";
const PLUGIN: &str = ".obsidian/plugins/periodic-notes/data.json";

fn daily(fields: Value) -> Value {
    with(&json!({"action": "daily", "date": "2031-02-03"}), fields)
}

#[test]
fn periodic_notes_wins_over_the_core_plugin() {
    let world = World::trusting();
    world.put(CORE, r#"{"folder": "Old"}"#);
    world.put(PLUGIN, r#"{"daily": {"enabled": true, "folder": "Journal", "format": "YYYY/DD.MM", "template": ""}}"#);
    world.put("Journal/2031/03.02.md", "mine\n");
    act(&world, daily(json!({"content": "more"}))).unwrap();
    assert!(world.text("Journal/2031/03.02.md").ends_with("more\n") && !world.has("Old"));

    world.put(".obsidian/community-plugins.json", r#"["dataview"]"#);
    assert_eq!(
        act(&world, daily(json!({}))).unwrap()["path"],
        "Old/2031-02-03.md"
    );
}

#[test]
fn a_german_vault_gets_no_second_note_for_the_day() {
    let world = World::trusting();
    world.put(
        CORE,
        r#"{"folder": "Tage", "format": "YYYY/MMMM/YYYY-MM-DD dddd", "template": "Tag"}"#,
    );
    world.put("Tag.md", "{{date:dddd, Do MMMM}}\n\n");
    world.put("Tage/2031/Februar/2031-02-03 Montag.md", "");
    let reply = act(&world, daily(json!({"content": "eins"}))).unwrap();
    assert_eq!(
        [&reply["path"], &reply["created"]],
        [
            &json!("Tage/2031/Februar/2031-02-03 Montag.md"),
            &json!(false)
        ]
    );

    act(
        &world,
        daily(json!({"date": "2031-03-04", "content": "zwei"})),
    )
    .unwrap();
    assert_eq!(
        world.text("Tage/2031/März/2031-03-04 Dienstag.md"),
        "Dienstag, 4. März\n\nzwei\n"
    );
}

#[test]
fn each_period_has_its_note() {
    let world = World::trusting();
    let path = |period| act(&world, daily(json!({"period": period}))).unwrap()["path"].clone();
    assert_eq!(
        ["week", "month", "quarter", "year"].map(path),
        ["2031-W06.md", "2031-02.md", "2031-Q1.md", "2031.md"]
    );
    assert!(
        act(&world, daily(json!({"period": "decade"})))
            .refused("InvalidRequest")
            .contains("quarter")
    );

    world.put(
        PLUGIN,
        r#"{"weekly": {"enabled": true, "folder": "W", "format": "GGGG-[W]WW", "template": "T/Week.md"}}"#,
    );
    world.put(
        "T/Week.md",
        "# {{title}}: {{monday:MMM D}} to {{sunday:MMM D}}\n",
    );
    for (date, content) in [("2031-02-03", "- a"), ("2031-02-09", "- b")] {
        act(
            &world,
            daily(json!({"period": "week", "date": date, "content": content})),
        )
        .unwrap();
    }
    assert_eq!(
        world.text("W/2031-W06.md"),
        "# 2031-W06: Feb 3 to Feb 9\n- a\n- b\n"
    );
}

#[test]
fn a_day_can_be_a_word() {
    let world = trusting_at_noon();
    let today = world.today();
    for (word, day) in [
        ("today", today),
        ("Tomorrow", today.tomorrow().unwrap()),
        ("yesterday", today.yesterday().unwrap()),
    ] {
        assert_eq!(
            act(&world, daily(json!({"date": word}))).unwrap()["path"],
            format!("{day}.md")
        );
    }
}

#[test]
fn a_missing_heading_is_added() {
    let world = World::trusting();
    world.put(CORE, r#"{"template": "Day"}"#);
    world.put("Day.md", "## Log\n\n## Ideas\n### A\n### A\n");
    let add = |heading, content| {
        act(
            &world,
            daily(json!({"heading": heading, "content": content})),
        )
    };
    for (heading, content) in [
        ("log", "- 1"),
        ("Food", "- 2"),
        ("food", "- 3"),
        ("Log#Work", "- 4"),
        ("# C# notes", "5"),
    ] {
        add(heading, content).unwrap();
    }
    let expected = "## Log\n- 1\n\n### Work\n- 4\n\n## Ideas\n### A\n### A\n\n## Food\n- 2\n- 3\n\n\
                    # C# notes\n5\n";
    assert_eq!(world.text("2031-02-03.md"), expected);
    assert!(
        add("A", "x")
            .refused("InvalidRequest")
            .contains("2 headings")
    );
    add("a\nb", "x").refused("InvalidRequest");
    assert!(
        act(&world, daily(json!({"heading": "Log"}))).unwrap()["warnings"][0]
            .as_str()
            .unwrap()
            .contains("heading")
    );
}

#[test]
fn the_journals_plugin_sets_the_days_note_up() {
    let world = World::trusting();
    let journal = json!({
        "name": "Life",
        "write": {"type": "day"},
        "folder": "Life/{{date:YYYY}}",
        "nameTemplate": "Day {{date}}",
        "dateFormat": "DD.MM.YYYY",
        "templates": ["T/Gone.md", "T/Day.md"]
    });
    let save = |journals: Value| {
        world.put(
            ".obsidian/plugins/journals/data.json",
            json!({"journals": journals}).to_string(),
        )
    };
    save(json!({"Life": journal}));
    world.put(CORE, r#"{"folder": "Old"}"#);
    world.put(
        "T/Day.md",
        "# {{note_name}} of {{journal_name}}, {{date+1d}}\n",
    );
    act(&world, daily(json!({"content": "- a"}))).unwrap();
    assert_eq!(
        world.text("Life/2031/Day 03.02.2031.md"),
        "---\njournal: Life\njournal-date: 2031-02-03\n---\n\
         # Day 03.02.2031 of Life, 04.02.2031\n- a\n"
    );

    let work = with(
        &journal,
        json!({"name": "Work", "folder": "Work", "start": "2031-03-01"}),
    );
    save(json!({"Life": journal, "Work": work}));
    assert_eq!(act(&world, daily(json!({}))).unwrap()["exists"], true);
    let message = act(&world, daily(json!({"date": "2031-03-01"}))).refused("InvalidRequest");
    assert!(message.contains("Work/Day 01.03.2031.md"), "{message}");
}

#[test]
fn weeks_follow_the_systems_locale() {
    let mut world = World::bare();
    world.wrapper = vec!["env".to_owned(), "LANG=en_GB.UTF-8".to_owned()];
    world.open(json!({}));
    world.put(".obsidian/community-plugins.json", r#"["calendar"]"#);
    assert_eq!(
        act(
            &world,
            daily(json!({"period": "week", "date": "2026-12-30"}))
        )
        .unwrap()["path"],
        "2026-W53.md"
    );
}

#[test]
fn a_decorated_heading_gets_no_twin_and_the_reply_names_it() {
    let world = World::trusting();
    world.put("2031-02-03.md", "## 📝 Log\n- a\n\n## Ideas\n");
    let add = |heading: Option<&str>| {
        act(&world, daily(json!({"heading": heading, "content": "- b"}))).unwrap()
    };
    assert_eq!(add(Some("Log"))["heading"], "📝 Log");
    assert_eq!(
        world.text("2031-02-03.md"),
        "## 📝 Log\n- a\n- b\n\n## Ideas\n"
    );
    assert_eq!(add(Some("Food"))["heading"], "Food");

    world.configure(json!({"obsidianAskForReads": true}));
    assert!(add(None).get("heading").is_none());
}
