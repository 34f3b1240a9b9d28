//! Open requests, one command at a time.

use client::{Client, Outcome};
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
        say(Line::styled(
            FAINT,
            format!("Answers on offer: {}", on_offer(&described.request)),
        ))?;
        let mut folder = described
            .request
            .folder
            .iter()
            .map(client::words::folder_grant);
        folder.try_for_each(|grant| {
            say(Line::styled(
                FAINT,
                format!("folder allows {grant} from now on."),
            ))
        })
    })
}

/// What is asked, and by whom.
pub fn introduce(request: &OpenRequest) -> Result<()> {
    say(Line::styled(NAME, words::short_id(&request.id))
        .and("  ")
        .and_styled(STRONG, &request.summary))?;
    let caller = client::words::caller(
        &request.assistant,
        &request.program,
        request.vault.as_deref(),
    );
    let facts = format!(
        "    {} · asked by {caller} · {}",
        effects(request),
        words::time_left(request.expires_at)
    );
    say(Line::styled(FAINT, facts))?;
    request
        .warnings
        .iter()
        .try_for_each(|warning| say(Line::styled(CAUTION, "    warning: ").and(warning)))?;
    if request.effects.contains(&Effect::Memory) {
        say(Line::styled(
            CAUTION,
            "    This changes what the assistant remembers.",
        ))?;
    }
    Ok(())
}

pub fn effects(request: &OpenRequest) -> String {
    request
        .effects
        .iter()
        .map(Effect::to_string)
        .collect::<Vec<_>>()
        .join(", ")
}

fn on_offer(request: &OpenRequest) -> String {
    request
        .decisions
        .iter()
        .map(Decision::to_string)
        .collect::<Vec<_>>()
        .join(", ")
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
    context.show(
        &json!({"id": request.id, "decision": decision, "outcome": outcome, "run": run}),
        |_| {
            request
                .warnings
                .iter()
                .filter(|_| decision != Decision::Deny)
                .for_each(warn);
            say(format!(
                "{}: {}",
                in_words(decision, &request),
                request.summary
            ))
        },
    )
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
