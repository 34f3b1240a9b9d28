use std::time::Instant;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use protocol::{ErrorKind, Result};

use super::property::ValueTest;
use super::{Haystack, Logic, Pattern, Query, Test, snippet};

const PARTS: [&str; 30] = [
    " ",
    " ",
    " ",
    "\"",
    "/",
    "(",
    ")",
    "[",
    "]",
    " [k:",
    "-",
    "\\",
    " OR ",
    ":",
    "<",
    ">=",
    "5",
    "2031-02-03",
    "é",
    "İ",
    "\u{301}",
    "’",
    "tag:",
    "file:",
    " line:",
    " line:(",
    "task-todo:",
    "match-case:",
    "content:",
    "null",
];

fn parse(text: &str) -> Result<Query> {
    super::parse(text, false, Instant::now())
}

fn spelled<T>(logic: &Logic<T>, test: fn(&T) -> String) -> String {
    let joined = |parts: &[Logic<T>], sign| match parts {
        [only] => spelled(only, test),
        _ => format!(
            "({})",
            parts
                .iter()
                .map(|part| spelled(part, test))
                .collect::<Vec<_>>()
                .join(sign)
        ),
    };
    match logic {
        Logic::Not(inner) => format!("!{}", spelled(inner, test)),
        Logic::All(parts) => joined(parts, " "),
        Logic::Any(parts) => joined(parts, "|"),
        Logic::Is(own) => test(own),
    }
}

fn pattern(pattern: &Pattern) -> String {
    match pattern {
        Pattern::Text { needle, .. } => format!("<{needle}>"),
        Pattern::Regex(regex) => regex.to_string(),
    }
}

fn test(own: &Test) -> String {
    match own {
        Test::Text(text) => pattern(text),
        Test::Content(text) => format!("in{}", pattern(text)),
        Test::Path(text) => format!("path{}", pattern(text)),
        Test::File(text) => format!("file{}", pattern(text)),
        Test::Tag(tag) => format!("tag<{tag}>"),
        Test::Within(unit, inner) => format!("{unit:?}:{}", spelled(inner, test)),
        Test::Property(property) => {
            let values = property
                .value
                .as_ref()
                .map(|logic| spelled(logic, value))
                .unwrap_or_default();
            format!(
                "{}={values}",
                property.names.iter().map(pattern).collect::<String>()
            )
        }
    }
}

fn value(test: &ValueTest) -> String {
    match test {
        ValueTest::Holds(text) => pattern(text),
        ValueTest::Equals(text) => format!("is{}", pattern(text)),
        ValueTest::Compares(allowed, bound) => format!("{allowed:?}{bound:?}"),
    }
}

fn assert_parses(cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        let query = parse(text).unwrap();
        assert_eq!(spelled(&query.logic, test), *expected, "{text}");
    }
}

