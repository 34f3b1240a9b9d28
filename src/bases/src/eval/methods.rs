//! Which type's method a call means, and the methods of any value, of numbers, objects and regexes.

use super::arguments::Arguments;
use super::evaluator::{Evaluator, Scope};
use crate::failure::{Outcome, fail};
use crate::syntax::{Expr, Method};
use crate::value::{Value, number};

impl Evaluator<'_> {
    pub(super) fn call_method(
        &self,
        on: &Value,
        method: Method,
        exprs: &[Expr],
        scope: &Scope<'_>,
    ) -> Outcome<Value> {
        match (on, method) {
            (Value::List(list), Method::Filter | Method::Map | Method::Reduce) => {
                self.iterate(list, method, exprs, scope)
            }
            (_, Method::IsEmpty) => Ok(Value::Boolean(on.is_empty())),
            (_, Method::IsTruthy) => Ok(Value::Boolean(on.is_truthy())),
            (_, Method::ToString) => self.text(self.written(on)?),
            // A property that a note lacks fails no formula.
            (Value::Null, _) if method != Method::IsType => Ok(Value::Null),
            _ => {
                let arguments = self.arguments(method.into(), exprs, scope)?;
                self.apply(on, method, &arguments, scope)
            }
        }
    }

    fn apply(
        &self,
        on: &Value,
        method: Method,
        arguments: &Arguments,
        scope: &Scope<'_>,
    ) -> Outcome<Value> {
        match (on, method, arguments.get(0)) {
            (_, Method::IsType, _) => {
                let name = arguments.text(0)?.to_ascii_lowercase();
                let is_derived_string = name == "string" && on.as_str().is_some();
                let fits = name == on.type_name() || name == "any" || is_derived_string;
                Ok(Value::Boolean(fits))
            }
            (Value::Number(number), ..) => self.number_method(*number, method, arguments),
            (Value::Date(date), ..) => self.date_method(*date, method, arguments),
            (Value::List(list), ..) => self.list_method(list, method, arguments),
            (Value::File(file, _), ..) => self.file_method(on, *file, method, arguments, scope),
            (Value::Link(_) | Value::Text(_), Method::AsFile | Method::LinksTo, _) => {
                self.link_method(on, method, arguments, scope)
            }
            // A property that is a list of links in most notes is one link in some.
            (
                Value::Link(_),
                Method::Contains | Method::ContainsAll | Method::ContainsAny,
                Value::Link(_) | Value::File(..),
            ) => self.contains(on.elements(), method, arguments),
            (Value::Object(object), Method::Keys, _) => {
                let keys = object.iter().map(|(key, _)| Value::Text(key.clone()));
                self.list(keys.collect())
            }
            (Value::Object(object), Method::Values, _) => {
                self.list(object.iter().map(|(_, value)| value.clone()).collect())
            }
            (Value::Regex(pattern), Method::Matches, _) => {
                let text = arguments.text(0)?;
                let found = pattern.find(&text, 0, &self.budget)?;
                Ok(Value::Boolean(found.is_some()))
            }
            _ => match on.as_str() {
                Some(text) => self.string_method(text, method, arguments),
                None => arguments.not_a_method_of(on),
            },
        }
    }

    fn number_method(&self, on: f64, method: Method, arguments: &Arguments) -> Outcome<Value> {
        const STEPS_TO_FIX: usize = 40;
        Ok(Value::Number(match method {
            Method::Abs => on.abs(),
            Method::Ceil => on.ceil(),
            Method::Floor => on.floor(),
            Method::Round => {
                let scale = 10_f64.powf(arguments.number_or(0, 0.0)?.trunc());
                let rounded = number::round(on * scale) / scale;
                if rounded.is_finite() { rounded } else { on }
            }
            Method::ToFixed => {
                self.budget.steps(STEPS_TO_FIX)?;
                return match arguments.number_or(0, 0.0)?.trunc() {
                    digits @ 0.0..=100.0 => self.text(number::to_fixed(on, digits as usize)),
                    _ => fail("toFixed() takes 0 to 100 digits"),
                };
            }
            _ => return arguments.not_a_method_of(&Value::Number(on)),
        }))
    }
}
