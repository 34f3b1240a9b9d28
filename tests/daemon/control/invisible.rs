//! Two vaults that differ only in invisible files give the same replies.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::sample::select;

use crate::support::*;

pub const VISIBLE: [&str; 5] = ["a.md", "b.md", "work/c.md", "work/a.md", "work/deep/d.md"];
/// One or more for each way of hiding, with names that visible links could mean.
pub const HIDDEN: [&str; 9] = [
    "private/a.md",
    "private/e.md",
    "private/deep/d.md",
    "work/c.secret.md",
    "memory/b.md",
    "Archive/c.md",
    "work/draft-1.md",
    ".hidden/e.md",
    "work/deep/.e.md",
];
/// Marked notes, an attachment and copies of one, and a note and a folder that have been renamed.
const NAMED_BY_NO_RULE: [&str; 7] = [
    "m.md",
    "work/e.md",
    "work/scan.png",
    "m.sync-conflict-20310203-101112-ABCDEFG.md",
    "m.md~",
    "Diary/a.md",
    "Body.md",
];
/// Stands for the id that the last reply with one gave.
const LAST: &str = "last";
const ELSE: [&str; 7] = [
    "",
    "work",
    "work/deep",
    "private",
    "memory",
    "new.md",
    "work/c.secre.md",
];
const PIECES: [&str; 17] = [
    "---\ntags: [task]\nstatus: done\ntitle: alpha\nscheduled: 2031-02-03\n---\n",
    "\n[k:: 3] ",
    "\n- [x] beta ✅ 2031-02-03\n",
    "[[m]] [[Body]] ",
    "![[scan.png]] ",
    "alpha ",
    "---\nk: beta\n---\n",
    "gamma gamma ",
    "#tag ",
    "#other/x ",
    "[[a]] ",
    "[[e]] ",
    "[[d#Head]] ",
    "[[private/a]] ",
    "[[c.secret]] ",
    "\n- [ ] alpha task\n",
    "\n# Head\n",
];
const KINDS: [&str; 5] = [
    "broken_link",
    "orphan",
    "empty",
    "duplicate",
    "unlinked_attachment",
];
const BASE: &str = "
formulas:
  targets: file.links.map(value.asFile().path) + [file('private/a').size, file('e'), this.file.hasLink(file)]
views:
  - order: [formula.targets, file.backlinks, file.tags]
    groupBy: file.folder
    summaries: {k: Sum, file.size: Sum, file.links: Unique}
";

pub fn notes(
    paths: &'static [&'static str],
) -> impl Strategy<Value = BTreeMap<&'static str, String>> {
    let text = prop::collection::vec(select(&PIECES[..]), 0..8).prop_map(|pieces| pieces.concat());
    prop::collection::btree_map(select(paths), text, 2..=paths.len())
}

/// What a call is made of.
#[derive(Debug)]
struct Parts {
    /// Where it reads or changes what is there.
    path: &'static str,
    /// Where it may make something new. That can reveal that a name is taken, so only a rule hides
    /// these.
    new: &'static str,
    query: &'static str,
    choice: usize,
}

