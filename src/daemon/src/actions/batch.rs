//! `batch`: several changes with one approval and one undo, all or nothing.

use protocol::calls::Batch;
use protocol::{ActionEffect, Audience, Error, Hint, Result};
use serde_json::{Map, Value};
use vault::Draft;

use crate::arguments::Arguments;
use crate::catalog::Spec;
use crate::command::{Action, AnyPlanner, ChangeReply, Command, Context};
use crate::outcome::Outcome;

pub const ACTION: Action =
    Action::new::<Batch>(Audience::Models, ActionEffect::Batch, parse).described("all or nothing");

/// A batch whose actions are parsed too.
struct ParsedBatch(Vec<InnerCall>);

struct InnerCall {
    spec: Spec,
    vault: Option<String>,
    planner: Box<dyn AnyPlanner>,
}

fn parse(fields: Map<String, Value>) -> Result<Command> {
    let batch: Batch = protocol::from_object(fields)?;
    let mut calls = Vec::new();
    for (position, fields) in batch.actions.into_iter().enumerate() {
        calls.push(InnerCall::parse(fields).map_err(at(position))?);
    }
    Ok(Command::Change(Box::new(ParsedBatch(calls))))
}

/// Says which of the batch's actions an error is about.
fn at(position: usize) -> impl Fn(Error) -> Error {
    move |error| error.at(format!("actions[{position}]"))
}

impl AnyPlanner for ParsedBatch {
    fn reply(&self, draft: &mut Draft, context: &Context) -> Result<ChangeReply> {
        let Self(calls) = self;
        if calls.is_empty() {
            return Err(Error::invalid("\"actions\" is empty.").hint(Hint::FillBatch));
        }
        for (position, call) in calls.iter().enumerate() {
            call.check(context).map_err(at(position))?;
        }
        let mut outcome = Outcome::new(context);
        let mut results = Vec::new();
        for (position, call) in calls.iter().enumerate() {
            draft.action = call.spec.name;
            let reply = outcome.plan(&*call.planner, draft).map_err(at(position))?;
            results.push(reply);
        }
        outcome.recount_broken_links(draft, &mut results);
        let mut reply = ChangeReply::of_batch(results);
        reply.gather_warnings(draft, context);
        Ok(reply)
    }
}

impl InnerCall {
    fn parse(fields: Map<String, Value>) -> Result<Self> {
        let arguments = Arguments::new(&super::CATALOG, fields)?;
        let spec = arguments.action.spec;
        let vault = arguments.vault.clone();
        let must_be_alone = matches!(spec.effect, ActionEffect::Batch | ActionEffect::Undoes);
        if must_be_alone || !arguments.changes_vault() {
            return Err(not_in_a_batch(&spec));
        }
        if arguments.is_preview {
            return Err(Error::invalid(
                "\"preview\" belongs on the batch, not on its actions.",
            ));
        }
        if arguments.run.is_some() {
            return Err(Error::invalid(
                "\"run\" belongs on the batch, not on its actions.",
            ));
        }
        let Command::Change(planner) = super::parse(arguments)? else {
            return Err(not_in_a_batch(&spec));
        };
        Ok(Self {
            spec,
            vault,
            planner,
        })
    }

    /// Checks the call as the pipeline would if it came alone.
    fn check(&self, context: &Context) -> Result<()> {
        if let Some(vault) = &self.vault
            && vault != context.vault_name()
        {
            return Err(Error::invalid("a batch changes one vault.").hint(Hint::PutVaultOnBatch));
        }
        context.require_action(self.spec.name)?;
        context.scope.check_action(self.spec.effect)
    }
}

fn not_in_a_batch(spec: &Spec) -> Error {
    Error::invalid(format!("{} can't be in a batch.", spec.name)).hint(Hint::SendByItself)
}
