use serde_json::{Value, json};

use super::vault::evaluate;

fn assert_values(cases: impl IntoIterator<Item = (impl AsRef<str>, Value)>) {
    let differs = |(formula, expected): (_, Value)| {
        let formula: &str = AsRef::as_ref(&formula);
        // Read back, since `serde_json` may read the last digit of an expected float differently.
        let value: Value = evaluate(formula).unwrap().to_string().parse().unwrap();
        (value != expected).then(|| format!("{formula} is {value}, not {expected}"))
    };
    let wrong: Vec<_> = cases.into_iter().filter_map(differs).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

/// Each value is what Node.js 20 with Moment.js 2.31 gave in New York's zone for `javascript`, or
/// else the formula.
#[test]
fn numbers_strings_regexes_and_dates_are_javascripts() {
    let cases = include_str!("javascript.jsonl")
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap());
    assert_values(cases.map(|case| {
        (
            case["formula"].as_str().unwrap().to_owned(),
            case["value"].clone(),
        )
    }));
}

#[test]
fn the_functions_do_what_the_help_says() {
    assert_values([
        (
            "[if(rating > 4, 'a', 'b'), if(0, 'a'), if(true, 1, number('x'))]",
            json!(["a", null, 1]),
        ),
        (
            "[list('a'), list([1]), min(3, 1, 2), max(1, missing, 4), number(true)]",
            json!([["a"], [1], 1, 4, 1]),
        ),
        (
            "[today(), now(), now().date(), now().time()]",
            json!([
                "2031-03-08",
                "2031-03-08T18:30:00",
                "2031-03-08",
                "18:30:00"
            ]),
        ),
        (
            "date('2024-12-01') + '1M' + '4h' + '3m'",
            json!("2025-01-01T04:03:00"),
        ),
        (
            "[read + '2 weeks', now() + duration('1d') * 2, read - today()]",
            json!(["2031-02-14", "2031-03-10T18:30:00", "a month"]),
        ),
        (
            "[read.year, read.day, now().minute, now().millisecond, read.isEmpty()]",
            json!([2031, 31, 30, 0, false]),
        ),
        (
            "[read < '2031-02-01', now() == today(), file.mtime > now() - '1 week']",
            json!([true, true, true]),
        ),
        (
            "[escapeHTML('<\"&'), icon('x'), image('[[map.png]]')]",
            json!(["&lt;&quot;&amp;", "x", "![[map.png]]"]),
        ),
        (
            "[1.isTruthy(), 123.toString(), 5.isEmpty(), (-5).abs(), random() < 1]",
            json!([true, "123", false, 5, true]),
        ),
        (
            "[true.isType('boolean'), [].isType('list'), missing.isType('null'), \
             1.isType('string')]",
            json!([true, true, true, false]),
        ),
        (
            "['élan vital'.title(), 'ab'.containsAll('a', 'c'), 'ab'.endsWith('b')]",
            json!(["Élan Vital", false, true]),
        ),
        (
            "[[1, 2, 3].reduce(acc + value, 0), [5, 6].map([7].map(value + index)), [1, [2, \
             [3]]].flat()]",
            json!([6, [[7], [7]], [1, 2, 3]]),
        ),
        (
            "[[10, 9, -1].sort(), ['a10', 'B', 'á9'].sort(), [1, '1', 1].unique()]",
            json!([[-1, 9, 10], ["á9", "a10", "B"], [1, "1"]]),
        ),
        (
            "[[1, 2].containsAny([3, 2]), [1, 2].containsAll(1, 3), [1, 2].mean(), [1] + [2]]",
            json!([true, false, 1.5, [1, 2]]),
        ),
        (
            "[{'a': 1, b: 2}.keys(), {a: 1}.values(), {}.isEmpty(), {a: [1]} == {a: [1]}]",
            json!([["a", "b"], [1], true, true]),
        ),
        (
            "[not(empty(read)), taggedWith(file.file, 'sf'), containsNone('ab', 'c')]",
            json!([true, true, true]),
        ),
    ]);
}

