//! Where each client keeps its settings, and what goes there so that a change meets only our
//! question.

#![expect(
    clippy::disallowed_methods,
    reason = "it handles the clients' settings"
)]

use std::fs;
use std::path::PathBuf;

use protocol::{READ_TOOL_NAME, TOOL_NAME};
use serde_json::Map;

use super::McpClient;
use crate::guarded::Guarded;
use crate::home::Home;
use crate::setting::{Part, Setting};
use crate::{SERVER, rules};

/// opencode merges these files, and each overrules the ones after it.
const OPENCODE_FILES: [&str; 3] = ["opencode.jsonc", "opencode.json", "config.json"];

impl McpClient {
    pub(crate) fn folder(self, home: &Home) -> PathBuf {
        match self {
            Self::Claude => home.moved_by("CLAUDE_CONFIG_DIR", ".claude"),
            Self::Codex => home.moved_by("CODEX_HOME", ".codex"),
            Self::Gemini => home.moved_by("GEMINI_CLI_HOME", "").join(".gemini"),
            Self::Opencode => home.config.join("opencode"),
            Self::Goose => match Home::named_by("GOOSE_PATH_ROOT") {
                Some(root) => root.join("config"),
                None => home.config.join("goose"),
            },
            Self::Cursor => home.folder.join(".cursor"),
            Self::Vscode => home.config.join("Code/User"),
            Self::Zed => home.config.join("zed"),
            Self::LmStudio => folder_of_lm_studio(home),
        }
    }

    /// The file that lists its servers.
    fn server_file(self, home: &Home) -> PathBuf {
        let folder = self.folder(home);
        match self {
            Self::Claude => older_file_of_claude(home).unwrap_or_else(|| file_of_claude(home)),
            Self::Codex => folder.join("config.toml"),
            Self::Gemini | Self::Zed => folder.join("settings.json"),
            Self::Opencode => {
                let mut files = OPENCODE_FILES.iter().map(|name| folder.join(name));
                let existing = files.find(|file| file.exists());
                existing.unwrap_or_else(|| folder.join("opencode.json"))
            }
            Self::Goose => folder.join("config.yaml"),
            Self::Cursor | Self::LmStudio => folder.join("mcp.json"),
            Self::Vscode => home
                .moved_by("COPILOT_HOME", ".copilot")
                .join("mcp-config.json"),
        }
    }

    /// Our entry, and what allows our tool.
    pub(crate) fn settings(self, home: &Home, assistant: &str, bus_name: &str) -> Vec<Setting> {
        let keys = self.entry(home, assistant, bus_name);
        let server = match self {
            Self::Codex => Part::TomlServer {
                under: "mcp_servers",
                keys,
            },
            Self::Goose => Part::YamlServer {
                under: "extensions",
                keys,
            },
            Self::Opencode => Part::JsonServer { under: "mcp", keys },
            Self::Zed => Part::JsonServer {
                under: "context_servers",
                keys,
            },
            Self::Claude | Self::Gemini | Self::Cursor | Self::Vscode | Self::LmStudio => {
                Part::JsonServer {
                    under: "mcpServers",
                    keys,
                }
            }
        };
        let file = self.server_file(home);
        let folder = self.folder(home);
        let mut settings = vec![server.in_file(&file)];
        match self {
            Self::Claude => {
                for tool in [TOOL_NAME, READ_TOOL_NAME] {
                    let allowance = Part::Allowance(format!("mcp__{SERVER}__{tool}"));
                    settings.push(allowance.in_file(folder.join("settings.json")));
                }
            }
            Self::Gemini => {
                let planning = Part::OwnFile(rules::gemini_planning());
                settings.push(planning.in_file(folder.join("policies/jarvis-vault-plan.toml")));
            }
            Self::Opencode => {
                settings.push(Part::NestedAllowance(rules::opencode_tool()).in_file(file));
            }
            Self::Zed => settings.push(Part::NestedAllowance(rules::zed_tool()).in_file(file)),
            Self::Codex | Self::Goose | Self::Cursor | Self::Vscode | Self::LmStudio => {}
        }
        settings
    }

