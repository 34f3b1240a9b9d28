//! The last step of a simple tool's call: all that the pipeline has to say becomes a few sentences.

use protocol::calls::Spoken;
use protocol::words::count;
use protocol::{Error, ErrorKind, Fact, Hint, Result, VaultPath, to_json};
use serde::Deserialize;
use serde_json::Value;

use super::speech::{all_of, as_sentence};

/// More notes than this are counted, not named.
const NOTES_NAMED: usize = 3;
const WAITING: &str = "Nothing is done yet: the user must allow this first.";

/// What a reply may hold that matters to a listener.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Outcome {
    text: Option<String>,
    warnings: Vec<String>,
    amended: bool,
    /// Only a change has a run.
    run: Option<String>,
    /// Only a preview has this.
    summary: Option<String>,
    /// These two are from `undo`.
    restored: Vec<VaultPath>,
    conflicts: Vec<VaultPath>,
}

pub fn as_spoken(result: Result<Value>) -> Result<Value> {
    let spoken = match result {
        Ok(reply) => {
            let outcome: Outcome = serde_json::from_value(reply).unwrap_or_default();
            Spoken::from(outcome.in_words())
        }
        Err(error) if error.kind == ErrorKind::Pending => waiting(&error),
        Err(error) => return Err(plainly(error)),
    };
    Ok(to_json(&spoken))
}

impl Outcome {
    fn in_words(self) -> String {
        let mut sentences = Vec::new();
        match self.text {
            None if let Some(summary) = self.summary => {
                sentences.push(format!(
                    "Nothing is done yet. The change would be: {summary}."
                ));
            }
            Some(_) if self.amended => {
                sentences.push("The user allowed this with changes of their own.".to_owned());
            }
            // Without this word, a small model may take the sentence for an order, and call again.
            Some(text) if self.run.is_some() => sentences.push(format!("Done. {text}")),
            Some(text) => sentences.push(text),
            None if self.restored.is_empty() => sentences.push("Nothing was undone.".to_owned()),
            None => sentences.push(format!(
                "Undid the last change to {}.",
                named(&self.restored)
            )),
        }
        if !self.conflicts.is_empty() {
            let notes = named(&self.conflicts);
            sentences.push(format!("Later changes to {notes} are in the way."));
        }
        sentences.extend(self.warnings.iter().map(|it| without_extensions(it)));
        sentences.join(" ")
    }
}

fn named(notes: &[VaultPath]) -> String {
    if notes.len() > NOTES_NAMED {
        return count(notes.len(), "note");
    }
    all_of(notes.iter().map(|note| note.stem().to_owned()).collect())
}

fn waiting(error: &Error) -> Spoken {
    let text = match error.given_hint() {
        Some(Hint::RepeatToWaitAndTell { notice }) => format!("{WAITING} {notice}"),
        _ => WAITING.to_owned(),
    };
    Spoken {
        text,
        pending: true,
        note_read: None,
    }
}

/// The full actions' advice on how to mend a call names fields and actions that this model lacks.
fn plainly(error: Error) -> Error {
    // A client acts on this fact.
    if *error.fact() == Fact::NoSuchRun {
        return error;
    }
    let kind = error.kind;
    let is_for_the_user = matches!(
        kind,
        ErrorKind::Disabled
            | ErrorKind::NotInitialized
            | ErrorKind::Denied
            | ErrorKind::Busy
            | ErrorKind::Io
    );
    let message = if is_for_the_user {
        error.message
    } else {
        error.without_hint().message
    };
    kind.because(as_sentence(&without_extensions(&message)))
}

/// Messages put each path in quotes.
fn without_extensions(message: &str) -> String {
    message.replace(".md\"", "\"")
}
