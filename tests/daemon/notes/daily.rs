use jiff::Timestamp;
use jiff::tz::{TimeZone, offset};

use super::{act, undo};
use crate::support::{Refused, Value, World, json};

const SETTINGS: &str = ".obsidian/daily-notes.json";

fn daily(content: Option<&str>) -> Value {
    json!({"action": "daily", "date": "2031-02-03", "content": content})
}

#[test]
fn a_new_note_starts_from_the_vaults_template() {
    let world = World::trusting();
    world.put(
        SETTINGS,
        "\u{feff}{\"folder\": \"Log/\", \"format\": \"YYYY/MM/Do [of] MMM\", \"template\": \
         \"T/Day\"}\r\n",
    );
    world.put(".obsidian/templates.json", r#"{"dateFormat": "D.M.YYYY"}"#);
    world.put(
        "T/Day.md",
        "\u{feff}# {{title}}\r\n{{date}} {{date:dddd}} <% other %>\r\n",
    );
    let path = "Log/2031/02/3rd of Feb.md";
    let before = world.snapshot();
    assert_eq!(
        act(&world, daily(None)).unwrap(),
        json!({"path": path, "exists": false})
    );
    assert_eq!(world.snapshot(), before);

    let first = act(&world, daily(Some("one"))).unwrap();
    let second = act(&world, daily(Some("two"))).unwrap();
    assert_eq!([&first["created"], &second["created"]], [true, false]);
    assert_eq!(
        world.text(path),
        "# 3rd of Feb\r\n3.2.2031 Monday <% other %>\r\none\r\ntwo\r\n"
    );
    assert_eq!(
        act(&world, daily(None)).unwrap(),
        json!({"path": path, "exists": true})
    );
    undo(&world, &second);
    undo(&world, &first);
    assert_eq!(world.snapshot(), before);
}

#[test]
fn today_is_local() {
    // These two zones never share a date.
    for (zone, hours) in [("TZ=EAST-14", 14), ("TZ=WEST12", -12)] {
        let mut world = World::bare();
        world.wrapper = vec!["env".to_owned(), zone.to_owned()];
        world.open(json!({}));
        let today = || {
            json!(format!(
                "{}.md",
                TimeZone::fixed(offset(hours))
                    .to_datetime(Timestamp::now())
                    .date()
            ))
        };
        let before = today();
        let reply = act(&world, json!({"action": "daily"})).unwrap();
        assert!([before, today()].contains(&reply["path"]), "{reply}");
    }
}

#[test]
fn nothing_invisible_shows() {
    let world = World::trusting();
    world.put(SETTINGS, r#"{"folder": "Diary", "template": "secret/Day"}"#);
    world.put("secret/Day.md", "secret");
    world.put(".obsidian-agentignore", "secret/");
    for template in ["secret/Day", "Day"] {
        world.put(
            SETTINGS,
            json!({"folder": "Diary", "template": template}).to_string(),
        );
        assert!(
            !act(&world, daily(Some("one")))
                .refused("Forbidden")
                .contains("secret")
        );
    }
    assert!(!world.has("Diary"));
    world.put("Diary/2031-02-03.md", "mine\n");
    act(&world, daily(Some("one"))).unwrap();

    world.put(".obsidian-agentignore", "diary/");
    assert!(
        !act(&world, daily(None))
            .refused("NotFound")
            .contains("Diary")
    );
    assert!(
        !act(&world, daily(Some("two")))
            .refused("Forbidden")
            .contains("Diary")
    );
}

#[test]
fn bad_dates_and_settings_name_their_cause() {
    let world = World::trusting();
    for date in [
        "soon",
        "2031-02-30",
        "03/02/2031",
        "2031-02-03T23:00:00-08:00",
    ] {
        let message = act(
            &world,
            json!({"action": "daily", "date": date, "content": "x"}),
        )
        .refused("InvalidRequest");
        assert!(message.contains("YYYY-MM-DD"), "{message}");
    }
    world.put(SETTINGS, r#"{"folder": "../out"}"#);
    assert!(
        act(&world, daily(Some("x")))
            .refused("InvalidPath")
            .contains("daily notes settings")
    );
    world.put(SETTINGS, "{\n\"folder\": ");
    assert!(
        act(&world, daily(Some("x")))
            .refused("Io")
            .contains("daily-notes.json")
    );
    assert!(
        world
            .snapshot()
            .keys()
            .all(|path| path.starts_with(".obsidian/"))
    );
}

#[test]
fn the_time_that_was_shown_is_the_time_that_is_written() {
    let world = World::new(json!({}));
    world.put(SETTINGS, r#"{"template": "Day.md"}"#);
    world.put("Day.md", "{{time:HH:mm:ss.SSS}}\n");
    let assistant = world.connect();
    let request = assistant.ask(&daily(Some("one")));
    world.connect().answer(&request, "once").unwrap();
    assistant.act(daily(Some("one"))).unwrap();
    assert_eq!(request["files"][0]["after"], world.text("2031-02-03.md"));
}

#[test]
fn an_excluded_template_is_used_and_never_named() {
    let world = World::trusting();
    world.put(".obsidian/app.json", r#"{"userIgnoreFilters": ["Meta/"]}"#);
    world.put("Meta/Day.md", "# {{title}}\n");
    world.put("Other/Meta/Day.md", "a namesake\n");
    world.put("Meta/Typed.md", "typed {{title}}\n");
    for (template, date, first_line) in [
        ("Meta/Day", "2031-02-03", "#"),
        ("typed", "2031-02-04", "typed"),
    ] {
        world.put(SETTINGS, json!({"template": template}).to_string());
        let reply = act(
            &world,
            json!({"action": "daily", "date": date, "content": "- one"}),
        )
        .unwrap();
        assert_eq!(
            world.text(&format!("{date}.md")),
            format!("{first_line} {date}\n- one\n")
        );
        assert!(
            reply.get("warnings").is_none() && !reply.to_string().contains("Meta"),
            "{reply}"
        );
    }
}

#[test]
fn a_note_that_was_filed_in_a_subfolder_is_the_days_note() {
    let world = World::trusting();
    world.put("Standups/2031-02-03.md", "");
    assert_eq!(act(&world, daily(None)).unwrap()["exists"], false);

    world.put(SETTINGS, r#"{"folder": "Days"}"#);
    world.put("Days/2031/02/2031-02-03.md", "- mine\n");
    assert_eq!(
        act(&world, daily(None)).unwrap(),
        json!({"path": "Days/2031/02/2031-02-03.md", "exists": true})
    );
    act(&world, daily(Some("- more"))).unwrap();
    assert_eq!(world.text("Days/2031/02/2031-02-03.md"), "- mine\n- more\n");

    world.put("Days/Old/2031-02-03.md", "");
    assert!(
        act(&world, daily(Some("x")))
            .refused("InvalidRequest")
            .contains("Days/Old/2031-02-03.md")
    );
    assert!(!world.has("Days/2031-02-03.md"));

    world.put(SETTINGS, r#"{"folder": "Days", "format": "YYYY/MM/DD"}"#);
    world.put("Days/2031/01/03.md", "");
    assert_eq!(
        act(&world, daily(None)).unwrap(),
        json!({"path": "Days/2031/02/03.md", "exists": false})
    );
}

#[test]
fn templaters_folder_template_starts_a_note_that_has_no_other() {
    let world = World::trusting();
    world.put(SETTINGS, r#"{"folder": "Life/Days/2031"}"#);
    world.put("T/Any.md", "any\n");
    world.put(
        "T/Day.md",
        "# <% tp.file.title %> in <% tp.file.folder() %>\n",
    );
    let rules = json!([
        {"folder": "/", "template": "T/Any.md"},
        {"folder": "Life/Days", "template": "T/Day.md"}
    ]);
    let by_name = json!([{"regex": "\\d\\.md$", "template": "T/Any.md"}]);
    let cases = [
        (
            json!({"trigger_on_file_creation": true, "folder_templates": rules}),
            "# 2031-02-03 in 2031\n- a\n",
        ),
        (
            json!({"trigger_on_file_creation": false, "folder_templates": rules}),
            "- a",
        ),
        (
            json!({"trigger_on_file_creation_mode": "regex", "file_templates": by_name}),
            "any\n- a\n",
        ),
    ];
    for (settings, expected) in cases {
        world.put(
            ".obsidian/plugins/templater-obsidian/data.json",
            settings.to_string(),
        );
        let reply = act(&world, daily(Some("- a"))).unwrap();
        assert_eq!(world.text("Life/Days/2031/2031-02-03.md"), expected);
        undo(&world, &reply);
    }
}