#[test]
fn operators() {
    assert_parses(&[
        ("A b OR c", "((<a> <b>)|<c>)"),
        ("a (b OR \"c d\") -e", "(<a> (<b>|<c d>) !<e>)"),
        (r#"-"a \"b\"" -(c OR d)"#, r#"(!<a "b"> !(<c>|<d>))"#),
        (
            "tag:#A/b -path:\"x y\" File:/^a b/",
            "(tag<a/b> !path<x y> file/^a b/)",
        ),
        (
            "[due] [Due Date: 2031] [a:x OR \"y z\"]",
            "(<due>= <due date>=<2031> <a>=(<x>|is<y z>))",
        ),
        ("(a b) OR c", "((<a> <b>)|<c>)"),
        ("a -(b c)", "(<a> !(<b> <c>))"),
        (
            "tag:(a OR -b) path:(c d) file:(1) e",
            "((tag<a>|!tag<b>) (path<c> path<d>) file<(1)> <e>)",
        ),
        (
            "[k:(a OR b)] [n] [✓]",
            "(<k>=(<a>|<b>) (<[n]>|<n>=) (<[✓]>|<✓>=))",
        ),
        ("[up:[[Home]]]", "<up>=<[[home]]>"),
        (r"/a[/]\/ b/", r"/a[/]\/ b/"),
        ("idea.md", "(<idea.md>|file<idea.md>)"),
    ]);
}

#[test]
fn operators_nest() {
    assert_parses(&[
        ("line:(a -b) -block:c", "(Line:(in<a> !in<b>) !Block:in<c>)"),
        (
            "section:(line:(a b) tag:c)",
            "Section:(Line:(in<a> in<b>) tag<c>)",
        ),
        (
            r#"task:(call OR "a) b") task-todo: task-done:"""#,
            "(Task:(in<call>|in<a) b>) OpenTask:() DoneTask:())",
        ),
        (r"line:(/\(/ a) content:(b)", r"(Line:(in/\(/ in<a>) in<b>)"),
        (
            "match-case:line:(A ignore-case:B) C",
            "(Line:(in<A> in<b>) <c>)",
        ),
        ("(tag:a tag:b) file:-old", "((tag<a> tag<b>) file<-old>)"),
        (
            "[a OR b:< 5] [/^c/:-d -5]",
            "(<a><b>=[Less]Number(5.0) /^c/=(!<d> <-5>))",
        ),
        (
            r#"[a:"x OR y"] [b:"]"] [c:>=1 <=2]"#,
            "(<a>=is<x or y> <b>=is<]> <c>=([Greater, Equal]Number(1.0) [Less, Equal]Number(2.0)))",
        ),
    ]);
}

#[test]
fn everything_else_is_text() {
    assert_parses(&[
        ("C++ (draft", "(<c++> <(draft>)"),
        ("what's a:b (c)", "(<what's> <a:b> <(c)>)"),
        ("\"open [half", "(<\"open> <[half>)"),
        (
            "- [ ] [x] [[My Note]] [^1] [t](u)",
            "(<-> <[ ]> <[x]> <[[my note]]> <[^1]> <[t](u)>)",
        ),
        (
            "/usr/bin a / b / --force ->",
            "(</usr/bin> <a> </> <b> </> <--force> <->>)",
        ),
        ("OR a or tag: \"\" OR", "(<or> <a> <or> <tag:> <\"\"> <or>)"),
    ]);
}

#[test]
fn a_bad_regex_is_refused_with_the_reason() {
    for (text, reason) in [
        ("/(a/", "unclosed group"),
        ("/[a/", "unclosed character class"),
        ("/(?=a)/", "look-"),
    ] {
        let error = parse(text).unwrap_err();
        assert!(
            error.kind == ErrorKind::InvalidRequest && error.message.contains(reason),
            "{error}"
        );
    }
    assert_eq!(
        parse("/((a{99}){99}){99}/").unwrap_err().kind,
        ErrorKind::TooLarge
    );
    assert_eq!(
        parse(&"/a/ ".repeat(9)).unwrap_err().kind,
        ErrorKind::TooLarge
    );
}

#[test]
fn no_mix_of_signs_breaks_it() {
    let signs = [
        "\"", "/", "(", ")", "[", "]", "-", "\\", " OR ", "tag:", ":", "é",
    ];
    for number in 0..signs.len().pow(4) {
        let text: String = (0..4)
            .map(|place| signs[number / signs.len().pow(place) % signs.len()])
            .collect();
        assert!(
            parse(&text).is_ok() || text.matches('/').count() > 1,
            "{text}"
        );
    }
    assert!(
        parse(&"-line:".repeat(680)).is_ok()
            && parse(&format!("[k:{}]", "-(".repeat(2_000))).is_ok()
    );
    assert!(parse(&format!("{}a OR b{}", "(".repeat(2_000), ")".repeat(2_000))).is_ok());
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 3_000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_query_parses_and_runs_or_names_its_regex(
        parts in prop::collection::vec(select(&PARTS[..]), 1..14)
    ) {
        let text = format!("x{}", parts.concat());
        match parse(
            text.strip_prefix("x ")
                .filter(|rest| rest.contains('x'))
                .unwrap_or(&text),
        ) {
            Err(error) => prop_assert!(error.message.contains("regex"), "{text}: {error}"),
            Ok(query) => {
                let patterns: Vec<_> = query.wanted_patterns().cloned().collect();
                let shown = snippet(&Haystack::new(&text), &patterns);
                prop_assert!(
                    shown.is_none_or(|shown| text[shown.offset..].starts_with(shown.text))
                );
                for (test, _) in query.tests() {
                    if let Test::Property(property) = test {
                        property.accepts(&serde_json::json!([text, 1, null]));
                    }
                }
            }
        }
    }
}
