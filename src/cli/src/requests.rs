//! Open requests, one command at a time.

use client::{Client, Outcome};
use itertools::Itertools;
use protocol::{Amendment, Decision, Effect, ErrorKind, OpenRequest, OpenRequests};
use serde_json::json;

use crate::output::{CAUTION, FAINT, Line, NAME, STRONG, remark, say, warn};
use crate::{Context, Problem, Result, diff, words};

pub async fn list(context: &Context) -> Result<()> {
    let open = OpenRequests {
        requests: open_requests(context).await?,
    };
    context.show_each(&open, &open.requests, "Nothing waits for you.", introduce)?;
    if !open.requests.is_empty() && !context.json {
        remark(Line::styled(
            FAINT,
            "`jarvis-vault requests ID` shows the diff; `approve ID` and `deny ID` answer.",
        ));
    }
    Ok(())
}

pub async fn show(context: &Context, typed: &str) -> Result<()> {
    let described = context
        .client()
        .await?
        .describe(&find(context, typed).await?.id)
        .await?;
    context.show(&described, |described| {
        introduce(&described.request)?;
        diff::show_all(&described.files)?;
        say("")?;
        say_offer(&described.request)
    })
}

fn say_offer(request: &OpenRequest) -> Result<()> {
    say(Line::styled(
        FAINT,
        format!("Answers on offer: {}", on_offer(request)),
    ))?;
    for decision in &request.decisions {
        if let Some(answer) = client::words::longer_answer(*decision, request) {
            let decision = decision.to_string();
            say(Line::styled(
                FAINT,
                format!("  {decision:8} {}: {}", answer.title, answer.reach),
            ))?;
        }
    }
    Ok(())
}

/// Who asks, and for what.
pub fn introduce(request: &OpenRequest) -> Result<()> {
    let id = Line::styled(NAME, words::short_id(&request.id));
    say(id.and(format!("  {}", client::words::asker(request))))?;
    say(Line::from("    ").and_styled(STRONG, &request.summary))?;
    let caller = client::words::caller(
        &request.assistant,
        &request.program,
        request.vault.as_deref(),
    );
    let time_left = words::time_left(request.expires_at);
    let facts = format!("    {} · asked by {caller} · {time_left}", effects(request));
    say(Line::styled(FAINT, facts))?;
    for warning in &request.warnings {
        say(Line::styled(CAUTION, "    warning: ").and(warning))?;
    }
    if request.effects.contains(&Effect::Memory) {
        say(Line::styled(
            CAUTION,
            "    This changes what the assistant remembers.",
        ))?;
    }
    Ok(())
}

pub fn effects(request: &OpenRequest) -> String {
    request.effects.iter().join(", ")
}

fn on_offer(request: &OpenRequest) -> String {
    request.decisions.iter().join(", ")
}

/// Those of `--vault`, or else all.
async fn open_requests(context: &Context) -> Result<Vec<OpenRequest>> {
    let mut open = context.client().await?.open_requests().await?;
    if context.vault.is_some() {
        // It fails for a vault that is unknown.
        context.runtime_status().await?;
        open.retain(|request| request.vault == context.vault);
    }
    Ok(open)
}

async fn find(context: &Context, typed: &str) -> Result<OpenRequest> {
    let open = open_requests(context).await?;
    let id = words::complete_id(
        typed,
        open.iter().map(|request| request.id.as_str()),
        "open request",
        "requests",
    )?;
    let found = open.into_iter().find(|request| request.id == id);
    found.ok_or_else(|| Problem::new(ErrorKind::NotFound, "the request is no longer open."))
}

pub async fn answer(
    context: &Context,
    typed: &str,
    decision: Decision,
    skipped: Vec<String>,
) -> Result<()> {
    let client = context.client().await?;
    let request = find(context, typed).await?;
    if !request.decisions.contains(&decision) {
        let message = format!(
            "this request can't be allowed for \"{decision}\". It offers: {}.",
            on_offer(&request)
        );
        return Err(Problem::bad_input(message));
    }
    let files = skipped
        .into_iter()
        .map(|path| Amendment {
            path,
            content: None,
            skip: true,
        })
        .collect();
    let run = give_answer(client, &request.id, decision, files).await?;
    let outcome = if decision == Decision::Deny {
        "denied"
    } else {
        "applied"
    };
    let reply = json!({"id": request.id, "decision": decision, "outcome": outcome, "run": run});
    context.show(&reply, |_| {
        if decision != Decision::Deny {
            for warning in &request.warnings {
                warn(warning);
            }
        }
        say(format!(
            "{}: {}",
            in_words(decision, &request),
            request.summary
        ))?;
        if let Some(answer) = client::words::longer_answer(decision, &request) {
            remark(Line::styled(
                FAINT,
                format!("This allows: {}.", answer.reach),
            ));
        }
        Ok(())
    })
}

/// Gives the run of the change. Fails too if what was allowed could not be carried out.
pub async fn give_answer(
    client: &Client,
    id: &str,
    decision: Decision,
    files: Vec<Amendment>,
) -> Result<Option<String>> {
    match client.decide(id, decision, files).await? {
        Outcome::Applied(run) => Ok(run),
        Outcome::Denied if decision == Decision::Deny => Ok(None),
        Outcome::Denied => Err(Problem::new(
            ErrorKind::Denied,
            "nothing was done, because every file was left out.",
        )),
        Outcome::Failed(error) => Err(error.into()),
    }
}

pub async fn deny_all(context: &Context) -> Result<()> {
    let client = context.client().await?;
    let mut denied = Vec::new();
    for request in open_requests(context).await? {
        match client
            .decide(&request.id, Decision::Deny, Vec::new())
            .await
            .map_err(Problem::from)
        {
            Ok(_) => denied.push(request.id),
            Err(problem) if problem.is(ErrorKind::NotFound) => {}
            Err(problem) => return Err(problem),
        }
    }
    context.show(&json!({"denied": denied}), |_| {
        say(format!("Denied {}.", words::count(denied.len(), "request")))
    })
}

pub fn in_words(decision: Decision, request: &OpenRequest) -> String {
    if let (Decision::Folder, Some(offer)) = (decision, &request.folder) {
        return format!(
            "Allowed, like all {} from now on",
            client::words::folder_grant(offer)
        );
    }
    let words = match decision {
        Decision::Once => "Allowed once",
        Decision::Run => "Allowed for this run",
        Decision::Session => "Allowed for this session",
        Decision::Folder => "Allowed for this folder",
        Decision::Here => "Allowed for these notes",
        Decision::Always => "Allowed from now on",
        Decision::Deny => "Denied",
    };
    words.to_owned()
}
