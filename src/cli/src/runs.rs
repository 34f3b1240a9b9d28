//! Finding runs. Without `--vault` they are looked for in all vaults, so that `undo` takes back
//! what was really done last.

use std::cmp::Reverse;

use protocol::calls::{Call, Envelope, ListRuns, ListVaults};
use protocol::{ErrorKind, MAIN_VAULT, RunEntry, Runs};

use super::{Context, Problem, Result, words};

/// Newest first.
pub async fn list(context: &Context, most: Option<usize>) -> Result<Runs> {
    let mut runs = Vec::new();
    let mut has_more = false;
    for listing in listings(context).await? {
        let found = context.list(listing, most).await?;
        has_more |= found.next_offset.is_some();
        runs.extend(found.runs);
    }
    runs.sort_by_key(|run| Reverse(run.order));
    let mut next_offset = None;
    if let Some(most) = most
        && (has_more || runs.len() > most)
    {
        runs.truncate(most);
        next_offset = Some(most);
    }
    Ok(Runs { runs, next_offset })
}

/// The run that was named, or else the newest run that `fits`.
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

/// The only run whose id starts with what was typed.
async fn named(context: &Context, typed: &str) -> Result<RunEntry> {
    let mut found = Vec::new();
    for mut listing in listings(context).await? {
        listing.call.id_prefix = Some(typed.to_ascii_lowercase());
        found.extend(context.list(listing, None).await?.runs);
    }
    let ids = found.iter().map(|run| run.run.as_str());
    let id = words::complete_id(typed, ids, "run", "runs")?;
    let run = found.into_iter().find(|run| run.run == id);
    run.ok_or_else(|| words::unknown_id(typed, "run", "runs"))
}

async fn first(
    context: &Context,
    mut listing: Envelope<ListRuns>,
    fits: impl Fn(&RunEntry) -> bool,
) -> Result<Option<RunEntry>> {
    loop {
        let page = context.send(listing.clone()).await?;
        if let Some(run) = page.runs.into_iter().find(&fits) {
            return Ok(Some(run));
        }
        let Some(next_offset) = page.next_offset else {
            return Ok(None);
        };
        listing.call.offset = Some(next_offset as u64);
    }
}

/// One call for each vault. Another vault that is unplugged doesn't hold up `main`.
async fn listings(context: &Context) -> Result<Vec<Envelope<ListRuns>>> {
    let mut listings = vec![ListRuns::default().in_vault(context.vault.clone())];
    if context.vault.is_none() {
        for vault in context.probe(ListVaults {}).await?.vaults {
            if vault.accessible && vault.name != MAIN_VAULT {
                listings.push(ListRuns::default().in_vault(vault.name));
            }
        }
    }
    Ok(listings)
}
