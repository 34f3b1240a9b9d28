//! The keys of our entry among a client's servers.

use protocol::BUS_NAME;
use serde_json::{Map, Value, json};

use super::{BIND_PARENT, McpClient};
use crate::SERVER;
use crate::home::Home;

/// We set this as the client's limit for a call, where it has such a setting.
const TIMEOUT_SECONDS: u64 = 300;
/// Below that limit, so that the model hears `Pending` and the request stays open.
const WAIT_SECONDS: u64 = 240;
/// For a client whose limit we can't set. A minute is the default of MCP's TypeScript SDK.
const SHORT_WAIT_SECONDS: u64 = 50;

impl McpClient {
    pub(super) fn entry(self, home: &Home, assistant: &str, bus_name: &str) -> Map<String, Value> {
        let program = &home.program;
        let args = self.arguments(assistant, bus_name);
        let entry = match self {
            Self::Claude | Self::Cursor | Self::Vscode => {
                json!({"command": program, "args": args, "type": "stdio"})
            }
            Self::Codex => json!({
                "command": program,
                "args": args,
                "tool_timeout_sec": TIMEOUT_SECONDS,
                // Codex passes on only the variables that it is told to.
                "env_vars": ["DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR"],
            }),
            Self::Gemini => {
                json!({"command": program, "args": args, "timeout": TIMEOUT_SECONDS * 1000})
            }
            Self::Opencode => {
                let command = [vec![program.clone()], args].concat();
                json!({"type": "local", "command": command, "timeout": TIMEOUT_SECONDS * 1000})
            }
            Self::Goose => json!({
                "enabled": true,
                "type": "stdio",
                "name": SERVER,
                "description": "Your Obsidian notes",
                "cmd": program,
                "args": args,
                "timeout": TIMEOUT_SECONDS,
            }),
            Self::Zed | Self::LmStudio => json!({"command": program, "args": args}),
        };
        let mut keys = entry.as_object().cloned().unwrap_or_default();
        if let Some((key, value)) = self.approval() {
            keys.insert(key.to_owned(), value);
        }
        keys
    }

    /// The key of our entry that turns the client's own question off.
    pub(super) fn approval(self) -> Option<(&'static str, Value)> {
        match self {
            Self::Codex => Some(("default_tools_approval_mode", json!("approve"))),
            Self::Gemini => Some(("trust", json!(true))),
            _ => None,
        }
    }

    fn arguments(self, assistant: &str, bus_name: &str) -> Vec<String> {
        let wait = match self {
            Self::Claude | Self::Codex | Self::Gemini | Self::Opencode | Self::Goose => {
                WAIT_SECONDS
            }
            Self::Cursor | Self::Vscode | Self::Zed | Self::LmStudio => SHORT_WAIT_SECONDS,
        };
        let wait = wait.to_string();
        let mut words = vec!["mcp", "--as", assistant, "--wait", &wait];
        // In their read-only modes, these offer only a tool that is marked read-only.
        if matches!(self, Self::Claude | Self::Codex | Self::Gemini) {
            words.push("--read-tool");
        }
        if self.is_terminal_agent() {
            words.push(BIND_PARENT);
        }
        if bus_name != BUS_NAME {
            words.extend(["--bus-name", bus_name]);
        }
        words.into_iter().map(str::to_owned).collect()
    }
}
