//! Moment's formats, periodic notes' names, and templates.

use itertools::Itertools;
use jiff::ZonedDateTime;
use proptest::prelude::*;
use proptest::sample::select;
use protocol::Result;
use serde_json::{Value, json};

use super::path;
use crate::moment::Locale;
use crate::{Filled, Period, PeriodicNote, PeriodicNotes, SettingsPlaces, Templates};

const PLUGIN: &str = "plugins/periodic-notes/data.json";
const JOURNALS: &str = "plugins/journals/data.json";

fn at(time: &str) -> ZonedDateTime {
    format!("{time}+01:00[+01:00]").parse().unwrap()
}

fn now() -> ZonedDateTime {
    at("2031-02-03T08:07:00")
}

fn note(files: &Value, period: Period, day: &str, existing: &[&str]) -> Result<PeriodicNote> {
    let system_locale = files["LANG"].as_str().unwrap_or("C.UTF-8");
    let notes = PeriodicNotes::read(
        &|name| Ok(files[name].clone()),
        period,
        day.parse().unwrap(),
        system_locale,
    )?;
    let notes = &notes[0];
    let existing: Vec<_> = if notes.folder_to_search().is_some() {
        existing.iter().map(|name| path(name)).collect()
    } else {
        Vec::new()
    };
    notes.note(&now(), &existing)
}

fn fill(template: &str, note: Option<&PeriodicNote>) -> Filled {
    let path = note.map_or_else(|| path("dir/{{time}}.md"), |note| note.path.clone());
    Templates::read(&|_| Ok(Value::Null), "")
        .unwrap()
        .fill(template, &path, &now(), note.map(|note| &note.date))
        .unwrap()
}

#[test]
fn formats_agree_with_moment() {
    let rows: Vec<_> = include_str!("moment.tsv").lines().skip(1).collect();
    assert!(rows.len() > 50);
    for row in rows {
        let (locale, time, pattern, expected) = row.split('\t').collect_tuple().unwrap();
        assert_eq!(
            Locale::named(locale).unwrap().format(&at(time), pattern),
            expected,
            "{row}"
        );
    }
}

#[test]
fn every_locale_is_read_and_formats() {
    assert_eq!(
        Locale::all().len(),
        include_str!("../moment/locales.tsv").lines().count() - 1
    );
    for locale in Locale::all() {
        assert!(!locale.format(&now(), "LTS LLLL llll Do").is_empty());
    }
}

#[test]
fn settings_as_people_save_them() {
    let core = |settings: Value| json!({"daily-notes.json": settings});
    let weekly = |format: &str| json!({PLUGIN: {"weekly": {"enabled": true, "format": format}}});
    let calendar = |settings: Value| json!({"plugins/calendar/data.json": settings});
    let sets = json!([{"id": "a"}, {"id": "b", "year": {"enabled": true, "folder": "Y"}}]);
    let cases = [
        (json!({}), Period::Day, "2027-01-03.md"),
        (
            core(json!({"folder": "/", "format": "", "template": null, "autorun": true})),
            Period::Day,
            "2027-01-03.md",
        ),
        (
            core(json!({"folder": " /Log\\Days/ ", "format": "YYYY/MM/DD"})),
            Period::Day,
            "Log/Days/2027/01/03.md",
        ),
        (json!({}), Period::Week, "2027-W02.md"),
        (json!({}), Period::Month, "2027-01.md"),
        (json!({}), Period::Quarter, "2027-Q1.md"),
        (json!({}), Period::Year, "2027.md"),
        (weekly("GGGG-[W]WW"), Period::Week, "2026-W53.md"),
        (weekly("YYYY/MM/[W]WW"), Period::Week, "2026/12/W53.md"),
        (
            calendar(json!({"weeklyNoteFolder": "W", "localeOverride": "de-DE"})),
            Period::Week,
            "W/2026-W53.md",
        ),
        (
            calendar(json!({"weekStart": "monday", "localeOverride": "system-default"})),
            Period::Week,
            "2027-W01.md",
        ),
        (
            json!({PLUGIN: {"calendarSets": sets, "activeCalendarSet": "b"}}),
            Period::Year,
            "Y/2027.md",
        ),
        (
            json!({PLUGIN: {"daily": {"enabled": false, "folder": "P"}}}),
            Period::Day,
            "2027-01-03.md",
        ),
        (
            json!({
                PLUGIN: {"daily": {"enabled": true, "folder": "P"}},
                "community-plugins.json": []
            }),
            Period::Day,
            "2027-01-03.md",
        ),
        (
            json!({"LANG": "de_DE.UTF-8", "community-plugins.json": ["calendar"]}),
            Period::Week,
            "2026-W53.md",
        ),
        (
            json!({"LANG": "en_US.UTF-8", "community-plugins.json": ["calendar"]}),
            Period::Week,
            "2027-W02.md",
        ),
        (
            json!({
                "daily-notes.json": {"folder": "D"},
                "core-plugins.json": {"daily-notes": false}
            }),
            Period::Day,
            "2027-01-03.md",
        ),
        (
            json!({"daily-notes.json": {"folder": "D"}, "core-plugins.json": ["graph"]}),
            Period::Day,
            "2027-01-03.md",
        ),
        (
            json!({
                JOURNALS: {
                    "calendar": {"dow": 1, "doy": 4},
                    "journals": {"W": {"write": {"type": "week"}}}
                }
            }),
            Period::Week,
            "2026-W53.md",
        ),
    ];
    for (files, period, expected) in cases {
        assert_eq!(
            note(&files, period, "2027-01-03", &[]).unwrap().path,
            path(expected),
            "{files}"
        );
    }
    let outside = note(
        &core(json!({"folder": "../out"})),
        Period::Day,
        "2027-01-03",
        &[],
    );
    assert!(
        outside
            .unwrap_err()
            .message
            .contains("daily notes settings")
    );
}

