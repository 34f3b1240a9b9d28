use protocol::ErrorKind;
use serde_json::{Map, Value, json};

use super::vault::{evaluate, table};

const THOUSAND: &str = "'x'.repeat(1000).split('')";

#[test]
fn a_formula_past_its_budget_is_too_large() {
    for formula in [
        "'x'.repeat(1e9)".to_owned(),
        "'x'.repeat(1 / 0)".to_owned(),
        "'x'.repeat(1e5).replace('x', '$`')".to_owned(),
        format!("{THOUSAND}.join('x'.repeat(1e6))"),
        format!("{THOUSAND}.reduce(acc + acc, 'x')"),
        format!("{THOUSAND}.reduce([acc, acc], 1)"),
        format!("{THOUSAND}.reduce({{a: acc}}, 1)"),
        format!("{THOUSAND}.map({THOUSAND}.map({THOUSAND}).length)"),
        r"/^(a|aa)+\1b/.matches('a'.repeat(60))".to_owned(),
        "/(?=.*y)x/.matches('x'.repeat(1e6))".to_owned(),
    ] {
        assert_eq!(
            evaluate(&formula).map_err(|error| error.kind),
            Err(ErrorKind::TooLarge),
            "{formula}"
        );
    }
    assert_eq!(
        evaluate("/(a+)+$/.matches('a'.repeat(60) + '!')").unwrap(),
        false
    );
    assert!(
        evaluate("/(a{99}){99}/").unwrap()["error"]
            .as_str()
            .unwrap()
            .contains("too large")
    );
}

/// A test's thread has the same stack as the daemon's.
#[test]
fn deep_nesting_is_refused_and_a_long_chain_is_not() {
    for (open, close) in [
        ("(", ")"),
        ("[", "]"),
        ("-", ""),
        ("if(1,", ")"),
        ("[1].map(", ")"),
        ("1+(", ")"),
        ("{a:", "}"),
    ] {
        let nested = |depth: usize| {
            evaluate(&format!("{}1{}", open.repeat(depth), close.repeat(depth))).unwrap()
        };
        assert!(
            nested(5_000)["error"]
                .as_str()
                .unwrap()
                .contains("nested more than 100 levels"),
            "{open}"
        );
        assert!(nested(45).get("error").is_none(), "{open}");
    }
    assert_eq!(
        evaluate(&format!("1{}", "+1.abs()".repeat(5_000))).unwrap(),
        5_001
    );
}

fn chain(length: usize, formula: impl Fn(String) -> String) -> protocol::Result<Value> {
    let mut formulas: Map<_, _> = (0..length)
        .map(|n| {
            (
                format!("f{n}"),
                formula(format!("formula.f{}", n + 1)).into(),
            )
        })
        .collect();
    formulas.insert(format!("f{length}"), 1.into());
    table(&json!({"formulas": formulas, "views": [{"order": ["formula.f0"]}]}).to_string())
}

#[test]
fn formulas_that_name_each_other_are_evaluated_once_and_not_too_deep() {
    assert_eq!(
        chain(50, |next| format!("{next} + {next}")).unwrap()["rows"][0]["values"][0],
        1_u64 << 50
    );
    for formula in ["@", "[1].map(@)[0]", "max(1 + @, 1)", "'a'.contains(@)"] {
        assert_eq!(
            chain(1_000, |next| formula.replace('@', &next))
                .unwrap_err()
                .kind,
            ErrorKind::TooLarge
        );
    }
}

#[test]
fn a_long_cell_is_cut_to_the_allowance() {
    let formulas =
        json!({"text": "'\"é'.repeat(2e4)", "list": "'x'.repeat(9e3).split('')", "short": "1"});
    let reply = table(&json!({"formulas": formulas}).to_string()).unwrap();
    assert!((15_000..=16_000).contains(&reply.to_string().chars().count()));
    let row = &reply["rows"][0];
    assert!(row["values"][1].as_str().unwrap().ends_with('…'));
    assert_eq!(
        (&row["values"][3], &row["truncated"], &reply["nextOffset"]),
        (&json!(1), &json!(true), &json!(1))
    );
}
