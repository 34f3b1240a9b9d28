//! `batch`. The user writes the calls, so they stay JSON and the daemon says what is wrong with
//! them.

use std::collections::HashSet;
use std::path::PathBuf;

use protocol::calls::{Batch, Call, Delete, Move};
use protocol::{limits, to_json};
use serde_json::{Map, Value, json};

use crate::lookup::{self, Occupant};
use crate::output::say;
use crate::{Context, Problem, Result, input, words};

type Object = Map<String, Value>;

const SHAPE: &str =
    r#"Give a list like [{"action": "append", "path": "a.md", "content": "text"}]."#;
/// After one of these actions, nothing is at its path.
const VACATING: [&str; 2] = [Move::NAME, Delete::NAME];

pub async fn run(context: &Context, file: Option<PathBuf>) -> Result<()> {
    let json = match file {
        Some(file) if file.as_os_str() != "-" => {
            input::as_text(&input::file_bytes(&file, limits::REQUEST_BYTES)?)?
        }
        _ => input::json_text(None).await?,
    };
    let mut batch = parse(&json)?;
    let listed = batch.shift_remove("actions").unwrap_or_default();
    let mut actions: Vec<Object> = serde_json::from_value(listed).map_err(|_| not_a_list())?;
    fill_in_revisions(context, &mut actions).await?;
    batch.insert("actions".to_owned(), to_json(&actions));

    if context.is_preview {
        batch.insert("preview".to_owned(), true.into());
    }
    if batch.get("preview") == Some(&true.into()) {
        return super::preview::show(context, &context.send_object(batch).await?);
    }
    let reply: <Batch as Call>::Reply = context.send_object(batch).await?;
    let changes = words::count(actions.len(), "change");
    context.show(&reply, |_| {
        say(format!(
            "Made {changes}. `jarvis-vault undo` takes all back."
        ))
    })
}

/// Takes the list alone, or the whole call as an assistant would send it.
fn parse(json: &str) -> Result<Object> {
    let whole = match serde_json::from_str(json) {
        Ok(actions @ Value::Array(_)) => json!({"action": Batch::NAME, "actions": actions}),
        Ok(Value::Object(mut call)) if call.contains_key("actions") => {
            call.entry("action").or_insert(Batch::NAME.into());
            call.into()
        }
        Ok(_) => return Err(not_a_list()),
        Err(cause) => {
            return Err(Problem::bad_input(format!(
                "the input is not JSON: {cause}. {SHAPE}"
            )));
        }
    };
    Ok(protocol::read_object(&whole.to_string())?)
}

fn not_a_list() -> Problem {
    Problem::bad_input(format!("the input is not a list of actions. {SHAPE}"))
}

async fn fill_in_revisions(context: &Context, actions: &mut [Object]) -> Result<()> {
    let mut with_revision = context.client().await?.actions().await?;
    with_revision.retain(|known| known.fields.iter().any(|field| field == "revision"));
    // Whatever comes to such a path later is the batch's own file, and needs no revision.
    let mut vacated = HashSet::new();
    for action in actions.iter_mut().take(limits::ACTIONS_OR_EDITS) {
        let Some(path) = text(action, "path") else {
            continue;
        };
        let name = text(action, "action").unwrap_or_default();
        let takes_revision = with_revision.iter().any(|known| known.name == name);
        if takes_revision && text(action, "revision").is_none() && !vacated.contains(&path) {
            // If the path is wrong, the daemon says so with its place in the batch.
            match lookup::exactly(context, &path).await {
                Ok(Occupant::File(revision)) => {
                    action.insert("revision".to_owned(), json!(revision))
                }
                _ => action.shift_remove("revision"),
            };
        }
        if VACATING.contains(&name.as_str()) {
            vacated.insert(path);
        }
    }
    Ok(())
}

/// An empty text counts as absent, as it does for the daemon.
fn text(action: &Object, field: &str) -> Option<String> {
    match action.get(field) {
        Some(Value::String(text)) if !text.is_empty() => Some(text.clone()),
        _ => None,
    }
}
