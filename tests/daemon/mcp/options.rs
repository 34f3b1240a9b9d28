//! `--as`, `--wait` and `--read-tool`, and the size of replies, line by line on the bridge's own streams.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

use rustix::process::{Pid, Signal, kill_process};

use crate::cli::Shell;
use crate::support::{Value, column, eventually, json, with};

pub struct Bridge(Child, BufReader<ChildStdout>);

impl Bridge {
    pub fn start(shell: &Shell, options: &str) -> Self {
        let mut child = shell
            .command(&format!("mcp {options}"))
            .stdin(Stdio::piped())
            .spawn()
            .unwrap();
        let output = BufReader::new(child.stdout.take().unwrap());
        let mut bridge = Self(child, output);
        let me = json!({"name": "a", "version": "1"});
        bridge.request(
            "initialize",
            json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": me}),
        );
        bridge
    }

    fn send(&mut self, method: &str, params: Value) {
        let message = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params});
        writeln!(self.0.stdin.as_mut().unwrap(), "{message}").unwrap();
    }

    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.send(method, params);
        let mut messages = (&mut self.1)
            .lines()
            .map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap());
        messages.find(|message| message["id"] == 1).unwrap()["result"].take()
    }

    pub fn text(&mut self, tool: &str, arguments: &Value) -> String {
        let result = self.request("tools/call", json!({"name": tool, "arguments": arguments}));
        result["content"][0]["text"].as_str().unwrap().to_owned()
    }

    #[track_caller]
    fn act(&mut self, arguments: &Value) -> Value {
        let text = self.text("obsidian", arguments);
        serde_json::from_str(&text).expect(&text)
    }
}

impl Drop for Bridge {
    fn drop(&mut self) {
        let _ = (self.0.stdin.take().map(drop), self.0.wait());
    }
}

fn append() -> Value {
    json!({"action": "append", "path": "a.md", "content": "more", "wait_for_previous": true})
}

#[test]
fn a_request_outlives_its_bridge_and_the_next_one_joins_it() {
    let shell = Shell::with(&[("a.md", "a\n")]);
    shell.ok("assistant add home");
    let user = shell.world.connect();
    let mut ended = Bridge::start(&shell, "--as home");
    ended.send(
        "tools/call",
        json!({"name": "obsidian", "arguments": append()}),
    );
    let request = eventually("the request", || user.requests().pop());
    kill_process(Pid::from_child(&ended.0), Signal::TERM).unwrap();
    drop(ended);
    let call_anew = || {
        Bridge::start(&shell, "--as home --wait 0")
            .text("obsidian", &with(&append(), json!({"waitMs": 99_999})))
    };
    assert!(call_anew().starts_with("Pending"));
    assert_eq!(
        column(&user.requests().into(), "id"),
        [request["id"].as_str().unwrap()]
    );
    user.answer(&request, "once").unwrap();
    assert!(call_anew().contains("\"replayed\":true"));
    assert_eq!(shell.file("a.md").matches("more").count(), 1);
}

#[test]
fn its_name_holds_after_a_restart_of_the_daemon() {
    let mut shell = Shell::with(&[("a.md", "a")]);
    shell.ok("assistant add blind --see ''");
    let mut bridge = Bridge::start(&shell, "--as blind");
    let read = json!({"action": "read", "path": "a.md"});
    for _ in 0..2 {
        assert!(bridge.text("obsidian", &read).starts_with("NotFound"));
        shell.world.restart();
    }
    assert_eq!(
        bridge.act(&json!({"action": "status"}))["assistant"],
        "blind"
    );
}

#[test]
fn it_keeps_one_run_for_each_vault() {
    let shell = Shell::with(&[]);
    shell.ok("vault add work job");
    shell.ok("assistant add both --vaults main,work");
    let user = shell.world.connect();
    let mut bridge = Bridge::start(&shell, "--as both --wait 0");
    let runs = ["", "work", "main", "work"].map(|vault| {
        let call = with(&append(), json!({"vault": vault}));
        assert!(bridge.text("obsidian", &call).starts_with("Pending"));
        user.answer(&user.requests()[0], "once").unwrap();
        bridge.act(&call)["run"].as_str().unwrap().to_owned()
    });
    assert!(
        runs[0] == runs[2] && runs[1] == runs[3] && runs[0] != runs[1],
        "{runs:?}"
    );
}

