//! `connect` and `disconnect`.

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use client::{Failure, Request};
use connect::{Edit, Guarded, Home, McpClient, Renewal, Wanted};
use protocol::ErrorKind;
use serde_json::{Value, json};

use super::limits::Limits;
use super::profiles;
use crate::output::{BAD, FAINT, GOOD, Line, NAME, remark, say, warn};
use crate::{Context, Problem, Result};

#[derive(Args)]
pub struct Connect {
    /// The client [default: list them]
    #[arg(value_parser = known_client())]
    client: Option<McpClient>,
    /// The name of its profile [default: the client's]
    #[arg(long = "as", value_name = "NAME", requires = "client")]
    assistant: Option<String>,
    /// Only show what would go into its settings
    #[arg(long, requires = "client")]
    print: bool,
    /// Leave out the deny rules that keep the client's own tools from the vaults
    #[arg(long, requires = "client")]
    keep_file_access: bool,
    #[command(flatten)]
    limits: Limits,
}

#[derive(Args)]
pub struct Disconnect {
    /// The client
    #[arg(value_parser = known_client())]
    client: McpClient,
}

fn known_client() -> impl TypedValueParser<Value = McpClient> {
    PossibleValuesParser::new(McpClient::ALL.map(McpClient::name)).try_map(|name| {
        McpClient::ALL
            .into_iter()
            .find(|client| client.name() == name)
            .ok_or("unknown client")
    })
}

impl Connect {
    pub async fn run(self, context: &Context) -> Result<()> {
        let Self {
            client,
            assistant,
            print: only_prints,
            keep_file_access,
            limits,
        } = self;
        let home = Home::find()?;
        let keys = limits.keys(context)?;
        let Some(client) = client else {
            let unnamed = || {
                Problem::bad_input(
                    "name the client that these limits are for, like: connect claude",
                )
            };
            return if keys.is_empty() {
                list(context, &home)
            } else {
                Err(unnamed())
            };
        };
        let name = assistant.as_deref().unwrap_or(client.name());
        let guarded = if keep_file_access {
            None
        } else {
            guarded(context, only_prints).await?
        };
        let wanted = Wanted {
            client,
            assistant: name,
            bus_name: &context.bus_name,
            guarded,
        };
        if only_prints {
            if !keys.is_empty() {
                warn("limits belong to the profile, which --print doesn't make.");
            }
            return print(context, client, name, &connect::plan(&home, &wanted)?);
        }
        let is_installed = client.is_installed(&home);
        let edits = connect::connect(context.client().await?, &home, &wanted, keys).await?;
        let profile = profiles::find(context, name).await?;
        context.show(
            &json!({"client": client.name(), "assistant": profile, "files": files(&edits)}),
            |_| {
                say(format!(
                    "{} is connected, from its next start on.",
                    client.title()
                ))?;
                for edit in &edits {
                    let done = if edit.is_change() { "wrote" } else { "kept" };
                    say(Line::styled(FAINT, format!("    {done:9}")).and(edit.file.display()))?;
                }
                profile.iter().try_for_each(profiles::show)?;
                client.advice().into_iter().for_each(remark);
                Ok(())
            },
        )?;
        tell_what_is_left(&wanted, &home)?;
        if !is_installed {
            warn(format!(
                "{} was not found here. The settings wait for it.",
                client.title()
            ));
        }
        if context
            .runtime_status()
            .await
            .is_ok_and(|now| !(now.obsidian.enabled && now.obsidian.initialized))
        {
            warn("no notes are shared yet. `jarvis-vault init --adopt FOLDER` does that.");
        }
        Ok(())
    }
}

async fn guarded(context: &Context, only_prints: bool) -> Result<Option<Guarded>> {
    let asking = async { Ok(Guarded::ask(context.client().await?).await?) };
    match asking.await {
        Err(Problem::Unreachable(_)) if only_prints => {
            warn("the deny rules are left out, since only the daemon knows the vaults.");
            Ok(None)
        }
        guarded => guarded.map(Some),
    }
}

