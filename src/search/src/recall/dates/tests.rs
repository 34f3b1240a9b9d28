use jiff::civil::date;
use proptest::prelude::*;

use super::*;

/// A Wednesday.
const TODAY: Date = date(2024, 3, 13);

fn when(question: &str) -> When {
    When::named_in(question, TODAY, |_| false)
}

#[test]
fn questions_name_periods() {
    for (question, first, last) in [
        ("What did I cook in May 2023?", "2023-05-01", "2023-05-31"),
        (
            "between August 11 and August 15 2023",
            "2023-08-11",
            "2023-08-15",
        ),
        (
            "last week, as told on November 6, 2023",
            "2023-11-06",
            "2023-11-06",
        ),
        (
            "the week before 16 November 2023",
            "2023-11-09",
            "2023-11-16",
        ),
        ("since January 2024", "2024-01-01", "2024-03-13"),
        ("Yesterday?", "2024-03-12", "2024-03-12"),
        ("the day before yesterday", "2024-03-11", "2024-03-11"),
        ("who called last week", "2024-03-04", "2024-03-10"),
        ("last weekend", "2024-03-09", "2024-03-10"),
        ("last month", "2024-02-01", "2024-02-29"),
        ("last March", "2023-03-01", "2023-03-31"),
        ("last summer", "2023-06-01", "2023-08-31"),
        ("the summer of 2021", "2021-06-01", "2021-08-31"),
        ("in 2022", "2022-01-01", "2022-12-31"),
        ("on Monday", "2024-03-11", "2024-03-11"),
        ("last Wednesday", "2024-03-06", "2024-03-06"),
        ("on Tuesday last week", "2024-03-05", "2024-03-05"),
        ("last week on Friday", "2024-03-08", "2024-03-08"),
        ("in February last year", "2023-02-01", "2023-02-28"),
        ("February 25 last year", "2023-02-25", "2023-02-25"),
        ("What did I do this Monday?", "2024-03-11", "2024-03-11"),
        ("What do I have on Monday?", "2024-03-18", "2024-03-18"),
        (
            "who called tuesday afternoon about it",
            "2024-03-12",
            "2024-03-12",
        ),
        ("what is in Tuesday's note", "2024-03-12", "2024-03-12"),
        ("mardi dernier au bureau", "2024-03-12", "2024-03-12"),
        (
            "the twenty-second of December 2023",
            "2023-12-22",
            "2023-12-22",
        ),
        ("December third, 2023", "2023-12-03", "2023-12-03"),
        ("a couple of days ago", "2024-03-11", "2024-03-11"),
        ("three days ago", "2024-03-10", "2024-03-10"),
        ("in the past 10 days", "2024-03-03", "2024-03-13"),
        ("Was war vor zwei Tagen?", "2024-03-11", "2024-03-11"),
        ("la semaine dernière", "2024-03-04", "2024-03-10"),
        ("Что было на прошлой неделе?", "2024-03-04", "2024-03-10"),
        ("我昨天吃了什么", "2024-03-12", "2024-03-12"),
        ("3天前", "2024-03-10", "2024-03-10"),
        ("지난 주에 뭐 했지", "2024-03-04", "2024-03-10"),
    ] {
        assert_eq!(
            when(question).periods,
            [Period::days(first.parse().unwrap(), last.parse().unwrap())],
            "{question}"
        );
    }
}

#[test]
fn words_that_only_look_like_dates_name_none() {
    for question in [
        "May I see the march?",
        "What did June say?",
        "port 2022",
        "the spring broke",
        "two days off",
        "the Friday routine",
        "the second may be late",
    ] {
        assert!(!when(question).is_named(), "{question}");
    }
}

#[test]
fn the_fit_falls_off_more_slowly_afterwards() {
    let fit = |question, year, month, day| when(question).fit(Written { year, month, day });
    assert_eq!(fit("in May 2023", 2023, 5, 31), 1.0);
    assert!(fit("in May 2023", 2023, 6, 5) > fit("in May 2023", 2023, 4, 26));
    assert_eq!(fit("in May 2023", 2022, 5, 8), 0.0);
    assert_eq!(
        (fit("in May", 2023, 5, 8), fit("in May", 2021, 5, 8)),
        (1.0, EARLIER_YEAR)
    );
    assert!(fit("in December", 2024, 1, 2) > 0.5);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(4), ..ProptestConfig::default() })]

    #[test]
    fn any_text_gives_sound_periods(
        question in "((last|vor|in|before|since|may|29|feb|255|years|ago|2199|0|年|月|前|é|friday|to|\
                     winter)[ ,./-]?){0,9}",
    ) {
        let when = when(&question);
        prop_assert!(
            when.periods
                .iter()
                .all(|period| period.first <= period.last)
        );
        each_date(&question, |date, place| {
            assert!(question.get(place).is_some() && when.fit(date) <= 1.0)
        });
    }
}
