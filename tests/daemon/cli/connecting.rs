//! `connect` and `disconnect`. `tests/clients/run` tries the settings with the real clients.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use serde_json::{Value, json};

use super::Shell;
use crate::support::column;

const JSON: &str = "\u{feff}{\r\n\t// mine\r\n\t\"theme\": \"dark\",\r\n\t\"UNDER\": {\r\n\
                    \t\t\"other\": {\"command\": \"x\"}\r\n\t}\r\n}\r\n";
const TOML: &str = "# mine\r\nmodel = 'x'\r\n\r\n[mcp_servers.other]\r\ncommand = \"x\" # too\r\n";
const OPENCODE: &str = ".config/opencode/opencode.json";
const GOOSE: &str = ".config/goose/config.yaml";
const ZED: &str = ".config/zed/settings.json";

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
        ("opencode", OPENCODE, &JSON.replace("UNDER", "mcp")),
        ("zed", ZED, &JSON.replace("UNDER", "context_servers")),
        ("lmstudio", ".lmstudio/mcp.json", &servers),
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
        ("opencode", OPENCODE, "{\"permission\": [\"secret\"]}"),
        ("goose", GOOSE, "key: \"secret"),
        ("goose", GOOSE, "extensions: {other: {cmd: secret}}\n"),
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
        (
            "opencode",
            OPENCODE,
            r#"{"mcp": {"jarvis-vault": {"enabled": false}}}"#,
        ),
        (
            "opencode",
            OPENCODE,
            r#"{"permission": {"jarvis-vault_*": "deny"}}"#,
        ),
        ("zed", ZED, r#"{"disable_ai": true}"#),
        (
            "goose",
            GOOSE,
            "extensions:\n  jarvis-vault:\n    available_tools: [other]\n",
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

fn parsed(shell: &Shell, file: &str) -> Value {
    serde_json::from_str(&text(shell, file)).unwrap()
}

#[test]
fn gooses_file_keeps_its_other_lines_and_what_the_user_added_to_our_entry() {
    let shell = Shell::with(&[]);
    let others = "extensions: # mine\r\n    other:\r\n        args:\r\n        - x\r\n\r\n\
                  # last\r\nA: b\r\n";
    for before in [others, "extensions: {}\nA: b\n"] {
        put(&shell, GOOSE, before);
        shell.ok("connect goose --as coder");
        let connected = text(&shell, GOOSE);
        assert!(connected.contains("type: \"stdio\""), "{connected}");
        assert!(connected.contains("--bind-parent"), "{connected}");
        assert!(shell.ok("connect").contains("connected as coder"));
        shell.ok("connect goose --as coder");
        assert_eq!(text(&shell, GOOSE), connected);
        shell.ok("disconnect goose");
        assert_eq!(text(&shell, GOOSE), before);
    }

    // Goose saves the file again in its own layout.
    let saved =
        "extensions:\n  jarvis-vault:\n    args:\n    - mcp\n    envs:\n      A: b\n  z: {}";
    put(&shell, GOOSE, saved);
    shell.ok("connect goose");
    let connected = text(&shell, GOOSE);
    assert!(connected.contains(r#"envs: {"A":"b"}"#), "{connected}");
    let levels = findings(&shell, "goose");
    assert_eq!(column(&levels.into(), "level"), ["ok", "warning"]);
}

#[test]
fn opencodes_rules_come_last_widen_nothing_and_go_without_a_trace() {
    let shell = Shell::with(&[]);
    let in_vault = format!("{}/*", shell.vault().display());
    let last_answer = |rules: &Value, pattern: &str| {
        let rules = rules.as_object().unwrap();
        let (_, answer) = rules.iter().rfind(|(key, _)| key.starts_with(pattern))?;
        answer.as_str().map(str::to_owned)
    };
    let users = [
        json!("ask"),
        json!({"bash": "ask", "external_directory": {&in_vault: "allow"}}),
    ];
    for permission in users {
        let before = json!({"mcp": {}, "permission": permission});
        put(&shell, OPENCODE, &before.to_string());
        shell.ok("connect opencode");
        let now = parsed(&shell, OPENCODE)["permission"].take();
        assert!(now["*"] == "ask" || now["bash"]["*"] == "ask", "{now}");
        assert_eq!(now["bash"]["jarvis-vault *"], "deny");
        assert_eq!(
            last_answer(&now["external_directory"], &in_vault).unwrap(),
            "deny"
        );
        let levels = findings(&shell, "opencode");
        assert_eq!(column(&levels.into(), "level"), ["ok", "ok"]);
        shell.ok("disconnect opencode");
        assert_eq!(parsed(&shell, OPENCODE), before);
    }

    // The last `*` would overrule all that stands under `bash`.
    put(
        &shell,
        OPENCODE,
        r#"{"permission": {"bash": {}, "*": "allow"}}"#,
    );
    shell.ok("connect opencode");
    assert_eq!(
        parsed(&shell, OPENCODE)["permission"]["bash*"]["obsidian *"],
        "deny"
    );

    // This file overrules the other one, so all of ours moves there.
    let preferred = ".config/opencode/opencode.jsonc";
    put(&shell, preferred, "{}");
    shell.ok("connect opencode");
    assert!(!text(&shell, OPENCODE).contains("jarvis"));
    shell.ok("vault add work job");
    assert!(text(&shell, preferred).contains("/job/*"));
}

#[test]
fn zeds_terminal_is_denied_the_vault_and_our_command() {
    let shell = Shell::with(&[]);
    shell.ok("connect zed");
    let settings = parsed(&shell, ZED);
    let tools = &settings["agent"]["tool_permissions"]["tools"];
    assert_eq!(tools["mcp:jarvis-vault:obsidian"]["default"], "allow");
    let denied =
        regex::RegexSet::new(column(&tools["terminal"]["always_deny"], "pattern")).unwrap();
    let vault = shell.vault().display().to_string();
    for command in [
        &format!("cat {vault}/a.md"),
        "jarvis-vault ls",
        "/usr/bin/obsidian",
    ] {
        assert!(denied.is_match(command), "{command}");
    }
    for command in [&format!("ls {vault}-old"), "git clone jarvis-vault"] {
        assert!(!denied.is_match(command), "{command}");
    }
    assert!(!text(&shell, ZED).contains("--bind-parent"));
}

#[test]
fn lm_studios_folder_is_where_its_pointer_says_and_it_needs_no_rules() {
    let shell = Shell::with(&[]);
    let pointer = format!("{}\n", shell.scratch("models").display());
    put(&shell, ".lmstudio-home-pointer", &pointer);
    shell.ok("connect lmstudio");
    let entry = &parsed(&shell, "models/mcp.json")["mcpServers"]["jarvis-vault"];
    assert_eq!(entry["args"][2], "lmstudio");
    let levels = findings(&shell, "lmstudio");
    assert_eq!(column(&levels.into(), "level"), ["ok", "ok"]);
}

#[test]
fn a_record_of_version_1_still_tells_which_rules_are_ours() {
    let shell = Shell::with(&[]);
    let file = ".claude/settings.json";
    put(
        &shell,
        file,
        r#"{"permissions": {"deny": ["Mine", "Ours"]}}"#,
    );
    let traces = json!({"denials": ["Ours"], "madeList": false, "formerDefault": null});
    let record = json!({"version": 1, "files": {shell.scratch(file).to_str().unwrap(): traces}});
    fs::write(
        shell.world.state().join("client-rules.json"),
        record.to_string(),
    )
    .unwrap();
    shell.ok("disconnect claude");
    assert_eq!(parsed(&shell, file)["permissions"]["deny"], json!(["Mine"]));
}

#[test]
fn doctor_notices_that_vscode_is_only_a_flatpak() {
    let shell = Shell::with(&[]);
    shell.ok("connect vscode");
    fs::create_dir_all(shell.scratch(".var/app/com.visualstudio.code")).unwrap();
    let mut doctor = shell.world.command(env!("CARGO_BIN_EXE_jarvis-vault"));
    // No `code` is on this path, whatever the computer has installed.
    let output = doctor
        .arg("doctor")
        .env("PATH", shell.scratch("bin"))
        .output();
    let report = String::from_utf8(output.unwrap().stdout).unwrap();
    assert!(report.contains("it is a Flatpak"), "{report}");
}

#[test]
fn the_tools_that_a_client_will_get_are_allowed() {
    let shell = Shell::with(&[]);
    shell.ok("connect gemini");
    let planning = text(&shell, ".gemini/policies/jarvis-vault-plan.toml");
    assert!(planning.contains("obsidian_read") && planning.contains(r#"modes = ["plan"]"#));

    let allowed = || parsed(&shell, ".claude/settings.json")["permissions"]["allow"].take();
    shell.ok("connect claude --preset voice");
    assert_eq!(allowed()[2], "mcp__jarvis-vault");
    shell.ok("disconnect claude");
    assert_eq!(allowed(), json!([]));
}
