//! The functions that belong to no type.

use std::cmp::Ordering;

use super::arguments::Arguments;
use super::evaluator::{Evaluator, Scope};
use crate::failure::{Outcome, or_fail, quoted};
use crate::syntax::{Expr, Function};
use crate::value::{Date, Duration, Link, Value, number};

impl Evaluator<'_> {
    pub(super) fn call_function(
        &self,
        function: Function,
        arguments: &[Expr],
        scope: &Scope<'_>,
    ) -> Outcome<Value> {
        // Only the branch that is taken is evaluated.
        if function == Function::If
            && let [condition, branches @ ..] = arguments
        {
            let holds = self.evaluate(condition, scope)?.is_truthy();
            let branch = if holds {
                branches.first()
            } else {
                branches.get(1)
            };
            return match branch {
                Some(branch) => self.evaluate(branch, scope),
                None => Ok(Value::Null),
            };
        }
        let arguments = self.arguments(function.into(), arguments, scope)?;
        self.global(function, &arguments, scope)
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
                or_fail(date, || {
                    format!("{} is no date. Write YYYY-MM-DD HH:mm:ss", quoted(&text))
                })
            }
            (Function::Duration, _) => duration(&arguments.text(0)?).map(Value::Duration),
            (Function::EscapeHtml, _) => {
                let text = arguments.text(0)?;
                self.budget.bytes(text.len() * "&quot;".len())?;
                self.text(escape_html(&text))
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
        let mut best = Value::Null;
        for value in arguments.spread() {
            match value {
                Value::Null => self.budget.steps(1)?,
                Value::Number(_) | Value::Date(_) | Value::Duration(_) => {
                    let is_first = matches!(best, Value::Null);
                    if is_first || self.order(value, &best)? == Some(wanted) {
                        best = value.clone();
                    }
                }
                _ => return arguments.wrong(value, "numbers"),
            }
        }
        Ok(best)
    }
}

fn escape_html(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
        .replace('\'', "&#39;")
}

pub fn duration(text: &str) -> Outcome<Duration> {
    or_fail(Duration::parse(text), || {
        let text = quoted(text);
        format!("{text} is no duration. Write one like \"3d\" or \"2 weeks\"")
    })
}

fn to_number(value: &Value, arguments: &Arguments) -> Outcome<f64> {
    match value {
        Value::Number(number) => Ok(*number),
        Value::Boolean(truth) => Ok(f64::from(*truth)),
        Value::Date(date) => Ok(date.milliseconds as f64),
        Value::Duration(duration) => Ok(duration.milliseconds()),
        _ => {
            let text = arguments.as_text(value)?;
            or_fail(number::parse(&text), || {
                format!("{} is no number", quoted(&text))
            })
        }
    }
}
