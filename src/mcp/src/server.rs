//! MCP's side: the tool list, its changes, and progress.

use std::convert::Infallible;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use client::Failure;
use protocol::{READ_TOOL_NAME, TOOL_NAME, ToolDefinition, to_json};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    ListToolsResult, PaginatedRequestParams, ProgressNotificationParam, ServerCapabilities,
    ServerConfig, SubscriptionFilter, Tool, ToolAnnotations,
};
use rmcp::service::{NotificationContext, RequestContext, SubscriptionContext};
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::{Map, Value};
use tokio::sync::watch;

use super::relay::Relay;
use super::{Transport, images, pages, read_tool, simple};

const PROGRESS_INTERVAL: Duration = Duration::from_secs(1);
/// A client that hears nothing commonly gives up after a minute. `Pending` before that keeps the
/// request open.
const SILENT_WAIT_MS: u64 = 40_000;
const ENDLESS_WAIT_MS: u64 = u32::MAX as u64;
const WAITING: &str = "Waiting for the user to allow or deny this";
const NO_TOOL: &str = "The tool is listed only while the user shares their notes, which they do \
                       in the Jarvis Vault app.";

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

/// The kind of tool that a call is for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum ToolKind {
    Full,
    Reading,
    Simple,
}

pub struct Server {
    relay: Arc<Relay>,
    options: Options,
    definition: watch::Receiver<ToolDefinition>,
    /// A client takes the instructions once. If the tool was off then, the client gets the guidance
    /// with the tool.
    missed_guidance: AtomicBool,
}

impl Server {
    pub fn new(
        relay: Arc<Relay>,
        options: Options,
        definition: watch::Receiver<ToolDefinition>,
    ) -> Self {
        Self {
            relay,
            options,
            definition,
            missed_guidance: AtomicBool::new(false),
        }
    }

    fn can_notify(&self) -> bool {
        self.relay.transport == Transport::Stdio
    }

    fn instructions(&self) -> String {
        let definition = self.definition.borrow();
        if definition.tools.is_empty() {
            self.missed_guidance.store(true, Ordering::Relaxed);
            return NO_TOOL.to_owned();
        }
        definition.guidance.clone()
    }

    async fn tools(&self) -> client::Result<Vec<Tool>> {
        let ToolDefinition {
            mut tools,
            guidance,
        } = self.relay.daemon.tool_definition().await?;
        let known = self.relay.actions().await?;
        if self.options.read_tool
            && let Some(full) = tools.iter().find(|tool| tool.name == TOOL_NAME)
        {
            tools.push(read_tool::narrowed(full, known));
        }
        if self.missed_guidance.load(Ordering::Relaxed)
            && !guidance.is_empty()
            && let Some(first) = tools.first_mut()
        {
            first.description = format!("{}\n\n{guidance}", first.description);
        }

        let mut listed = Vec::new();
        for tool in tools {
            let mut hints = ToolAnnotations::new().open_world(false);
            if tool.name == READ_TOOL_NAME || simple::only_reads(&tool.name, known) {
                hints = hints.read_only(true);
            }
            let tool = Tool::new(tool.name, tool.description, tool.input_schema);
            listed.push(tool.with_annotations(hints));
        }
        Ok(listed)
    }

    /// `None` if there is no such tool.
    async fn kind_of(&self, tool: &str) -> client::Result<Option<ToolKind>> {
        if tool == TOOL_NAME {
            Ok(Some(ToolKind::Full))
        } else if tool == READ_TOOL_NAME && self.options.read_tool {
            Ok(Some(ToolKind::Reading))
        } else if simple::is_tool(tool, self.relay.actions().await?) {
            Ok(Some(ToolKind::Simple))
        } else {
            Ok(None)
        }
    }

    /// A small model invents names, and can only mend that if the refusal reaches it.
    fn no_such_tool(&self) -> Result<CallToolResponse, ErrorData> {
        let definition = self.definition.borrow();
        let names: Vec<&str> = definition.tools.iter().map(|tool| &*tool.name).collect();
        if names.is_empty() || names.contains(&TOOL_NAME) {
            let message = format!("There is no such tool. Use \"{TOOL_NAME}\".");
            return Err(ErrorData::invalid_params(message, None));
        }
        let names = names.join(", ");
        Ok(refusal(format!(
            "There is no such tool. Use one of: {names}."
        )))
    }

    async fn content(
        &self,
        kind: ToolKind,
        request: CallToolRequestParams,
        context: &RequestContext<RoleServer>,
    ) -> client::Result<Vec<ContentBlock>> {
        let mut arguments = request.arguments.unwrap_or_default();
        arguments.retain(|field, _| !CLIENTS_ARGUMENTS.contains(&field.as_str()));
        if kind == ToolKind::Reading {
            read_tool::check(&mut arguments, self.relay.actions().await?)?;
        }
        self.add_vault(&mut arguments);
        let wait_ms = self.wait_ms(&arguments, context);
        let send = |json| self.relay.call(json, wait_ms, context.ct.cancelled());

        if kind == ToolKind::Simple {
            arguments.insert("action".to_owned(), request.name.into_owned().into());
            let reply = send(to_json(&arguments).to_string()).await?;
            return Ok(vec![ContentBlock::text(simple::text_of(reply))]);
        }
        if images::is_asked_for(&arguments) {
            return images::read(arguments, send).await;
        }
        pages::set_size(&mut arguments, self.relay.actions().await?);
        let reply = send(to_json(&arguments).to_string()).await?;
        Ok(vec![ContentBlock::text(reply)])
    }

