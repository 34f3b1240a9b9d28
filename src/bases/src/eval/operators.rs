//! The operators between two values.

use std::cmp::Ordering;

use super::dates::{STEPS_PER_DATE, in_range};
use super::evaluator::{Evaluator, Scope};
use super::globals::duration;
use crate::failure::{Outcome, fail};
use crate::syntax::{Expr, Operator};
use crate::value::{Date, Duration, Value};

impl Evaluator<'_> {
    pub(super) fn operate(
        &self,
        left: &Value,
        operator: Operator,
        right: &Expr,
        scope: &Scope<'_>,
    ) -> Outcome<Value> {
        match operator {
            Operator::And => Ok(Value::Boolean(
                left.is_truthy() && self.evaluate(right, scope)?.is_truthy(),
            )),
            Operator::Or => Ok(Value::Boolean(
                left.is_truthy() || self.evaluate(right, scope)?.is_truthy(),
            )),
            _ => self.combine(left, operator, &self.evaluate(right, scope)?),
        }
    }

    fn combine(&self, left: &Value, operator: Operator, right: &Value) -> Outcome<Value> {
        let holds = |test: fn(Ordering) -> bool| {
            Ok(Value::Boolean(self.order(left, right)?.is_some_and(test)))
        };
        match (operator, left, right) {
            (Operator::Equal, ..) => self.equals(left, right).map(Value::Boolean),
            (Operator::Unequal, ..) => self.equals(left, right).map(|equal| Value::Boolean(!equal)),
            (Operator::Less, ..) => holds(Ordering::is_lt),
            (Operator::AtMost, ..) => holds(Ordering::is_le),
            (Operator::Greater, ..) => holds(Ordering::is_gt),
            (Operator::AtLeast, ..) => holds(Ordering::is_ge),
            (Operator::Add, Value::Number(a), Value::Number(b)) => Ok(Value::Number(a + b)),
            (Operator::Subtract, Value::Number(a), Value::Number(b)) => Ok(Value::Number(a - b)),
            (Operator::Multiply, Value::Number(a), Value::Number(b)) => Ok(Value::Number(a * b)),
            (Operator::Divide, Value::Number(a), Value::Number(b)) => Ok(Value::Number(a / b)),
            (Operator::Remainder, Value::Number(a), Value::Number(b)) => Ok(Value::Number(a % b)),
            _ => {
                let length = |value: &Value| value.as_str().map_or(0, str::len);
                self.budget.bytes(length(left) + length(right))?;
                self.combine_other_types(left, operator, right)
            }
        }
    }

    fn combine_other_types(
        &self,
        left: &Value,
        operator: Operator,
        right: &Value,
    ) -> Outcome<Value> {
        use Operator::{Add, Divide, Multiply, Subtract};
        let sign = if operator == Subtract { -1.0 } else { 1.0 };
        let shift = |date: &Date, by: Duration| {
            self.budget.steps(STEPS_PER_DATE)?;
            in_range(date.plus(by.times(sign), &self.zone)).map(Value::Date)
        };
        match (left, operator, right) {
            (Value::Date(a), Subtract, _) if let Some(b) = self.as_date(right) => {
                Ok(Value::Duration(a.since(b)))
            }
            (Value::Date(date), Add | Subtract, Value::Duration(by))
            | (Value::Duration(by), Add, Value::Date(date)) => shift(date, *by),
            (Value::Date(date), Subtract, Value::Text(by)) => shift(date, duration(by)?),
            (Value::Date(date), Add, Value::Text(by)) if let Some(by) = Duration::parse(by) => {
                shift(date, by)
            }
            (Value::Duration(a), Add | Subtract, Value::Duration(b)) => {
                Ok(Value::Duration(a.plus(b.times(sign))))
            }
            (Value::Duration(a), Add | Subtract, Value::Text(b))
                if let Some(b) = Duration::parse(b) =>
            {
                Ok(Value::Duration(a.plus(b.times(sign))))
            }
            (Value::Duration(a), Multiply, Value::Number(factor)) => {
                Ok(Value::Duration(a.times(*factor)))
            }
            (Value::Duration(a), Divide, Value::Number(parts)) => {
                Ok(Value::Duration(a.times(parts.recip())))
            }
            (Value::Duration(a), Divide, Value::Duration(b)) => {
                Ok(Value::Number(a.milliseconds() / b.milliseconds()))
            }
            (Value::List(a), Add, Value::List(b)) => {
                self.list(a.iter().chain(b.iter()).cloned().collect())
            }
            // `due + "1w"` in a note without a `due` is a missing date, and no text.
            (Value::Null, Add, Value::Text(by)) if Duration::parse(by).is_some() => Ok(Value::Null),
            (_, Add, _) if left.as_str().or(right.as_str()).is_some() => {
                self.text(self.written(left)? + &self.written(right)?)
            }
            (Value::Null, ..) | (.., Value::Null) => Ok(Value::Null),
            _ => {
                let symbol: &str = operator.into();
                fail(format!(
                    "there is no {symbol} between the types {} and {}",
                    left.type_name(),
                    right.type_name()
                ))
            }
        }
    }
}