#[test]
fn the_notes_that_exist_give_the_language() {
    let cases: [(&str, &[&str], &str); 9] = [
        ("YYYY-MM-DD dddd", &[], "2031-10-03 Friday.md"),
        (
            "YYYY-MM-DD dddd",
            &["2031-10-03 Freitag.md"],
            "2031-10-03 Freitag.md",
        ),
        (
            "YYYY-MM-DD dddd",
            &["2031-10-03 Meeting.md"],
            "2031-10-03 Friday.md",
        ),
        (
            "YYYY-MM-DD dddd",
            &["2031-09-22 lundi.md"],
            "2031-10-03 vendredi.md",
        ),
        (
            "YYYY-MM-DD dddd",
            &["2031-10-02 Thursday.md", "2031-10-03 Freitag.md"],
            "2031-10-03 Freitag.md",
        ),
        ("DD.MM.YY ddd", &["03.10.31 fr.md"], "03.10.31 fr.md"),
        (
            "YYYY/MMMM/Do",
            &["2031/September/30..md", "2031/Juli/1..md"],
            "2031/Oktober/3..md",
        ),
        ("D MMMM YYYY", &["3 März 2031.md"], "3 October 2031.md"),
        (
            "MMMM D YYYY",
            &["listopad 3 2031.md", "září 3 2031.md"],
            "říjen 3 2031.md",
        ),
    ];
    for (format, existing, expected) in cases {
        let files = json!({"daily-notes.json": {"format": format}});
        assert_eq!(
            note(&files, Period::Day, "2031-10-03", existing)
                .unwrap()
                .path,
            path(expected),
            "{existing:?}"
        );
    }
}

#[test]
fn a_template_is_filled_once() {
    let filled = fill(
        "# {{title}}\n{{date}} {{ Time }} {{date:dddd, HH:mm}} {{other}} {{ {{{date}}} {{year}}",
        None,
    );
    assert_eq!(
        filled.text,
        "# {{time}}\n2031-02-03 08:07 Monday, 08:07 {{other}} {{ {2031-02-03} {{year}}"
    );
    assert_eq!(filled.left, ["{{other}}", "{{year}}"]);
}

#[test]
fn placeholders_count_from_the_notes_date() {
    let files = json!({
        PLUGIN: {"daily": {"enabled": true, "format": "D.M.YY"}, "quarterly": {"enabled": true}}
    });
    let cases = [
        (
            Period::Day,
            "{{date}} {{yesterday}} {{ Tomorrow }} {{date+1w}}",
            "31.3.31 30.3.31 1.4.31 7.4.31",
        ),
        (
            Period::Day,
            "{{date-1M:MM-DD}} {{date + 1y :YYYY}} {{time+30m}} {{date-9h:D H}}",
            "02-28 2032 08:37 30 23",
        ),
        (
            Period::Week,
            "{{title}} {{sunday:MM-DD}} {{saturday:MM-DD}} {{date-1w}}",
            "2031-W14 03-30 04-05 2031-W13",
        ),
        (
            Period::Quarter,
            "{{quarter+1q}} {{date:L}} {{year-1y:YYYY}} {{month}}",
            "2031-Q2 01/01/2031 2030 {{month}}",
        ),
    ];
    for (period, template, expected) in cases {
        assert_eq!(
            fill(
                template,
                Some(&note(&files, period, "2031-03-31", &[]).unwrap())
            )
            .text,
            expected
        );
    }
}

