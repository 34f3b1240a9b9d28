//! `submit`: hands in all that differs in the caller's working copy.

use protocol::calls::{Read, Submit};
use protocol::{ActionEffect, Audience, Result};
use serde_json::{Map, Value};

use crate::command::{Action, Command};
use crate::working_copy::Submission;

/// A copy needs `read`, and each of its changes needs the action that would have made it. So a
/// profile's list of actions need not name this one.
pub const ACTION: Action =
    Action::new::<Submit>(Audience::Programs, ActionEffect::Batch, parse).standing_for::<Read>();

fn parse(fields: Map<String, Value>) -> Result<Command> {
    protocol::from_object::<Submit>(fields)?;
    Ok(Command::Change(Box::new(Submission::default())))
}
