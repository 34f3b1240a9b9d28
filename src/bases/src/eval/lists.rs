//! The methods of lists.

use std::collections::HashSet;

use super::arguments::Arguments;
use super::equality::{all, any, exact_identity, is_within_tag};
use super::evaluator::{Evaluator, Scope};
use super::statistics::Statistic;
use crate::failure::Outcome;
use crate::syntax::{Expr, Method};
use crate::value::{List, SortKey, Value};

impl Evaluator<'_> {
    /// `filter`, `map` and `reduce`, whose first argument is evaluated for each element.
    pub(super) fn iterate(
        &self,
        list: &List,
        method: Method,
        exprs: &[Expr],
        scope: &Scope<'_>,
    ) -> Outcome<Value> {
        let [each, start @ ..] = exprs else {
            return Ok(Value::Null);
        };
        let mut elements = list.iter().enumerate();
        if method == Method::Reduce {
            let mut so_far = match start {
                [start] => self.evaluate(start, scope)?,
                _ => elements
                    .next()
                    .map(|(_, first)| first.clone())
                    .unwrap_or_default(),
            };
            for element in elements {
                let inner = Scope {
                    element: Some(element),
                    accumulator: Some(&so_far),
                    ..*scope
                };
                so_far = self.evaluate(each, &inner)?;
            }
            return Ok(so_far);
        }
        let mut results = Vec::new();
        for (index, value) in elements {
            let inner = Scope {
                element: Some((index, value)),
                ..*scope
            };
            let result = self.evaluate(each, &inner)?;
            if method == Method::Map {
                results.push(result);
            } else if result.is_truthy() {
                results.push(value.clone());
            }
        }
        self.list(results)
    }

    pub(super) fn list_method(
        &self,
        list: &List,
        method: Method,
        arguments: &Arguments,
    ) -> Outcome<Value> {
        let whole = Value::List(list.clone());
        match method {
            Method::Contains | Method::ContainsAll | Method::ContainsAny => {
                self.contains(list, method, arguments)
            }
            Method::Flat => {
                self.budget.bytes(whole.weight())?;
                let mut leaves = Vec::new();
                flatten(&whole, &mut leaves);
                self.list(leaves)
            }
            Method::Join => {
                let separator = if arguments.values.is_empty() {
                    ",".into()
                } else {
                    arguments.text(0)?
                };
                self.budget
                    .bytes(whole.weight() + separator.len() * list.len())?;
                let written = |item: &Value| match item {
                    Value::Null => String::new(),
                    _ => item.to_string(),
                };
                let items: Vec<String> = list.iter().map(written).collect();
                self.text(items.join(&separator))
            }
            Method::Reverse => self.list(list.iter().rev().cloned().collect()),
            Method::Slice => {
                let range = arguments.slice_of(list.len())?;
                self.list(list.get(range).unwrap_or_default().to_vec())
            }
            Method::Sort => {
                self.budget.bytes(4 * whole.weight())?;
                let mut keyed: Vec<_> = list.iter().map(|item| (SortKey::of(item), item)).collect();
                keyed.sort_by(|(one, _), (other, _)| one.compare(other, false));
                self.list(keyed.into_iter().map(|(_, item)| item.clone()).collect())
            }
            Method::Unique => {
                self.budget.bytes(2 * whole.weight())?;
                let mut seen = HashSet::new();
                let unique = list.iter().filter(|item| seen.insert(exact_identity(item)));
                self.list(unique.cloned().collect())
            }
            _ => match Statistic::of_method(method) {
                Some(statistic) => {
                    self.budget.steps(list.len())?;
                    Ok(statistic.of(list))
                }
                None => arguments.not_a_method_of(&whole),
            },
        }
    }

    /// To `containsAll` and `containsAny`, a list that is no element stands for its own elements.
    pub(super) fn contains(
        &self,
        items: &[Value],
        method: Method,
        arguments: &Arguments,
    ) -> Outcome<Value> {
        let has = |wanted: &Value| {
            self.budget.steps(1)?;
            any(items, |item| match (item, wanted.as_str()) {
                (Value::Tag(tag), Some(name)) => {
                    self.budget.bytes(item.weight() + name.len())?;
                    Ok(is_within_tag(tag, name))
                }
                _ => self.equals(item, wanted),
            })
        };
        let is_list = |wanted: &Value| matches!(wanted, Value::List(_));
        let found = match method {
            Method::ContainsAll => all(&arguments.values, |one| {
                Ok(has(one)? || is_list(one) && all(one.elements(), has)?)
            }),
            Method::ContainsAny => any(&arguments.values, |one| {
                Ok(has(one)? || is_list(one) && any(one.elements(), has)?)
            }),
            _ => has(arguments.get(0)),
        };
        found.map(Value::Boolean)
    }
}

fn flatten(value: &Value, leaves: &mut Vec<Value>) {
    match value {
        Value::List(list) => {
            for item in list.iter() {
                flatten(item, leaves);
            }
        }
        _ => leaves.push(value.clone()),
    }
}
