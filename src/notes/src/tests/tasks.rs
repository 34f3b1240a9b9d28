//! Tasks' fields, rules and changes.

use itertools::Itertools;
use jiff::civil::{Date, date};
use proptest::prelude::*;
use proptest::sample::select;
use protocol::Result;
use serde_json::{Value, json};

use crate::tasks::Rule;
use crate::{DueChange, Note, Priority, TaskChange, TaskDetails, TaskSettings, change_task};

const TODAY: Date = date(2031, 2, 10);

/// Changes the first task, or reopens the first finished one. Null settings are a vault without the
/// plugin.
fn change(
    text: &str,
    settings: Value,
    done: Option<bool>,
    due: Option<DueChange>,
) -> Result<String> {
    let settings = TaskSettings::read(&|name| {
        Ok(if name.ends_with("data.json") {
            settings.clone()
        } else {
            Value::Null
        })
    })
    .unwrap();
    let change = TaskChange {
        done,
        due,
        today: TODAY,
        settings: &settings,
    };
    let tasks = Note::parse(text).tasks;
    let closed = tasks
        .iter()
        .find(|task| task.status == 'x' && done == Some(false));
    let changed = change_task(text, &tasks, closed.unwrap_or(&tasks[0]).offset, change)?;
    assert!(
        changed
            .task
            .iter()
            .all(|task| Note::parse(&changed.text).tasks.contains(task)),
        "{changed:?}"
    );
    Ok(changed.text)
}

fn finish(text: &str) -> Result<String> {
    change(text, Value::Null, Some(true), None)
}

#[test]
fn both_notations_say_the_same() {
    let expected = TaskDetails {
        due: Some(date(2031, 2, 3)),
        start: Some(date(2031, 2, 1)),
        priority: Some(Priority::High),
        recurs: Some("every week on Monday, Friday".to_owned()),
        ..TaskDetails::default()
    };
    for text in [
        "a ⏫ 🔁 every week on Monday, Friday 🛫 2031-02-01 📅 2031-02-03 ^id",
        "🗓️\u{a0}2031-2-3, a ⏫️ `📅 2040-01-01` 🛫[[2031-02-01]] 🔁 every week on Monday, Friday \
         #home",
        "a [priority:: high]  [repeat:: every week on Monday, Friday], (start::2031/02/01) [ \
         Due :: 2031-02-03T10:00 ]",
        "[[⏳ 2040-01-01]] [due:: [[2031-02-03]]] ⏫ ✅ [x:: y] 🛫 2031-02-01. 🔁 every week on \
         Monday, Friday",
    ] {
        assert_eq!(TaskDetails::of(text), expected, "{text}");
    }
    for text in ["📅 2031-02-30", "📅 03/02/2031", "[due:: soon]"] {
        assert_eq!(
            TaskDetails::of(text),
            TaskDetails {
                has_unreadable_due: true,
                ..TaskDetails::default()
            }
        );
    }
}

#[test]
fn rules_agree_with_npms_rrule() {
    let mut rows = include_str!("recurrence.tsv")
        .lines()
        .skip(1)
        .map(|row| row.split('\t').collect_vec());
    let days = rows.next().unwrap();
    assert!(rows.clone().count() > 30);
    for row in rows {
        let rule = Rule::parse(row[0]).unwrap_or_else(|| panic!("{}", row[0]));
        for (day, expected) in days.iter().zip_eq(&row).skip(1) {
            assert_eq!(
                rule.after(day.parse().unwrap()),
                Ok(expected.parse().ok()),
                "{} after {day}",
                row[0]
            );
        }
    }
}

#[test]
fn plain_months_and_years_skip_none() {
    let cases = [
        ("every month", date(2031, 1, 31), date(2031, 2, 28)),
        ("every 3 months", date(2031, 11, 30), date(2032, 2, 29)),
        ("every year", date(2032, 2, 29), date(2033, 2, 28)),
        ("every 4 years", date(2032, 2, 29), date(2036, 2, 29)),
    ];
    for (rule, day, next) in cases {
        assert_eq!(Rule::parse(rule).unwrap().after(day), Ok(Some(next)));
    }
}

