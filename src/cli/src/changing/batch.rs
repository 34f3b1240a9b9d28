//! `batch`.

use std::collections::HashSet;
use std::path::PathBuf;

use client::Request;
use protocol::limits;
use serde_json::{Value, json};

use super::change;
use crate::{Context, Problem, Result, input, lookup, words};

const SHAPE: &str =
    r#"Give a list like [{"action": "append", "path": "a.md", "content": "text"}]."#;

pub async fn run(context: &Context, file: Option<PathBuf>) -> Result<()> {
    let json = match file.filter(|file| file.as_os_str() != "-") {
        Some(file) => input::as_text(&input::file_bytes(&file, limits::REQUEST_BYTES)?)?,
        None => input::json_text(None).await?,
    };
    let batch = parse(&json)?;
    let mut actions: Vec<Request> = serde_json::from_value(batch.fields()["actions"].clone())
        .map_err(|_| Problem::bad_input(format!("the input is not a list of actions. {SHAPE}")))?;
    fill_in_revisions(context, &mut actions).await?;
    let done = format!(
        "Made {}. `jarvis-vault undo` takes all back.",
        words::count(actions.len(), "change")
    );
    change(context, &batch.with("actions", actions), |_, _| done).await
}

/// The list alone, or the whole request as an assistant would send it.
fn parse(json: &str) -> Result<Request> {
    let whole = match serde_json::from_str(json) {
        Ok(actions @ Value::Array(_)) => json!({"action": "batch", "actions": actions}),
        Ok(Value::Object(mut request)) if request.contains_key("actions") => {
            request.entry("action").or_insert("batch".into());
            request.into()
        }
        Ok(_) => {
            return Err(Problem::bad_input(format!(
                "the input is not a list of actions. {SHAPE}"
            )));
        }
        Err(cause) => {
            return Err(Problem::bad_input(format!(
                "the input is not JSON: {cause}. {SHAPE}"
            )));
        }
    };
    Ok(protocol::read_object(&whole.to_string())?.into())
}

async fn fill_in_revisions(context: &Context, actions: &mut [Request]) -> Result<()> {
    let mut with_revision = context.client().await?.actions().await?;
    with_revision.retain(|known| known.fields.iter().any(|field| field == "revision"));
    // Whatever comes to such a path later is the batch's own, and needs none.
    let mut vacated = HashSet::new();
    for action in actions.iter_mut().take(limits::ACTIONS_OR_EDITS) {
        let Some(path) = action.text("path").map(str::to_owned) else {
            continue;
        };
        let takes_one = with_revision
            .iter()
            .any(|known| known.name == action.action());
        if takes_one && action.text("revision").is_none() && !vacated.contains(&path) {
            // What is wrong with a path, the daemon says with its place in the batch.
            action.set(
                "revision",
                lookup::exactly(context, &path)
                    .await
                    .ok()
                    .and_then(lookup::Found::revision),
            );
        }
        if matches!(action.action(), "move" | "delete") {
            vacated.insert(path);
        }
    }
    Ok(())
}
