//! Finds the MCP clients that are installed, and puts our server and their deny rules into their
//! settings, or takes them out.

mod clients;
mod codex_profile;
mod edit;
mod guarded;
mod home;
mod json_file;
mod json_rules;
mod presets;
mod record;
mod rules;
mod setting;
mod toml_file;
mod yaml_file;

use client::{Client, Failure};
pub use clients::{Connection, McpClient, Obstacle};
use edit::Draft;
pub use edit::Edit;
pub use guarded::Guarded;
pub use home::Home;
pub use presets::{Preset, folder_pattern};
use protocol::calls::SetAssistant;
use protocol::{AssistantEntry, Result, ToolSet};
use serde_json::{Map, Value};
use setting::Setting;

/// Our entry among a client's servers.
const SERVER: &str = "jarvis-vault";

/// Why a file is left alone.
type Objection = String;

/// How a client is to be connected.
pub struct Wanted<'a> {
    pub client: McpClient,
    pub assistant: &'a str,
    pub bus_name: &'a str,
    /// `None` leaves the client's own tools as they are.
    pub guarded: Option<Guarded>,
}

/// How a client's deny rules of ours stand.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RulesState {
    /// The client has no tools of its own.
    Needless,
    /// The client has no setting for them.
    Impossible,
    Missing,
    Outdated,
    Current,
}

/// What came of bringing one client's deny rules up to date.
pub struct Renewal {
    pub client: McpClient,
    pub outcome: client::Result<()>,
}

/// Makes the assistant's profile, or changes its `keys`, and then writes the client's settings.
/// Nothing is done unless all of those files can be parsed.
pub async fn connect(
    daemon: &Client,
    home: &Home,
    wanted: &Wanted<'_>,
    keys: Map<String, Value>,
) -> client::Result<Vec<Edit>> {
    plan(home, wanted).map_err(Failure::Refused)?;
    let assistant = save_profile(daemon, wanted.assistant, keys).await?;
    // Read again, since a running client may have saved its settings meanwhile.
    let mut draft = connecting(home, wanted).map_err(Failure::Refused)?;
    if assistant.profile.tools == ToolSet::Simple {
        for setting in wanted.client.simple_settings(home) {
            draft.put(&setting).map_err(Failure::Refused)?;
        }
    }
    draft.save().map_err(Failure::Refused)
}

/// Makes the assistant's profile, or changes its `keys`.
pub async fn save_profile(
    daemon: &Client,
    name: &str,
    mut keys: Map<String, Value>,
) -> client::Result<AssistantEntry> {
    keys.insert("name".to_owned(), name.into());
    let call: SetAssistant = protocol::from_object(keys).map_err(Failure::Refused)?;
    daemon.send(call).await
}

/// What [`connect`] would write.
pub fn plan(home: &Home, wanted: &Wanted) -> Result<Vec<Edit>> {
    connecting(home, wanted).map(Draft::into_edits)
}

/// Leaves the profile, with its grants and history.
pub fn disconnect(home: &Home, client: McpClient) -> Result<Vec<Edit>> {
    let mut draft = Draft::new(home);
    let mut settings = client.settings(home, "", "");
    settings.extend(client.simple_settings(home));
    settings.extend(client.former_settings(home));
    settings.extend(client.rules(home, &Guarded::default()));
    for setting in &settings {
        draft.take_out(setting)?;
    }
    draft.save()
}

/// The client's files as they would be without our deny rules. Nothing is saved.
pub fn without_rules(home: &Home, client: McpClient) -> Result<Vec<Edit>> {
    let mut draft = Draft::new(home);
    for rule in client.rules(home, &Guarded::default()) {
        draft.take_out(&rule)?;
    }
    Ok(draft.into_edits())
}

/// For after a vault has come, gone or moved. Lists the clients whose rules it changed or couldn't
/// change.
pub async fn renew_rules(daemon: &Client, home: &Home) -> Vec<Renewal> {
    let clients: Vec<McpClient> = McpClient::ALL
        .into_iter()
        .filter(|client| has_rules(home, *client))
        .collect();
    if clients.is_empty() {
        return Vec::new();
    }
    let guarded = Guarded::ask(daemon).await;
    let mut renewals = Vec::new();
    for client in clients {
        let renew = |guarded| {
            guarding(home, client, &guarded)
                .and_then(Draft::save)
                .map_err(Failure::Refused)
        };
        match guarded.clone().and_then(renew) {
            Ok(edits) if !edits.iter().any(Edit::is_change) => {}
            saved => renewals.push(Renewal {
                client,
                outcome: saved.map(drop),
            }),
        }
    }
    renewals
}

pub fn rules_state(home: &Home, client: McpClient, guarded: &Guarded) -> Result<RulesState> {
    let edits = guarding(home, client, guarded)?.into_edits();
    Ok(if !client.has_own_tools() {
        RulesState::Needless
    } else if edits.is_empty() {
        RulesState::Impossible
    } else if !edits.iter().any(Edit::is_change) {
        RulesState::Current
    } else if has_rules(home, client) {
        RulesState::Outdated
    } else {
        RulesState::Missing
    })
}

fn has_rules(home: &Home, client: McpClient) -> bool {
    let is_there = |rule: &Setting| {
        edit::inspect(home, &rule.file, |text, traces| {
            rule.part.is_in(text, traces)
        })
    };
    client
        .rules(home, &Guarded::default())
        .iter()
        .any(|rule| is_there(rule).unwrap_or(false))
}

fn connecting<'a>(home: &'a Home, wanted: &Wanted) -> Result<Draft<'a>> {
    let client = wanted.client;
    let mut draft = Draft::new(home);
    for setting in client.settings(home, wanted.assistant, wanted.bus_name) {
        draft.put(&setting)?;
    }
    for setting in client.former_settings(home) {
        draft.take_out(&setting)?;
    }
    match &wanted.guarded {
        Some(guarded) => {
            for rule in client.rules(home, guarded) {
                draft.put(&rule)?;
            }
        }
        None => {
            for rule in client.rules(home, &Guarded::default()) {
                draft.take_out(&rule)?;
            }
        }
    }
    Ok(draft)
}

fn guarding<'a>(home: &'a Home, client: McpClient, guarded: &Guarded) -> Result<Draft<'a>> {
    let mut draft = Draft::new(home);
    for rule in client.rules(home, guarded) {
        draft.put(&rule)?;
    }
    Ok(draft)
}
