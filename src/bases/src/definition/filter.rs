//! `filters`: a formula, or `and`, `or` and `not` over lists of filters.

use serde_json::Value as Json;

use super::formulas::Formulas;
use super::yaml;
use crate::eval::{Evaluator, Scope, all, any};
use crate::failure::{Failure, Outcome, quoted};
use crate::syntax::Formula;

#[derive(Debug)]
pub enum Filter {
    Formula(Formula),
    All(Vec<Filter>),
    Any(Vec<Filter>),
    None(Vec<Filter>),
}

impl Filter {
    pub fn read(json: &Json, place: &str, formulas: &Formulas) -> Result<Self, String> {
        let list = |json: &Json, place: &str| {
            let item =
                |(position, item)| Self::read(item, &format!("{place}[{position}]"), formulas);
            yaml::items(json, place)?
                .iter()
                .enumerate()
                .map(item)
                .collect::<Result<Vec<_>, _>>()
        };
        let group = |(key, json): (&String, &Json)| {
            let filters = || list(json, &format!("{place}.{key}"));
            match key.as_str() {
                "and" => filters().map(Self::All),
                // Obsidian saves a group before any filter is added to it.
                "or" => filters().map(|filters| {
                    if filters.is_empty() {
                        Self::All(filters)
                    } else {
                        Self::Any(filters)
                    }
                }),
                "not" => filters().map(Self::None),
                _ => Err(format!(
                    "{place} has the key {}, but only and, or and not are keys. A filter is a formula, such as \
                     status == \"done\", in quotes if it holds a colon",
                    quoted(key)
                )),
            }
        };
        match json {
            Json::Null | Json::Array(_) => list(json, place).map(Self::All),
            Json::Object(groups) => groups
                .iter()
                .map(group)
                .collect::<Result<_, _>>()
                .map(Self::All),
            _ => match yaml::text(json, place)? {
                source if source.trim().is_empty() => Ok(Self::All(Vec::new())),
                source => formulas
                    .parse(&source, &[])
                    .map(Self::Formula)
                    .map_err(|error| format!("{place}, {error}")),
            },
        }
    }

    pub fn formulas(&self) -> Vec<&Formula> {
        match self {
            Self::Formula(formula) => vec![formula],
            Self::All(filters) | Self::Any(filters) | Self::None(filters) => {
                filters.iter().flat_map(Self::formulas).collect()
            }
        }
    }

    pub fn uses_this(&self) -> bool {
        self.formulas().iter().any(|formula| formula.uses_this)
    }

    pub fn passes(&self, evaluator: &Evaluator<'_>, scope: &Scope<'_>) -> Outcome<bool> {
        evaluator.budget.steps(1)?;
        let passes = |filter: &Self| filter.passes(evaluator, scope);
        match self {
            Self::Formula(formula) => Ok(evaluator.evaluate(&formula.expr, scope)?.is_truthy()),
            Self::All(filters) => all(filters, passes),
            Self::None(filters) => any(filters, passes).map(|one_passes| !one_passes),
            Self::Any(filters) => {
                // One that fails for this file takes nothing away from the others.
                let mut failure = None;
                for filter in filters {
                    match passes(filter) {
                        Ok(false) => {}
                        Err(error @ Failure::Error(_)) => failure = failure.or(Some(error)),
                        decided => return decided,
                    }
                }
                failure.map_or(Ok(false), Err)
            }
        }
    }
}
