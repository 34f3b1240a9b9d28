//! The deny rules that `connect` writes. `tests/clients/run` shows that the real clients heed them.

use std::fs;
use std::os::unix::fs::symlink;

use serde_json::{Value, json};

use super::Shell;
use super::connecting::{findings, put, text};

const CLAUDE: &str = ".claude/settings.json";
const CODEX: &str = ".codex/config.toml";
const GEMINI: &str = ".gemini/policies/jarvis-vault.toml";
const CURSOR: &str = ".cursor/cli-config.json";
const FILES: [(&str, &str); 4] = [
    ("claude", CLAUDE),
    ("codex", CODEX),
    ("gemini", GEMINI),
    ("cursor", CURSOR),
];

/// With `~` for the home folder.
fn at_home(shell: &Shell, file: &str) -> String {
    text(shell, file).replace(shell.world.home().to_str().unwrap(), "~")
}

fn denied_by_claude(shell: &Shell) -> Vec<String> {
    let settings: Value = serde_json::from_str(&at_home(shell, CLAUDE)).unwrap();
    serde_json::from_value(settings["permissions"]["deny"].clone()).unwrap_or_default()
}

#[test]
fn claude_is_denied_each_vault_our_folders_and_both_commands() {
    let shell = Shell::with(&[]);
    fs::create_dir(shell.scratch("real [1]")).unwrap();
    symlink("real [1]", shell.scratch("link")).unwrap();
    shell
        .world
        .connect()
        .control(json!({"action": "add_vault", "name": "work", "path": shell.scratch("link")}))
        .unwrap();
    shell.ok("connect claude --folder Work");
    let folders = [
        ".cache/jarvis",
        ".config/jarvis",
        ".local/state/jarvis",
        "link",
        r"real \[1\]",
        "vault",
    ];
    let files = folders.iter().flat_map(|folder| {
        [
            format!("Read(/~/{folder}/**)"),
            format!("Edit(/~/{folder}/**)"),
        ]
    });
    let commands = ["jarvis-vault", "*/jarvis-vault", "obsidian", "*/obsidian"]
        .map(|name| format!("Bash({name} *)"));
    assert_eq!(
        denied_by_claude(&shell),
        files.chain(commands).collect::<Vec<_>>()
    );
    assert!(text(&shell, ".claude.json").contains("--bind-parent"));

    // Codex doesn't start with a symlink among them, and takes a key with a bracket for a glob.
    shell.ok("connect codex");
    let profile = at_home(&shell, CODEX);
    assert!(
        profile.contains("\"~/vault\" = \"deny\"") && !profile.contains("~/link"),
        "{profile}"
    );
    assert!(
        profile.contains("filesystem.\"~/real [1]\"]\n\".\" = \"deny\""),
        "{profile}"
    );
    fs::remove_dir_all(shell.scratch("real [1]")).unwrap();
    shell.ok("connect codex");
    assert_eq!(at_home(&shell, CODEX), profile);
}

#[test]
fn they_follow_the_vaults_and_doctor_notices_where_they_have_not() {
    let shell = Shell::with(&[]);
    let assert_all = |folder: &str, is_named: bool| {
        for (client, file) in FILES {
            assert_eq!(
                text(&shell, file).contains(folder),
                is_named,
                "{client}: {}",
                text(&shell, file)
            );
        }
    };
    for (client, _) in FILES {
        shell.ok(&format!("connect {client}"));
    }
    shell.ok("vault add work first-folder");
    assert_all("first-folder", true);
    shell.ok("vault remove work");
    assert_all("first-folder", false);
    shell.ok("init second-folder");
    assert_all("second-folder", true);
    shell.ok("config vault-path vault");
    assert_all("second-folder", false);

    let added =
        json!({"action": "add_vault", "name": "work", "path": shell.scratch("third-folder")});
    shell.world.connect().control(added).unwrap();
    for (client, _) in FILES {
        let rules = &findings(&shell, client)[1];
        assert!(
            rules["level"] == "warning" && rules["found"].to_string().contains("outdated"),
            "{rules}"
        );
        shell.ok(rules["remedy"]
            .as_str()
            .unwrap()
            .strip_prefix("jarvis-vault ")
            .unwrap());
        assert_eq!(findings(&shell, client)[1]["level"], "ok");
    }
    assert_all("third-folder", true);
}

#[test]
fn broken_settings_of_ours_take_no_rule_away() {
    let shell = Shell::with(&[]);
    shell.ok("connect claude");
    let before = denied_by_claude(&shell);
    shell.world.save_config("{");
    for command in ["config --reload", "config", "connect claude"] {
        shell.run(command, b"");
        assert_eq!(denied_by_claude(&shell), before);
    }
}

