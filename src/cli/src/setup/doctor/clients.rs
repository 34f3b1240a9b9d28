//! Whether each connected MCP client can start our server, as an assistant that exists, and is kept
//! from the files.

use client::Client;
use connect::{Connection, Guarded, Home, McpClient, RulesState};
use protocol::calls::ListAssistants;
use protocol::{AssistantEntry, DEFAULT_ASSISTANT, Error};

use super::{Check, Finding};
use crate::setup::http_units::{self, HttpUnits};
use crate::setup::programs::find_program;
use crate::setup::systemd::HTTP_SOCKET;

pub async fn examine(daemon: &Client) -> Vec<Finding> {
    let all = daemon.send(ListAssistants {}).await;
    let (Ok(home), Ok(all)) = (Home::find(), all) else {
        return Vec::new();
    };
    let Ok(guarded) = Guarded::ask(daemon).await else {
        return Vec::new();
    };
    let mut findings = Vec::new();
    for client in McpClient::ALL {
        let unreadable = |error: Error| {
            let remedy = format!("Then: {}", reconnect(client, None));
            Check(client.name()).warning(error.message, remedy)
        };
        match client.connection(&home) {
            Ok(Some(connection)) => {
                findings.push(judge(client, &connection, &all.assistants));
                match connect::rules_state(&home, client, &guarded) {
                    Ok(state) => findings.push(judge_rules(client, &connection, state)),
                    Err(error) => findings.push(unreadable(error)),
                }
            }
            Ok(None) => {}
            Err(error) => findings.push(unreadable(error)),
        }
    }
    findings.extend(examine_http(daemon).await);
    findings
}

/// Returns `None` unless `connect http` has enabled the server.
async fn examine_http(daemon: &Client) -> Option<Finding> {
    let bus = daemon.session.inner().connection();
    let Ok(Some(units)) = HttpUnits::on(bus).await else {
        return None;
    };
    if !units.is_enabled().await.ok()? {
        return None;
    }
    let check = Check("http");
    let port = http_units::chosen_port();
    if units.is_listening().await.ok()? {
        return Some(check.ok(format!("MCP is served at http://127.0.0.1:{port}/mcp")));
    }
    Some(check.fault(
        format!("MCP is not served over HTTP. Another program may have port {port}"),
        format!("systemctl --user restart {HTTP_SOCKET}"),
    ))
}

fn judge(client: McpClient, connection: &Connection, assistants: &[AssistantEntry]) -> Finding {
    let check = Check(client.name());
    let title = client.title();
    let name = connection.assistant.as_str();
    let remedy = reconnect(client, Some(name));
    let Some(assistant) = assistants.iter().find(|assistant| assistant.name == name) else {
        return check.fault(
            format!("{title} connects as \"{name}\", and there is no such assistant"),
            remedy,
        );
    };
    if find_program(&connection.program).is_none() {
        check.fault(
            format!(
                "{title} starts \"{}\", and there is no such program",
                connection.program
            ),
            remedy,
        )
    } else if let Some(error) = &assistant.error {
        check.fault(
            format!("{title} can do nothing: {error}"),
            format!("jarvis-vault assistant remove {name}; {remedy}"),
        )
    } else if let Some(obstacle) = &connection.obstacle {
        check.fault(
            format!("{title} has no tool, since {}", obstacle.cause),
            &obstacle.remedy,
        )
    } else if assistant.profile.vaults.is_empty() {
        check.warning(
            format!("{title} can reach no vault"),
            format!("jarvis-vault assistant set {name} --vaults main"),
        )
    } else if name == DEFAULT_ASSISTANT {
        check.warning(
            format!("{title} has no name, and shares the grants of all unnamed programs"),
            remedy,
        )
    } else if !connection.is_up_to_date {
        check.warning(
            format!("{title} has outdated settings for the tool"),
            remedy,
        )
    } else if !connection.is_allowed {
        check.warning(format!("{title} asks its own question before ours"), remedy)
    } else {
        check.ok(format!("{title} connects as {name}"))
    }
}

fn judge_rules(client: McpClient, connection: &Connection, state: RulesState) -> Finding {
    let check = Check(client.name());
    let title = client.title();
    let remedy = reconnect(client, Some(&connection.assistant));
    let gap = client.gap_in_rules().unwrap_or_default();
    match state {
        RulesState::Needless => check.ok(format!("{title} has no file tools of its own")),
        RulesState::Impossible => check.warning(
            format!("{title} is not kept out. {gap}"),
            "Don't open a vault, or a folder above one, in it.",
        ),
        RulesState::Missing => check.warning(
            format!("{title} has no deny rules, so its own file tools can read every note"),
            remedy,
        ),
        RulesState::Outdated => check.warning(
            format!("{title} has outdated deny rules, so its own file tools may read a vault"),
            remedy,
        ),
        RulesState::Current => {
            check.ok(format!("{title} has deny rules for every vault. {gap}").trim_end())
        }
    }
}

fn reconnect(client: McpClient, assistant: Option<&str>) -> String {
    let command = format!("jarvis-vault connect {}", client.name());
    match assistant {
        Some(name) if name != client.name() && name != DEFAULT_ASSISTANT => {
            let quoted = shlex::try_quote(name).unwrap_or_default();
            format!("{command} --as {quoted}")
        }
        _ => command,
    }
}
