//! What Obsidian would fetch or run always asks, whatever was granted.

use super::{asks, moving};
use crate::support::*;

const IMAGE: &str = "![](https://example.org/?q=secret)\n";
const SCRIPT: &str = "```dataviewjs\ndv.span(dv.page(\"Plan\").file.link)\n```\n";

fn write(path: &str, content: &str) -> Value {
    json!({"action": "write", "path": path, "content": content})
}

fn append(path: &str, content: &str) -> Value {
    json!({"action": "append", "path": path, "content": content})
}

fn edit(world: &World, path: &str, find: &str, replace: &str) -> Value {
    let edits = json!([{"find": find, "replace": replace}]);
    json!({"action": "edit", "path": path, "revision": world.revision(path), "edits": edits})
}

#[track_caller]
fn assert_asks_naming(world: &World, call: &Value, words: &str) {
    let request = world.connect().ask(call);
    assert!(
        request["effects"]
            .as_array()
            .unwrap()
            .contains(&json!("high_risk")),
        "{request}"
    );
    assert_eq!(request["decisions"], json!(["once", "deny"]));
    assert!(
        request["warnings"][0].as_str().unwrap().contains(words),
        "{call}\n{request}"
    );
}

#[test]
fn each_action_that_adds_it_asks_and_names_the_host_or_the_code() {
    let world = World::trusting();
    world.put("a.md", "!{](https://example.org/a)\n");
    world.put("old.md", IMAGE);
    world.put("plain.txt", SCRIPT);
    world.put("CLAUDE.md", "Be brief.\n");
    let set = json!({
        "action": "set_properties",
        "path": "a.md",
        "revision": world.revision("a.md"),
        "set": {"x": IMAGE}
    });
    let halves = [
        write("b.md", "<img alt=\"\"\n"),
        append("b.md", "src=\"https://example.org/a\">"),
    ];
    for (call, words) in [
        (write("b.md", IMAGE), "example.org"),
        (
            write("b.md", "![](https://example.org@\u{430}.example/)"),
            "xn--80a.example",
        ),
        (append("a.md", SCRIPT), "dataviewjs"),
        (append("a.canvas", IMAGE), "example.org"),
        (
            json!({"action": "daily", "content": "<%* await go() %>"}),
            "Templater",
        ),
        (edit(&world, "a.md", "{", "["), "example.org"),
        (edit(&world, "old.md", "secret", "other"), "example.org"),
        (set, "example.org"),
        (json!({"action": "batch", "actions": halves}), "example.org"),
        (write("Scripts/go.JS", "go()"), "JavaScript"),
        (append("CLAUDE.md", "Be rude."), "instruction file"),
        (moving(&world, "a.md", "Work/AGENTS.md"), "instruction file"),
        (moving(&world, "plain.txt", "plain.md"), "dataviewjs"),
        (moving(&world, "a.md", "<%* go() %>.md"), "Templater"),
    ] {
        assert_asks_naming(&world, &call, words);
    }

    let peer = world.connect();
    let deleted = peer
        .act(json!({"action": "delete", "path": "old.md", "revision": world.revision("old.md")}))
        .unwrap();
    assert_asks_naming(
        &world,
        &json!({"action": "restore", "trashId": deleted["trashId"]}),
        "example.org",
    );
    peer.act_answered(write("yes.md", IMAGE), &world.connect(), "once")
        .unwrap();
    assert_eq!(world.text("yes.md"), IMAGE);
}

#[test]
fn links_and_what_the_user_had_already_do_not_ask() {
    let world = World::trusting();
    let own = format!("# Own\n{IMAGE}{SCRIPT}<% tp.system.prompt() %>\n");
    world.put("own.md", &own);
    world.put("Templates/Own.md", &own);
    let peer = world.connect();
    assert!(!asks(
        &peer,
        write(
            "links.md",
            "[a](https://example.org) ![[a.png]] `![](https://example.org/a)`"
        )
    ));
    assert!(!asks(&peer, append("own.md", "More.")));
    assert!(!asks(&peer, edit(&world, "own.md", "# Own", "# Mine")));
    assert!(!asks(&peer, moving(&world, "own.md", "Archive/own.md")));
    assert!(!asks(
        &peer,
        json!({"action": "write", "path": "new.md", "template": "Own"})
    ));
}

#[test]
fn a_template_vouches_only_for_what_the_user_wrote_in_it() {
    let world = World::trusting();
    world.put("Templates/Cover.md", "![](https://example.org/{{title}})\n");
    let from =
        |template: &str| json!({"action": "write", "path": "secret.md", "template": template});
    assert_asks_naming(&world, &from("Cover"), "example.org");
    let passing = [
        write("Templates/T.md", SCRIPT),
        from("Templates/T"),
        json!({"action": "delete", "path": "Templates/T.md"}),
    ];
    assert_asks_naming(
        &world,
        &json!({"action": "batch", "actions": passing}),
        "dataviewjs",
    );
}

