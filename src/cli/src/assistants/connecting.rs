//! `connect` and `disconnect`.

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use client::Failure;
use connect::{Edit, Guarded, Home, McpClient, Renewal, Wanted};
use protocol::ErrorKind;
use protocol::calls::ListAssistants;
use serde_json::{Map, Value, json};

use super::http::{self, Connecting, HttpClient};
use super::idle_limits::warn_of_idle_limits;
use super::limits::Limits;
use super::profiles;
use crate::output::{BAD, FAINT, GOOD, Line, NAME, remark, say, warn};
use crate::{Context, Problem, Result};

#[derive(Args)]
pub struct Connect {
    /// The client [default: list them]
    #[arg(value_parser = known_client())]
    client: Option<Target>,
    /// The name of its profile [default: the client's]
    #[arg(long = "as", value_name = "NAME", requires = "client")]
    assistant: Option<String>,
    /// Only show what would go into its settings
    #[arg(long, requires = "client")]
    print: bool,
    /// Leave out the deny rules that keep the client's own tools from the vaults
    #[arg(long, requires = "client")]
    keep_file_access: bool,
    /// For a client that uses HTTP: the server's port [default: the last one, or 27131]
    #[arg(long, requires = "client", value_parser = clap::value_parser!(u16).range(1..))]
    port: Option<u16>,
    #[command(flatten)]
    limits: Limits,
}

#[derive(Args)]
pub struct Disconnect {
    /// The client
    #[arg(value_parser = known_client())]
    client: Target,
    /// For a client that uses HTTP: whose token ends [default: the client's; for http, all]
    #[arg(long = "as", value_name = "NAME")]
    assistant: Option<String>,
}

#[derive(Clone, Copy)]
enum Target {
    /// A client that starts our server itself.
    Stdio(McpClient),
    Http(HttpClient),
}

impl Target {
    fn all() -> impl Iterator<Item = Self> {
        let over_http = HttpClient::ALL.map(Self::Http);
        McpClient::ALL.map(Self::Stdio).into_iter().chain(over_http)
    }

    fn name(self) -> &'static str {
        match self {
            Self::Stdio(client) => client.name(),
            Self::Http(client) => client.name(),
        }
    }
}

fn known_client() -> impl TypedValueParser<Value = Target> {
    let names = PossibleValuesParser::new(Target::all().map(Target::name));
    names.try_map(|name| {
        let target = Target::all().find(|target| target.name() == name);
        target.ok_or("unknown client")
    })
}

impl Connect {
    pub async fn run(self, context: &Context) -> Result<()> {
        let keys = self.limits.keys(context)?;
        let Some(target) = self.client else {
            if !keys.is_empty() {
                let advice = "name the client that these limits are for, like: connect claude";
                return Err(Problem::bad_input(advice));
            }
            return list(context, &Home::find()?);
        };
        if self.print && !keys.is_empty() {
            warn("limits belong to the profile, which --print doesn't make.");
        }
        let assistant = self.assistant.as_deref().unwrap_or(target.name());
        match target {
            Target::Http(client) => {
                let connecting = Connecting {
                    client,
                    assistant,
                    port: self.port,
                };
                if self.print {
                    return connecting.print(context);
                }
                connecting.run(context, keys).await?;
            }
            Target::Stdio(client) => {
                if self.port.is_some() {
                    return Err(not_over_http(client, "--port"));
                }
                let guarded = if self.keep_file_access {
                    None
                } else {
                    guarded(context, self.print).await?
                };
                let bus_name = &context.bus_name;
                let wanted = Wanted {
                    client,
                    assistant,
                    bus_name,
                    guarded,
                };
                if self.print {
                    let edits = connect::plan(&Home::find()?, &wanted)?;
                    return print(context, client, assistant, &edits);
                }
                write_settings(context, &wanted, keys).await?;
            }
        }
        if let Some(entry) = profiles::find(context, assistant).await? {
            warn_of_idle_limits(context, &entry.profile).await;
        }
        let status = context.runtime_status().await;
        if status.is_ok_and(|now| !(now.obsidian.enabled && now.obsidian.initialized)) {
            warn("no notes are shared yet. `jarvis-vault init --adopt FOLDER` does that.");
        }
        Ok(())
    }
}

