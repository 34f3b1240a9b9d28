//! The simple tools. Each is an action of the same name, and a model reads only its sentence.

use protocol::calls::{Call, Undo};
use protocol::{ActionEffect, ActionEntry, Audience};
use serde::Deserialize;

/// The one action that is both a simple tool and a part of the full tool.
const UNDO: &str = Undo::NAME;

#[derive(Deserialize)]
struct Spoken {
    text: String,
}

pub fn is_tool(name: &str, known: &[ActionEntry]) -> bool {
    name == UNDO || find(name, known).is_some_and(is_simple)
}

pub fn is_simple(action: &ActionEntry) -> bool {
    action.audience == Audience::Simple
}

pub fn only_reads(name: &str, known: &[ActionEntry]) -> bool {
    find(name, known).is_some_and(|action| action.effect == ActionEffect::Reads)
}

/// A reply without a sentence, which `undo` gives under the full tool, is passed on whole.
pub fn text_of(reply: String) -> String {
    match serde_json::from_str::<Spoken>(&reply) {
        Ok(spoken) => spoken.text,
        Err(_) => reply,
    }
}

fn find<'a>(name: &str, known: &'a [ActionEntry]) -> Option<&'a ActionEntry> {
    known.iter().find(|action| action.name == name)
}
