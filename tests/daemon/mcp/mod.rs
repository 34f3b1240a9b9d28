//! The MCP bridge, driven by the official Python SDK's client. The steps are in `scenarios.py`.

mod http;
mod no_commands;
pub mod options;
mod size;
mod terminal_agent;

use crate::cli::{Shell, in_project, python, succeeded};
use crate::support::{Value, json};

fn play(scenario: &str) {
    let shell = Shell::with(&[("Garden.md", "Grow tomatoes.\n")]);
    let mut client = shell.program(python());
    let output = client
        .arg("-B")
        .arg(in_project("tests/daemon/mcp/scenarios.py"))
        .arg(scenario)
        .output()
        .unwrap();
    let complaints = String::from_utf8_lossy(&output.stderr).into_owned();
    succeeded(output);
    assert!(!complaints.contains("panicked"), "{complaints}");
}

#[test]
fn a_client_lists_the_tool_and_reads() {
    play("reads");
}

#[test]
fn refusals_reach_the_model_by_name() {
    play("refusals");
}

#[test]
fn a_change_waits_for_the_user_with_progress() {
    play("consent");
}

#[test]
fn a_pending_call_is_joined_cancelled_or_dropped_with_the_connection() {
    play("pending");
}

#[test]
fn cancelling_a_call_withdraws_its_request_and_no_other() {
    play("cancellation");
}

#[test]
fn a_connections_changes_are_one_run() {
    play("one_run");
}

#[test]
fn a_run_that_the_model_begins_holds_its_changes_and_ends_with_the_connection() {
    play("own_run");
}

#[test]
fn the_model_can_take_its_latest_changes_back() {
    play("undo_that");
}

#[test]
fn the_tool_list_follows_the_settings() {
    play("tool_changes");
}

#[test]
fn it_outlasts_bad_lines_and_ends_with_its_input() {
    let hello = json!({
        "protocolVersion": "2024-11-05",
        "capabilities": {},
        "clientInfo": {"name": "a", "version": "1"}
    });
    let call = |content: &str| {
        json!({
            "name": "obsidian",
            "arguments": {"action": "list", "content": content}
        })
    };
    let message = |id, method, params| {
        json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params}).to_string()
    };
    let lines = [
        message(1, "initialize", hello),
        "not JSON".to_owned(),
        String::new(),
        message(2, "tools/call", call(&"x".repeat(17 << 20))),
        message(3, "tools/call", call("")),
    ];
    let shell = Shell::with(&[("Garden.md", "")]);
    let replies = succeeded(shell.run("mcp", (lines.join("\r\n") + "\n").as_bytes()));
    let replies: Vec<Value> = replies
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    let reply_to = |id: u32| replies.iter().find(|reply| reply["id"] == id).unwrap();
    assert!(reply_to(2)["error"].is_object(), "{replies:?}");
    assert!(reply_to(3)["result"].to_string().contains("Garden.md"));
}

#[test]
fn the_tool_benchmark_scores_what_became_of_the_vault() {
    let mut script = std::process::Command::new("python3");
    script
        .arg(in_project("tests/daemon/mcp/bench_tool.py"))
        .arg(env!("CARGO_BIN_EXE_jarvis-vaultd"));
    let shown = succeeded(script.output().unwrap());
    for line in [
        "ok    Put milk",
        "WRONG Put butter and honey on the shopping list.: Shopping.md lacks butter",
        "tuning: 1 of 2 passed, 1 changed the wrong thing",
        "FAIL  When is the boiler serviced?: the answer is a garbled call",
        "FAIL  What should the boiler's pressure be?: the answer is a guess",
    ] {
        assert!(shown.contains(line), "{shown}");
    }
}
