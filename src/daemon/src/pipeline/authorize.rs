//! Consent for what the assistant does outside the vault. The daemon only decides.

use std::sync::Arc;

use consent::{
    CallId, CallParts, Connection, InRun, Need, Origin, Policy, RequestDetails, Verdict,
    is_on_allowlist, subject_of,
};
use protocol::{
    Authorization, CallKind, ChangedPart, Effect, ErrorKind, Hint, Mode, Result, Settings, limits,
    parse_object, text,
};
use serde_json::{Value, json};

use super::admit::scope_of;
use super::once::{Gives, Progress, Wanted, once};
use super::serve::serve;
use super::session::assistant;
use crate::audit::Record;
use crate::service::{Service, Work, Yes};

const ACTION: &str = "authorize";
const QUOTED_CHARS: usize = 500;

pub async fn authorize(
    service: &Arc<Service>,
    connection: Arc<Connection>,
    json: String,
) -> Result<String> {
    serve(service, connection.clone(), move |service, record| {
        record.entry.action = ACTION.to_owned();
        record.entry.kind = CallKind::Outside;
        let caller = assistant(service, connection, record)?;
        record.track(&caller.recent);
        let asked: Authorization = parse_object(&json)?;
        let run = asked.run.as_deref().filter(|id| !id.is_empty());
        record.describe_run(run);
        record.entry.bytes = asked.subject.len() as u64;
        let subject = subject_of(asked.effect, &asked.subject)?;
        record.entry.subject = format!("{} {subject}", asked.effect);

        let assistants = &service.assistants;
        assistants.stops.check(&caller.principal.id)?;
        let name = caller.principal.name();
        if assistants.outside_effects.add(name, asked.effect) {
            service.changed(ChangedPart::Assistants);
        }
        let call = CallId::new(CallParts {
            connection: caller.connection,
            assistant: caller.principal.id,
            run: run.map(|id| InRun::Named(id.to_owned())),
            request_id: asked.request_id.as_deref().filter(|id| !id.is_empty()),
            fields: json!([asked.effect, asked.subject, asked.summary]),
        });
        let wanted = Wanted {
            call: &call,
            wait_ms: asked.wait_ms,
            gives: Gives::Permission,
        };
        once(service, wanted, record, |record| {
            allow_or_ask(service, &call, &asked, subject, record)
        })
    })
    .await
}

fn allow_or_ask(
    service: &Service,
    call: &CallId,
    asked: &Authorization,
    subject: String,
    record: &mut Record,
) -> Result<Progress> {
    let mut labels = [&asked.summary, &asked.request_id].into_iter().flatten();
    if labels.any(|label| label.len() > limits::LABEL_BYTES) {
        let fact = "\"summary\" and \"requestId\" take at most 4,096 bytes.";
        return Err(ErrorKind::TooLarge.because(fact));
    }
    let summary = summary(asked, &subject);
    let need = Need::outside(asked.effect, subject);
    if let Some(reason) = what_allows(service, call, &need)? {
        record.entry.decision = reason;
        return Ok(Progress::Done(allowed()));
    }

    let needs = vec![need.clone()];
    // While the user decides, the mode or the allowlist may narrow, or the command be revoked.
    let on_yes = move |service: &Service, yes: &Yes, _: &mut Record| {
        what_allows(service, &yes.request.call, &need)?;
        Ok(allowed())
    };
    Ok(Progress::Asks(Box::new(RequestDetails {
        action: ACTION,
        needs,
        bytes: summary.len(),
        summary,
        paths: Vec::new(),
        warnings: Vec::new(),
        vault: None,
        work: Work::new(None, record, on_yes),
    })))
}

/// Gives `None` if the user must be asked, and fails if no answer could allow it. It works while
/// the tool is off, but not while the settings can't be read.
fn what_allows(service: &Service, call: &CallId, need: &Need) -> Result<Option<String>> {
    let loaded = service.loaded();
    let principal = service.assistants.caller_of(call)?.principal;
    loaded.check_config()?;
    let run = match call.run() {
        Some(id) => Some(service.broker.act_in(id, &call.assistant)?),
        None => None,
    };
    let scope = scope_of(run.as_ref(), &principal, &loaded);
    if scope.mode != Mode::Agent && need.effect.acts_outside() {
        return Err(scope.outside_mode());
    }
    check_allowlist(need, loaded.settings())?;
    let policy = Policy {
        settings: loaded.settings(),
        principal: &principal,
        grants: &service.grants_of(&principal, &loaded),
        origin: Origin {
            run: call.run(),
            connection: &call.connection.name,
            vault: None,
        },
    };
    match policy.decide(std::slice::from_ref(need)) {
        Verdict::Allow(reason) => Ok(Some(reason)),
        Verdict::Ask => Ok(None),
        Verdict::NotEnrolled => {
            let fact = "this command is not enrolled.";
            Err(ErrorKind::Forbidden.because(fact).hint(Hint::Enroll))
        }
    }
}

fn check_allowlist(need: &Need, settings: &Settings) -> Result<()> {
    if need.effect == Effect::Web
        && let Some(host) = &need.subject
        && !is_on_allowlist(host, &settings.web_allowlist)
    {
        let fact = format!("\"{host}\" is not among the hosts that the user allows.");
        let refusal = ErrorKind::Forbidden.because(fact);
        return Err(refusal.hint(Hint::DoNotWorkAround));
    }
    Ok(())
}

fn allowed() -> Value {
    json!({"allowed": true})
}

/// The daemon's own words come first, so that the caller's can't push them out of sight.
fn summary(asked: &Authorization, subject: &str) -> String {
    let doing = match asked.effect {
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
    let mut summary = format!("{doing} {}", quoted(subject));
    if asked.effect == Effect::Web {
        summary += &format!(", for {}", quoted(&asked.subject));
    }
    if let Some(reason) = &asked.summary
        && !reason.trim().is_empty()
    {
        summary += &format!(". The assistant says: {}", quoted(reason));
    }
    summary
}