#[test]
fn an_unknown_rule_or_date_changes_nothing() {
    let rules = "weekly; every; every 0 days; every other week; every weekend; every week on \
                 Blursday; jede Woche; 毎週; every month on the last weekday; every month on the \
                 32nd; every week until soon; every 99999 years";
    for rule in rules.split("; ") {
        assert!(
            finish(&format!("- [ ] a 🔁 {rule} 📅 2031-02-03"))
                .unwrap_err()
                .message
                .contains(rule),
            "{rule}"
        );
    }
    assert!(finish("- [ ] a 🔁 every February on the 30th 📅 9900-02-03").is_err());
    assert!(
        finish("- [ ] a 🔁 every day 📅 2031-02-30")
            .unwrap_err()
            .message
            .contains("2031-02-30")
    );
}

#[test]
fn finishing_follows_the_plugin() {
    let cases = [
        ("- [ ] milk  \n", "- [x] milk  \n"),
        (
            "1. [/] rent 📅 2031-02-03 #home ^r",
            "1. [x] rent 📅 2031-02-03 #home ✅ 2031-02-10 ^r",
        ),
        (
            "> * [ ] a 🆔 k1 ⛔ b, c 🔁 every week ➕ 2031-01-01 🛫 2031-02-01 📅 2031-02-03 ^id\r\n\
             >   - b\r\n",
            "> * [ ] a 🔁 every week 🛫 2031-02-08 📅 2031-02-10\r\n\
             > * [x] a 🆔 k1 ⛔ b, c 🔁 every week ➕ 2031-01-01 🛫 2031-02-01 📅 2031-02-03 ✅ \
             2031-02-10 ^id\r\n>   - b\r\n",
        ),
        (
            "\u{feff}- [ ] a  [repeat:: every 2 days when done]  [scheduled:: 2031-01-01]",
            "\u{feff}- [ ] a  [repeat:: every 2 days when done]  [scheduled:: 2031-02-12]\n\
             - [x] a  [repeat:: every 2 days when done]  [scheduled:: 2031-01-01]  \
             [completion:: 2031-02-10]",
        ),
        (
            "- - [ ] a 🔁 every day\n",
            "- - [ ] a 🔁 every day\n  - [x] a 🔁 every day ✅ 2031-02-10\n",
        ),
        (
            "- [ ] a 🔁 every day 🏁 delete 📅 2031-02-03\n",
            "- [ ] a 🔁 every day 🏁 delete 📅 2031-02-04\n",
        ),
        ("- [ ] a 🏁 delete\n- b\n", "- b\n"),
        (
            "- [ ] 🏁 delete the old files",
            "- [x] 🏁 delete the old files",
        ),
    ];
    for (before, after) in cases {
        assert_eq!(finish(before).unwrap(), after);
    }
}

#[test]
fn the_plugins_settings_hold() {
    let statuses = json!({"customStatuses": [
        {"symbol": "!", "nextStatusSymbol": "D", "type": "TODO"},
        {"symbol": "D", "nextStatusSymbol": "!", "type": "DONE"},
    ]});
    let cases = [
        (json!({}), "- [ ] a", "- [x] a ✅ 2031-02-10"),
        (json!({"globalFilter": "#task"}), "- [ ] a", "- [x] a"),
        (
            json!({"globalFilter": "#task"}),
            "- [ ] a 🔁 every day 🏁 delete",
            "- [x] a 🔁 every day 🏁 delete",
        ),
        (
            json!({}),
            "- [ ] fix the ❌ 404 page",
            "- [x] fix the ❌ 404 page ✅ 2031-02-10",
        ),
        (
            json!({}),
            "- [ ] do the ✅ 3 checks",
            "- [x] do the ✅ 3 checks ✅ 2031-02-10",
        ),
        (
            json!({}),
            "- [ ] fix the 🔁 icon",
            "- [x] fix the 🔁 icon ✅ 2031-02-10",
        ),
        (
            json!({"removeScheduledDateOnRecurrence": true, "setDoneDate": false}),
            "- [ ] a 🔁 every week on Monday 🛫 2031-02-01 ⏳ 2031-02-05",
            "- [ ] a 🔁 every week on Monday 🛫 2031-02-03\n\
             - [x] a 🔁 every week on Monday 🛫 2031-02-01 ⏳ 2031-02-05",
        ),
        (
            json!({"taskFormat": "dataview"}),
            "- [ ] a",
            "- [x] a  [completion:: 2031-02-10]",
        ),
        (
            json!({"setDoneDate": false, "setCreatedDate": true, "recurrenceOnNextLine": true,
                   "removeScheduledDateOnRecurrence": true, "statusSettings": statuses}),
            "- [!] a 🔁 every day ⏳ 2031-02-01 📅 2031-02-03",
            "- [D] a 🔁 every day ⏳ 2031-02-01 📅 2031-02-03\n\
             - [!] a 🔁 every day ➕ 2031-02-10 📅 2031-02-04",
        ),
    ];
    for (settings, before, after) in cases {
        assert_eq!(change(before, settings, Some(true), None).unwrap(), after);
    }
}

