//! Each client's own deny rules, in its own notation.

use std::path::Path;

use protocol::READ_TOOL_NAME;
use serde_json::Value;

use crate::SERVER;
use crate::guarded::{COMMANDS, Guarded};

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
            "prefix_rule(pattern = [\"{command}\"], decision = \"forbidden\", justification = \"{REASON}\")\n"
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
        let mut spellings = vec![json_regex(&folder)];
        if let Ok(in_home) = Path::new(&folder).strip_prefix(home) {
            spellings.push(format!(
                r"(?:~|\$HOME)/{}",
                json_regex(&in_home.to_string_lossy())
            ));
        }
        // The end keeps a folder whose name merely starts alike out of it.
        file += &rule(
            "*",
            "argsPattern",
            &format!(r"(?:{})(?:[^\w.-]|$)", spellings.join("|")),
        );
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
        "{OWN_FILE}\n[[rule]]\nmcpName = \"{SERVER}\"\ntoolName = \"{READ_TOOL_NAME}\"\ndecision = \"allow\"\n\
         priority = {GEMINI_LOW_PRIORITY}\nmodes = [\"plan\"]\n"
    )
}

/// A glob for this path. Claude Code has no escape for `?` or `\`, but `?` matches either.
fn glob(path: &str) -> String {
    escaped(&path.replace('\\', "?"), "[]*")
}

/// A regular expression for this text as it is spelled inside a JSON string.
fn json_regex(text: &str) -> String {
    let quoted = Value::from(text).to_string();
    escaped(&quoted[1..quoted.len() - 1], r"\.+*?()|[]{}^$")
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
