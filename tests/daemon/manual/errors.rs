//! The commonest errors, as a person reads them in a terminal and a model reads them over MCP.

use std::fmt::Write;

use super::assert_snapshot;
use crate::cli::Shell;
use crate::mcp::options::Bridge;
use crate::support::{Value, World, json};

const NOTES: [(&str, &str); 6] = [
    ("Shopping.md", "# Food\n- [ ] oat milk\n- [ ] soy milk\n"),
    ("Work/Plan.md", "---\nrating: 3\n---\n# Goals\n# Budget\n"),
    ("Home/Plan.md", "Paint the shed.\n"),
    ("Contract.md", "Signed.\n"),
    ("Diary.md", "#private\n"),
    (".obsidian-agentprotected", "Contract.md\n"),
];

/// Runs commands that must fail, and adds what a terminal would show.
fn add_failures(shell: &Shell, lines: &[&str], transcript: &mut String) {
    let home = shell.world.home().to_str().unwrap();
    for line in lines {
        let output = shell.run(line, b"");
        assert!(!output.status.success(), "It didn't fail: {line}");
        let told = String::from_utf8(output.stderr).unwrap().replace(home, "~");
        let code = output.status.code().unwrap();
        writeln!(transcript, "$ jarvis-vault {line}\n{told}[exit {code}]\n").unwrap();
    }
}

/// Sends calls that must be refused, and adds what the model gets.
fn add_refusals(bridge: &mut Bridge, calls: &[Value], transcript: &mut String) {
    for call in calls {
        let parameters = json!({"name": "obsidian", "arguments": call});
        let result = bridge.request("tools/call", parameters);
        assert_eq!(result["isError"], true, "{call} gave {result}");
        let told = result["content"][0]["text"].as_str().unwrap();
        writeln!(transcript, "> {call}\n{told}\n").unwrap();
    }
}

#[test]
fn on_the_command_line() {
    let mut transcript = "# No daemon\n\n".to_owned();
    let no_daemon = Shell {
        world: World::bare(),
    };
    add_failures(&no_daemon, &["ls"], &mut transcript);

    transcript.push_str("# No vault yet\n\n");
    let not_set_up = Shell::fresh();
    not_set_up.world.put("Shopping.md", "");
    let vault = not_set_up.vault();
    let folder = vault.strip_prefix(not_set_up.world.home()).unwrap();
    let init = format!("init '{}'", folder.display());
    add_failures(&not_set_up, &["ls", &init], &mut transcript);

    transcript.push_str("# In a vault\n\n");
    let stale_write = format!("write Shopping.md eggs --revision {}", "0".repeat(64));
    let mistakes = [
        "serch milk",
        "cat Shoping",
        "cat Plan",
        "cat Diary.md",
        "cat ../outside.md",
        "cat Work/Plan --heading Costs",
        "ls --vault work",
        "search /a(/",
        "memory-search milk",
        "append Shoping eggs",
        "append Contract.md more",
        &stale_write,
        "edit Shopping --find milk --replace cream",
        "edit Shopping --find eggs --replace cream",
        "properties Work/Plan --set rating=high",
        "set-task milk --done",
        "mv Home/Plan.md Work/Plan.md",
        "rm Work",
        "restore Gone.md",
        "undo",
        "approve 12345678",
        "revoke 12345678",
        "config ask-for-read on",
        "config mode careful",
        "assistant set nobody --mode ask",
    ];
    add_failures(&Shell::with(&NOTES), &mistakes, &mut transcript);
    assert_snapshot("errors_for_people", &transcript);
}

#[test]
fn over_mcp() {
    let shell = Shell::with(&NOTES);
    let mut bridge = Bridge::start(&shell, "");
    let revision = shell.world.revision("Shopping.md");
    let replacing = |find: &str| {
        let edits = json!([{"find": find, "replace": "cream"}]);
        json!({"action": "edit", "path": "Shopping.md", "revision": revision, "edits": edits})
    };
    let append = json!({"action": "append", "path": "Shopping.md", "content": "eggs"});

    let mut transcript = "# In the mode agent\n\n".to_owned();
    let mistakes = [
        json!({"path": "Shopping.md"}),
        json!({"action": "serch", "query": "milk"}),
        json!({"action": "grants"}),
        json!({"action": "read"}),
        json!({"action": "read", "file": "Shopping.md"}),
        json!({"action": "read", "path": "Shoping.md"}),
        json!({"action": "read", "path": "Plan"}),
        json!({"action": "read", "path": "Diary.md"}),
        json!({"action": "read", "path": "/etc/passwd"}),
        json!({"action": "read", "path": "Work/Plan.md", "heading": "Costs"}),
        json!({"action": "list", "sort": "modified"}),
        json!({"action": "memory_search", "query": "milk"}),
        json!({"action": "tasks", "query": "due before tomorrow"}),
        json!({"action": "write", "path": "Shopping.md", "content": "eggs"}),
        json!({"action": "write", "path": "New.md", "content": "---\na: b: c\n---\n"}),
        json!({"action": "append", "path": "Shoping", "content": "eggs"}),
        json!({"action": "append", "path": "Contract.md", "content": "more"}),
        replacing("milk"),
        replacing("eggs"),
        json!({"action": "set_task", "find": "milk", "done": true}),
        json!({"action": "delete", "path": "Work"}),
        json!({"action": "undo", "last": true}),
    ];
    add_refusals(&mut bridge, &mistakes, &mut transcript);

    let appends = [append];
    transcript.push_str("# In the mode ask\n\n");
    shell.ok("mode ask");
    add_refusals(&mut bridge, &appends, &mut transcript);

    transcript.push_str("# With the tool off\n\n");
    shell.ok("config enabled off");
    add_refusals(&mut bridge, &appends, &mut transcript);

    assert_snapshot("errors_for_models", &transcript);
}
