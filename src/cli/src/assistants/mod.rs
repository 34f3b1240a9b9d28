//! Assistants: connecting them, their profiles, and their side of the bus.

mod calling;
mod connecting;
mod http;
mod idle_limits;
mod limits;
pub mod profiles;
pub mod submitting;

use clap::{Args, Subcommand};
pub use connecting::renew_rules;

use crate::examples::examples;
use crate::{Context, Result, input};

#[derive(Subcommand)]
pub enum Command {
    /// Set up a coding agent, an editor or a chat program to use your notes
    ///
    /// Makes a profile, and adds to the client's settings the tool, and deny rules that keep its
    /// own tools from the vaults. The rest of those files stays as it is. It can be repeated, and
    /// keeps the limits that you don't give again. With no client, it lists those that are
    /// installed.
    ///
    /// http, newelle, open-webui and home-assistant get a server on 127.0.0.1 and a new token
    /// instead. It prints what to paste into the client.
    #[command(after_help = examples("connect claude
        connect codex --as coder --folder Projects
        connect gemini --preset read-only
        connect http --as chat --preset voice
        connect cursor --print"))]
    Connect(connecting::Connect),
    /// Take the tool and its deny rules out of a client's settings, or end its token
    Disconnect(connecting::Disconnect),
    /// List the assistants, with what each can see and change
    Assistants,
    /// Add, limit or remove an assistant
    #[command(subcommand, after_help = examples("assistant add voice --preset voice
        assistant add coder --see /Work/ --see '!/Work/HR/' --change /Work/Notes/
        assistant set coder --vaults work,main --reset change
        assistant set coder --vault work --folder Projects
        assistant remove coder"))]
    Assistant(profiles::Command),
    /// Serve the tool to an MCP client, on standard input and output or over HTTP
    ///
    /// An MCP client starts this itself. `jarvis-vault connect` sets that up.
    Mcp(calling::Mcp),
    /// Call the tool as an assistant does, and print its JSON reply
    ///
    /// A change asks, like any assistant's. This waits for the answer, unless the JSON sets
    /// "waitMs".
    #[command(after_help = examples(r#"call '{"action": "search", "query": "boiler"}'
        call --as voice < request.json"#))]
    Call {
        /// The request [default: standard input]
        #[arg(value_name = "JSON")]
        request: Option<String>,
        #[command(flatten)]
        identity: Identity,
    },
    /// Run an assistant where it can reach your notes only by asking the daemon
    ///
    /// It can't answer a request, change a setting, reach systemd, open a vault, or be another
    /// assistant. Its home folder is empty and it has no network, unless you say otherwise. The
    /// exit code is the assistant's.
    #[command(after_help = examples("sandbox -- python3 assistant.py
        sandbox --as voice --network --write ~/.config/my-assistant -- my-assistant"))]
    Sandbox(crate::setup::Sandbox),
    /// Run an agent on a copy of its share, and get all that it changes as one request
    ///
    /// This is `sandbox`, with the copy as ordinary files at /work. The vault doesn't change until
    /// the agent ends or submits. What is not applied stays in the copy for the next start. A
    /// connected agent gets the network, and its provider sees all that it reads.
    #[command(after_help = examples("work claude
        work --as coder --network -- aider
        work --as coder --discard"))]
    Work(crate::setup::Work),
    /// Hand in what has changed in a working copy, and wait for the answer
    #[command(after_help = examples("submit\nsubmit --as coder"))]
    Submit {
        #[command(flatten)]
        identity: Identity,
    },
}

#[derive(Args)]
pub struct Identity {
    /// Act as this assistant, which `jarvis-vault assistant add` has made [default: default]
    #[arg(long = "as", value_name = "NAME")]
    assistant: Option<String>,
}

impl Identity {
    async fn connect(self, context: &Context) -> Result<client::Assistant> {
        Ok(client::Assistant::new(
            context.client().await?.session.clone(),
            self.assistant,
        ))
    }
}

impl Command {
    pub async fn run(self, context: &Context) -> Result<()> {
        match self {
            Self::Connect(connect) => connect.run(context).await,
            Self::Disconnect(disconnect) => disconnect.run(context).await,
            Self::Assistants => profiles::list(context).await,
            Self::Assistant(command) => command.run(context).await,
            Self::Mcp(mcp) => mcp.run(context).await,
            Self::Sandbox(sandbox) => sandbox.run(context).await,
            Self::Work(work) => work.run(context).await,
            Self::Submit { identity } => {
                submitting::submit(context, &identity.connect(context).await?).await
            }
            Self::Call { request, identity } => {
                let json = input::json_text(request).await?;
                calling::call(context, &identity.connect(context).await?, json).await
            }
        }
    }
}
