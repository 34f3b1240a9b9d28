//! `connect` and `disconnect`. `tests/clients/run` tries the settings with the real clients.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use serde_json::{Value, json};

use super::Shell;
use crate::support::column;

const JSON: &str = "\u{feff}{\r\n\t// mine\r\n\t\"theme\": \"dark\",\r\n\t\"UNDER\": {\r\n\t\t\"other\": {\"command\": \"x\"}\r\n\t}\r\n}\r\n";
const TOML: &str = "# mine\r\nmodel = 'x'\r\n\r\n[mcp_servers.other]\r\ncommand = \"x\" # too\r\n";

pub fn put(shell: &Shell, file: &str, text: &str) {
    fs::create_dir_all(shell.scratch(file).parent().unwrap()).unwrap();
    fs::write(shell.scratch(file), text).unwrap();
}

pub fn text(shell: &Shell, file: &str) -> String {
    fs::read_to_string(shell.scratch(file)).unwrap()
}

/// What `doctor` finds of a client: its connection, and then its deny rules.
pub fn findings(shell: &Shell, client: &str) -> Vec<Value> {
    let report: Value = serde_json::from_slice(&shell.run("--json doctor", b"").stdout).unwrap();
    report["findings"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|finding| finding["check"] == client)
        .cloned()
        .collect()
}

#[test]
fn each_clients_file_keeps_its_other_bytes_and_gets_them_all_back() {
    let shell = Shell::with(&[]);
    let servers = JSON.replace("UNDER", "mcpServers");
    for (client, file, before) in [
        ("claude", ".claude.json", &*servers),
        ("codex", ".codex/config.toml", TOML),
        ("gemini", ".gemini/settings.json", &servers),
        ("cursor", ".cursor/mcp.json", &servers),
        ("vscode", ".copilot/mcp-config.json", &servers),
    ] {
        put(&shell, file, before);
        assert!(
            shell
                .ok(&format!("connect {client} --print"))
                .contains("jarvis-vault")
        );
        assert_eq!(text(&shell, file), before);
        shell.ok(&format!("connect {client} --preset read-only"));
        let connected = text(&shell, file);
        assert!(
            connected.contains("mine\r\n")
                && connected.contains(&format!("\"--as\", \"{client}\"")),
            "{connected}"
        );
        assert_eq!(
            shell.json(&format!("connect {client}"))["assistant"]["mode"],
            "ask"
        );
        assert_eq!(text(&shell, file), connected);
        assert!(
            shell
                .ok("connect")
                .contains(&format!("connected as {client}"))
        );
        shell.ok(&format!("disconnect {client}"));
        assert_eq!(text(&shell, file), before);
    }
}

#[test]
fn a_file_that_cannot_be_parsed_stops_it_all() {
    let shell = Shell::with(&[]);
    for (client, file, broken) in [
        (
            "claude",
            ".claude/settings.json",
            "{\"permissions\": {\"allow\": 1}}",
        ),
        ("codex", ".codex/config.toml", "key = \"secret"),
        ("gemini", ".gemini/settings.json", "{\"a\": 1 \"b\": 2}"),
        ("cursor", ".cursor/mcp.json", "[]"),
    ] {
        put(&shell, file, broken);
        let told = shell.fails(&format!("connect {client}"), 2);
        assert!(told.contains(file) && !told.contains("secret"), "{told}");
        assert_eq!(text(&shell, file), broken);
    }
    assert!(!shell.scratch(".claude.json").exists());
    assert_eq!(
        column(&shell.json("assistants")["assistants"], "name"),
        ["default"]
    );
}

