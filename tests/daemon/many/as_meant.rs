//! Calls whose plain meaning differs from a word-by-word reading, and text that must outlive them.

use super::{trusting, world_with};
use crate::support::*;

#[test]
fn and_and_not_are_operators() {
    let files = [
        ("a.md", "#keep #old"),
        ("b.md", "#old"),
        ("c.md", "Not found, and to #keep"),
    ];
    let world = world_with(&files, json!({}));
    for (query, wanted) in [
        ("NOT tag:keep", "b.md"),
        ("tag:keep AND tag:old", "a.md"),
        ("tag:keep AND NOT found", "a.md"),
        ("NOT (tag:keep tag:old)", "b.md c.md"),
        ("NOT FOUND", "c.md"),
        ("TO NOT keep", "c.md"),
        ("keep AND NOT FOUND", "a.md"),
        ("keep AND", "c.md"),
    ] {
        let call = json!({"action": "search", "query": query, "sort": "name"});
        let found = world.connect().act(call).unwrap();
        assert_eq!(column(&found["matches"], "path").join(" "), wanted);
    }
}

#[test]
fn no_comment_or_number_is_lost_on_the_way() {
    let change = |fields: Value| with(&json!({"action": "set_properties"}), fields);
    let items = |items: &[&str]| json!({"action": "append", "items": items});
    let cases = [
        ("- a\n", items(&["3. Mai"]), "- a\n- 3. Mai\n"),
        (
            "# Archive\n## A\n- a\n\nEnd\n",
            items(&["1. b", "1. c"]),
            "# Archive\n## A\n- a\n- b\n- c\n\nEnd\n",
        ),
        ("- a\n", items(&["1. b", "2. c"]), "- a\n- b\n- c\n"),
        (
            "- a\n## Done\n### Old\n- b\n",
            items(&["c"]),
            "- a\n- c\n## Done\n### Old\n- b\n",
        ),
        (
            "---\nstate: [a] # ask\nstatus: [b]\n---\n",
            change(json!({"rename": {"state": "status"}})),
            "---\n# ask\nstatus: [b, a]\n---\n",
        ),
        (
            "mood:: fine %% slept badly %%\n",
            change(json!({"set": {"mood": "bad"}})),
            "mood:: bad %% slept badly %%\n",
        ),
        (
            "who:: [[A]]\n",
            change(json!({"add": {"who": ["[[A]]", "[[B]]"]}})),
            "who:: [[A]], [[B]]\n",
        ),
    ];
    let plugins = (".obsidian/community-plugins.json", r#"["dataview"]"#);
    let world = world_with(&[plugins], trusting());
    for (before, call, after) in cases {
        world.put("a.md", before);
        let call = with(&call, json!({"path": "a.md"}));
        world.connect().act(call).unwrap();
        assert_eq!(world.text("a.md"), after);
    }

    world.put("a.md", "---\n# renew\nk: 1 # same\nq: \"a # b\"\n---\nA\n");
    world.put("b.md", "---\nk: 1\n---\nB\n");
    let merge = json!({"action": "move", "path": "a.md", "destination": "b.md", "merge": true});
    world.connect().control(merge).unwrap();
    let frontmatter = "---\nk: 1\nq: \"a # b\"\n# renew\n# same\n---\n";
    assert!(world.text("b.md").starts_with(frontmatter));

    world.put("c.md", "- [ ] milk %% a\nb\n%%\n");
    let drop = json!({"action": "set_task", "find": "milk", "drop": true});
    world.connect().act(drop).refused("InvalidRequest");
}