    /// What allows the simple tools, which have other names than ours.
    pub(crate) fn simple_settings(self, home: &Home) -> Vec<Setting> {
        if self != Self::Claude {
            return Vec::new();
        }
        let whole_server = Part::Allowance(format!("mcp__{SERVER}"));
        vec![whole_server.in_file(self.folder(home).join("settings.json"))]
    }

    /// Where our parts may be, although the client prefers another file or has deprecated this one.
    pub(crate) fn former_settings(self, home: &Home) -> Vec<Setting> {
        let server = |under| Part::JsonServer {
            under,
            keys: Map::new(),
        };
        let folder = self.folder(home);
        let mut settings = Vec::new();
        match self {
            Self::Claude if older_file_of_claude(home).is_some() => {
                settings.push(server("mcpServers").in_file(file_of_claude(home)));
            }
            Self::Vscode => settings.push(server("servers").in_file(folder.join("mcp.json"))),
            Self::Opencode => {
                for file in OPENCODE_FILES.map(|name| folder.join(name)) {
                    if file != self.server_file(home) {
                        settings.push(server("mcp").in_file(&file));
                        settings.push(Part::NestedAllowance(rules::opencode_tool()).in_file(&file));
                        settings.push(Part::NestedDenials(Vec::new()).in_file(&file));
                    }
                }
            }
            _ => {}
        }
        settings
    }

    /// What keeps the client's own tools from the notes.
    pub(crate) fn rules(self, home: &Home, guarded: &Guarded) -> Vec<Setting> {
        let folder = self.folder(home);
        match self {
            Self::Claude => {
                vec![Part::Denials(rules::claude(guarded)).in_file(folder.join("settings.json"))]
            }
            Self::Codex => {
                let profile = Part::CodexProfile(guarded.real_paths());
                let commands = Part::OwnFile(rules::codex_commands());
                vec![
                    profile.in_file(self.server_file(home)),
                    commands.in_file(folder.join("rules/jarvis-vault.rules")),
                ]
            }
            Self::Gemini => {
                let policy = Part::OwnFile(rules::gemini(guarded, &home.folder));
                vec![policy.in_file(folder.join("policies/jarvis-vault.toml"))]
            }
            Self::Opencode => {
                let denials = Part::NestedDenials(rules::opencode(guarded, &home.folder));
                vec![denials.in_file(self.server_file(home))]
            }
            Self::Cursor => {
                vec![Part::Denials(rules::cursor(guarded)).in_file(folder.join("cli-config.json"))]
            }
            Self::Zed => {
                let denials = Part::NestedDenials(rules::zed(guarded, &home.folder));
                vec![denials.in_file(self.server_file(home))]
            }
            Self::Goose | Self::Vscode | Self::LmStudio => Vec::new(),
        }
    }
}

fn file_of_claude(home: &Home) -> PathBuf {
    home.moved_by("CLAUDE_CONFIG_DIR", "").join(".claude.json")
}

/// Where this file has anything in it, Claude Code reads no other.
fn older_file_of_claude(home: &Home) -> Option<PathBuf> {
    let file = McpClient::Claude.folder(home).join(".config.json");
    let is_used = file.metadata().is_ok_and(|about| about.len() > 0);
    is_used.then_some(file)
}

/// A pointer file names the folder. Early releases kept it under `~/.cache`, and it stays there.
fn folder_of_lm_studio(home: &Home) -> PathBuf {
    let pointer =
        fs::read_to_string(home.folder.join(".lmstudio-home-pointer")).unwrap_or_default();
    let named = PathBuf::from(pointer.trim().trim_matches('"'));
    if named.is_absolute() {
        return named;
    }
    let usual = home.folder.join(".lmstudio");
    let early = home.folder.join(".cache/lm-studio");
    if early.is_dir() && !usual.is_dir() {
        early
    } else {
        usual
    }
}
