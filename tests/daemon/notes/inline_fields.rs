//! Dataview's inline fields as properties. The expected values are those of the plugin's parser.

use super::{act, on, warnings};
use crate::support::{Refused, Reply, Value, World, column, json};

const PLUGINS: &str = ".obsidian/community-plugins.json";
const SUM: &str = "filters: cost != null\nviews:\n  - order: [cost]\n    summaries: {cost: Sum}\n";

fn with_dataview() -> World {
    let world = World::trusting();
    world.put(PLUGINS, r#"["dataview"]"#);
    world
}

fn paths(world: &World, query: &str) -> String {
    let found = act(
        world,
        json!({"action": "search", "query": query, "sort": "name"}),
    )
    .unwrap();
    column(&found["matches"], "path").join(" ")
}

fn change(world: &World, fields: Value) -> Reply {
    act(world, on(world, "set_properties", "a.md", fields))
}

#[test]
fn a_field_is_read_as_dataview_reads_it() {
    let world = with_dataview();
    for (text, value) in [
        ("k:: 5", json!(5)),
        ("\u{feff}**K**:: -1.5\r\n", json!(-1.5)),
        ("> 1. **k::** true ^id", json!(true)),
        ("%% k:: 2031-02-03 %%", json!("2031-02-03")),
        ("I saw (k:: [[A|b]]) and [other:: 1].", json!("[[A|b]]")),
        ("[k:: a [b] c]", json!("a [b] c")),
        ("k:: red, green", json!("red, green")),
        ("k:: \"a, b\", [[C]], 3", json!(["a, b", "[[C]]", 3])),
        ("---\nk: 1\n---\n- tea [k:: 2]\n\nk:: 3", json!([1, 2, 3])),
        ("- [ ] pay [k:: 2]", Value::Null),
        ("`k:: 1` `[k:: 1]`\n```\nk:: 1\n```\n[[k::1]]", Value::Null),
        ("Well, k:: 1", Value::Null),
    ] {
        world.put("a.md", text);
        let found = act(
            &world,
            json!({"action": "search", "path": "a.md", "fields": ["k"]}),
        );
        let found = found.unwrap();
        assert_eq!(
            found["matches"][0]["properties"]["k"], value,
            "{text}: {found}"
        );
    }
}

#[test]
fn they_count_in_search_properties_and_a_sent_base_while_dataview_is_on() {
    let world = with_dataview();
    world.put("a.md", "cost:: 12.5\nDaily Steps:: 9000\n");
    world.put("b.md", "- tea [cost:: 3]\n- cake (cost:: 4)\n");
    world.put("c.md", "---\ncost: 100\n---\n");
    world.put("hidden.md", "private:: true\ncost:: 1000\nsecret:: 1\n");
    world.put("Costs.base", SUM);
    let sum = |call: Value| {
        let table = act(&world, call).unwrap();
        assert_eq!(warnings(&table), "");
        table["summaries"]["cost"]
            .as_f64()
            .unwrap_or_else(|| panic!("{table}"))
    };
    let names = || act(&world, json!({"action": "properties"})).unwrap()["properties"].take();

    assert_eq!(paths(&world, "[cost:<10]"), "b.md");
    assert_eq!(paths(&world, "[cost:<10] /c.ke/"), "b.md");
    assert_eq!(paths(&world, "[daily-steps:9000]"), "a.md");
    assert_eq!(column(&names(), "name"), ["cost", "Daily Steps"]);
    assert_eq!(names()[0]["count"], 3);
    let values = act(&world, json!({"action": "properties", "name": "cost"})).unwrap();
    assert_eq!(values["values"].as_array().unwrap().len(), 4);
    assert_eq!(sum(json!({"action": "base", "content": SUM})), 119.5);
    assert_eq!(sum(json!({"action": "base", "path": "Costs.base"})), 100.0);

    world.put(PLUGINS, "[]");
    assert_eq!(paths(&world, "[cost]"), "c.md");
    assert_eq!(column(&names(), "name"), ["cost"]);
    assert_eq!(sum(json!({"action": "base", "content": SUM})), 100.0);
}

#[test]
fn durations_add_up() {
    let world = with_dataview();
    world.put("a.md", "cost:: 1hr, 30 mins\n");
    world.put("b.md", "[cost:: 2 hours] [cost:: 30m]\n");
    let table = act(&world, json!({"action": "base", "content": SUM})).unwrap();
    assert_eq!(table["summaries"]["cost"], "4 hours");
}

#[test]
fn an_address_in_a_field_asks_once_a_query_shows_it() {
    let world = with_dataview();
    let query = "```dataview\nTABLE \"![](\" + cover-art + \")\"\n```\n";
    let field = "Cover Art:: https://example.org/a.png\n";
    for (old, new) in [(query, field), (field, query)] {
        world.put("old.md", old);
        let call = json!({"action": "write", "path": "new.md", "content": new});
        let request = world.connect().ask(&call);
        assert!(warnings(&request).contains("example.org"), "{request}");
    }
    world.put("old.md", query);
    let link = "source:: https://example.org/a\n";
    act(
        &world,
        json!({"action": "append", "path": "old.md", "content": link}),
    )
    .unwrap();
}

#[test]
fn a_field_changes_where_it_stands() {
    let world = with_dataview();
    for (before, fields, after) in [
        (
            "**Cost**:: 3 ^id\r\nI was (mood:: low), so.\r\n",
            json!({"set": {"cost": "4.5", "mood": "fine"}}),
            "**Cost**:: 4.5 ^id\r\nI was (mood:: fine), so.\r\n",
        ),
        (
            "Daily Steps::\nwith:: [[A]], [[B]]\n",
            json!({"set": {"daily-steps": 9, "with": ["[[C]]", "d e"], "new": 1}}),
            "---\nnew: 1\n---\nDaily Steps:: 9\nwith:: [[C]], \"d e\"\n",
        ),
        (
            "---\nk: a\n---\nk:: a\n- [ ] x [k:: a]\n`k:: a`\n",
            json!({"set": {"k": "b"}}),
            "---\nk: b\n---\nk:: b\n- [ ] x [k:: a]\n`k:: a`\n",
        ),
        (
            "- tea [k:: 1]\n- cake [k:: 2]\n",
            json!({"set": {"k": [3, 4]}}),
            "- tea [k:: 3]\n- cake [k:: 4]\n",
        ),
        (
            "A\n**k**:: 1\nB [k:: 2] C\n",
            json!({"remove": ["k"]}),
            "A\nB C\n",
        ),
        (
            "**k**:: 1\nB [k:: 2] C\n",
            json!({"rename": {"k": "price"}}),
            "**price**:: 1\nB [price:: 2] C\n",
        ),
    ] {
        world.put("a.md", before);
        let reply = change(&world, fields).unwrap();
        assert_eq!(world.text("a.md"), after);
        assert_eq!(warnings(&reply), "");
    }

    world.put(PLUGINS, "[]");
    world.put("a.md", "k:: 1\n");
    change(&world, json!({"set": {"k": 2}})).unwrap();
    assert_eq!(world.text("a.md"), "---\nk: 2\n---\nk:: 1\n");
}

#[test]
fn a_query_finds_and_changes_the_fields_of_many_notes() {
    let world = with_dataview();
    world.put("a.md", "status:: draft\n");
    world.put("b.md", "---\nstatus: draft\n---\n");
    world.put("c.md", "status:: sent\n");
    let set = json!({"status": "ready"});
    let call = json!({"action": "set_properties", "query": "[status:draft]", "set": set});
    assert_eq!(act(&world, call).unwrap()["changed"], 2);
    assert_eq!(
        ["a.md", "b.md", "c.md"].map(|path| world.text(path)),
        [
            "status:: ready\n",
            "---\nstatus: ready\n---\n",
            "status:: sent\n"
        ]
    );
}

#[test]
fn a_value_that_a_field_cannot_hold_is_refused() {
    let world = with_dataview();
    for (text, value) in [
        ("k:: 1\n", json!("many")),
        ("k:: a\n", json!("two\nlines")),
        ("[k:: a]\n", json!("a] b")),
        ("k:: a\n", json!("[other:: 1]")),
        ("[k:: 1] [k:: 2]\n", json!(3)),
    ] {
        world.put("a.md", text);
        change(&world, json!({"set": {"k": value}})).refused("InvalidRequest");
        assert_eq!(world.text("a.md"), text);
    }
}