#[test]
fn a_due_date_keeps_the_lines_format() {
    let cases = [
        ("- [ ] a ^id", "- [ ] a 📅 2031-02-10 ^id"),
        ("- [ ] a 📆2031-02-03 #b", "- [ ] a 📆2031-02-10 #b"),
        (
            "- [ ] a 📆2031-02-30 #b",
            "- [ ] a 📆2031-02-30 #b 📅 2031-02-10",
        ),
        (
            "- [ ] plan 📅 3 talks",
            "- [ ] plan 📅 3 talks 📅 2031-02-10",
        ),
        (
            "- [x] a ✅ 2031-01-01",
            "- [x] a 📅 2031-02-10 ✅ 2031-01-01",
        ),
        (
            "- [ ] a (due:: 2031-01-01T10:00) b",
            "- [ ] a (due:: 2031-02-10T10:00) b",
        ),
        (
            "- [ ] a [priority:: low]",
            "- [ ] a [priority:: low] [due:: 2031-02-10]",
        ),
    ];
    for (before, after) in cases {
        assert_eq!(
            change(before, Value::Null, None, Some(DueChange::Set(TODAY))).unwrap(),
            after
        );
    }
    let reopened = change(
        "- [X] a 📅 2031-01-01 ✅ 2031-01-01 #b",
        Value::Null,
        Some(false),
        Some(DueChange::Remove),
    );
    assert_eq!(reopened.unwrap(), "- [ ] a #b");
}

#[test]
fn reopening_takes_the_next_occurrence_back() {
    let notes = [
        "- [ ] a 🔁 every week 📅 2031-02-03 ^id\r\n\t- [ ] sub\r\n- b",
        "> - [ ] a 🆔 k 🔁 every 2 days when done ⏳ 2031-01-01",
        "- - [ ] a 🔁 every day\n",
    ];
    for (before, settings) in notes
        .iter()
        .cartesian_product([json!({}), json!({"recurrenceOnNextLine": true})])
    {
        let finished = change(before, settings.clone(), Some(true), None).unwrap();
        assert_eq!(
            change(&finished, settings, Some(false), None).unwrap(),
            *before
        );
    }
    let reopen = |text: &str| change(text, json!({}), Some(false), None);
    let closed = "- [x] a 🔁 every day 📅 2031-02-03 ✅ 2031-02-03\n";
    let sorted = format!("- [ ] a 🔁 every day 📅 2031-02-04\n- b\n{closed}");
    assert_eq!(
        reopen(&sorted).unwrap(),
        "- b\n- [ ] a 🔁 every day 📅 2031-02-03\n"
    );
    for next in [
        "- [ ] a 🔁 every day 📅 2031-02-09\n",
        "- [ ] a 🔁 every day 📅 2031-02-04\n  - mine\n",
    ] {
        assert!(
            reopen(&format!("{next}{closed}"))
                .unwrap_err()
                .message
                .contains("two open")
        );
    }
}

#[test]
fn a_task_is_not_deleted_from_under_its_subtasks() {
    for text in [
        "- [ ] a 🏁 delete\n\t- b\n",
        "> - [ ] a 🏁 delete\n>\n>   more\n",
        "- - [ ] a 🏁 delete\r\n  - b",
    ] {
        assert!(
            finish(text).unwrap_err().message.contains("outdent"),
            "{text}"
        );
    }
    assert_eq!(
        finish("- p\n  - [ ] a 🏁 delete\n  - b\n").unwrap(),
        "- p\n  - b\n"
    );
}