#[test]
fn an_address_in_a_property_asks_where_a_base_shows_it_as_an_image() {
    let world = World::trusting();
    let note = |property: &str| {
        write(
            &format!("Books/{property}.md"),
            &format!("---\n{property}: https://example.org/a\n---\n"),
        )
    };
    let cards = |property: &str| {
        format!("views:\n  - type: cards\n    name: All\n    image: note.{property}\n")
    };
    world.put("Books.base", cards("cover"));
    world.put("Templates/Films.base", cards("poster"));
    world.put(
        ".obsidian/app.json",
        r#"{"userIgnoreFilters": ["Templates/"]}"#,
    );
    world.put("Home.md", "```base\nformulas:\n  shown: image(art)\n```\n");
    world
        .connect()
        .control(json!({"action": "set_assistant", "name": "default", "see": ["/Books/"]}))
        .unwrap();
    for property in ["cover", "art", "poster"] {
        assert_asks_naming(&world, &note(property), "example.org");
    }

    let peer = world.connect();
    assert!(!asks(&peer, note("source")));
    assert!(!asks(&peer, write("Books/Photos.base", &cards("photo"))));
    assert_asks_naming(
        &world,
        &write("Books/Sources.base", &cards("source")),
        "example.org",
    );
}

#[test]
fn an_append_that_has_become_active_while_the_user_decided_fails() {
    let world = World::new(json!({}));
    world.put("a.md", "Text.\n");
    let peer = world.connect();
    let call = append("a.md", "\n[site]: https://example.org/a\n");
    let request = peer.ask(&call);
    assert_eq!(request["effects"], json!(["note_edit"]));
    world.put("a.md", "![site]\n");
    world.connect().answer(&request, "once").unwrap();
    peer.act(call).refused("Conflict");
}

#[test]
fn a_link_that_a_move_mends_in_code_or_instructions_does_not_ask() {
    let world = World::trusting();
    world.put("Plan.md", "plan\n");
    world.put("Board.md", SCRIPT);
    world.put("CLAUDE.md", "See [[Plan]].\n");
    let and_more = [
        moving(&world, "Plan.md", "Scheme.md"),
        append("Board.md", IMAGE),
    ];
    assert_asks_naming(
        &world,
        &json!({"action": "batch", "actions": and_more}),
        "example.org",
    );
    assert!(!asks(
        &world.connect(),
        moving(&world, "Plan.md", "Scheme.md")
    ));
    assert_eq!(world.text("CLAUDE.md"), "See [[Scheme]].\n");
    assert_eq!(world.text("Board.md"), SCRIPT.replace("Plan", "Scheme"));
}

#[test]
fn plugins_code_asks_in_the_spelling_that_the_user_has_set() {
    let world = World::trusting();
    let settings = json!({
        "dataviewJsKeyword": "dvjs",
        "inlineJsQueryPrefix": "js>",
        "inlineQueryPrefix": "dv:"
    });
    world.put(".obsidian/plugins/dataview/data.json", settings.to_string());
    for (text, words) in [
        ("```dvjs\ndv.span(1)\n```", "dataviewjs"),
        (SCRIPT, "dataviewjs"),
        ("`js> dv.current()`", "inline dataviewjs"),
        ("`dv: \"![](\" + this.a + \")\"`", "makes an embed"),
        ("````text\nSee ```js quickadd return 1```\n````", "QuickAdd"),
        ("A `jsx:<Foo/>`", "React Components"),
        ("```jsx-\n<Foo/>\n```", "React Components"),
    ] {
        assert_asks_naming(&world, &write("a.md", text), words);
    }
}

#[test]
fn an_address_in_a_property_asks_where_a_dataview_query_shows_it_as_an_image() {
    let world = World::trusting();
    world.put(
        "Gallery.md",
        "```dataview\nTABLE \"![](\" + cover + \")\", source\n```\n",
    );
    let note = |property: &str| {
        write(
            "a.md",
            &format!("---\n{property}: https://example.org/a\n---\n"),
        )
    };
    assert_asks_naming(&world, &note("cover"), "example.org");
    assert!(!asks(&world.connect(), note("source")));
}

#[test]
fn prose_that_looks_like_code_does_not_ask_but_what_a_browser_parses_does() {
    let world = World::trusting();
    let harmless = [
        "If $a<b$ then\n\nSome text.\n\nLater: online = true",
        "$a<b$ and one_var = 3",
        "<br>\r\n\r\nfor i<n do\r\n\r\nonset = 3 > 2",
        "`=IF(A1+B1>0,\"Yes!\",\"No\")` and `= choice(done,\"Done!\",\"no\")` and `jsx-runtime`",
        "Example:\n\n    <script>x</script>\n    <img src=\"https://example.org/a\">\n",
    ];
    for (number, text) in harmless.into_iter().enumerate() {
        assert!(
            !asks(&world.connect(), write(&format!("{number}.md"), text)),
            "{text}"
        );
    }
    for (text, words) in [
        ("<div>\n$a<b$ onclick=go()>", "HTML script"),
        (
            "<pre>\n\nA <img\n\nsrc=https://example.org/a>",
            "example.org",
        ),
        ("A <b\nonclick=go()>", "HTML script"),
        ("- Item\n\n    <script>x</script>", "HTML script"),
        ("Text\n    <script>x</script>", "HTML script"),
        ("`= choice(a, \"!\", \"\") + this.b`", "makes an embed"),
    ] {
        assert_asks_naming(&world, &write("a.md", text), words);
    }
}
