//! Consent for what the assistant does outside the vault. The daemon only decides.

use std::sync::Arc;

use consent::{
    CallId, Connection, Need, Origin, Policy, RequestDetails, Verdict, is_on_allowlist, subject_of,
};
use protocol::{
    Authorization, Effect, ErrorKind, Mode, Remedy, Result, limits, parse_object, text,
};
use serde_json::{Value, json};

use super::admit::scope_of;
use super::serve::{Progress, Yields, assistant, once, serve};
use crate::audit::Record;
use crate::service::{Service, Work};

const ACTION: &str = "authorize";
const QUOTED_CHARS: usize = 500;

pub async fn authorize(
    service: &Arc<Service>,
    connection: Arc<Connection>,
    json: String,
) -> Result<String> {
    serve(service, connection.clone(), move |service, record| {
        record.entry.action = ACTION.to_owned();
        let caller = assistant(service, connection, record)?;
        record.track(&caller.recent);
        let asked: Authorization = parse_object(&json)?;
        let [run, request_id] =
            [&asked.run, &asked.request_id].map(|id| id.as_deref().filter(|id| !id.is_empty()));
        record.describe_run(run);
        record.entry.bytes = asked.subject.len() as u64;
        let need = Need::outside(asked.effect, subject_of(asked.effect, &asked.subject)?);
        record.entry.subject = format!(
            "{} {}",
            need.effect,
            need.subject.as_deref().unwrap_or_default()
        );
        let fields = json!([asked.effect, asked.subject, asked.summary]);
        let id = CallId::new(
            caller.connection,
            caller.principal.id,
            (run, request_id),
            fields,
        );
        once(
            service,
            (&id, asked.wait_ms),
            Yields::Permission,
            record,
            |record| decide_or_ask(service, &id, &asked, need, record),
        )
    })
    .await
}

fn decide_or_ask(
    service: &Service,
    id: &CallId,
    asked: &Authorization,
    need: Need,
    record: &mut Record,
) -> Result<Progress> {
    if [&asked.summary, &asked.request_id]
        .into_iter()
        .flatten()
        .any(|label| label.len() > limits::LABEL_BYTES)
    {
        return Err(
            ErrorKind::TooLarge.because("\"summary\" and \"requestId\" take at most 4,096 bytes.")
        );
    }
    let summary = summary(asked, &need);
    let needs = vec![need];
    if let Some(reason) = permit(service, id, &needs)? {
        record.entry.decision = reason;
        return Ok(Progress::Done(allowed()));
    }
    // The mode or the allowlist may have narrowed, or the command been revoked, while the user
    // decided.
    let work = Work {
        plan: None,
        on_yes: Box::new(|service, yes| {
            permit(service, &yes.request.call, &yes.request.details.needs).map(|_| allowed())
        }),
    };
    let bytes = summary.len();
    let paths = Vec::new();
    let warnings = Vec::new();
    Ok(Progress::Asks(Box::new(RequestDetails {
        action: ACTION,
        needs,
        summary,
        paths,
        warnings,
        vault: None,
        bytes,
        work,
    })))
}

/// What allows it, or `None` if the user must be asked. It works while the tool is off, but not
/// with settings unknown.
fn permit(service: &Service, call: &CallId, needs: &[Need]) -> Result<Option<String>> {
    let loaded = service.loaded();
    let caller = service
        .assistants
        .caller(call.connection.clone(), &call.assistant)?;
    loaded.check_config()?;
    let run = call
        .run()
        .map(|run| service.broker.act_in(run, &call.assistant))
        .transpose()?;
    let scope = scope_of(run.as_ref(), &caller, &loaded);
    if scope.mode != Mode::Agent && needs.iter().any(|need| need.effect.acts_outside()) {
        return Err(scope.outside_mode());
    }
    let mut hosts = needs
        .iter()
        .filter(|need| need.effect == Effect::Web)
        .filter_map(|need| need.subject.as_deref());
    if let Some(host) = hosts.find(|host| !is_on_allowlist(host, &loaded.settings().web_allowlist))
    {
        let why = format!(
            "\"{host}\" is not among the hosts that the user allows. Don't work around it."
        );
        return Err(ErrorKind::Forbidden.because(why));
    }
    let origin = Origin {
        run: call.run(),
        connection: &call.connection.name,
        vault: None,
    };
    let grants = service.grants.all();
    match (Policy {
        settings: loaded.settings(),
        principal: &caller.principal,
        grants: &grants,
        origin,
    })
    .decide(needs)
    {
        Verdict::Allow(reason) => Ok(Some(reason)),
        Verdict::Ask => Ok(None),
        Verdict::NotEnrolled => Err(ErrorKind::Forbidden
            .because(format!("this command is not enrolled. {}", Remedy::Enroll))),
    }
}

fn allowed() -> Value {
    json!({"allowed": true})
}

/// The daemon's own words come first, so that the caller's can't push them out of sight.
fn summary(asked: &Authorization, need: &Need) -> String {
    let doing = match need.effect {
        Effect::Web => "Reach the web host",
        Effect::Script => "Run the script with the fingerprint",
        Effect::Command => "Run the command",
        Effect::Mcp => "Call the MCP tool",
        Effect::Subtask => "Start the sub-task",
        Effect::Skill => "Use the skill",
        Effect::Recipe => "Run the recipe",
        Effect::Sandbox => "Run code in the sandbox",
        Effect::PluginRead => "Read through the plugin",
        Effect::PluginWrite => "Write through the plugin",
        Effect::Settings => "Change the assistant's setting",
        _ => "Change the assistant itself:",
    };
    let quoted = |words: &str| format!("\"{}\"", text::shorten(words, QUOTED_CHARS));
    let mut summary = format!(
        "{doing} {}",
        quoted(need.subject.as_deref().unwrap_or_default())
    );
    if need.effect == Effect::Web {
        summary += &format!(", for {}", quoted(&asked.subject));
    }
    if let Some(reason) = asked
        .summary
        .as_deref()
        .filter(|reason| !reason.trim().is_empty())
    {
        summary += &format!(". The assistant says: {}", quoted(reason));
    }
    summary
}