/// Words that look like a field's value, and are no date.
const PROSE: &[&str] = &[
    "fix",
    "404",
    "3",
    "3rd",
    "1.2.3",
    "10.0.0.1",
    "3/4",
    "2031",
    "2031-02",
    "2031-02-30",
    "03/02/2031",
    "2031-02-03-b",
    "2031-02-031",
    "12:30",
    "[[2031-02-03 Minutes]]",
    "[[7 Habits]]",
    "`✅ 2031-02-03`",
    "[completion:: 50%]",
    "#t",
    "❌5",
];
const SIGNS: &[&str] = &["❌", "✅", "📅", "⏳", "🛫", "➕", "🗓️", "⏫"];
const DATES: &[&str] = &[
    "📅 2031-03-04",
    "✅ 2031-03-04",
    "❌ 2031-03-04",
    "⏳ 2031-03-04",
];

const TEXT: &[&str] = &[
    " ",
    " ",
    "a",
    "é",
    "📅",
    "⏳",
    "✅",
    "🆔",
    "⛔",
    "⏫",
    "🔁",
    "🔁 every day",
    "\u{fe0f}",
    "\u{a0}",
    "2031-02-03",
    "9999-12-31",
    "[due::",
    "(start::",
    "[repeat::",
    "[",
    "]",
    ")",
    "[[",
    "]]",
    "`",
    ",",
    " ^id",
    "#t",
];
const RULE: &[&str] = &[
    "2",
    "53",
    "9999",
    "day",
    "weekday",
    "weeks",
    "month",
    "year",
    "hours",
    "on",
    "the",
    "last",
    "2nd",
    "31st",
    "366th",
    "mon",
    "sunday",
    "feb",
    "for",
    "at",
    "until",
    "when done",
];

proptest! {
    #![proptest_config(testing::seeded(300))]

    #[test]
    fn any_task_is_finished_in_place_or_refused(
        pieces in prop::collection::vec(select(TEXT), 0..10)
    ) {
        let text = format!("# A\r\n- [ ] {}\r\n- [ ] last", pieces.concat());
        let Ok(finished) = finish(&text) else {
            prop_assert!(text.contains('🔁') || text.contains("repeat"));
            return Ok(());
        };
        let statuses: String = Note::parse(&finished)
            .tasks
            .iter()
            .map(|task| task.status)
            .collect();
        let recurs = TaskDetails::of(&pieces.concat())
            .recurs
            .is_some_and(|rule| Rule::parse(&rule).is_some());
        prop_assert_eq!(statuses, if recurs { " x " } else { "x " });
        prop_assert!(finished.starts_with("# A\r\n- [") && finished.ends_with("\r\n- [ ] last"));
    }

    #[test]
    fn no_word_changes_but_the_box_and_real_dates(
        words in prop::collection::vec(prop_oneof![3 => select(PROSE), 3 => select(SIGNS), 1 => select(DATES)], 1..9),
        status in select(&[' ', 'x', '/', '-'][..]),
        done in any::<Option<bool>>(),
        due in select(vec![None, Some(DueChange::Set(TODAY)), Some(DueChange::Remove)]),
        settings in select(vec![Value::Null, json!({}), json!({"globalFilter": "#t"})]),
    ) {
        let text = format!("- [{status}] {}\n", words.join(" "));
        let other_words = |text: &str| {
            let mut text = text[5..].to_owned();
            for (sign, day) in ["📅", "✅", "❌"]
                .iter()
                .cartesian_product(["2031-03-04", "2031-02-10"])
            {
                text = text.replace(&format!(" {sign} {day}"), "");
            }
            text.replace("[completion:: 2031-02-10]", "")
                .split_whitespace()
                .join(" ")
        };
        match change(&text, settings, done, due) {
            Ok(changed) => prop_assert_eq!(other_words(&changed), other_words(&text)),
            Err(error) => prop_assert!(matches!(due, Some(DueChange::Remove)), "{error}"),
        }
    }

    /// Late years, because a rule that names no day is followed to the year 9999.
    #[test]
    fn any_rule_leads_to_a_later_day_or_none(
        words in prop::collection::vec(select(RULE), 1..5),
        days in 0..4_000
    ) {
        let day = date(9_989, 1, 1) + jiff::Span::new().days(days);
        let next = Rule::parse(&format!("every {}", words.join(" ")))
            .and_then(|rule| rule.after(day).ok()?);
        prop_assert!(next.is_none_or(|next| next > day));
    }
}
