use jiff::ToSpan;

use super::{assert_first, matches, remembering, remembering_in};
use crate::support::World;

#[test]
fn a_date_picks_among_notes_that_say_the_same() {
    let world = remembering(&[
        (
            "a.md",
            "---\ncreated: 2022-05-08\n---\nWe cooked risotto.\n",
        ),
        (
            "b.md",
            "---\nDate Created: \"[[2023-05-20]]\"\n---\nWe cooked soup.\n",
        ),
        ("Daily/2023-09-02.md", "We cooked curry.\n"),
        ("d.md", "We cooked paella on 3 January 2021.\n"),
        ("Daily/2023-05-21.md", "It rained.\n"),
    ]);
    assert_first(
        &world,
        &[
            ("What did we cook in May 2022?", "a.md"),
            ("What did we cook in May 2023?", "b.md"),
            ("Was haben wir am 20. Mai 2023 gekocht?", "b.md"),
            (
                "What did we cook on August 30th, 2023?",
                "Daily/2023-09-02.md",
            ),
            ("What did we cook in September?", "Daily/2023-09-02.md"),
            ("What did we cook in 2021?", "d.md"),
            ("2023年5月21日", "Daily/2023-05-21.md"),
        ],
    );
}

#[test]
fn relative_dates_count_from_today() {
    let world = World::at_noon();
    let today = world.today();
    let [yesterday, last_week, long_ago] =
        [1, 7, 90].map(|days| format!("{}.md", today - days.days()));
    let world = remembering_in(
        world,
        &[
            (&yesterday, "Painted the fence.\n"),
            (&last_week, "Lunch with Maria.\n"),
            (
                &long_ago,
                "Lunch with Omar, a long lunch. Like yesterday, and last week.\n",
            ),
        ],
    );
    assert_first(
        &world,
        &[
            ("What did I do yesterday?", &yesterday),
            ("Who did I have lunch with last week?", &last_week),
        ],
    );
}

#[test]
fn a_log_shows_the_entry_of_that_date() {
    let entry = |month| {
        format!(
            "## 2023-{month:02}-10\n{}Weight: {month}\n",
            "Slept well and walked a bit.\n".repeat(30)
        )
    };
    let world = remembering(&[("log.md", &(1..=9).map(entry).collect::<String>())]);
    let found = matches(&world, "What was my weight in April 2023?");
    assert!(
        found[0]["snippet"].as_str().unwrap().contains("Weight: 4"),
        "{found:#}"
    );
}

#[test]
fn a_date_alone_does_not_beat_the_words() {
    let world = remembering(&[
        (
            "2023-03-01.md",
            "Booked the dentist appointment for the twelfth.\n",
        ),
        ("2023-05-02.md", "Mowed the lawn.\n"),
        ("2023-05-03.md", "Read a novel.\n"),
    ]);
    assert_first(
        &world,
        &[(
            "When is the dentist appointment in May 2023?",
            "2023-03-01.md",
        )],
    );
}

#[test]
fn asking_for_the_latest_favours_the_newest_note() {
    let world = World::at_noon();
    let today = world.today();
    let [new, old] = [5, 200].map(|days| format!("{}.md", today - days.days()));
    let world = remembering_in(
        world,
        &[
            (&new, "A budget meeting, and then a walk.\n"),
            (&old, "Budget meeting on the budget.\n"),
        ],
    );
    assert_first(
        &world,
        &[
            ("the budget meeting", &old),
            ("the most recent budget meeting", &new),
        ],
    );
}
