//! `batch`: several changes with one approval and one undo, all or nothing.

use protocol::{ActionEffect, Audience, Error, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use vault::Draft;

use crate::arguments::Arguments;
use crate::catalog::Spec;
use crate::command::{Action, AnyPlanner, ChangeReply, Command, Context, Planner};
use crate::outcome::Outcome;

pub const ACTION: Action = Action::batch::<Batch>("batch", Audience::Models, "all or nothing");

#[derive(Deserialize, JsonSchema)]
struct Batch {
    #[schemars(with = "Vec<Map<String, Value>>")]
    actions: Vec<Inner>,
}

#[derive(Deserialize)]
#[serde(try_from = "Map<String, Value>")]
struct Inner {
    spec: Spec,
    vault: Option<String>,
    planner: Box<dyn AnyPlanner>,
}

#[derive(Serialize)]
struct Results {
    results: Vec<ChangeReply>,
}

impl Planner for Batch {
    type Reply = Results;

    fn plan(&self, draft: &mut Draft, context: &Context) -> Result<Self::Reply> {
        if self.actions.is_empty() {
            return Err(Error::invalid(
                "\"actions\" is empty. Put at least one change in it.",
            ));
        }
        let at = |position: usize| move |error: Error| error.at(format!("actions[{position}]"));
        let numbered = self.actions.iter().enumerate();
        numbered
            .clone()
            .try_for_each(|(position, inner)| inner.check(context).map_err(at(position)))?;
        let mut outcome = Outcome::new(context);
        let results = numbered.map(|(position, inner)| {
            draft.action = inner.spec.name;
            outcome.plan(&*inner.planner, draft).map_err(at(position))
        });
        Ok(Results {
            results: results.collect::<Result<_>>()?,
        })
    }
}

impl Inner {
    /// As it would be checked alone.
    fn check(&self, context: &Context) -> Result<()> {
        if self
            .vault
            .as_ref()
            .is_some_and(|vault| vault != context.vault_name())
        {
            return Err(Error::invalid(
                "a batch changes one vault. Put \"vault\" on the batch, not on its actions.",
            ));
        }
        context.require_action(self.spec.name)?;
        context.scope.check_action(self.spec.effect)
    }
}

impl TryFrom<Map<String, Value>> for Inner {
    type Error = Error;

    fn try_from(fields: Map<String, Value>) -> Result<Self> {
        let arguments = Arguments::new(&super::CATALOG, fields)?;
        let spec = arguments.action.spec;
        let vault = arguments.vault.clone();
        let alone = || {
            Error::invalid(format!(
                "{} can't be in a batch. Send it by itself.",
                spec.name
            ))
        };
        if !arguments.changes_vault()
            || matches!(spec.effect, ActionEffect::Batch | ActionEffect::Undoes)
        {
            return Err(alone());
        }
        if arguments.run.is_some() {
            return Err(Error::invalid(
                "\"run\" belongs on the batch, not on its actions.",
            ));
        }
        let Command::Change(planner) = super::parse(arguments)? else {
            return Err(alone());
        };
        Ok(Self {
            spec,
            vault,
            planner,
        })
    }
}
