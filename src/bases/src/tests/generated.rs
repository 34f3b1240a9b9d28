//! Seeded fuzzing: no input panics, and every reply fits.

use proptest::prelude::*;
use proptest::sample::select;
use serde_json::json;
use strum::VariantNames;

use super::vault::{evaluate, table};
use crate::syntax::{Function, Method};

const ATOMS: &str = r#"0 -1 2.5 1e308 (0/0) '' 'é😀' '1M' '$1$<' '2031-01-31' '[[Emma#|]]' null true [] {a:1} /(é)?/g /\b/ value
index acc file this note rating author read tags shelf missing file.links now() duration('-9999y') link('#')"#;

fn formula() -> impl Strategy<Value = String> {
    let atom = select(ATOMS.split_whitespace().collect::<Vec<_>>()).prop_map(str::to_owned);
    atom.prop_recursive(4, 24, 3, |inner| {
        let arguments = || proptest::collection::vec(inner.clone(), 3);
        let call = |name: &str, count: std::ops::RangeInclusive<usize>, arguments: &[String], extra: usize| {
            format!("{name}({})", arguments[..(count.start() + extra).min(*count.end()).min(3)].join(","))
        };
        prop_oneof![
            2 => (inner.clone(), select(vec!["+", "-", "*", "/", "%", "<", "==", "&&", "||!", "+-"]), inner.clone())
                .prop_map(|(left, operator, right)| format!("({left} {operator} {right})")),
            1 => (inner.clone(), inner.clone()).prop_map(|(a, b)| format!("[{a}, {b}]")),
            1 => (inner.clone(), inner.clone()).prop_map(|(a, b)| format!("({a})[{b}]")),
            2 => (select(Function::VARIANTS), arguments(), 0..2_usize).prop_map(move |(name, arguments, extra)| {
                call(name, name.parse::<Function>().unwrap().arguments(), &arguments, extra)
            }),
            5 => (inner.clone(), select(Method::VARIANTS), arguments(), 0..2_usize).prop_map(move |(on, name, arguments, extra)| {
                format!("({on}).{}", call(name, name.parse::<Method>().unwrap().arguments(), &arguments, extra))
            }),
        ]
    })
}

proptest! {
    #![proptest_config(testing::seeded(700))]

    #[test]
    fn a_well_formed_formula_parses_and_evaluates_in_every_role(formula in formula()) {
        let view = json!({
            "sort": "formula.it",
            "groupBy": "formula.it",
            "summaries": {"formula.it": "Median"}
        });
        match table(&json!({"formulas": {"it": formula}, "views": [view]}).to_string()) {
            Ok(reply) => {
                let reply = reply.to_string();
                prop_assert!(
                    !reply.contains("at character") && reply.chars().count() <= 16_000,
                    "{reply}"
                );
            }
            Err(error) if error.message.contains("fails for every row") => {
                prop_assert!(!error.message.contains("at character"), "{error}");
            }
            Err(error) => prop_assert_eq!(error.kind, protocol::ErrorKind::TooLarge),
        }
    }

    #[test]
    fn any_text_is_a_value_or_an_error(
        text in r#"([-+*/%!<>=&|().,:\[\]{}"'\\ 0-9eé😀u]|if|this|formula|note){0,14}"#
    ) {
        prop_assert!(evaluate(&text).is_ok());
    }

    #[test]
    fn any_regex_is_a_value_or_an_error(regex in r"([-+*?|().,:\[\]{}^$<=!\\0-2abdkpuwé]){1,10}") {
        let formula = format!("'ab é2'.replace(/{regex}/g, '$1').split(/{regex}/)");
        prop_assert!(evaluate(&formula).is_ok());
    }

    #[test]
    fn any_yaml_is_a_table_or_an_error(
        yaml in r"(filters|views|formulas|sort|not|limit|: |\n|  |- |[\[\]{},!&*'1é]){0,14}"
    ) {
        if crate::check(&yaml).is_ok() {
            prop_assert!(table(&yaml).is_ok());
        }
    }
}
