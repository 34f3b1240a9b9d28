//! `mcp` and `call`: the assistant's side of the bus.

use std::io::IsTerminal;
use std::net::{Ipv4Addr, TcpListener};
use std::os::fd::AsFd;
use std::time::Duration;

use clap::Args;
use client::{Assistant, Failure};
use mcp::http::HttpBridge;
use mcp::{Bridge, Options};
use protocol::ErrorKind;
use serde_json::Value;

use super::Identity;
use crate::interrupt::until_interrupted;
use crate::output::{self, FAINT, Line, remark};
use crate::{Context, Exit, Problem, Result};

/// A call that takes longer is probably waiting for the user.
const PATIENCE: Duration = Duration::from_secs(1);

#[derive(Args)]
pub struct Mcp {
    #[command(flatten)]
    identity: Identity,
    /// The longest that a call waits for your answer before the model hears Pending. The request
    /// stays open
    #[arg(long, value_name = "SECONDS")]
    wait: Option<u32>,
    /// Also offer the reading actions as obsidian_read, a tool that is marked read-only
    #[arg(long)]
    read_tool: bool,
    /// Have the program that starts this, and all that it runs, taken for this assistant and not
    /// for you
    #[arg(long, requires = "assistant")]
    bind_parent: bool,
    /// Serve Streamable HTTP at http://127.0.0.1:PORT/mcp instead. A request acts as the assistant
    /// whose token it has
    #[arg(long, value_name = "PORT", conflicts_with = "assistant")]
    http: Option<u16>,
    /// For the systemd unit: like --http, on the listening socket that is standard input
    #[arg(long, hide = true, conflicts_with_all = ["assistant", "http"])]
    http_socket: bool,
}

impl Mcp {
    pub async fn run(self, context: &Context) -> Result<()> {
        let options = Options {
            wait_ms: self.wait.map(|seconds| u64::from(seconds) * 1000),
            read_tool: self.read_tool,
            vault: context.vault.clone(),
        };
        if let Some(port) = self.http {
            let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
                .map_err(|cause| Problem::io(format!("listen on port {port}"), cause))?;
            return serve_http(context, listener, options).await;
        }
        if self.http_socket {
            let socket = std::io::stdin().as_fd().try_clone_to_owned();
            let socket = socket.map_err(|cause| Problem::io("take the socket", cause))?;
            return serve_http(context, socket.into(), options).await;
        }

        let mut assistant = self.identity.connect(context).await?;
        if self.bind_parent {
            assistant = assistant.binding_parent();
        }
        // A daemon that is away may come back, and each call then identifies itself first.
        if let Err(Failure::Refused(error)) = assistant.identify().await {
            return Err(error.into());
        }
        let bridge = Bridge::new(assistant, options);
        if std::io::stdin().is_terminal() {
            remark("This speaks MCP, and is for an MCP client to start. Ctrl-C stops it.");
        }
        let serving = async {
            bridge
                .serve()
                .await
                .map_err(|cause| Problem::io("serve MCP", cause))
        };
        let outcome = until_interrupted(serving).await;
        bridge.close().await;
        outcome
    }
}

async fn serve_http(context: &Context, listener: TcpListener, options: Options) -> Result<()> {
    let failed = |cause| Problem::io("serve MCP over HTTP", cause);
    let bridge = HttpBridge::new(listener, &context.bus_name, options)
        .await
        .map_err(failed)?;
    let serving = async {
        remark(format!(
            "Serving MCP at http://127.0.0.1:{}/mcp",
            bridge.port()
        ));
        bridge.serve().await.map_err(failed)
    };
    let outcome = until_interrupted(serving).await;
    bridge.close().await;
    match outcome {
        // A signal is the only way to stop this server, and so no failure.
        Err(Problem::Reported(Exit::Interrupted)) => Ok(()),
        outcome => outcome,
    }
}

pub async fn call(context: &Context, assistant: &Assistant, json: String) -> Result<()> {
    let json = match context.vault {
        Some(_) => {
            let mut call = protocol::read_object(&json)?;
            context.add_vault(&mut call);
            Value::from(call).to_string()
        }
        None => json,
    };
    let mut answered = std::pin::pin!(until_answered(assistant, &json));
    let reply = match tokio::time::timeout(PATIENCE, &mut answered).await {
        Ok(reply) => reply,
        Err(_) => {
            if !context.json
                && assistant
                    .runtime_status()
                    .await
                    .is_ok_and(|status| status.open_requests > 0)
            {
                remark(Line::styled(
                    FAINT,
                    "Waiting for an answer. `jarvis-vault watch` in another terminal gives one.",
                ));
            }
            answered.await
        }
    };
    output::json(&reply.map_err(Problem::verbatim)?)
}

async fn until_answered(assistant: &Assistant, json: &str) -> Result<Value> {
    let sets_wait =
        serde_json::from_str::<Value>(json).is_ok_and(|request| !request["waitMs"].is_null());
    loop {
        match assistant.act(json).await.map_err(Problem::from) {
            Err(problem) if problem.is(ErrorKind::Pending) && !sets_wait => {}
            reply => return Ok(client::decode(&reply?)?),
        }
    }
}
