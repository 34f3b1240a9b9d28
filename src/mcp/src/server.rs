//! MCP's side: the tool list, its changes, and progress.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use client::Failure;
use protocol::{READ_TOOL_NAME, TOOL_NAME};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    ListToolsResult, PaginatedRequestParams, ProgressNotificationParam, ServerCapabilities,
    ServerConfig, SubscriptionFilter, Tool, ToolAnnotations,
};
use rmcp::service::{NotificationContext, RequestContext, SubscriptionContext};
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::{Map, Value};
use tokio::sync::watch;

use super::relay::{Call, Relay};
use super::{images, pages, read_tool};

const PROGRESS_INTERVAL: Duration = Duration::from_secs(1);
/// A client that hears nothing commonly gives up after a minute. `Pending` before that keeps the
/// request open.
const SILENT_WAIT_MS: u64 = 40_000;
const ENDLESS_WAIT_MS: u64 = u32::MAX as u64;
const WAITING: &str = "Waiting for the user to allow or deny this";
const NO_TOOL: &str = "The tool is listed only while the user shares their notes, which they do in the Jarvis Vault app.";

/// Arguments that a client adds for itself, and passes on.
const CLIENTS_ARGUMENTS: [&str; 1] = ["wait_for_previous"];

#[derive(Debug, Clone)]
pub struct Options {
    /// The longest that any call waits.
    pub wait_ms: Option<u64>,
    pub read_tool: bool,
    /// For calls that name neither a vault nor a run.
    pub vault: Option<String>,
}

pub struct Server {
    relay: Arc<Relay>,
    options: Options,
    /// Holds the guidance.
    changes: watch::Receiver<String>,
    /// A client takes the instructions once, so one that came while the tool was off gets the
    /// guidance with the tool.
    missed_guidance: AtomicBool,
}

impl Server {
    pub fn new(relay: Arc<Relay>, options: Options, changes: watch::Receiver<String>) -> Self {
        Self {
            relay,
            options,
            changes,
            missed_guidance: AtomicBool::new(false),
        }
    }

    fn instructions(&self) -> String {
        let guidance = self.changes.borrow().clone();
        if !guidance.is_empty() {
            return guidance;
        }
        self.missed_guidance.store(true, Ordering::Relaxed);
        NO_TOOL.to_owned()
    }

    async fn tools(&self) -> client::Result<Vec<Tool>> {
        let closed_world = ToolAnnotations::new().open_world(false);
        let mut tools = Vec::new();
        let definition = self.relay.daemon.tool_definition().await?;
        for mut whole in definition.tools {
            let reading = match self.options.read_tool {
                true => Some((
                    read_tool::narrowed(&whole, self.relay.actions().await?),
                    closed_world.clone().read_only(true),
                )),
                false => None,
            };
            if self.missed_guidance.load(Ordering::Relaxed) {
                whole.description = format!("{}\n\n{}", whole.description, definition.guidance);
            }
            for (tool, hints) in [(whole, closed_world.clone())].into_iter().chain(reading) {
                tools.push(
                    Tool::new(tool.name, tool.description, tool.input_schema)
                        .with_annotations(hints),
                );
            }
        }
        Ok(tools)
    }

