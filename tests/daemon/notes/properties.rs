use super::{act, edit, on};
use crate::support::{Refused, Reply, Value, World, column, json};

fn change(world: &World, fields: Value) -> Reply {
    act(world, on(world, "set_properties", "n.md", fields))
}

#[test]
fn every_other_byte_stays() {
    let world = World::trusting();
    let cases = [
        (
            "---\nz: 'q'\ndue: 2031-02-03 # soft\n---\nb",
            "---\nz: 'q'\ndue: 2031-02-03 # soft\ndone: true\n---\nb",
        ),
        (
            "---\ndone:  false # ask\na: \"1\"\n---\n",
            "---\ndone:  true # ask\na: \"1\"\n---\n",
        ),
        (
            "\u{feff}---\r\na: 1\r\n---\r\nb\n",
            "\u{feff}---\r\na: 1\r\ndone: true\r\n---\r\nb\n",
        ),
        ("\u{feff}b\n", "\u{feff}---\ndone: true\n---\nb\n"),
        ("---\na: 1\n---", "---\na: 1\ndone: true\n---"),
    ];
    for (before, after) in cases {
        world.put("n.md", before);
        let reply = change(&world, json!({"set": {"done": true}})).unwrap();
        assert_eq!(
            (world.text("n.md"), &reply["revision"]),
            (after.to_owned(), &json!(world.revision("n.md")))
        );
    }
}

#[test]
fn null_empties_a_property_and_an_absent_one_is_a_warning() {
    let world = World::trusting();
    world.put("n.md", "---\na: 1\nb: 2\n---\n");
    let reply = change(&world, json!({"set": {"a": null}, "remove": ["b", "c"]})).unwrap();
    assert_eq!(world.text("n.md"), "---\na:\n---\n");
    assert_eq!(
        reply["warnings"],
        json!(["There was no property \"c\" to remove."])
    );
    change(&world, json!({})).refused("InvalidRequest");
}

#[test]
fn broken_frontmatter_is_refused_with_its_line_and_the_note_still_works() {
    let world = World::trusting();
    let levels = (1..30).map(|n| format!("\na{n}: &a{n} [{}]", format!("*a{}, ", n - 1).repeat(9)));
    let cases = [
        ("a: 1\nk: [x".to_owned(), "line 3"),
        (
            format!("k: {}", "[".repeat(100_000)),
            "line 2: values are nested",
        ),
        (
            format!("a0: &a0 x{}", levels.collect::<String>()),
            "aliases",
        ),
    ];
    for (yaml, cause) in cases {
        let text = format!("---\n{yaml}\n---\n# H\nwalrus\n");
        world.put("n.md", &text);
        let message = change(&world, json!({"set": {"done": true}})).refused("InvalidRequest");
        assert!(message.contains(cause), "{message}");
        assert_eq!(world.text("n.md"), text);

        let outline = act(&world, json!({"action": "outline", "path": "n.md"})).unwrap();
        assert!(outline["warnings"][0].as_str().unwrap().contains(cause));
        edit(
            &world,
            "n.md",
            json!([{"find": "walrus", "replace": "seal"}]),
        )
        .unwrap();
        let section = act(
            &world,
            json!({"action": "read", "path": "n.md", "heading": "H"}),
        )
        .unwrap();
        assert_eq!(section["content"], "# H\nseal\n");
        let found = act(&world, json!({"action": "search", "query": "seal"})).unwrap();
        assert_eq!(column(&found["matches"], "path"), ["n.md"]);
    }
}

#[test]
fn only_a_note_has_properties() {
    let world = World::trusting();
    world.put("table.csv", "a,b\n");
    act(
        &world,
        on(
            &world,
            "set_properties",
            "table.csv",
            json!({"set": {"a": 1}}),
        ),
    )
    .refused("InvalidRequest");
    assert_eq!(world.text("table.csv"), "a,b\n");
}

#[test]
fn a_value_is_written_in_the_type_of_its_property() {
    let world = World::trusting();
    let set = |values| {
        world.put("n.md", "");
        let reply = act(
            &world,
            on(&world, "set_properties", "n.md", json!({"set": values})),
        )
        .unwrap();
        (
            world.text("n.md").replace("---\n", ""),
            super::warnings(&reply),
        )
    };
    let lists =
        set(json!({"Tags": "a, #b", "aliases": "x y", "cssclasses": "wide dark", "rating": "7"}));
    let expected =
        "Tags:\n  - a\n  - b\naliases:\n  - x y\ncssclasses:\n  - wide\n  - dark\nrating: \"7\"\n";
    assert_eq!(lists, (expected.to_owned(), String::new()));

    let types = json!({
        "Rating": "number",
        "seen": "checkbox",
        "genre": "multitext",
        "isbn": "text",
        "due": "date"
    });
    world.put(".obsidian/types.json", json!({"types": types}).to_string());
    let typed = set(json!({
        "rating": "7.5",
        "seen": "true",
        "genre": "[[Drama]]",
        "isbn": 12,
        "due": "2031-02-03"
    }));
    let expected =
        "rating: 7.5\nseen: true\ngenre:\n  - \"[[Drama]]\"\nisbn: \"12\"\ndue: 2031-02-03\n";
    assert_eq!(typed, (expected.to_owned(), String::new()));

    let wrong = [
        (json!({"rating": "8/10"}), "a number"),
        (json!({"due": "03/02/2031"}), "a date"),
        (json!({"seen": "maybe"}), "true or false"),
        (json!({"genre": "Drama, Crime"}), "a list"),
        (json!({"tags": ["science fiction"]}), "science-fiction"),
        (json!({"tags": "science fiction, drama"}), "science-fiction"),
    ];
    for (values, remedy) in wrong {
        assert!(
            change(&world, json!({"set": values}))
                .refused("InvalidRequest")
                .contains(remedy),
            "{values}"
        );
    }
}

#[test]
fn without_a_declared_type_the_old_value_gives_it() {
    let world = World::trusting();
    let before =
        "---\ndone: true\nrating: 7\nday: 2031-02-03\nisbn: \"0\"\nby: [\"[[A]]\"]\nfree:\n---\n";
    world.put("n.md", before);
    for wrong in [
        json!({"rating": "8/10"}),
        json!({"day": "soon"}),
        json!({"isbn": ["a", "b"]}),
        json!({"done": 2}),
    ] {
        assert!(
            change(&world, json!({"set": wrong}))
                .refused("InvalidRequest")
                .contains("null first"),
            "{wrong}"
        );
    }
    let set = json!({
        "Done": "false",
        "rating": " 8.5",
        "day": "4 March 2031",
        "isbn": 12,
        "by": "[[B]], [[C]]",
        "free": "7"
    });
    change(&world, json!({"set": set})).unwrap();
    let after = "---\ndone: false\nrating: 8.5\nday: 2031-03-04\nisbn: \"12\"\n\
                 by: [\"[[B]]\", \"[[C]]\"]\nfree: \"7\"\n---\n";
    assert_eq!(world.text("n.md"), after);

    world.put("Form.md", before);
    let from_form = |set| {
        act(
            &world,
            json!({"action": "write", "path": "new.md", "template": "Form", "set": set}),
        )
    };
    from_form(json!({"rating": "good"})).refused("InvalidRequest");
    from_form(json!({"done": "no"})).unwrap();
    assert!(world.text("new.md").starts_with("---\ndone: false\n"));
}
