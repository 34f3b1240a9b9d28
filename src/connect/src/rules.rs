//! Each client's own deny rules, in its own notation.

use std::path::Path;

use protocol::{READ_TOOL_NAME, TOOL_NAME};
use serde_json::{Value, json};

use crate::SERVER;
use crate::guarded::{COMMANDS, Guarded};
use crate::record::Rule;

const OWN_FILE: &str =
    "# Written by Jarvis Vault, which replaces this file. Put your own rules in another one.\n";
/// A model reads this.
const REASON: &str = "The user's notes are reached only through the obsidian tool.";
const GEMINI_TOP_PRIORITY: u32 = 999;
const GEMINI_LOW_PRIORITY: u32 = 100;

/// For `permissions.deny`. A path that starts with two slashes is absolute.
pub fn claude(guarded: &Guarded) -> Vec<String> {
    let mut rules = Vec::new();
    for folder in guarded.spellings() {
        let folder = glob(&folder);
        rules.extend([format!("Read(/{folder}/**)"), format!("Edit(/{folder}/**)")]);
    }
    for command in COMMANDS {
        rules.extend([format!("Bash({command} *)"), format!("Bash(*/{command} *)")]);
    }
    rules
}

/// For `permissions.deny` of its command line.
pub fn cursor(guarded: &Guarded) -> Vec<String> {
    let mut rules = Vec::new();
    for folder in guarded.spellings() {
        let folder = glob(&folder);
        rules.extend([format!("Read({folder}/**)"), format!("Write({folder}/**)")]);
    }
    rules.extend(COMMANDS.map(|command| format!("Shell({command})")));
    rules
}

/// A file for its `rules` folder. A rule also holds for the command under any path.
pub fn codex_commands() -> String {
    let rule = |command: &str| {
        format!(
            "prefix_rule(pattern = [\"{command}\"], decision = \"forbidden\", \
             justification = \"{REASON}\")\n"
        )
    };
    format!("{OWN_FILE}{}", COMMANDS.map(rule).concat())
}

/// A file for its `policies` folder.
pub fn gemini(guarded: &Guarded, home: &Path) -> String {
    let rule = |tool: &str, key: &str, value: &str| {
        let value = toml_edit::Value::from(value);
        format!(
            "\n[[rule]]\ntoolName = \"{tool}\"\n{key} = {value}\ndecision = \"deny\"\n\
             priority = {GEMINI_TOP_PRIORITY}\ndenyMessage = \"{REASON}\"\n"
        )
    };
    let mut file = OWN_FILE.to_owned();
    for folder in guarded.spellings() {
        file += &rule("*", "argsPattern", &mention(&folder, home, json_regex));
    }
    for command in COMMANDS {
        file += &rule("run_shell_command", "commandPrefix", command);
        file += &rule(
            "run_shell_command",
            "commandRegex",
            &format!(r#"[^ "]*/{command}(?:[ "]|$)"#),
        );
    }
    file
}

/// Another file for that folder. Without it, plan mode refuses even the tool that only reads.
pub fn gemini_planning() -> String {
    format!(
        "{OWN_FILE}\n[[rule]]\nmcpName = \"{SERVER}\"\ntoolName = \"{READ_TOOL_NAME}\"\n\
         decision = \"allow\"\npriority = {GEMINI_LOW_PRIORITY}\nmodes = [\"plan\"]\n"
    )
}

/// opencode names a server's tool `SERVER_TOOL`.
pub fn opencode_tool() -> Rule {
    Rule::key(&["permission", &format!("{SERVER}_*")], "allow")
}

/// For its `permission`, which has patterns for each tool.
pub fn opencode(guarded: &Guarded, home: &Path) -> Vec<Rule> {
    let deny = |tool: &str, pattern: String| Rule::key(&["permission", tool, &pattern], "deny");
    let mut rules = Vec::new();
    for folder in guarded.spellings() {
        // Its patterns have no escape, and braces may start a variable. `?` matches any of these.
        let pattern = |path: &str| path.replace(['*', '\\', '{'], "?");
        let absolute = pattern(&folder);
        rules.push(deny("external_directory", format!("{absolute}/*")));
        // These tools match a path relative to the repository, or to / outside of a repository.
        for tool in ["read", "edit"] {
            rules.push(deny(
                tool,
                format!("*{}/*", absolute.trim_start_matches('/')),
            ));
        }
        rules.push(deny("bash", format!("*{absolute}/*")));
        if let Some(in_home) = below(home, &folder) {
            rules.push(deny("bash", format!("*~/{}/*", pattern(in_home))));
        }
    }
    for command in COMMANDS {
        rules.push(deny("bash", format!("{command} *")));
        rules.push(deny("bash", format!("*/{command} *")));
    }
    rules
}

pub fn zed_tool() -> Rule {
    let tool = format!("mcp:{SERVER}:{TOOL_NAME}");
    Rule::key(
        &["agent", "tool_permissions", "tools", &tool, "default"],
        "allow",
    )
}

/// For its `terminal` tool. Its file tools take paths in the open project, which no rule can name.
pub fn zed(guarded: &Guarded, home: &Path) -> Vec<Rule> {
    let list = [
        "agent",
        "tool_permissions",
        "tools",
        "terminal",
        "always_deny",
    ];
    let deny = |pattern: String| Rule::item(&list, json!({"pattern": pattern}));
    let mut rules = Vec::new();
    for folder in guarded.spellings() {
        rules.push(deny(mention(&folder, home, regex)));
    }
    for command in COMMANDS {
        rules.push(deny(format!(r"^(?:\S*/)?{command}(?:\s|$)")));
    }
    rules
}

/// A glob for this path. Claude Code has no escape for `?` or `\`, but `?` matches either.
fn glob(path: &str) -> String {
    escaped(&path.replace('\\', "?"), "[]*")
}

/// A regular expression for this text as it is spelled inside a JSON string.
fn json_regex(text: &str) -> String {
    let quoted = Value::from(text).to_string();
    regex(&quoted[1..quoted.len() - 1])
}

fn regex(text: &str) -> String {
    escaped(text, r"\.+*?()|[]{}^$")
}

/// A regular expression for a folder's path in a command. `literal` makes one for plain text.
fn mention(folder: &str, home: &Path, literal: fn(&str) -> String) -> String {
    let mut spellings = vec![literal(folder)];
    if let Some(in_home) = below(home, folder) {
        spellings.push(format!(r"(?:~|\$HOME)/{}", literal(in_home)));
    }
    // The end keeps a folder whose name merely starts alike out of it.
    format!(r"(?:{})(?:[^\w.-]|$)", spellings.join("|"))
}

fn below<'a>(home: &Path, folder: &'a str) -> Option<&'a str> {
    Path::new(folder).strip_prefix(home).ok()?.to_str()
}

fn escaped(text: &str, special: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        if special.contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}
