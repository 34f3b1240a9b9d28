//! The clients that we know, and what each needs so that a change meets one question: ours.

mod obstacles;

use std::path::PathBuf;

use protocol::{BUS_NAME, DEFAULT_ASSISTANT, READ_TOOL_NAME, Result, TOOL_NAME};
use serde_json::{Map, Value, json};

pub use self::obstacles::Obstacle;
use crate::guarded::Guarded;
use crate::home::Home;
use crate::record::Traces;
use crate::setting::{Part, Setting};
use crate::{SERVER, codex_profile, edit, rules};

/// We set this as the client's limit for a call, where it has such a setting.
const TIMEOUT_SECONDS: u64 = 300;
/// Below that limit, so that the model hears `Pending` and the request stays open.
const WAIT_SECONDS: u64 = 240;
/// For a client whose limit we can't set. A minute is the default of MCP's TypeScript SDK.
const SHORT_WAIT_SECONDS: u64 = 50;
const BIND_PARENT: &str = "--bind-parent";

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
    /// Whether the entry is in the file that the client reads today, and asks for all that it
    /// should.
    pub is_up_to_date: bool,
    pub obstacle: Option<Obstacle>,
}

impl McpClient {
    pub const ALL: [Self; 5] = [
        Self::Claude,
        Self::Codex,
        Self::Gemini,
        Self::Cursor,
        Self::Vscode,
    ];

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
            Self::Gemini => Some(
                "Gemini CLI starts MCP servers only in folders that you have told it to trust.",
            ),
            Self::Cursor | Self::Vscode => Some(
                "When it first asks about this tool, allow it for good: a change still waits for your yes here.",
            ),
        }
    }

    /// What its deny rules leave open. `None` where they hold for all of its tools.
    pub fn gap_in_rules(self) -> Option<&'static str> {
        match self {
            Self::Claude => Some(
                "A shell command that doesn't name the vault, like grep -r ~, can still read it.",
            ),
            Self::Codex => None,
            Self::Gemini => Some("Its rules stop only calls that spell out the vault's path."),
            Self::Cursor => Some(
                "Its rules hold on its command line only: the editor can still read the vault.",
            ),
            Self::Vscode => {
                Some("It has no deny rules for its file tools, so they can still read the vault.")
            }
        }
    }

    /// What the user loses by our rules, with the way to get it back.
    pub fn loss(self, home: &Home) -> Result<Option<String>> {
        let file = self.folder(home).join("config.toml");
        let narrows = |text: &str, traces: &Traces| {
            codex_profile::narrows(text, traces.former_default.as_deref())
        };
        if self != Self::Codex || !edit::inspect(home, &file, narrows)? {
            return Ok(None);
        }
        Ok(Some(format!(
            "Codex now asks before it writes, also in a trusted project. To let it write where it is started, put \
             sandbox_mode = \"workspace-write\" at the top of {}, and connect it again.",
            file.display()
        )))
    }

    /// What a terminal agent needs to start as the user has set it up, with our tool and rules.
    pub fn files_to_start(self, home: &Home) -> Vec<PathBuf> {
        let own: &[&str] = match self {
            Self::Claude => &["CLAUDE.md"],
            Self::Codex => &["AGENTS.md"],
            Self::Gemini => &[
                "GEMINI.md",
                "trustedFolders.json",
                "google_accounts.json",
                ".env",
            ],
            Self::Cursor | Self::Vscode => return Vec::new(),
        };
        let ours = self
            .settings(home, "", BUS_NAME)
            .into_iter()
            .chain(self.rules(home, &Guarded::default()));
        ours.map(|setting| setting.file)
            .chain(own.iter().map(|name| self.folder(home).join(name)))
            .collect()
    }

    /// The file in which a terminal agent keeps its sign-in.
    pub fn sign_in(self, home: &Home) -> Option<PathBuf> {
        let name = match self {
            Self::Claude => ".credentials.json",
            Self::Codex => "auth.json",
            Self::Gemini => "oauth_creds.json",
            Self::Cursor | Self::Vscode => return None,
        };
        Some(self.folder(home).join(name))
    }

    /// An editor isn't one: its descendants include the user's own terminals.
    fn is_terminal_agent(self) -> bool {
        matches!(self, Self::Claude | Self::Codex | Self::Gemini)
    }

    pub fn is_installed(self, home: &Home) -> bool {
        let program = if self == Self::Vscode {
            "code"
        } else {
            self.name()
        };
        let is_flatpak = self == Self::Vscode && home.has_only_flatpak_of_vscode();
        Home::has_program(program) || self.folder(home).is_dir() || is_flatpak
    }

    /// `None` where it isn't connected. Fails for settings that can't be parsed.
    pub fn connection(self, home: &Home) -> Result<Option<Connection>> {
        let settings = self.settings(home, "", BUS_NAME);
        let mut is_whole = true;
        for setting in &settings {
            is_whole &= edit::inspect(home, &setting.file, |text, traces| {
                setting.part.is_in(text, traces)
            })?;
        }
        for setting in settings.iter().chain(&self.former_settings(home)) {
            let Some(entry) =
                edit::inspect(home, &setting.file, |text, _| setting.part.server_in(text))?
            else {
                continue;
            };
            let words: Vec<&str> = entry["args"]
                .as_array()
                .into_iter()
                .flatten()
                .filter_map(Value::as_str)
                .collect();
            let joined = words.iter().find_map(|word| word.strip_prefix("--as="));
            let apart = words
                .windows(2)
                .find(|pair| pair[0] == "--as")
                .map(|pair| pair[1]);
            let is_in_place = settings.iter().any(|present| present.file == setting.file);
            return Ok(Some(Connection {
                program: entry["command"].as_str().unwrap_or_default().to_owned(),
                assistant: joined.or(apart).unwrap_or(DEFAULT_ASSISTANT).to_owned(),
                is_allowed: is_whole
                    && self
                        .approval()
                        .iter()
                        .all(|(key, value)| entry[key] == *value),
                is_up_to_date: is_in_place
                    && (!self.is_terminal_agent() || words.contains(&BIND_PARENT)),
                obstacle: obstacles::find(self, home, &entry, &setting.file)?,
            }));
        }
        Ok(None)
    }

    pub(crate) fn folder(self, home: &Home) -> PathBuf {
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
        let own = |name, part| Setting {
            file: self.folder(home).join(name),
            part,
        };
        match self {
            Self::Claude => vec![
                Setting {
                    file: self
                        .older_file_of_claude(home)
                        .unwrap_or_else(|| usual_file_of_claude(home)),
                    part: Part::JsonServer {
                        under: "mcpServers",
                        keys,
                    },
                },
                own(
                    "settings.json",
                    Part::Allowance(format!("mcp__{SERVER}__{TOOL_NAME}")),
                ),
                own(
                    "settings.json",
                    Part::Allowance(format!("mcp__{SERVER}__{READ_TOOL_NAME}")),
                ),
            ],
            Self::Codex => vec![own(
                "config.toml",
                Part::TomlServer {
                    under: "mcp_servers",
                    keys,
                },
            )],
            Self::Gemini => vec![
                own(
                    "settings.json",
                    Part::JsonServer {
                        under: "mcpServers",
                        keys,
                    },
                ),
                own(
                    "policies/jarvis-vault-plan.toml",
                    Part::OwnFile(rules::gemini_planning()),
                ),
            ],
            Self::Cursor => vec![own(
                "mcp.json",
                Part::JsonServer {
                    under: "mcpServers",
                    keys,
                },
            )],
            Self::Vscode => vec![Setting {
                file: home
                    .moved_by("COPILOT_HOME", ".copilot")
                    .join("mcp-config.json"),
                part: Part::JsonServer {
                    under: "mcpServers",
                    keys,
                },
            }],
        }
    }

    /// Where our entry may be, although the client doesn't look there or has deprecated the file.
    pub(crate) fn former_settings(self, home: &Home) -> Vec<Setting> {
        let entry = |file, under| {
            vec![Setting {
                file,
                part: Part::JsonServer {
                    under,
                    keys: Map::new(),
                },
            }]
        };
        match self {
            Self::Claude if self.older_file_of_claude(home).is_some() => {
                entry(usual_file_of_claude(home), "mcpServers")
            }
            Self::Vscode => entry(self.folder(home).join("mcp.json"), "servers"),
            _ => Vec::new(),
        }
    }

    /// What keeps the client's own tools from the notes.
    pub(crate) fn rules(self, home: &Home, guarded: &Guarded) -> Vec<Setting> {
        let own = |name, part| Setting {
            file: self.folder(home).join(name),
            part,
        };
        match self {
            Self::Claude => vec![own("settings.json", Part::Denials(rules::claude(guarded)))],
            Self::Codex => vec![
                own("config.toml", Part::CodexProfile(guarded.real_paths())),
                own(
                    "rules/jarvis-vault.rules",
                    Part::OwnFile(rules::codex_commands()),
                ),
            ],
            Self::Gemini => {
                vec![own(
                    "policies/jarvis-vault.toml",
                    Part::OwnFile(rules::gemini(guarded, &home.folder)),
                )]
            }
            Self::Cursor => vec![own(
                "cli-config.json",
                Part::Denials(rules::cursor(guarded)),
            )],
            Self::Vscode => Vec::new(),
        }
    }

    /// Where this one has anything in it, Claude Code reads no other.
    fn older_file_of_claude(self, home: &Home) -> Option<PathBuf> {
        let file = self.folder(home).join(".config.json");
        file.metadata()
            .is_ok_and(|file| file.len() > 0)
            .then_some(file)
    }

    fn entry(self, home: &Home, assistant: &str, bus_name: &str) -> Map<String, Value> {
        let (wait, own) = match self {
            // Codex passes on only the variables that it is told to.
            Self::Codex => (
                WAIT_SECONDS,
                vec![
                    ("tool_timeout_sec", json!(TIMEOUT_SECONDS)),
                    (
                        "env_vars",
                        json!(["DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR"]),
                    ),
                ],
            ),
            Self::Gemini => (
                WAIT_SECONDS,
                vec![("timeout", json!(TIMEOUT_SECONDS * 1000))],
            ),
            Self::Claude => (WAIT_SECONDS, vec![("type", json!("stdio"))]),
            Self::Cursor | Self::Vscode => (SHORT_WAIT_SECONDS, vec![("type", json!("stdio"))]),
        };
        let wait = wait.to_string();
        let mut args = vec!["mcp", "--as", assistant, "--wait", &wait];
        // In their read-only modes, these offer only a tool that is marked read-only.
        if self.is_terminal_agent() {
            args.extend(["--read-tool", BIND_PARENT]);
        }
        if bus_name != BUS_NAME {
            args.extend(["--bus-name", bus_name]);
        }
        let keys = [("command", json!(home.program)), ("args", json!(args))]
            .into_iter()
            .chain(own);
        keys.chain(self.approval())
            .map(|(key, value)| (key.to_owned(), value))
            .collect()
    }
}

fn usual_file_of_claude(home: &Home) -> PathBuf {
    home.moved_by("CLAUDE_CONFIG_DIR", "").join(".claude.json")
}
