//! `connect` and `disconnect` for clients that reach a server only over HTTP.

use protocol::calls::{EndToken, NewToken};
use serde_json::{Map, Value, json};

use super::profiles;
use crate::output::{FAINT, Line, NAME, remark, say, warn};
use crate::setup::http_units::{self, HttpUnits};
use crate::{Context, Result};

/// Stands for the token under `--print`.
const PLACEHOLDER: &str = "TOKEN";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum HttpClient {
    Any,
    Newelle,
    OpenWebUi,
    HomeAssistant,
}

/// Where a client finds the server, and who it is there.
struct Access {
    url: String,
    token: String,
}

pub struct Connecting<'a> {
    pub client: HttpClient,
    pub assistant: &'a str,
    pub port: Option<u16>,
}

impl HttpClient {
    pub const ALL: [Self; 4] = [
        Self::Any,
        Self::Newelle,
        Self::OpenWebUi,
        Self::HomeAssistant,
    ];

    /// As typed, and the default name of its assistant.
    pub fn name(self) -> &'static str {
        match self {
            Self::Any => "http",
            Self::Newelle => "newelle",
            Self::OpenWebUi => "open-webui",
            Self::HomeAssistant => "home-assistant",
        }
    }

    fn say_steps(self, access: &Access) -> Result<()> {
        let Access { url, token } = access;
        let row = |label: &str, value: &str| {
            say(Line::styled(FAINT, format!("    {label:14}")).and(value))
        };
        match self {
            Self::Any => {
                say(Line::styled(NAME, "Any client"))?;
                row("URL", url)?;
                row("Header", &format!("Authorization: Bearer {token}"))
            }
            Self::Newelle => {
                say(Line::styled(NAME, "Newelle").and(": in its settings, add an MCP server"))?;
                row("URL", url)?;
                row("Bearer token", token)
            }
            Self::OpenWebUi => {
                let place = ": in Admin Settings, External Tools, add a server";
                say(Line::styled(NAME, "Open WebUI").and(place))?;
                row("Type", "MCP (Streamable HTTP)")?;
                row("URL", url)?;
                row("Auth, Bearer", token)
            }
            Self::HomeAssistant => {
                let place = ": add the integration Model Context Protocol";
                say(Line::styled(NAME, "Home Assistant").and(place))?;
                row("URL", &format!("{url}/{token}"))
            }
        }
    }
}

impl Connecting<'_> {
    pub fn print(&self, context: &Context) -> Result<()> {
        let access = self.access(PLACEHOLDER.to_owned());
        let reply = json!({"client": self.client.name(), "url": access.url});
        context.show(&reply, |_| {
            self.say_steps(&access)?;
            let how = format!(
                "`jarvis-vault assistant token {}` makes one.",
                self.assistant
            );
            remark(Line::styled(FAINT, format!("It needs a token. {how}")));
            Ok(())
        })
    }

    /// The token comes last, so that a failure leaves the earlier token working.
    pub async fn run(&self, context: &Context, keys: Map<String, Value>) -> Result<()> {
        let daemon = context.client().await?;
        let profile = connect::save_profile(daemon, self.assistant, keys).await?;
        let port = self.port();
        let units = HttpUnits::installed_on(daemon.session.inner().connection()).await?;
        if let Some(units) = &units {
            units.serve(port).await?;
        }
        let name = self.assistant.to_owned();
        let access = self.access(daemon.send(NewToken { name }).await?.token);

        let reply = json!({
            "client": self.client.name(),
            "assistant": profile,
            "url": access.url,
            "token": access.token,
            "served": units.is_some(),
        });
        context.show(&reply, |_| {
            profiles::show(&profile)?;
            self.say_steps(&access)?;
            remark("The token is shown only now, and this assistant's earlier token has ended.");
            remark("A client in a container needs the host's network: --network=host.");
            remark("For a small local model, connect with --preset voice.");
            Ok(())
        })?;
        if units.is_none() {
            warn(format!(
                "nothing serves it yet, since systemd doesn't have our units. Run `jarvis-vault \
                 install` and connect again, or keep `jarvis-vault mcp --http {port}` running."
            ));
        }
        Ok(())
    }

    fn port(&self) -> u16 {
        self.port.unwrap_or_else(http_units::chosen_port)
    }

    fn access(&self, token: String) -> Access {
        Access {
            url: format!("http://127.0.0.1:{}/mcp", self.port()),
            token,
        }
    }

    fn say_steps(&self, access: &Access) -> Result<()> {
        for client in HttpClient::ALL {
            if self.client == client || self.client == HttpClient::Any {
                client.say_steps(access)?;
            }
        }
        Ok(())
    }
}

/// Ends the token of one assistant, or all tokens. The server stops with the last token.
pub async fn disconnect(context: &Context, assistant: Option<String>) -> Result<()> {
    let daemon = context.client().await?;
    let tokens = daemon.send(EndToken { name: assistant }).await?;
    if tokens.left.is_empty()
        && let Some(units) = HttpUnits::installed_on(daemon.session.inner().connection()).await?
    {
        units.retire().await.map_err(http_units::failed)?;
    }
    context.show(&tokens, |tokens| {
        if tokens.ended.is_empty() {
            say("There was no such token.")?;
        }
        for name in &tokens.ended {
            say(format!(
                "Ended the token of {name}. Its profile and grants stay."
            ))?;
        }
        if !tokens.left.is_empty() {
            remark(format!(
                "These still have a token: {}.",
                tokens.left.join(", ")
            ));
        }
        Ok(())
    })
}
