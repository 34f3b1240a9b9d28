use proptest::prelude::*;
use serde_json::{Value, json};

use super::*;

fn card(id: &str, text: &str) -> Value {
    json!({"id": id, "type": "text", "text": text, "x": -10, "y": 5, "width": 250, "height": 60})
}

fn with(mut item: Value, key: &str, value: Value) -> Value {
    item[key] = value;
    item
}

fn canvas(nodes: &[Value], edges: &[Value]) -> String {
    json!({"nodes": nodes, "edges": edges}).to_string()
}

fn edge() -> Value {
    json!({"id": "e", "fromNode": "a", "toNode": "b"})
}

#[test]
fn faults_are_named_and_a_plugins_keys_are_none() {
    let a = card("a", "");
    let b = card("b", "");
    let styled = with(
        with(a.clone(), "styleAttributes", json!({"shape": 1})),
        "color",
        json!("#f80"),
    );
    for valid in [
        "",
        "\u{feff}{}",
        "{\"metadata\":1}",
        &canvas(&[styled, b.clone()], &[edge()]),
    ] {
        assert_eq!(check(valid), Ok(()), "{valid}");
    }
    let one = |key, value| canvas(&[with(a.clone(), key, value)], &[]);
    let faults = [
        ("{\"nodes\":[}".to_owned(), "line 1 column 11"),
        ("[]".to_owned(), "not a JSON object"),
        ("{\"edges\":{}}".to_owned(), "\"edges\" is not a list"),
        (one("x", json!("3")), "nodes[0] needs the number \"x\""),
        (one("text", json!(null)), "needs the string \"text\""),
        (one("type", json!("file")), "needs the string \"file\""),
        (one("type", json!("note")), "one of text, file, link, group"),
        (one("color", json!("red")), "\"color\""),
        (
            canvas(&[a.clone(), a.clone()], &[]),
            "nodes[1] repeats the id \"a\"",
        ),
        (
            canvas(std::slice::from_ref(&a), &[edge()]),
            "edges[0] has the \"toNode\" \"b\"",
        ),
        (
            canvas(&[a.clone(), b], &[with(edge(), "toSide", json!("up"))]),
            "\"toSide\"",
        ),
    ];
    for (text, fault) in faults {
        assert!(
            check(&text).unwrap_err().contains(fault),
            "{text}: {:?}",
            check(&text)
        );
    }
}

#[test]
fn a_new_card_is_laid_out_like_its_file() {
    let added = |text: &str| {
        let new = with_card(text, "Milk").unwrap();
        new.replace(
            Canvas::parse(&new).unwrap().nodes.last().unwrap().id(),
            "ID",
        )
    };
    let milk = |x, y| {
        format!(
            r#"{{"id":"ID","type":"text","text":"Milk","x":{x},"y":{y},"width":400,"height":60}}"#
        )
    };
    let as_obsidian =
        |nodes: String| format!("{{\n\t\"nodes\":[\n\t\t{nodes}\n\t],\n\t\"edges\":[]\n}}");
    assert_eq!(added(""), as_obsidian(milk(0, 0)));
    assert_eq!(added("{}"), format!("{{\"nodes\":[{}]}}", milk(0, 0)));
    let first = card("a", "Tea");
    assert_eq!(
        added(&as_obsidian(first.to_string())),
        as_obsidian(format!("{first},\n\t\t{}", milk(-10, 105)))
    );
    let pretty = |nodes: Value| format!("{:#}", json!({"nodes": nodes})).replace('\n', "\r\n");
    assert_eq!(
        added(&pretty(json!([first]))),
        pretty(json!([first, milk(-10, 105).parse::<Value>().unwrap()]))
    );
}

#[test]
fn changes_are_told_by_card() {
    let long = |end: &str| card("l", &format!("{} {end}", "word ".repeat(40).trim()));
    let before = canvas(
        &[
            card("a", "Tea"),
            card("b", "Milk"),
            card("c", "Jam"),
            card("m", "Egg"),
            long("no"),
        ],
        &[],
    );
    let moved = with(card("m", "Egg"), "x", json!(900));
    let nodes = [
        card("a", "Green\ntea"),
        with(card("b", "Milk"), "color", json!("1")),
        moved,
        long("yes"),
        card("d", "Oil"),
    ];
    let changes = changes(&before, &canvas(&nodes, &[edge()]));
    let told: Vec<String> = changes.iter().map(ToString::to_string).collect();
    assert!(
        told[4].ends_with("word no\" to \"…word word word word word word yes\""),
        "{}",
        told[4]
    );
    let others = [
        "remove the card \"Jam\"",
        "change the card \"Tea\" to the card \"Green tea\"",
        "change the color of the card \"Milk\"",
        "move or resize the card \"Egg\"",
        "add the card \"Oil\"",
        "add the arrow from \"Green tea\" to \"Milk\"",
    ];
    assert_eq!([&told[..4], &told[5..]].concat(), others);
}

#[test]
fn only_cards_and_labels_are_text_and_offsets_lead_back() {
    let json = r#"{"text":"root","nodes":[{"id":"a","type":"text","text":"caf\u00e9s\nopen late","more":{"text":"no"}}],
        "edges":[{"label":"then"}]}"#;
    let cards = CardText::of(json);
    assert_eq!(cards.text, "cafés\nopen late\n\nthen\n\n");
    for word in ["caf", "open", "late", "then"] {
        assert_eq!(
            cards.offset_in_json(cards.text.find(word).unwrap()),
            json.find(word).unwrap()
        );
    }
}

proptest! {
    #![proptest_config(testing::seeded(64))]

    #[test]
    fn a_card_only_inserts_bytes_and_overlaps_nothing(
        places in prop::collection::vec((-900.0..900.0, -900.0..900.0, 0.0..500.0_f64), 0..4),
        (content, is_pretty, has_list) in ("[a-z\"\\\\\\]},:\n é]{0,20}", any::<bool>(), any::<bool>()),
    ) {
        let node = |(index, (x, y, height)): (usize, &(f64, f64, f64))| json!({
            "id": index.to_string(),
            "type": "text",
            "text": content,
            "x": x,
            "y": y,
            "width": 9,
            "height": height
        });
        let nodes: Vec<_> = places.iter().enumerate().map(node).collect();
        let mut root = json!({"plugin": {"nodes": [{}]}});
        if has_list || !nodes.is_empty() {
            root["nodes"] = json!(nodes);
        }
        let old = if is_pretty {
            format!("\u{feff}{root:#}")
        } else {
            root.to_string()
        };
        let new = with_card(&old, &content).unwrap();
        prop_assert_eq!(check(&new), Ok(()));
        let same_start = old
            .bytes()
            .zip(new.bytes())
            .take_while(|(old, new)| old == new)
            .count();
        prop_assert!(new.as_bytes().ends_with(&old.as_bytes()[same_start..]));
        let added = Canvas::parse(&new).unwrap().nodes.swap_remove(places.len());
        prop_assert_eq!(added.string("text"), Some(content.as_str()));
        prop_assert!(
            places
                .iter()
                .all(|(_, y, height)| added.number("y").unwrap() > y + height)
        );
    }
}