#[test]
fn only_templaters_plain_dates_and_title_are_filled() {
    let note = note(&json!({}), Period::Day, "2031-03-31", &[]).unwrap();
    let filled = [
        (
            "<% tp.file.title %> <%tp.date.now()%> <% tp.file.creation_date() %>",
            "2031-03-31 2031-02-03 2031-02-03 08:07",
        ),
        (
            "<% tp.date.tomorrow('dddd, Do') %> <% tp.date.yesterday(format = \"D\"); %>",
            "Tuesday, 4th 2",
        ),
        (
            "<% tp.date.now(`MM-DD`, -7) %> <% tp.date.now(\"MM-DD H\", \"P-1MT2H\") %>",
            "01-27 01-03 10",
        ),
        (
            "<% tp.date.now(\"MM-DD\", +1, tp.file.title, \"YYYY-MM-DD\") %> <% \
             tp.date.weekday('D', 7) %>",
            "04-01 9",
        ),
        (
            "a\n\n<%- tp.file.title -%>\r\n\nb <%_ tp.date.now('D') _%>\n c",
            "a\n2031-03-31\nb3c",
        ),
    ];
    for (template, expected) in filled {
        assert_eq!(fill(template, Some(&note)).text, expected);
    }
    let code = [
        "<%* tR += '{{date}}' %>",
        "<%+ tp.file.title %>",
        "<% tp.file.title.slice(1) %>",
        "<% tp.date.now('D') + tp.date.now('M') %>",
        "<% tp.date.now(`${x}`) %>",
        "<% tp.date.now('D', days) %>",
        "<% tp.date.now('D', 0, 'soon', 'YYYY') %>",
        "<% tp.date.now('D', 99999999) %>",
    ];
    for command in code {
        let filled = fill(command, Some(&note));
        assert_eq!(
            (filled.text.as_str(), filled.left),
            (command, vec![command.to_owned()])
        );
    }
}

#[test]
fn a_first_week_that_starts_in_december_never_gets_last_januarys_note() {
    let weekly = json!({PLUGIN: {"weekly": {"enabled": true, "format": "YYYY-[W]ww"}}});
    assert!(
        note(&weekly, Period::Week, "2026-12-30", &[])
            .unwrap_err()
            .message
            .contains("gggg")
    );
    assert_eq!(
        note(&weekly, Period::Week, "2026-12-23", &[]).unwrap().path,
        path("2026-W52.md")
    );
    let journals = json!({JOURNALS: {"journals": {"W": {"write": {"type": "week"}}}}});
    assert_eq!(
        note(&journals, Period::Week, "2026-12-30", &[])
            .unwrap()
            .path,
        path("2027-W1.md")
    );
}

#[test]
fn templaters_moments_and_file_facts_are_filled() {
    let note = note(
        &json!({"daily-notes.json": {"folder": "Log/Days"}}),
        Period::Day,
        "2031-03-31",
        &[],
    )
    .unwrap();
    let cases = [
        (
            "moment(tp.file.title, 'YYYY-MM-DD').add(1, 'd').format('YYYY-MM-DD')",
            "2031-04-01",
        ),
        (
            "moment(tp.file.title).subtract(1, \"months\").format(\"MMM (D)\")",
            "Feb (28)",
        ),
        (
            "moment(tp.file.title, 'YYYY-MM-DD')\n  .startOf('isoWeek').add('-1', \
             'days').format('D')",
            "30",
        ),
        (
            "moment('03.02.2031', 'DD.MM.YYYY').endOf('quarter').locale('de').format('D. MMMM')",
            "31. März",
        ),
        ("moment().weekday(7).format('D')", "9"),
        ("tp.file.folder()", "Days"),
        ("tp.file.folder(true)", "Log/Days"),
        ("tp.file.last_modified_date('dddd HH:mm')", "Monday 08:07"),
        ("tp.file.cursor(1)", ""),
    ];
    for (code, expected) in cases {
        assert_eq!(
            fill(&format!("<% {code} %>"), Some(&note)).text,
            expected,
            "{code}"
        );
    }
}

fn fill_titled(template: &str, title: &str) -> String {
    let templates = Templates::read(&|_| Ok(Value::Null), "").unwrap();
    templates
        .fill(template, &path(&format!("{title}.md")), &now(), None)
        .unwrap()
        .text
}

