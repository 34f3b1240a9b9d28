use protocol::Result;
use serde_json::{Value, json};

use crate::set_properties;

fn changed(text: &str, set: Value, remove: &[&str]) -> Result<String> {
    let remove: Vec<String> = remove.iter().map(|key| key.to_string()).collect();
    set_properties(text, set.as_object().unwrap(), &remove).map(|set| set.text)
}

fn note(yaml: &str) -> String {
    format!("---\n{yaml}---\nbody")
}

#[test]
fn a_value_changes_in_its_own_style() {
    let cases = [
        ("k:   1 # why\nz: 0\n", json!(2), "k:   2 # why\nz: 0\n"),
        (
            "\"k\": 'a # b' # why\n",
            json!("it's"),
            "\"k\": 'it''s' # why\n",
        ),
        ("K: \"a\"\r\n", json!("b"), "K: \"b\"\r\n"),
        ("k: 0x10\n", json!(16), "k: 0x10\n"),
        ("k: # why\n", json!("2031-02-03"), "k: 2031-02-03 # why\n"),
        ("k: a\n", json!(null), "k:\n"),
        (
            "k: ['a',b ] # why\n",
            json!(["a", "b", "c, d"]),
            "k: ['a',b, \"c, d\" ] # why\n",
        ),
        (
            "k:\n- 'a' # one\n- b\n\n# next\nz: 0\n",
            json!(["new", "a"]),
            "k:\n- new\n- 'a' # one\n\n# next\nz: 0\n",
        ),
        (
            "k: a\r\n",
            json!(["[[N]]", "no"]),
            "k:\r\n  - \"[[N]]\"\r\n  - \"no\"\r\n",
        ),
        (
            "k: |\n  text\n  # text\n# next\n",
            json!("a\nb"),
            "k: \"a\\nb\"\n# next\n",
        ),
        ("  é: 1\n", json!({"a": [1]}), "  é: 1\n  k:\n    a: [1]\n"),
        (
            "k:\t\tv\nz:\t\"a:\tb\"\n",
            json!("w"),
            "k:\t\tw\nz:\t\"a:\tb\"\n",
        ),
        (
            "k: [\"a\", 'b, ]', [c], é]\n",
            json!(["é", ["c"], "a", "d"]),
            "k: [é, [c], \"a\", d]\n",
        ),
        (
            "k: [\n  \"a\", # one\n  # two\n  'b'\n]\n",
            json!(["b", "a", "c"]),
            "k: [\n  # two\n  'b',\n  \"a\", # one\n  c\n]\n",
        ),
        (
            "k: [\r\n  \"a\",\r\n  b,\r\n]\r\n",
            json!(["a"]),
            "k: [\r\n  \"a\",\r\n]\r\n",
        ),
        ("k: [\n  'a', b\n]\n", json!(["a"]), "k: ['a']\n"),
        (
            "k:\n  - a\n  # about b\n  - b\n",
            json!(["b"]),
            "k:\n  # about b\n  - b\n",
        ),
        (
            "k:\n  # why\n  a: \"x\" # keep\n  b: 2\n",
            json!({"a": "x", "b": 3}),
            "k:\n  # why\n  a: \"x\" # keep\n  b: 3\n",
        ),
        (
            "# only a comment\n",
            json!("12:30"),
            "# only a comment\nk: \"12:30\"\n",
        ),
    ];
    for (yaml, value, expected) in cases {
        assert_eq!(
            changed(&note(yaml), json!({"k": value}), &[]).unwrap(),
            note(expected)
        );
    }
}

#[test]
fn a_removed_property_takes_only_its_own_lines() {
    let text = note("# top\na:\n  - 1\n  # inner\n  - 2\n\n# about b\nb: 1\n");
    assert_eq!(
        changed(&text, json!({}), &["a"]).unwrap(),
        note("# top\n\n# about b\nb: 1\n")
    );
    assert_eq!(
        set_properties(&text, &Default::default(), &["c".to_owned()])
            .unwrap()
            .absent,
        ["c"]
    );
}

#[test]
fn new_frontmatter_goes_after_the_byte_order_mark() {
    let text = changed("\u{feff}# T\r\n", json!({"k": true}), &[]).unwrap();
    assert_eq!(text, "\u{feff}---\r\nk: true\r\n---\r\n# T\r\n");
}

#[test]
fn what_cannot_be_changed_safely_is_refused_with_its_line() {
    let refusal = |text: &str| changed(text, json!({"k": 2}), &[]).unwrap_err().message;
    assert!(refusal(&note("a: 1\nk: [x\n")).contains("line 3"));
    assert!(refusal(&note("a: 1\nk: &shared 1\nb: *shared\n")).contains("line 3"));
    assert!(refusal(&note("{a: 1, k: 1}\n")).contains("line 2"));
    for unclosed in ["---\na: 1\nbody", "---\n# why\nmy key: 1\nbody"] {
        assert!(refusal(unclosed).contains("line 1"));
    }
    assert!(
        changed("", json!({"k": 1}), &["k"])
            .unwrap_err()
            .message
            .contains("twice")
    );
}