    fn add_vault(&self, arguments: &mut Map<String, Value>) {
        let lacks = |field: &str| {
            let value = arguments.get(field);
            value.is_none_or(|value| value.is_null() || value == "")
        };
        if let Some(vault) = &self.options.vault
            && lacks("vault")
            && lacks("run")
        {
            arguments.insert("vault".to_owned(), vault.as_str().into());
        }
    }

    fn wait_ms(&self, arguments: &Map<String, Value>, context: &RequestContext<RoleServer>) -> u64 {
        let asked = match arguments.get("waitMs") {
            Some(Value::Number(number)) => number.as_u64(),
            Some(Value::String(digits)) => digits.parse().ok(),
            _ => None,
        };
        match (asked, self.options.wait_ms) {
            (Some(asked), Some(most)) => asked.min(most),
            (Some(only), None) | (None, Some(only)) => only,
            (None, None) if context.meta.get_progress_token().is_some() => ENDLESS_WAIT_MS,
            (None, None) => SILENT_WAIT_MS,
        }
    }

    async fn report_progress(&self, context: &RequestContext<RoleServer>) -> Infallible {
        if self.can_notify()
            && let Some(token) = context.meta.get_progress_token()
        {
            for step in 1..u32::MAX {
                tokio::time::sleep(PROGRESS_INTERVAL).await;
                if context.ct.is_cancelled() {
                    break;
                }
                let progress = ProgressNotificationParam::new(token.clone(), step.into());
                let sent = context.peer.notify_progress(progress.with_message(WAITING));
                if sent.await.is_err() {
                    break;
                }
            }
        }
        std::future::pending().await
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        let mut capabilities = ServerCapabilities::builder().enable_tools();
        if self.can_notify() {
            capabilities = capabilities.enable_tool_list_changed();
        }
        let about = Implementation::new("jarvis-vault", env!("CARGO_PKG_VERSION"));
        let info = ServerConfig::new(capabilities.build()).with_server_info(about);
        let instructions = self.instructions();
        if instructions.is_empty() {
            info
        } else {
            info.with_instructions(instructions)
        }
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        match self.tools().await {
            Ok(tools) => Ok(ListToolsResult::with_all_items(tools)),
            Err(failure) => Err(ErrorData::internal_error(explain(&failure), None)),
        }
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let kind = match self.kind_of(&request.name).await {
            Ok(Some(kind)) => kind,
            Ok(None) => return self.no_such_tool(),
            Err(failure) => return Ok(refusal(explain(&failure))),
        };
        let reply = tokio::select! {
            reply = self.content(kind, request, &context) => reply,
            never = self.report_progress(&context) => match never {},
        };
        Ok(match reply {
            Ok(content) => CallToolResult::success(content).into(),
            Err(Failure::Refused(error)) if kind == ToolKind::Simple => refusal(error.message),
            Err(failure) => refusal(explain(&failure)),
        })
    }

    /// Clients that shake hands are told of changes unasked.
    async fn on_initialized(&self, context: NotificationContext<RoleServer>) {
        if !self.can_notify() {
            return;
        }
        let mut definition = self.definition.clone();
        tokio::spawn(async move {
            while definition.changed().await.is_ok() {
                if context.peer.notify_tool_list_changed().await.is_err() {
                    break;
                }
            }
        });
    }

    fn accepted_subscription_filter(&self, _: &SubscriptionFilter) -> Option<SubscriptionFilter> {
        if !self.can_notify() {
            return None;
        }
        Some(SubscriptionFilter::builder().tools_list_changed().build())
    }

    /// Clients of protocol 2026-07-28 and later subscribe to changes.
    async fn listen(&self, subscription: SubscriptionContext) -> Result<(), ErrorData> {
        let mut definition = self.definition.clone();
        definition.mark_unchanged();
        loop {
            tokio::select! {
                () = subscription.cancelled() => return Ok(()),
                Ok(()) = definition.changed() => {
                    let _ = subscription.sink().notify_tool_list_changed().await;
                }
            }
        }
    }
}

/// A refusal is a result and not a protocol error, so that it reaches the model.
fn refusal(text: String) -> CallToolResponse {
    CallToolResult::error(vec![ContentBlock::text(text)]).into()
}

fn explain(failure: &Failure) -> String {
    match failure {
        Failure::Refused(error) => error.to_string(),
        Failure::Unreachable(_) => {
            format!("Unreachable: {failure}. Tell the user that Jarvis Vault is not running.")
        }
    }
}