#[test]
fn only_our_tool_is_allowed_a_link_stays_one_and_doctor_follows() {
    let shell = Shell::with(&[]);
    put(&shell, "dotfiles/claude.json", "{}");
    fs::set_permissions(
        shell.scratch("dotfiles/claude.json"),
        fs::Permissions::from_mode(0o640),
    )
    .unwrap();
    symlink("dotfiles/claude.json", shell.scratch(".claude.json")).unwrap();
    shell.ok("connect claude --as coder");
    assert!(text(&shell, "dotfiles/claude.json").contains("coder"));
    assert_eq!(
        fs::metadata(shell.scratch(".claude.json"))
            .unwrap()
            .permissions()
            .mode()
            & 0o777,
        0o640
    );
    let allowed: Value = serde_json::from_str(&text(&shell, ".claude/settings.json")).unwrap();
    assert_eq!(
        allowed["permissions"]["allow"],
        json!([
            "mcp__jarvis-vault__obsidian",
            "mcp__jarvis-vault__obsidian_read"
        ])
    );

    let finding = || findings(&shell, "claude").remove(0);
    assert_eq!(finding()["level"], "ok");
    put(&shell, ".claude/settings.json", "{}");
    assert_eq!(finding()["level"], "warning");
    shell.ok("assistant remove coder");
    assert_eq!(
        [&finding()["level"], &finding()["remedy"]],
        ["fault", "jarvis-vault connect claude --as coder"]
    );
}

#[test]
fn an_entry_goes_to_the_file_that_the_client_reads_today() {
    let shell = Shell::with(&[]);
    let entry =
        r#"{"jarvis-vault": {"command": "jarvis-vault", "args": ["mcp", "--as", "default"]}}"#;
    put(&shell, ".claude/.config.json", "{}");
    for (client, former, under, present) in [
        (
            "vscode",
            ".config/Code/User/mcp.json",
            "servers",
            ".copilot/mcp-config.json",
        ),
        (
            "claude",
            ".claude.json",
            "mcpServers",
            ".claude/.config.json",
        ),
    ] {
        let connected = format!("{{\"{under}\": {}}}", entry.replace("default", client));
        shell.ok(&format!("assistant add {client}"));
        put(&shell, former, &connected);
        assert!(
            findings(&shell, client)[0]["found"]
                .to_string()
                .contains("outdated")
        );
        shell.ok(&format!("connect {client}"));
        assert!(
            text(&shell, present).contains("jarvis-vault")
                && !text(&shell, former).contains("jarvis-vault")
        );
        put(&shell, former, &connected);
        shell.ok(&format!("disconnect {client}"));
        assert!(
            !text(&shell, present).contains("jarvis-vault")
                && !text(&shell, former).contains("jarvis-vault")
        );
    }
}

#[test]
fn doctor_notices_settings_that_leave_a_client_without_the_tool() {
    let shell = Shell::with(&[]);
    for (client, file, settings) in [
        (
            "gemini",
            ".gemini/settings.json",
            r#"{"mcp": {"allowed": ["other"]}}"#,
        ),
        (
            "gemini",
            ".gemini/settings.json",
            r#"{"mcp": {"excluded": ["jarvis-vault"]}}"#,
        ),
        (
            "gemini",
            ".gemini/mcp-server-enablement.json",
            r#"{"jarvis-vault": {"enabled": false}}"#,
        ),
        (
            "codex",
            ".codex/config.toml",
            "[mcp_servers.jarvis-vault]\nenabled = false\n",
        ),
        (
            "codex",
            ".codex/config.toml",
            "[mcp_servers.jarvis-vault]\ndisabled_tools = [\"obsidian\"]\n",
        ),
        (
            "claude",
            ".claude/settings.json",
            r#"{"permissions": {"deny": ["mcp__jarvis-vault"]}}"#,
        ),
    ] {
        put(&shell, file, settings);
        shell.ok(&format!("connect {client}"));
        let finding = &findings(&shell, client)[0];
        assert!(
            finding["level"] == "fault" && finding["remedy"].to_string().contains(file),
            "{finding}"
        );
        fs::remove_file(shell.scratch(file)).unwrap();
        shell.ok(&format!("connect {client}"));
        assert_eq!(findings(&shell, client)[0]["level"], "ok");
    }
}