#[test]
fn files_links_and_properties_are_reached() {
    assert_values([
        (
            "[file.name, file.folder, file.ext, file('map.png').name]",
            json!(["Dune", "Books", "md", "map.png"]),
        ),
        (
            "[file.ctime.relative(), file.tags, tags]",
            json!(["3 days ago", ["#sf/classic", "#Desert"], ["sf/classic"]]),
        ),
        (
            "file.links",
            json!([
                "[[Frank|Frank]]",
                "[[Emma#Part 1|Emma > Part 1]]",
                "[[map.png|map.png]]"
            ]),
        ),
        (
            "[file.embeds.length, file.backlinks]",
            json!([1, ["[[Books/book 9.md|book 9]]"]]),
        ),
        (
            "[file.hasTag('x', 'desert'), file.hasTag('#sf'), file.hasTag('s'), \
             tags.contains('#SF')]",
            json!([true, true, false, true]),
        ),
        (
            "[file.inFolder('Books/'), file.inFolder('Book'), file.hasProperty('read')]",
            json!([true, false, true]),
        ),
        (
            "[author == this, list(author).contains(link('People/Frank')), author == file]",
            json!([true, true, false]),
        ),
        (
            "[file.hasLink(this), file.hasLink('emma.md'), link('book 9').linksTo(file)]",
            json!([true, true, true]),
        ),
        (
            "[author.asFile().properties.born.year, this.born, this.file.name]",
            json!([1920, "1920-10-08", "Frank"]),
        ),
        (
            "[file.asLink('x'), link('[[Emma|y]]'), link('https://a.example', 'z')]",
            json!([
                "[[Books/Dune.md|x]]",
                "[[Emma|y]]",
                "[z](https://a.example)"
            ]),
        ),
        (
            "[note['space key'] == 'e\u{301}', shelf.row, note['shelf']['row'], status]",
            json!([true, 2, 2, "Done"]),
        ),
        (
            "[code.isType('string'), pages + 1, bought]",
            json!([true, 413, "2030-02-03"]),
        ),
    ]);
}

#[test]
fn a_missing_property_fails_nothing() {
    assert_values([
        (
            "[missing * 2, missing.lower(), missing[0].x, date(missing), missing + '1d']",
            json!([null, null, null, null, null]),
        ),
        (
            "[missing < 5, missing >= 0, missing == 0, missing == null, !missing.contains('a')]",
            json!([false, false, false, true, true]),
        ),
    ]);
}

#[test]
fn an_error_says_what_is_wrong_and_where() {
    for (formula, expected) in [
        (
            "rating + * 2",
            "at character 10 of `rating + * 2`: expected a value, found \"*\"",
        ),
        (
            "'é' + (1",
            "at character 9 of `'é' + (1`: expected \")\", but it ends here",
        ),
        (
            "status = 'a'",
            "character 8 of `status = 'a'`: \"=\" is no operator. Compare with ==",
        ),
        ("a and b", "Write && or ||"),
        ("'open", "no closing '"),
        ("/(/.matches('a')", "this regex is invalid"),
        (
            "file.hastag('a')",
            "character 6 of `file.hastag('a')`: there is no function \"hastag\". Did you mean \
             \"hasTag\"?",
        ),
        ("if(1)", "if() takes 2 or 3 arguments, not 1"),
        ("formula.other", "there is no formula \"other\""),
        (
            "formula.it",
            "a circular reference between formulas: it → it",
        ),
        ("file.mtim", "Did you mean \"mtime\"?"),
        (
            "2 * duration('1h')",
            "there is no * between the types number and duration",
        ),
        ("rating.lower()", "the type number has no function lower()"),
        ("date('2031-02-30')", "\"2031-02-30\" is no date"),
        ("today() + '99999y'", "outside the years"),
        ("number('3 kg')", "\"3 kg\" is no number"),
    ] {
        let value = evaluate(formula).unwrap();
        assert!(
            value["error"]
                .as_str()
                .is_some_and(|error| error.contains(expected)),
            "{formula} is {value}"
        );
    }
}
