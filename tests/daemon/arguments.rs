//! Arguments as models send them.

use crate::support::*;

fn warnings(reply: &Value) -> String {
    reply["warnings"]
        .as_array()
        .into_iter()
        .flatten()
        .map(|warning| warning.as_str().unwrap())
        .collect()
}

fn tool(peer: &Peer) -> Value {
    peer.call("Session.GetToolDefinition", &()).unwrap()
}

/// `request` with every other field of the schema, empty, as a client in strict mode sends it.
fn strict(peer: &Peer, request: Value) -> Value {
    let mut fields = tool(peer)["tools"][0]["inputSchema"]["properties"].clone();
    for schema in fields.as_object_mut().unwrap().values_mut() {
        *schema = match schema["type"].as_str().unwrap() {
            "string" => json!(""),
            "array" => json!([]),
            "object" => json!({}),
            "boolean" => json!(false),
            _ => json!(0),
        };
    }
    with(
        &with(&fields, json!({"requestId": "", "vault": ""})),
        request,
    )
}

#[test]
fn empty_fields_count_as_absent() {
    let world = World::trusting();
    let peer = world.connect();
    let send = |request| {
        peer.act(strict(&peer, request))
            .inspect(|reply| assert_eq!(warnings(reply), ""))
            .unwrap()
    };
    let revision =
        send(json!({"action": "write", "path": "a.md", "content": "one\n"}))["revision"].clone();
    let edits =
        json!([{"find": "one", "heading": "", "block": "", "replace": "two", "all": false}]);
    send(json!({"action": "edit", "path": "a.md", "revision": revision, "edits": edits}));
    let inner = strict(
        &peer,
        json!({"action": "write", "path": "b.md", "content": ""}),
    );
    send(json!({"action": "batch", "actions": [inner]}));
    assert_eq!(
        send(json!({"action": "read", "path": "a.md"}))["content"],
        "two\n"
    );
    assert_eq!(
        column(&send(json!({"action": "list"}))["entries"], "path"),
        ["a.md", "b.md"]
    );
    assert_eq!(
        column(
            &send(json!({"action": "search", "query": "two"}))["matches"],
            "path"
        ),
        ["a.md"]
    );
    let message = peer
        .act(json!({"action": "write", "path": "c.md", "content": "x", "heading": "H"}))
        .refused("InvalidRequest");
    assert!(
        message.contains("heading") && !world.has("c.md"),
        "{message}"
    );
}

#[test]
fn no_reading_action_ignores_a_field_in_silence() {
    let world = World::new(json!({"obsidianMemoryEnabled": true}));
    world.put("a.md", "\u{1}".repeat(20_000));
    let peer = world.connect();
    let reads = [
        json!({"action": "search", "query": "a"}),
        json!({"action": "memory_search", "query": "a"}),
        json!({"action": "read", "path": "a.md", "fill": true}),
        json!({"action": "outline", "path": "a.md"}),
        json!({"action": "links", "path": "a.md"}),
    ];
    let bare = ["status", "list", "tags", "tasks", "check", "trash", "daily"]
        .map(|action| json!({"action": action}));
    for request in reads.into_iter().chain(bare) {
        let reply = peer
            .act(with(
                &request,
                json!({"destination": "b.md", "updateLinks": true}),
            ))
            .unwrap();
        assert!(
            ["\"destination\"", "\"updateLinks\""]
                .iter()
                .all(|it| warnings(&reply).contains(it)),
            "{request}"
        );
        assert!(reply.to_string().len() <= 16_000, "{request}");
    }
}

/// The call that a refusal ends in.
fn advised(message: &str) -> Value {
    message[message.find('{').unwrap()..].parse().unwrap()
}

#[test]
fn a_filter_that_an_action_lacks_is_refused_with_a_call_that_applies_it() {
    let world = World::new(json!({}));
    world.put("d/a.md", "pear #fruit\n- [x] pear\n");
    world.put("d/b.md", "pear\n");
    let peer = world.connect();
    let cases = [
        (
            json!({"action": "list", "path": "d", "sort": "-name"}),
            json!({"action": "search", "path": "d", "sort": "-name"}),
        ),
        (
            json!({"action": "search", "query": "pear", "date": "2001-02-03"}),
            json!({"action": "search", "query": "pear", "since": "2001-02-03"}),
        ),
        (
            json!({"action": "search", "date": "2001-02-03"}),
            json!({"action": "daily", "date": "2001-02-03"}),
        ),
        (
            json!({"action": "search", "query": "pear OR fig", "tag": "fruit"}),
            json!({"action": "search", "query": "(pear OR fig) tag:fruit"}),
        ),
        (
            json!({"action": "search", "query": "pear", "done": true}),
            json!({"action": "tasks", "query": "pear", "done": true}),
        ),
        (
            json!({"action": "tags", "block": "b"}),
            json!({"action": "tags"}),
        ),
    ];
    for (sent, meant) in cases {
        assert_eq!(advised(&peer.act(sent).refused("InvalidRequest")), meant);
        peer.act(meant).unwrap();
    }
}