#[test]
fn a_filled_property_reads_as_its_text() {
    let template = "---\na: {{title}} # c\nb: '{{title}}'\nc: \"[[{{title}}]]\"\n\
        d: [x, <% tp.file.title %>]\ne:\n  - {{title}}\nf: {{date:YYYY}}\ng: {{unknown}}\n\
        h: \"<% tp.user.x(\"a\") %>\"\n---\n{{title}}";
    for title in [
        "Plan",
        "Ann's plan",
        "A: B",
        "say \"hi\", twice",
        "- a #b",
        "[x] & {y}",
        "*star",
        "@home",
        "true",
    ] {
        for line_end in ["\n", "\r\n"] {
            let text = fill_titled(&template.replace('\n', line_end), title);
            let expected = json!({
                "a": title,
                "b": title,
                "c": format!("[[{title}]]"),
                "d": ["x", title],
                "e": [title],
                "f": 2031,
                "g": "{{unknown}}",
                "h": "<% tp.user.x(\"a\") %>"
            });
            assert_eq!(
                crate::Note::parse(&text).properties(),
                expected.as_object(),
                "{text}"
            );
            assert!(
                text.ends_with(&format!("---{line_end}{title}")) && text.contains(" # c"),
                "{text}"
            );
        }
    }
    assert_eq!(
        fill_titled("---\na: '{{title}}'\nb: {{title}}\n---\n", "Ann's"),
        "---\na: 'Ann''s'\nb: Ann's\n---\n"
    );
}

#[test]
fn a_filled_note_starts_with_its_frontmatter() {
    let cases = [
        (
            "<%*\nlet a = 1\n-%>\n---\na: 1\n---\nb",
            "---\na: 1\n---\n<%*\nlet a = 1\n-%>\nb",
        ),
        (
            "<%* x() %>---\n<%* y() -%>\na: 1\n---",
            "---\na: 1\n---\n<%* x() %>\n<%* y() -%>\n",
        ),
        ("<% \"---\" %>\na: 1\n<% '---' %>\n", "---\na: 1\n---\n"),
        (
            "---\nown: 1\n---\n<%* tR = \"\" -%>\n---\na: 1\n---\n",
            "---\na: 1\n---\n",
        ),
        (
            "<%* x() -%>\ntext\n---\n\u{fdd0}0\u{fdd0}\n---\n",
            "<%* x() -%>\ntext\n---\n\u{fdd0}0\u{fdd0}\n---\n",
        ),
    ];
    for (template, expected) in cases {
        assert_eq!(fill_titled(template, "a"), expected);
    }
}

#[test]
fn a_template_keeps_its_placeholders_when_a_property_is_set() {
    let template = "---\ntitle: {{title}} - {{date}}\n<%* x() %>\nday: <% f(\"a: b\") %>\n---\n";
    let set = json!({"kind": "log"});
    let changed = crate::set_properties(template, set.as_object().unwrap(), &[]).unwrap();
    assert_eq!(
        changed.text,
        template.replace("%>\n---", "%>\nkind: log\n---")
    );
}

#[test]
fn the_settings_name_templates_and_folders() {
    let files = json!({
        "community-plugins.json": ["journals"],
        "app.json": {"attachmentFolderPath": "Meta/Files"},
        "daily-notes.json": {"folder": "Days/", "template": "Day"},
        "templates.json": {"folder": "Meta/Forms"},
        JOURNALS: {"journals": {"W": {"write": {"type": "week"}, "folder": "Weeks/{{date:YYYY}}"}}},
        "plugins/templater-obsidian/data.json": {"templates_folder": "Off"},
    });
    let places = SettingsPlaces::read(&|name| Ok(files[name].clone()));
    for named in [
        "Meta",
        "meta/files",
        "Days",
        "x/Day.md",
        "Weeks",
        "Meta/Forms",
    ] {
        assert!(places.at_or_below(&path(named)).is_some(), "{named}");
    }
    for free in [
        "Days/2031-02-03.md",
        "Meta/Forms/a.md",
        "Met",
        "Off",
        "Today.md",
    ] {
        assert!(places.at_or_below(&path(free)).is_none(), "{free}");
    }
    let is_template = [
        "Day.md",
        "Meta/Forms/a/b.md",
        "Meta/Forms2/a.md",
        "Days/a.md",
    ]
    .map(|it| places.is_template(&path(it)));
    assert_eq!(is_template, [true, true, false, false]);
}

const PIECES: &[&str] = &[
    "{{",
    "}}",
    "{{date",
    "{{time:",
    "{{monday:",
    "{{year",
    "<%",
    "%>",
    "<%-",
    "_%>",
    "<% tp.date.now(",
    ") %>",
    "\"",
    "'P",
    "'",
    ",",
    ":",
    "-",
    "+",
    "1",
    "9999999",
    "M",
    "T",
    "d",
    "y",
    "LLLL",
    "[",
    "]",
    "\\",
    "é",
    " ",
    "\n",
    "tp.file.title",
    "=",
];

proptest! {
    #![proptest_config(testing::seeded(1_000))]

    #[test]
    fn what_is_left_of_any_template_is_its_own_text(
        pieces in prop::collection::vec(select(PIECES), 0..14)
    ) {
        let template = pieces.concat();
        let filled = fill(&template, None);
        prop_assert!(
            filled
                .left
                .iter()
                .all(|left| template.contains(left) && filled.text.contains(left))
        );
        prop_assert!(template.contains("}}") || template.contains("%>") || filled.text == template);
    }
}