#[test]
fn the_read_tool_only_reads() {
    let shell = Shell::with(&[("a.md", "apple")]);
    let mut bridge = Bridge::start(&shell, "--read-tool --wait 0");
    let tools = bridge.request("tools/list", json!({}))["tools"].take();
    assert_eq!(column(&tools, "name"), ["obsidian", "obsidian_read"]);
    assert_eq!(
        [0, 1].map(|at| tools[at]["annotations"]["readOnlyHint"] == true),
        [false, true]
    );
    assert!(
        !tools[1].to_string().contains("append")
            && tools[1]["description"].to_string().contains("daily(")
    );
    assert!(
        bridge
            .text(
                "obsidian_read",
                &json!({"action": "search", "query": "apple"})
            )
            .contains("a.md")
    );
    assert!(
        bridge
            .text("obsidian_read", &json!({"action": "daily", "content": ""}))
            .contains("\"exists\":false")
    );
    for call in [
        append(),
        json!({"action": "daily", "content": "x"}),
        json!({"action": "undo"}),
        json!({"action": "cancel"}),
    ] {
        assert!(
            bridge.text("obsidian_read", &call).starts_with("Forbidden"),
            "{call}"
        );
    }
}

#[test]
fn short_pages_lose_nothing() {
    let long = "Grüße \"from\" the boiler 🔥.\n".repeat(900);
    let names: Vec<String> = (0..25)
        .map(|n| format!("{}{n}.md", "long name ".repeat(22)))
        .collect();
    let passage = "The boiler is serviced in May. ".repeat(40);
    let files: Vec<_> = names
        .iter()
        .map(|name| (&**name, &*passage))
        .chain([("long.md", &*long)])
        .collect();
    let shell = Shell::with(&files);
    shell.ok("config memory-enabled on");
    let mut bridge = Bridge::start(&shell, "");
    let mut pages = |call: Value, most: usize| {
        let mut pages = vec![json!({"nextOffset": 0})];
        while let Some(offset) = pages.last().unwrap()["nextOffset"].as_u64() {
            pages.push(bridge.act(&with(&call, json!({"offset": offset}))));
        }
        assert!(pages.len() > 2 && pages.iter().all(|page| page.to_string().len() <= most));
        pages.split_off(1)
    };
    let read = pages(
        json!({"action": "read", "path": "long.md", "fill": true}),
        9_000,
    );
    assert_eq!(column(&read.into(), "content").concat(), long);
    for (action, most) in [("search", 9_000), ("memory_search", 3_999)] {
        let call = json!({"action": action, "query": "serviced"});
        let whole = shell.world.connect().all_pages(call.clone(), "matches");
        let paged = pages(call, most);
        assert_eq!(
            paged
                .iter()
                .flat_map(|page| column(&page["matches"], "path"))
                .collect::<Vec<_>>(),
            column(&whole, "path")
        );
    }
}

#[test]
fn signatures_follow_the_schemas_order_and_a_profile_shrinks_the_tool() {
    let shell = Shell::with(&[]);
    shell.ok("config memory-enabled on");
    shell.ok("assistant add voice --actions read,search,tasks,set_task,daily,append,undo");
    let [whole, voice] = ["", "--as voice"].map(|options| {
        let tool =
            Bridge::start(&shell, options).request("tools/list", json!({}))["tools"][0].take();
        let schema: Vec<&String> = tool["inputSchema"]["properties"]
            .as_object()
            .unwrap()
            .keys()
            .collect();
        let usages: Vec<String> = tool["description"]
            .as_str()
            .unwrap()
            .lines()
            .skip(1)
            .map(Into::into)
            .collect();
        for (_, rest) in usages
            .iter()
            .filter_map(|usage| usage.split(':').next()?.split_once('('))
        {
            let place = |field: &str| {
                // Of `path|query`, the first is the one that the other fields go with.
                let field = field.split('|').next().unwrap();
                schema
                    .iter()
                    .position(|known| *known == field.trim_matches(['?', ')']))
                    .unwrap()
            };
            assert!(rest.split(", ").map(place).is_sorted(), "{rest}");
        }
        usages
    });
    assert!(whole.len() > 30 && voice.len() == 8, "{voice:?}");
}

