//! The clients that we know, and what each needs so that a change meets one question: ours.

use std::path::PathBuf;

use protocol::{BUS_NAME, DEFAULT_ASSISTANT, Result, TOOL_NAME};
use serde_json::{Map, Value, json};

use crate::edit;
use crate::home::Home;
use crate::setting::{Part, SERVER, Setting};

/// We set this as the client's limit for a call, where it has such a setting.
const TIMEOUT_SECONDS: u64 = 300;
/// Below that limit, so that the model hears `Pending` and the request stays open.
const WAIT_SECONDS: u64 = 240;
/// For a client whose limit we can't set. A minute is the default of MCP's TypeScript SDK.
const SHORT_WAIT_SECONDS: u64 = 50;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum McpClient {
    Claude,
    Codex,
    Gemini,
    Cursor,
    Vscode,
}

/// Our entry in a client's settings, as it is now.
#[derive(Debug, Clone)]
pub struct Connection {
    pub program: String,
    pub assistant: String,
    /// Whether all that [`crate::connect`] sets to spare the client's own question is there.
    pub is_allowed: bool,
}

impl McpClient {
    pub const ALL: [Self; 5] = [Self::Claude, Self::Codex, Self::Gemini, Self::Cursor, Self::Vscode];

    /// As typed, and the default name of its assistant.
    pub fn name(self) -> &'static str {
        match self {
            Self::Claude => "claude",
            Self::Codex => "codex",
            Self::Gemini => "gemini",
            Self::Cursor => "cursor",
            Self::Vscode => "vscode",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Claude => "Claude Code",
            Self::Codex => "Codex",
            Self::Gemini => "Gemini CLI",
            Self::Cursor => "Cursor",
            Self::Vscode => "VS Code",
        }
    }

    /// What is left to the user, since its setting would reach beyond our tool.
    pub fn advice(self) -> Option<&'static str> {
        match self {
            Self::Claude | Self::Codex => None,
            Self::Gemini => Some("Gemini CLI starts MCP servers only in folders that you have told it to trust."),
            Self::Cursor | Self::Vscode => {
                Some("When it first asks about this tool, allow it for good: a change still waits for your yes here.")
            }
        }
    }

    pub fn is_installed(self, home: &Home) -> bool {
        let program = if self == Self::Vscode { "code" } else { self.name() };
        Home::has_program(program) || self.folder(home).is_dir()
    }

    /// `None` where it isn't connected. Fails for settings that can't be parsed.
    pub fn connection(self, home: &Home) -> Result<Option<Connection>> {
        let (mut entry, mut is_allowed) = (None, true);
        for setting in self.settings(home, "", BUS_NAME) {
            let found = edit::current(&setting)?;
            match (&setting.part, found) {
                (Part::Allowance(_), found) => is_allowed &= found.is_some(),
                (_, None) => return Ok(None),
                (_, Some(found)) => {
                    is_allowed &= self.approval().iter().all(|(key, value)| found[key] == *value);
                    entry = Some(found);
                }
            }
        }
        Ok(entry.map(|entry| {
            let mut words = entry["args"].as_array().into_iter().flatten().filter_map(Value::as_str);
            let named = words.clone().find_map(|word| word.strip_prefix("--as="));
            let assistant = named.or_else(|| words.find(|word| *word == "--as").and_then(|_| words.next()));
            let program = entry["command"].as_str().unwrap_or_default().to_owned();
            Connection { program, assistant: assistant.unwrap_or(DEFAULT_ASSISTANT).to_owned(), is_allowed }
        }))
    }

    fn folder(self, home: &Home) -> PathBuf {
        match self {
            Self::Claude => home.moved_by("CLAUDE_CONFIG_DIR", ".claude"),
            Self::Codex => home.moved_by("CODEX_HOME", ".codex"),
            Self::Gemini => home.moved_by("GEMINI_CLI_HOME", "").join(".gemini"),
            Self::Cursor => home.folder.join(".cursor"),
            Self::Vscode => home.config.join("Code/User"),
        }
    }

    /// The key of our entry that turns the client's own question off.
    fn approval(self) -> Option<(&'static str, Value)> {
        match self {
            Self::Codex => Some(("default_tools_approval_mode", json!("approve"))),
            Self::Gemini => Some(("trust", json!(true))),
            Self::Claude | Self::Cursor | Self::Vscode => None,
        }
    }

    pub(crate) fn settings(self, home: &Home, assistant: &str, bus_name: &str) -> Vec<Setting> {
        let keys = self.entry(home, assistant, bus_name);
        let own = |name, part| Setting { file: self.folder(home).join(name), part };
        match self {
            Self::Claude => vec![
                Setting {
                    file: home.moved_by("CLAUDE_CONFIG_DIR", "").join(".claude.json"),
                    part: Part::JsonServer { under: "mcpServers", keys },
                },
                own("settings.json", Part::Allowance(format!("mcp__{SERVER}__{TOOL_NAME}"))),
            ],
            Self::Codex => vec![own("config.toml", Part::TomlServer { under: "mcp_servers", keys })],
            Self::Gemini => vec![own("settings.json", Part::JsonServer { under: "mcpServers", keys })],
            Self::Cursor => vec![own("mcp.json", Part::JsonServer { under: "mcpServers", keys })],
            Self::Vscode => vec![own("mcp.json", Part::JsonServer { under: "servers", keys })],
        }
    }

    fn entry(self, home: &Home, assistant: &str, bus_name: &str) -> Map<String, Value> {
        let (wait, own) = match self {
            // Codex passes on only the variables that it is told to.
            Self::Codex => (
                WAIT_SECONDS,
                vec![
                    ("tool_timeout_sec", json!(TIMEOUT_SECONDS)),
                    ("env_vars", json!(["DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR"])),
                ],
            ),
            Self::Gemini => (WAIT_SECONDS, vec![("timeout", json!(TIMEOUT_SECONDS * 1000))]),
            Self::Claude => (WAIT_SECONDS, vec![("type", json!("stdio"))]),
            Self::Cursor | Self::Vscode => (SHORT_WAIT_SECONDS, vec![("type", json!("stdio"))]),
        };
        let wait = wait.to_string();
        let mut args = vec!["mcp", "--as", assistant, "--wait", &wait];
        // In their read-only modes, these two offer only a tool that is marked read-only.
        if matches!(self, Self::Codex | Self::Gemini) {
            args.push("--read-tool");
        }
        // An editor's descendants include the user's own terminals.
        if matches!(self, Self::Claude | Self::Codex | Self::Gemini) {
            args.push("--bind-parent");
        }
        if bus_name != BUS_NAME {
            args.extend(["--bus-name", bus_name]);
        }
        let keys = [("command", json!(home.program)), ("args", json!(args))].into_iter().chain(own);
        keys.chain(self.approval()).map(|(key, value)| (key.to_owned(), value)).collect()
    }
}
