use serde_json::{Value, json};

use super::vault::table;
use crate::check;

fn books(view: &str) -> Value {
    table(&format!(
        "filters: file.inFolder('Books')\nsummaries: {{twice: values.sum() * 2}}\n\
         views: [{{{view}}}]"
    ))
    .unwrap()
}

fn names(table: &Value) -> Vec<&str> {
    table["rows"]
        .as_array()
        .unwrap()
        .iter()
        .map(|row| row["values"][0].as_str().unwrap())
        .collect()
}

#[test]
fn filters_nest_and_a_views_adds_to_the_bases() {
    let view = books(
        "filters: {or: [done, {and: [author, {not: ['rating == 4', 'rating == 1']}]}], not: []}",
    );
    assert_eq!(names(&view), ["Dune", "Emma"]);
}

#[test]
fn rows_sort_as_people_expect_with_empty_values_last() {
    assert_eq!(
        names(&books("sort: [{property: file.name}]")),
        ["book 9", "book 10", "Dune", "Emma"]
    );
    let by_two = books(
        "sort: [{column: note.read, direction: DESC}, {property: rating, direction: desc}], \
         limit: 3",
    );
    assert_eq!(
        (names(&by_two), &by_two["total"]),
        (vec!["Emma", "Dune", "book 9"], &json!(3))
    );
}

#[test]
fn links_to_one_file_make_one_group() {
    let grouped = books("groupBy: {property: author, direction: DESC}, sort: [{property: rating}]");
    assert_eq!(names(&grouped), ["Emma", "Dune", "book 10", "book 9"]);
    assert_eq!(
        (
            &grouped["rows"][2]["group"],
            grouped["rows"][3].get("group")
        ),
        (&json!("[[Nobody]]"), None)
    );
    assert_eq!(
        names(&books("groupBy: author, groupOrder: [null, '[[Frank]]']")),
        ["book 9", "Dune", "Emma"]
    );
}

#[test]
fn every_summary_is_taken_of_all_rows() {
    for (column, name, expected) in [
        ("rating", "Average", json!(4)),
        ("rating", "Min", json!(3)),
        ("rating", "Max", json!(5)),
        ("rating", "sum", json!(12)),
        ("rating", "Range", json!(2)),
        ("rating", "Median", json!(4)),
        ("rating", "Stddev", json!((2.0_f64 / 3.0).sqrt())),
        ("rating", "twice", json!(24)),
        ("read", "Earliest", json!("2031-01-31")),
        ("read", "Latest", json!("2031-03-01")),
        ("read", "Range", json!("a month")),
        ("done", "Checked", json!(1)),
        ("done", "Unchecked", json!(1)),
        ("author", "Empty", json!(1)),
        ("author", "Filled", json!(3)),
        ("author", "Unique", json!(2)),
    ] {
        assert_eq!(
            books(&format!("summaries: {{{column}: {name}}}"))["summaries"][column],
            expected,
            "{name}"
        );
    }
    assert!(books("summaries: {rating: Total}")["summaries"]["rating"]["error"].is_string());
}

#[test]
fn nothing_is_passed_over_in_silence() {
    for (view, warning) in [
        (
            "filters: rating > 3",
            "The filter failed for 1 file, and leaves them out. For \"Books/book 9.md\"",
        ),
        (
            "summaries: {rating: Sum}",
            "Sum of \"rating\" leaves out what is no number: 1 of its values.",
        ),
        (
            "filters: ratting > 3",
            "No note has the property \"ratting\".",
        ),
        (
            "filters: file.hasProperty('a'), sort: [b], order: [RATING, c]",
            "property \"a\" or \"b\" or \"c\".",
        ),
        (
            "columns: [rating]",
            "views[0].columns was ignored. Did you mean \"order\"?",
        ),
    ] {
        let reply = books(view);
        assert!(
            reply["warnings"][0]
                .as_str()
                .is_some_and(|text| text.contains(warning)),
            "{reply}"
        );
    }
    let through_a_formula =
        table("formulas: {a: formula.b, b: ratting}\nviews: [{order: [formula.a]}]").unwrap();
    assert!(
        through_a_formula["warnings"][0]
            .as_str()
            .unwrap()
            .contains("ratting")
    );
}

