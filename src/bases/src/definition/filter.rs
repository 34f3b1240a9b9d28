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
    /// `place` names the filter in an error, like `views[0].filters`.
    pub fn read(json: &Json, place: &str, formulas: &Formulas) -> Result<Self, String> {
        match json {
            Json::Null | Json::Array(_) => Ok(Self::All(Self::read_list(json, place, formulas)?)),
            Json::Object(groups) => {
                let mut filters = Vec::new();
                for (key, list) in groups {
                    filters.push(Self::read_group(key, list, place, formulas)?);
                }
                Ok(Self::All(filters))
            }
            _ => {
                let source = yaml::text(json, place)?;
                if source.trim().is_empty() {
                    return Ok(Self::All(Vec::new()));
                }
                let formula = formulas
                    .parse(&source, &[])
                    .map_err(|error| format!("{place}, {error}"))?;
                Ok(Self::Formula(formula))
            }
        }
    }

    fn read_list(json: &Json, place: &str, formulas: &Formulas) -> Result<Vec<Self>, String> {
        let mut filters = Vec::new();
        for (position, item) in yaml::items(json, place)?.iter().enumerate() {
            filters.push(Self::read(item, &format!("{place}[{position}]"), formulas)?);
        }
        Ok(filters)
    }

    fn read_group(
        key: &str,
        list: &Json,
        place: &str,
        formulas: &Formulas,
    ) -> Result<Self, String> {
        if !matches!(key, "and" | "or" | "not") {
            let key = quoted(key);
            return Err(format!(
                "{place} has the key {key}, but only and, or and not are keys. A filter is a \
                 formula, such as status == \"done\", in quotes if it holds a colon"
            ));
        }
        let filters = Self::read_list(list, &format!("{place}.{key}"), formulas)?;
        Ok(match key {
            "not" => Self::None(filters),
            // Obsidian saves a group before any filter is added to it. Such a group passes all.
            "or" if !filters.is_empty() => Self::Any(filters),
            _ => Self::All(filters),
        })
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
                // A filter that fails for this file takes nothing away from the others.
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
