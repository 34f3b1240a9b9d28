//! `mcp` and `call`: the assistant's side of the bus.

use std::io::IsTerminal;
use std::time::Duration;

use clap::Args;
use client::{Assistant, Failure, Request};
use mcp::{Bridge, Options};
use protocol::ErrorKind;
use serde_json::Value;

use super::Identity;
use crate::interrupt::until_interrupted;
use crate::output::{self, FAINT, Line, remark};
use crate::{Context, Problem, Result};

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
}

impl Mcp {
    pub async fn run(self, context: &Context) -> Result<()> {
        let mut assistant = self.identity.connect(context).await?;
        if self.bind_parent {
            assistant = assistant.binding_parent();
        }
        // A daemon that is away may come back, and each call then identifies itself first.
        if let Err(Failure::Refused(error)) = assistant.identify().await {
            return Err(error.into());
        }
        let wait_ms = self.wait.map(|seconds| u64::from(seconds) * 1000);
        let bridge = Bridge::new(
            assistant,
            Options {
                wait_ms,
                read_tool: self.read_tool,
                vault: context.vault.clone(),
            },
        );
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

pub async fn call(context: &Context, assistant: &Assistant, json: String) -> Result<()> {
    let json = match context.vault {
        Some(_) => context
            .in_vault(&Request::from(protocol::read_object(&json)?))
            .to_string(),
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