/// `None` for an action that has no case yet.
fn call_of(action: &str, parts: &Parts) -> Option<Value> {
    let Parts {
        path,
        new,
        query,
        choice,
    } = *parts;
    let spoken = path.rsplit('/').next().unwrap().trim_end_matches(".md");
    let fields = match (action, choice) {
        ("list", _) => json!({"path": path, "offset": choice, "limit": 2}),
        ("search", 0) => json!({"path": path, "sort": "-k", "fields": ["k"], "count": true}),
        ("search", 1) => json!({"query": query, "path": path, "hits": true}),
        ("search", 2) => json!({"question": query, "path": path}),
        ("search", _) => json!({"query": query, "offset": choice % 2, "limit": 2}),
        ("memory_search", _) => json!({"query": query}),
        ("related", _) => json!({"path": path, "count": true}),
        ("links", 2) => json!({"path": path, "direction": "unlinked", "count": true}),
        ("check", 2 | 3) => json!({"kind": KINDS[(path.len() + choice) % KINDS.len()]}),
        ("properties", 0 | 1) => json!({"name": "k", "count": true}),
        ("set_properties", 1) => json!({"path": path, "rename": {"k": "j"}}),
        ("move", 3) if VISIBLE.contains(&new) => {
            json!({"path": path, "destination": new, "merge": true})
        }
        ("move", 3) => json!({"path": path, "destination": new, "heading": "Head"}),
        ("links", 0 | 1) => json!({"path": path, "direction": "in"}),
        ("read", 0) => json!({"paths": ["a.md", path]}),
        ("delete", 0) => json!({"query": query, "preview": true}),
        ("delete", 1) => json!({"query": query, "path": "work"}),
        ("edit", 0) => {
            json!({"query": query, "edits": [{"find": "alpha", "replace": "a", "all": true}]})
        }
        ("set_properties", 0) => json!({"query": query, "set": {"k": "gamma"}}),
        ("move", 2) => json!({"query": query, "destination": "work/deep"}),
        ("append", 0) => json!({"path": path, "items": ["alpha"], "create": false}),
        ("write", 1) => json!({"path": new, "set": {"k": "[[e]]"}}),
        ("rename_tag", 3) => json!({"tag": "tag", "to": "other", "preview": true}),
        ("read" | "outline" | "links" | "delete", _) | ("tags" | "base" | "check", 0) => {
            json!({"path": path})
        }
        ("properties", _) => json!({"count": true}),
        ("tasks", 0) => json!({"query": "alpha", "sort": "due", "count": true, "limit": 1}),
        ("tasks", 1) => json!({"due": "2031-02-03", "count": true}),
        ("tasks", 2) => json!({"completed": "2031-02-03", "count": true}),
        ("tasks", _) => json!({"offset": choice - 2}),
        ("check", 1) => json!({"attachments": true}),
        ("base", 1) => {
            json!({"content": format!("filters: file.hasLink('{path}') || number(file.name)")})
        }
        ("base", _) => json!({"content": BASE, "this": path, "offset": choice - 2, "limit": 2}),
        ("daily", _) => json!({"date": "2031-02-03", "content": (choice > 0).then_some("alpha")}),
        ("write", 0) => json!({"path": new, "template": path.rsplit('/').next()}),
        ("write", _) => json!({"path": new, "content": "[[e]] beta"}),
        ("append", _) => json!({"path": path, "content": "alpha", "create": false}),
        ("edit", _) => {
            json!({"path": path, "edits": [{"find": "Head", "replace": "Top", "all": true}]})
        }
        ("set_properties", _) => json!({"path": path, "set": {"k": "gamma"}}),
        ("set_task", 2) => json!({"find": "alpha", "heading": "Head"}),
        ("set_task", 3) => json!({"find": "alpha", "drop": true}),
        ("set_task", _) => {
            json!({"find": "alpha", "done": true, "path": (choice == 0).then_some(path)})
        }
        ("rename_tag", _) => {
            json!({"tag": (["tag", "other", "new", "tag"][choice]), "to": "other"})
        }
        ("rename_heading", _) => json!({"path": path, "heading": "Head", "to": "head"}),
        ("mkdir", _) => json!({"path": new}),
        ("move", _) => json!({"path": path, "destination": new, "updateLinks": choice > 0}),
        ("restore", _) => json!({"trashId": LAST}),
        ("batch", _) => json!({
            "actions": [
                {"action": "write", "path": new, "content": "[[m]]"},
                {"action": "rename_tag", "tag": "tag", "to": "new"}
            ]
        }),
        ("changes" | "end_run", _) => json!({"run": LAST}),
        ("undo", _) => json!({"last": true}),
        ("search_notes", _) => json!({"question": query}),
        ("read_note" | "delete_note", _) => json!({"note": spoken}),
        ("list_tasks", _) => json!({"when": (choice == 0).then_some(spoken)}),
        ("add_to_note", _) => json!({"note": spoken, "text": "alpha"}),
        ("add_to_journal", _) => json!({"text": "alpha", "day": "2031-02-03"}),
        ("create_note", _) => json!({"title": "e", "text": "beta"}),
        ("remember", _) => json!({"fact": "alpha"}),
        ("complete_task", _) => json!({"task": "alpha"}),
        ("remove_item", _) => json!({"item": "alpha task", "note": (choice > 1).then_some(spoken)}),
        ("change_note", _) => json!({"note": spoken, "old": "Head", "new": "Top"}),
        ("set_property", _) => json!({"note": spoken, "property": "k", "value": "gamma"}),
        ("move_note", _) => json!({"note": spoken, "to": "deep"}),
        (
            "status" | "tags" | "check" | "trash" | "begin_run" | "cancel" | "initialize"
            | "verify" | "submit",
            _,
        ) => json!({}),
        _ => return None,
    };
    Some(with(&json!({"action": action}), fields))
}