#[test]
fn a_misspelt_or_misplaced_filter_is_refused_with_the_base_that_was_meant() {
    for (yaml, rows) in [
        ("filter: done", &["Dune"][..]),
        ("Filters: done", &["Dune"]),
        ("and: [done]", &["Dune"]),
        ("limit: 1", &["Dune"]),
        (
            "filters: read\nsort: [{property: rating}]",
            &["Emma", "Dune"],
        ),
        ("view: {filters: done}", &["Dune"]),
        ("views: [{filtres: done}]", &["Dune"]),
        (
            "views: [{where: read, sort_by: rating, limt: 1}]",
            &["Emma"],
        ),
        (
            "views: [{filters: read, groupby: rating}]",
            &["Emma", "Dune"],
        ),
    ] {
        let message = table(yaml).unwrap_err().message;
        let call: Value = message[message.find('{').unwrap()..].parse().unwrap();
        assert_eq!(
            names(&table(call["content"].as_str().unwrap()).unwrap()),
            rows,
            "{yaml}"
        );
    }
}

#[test]
fn an_order_that_would_do_nothing_is_refused() {
    for (view, expected) in [
        ("sort: [formula.gone]", "there is no formula \"gone\""),
        ("groupBy: file.nmae", "fails for every row"),
        (
            "sort: [{property: rating, dir: DESC}]",
            "has the key \"dir\"",
        ),
        (
            "sort: [{property: rating, direction: DESC, limit: 1}]",
            "has the key \"limit\"",
        ),
    ] {
        let message = table(&format!("views: [{{{view}}}]")).unwrap_err().message;
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn a_layouts_own_keys_are_left_alone() {
    let reply = books(
        "cardSize: 200, folders: x, groupId: 1, short: true, startDate: read, columnSize: {a: 1}",
    );
    assert_eq!((&reply["total"], reply.get("warnings")), (&json!(4), None));
}

#[test]
fn a_broken_filter_is_an_error_with_its_place() {
    for (yaml, expected) in [
        (
            "filters:\n  and:\n    - done\n    - or: ['rating >']",
            "filters.and[1].or[0], at character 9 of `rating >`",
        ),
        (
            "views:\n  - filters: nope(1)",
            "views[0].filters, at character 1",
        ),
        (
            "formulas: {a: formula.b, b: 1 +}\nfilters: formula.a",
            "formula \"b\", at character 4",
        ),
        (
            "formulas: {a: formula.b, b: formula.a}\nfilters: formula.a",
            "a → b → a",
        ),
        ("filters:\n  status: done", "only and, or and not are keys"),
        (
            "filters:\n  and:\n    - !done",
            "line 3: a formula that starts with ! must be in quotes",
        ),
        (
            "a: 1\nfilters: !file.hasTag(\"a\")",
            "line 2: a formula that starts with ! must be in quotes",
        ),
        ("a: 1\nviews: [", "the YAML can't be read, line 2"),
        (
            "views: [{limit: -1}]",
            "views[0].limit must be a whole number",
        ),
        ("views: table", "views must be a list"),
    ] {
        let error = table(yaml).unwrap_err().to_string();
        assert!(
            error.starts_with("InvalidRequest") && error.contains(expected),
            "{error}"
        );
        assert!(check(yaml).unwrap_err().contains(expected));
    }
    assert!(
        table("filters: file.nmae == 'a'")
            .unwrap_err()
            .message
            .contains("fails for every file")
    );
}

#[test]
fn a_base_reads_alike_however_it_is_saved() {
    let yaml = "filters: rating == 5\n\nviews:\n  - name: é\n";
    assert_eq!(
        table(&format!("\u{feff}{}", yaml.replace('\n', "\r\n"))),
        table(yaml)
    );
    assert_eq!((check(yaml), check("")), (Ok(()), Ok(())));
}
