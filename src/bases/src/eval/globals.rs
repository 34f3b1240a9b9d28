//! The functions that belong to no type.

use std::cmp::Ordering;

use super::arguments::Arguments;
use super::evaluator::{Evaluator, Scope};
use crate::failure::{Outcome, fail, quoted};
use crate::syntax::{Expr, Function};
use crate::value::{Date, Duration, Link, Value, number};

impl Evaluator<'_> {
    pub(super) fn call_function(
        &self,
        function: Function,
        arguments: &[Expr],
        scope: &Scope<'_>,
    ) -> Outcome<Value> {
        if let (Function::If, [condition, branches @ ..]) = (function, arguments) {
            let branch = branches.get(usize::from(!self.evaluate(condition, scope)?.is_truthy()));
            return branch.map_or(Ok(Value::Null), |branch| self.evaluate(branch, scope));
        }
        self.global(
            function,
            &self.arguments(function.into(), arguments, scope)?,
            scope,
        )
    }

    /// Charges for reading each text among them.
    pub(super) fn arguments(
        &self,
        function: &'static str,
        exprs: &[Expr],
        scope: &Scope<'_>,
    ) -> Outcome<Arguments> {
        let values = self.evaluate_all(exprs, scope)?;
        self.budget
            .bytes(values.iter().filter_map(Value::as_str).map(str::len).sum())?;
        Ok(Arguments { function, values })
    }

    fn global(
        &self,
        function: Function,
        arguments: &Arguments,
        scope: &Scope<'_>,
    ) -> Outcome<Value> {
        match (function, arguments.get(0)) {
            (Function::Date, same @ Value::Date(_))
            | (Function::Duration, same @ Value::Duration(_))
            | (Function::List, same @ Value::List(_))
            | (Function::If, same) => Ok(same.clone()),
            (Function::Date, _) => {
                let text = arguments.text(0)?;
                let date = Date::parse_loosely(&text, &self.zone).map(Value::Date);
                date.map_or_else(
                    || {
                        fail(format!(
                            "{} is no date. Write YYYY-MM-DD HH:mm:ss",
                            quoted(&text)
                        ))
                    },
                    Ok,
                )
            }
            (Function::Duration, _) => duration(&arguments.text(0)?).map(Value::Duration),
            (Function::EscapeHtml, _) => {
                let entities = [
                    ("&", "&amp;"),
                    ("<", "&lt;"),
                    (">", "&gt;"),
                    ("\"", "&quot;"),
                    ("'", "&#39;"),
                ];
                let text = arguments.text(0)?.into_owned();
                self.budget.bytes(text.len() * "&quot;".len())?;
                self.text(
                    entities
                        .into_iter()
                        .fold(text, |text, (plain, entity)| text.replace(plain, entity)),
                )
            }
            (Function::File, target) => self.file(self.target_of(target, arguments, scope)?),
            (Function::Html, _) => Ok(Value::Html(arguments.text(0)?.into())),
            (Function::Icon, _) => Ok(Value::Icon(arguments.text(0)?.into())),
            (Function::Image, _) => Ok(Value::Image(
                Link::from_text(&arguments.text(0)?, None).address.into(),
            )),
            (Function::Link, target) => {
                self.link_with_display(target, arguments.get(1), arguments, scope)
            }
            (Function::List, element) => self.list(vec![element.clone()]),
            (Function::Max, _) => self.extreme(arguments, Ordering::Greater),
            (Function::Min, _) => self.extreme(arguments, Ordering::Less),
            (Function::Now, _) => Ok(Value::Date(self.now)),
            (Function::Number, value) => to_number(value, arguments).map(Value::Number),
            (Function::Random, _) => Ok(Value::Number(self.random.borrow_mut().f64())),
            (Function::Today, _) => {
                super::dates::in_range(self.now.without_time(&self.zone)).map(Value::Date)
            }
        }
    }

    /// A missing property is passed over.
    fn extreme(&self, arguments: &Arguments, wanted: Ordering) -> Outcome<Value> {
        arguments
            .spread()
            .try_fold(Value::Null, |best, value| match value {
                Value::Null => self.budget.steps(1).map(|()| best),
                Value::Number(_) | Value::Date(_) | Value::Duration(_) => {
                    let is_better =
                        matches!(best, Value::Null) || self.order(value, &best)? == Some(wanted);
                    Ok(if is_better { value.clone() } else { best })
                }
                _ => arguments.wrong(value, "numbers"),
            })
    }
}

pub fn duration(text: &str) -> Outcome<Duration> {
    let unknown = || {
        fail(format!(
            "{} is no duration. Write one like \"3d\" or \"2 weeks\"",
            quoted(text)
        ))
    };
    Duration::parse(text).map_or_else(unknown, Ok)
}

fn to_number(value: &Value, arguments: &Arguments) -> Outcome<f64> {
    match value {
        Value::Number(number) => Ok(*number),
        Value::Boolean(truth) => Ok(f64::from(*truth)),
        Value::Date(date) => Ok(date.milliseconds as f64),
        Value::Duration(duration) => Ok(duration.milliseconds()),
        _ => {
            let text = arguments.as_text(value)?;
            number::parse(&text).map_or_else(|| fail(format!("{} is no number", quoted(&text))), Ok)
        }
    }
}