fn not_over_http(client: McpClient, option: &str) -> Problem {
    let title = client.title();
    Problem::bad_input(format!("{title} doesn't use HTTP. Leave out {option}."))
}

async fn write_settings(
    context: &Context,
    wanted: &Wanted<'_>,
    keys: Map<String, Value>,
) -> Result<()> {
    let home = Home::find()?;
    let client = wanted.client;
    let title = client.title();
    // Writing its settings makes the folder by which a client counts as installed.
    let is_installed = client.is_installed(&home);
    let edits = connect::connect(context.client().await?, &home, wanted, keys).await?;
    let profile = profiles::find(context, wanted.assistant).await?;
    let reply = json!({"client": client.name(), "assistant": profile, "files": files(&edits)});
    context.show(&reply, |_| {
        say(format!("{title} is connected, from its next start on."))?;
        for edit in &edits {
            let done = if edit.is_change() { "wrote" } else { "kept" };
            say(Line::styled(FAINT, format!("    {done:9}")).and(edit.file.display()))?;
        }
        if let Some(profile) = &profile {
            profiles::show(profile)?;
        }
        if let Some(advice) = client.advice() {
            remark(advice);
        }
        Ok(())
    })?;
    tell_what_is_left(wanted, &home)?;
    if !is_installed {
        warn(format!(
            "{title} was not found here. The settings wait for it."
        ));
    }
    Ok(())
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
                "The deny rules of {title} are renewed. Restart it if it is running."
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
    match daemon.send(ListAssistants {}).await {
        Err(Failure::Refused(error)) if error.kind == ErrorKind::Forbidden => Err(error.into()),
        _ => Ok(()),
    }
}

impl Disconnect {
    pub async fn run(self, context: &Context) -> Result<()> {
        refuse_assistants(context).await?;
        match self.client {
            Target::Http(HttpClient::Any) => http::disconnect(context, self.assistant).await,
            Target::Http(client) => {
                let assistant = self.assistant.unwrap_or_else(|| client.name().to_owned());
                http::disconnect(context, Some(assistant)).await
            }
            Target::Stdio(client) if self.assistant.is_some() => Err(not_over_http(client, "--as")),
            Target::Stdio(client) => take_settings_out(context, client),
        }
    }
}

fn take_settings_out(context: &Context, client: McpClient) -> Result<()> {
    let home = Home::find()?;
    let was = client.connection(&home)?;
    let mut edits = connect::disconnect(&home, client)?;
    edits.retain(Edit::is_change);
    let reply = json!({"client": client.name(), "files": files(&edits)});
    context.show(&reply, |_| {
        if edits.is_empty() {
            return say(format!("{} was not connected.", client.title()));
        }
        for edit in &edits {
            say(format!("Took our settings out of {}", edit.file.display()))?;
        }
        if let Some(was) = was
            && was.assistant != protocol::DEFAULT_ASSISTANT
        {
            remark(format!(
                "Its profile and grants stay. `jarvis-vault assistant remove {}` drops them.",
                was.assistant
            ));
        }
        Ok(())
    })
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
            for line in edit.shown.lines() {
                say(line)?;
            }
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
        entries.push(json!({
            "client": client.name(),
            "installed": is_installed,
            "assistant": assistant,
            "error": error,
        }));
    }
    context.show(&json!({"clients": entries}), |_| {
        for line in lines {
            say(line)?;
        }
        let others = "For Newelle, Open WebUI or Home Assistant: jarvis-vault connect http";
        remark(Line::styled(FAINT, others));
        Ok(())
    })
}