#[test]
fn a_run_that_narrowed_it_holds_until_the_model_ends_it() {
    for options in ["--wait 0", "--wait 0 --as coder"] {
        let mut shell = Shell::with(&[]);
        shell.ok("assistant add coder");
        let mut bridge = Bridge::start(&shell, options);
        let outer =
            bridge.act(&json!({"action": "begin_run", "pathScope": ["Shed/**"]}))["run"].take();
        let inner = bridge
            .act(&json!({"action": "begin_run", "run": outer, "pathScope": ["**/a.md"]}))["run"]
            .take();
        // Each round has its own text, or it would collect the outcome of the last.
        let mut round = 0;
        let mut outcomes = |bridge: &mut Bridge| {
            round += 1;
            ["Shed/a.md", "Shed/b.md", "a.md"].map(|path| {
                let reply = bridge.text(
                    "obsidian",
                    &with(
                        &append(),
                        json!({"path": path, "content": round.to_string()}),
                    ),
                );
                reply.split(':').next().unwrap().to_owned()
            })
        };
        shell.world.restart();
        assert_eq!(outcomes(&mut bridge), ["Pending", "Forbidden", "Forbidden"]);
        // An idle hour ends a run in the same way.
        let user = shell.world.connect();
        let log = user
            .control(json!({"action": "log", "path": "Shed/b.md"}))
            .unwrap();
        user.control(json!({"action": "end_run", "run": log["entries"][0]["run"]}))
            .unwrap();
        assert_eq!(outcomes(&mut bridge), ["Pending", "Forbidden", "Forbidden"]);
        bridge.act(&json!({"action": "end_run", "run": inner}));
        assert_eq!(outcomes(&mut bridge), ["Pending", "Pending", "Forbidden"]);
        bridge.act(&json!({"action": "end_run"}));
        assert_eq!(outcomes(&mut bridge), ["Pending"; 3]);
    }
}

#[test]
fn a_call_that_waits_ends_with_the_input() {
    let shell = Shell::with(&[("a.md", "a\n")]);
    shell.ok("assistant add home");
    let user = shell.world.connect();
    for (options, reply, left_open) in [("", "Denied", 0), ("--as home", "Pending", 1)] {
        let mut bridge = Bridge::start(&shell, options);
        bridge.send(
            "tools/call",
            json!({"name": "obsidian", "arguments": append()}),
        );
        eventually("the request", || user.requests().pop());
        drop(bridge.0.stdin.take());
        // A bridge that sits out the library's grace period ends with no reply.
        let rest = std::io::read_to_string(&mut bridge.1).unwrap();
        assert!(rest.contains(reply), "{rest}");
        assert_eq!(user.requests().len(), left_open);
    }
}

#[test]
fn a_client_that_came_while_the_tool_was_off_gets_the_guidance_with_the_tool() {
    let shell = Shell::fresh();
    let mut early = Bridge::start(&shell, "");
    shell.ok("init");
    let definition = shell
        .world
        .connect()
        .call("Session.GetToolDefinition", &())
        .unwrap();
    let has_guidance = |bridge: &mut Bridge| {
        let tools = bridge.request("tools/list", json!({}));
        tools["tools"][0]["description"]
            .as_str()
            .unwrap()
            .contains(definition["guidance"].as_str().unwrap())
    };
    assert!(has_guidance(&mut early));
    assert!(!has_guidance(&mut Bridge::start(&shell, "")));
}