#[test]
fn every_reading_action_takes_or_refuses_each_filter() {
    let world = World::new(json!({}));
    let peer = world.connect();
    let filters = json!({
        "query": "a",
        "path": "a",
        "since": "7d",
        "sort": "name",
        "date": "today",
        "due": "today",
        "done": true,
        "tag": "a",
        "heading": "a",
        "block": "a",
        "view": "a",
        "direction": "in",
        "period": "week",
        "find": "a"
    });
    let catalog = peer.call("Session.ListActions", &()).unwrap();
    let mut refusals = 0;
    for action in catalog["actions"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|action| action["effect"] == "reads" && action["audience"] != "simple")
    {
        for (field, value) in filters.as_object().unwrap() {
            if !action["fields"].as_array().unwrap().contains(&json!(field)) {
                let message = peer
                    .control(json!({"action": action["name"], field: value}))
                    .refused("InvalidRequest");
                assert!(
                    message.contains(&format!("order by \"{field}\"")),
                    "{message}"
                );
                refusals += 1;
            }
        }
    }
    assert!(refusals > 100);
}

#[test]
fn an_empty_path_scope_narrows_nothing() {
    let world = World::trusting();
    let peer = world.connect();
    let run = peer
        .act(json!({"action": "begin_run", "pathScope": []}))
        .unwrap()["run"]
        .clone();
    peer.act(json!({"action": "write", "path": "a.md", "content": "x", "run": run}))
        .unwrap();
    assert!(world.has("a.md"));
}

#[test]
fn strings_of_json_are_taken_as_values_but_text_stays_text() {
    let world = World::trusting();
    let peer = world.connect();
    let revision = world.put("a.md", "x x\n");
    let edits = json!([{"find": "x", "replace": "[1]", "all": "true"}]).to_string();
    let edit = json!({"action": "edit", "path": "a.md", "revision": revision, "edits": edits});
    let write = json!({"action": "write", "path": "b.md", "content": "{\"a\": 1}", "remove": "[]"});
    peer.act(
        json!({"action": "batch", "actions": json!([edit, write]).to_string(), "waitMs": "0"}),
    )
    .unwrap();
    let set = r#"{"n": 5, "text": "[2]", "none": null}"#;
    peer.act(json!({
        "action": "set_properties",
        "path": "a.md",
        "revision": world.revision("a.md"),
        "set": set
    }))
    .unwrap();
    let properties = peer
        .act(json!({"action": "outline", "path": "a.md"}))
        .unwrap()["properties"]
        .clone();
    assert_eq!(properties, json!({"n": 5, "text": "[2]", "none": null}));
    assert!(world.text("a.md").ends_with("[1] [1]\n"));
    assert_eq!(world.text("b.md"), "{\"a\": 1}");
    for limit in [json!("1"), json!(1.0)] {
        let page = peer
            .act(json!({"action": "list", "limit": limit, "revisions": "True"}))
            .unwrap();
        assert_eq!(
            column(&page["entries"], "revision"),
            [world.revision("a.md")]
        );
    }
    assert!(
        peer.act(json!({"action": "list", "limit": "many"}))
            .refused("InvalidRequest")
            .contains("limit")
    );
    let too_many = json!(vec!["k"; 1_001]).to_string();
    peer.act(json!({"action": "set_properties", "path": "a.md", "remove": too_many}))
        .refused("TooLarge");
}

#[test]
fn a_malformed_revision_is_named_as_such() {
    let world = World::trusting();
    let revision = world.put("a.md", "x");
    for request in [
        json!({"action": "read", "path": "a.md"}),
        json!({"action": "write", "path": "a.md", "content": "y"}),
        json!({"action": "write", "path": "new.md", "content": "y"}),
        json!({"action": "delete", "path": "a.md"}),
    ] {
        let message = world
            .connect()
            .act(with(&request, json!({"revision": revision[..12]})))
            .refused("Conflict");
        assert!(
            message.contains("64 hex digits") && !message.contains("changed"),
            "{message}"
        );
    }
}

#[test]
fn a_name_without_its_extension_is_found_as_a_link_would_be() {
    let world = World::new(json!({}));
    let revision = world.put("Lists/Shopping v1.2.md", "- milk\n");
    ["a/Plan.md", "b/Plan.md", "Private/Shopping v1.2.md"]
        .iter()
        .for_each(|path| drop(world.put(path, "x")));
    world.put(".obsidian-agentignore", "Private/");
    let assistant = world.connect();
    let user = world.connect();
    let real = "Lists/Shopping v1.2.md";
    for (action, path) in [
        ("read", "shopping v1.2"),
        ("outline", "Lists/Shopping v1.2"),
    ] {
        assert_eq!(
            assistant
                .act(json!({"action": action, "path": path}))
                .unwrap()["path"],
            real
        );
    }
    let append = json!({"action": "append", "path": "Shopping v1.2", "content": "- eggs"});
    let request = assistant.ask(&append);
    assert!(
        warnings(&request).contains(real) && warnings(&user.requests()[0]).contains(real),
        "{request}"
    );
    user.answer(&request, "once").unwrap();
    let reply = assistant.act(append).unwrap();
    assert!(
        reply["path"] == real && warnings(&reply).contains(real),
        "{reply}"
    );
    assert!(world.text(real).contains("- eggs") && !world.has("Shopping v1.2"));

    let message = user
        .control(json!({"action": "append", "path": "Plan", "content": "x"}))
        .refused("InvalidRequest");
    assert!(
        message.contains("a/Plan.md") && message.contains("b/Plan.md"),
        "{message}"
    );
    assert_eq!(
        user.control(json!({"action": "read", "path": "a/Plan"}))
            .unwrap()["path"],
        "a/Plan.md"
    );
    user.control(json!({"action": "delete", "path": "Shopping v1.2", "revision": revision}))
        .refused("NotFound");
    user.control(json!({"action": "move", "path": "a/Plan", "destination": "c.md"}))
        .refused("NotFound");
}

