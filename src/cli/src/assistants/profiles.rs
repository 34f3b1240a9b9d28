//! `assistants`, and `assistant add`, `set`, `token` and `remove`.

use clap::Subcommand;
use protocol::calls::{Call, ListAssistants, NewToken, RemoveAssistant, SetAssistant};
use protocol::{AssistantEntry, ErrorKind, Profile, ToolSet, VaultShare};
use serde_json::{Map, Value};

use super::idle_limits::warn_of_idle_limits;
use super::limits::Limits;
use crate::output::{BAD, FAINT, Line, NAME, remark, say};
use crate::{Context, Problem, Result, words};

#[derive(Subcommand)]
pub enum Command {
    /// Make a profile. It starts with no grants, so each of its changes asks
    Add {
        /// Letters, digits and - _ .
        name: String,
        #[command(flatten)]
        limits: Limits,
    },
    /// Change the limits that you give, and keep the others. It binds from the next call on
    ///
    /// With --vault, what it sees and may change is set for that vault alone.
    Set {
        /// As `assistants` shows it. "default" is every program that gives no name
        name: String,
        #[command(flatten)]
        limits: Limits,
    },
    /// Print a new token for MCP over HTTP, and end its earlier token
    Token {
        /// As `assistants` shows it
        name: String,
    },
    /// Withdraw its requests, drop its grants, and refuse its calls from now on
    Remove {
        /// As `assistants` shows it
        name: String,
    },
}

impl Command {
    pub async fn run(self, context: &Context) -> Result<()> {
        match self {
            Self::Add { name, limits } => {
                if find(context, &name).await?.is_some() {
                    let advice = format!("`jarvis-vault assistant set {name}` changes it.");
                    return Err(Problem::new(
                        ErrorKind::Exists,
                        format!("there is an assistant \"{name}\". {advice}"),
                    ));
                }
                set(context, &name, limits.keys(context)?, None).await?;
                if !context.json {
                    remark(Line::styled(
                        FAINT,
                        format!("`mcp`, `call` and `sandbox` act as it with --as {name}."),
                    ));
                }
                Ok(())
            }
            Self::Set { name, limits } => {
                find(context, &name)
                    .await?
                    .ok_or_else(|| words::unknown_id(&name, "assistant", "assistants"))?;
                let is_for_one_vault = context.vault.is_some() && limits.name_paths();
                let mut keys = limits.keys(context)?;
                let mut vault = None;
                if is_for_one_vault {
                    keys.remove("vaults");
                    vault = context.vault.clone();
                }
                set(context, &name, keys, vault).await
            }
            Self::Token { name } => {
                context.refuse_vault("assistant token")?;
                let issued = context.send(NewToken { name }).await?;
                context.show(&issued, |issued| say(issued.token.as_str()))
            }
            Self::Remove { name } => {
                context.refuse_vault("assistant remove")?;
                let reply = context.send(RemoveAssistant { name: name.clone() }).await?;
                context.show(&reply, |_| {
                    say(format!("Removed {name}, with its requests and grants."))
                })
            }
        }
    }
}

/// `vault` is the one vault whose share is set. It is not `--vault`, which may stand for
/// `--vaults`.
async fn set(
    context: &Context,
    name: &str,
    mut keys: Map<String, Value>,
    vault: Option<String>,
) -> Result<()> {
    keys.insert("name".to_owned(), name.into());
    let call: SetAssistant = protocol::from_object(keys)?;
    let assistant = context.client().await?.send(call.in_vault(vault)).await?;
    context.show(&assistant, show)?;
    warn_of_idle_limits(context, &assistant.profile).await;
    Ok(())
}

pub async fn find(context: &Context, name: &str) -> Result<Option<AssistantEntry>> {
    let all = context.send(ListAssistants {}).await?;
    Ok(all
        .assistants
        .into_iter()
        .find(|assistant| assistant.name == name))
}

pub async fn list(context: &Context) -> Result<()> {
    let mut all = context.send(ListAssistants {}).await?;
    if let Some(vault) = &context.vault {
        all.assistants
            .retain(|assistant| assistant.profile.vaults.contains(vault));
    }
    context.show_each(
        &all,
        &all.assistants,
        "No assistant can reach that vault.",
        show,
    )
}

pub fn show(assistant: &AssistantEntry) -> Result<()> {
    let seen = assistant.last_seen.map_or("never seen".to_owned(), |time| {
        format!("last seen {}", words::minute(time))
    });
    let mut title = Line::styled(NAME, &assistant.name);
    if assistant.stopped {
        title = title.and_styled(BAD, "  stopped");
    }
    say(title.and_styled(FAINT, format!("  {seen}")))?;
    if let Some(error) = &assistant.error {
        return say(Line::styled(BAD, format!("    It can do nothing: {error}")));
    }
    for (label, value) in rows(&assistant.profile) {
        say(Line::styled(FAINT, format!("    {label:9}")).and(value))?;
    }
    Ok(())
}

fn rows(profile: &Profile) -> Vec<(&'static str, String)> {
    let sees = |share: &VaultShare| {
        share
            .see
            .as_deref()
            .map_or("all that isn't hidden".to_owned(), listed)
    };
    let changes = |share: &VaultShare| match profile.mode {
        Some(protocol::Mode::Ask) => "nothing".to_owned(),
        _ => share
            .change
            .as_deref()
            .map_or("all that it sees, with your yes".to_owned(), listed),
    };
    let memory = match (profile.memory, profile.memory_additions) {
        (Some(false), _) => Some("off"),
        (_, true) => Some("adds to it without asking"),
        _ => None,
    };
    let rows = [
        ("vaults", Some(listed(&profile.vaults))),
        ("sees", Some(by_vault(profile, sees))),
        ("changes", Some(by_vault(profile, changes))),
        ("mode", profile.mode.map(|mode| mode.to_string())),
        ("memory", memory.map(str::to_owned)),
        ("actions", profile.actions.as_deref().map(listed)),
        (
            "tools",
            (profile.tools == ToolSet::Simple).then(|| "simple".to_owned()),
        ),
    ];
    rows.into_iter()
        .filter_map(|(label, value)| Some((label, value?)))
        .collect()
}

/// Names the vaults only where they differ.
fn by_vault(profile: &Profile, describe: impl Fn(&VaultShare) -> String) -> String {
    let limits: Vec<String> = profile.shares.values().map(&describe).collect();
    match limits.first() {
        None => describe(&profile.usual_share()),
        Some(first) if limits.iter().all(|limit| limit == first) => first.clone(),
        Some(_) => {
            let named = profile
                .shares
                .keys()
                .zip(&limits)
                .map(|(vault, limit)| format!("in {vault}: {limit}"));
            named.collect::<Vec<_>>().join("; ")
        }
    }
}

fn listed(items: &[String]) -> String {
    if items.is_empty() {
        "nothing".to_owned()
    } else {
        items.join(", ")
    }
}
