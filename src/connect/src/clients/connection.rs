//! Reading our entry back from a client's settings.

use protocol::{BUS_NAME, DEFAULT_ASSISTANT, Result};
use serde_json::Value;

use super::obstacles::{self, Obstacle};
use super::{BIND_PARENT, McpClient};
use crate::edit;
use crate::home::Home;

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
            let found = edit::inspect(home, &setting.file, |text, _| setting.part.server_in(text))?;
            let Some(entry) = found else {
                continue;
            };
            let words = command_line(&entry);
            let is_approved = match self.approval() {
                Some((key, value)) => entry[key] == value,
                None => true,
            };
            let is_in_place = settings.iter().any(|present| present.file == setting.file);
            let lacks_binding = self.is_terminal_agent() && !words.contains(&BIND_PARENT);
            return Ok(Some(Connection {
                program: words.first().copied().unwrap_or_default().to_owned(),
                assistant: assistant_in(&words).to_owned(),
                is_allowed: is_whole && is_approved,
                is_up_to_date: is_in_place && !lacks_binding,
                obstacle: obstacles::find(self, home, &entry, &setting.file)?,
            }));
        }
        Ok(None)
    }
}

/// The program and its arguments, in whichever keys the client has them.
fn command_line(entry: &Value) -> Vec<&str> {
    let mut words = Vec::new();
    for key in ["command", "cmd", "args"] {
        match &entry[key] {
            Value::String(word) => words.push(word.as_str()),
            Value::Array(list) => words.extend(list.iter().filter_map(Value::as_str)),
            _ => {}
        }
    }
    words
}

fn assistant_in<'a>(words: &[&'a str]) -> &'a str {
    let joined = words.iter().find_map(|word| word.strip_prefix("--as="));
    let apart = words.iter().skip_while(|word| **word != "--as").nth(1);
    joined.or(apart.copied()).unwrap_or(DEFAULT_ASSISTANT)
}
