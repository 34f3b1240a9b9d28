//! The tools and the guidance that a model gets, under each kind of profile.

use std::fmt::Write;

use super::assert_snapshot;
use crate::cli::Shell;
use crate::support::json;

/// `limits` are options of `assistant add`.
fn definition_under(limits: &str) -> String {
    let shell = Shell::with(&[]);
    shell.ok("config memory-enabled on");
    shell.ok(&format!("assistant add model {limits}"));
    let peer = shell.world.connect();
    let name = json!({"assistant": "model"}).to_string();
    peer.call("Session.Identify", &name).unwrap();
    let mut definition = peer.call("Session.GetToolDefinition", &()).unwrap();

    let guidance = definition["guidance"].as_str().unwrap();
    let mut text = format!("# Guidance\n\n{guidance}\n");
    for tool in definition["tools"].as_array_mut().unwrap() {
        // As JSON, a description would be one long line, whose diff nobody could read.
        let tool = tool.as_object_mut().unwrap();
        let description = tool.shift_remove("description").unwrap();
        let description = description.as_str().unwrap();
        let rest = serde_json::to_string_pretty(tool).unwrap();
        writeln!(text, "\n# Tool\n\n{description}\n\n{rest}").unwrap();
    }
    text
}

#[test]
fn in_the_mode_agent() {
    assert_snapshot("tools_agent", &definition_under(""));
}

#[test]
fn in_the_mode_plan() {
    assert_snapshot("tools_plan", &definition_under("--mode plan"));
}

#[test]
fn in_the_mode_ask() {
    assert_snapshot("tools_ask", &definition_under("--mode ask"));
}

#[test]
fn with_the_preset_voice() {
    assert_snapshot("tools_voice", &definition_under("--preset voice"));
}