    async fn content(
        &self,
        only_reads: bool,
        mut arguments: Map<String, Value>,
        context: &RequestContext<RoleServer>,
    ) -> client::Result<Vec<ContentBlock>> {
        arguments.retain(|field, _| !CLIENTS_ARGUMENTS.contains(&field.as_str()));
        if only_reads {
            read_tool::check(&mut arguments, self.relay.actions().await?)?;
        }
        let lacks = |field: &str| {
            arguments
                .get(field)
                .is_none_or(|value| value.is_null() || value == "")
        };
        if let Some(vault) = self
            .options
            .vault
            .as_ref()
            .filter(|_| lacks("vault") && lacks("run"))
        {
            arguments.insert("vault".to_owned(), vault.as_str().into());
        }
        let usual = if context.meta.get_progress_token().is_some() {
            ENDLESS_WAIT_MS
        } else {
            SILENT_WAIT_MS
        };
        let asked = arguments
            .get("waitMs")
            .and_then(|it| it.as_u64().or_else(|| it.as_str()?.parse().ok()));
        let wait_ms = asked
            .into_iter()
            .chain(self.options.wait_ms)
            .min()
            .unwrap_or(usual);
        let send = |json| {
            let client = context.client_info().map(|client| client.name);
            self.relay.call(
                Call {
                    json,
                    client,
                    wait_ms,
                },
                context.ct.cancelled(),
            )
        };
        if images::is_asked_for(&arguments) {
            return images::read(arguments, send).await;
        }
        pages::set_size(&mut arguments);
        Ok(vec![ContentBlock::text(
            send(protocol::to_json(&arguments).to_string()).await?,
        )])
    }

    fn changes_from_now(&self) -> watch::Receiver<String> {
        let mut changes = self.changes.clone();
        changes.mark_unchanged();
        changes
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(
            ServerCapabilities::builder()
                .enable_tools()
                .enable_tool_list_changed()
                .build(),
        )
        .with_server_info(Implementation::new(
            "jarvis-vault",
            env!("CARGO_PKG_VERSION"),
        ))
        .with_instructions(self.instructions())
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let tools = self
            .tools()
            .await
            .map_err(|failure| ErrorData::internal_error(explain(&failure), None))?;
        Ok(ListToolsResult::with_all_items(tools))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let only_reads = self.options.read_tool && request.name == READ_TOOL_NAME;
        if request.name != TOOL_NAME && !only_reads {
            return Err(ErrorData::invalid_params(
                format!("There is no such tool. Use \"{TOOL_NAME}\"."),
                None,
            ));
        }
        let reply = tokio::select! {
            reply = self.content(only_reads, request.arguments.unwrap_or_default(), &context) => reply,
            never = report_progress(&context) => match never {},
        };
        // As a result and not as a protocol error, a refusal reaches the model, which can act on
        // it.
        Ok(match reply {
            Ok(content) => CallToolResult::success(content),
            Err(failure) => CallToolResult::error(vec![ContentBlock::text(explain(&failure))]),
        }
        .into())
    }

    /// Clients that shake hands are told of changes unasked.
    async fn on_initialized(&self, context: NotificationContext<RoleServer>) {
        let mut changes = self.changes.clone();
        tokio::spawn(async move {
            while changes.changed().await.is_ok()
                && context.peer.notify_tool_list_changed().await.is_ok()
            {}
        });
    }

    fn accepted_subscription_filter(&self, _: &SubscriptionFilter) -> Option<SubscriptionFilter> {
        Some(SubscriptionFilter::builder().tools_list_changed().build())
    }

    /// Those of protocol 2026-07-28 and later subscribe.
    async fn listen(&self, subscription: SubscriptionContext) -> Result<(), ErrorData> {
        let mut changes = self.changes_from_now();
        loop {
            tokio::select! {
                () = subscription.cancelled() => return Ok(()),
                Ok(()) = changes.changed() => drop(subscription.sink().notify_tool_list_changed().await),
            }
        }
    }
}

async fn report_progress(context: &RequestContext<RoleServer>) -> std::convert::Infallible {
    if let Some(token) = context.meta.get_progress_token() {
        for step in 1..u32::MAX {
            tokio::time::sleep(PROGRESS_INTERVAL).await;
            let progress =
                ProgressNotificationParam::new(token.clone(), step.into()).with_message(WAITING);
            if context.ct.is_cancelled() || context.peer.notify_progress(progress).await.is_err() {
                break;
            }
        }
    }
    std::future::pending().await
}

fn explain(failure: &Failure) -> String {
    match failure {
        Failure::Refused(error) => error.to_string(),
        Failure::Unreachable(_) => {
            format!("Unreachable: {failure}. Tell the user that Jarvis Vault is not running.")
        }
    }
}