/// From the daemon's own list, so that a new action can't be left out.
static ACTIONS: LazyLock<Vec<String>> = LazyLock::new(|| {
    let list = World::new(json!({}))
        .connect()
        .call("Session.ListActions", &())
        .unwrap();
    let for_assistants = list["actions"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|action| action["audience"] != "user");
    for_assistants
        .map(|action| action["name"].as_str().unwrap().to_owned())
        .collect()
});

/// Each action comes twice, in any order. `also_hidden` are paths that no rule names.
pub fn calls(also_hidden: &'static [&'static str]) -> impl Strategy<Value = Vec<Value>> {
    let call = |action: &'static String| {
        let path = select(
            [
                &VISIBLE[..],
                &VISIBLE,
                &VISIBLE,
                &HIDDEN,
                also_hidden,
                &ELSE,
            ]
            .concat(),
        );
        let new = select([&VISIBLE[..], &HIDDEN, &ELSE].concat());
        let query = select(vec![
            "alpha",
            "gamma beta",
            "-beta a",
            "tag:tag",
            "file:a",
            "path:private",
            "/g.mma/",
            "secret",
        ]);
        (path, new, query, 0..4_usize).prop_map(move |(path, new, query, choice)| {
            call_of(
                action,
                &Parts {
                    path,
                    new,
                    query,
                    choice,
                },
            )
            .unwrap_or_else(|| panic!("{action} has no case"))
        })
    };
    ACTIONS
        .iter()
        .chain(ACTIONS.iter())
        .map(call)
        .collect::<Vec<_>>()
        .prop_shuffle()
}

/// Sends the calls, each with the revision and ids that it needs, and has the user allow what asks.
pub fn replies_to(
    calls: &[Value],
    assistant: &Peer,
    user: &Peer,
    before_each: impl Fn(&Value),
) -> Vec<Reply> {
    let mut last = json!({"run": "none", "trashId": "none"});
    let send = |call: &Value| {
        before_each(call);
        let mut call = with(call, json!({"waitMs": 0}));
        if ["delete", "move", "rename_heading", "edit", "set_properties"]
            .iter()
            .any(|action| call["action"] == *action)
        {
            let page = assistant.act(json!({"action": "read", "path": call["path"]}));
            call["revision"] = page
                .map(|page| page["revision"].clone())
                .unwrap_or_default();
        }
        for id in ["run", "trashId"] {
            if call[id] == LAST {
                call[id] = last[id].clone();
            }
        }
        let mut reply = assistant.act(call.clone());
        if let Some(request) = user.requests().first() {
            user.answer(request, "once").unwrap();
            reply = assistant.act(call);
        }
        if let Ok(reply) = &mut reply {
            for id in ["run", "trashId"]
                .into_iter()
                .filter(|id| reply[*id].is_string())
            {
                last[id] = reply[id].clone();
            }
            comparable(reply);
        }
        reply
    };
    calls.iter().map(send).collect()
}