fn tell_what_is_left(wanted: &Wanted, home: &Home) -> Result<()> {
    let client = wanted.client;
    let title = client.title();
    if wanted.guarded.is_none() && client.has_own_tools() {
        warn(format!(
            "{title} has no deny rules, so its own tools can read every note, hidden or not."
        ));
    } else if let Some(gap) = client.gap_in_rules() {
        warn(format!("{title} is not kept out entirely. {gap}"));
    }
    if let Some(loss) = client.loss(home)? {
        warn(loss);
    }
    if let Some(obstacle) = client
        .connection(home)?
        .and_then(|connection| connection.obstacle)
    {
        warn(format!(
            "{title} has no tool yet, since {}. {}",
            obstacle.cause, obstacle.remedy
        ));
    }
    Ok(())
}

/// For after a command that may have added, removed or moved a vault.
pub async fn renew_rules(context: &Context) -> Result<()> {
    for Renewal { client, outcome } in
        connect::renew_rules(context.client().await?, &Home::find()?).await
    {
        let title = client.title();
        match outcome {
            Ok(()) if context.json => {}
            Ok(()) => remark(format!(
                "The deny rules of {title} follow. Restart it if it is running."
            )),
            Err(failure) => warn(format!(
                "the deny rules of {title} may be outdated. {failure}"
            )),
        }
    }
    Ok(())
}

/// An agent mustn't lift its own deny rules. Without a daemon there is nobody to ask, and it goes
/// ahead.
async fn refuse_assistants(context: &Context) -> Result<()> {
    let Ok(daemon) = context.client().await else {
        return Ok(());
    };
    match daemon.command::<Value>(&Request::new("settings")).await {
        Err(Failure::Refused(error)) if error.kind == ErrorKind::Forbidden => Err(error.into()),
        _ => Ok(()),
    }
}

impl Disconnect {
    pub async fn run(self, context: &Context) -> Result<()> {
        refuse_assistants(context).await?;
        let home = Home::find()?;
        let client = self.client;
        let was = client.connection(&home)?;
        let mut edits = connect::disconnect(&home, client)?;
        edits.retain(Edit::is_change);
        context.show(&json!({"client": client.name(), "files": files(&edits)}), |_| {
            if edits.is_empty() {
                return say(format!("{} was not connected.", client.title()));
            }
            edits.iter().try_for_each(|edit| say(format!("Took our settings out of {}", edit.file.display())))?;
            if let Some(name) = was.map(|was| was.assistant).filter(|name| name != protocol::DEFAULT_ASSISTANT) {
                remark(format!("Its profile and grants stay. `jarvis-vault assistant remove {name}` drops them."));
            }
            Ok(())
        })
    }
}

fn files(edits: &[Edit]) -> Vec<Value> {
    edits
        .iter()
        .map(|edit| json!({"path": edit.file.to_string_lossy(), "changed": edit.is_change()}))
        .collect()
}

fn print(context: &Context, client: McpClient, name: &str, edits: &[Edit]) -> Result<()> {
    let file = |edit: &Edit| json!({"path": edit.file.to_string_lossy(), "settings": edit.shown});
    let reply =
        json!({"client": client.name(), "files": edits.iter().map(file).collect::<Vec<_>>()});
    context.show(&reply, |_| {
        for edit in edits {
            remark(Line::styled(FAINT, format!("In {}:", edit.file.display())));
            edit.shown.lines().try_for_each(say)?;
        }
        remark(Line::styled(
            FAINT,
            format!("It needs a profile: jarvis-vault assistant add {name}"),
        ));
        Ok(())
    })
}

fn list(context: &Context, home: &Home) -> Result<()> {
    let mut entries = Vec::new();
    let mut lines = Vec::new();
    for client in McpClient::ALL {
        let is_installed = client.is_installed(home);
        let connection = client.connection(home);
        let state = match &connection {
            Ok(Some(connection)) => {
                Line::styled(GOOD, format!("connected as {}", connection.assistant))
            }
            Ok(None) if is_installed => {
                Line::from(format!("installed: jarvis-vault connect {}", client.name()))
            }
            Ok(None) => Line::styled(FAINT, "not found"),
            Err(error) => Line::styled(BAD, &error.message),
        };
        lines.push(Line::styled(NAME, format!("{:13}", client.title())).and(state));
        let error = connection.as_ref().err().map(|error| error.message.clone());
        let assistant = connection
            .ok()
            .flatten()
            .map(|connection| connection.assistant);
        entries
            .push(json!({"client": client.name(), "installed": is_installed, "assistant": assistant, "error": error}));
    }
    context.show(&json!({"clients": entries}), |_| {
        lines.into_iter().try_for_each(say)
    })
}