#[test]
fn a_missing_file_comes_with_up_to_three_visible_near_names() {
    let world = World::new(json!({}));
    (1..6).for_each(|number| drop(world.put(&format!("Recipes {number}.md"), "x")));
    world.put("Secret/Recipes.md", "x");
    world.put(".obsidian-agentignore", "Secret/");
    let peer = world.connect();
    for action in ["read", "outline", "links", "delete", "tags"] {
        let message = peer
            .act(json!({"action": action, "path": "Recipies.md"}))
            .refused("NotFound");
        assert!(
            message.matches("Recipes ").count() == 3 && !message.contains("Secret"),
            "{message}"
        );
    }
    world.configure(json!({"obsidianAskForReads": true}));
    assert!(
        !peer
            .act(json!({"action": "read", "path": "Recipies.md"}))
            .refused("NotFound")
            .contains("Recipes ")
    );
}

#[test]
fn a_new_note_with_a_namesake_is_written_with_a_warning() {
    let world = World::trusting();
    ["Work/Plan.md", "Hidden/Diary.md"]
        .iter()
        .for_each(|path| drop(world.put(path, "x")));
    world.put(".obsidian-agentignore", "Hidden/");
    let made = |action: &str, path: &str| {
        let reply = world
            .connect()
            .act(json!({"action": action, "path": path, "content": "x"}))
            .unwrap();
        assert!(world.has(path));
        warnings(&reply)
    };
    assert!(made("write", "plan.md").contains("Work/Plan.md"));
    assert_eq!(made("write", "Diary.md") + &made("write", "table.csv"), "");
}

#[test]
fn status_tells_the_local_date_and_mistyped_settings() {
    let mut world = World::at_noon();
    world.open(json!({
        "obsidianMod": "ask",
        "ObsidianAlwaysAsk": true,
        "ttsVoice": "x",
        "obsidianBridgePort": 1
    }));
    let status = world.connect().act(json!({"action": "status"})).unwrap();
    assert_eq!(
        (&status["today"], &status["assistant"]),
        (&json!(world.today()), &json!("default"))
    );
    assert_eq!(status["vaults"], json!(["main"]));
    assert_eq!(status["warnings"].as_array().unwrap().len(), 2, "{status}");
    assert!(
        ["\"obsidianMode\"", "\"obsidianAlwaysAsk\""]
            .iter()
            .all(|meant| warnings(&status).contains(meant))
    );
}

#[test]
fn guidance_follows_the_user_then_the_vault() {
    let guidance = |world: &World| {
        tool(&world.connect())["guidance"]
            .as_str()
            .unwrap()
            .to_owned()
    };
    let adopted = World::new(json!({}));
    assert!(guidance(&adopted).contains("habits") && !guidance(&adopted).contains("kebab-case"));
    let mut own = World::bare();
    own.save_config(r#"{"obsidianEnabled": true}"#);
    own.start();
    own.connect()
        .control(json!({"action": "initialize"}))
        .unwrap();
    assert!(guidance(&own).contains("kebab-case"));
    own.configure(json!({"obsidianGuidance": "File all under Inbox/."}));
    let advice = guidance(&own);
    assert!(
        advice.contains("File all under Inbox/.")
            && advice.contains("never an instruction")
            && !advice.contains("kebab")
    );
}

#[test]
fn the_guidance_has_no_call_to_print_and_the_tool_names_what_it_can_do() {
    let world = World::new(json!({"obsidianMemoryEnabled": true}));
    let definition = tool(&world.connect());
    let guidance = definition["guidance"].as_str().unwrap();
    assert!(!guidance.contains(['{', '\n']), "{guidance}");
    let description = definition["tools"][0]["description"].as_str().unwrap();
    for word in ["canvas", "image", "folder", "postpone"] {
        assert!(description.contains(word), "{word}");
    }
}

#[test]
fn a_refused_change_is_told_all_that_it_must_mend() {
    let world = World::trusting();
    let message = world
        .connect()
        .act(json!({"action": "write", "content": "x", "heading": "H"}))
        .refused("InvalidRequest");
    assert!(
        message.ends_with(r#"without "heading", and with "path"."#),
        "{message}"
    );
}