/// Ids, times and the index's pace differ between any two vaults.
const DIFFERING: [&str; 7] = [
    "run",
    "trashId",
    "deletedAt",
    "modified",
    "planFolder",
    "vaultPath",
    "indexReady",
];

fn comparable(reply: &mut Value) {
    match reply {
        Value::Object(fields) => {
            fields.retain(|key, _| !DIFFERING.contains(&key.as_str()));
            fields.values_mut().for_each(comparable);
        }
        Value::Array(entries) => entries.iter_mut().for_each(comparable),
        _ => {}
    }
}

/// Hides each of [`NAMED_BY_NO_RULE`], where `texts` has one for it.
fn hide_without_rules(world: &World, texts: &BTreeMap<&str, String>) {
    for (path, text) in texts {
        match *path {
            "m.md" | "work/e.md" => world.put(path, format!("{text}\n#private ![[scan.png]]")),
            "Diary/a.md" => world.put("Journal/a.md", text),
            "Body.md" => world.put("Health.md", text),
            // A copy, or the attachment.
            _ => {
                world.put("m.md", format!("{text}\n#private ![[scan.png]]"));
                world.put(path, text)
            }
        };
    }
    world.connect().act(json!({"action": "list"})).unwrap();
    for (from, to) in [("Journal", "Diary"), ("Health.md", "Body.md")]
        .into_iter()
        .filter(|(from, _)| world.has(from))
    {
        std::fs::rename(world.vault().join(from), world.vault().join(to)).unwrap();
    }
}

fn replies(
    files: &BTreeMap<&str, String>,
    unnamed: &BTreeMap<&str, String>,
    has_memory: bool,
    calls: &[Value],
) -> Vec<Reply> {
    let mut world = World::bare();
    let memory = if has_memory { "memory/" } else { "" };
    world.put(
        ".obsidian-agentignore",
        format!("private/\n*.secret.md\nJournal/\nHealth.md\n{memory}"),
    );
    world.put(
        ".obsidian/app.json",
        r#"{"userIgnoreFilters": ["Archive/", "/draft-\\d/"]}"#,
    );
    let open_tab = json!({"id": "tab", "type": "leaf", "state": {"state": {"file": "m.md"}}});
    let workspace = json!({"main": open_tab, "active": "tab"});
    world.put(".obsidian/workspace.json", workspace.to_string());
    world.put(
        ".obsidian/community-plugins.json",
        r#"["dataview", "tasknotes"]"#,
    );
    // A change may reveal that a folder isn't empty, so in both vaults these never are.
    world.put("work/deep/.keep", "");
    files
        .iter()
        .for_each(|(path, text)| drop(world.put(path, text)));
    world.open(json!({"obsidianMemoryEnabled": has_memory}));
    hide_without_rules(&world, unnamed);
    replies_to(calls, &world.connect(), &world.connect(), |_| ())
}

proptest! {
    #![proptest_config(seeded(effort(12, 400)))]
    #[test]
    fn invisible_files_change_no_reply(
        visible in notes(&VISIBLE),
        hidden in notes(&HIDDEN),
        unnamed in notes(&NAMED_BY_NO_RULE),
        has_memory: bool,
        calls in calls(&NAMED_BY_NO_RULE),
    ) {
        let all = visible.clone().into_iter().chain(hidden).collect();
        let with_hidden = replies(&all, &unnamed, has_memory, &calls);
        let without = replies(&visible, &BTreeMap::new(), has_memory, &calls);
        prop_assert!(without.iter().filter(|reply| reply.is_ok()).count() > 10);
        for (call, (one, other)) in calls.iter().zip(with_hidden.iter().zip(&without)) {
            prop_assert_eq!(one, other, "{}", call);
        }
    }
}
