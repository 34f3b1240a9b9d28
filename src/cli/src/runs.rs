//! Finding runs. Without `--vault` that is in all vaults, so that `undo` takes back what was really
//! done last.

use std::cmp::Reverse;

use client::Request;
use protocol::{ErrorKind, MAIN_VAULT, RunEntry, Runs, Vaults};

use super::{Context, Problem, Result, words};

/// Newest first.
pub async fn list(context: &Context, most: Option<usize>) -> Result<Runs> {
    let mut runs = Vec::new();
    let mut has_more = false;
    for listing in listings(context).await? {
        let found: Runs = context.list(listing, "runs", most).await?;
        has_more |= found.next_offset.is_some();
        runs.extend(found.runs);
    }
    runs.sort_by_key(|run| Reverse(run.order));
    let next_offset = most.filter(|most| has_more || runs.len() > *most);
    runs.truncate(most.unwrap_or(usize::MAX));
    Ok(Runs { runs, next_offset })
}

/// The run that was named, or else the newest that `fits`.
pub async fn choose(
    context: &Context,
    typed: Option<String>,
    fits: fn(&RunEntry) -> bool,
    verb: &str,
) -> Result<RunEntry> {
    if let Some(typed) = typed {
        return named(context, &typed).await;
    }
    let mut found = Vec::new();
    for listing in listings(context).await? {
        found.extend(first(context, listing, fits).await?);
    }
    let newest = found.into_iter().max_by_key(|run| run.order);
    newest.ok_or_else(|| Problem::new(ErrorKind::NotFound, format!("there is nothing to {verb}.")))
}

/// The one run whose id starts with what was typed.
async fn named(context: &Context, typed: &str) -> Result<RunEntry> {
    let mut found = Vec::new();
    for listing in listings(context).await? {
        let fitting: Runs = context
            .list(
                listing.with("idPrefix", typed.to_ascii_lowercase()),
                "runs",
                None,
            )
            .await?;
        found.extend(fitting.runs);
    }
    let id = words::complete_id(
        typed,
        found.iter().map(|run| run.run.as_str()),
        "run",
        "runs",
    )?;
    found
        .into_iter()
        .find(|run| run.run == id)
        .ok_or_else(|| words::unknown_id(typed, "run", "runs"))
}

pub fn about(action: &str, run: &RunEntry) -> Request {
    Request::new(action)
        .with("run", &run.run)
        .with("vault", &run.vault)
}

async fn first(
    context: &Context,
    mut listing: Request,
    fits: impl Fn(&RunEntry) -> bool,
) -> Result<Option<RunEntry>> {
    loop {
        let page: Runs = context.command(&listing).await?;
        let found = page.runs.into_iter().find(&fits);
        if found.is_some() || page.next_offset.is_none() {
            return Ok(found);
        }
        listing.set("offset", page.next_offset);
    }
}

/// One call for each vault. Another vault that is unplugged doesn't hold up `main`.
async fn listings(context: &Context) -> Result<Vec<Request>> {
    if context.vault.is_some() {
        return Ok(vec![Request::new("runs")]);
    }
    let all: Vaults = context.probe(&Request::new("vaults")).await?;
    let others = all
        .vaults
        .into_iter()
        .filter(|vault| vault.accessible && vault.name != MAIN_VAULT);
    Ok([None]
        .into_iter()
        .chain(others.map(|vault| Some(vault.name)))
        .map(|name| Request::new("runs").with("vault", name))
        .collect())
}
