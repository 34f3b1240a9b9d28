//! The clients that start our server themselves, and what a user should know of each.

mod connection;
mod entry;
mod files;
mod obstacles;

use std::path::PathBuf;

use protocol::{BUS_NAME, Result};

pub use self::connection::Connection;
pub use self::obstacles::Obstacle;
use crate::guarded::Guarded;
use crate::home::Home;
use crate::record::Traces;
use crate::{codex_profile, edit};

/// Asks the daemon to take the client, and all that it runs, for the assistant.
const BIND_PARENT: &str = "--bind-parent";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum McpClient {
    Claude,
    Codex,
    Gemini,
    Opencode,
    Goose,
    Cursor,
    Vscode,
    Zed,
    LmStudio,
}

impl McpClient {
    pub const ALL: [Self; 9] = [
        Self::Claude,
        Self::Codex,
        Self::Gemini,
        Self::Opencode,
        Self::Goose,
        Self::Cursor,
        Self::Vscode,
        Self::Zed,
        Self::LmStudio,
    ];

    /// As typed, and the default name of its assistant.
    pub fn name(self) -> &'static str {
        match self {
            Self::Claude => "claude",
            Self::Codex => "codex",
            Self::Gemini => "gemini",
            Self::Opencode => "opencode",
            Self::Goose => "goose",
            Self::Cursor => "cursor",
            Self::Vscode => "vscode",
            Self::Zed => "zed",
            Self::LmStudio => "lmstudio",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Claude => "Claude Code",
            Self::Codex => "Codex",
            Self::Gemini => "Gemini CLI",
            Self::Opencode => "opencode",
            Self::Goose => "Goose",
            Self::Cursor => "Cursor",
            Self::Vscode => "VS Code",
            Self::Zed => "Zed",
            Self::LmStudio => "LM Studio",
        }
    }

    /// What is left to the user, since its setting would reach beyond our tool.
    pub fn advice(self) -> Option<&'static str> {
        match self {
            Self::Claude | Self::Codex | Self::Opencode | Self::Zed => None,
            Self::Gemini => Some(
                "Gemini CLI starts MCP servers only in folders that you have told it to trust.",
            ),
            Self::Cursor | Self::Vscode | Self::Goose => Some(
                "When it first asks about this tool, allow it for good: a change still waits for \
                 your yes here.",
            ),
            Self::LmStudio => Some(
                "Turn on mcp/jarvis-vault in a chat's integrations, and allow its tools for good: \
                 a change still waits for your yes here. A small model needs --preset voice.",
            ),
        }
    }

    /// Whether it can read files or run commands without any server.
    pub fn has_own_tools(self) -> bool {
        self != Self::LmStudio
    }

    /// What its deny rules leave open. `None` where they hold for all of its tools.
    pub fn gap_in_rules(self) -> Option<&'static str> {
        let gap = match self {
            Self::Codex | Self::LmStudio => return None,
            Self::Claude => {
                "A shell command that doesn't name the vault, like grep -r ~, can still read it."
            }
            Self::Gemini => "Its rules stop only calls that spell out the vault's path.",
            Self::Opencode => {
                "A search or shell command that doesn't name the vault, like grep -r ~, can still \
                 read it."
            }
            Self::Goose => "It has no deny rules for paths, so its tools can still read the vault.",
            Self::Cursor => {
                "Its rules hold on its command line only: the editor can still read the vault."
            }
            Self::Vscode => {
                "It has no deny rules for its file tools, so they can still read the vault."
            }
            Self::Zed => {
                "Its rules stop only shell commands that spell out the vault's path, and its file \
                 tools read any folder that is open in it."
            }
        };
        Some(gap)
    }

    /// What the user loses by our rules, with the way to get it back.
    pub fn loss(self, home: &Home) -> Result<Option<String>> {
        if self != Self::Codex {
            return Ok(None);
        }
        let file = self.folder(home).join("config.toml");
        let narrows = |text: &str, traces: &Traces| {
            codex_profile::narrows(text, traces.former_default.as_deref())
        };
        if !edit::inspect(home, &file, narrows)? {
            return Ok(None);
        }
        Ok(Some(format!(
            "Codex now asks before it writes, also in a trusted project. To let it write where it \
             is started, put sandbox_mode = \"workspace-write\" at the top of {}, and connect it \
             again.",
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
            Self::Opencode => &["AGENTS.md", "opencode.json", "config.json"],
            Self::Goose => &[".goosehints", "permission.yaml"],
            Self::Cursor | Self::Vscode | Self::Zed | Self::LmStudio => return Vec::new(),
        };
        let mut ours = self.settings(home, "", BUS_NAME);
        ours.extend(self.rules(home, &Guarded::default()));
        let mut files: Vec<PathBuf> = ours.into_iter().map(|setting| setting.file).collect();
        files.extend(own.iter().map(|name| self.folder(home).join(name)));
        files.sort();
        files.dedup();
        files
    }

    /// The file in which a terminal agent keeps its sign-in.
    pub fn sign_in(self, home: &Home) -> Option<PathBuf> {
        let folder = self.folder(home);
        match self {
            Self::Claude => Some(folder.join(".credentials.json")),
            Self::Codex => Some(folder.join("auth.json")),
            Self::Gemini => Some(folder.join("oauth_creds.json")),
            Self::Opencode => Some(home.data.join("opencode/auth.json")),
            Self::Goose => Some(folder.join("secrets.yaml")),
            Self::Cursor | Self::Vscode | Self::Zed | Self::LmStudio => None,
        }
    }

    /// An editor is no terminal agent: its descendants include the user's own terminals.
    fn is_terminal_agent(self) -> bool {
        matches!(
            self,
            Self::Claude | Self::Codex | Self::Gemini | Self::Opencode | Self::Goose
        )
    }

    pub fn is_installed(self, home: &Home) -> bool {
        let program = match self {
            Self::Vscode => "code",
            Self::LmStudio => "lms",
            _ => self.name(),
        };
        let is_flatpak = self == Self::Vscode && home.has_only_flatpak_of_vscode();
        Home::has_program(program) || self.folder(home).is_dir() || is_flatpak
    }
}