#[test]
fn only_ours_are_taken_out() {
    let shell = Shell::with(&[]);
    let vault = shell.vault();
    let own = format!(
        "{{\n  \"permissions\": {{\n    \"allow\": [\"Bash\"],\n    \"deny\": [\n      \
         \"Read(/{}/**)\",\n      \"Bash(obsidian *)\"\n    ]\n  }}\n}}\n",
        vault.display()
    );
    for before in [&*own, r#"{"permissions": {"allow": ["Bash"]}}"#] {
        put(&shell, CLAUDE, before);
        shell.ok("connect claude");
        assert_eq!(denied_by_claude(&shell).len(), 12);
        shell.ok("init elsewhere");
        shell.ok("config vault-path vault");
        shell.ok("disconnect claude");
        assert_eq!(
            serde_json::from_str::<Value>(&text(&shell, CLAUDE)).unwrap(),
            before.parse::<Value>().unwrap()
        );
    }
    put(&shell, CLAUDE, &own);
    for client in ["claude", "codex", "gemini"] {
        shell.ok(&format!("connect {client}"));
        shell.ok(&format!("disconnect {client}"));
    }
    assert_eq!(text(&shell, CLAUDE), own);
    for folder in [".codex/rules", ".gemini/policies"] {
        assert_eq!(fs::read_dir(shell.scratch(folder)).unwrap().count(), 0);
    }
}

#[test]
fn codex_may_do_no_more_than_before_and_gets_its_default_back() {
    let shell = Shell::with(&[]);
    let writing = "sandbox_mode = \"workspace-write\"\n\n[sandbox_workspace_write]\n\
                   exclude_slash_tmp = true\n";
    for (before, expected) in [
        ("", "extends = \":read-only\""),
        (
            "[projects.\"/a\"]\ntrust_level = \"trusted\"\n",
            "extends = \":read-only\"",
        ),
        ("sandbox_mode = \"read-only\"\n", "extends = \":read-only\""),
        (
            writing,
            "extends = \":workspace\"\n\n[permissions.jarvis-vault.filesystem]\n\
             \":slash_tmp\" = \"read\"",
        ),
        (
            "default_permissions = \":danger-full-access\"\n",
            "\":root\" = \"write\"",
        ),
        (
            "default_permissions = \"mine\" # strict\n\n[permissions.mine]\n\
             extends = \":read-only\"\n",
            "extends = \"mine\"",
        ),
        (
            "default_permissions = \"mine\"\npermissions = { mine = {} }\n",
            "extends = \"mine\"",
        ),
    ] {
        put(&shell, CODEX, before);
        shell.ok("connect codex");
        let connected = text(&shell, CODEX);
        assert!(
            connected.contains("default_permissions = \"jarvis-vault\""),
            "{connected}"
        );
        assert!(connected.contains(expected), "{connected}");
        shell.ok("connect codex");
        assert_eq!(text(&shell, CODEX), connected);
        shell.ok("disconnect codex");
        assert_eq!(
            text(&shell, CODEX).replace(' ', ""),
            before.replace(' ', "")
        );
    }
}

#[test]
fn codex_keeps_the_users_profile_where_our_record_is_lost() {
    let shell = Shell::with(&[]);
    let before = "default_permissions = \"mine\"\n\n[permissions.mine]\nextends = \":read-only\"\n";
    put(&shell, CODEX, before);
    shell.ok("connect codex");
    fs::write(shell.world.state().join("client-rules.json"), "{").unwrap();
    shell.ok("vault add work job");
    assert!(text(&shell, CODEX).contains("extends = \"mine\""));
    shell.ok("disconnect codex");
    assert_eq!(text(&shell, CODEX), before);
}

#[test]
fn a_client_without_them_is_named_and_gets_none_unasked() {
    let shell = Shell::with(&[]);
    shell.ok("connect claude");
    for command in ["connect claude --keep-file-access", "connect vscode"] {
        let told = String::from_utf8(shell.run(command, b"").stderr).unwrap();
        assert!(told.contains("has no deny rules"), "{told}");
    }
    shell.ok("vault add work job");
    assert_eq!(denied_by_claude(&shell), [""; 0]);
    for client in ["claude", "vscode"] {
        let rules = &findings(&shell, client)[1];
        assert!(
            rules["level"] == "warning" && rules["found"].to_string().contains("has no deny rules"),
            "{rules}"
        );
    }
    assert!(!text(&shell, ".copilot/mcp-config.json").contains("--bind-parent"));
}
