//! A call's arguments, each as the type that the function needs.

use std::borrow::Cow;

use crate::failure::{Failure, Outcome, fail};
use crate::value::Value;

pub struct Arguments {
    pub function: &'static str,
    pub values: Vec<Value>,
}

impl Arguments {
    pub fn get(&self, position: usize) -> &Value {
        self.values.get(position).unwrap_or(&Value::Null)
    }

    /// Each argument, or the elements of one that is a list.
    pub fn spread(&self) -> impl Iterator<Item = &Value> {
        self.values.iter().flat_map(Value::elements)
    }

    pub fn text(&self, position: usize) -> Outcome<Cow<'_, str>> {
        self.as_text(self.get(position))
    }

    pub fn as_text<'a>(&self, value: &'a Value) -> Outcome<Cow<'a, str>> {
        match value {
            Value::Number(_) | Value::Date(_) | Value::File(..) => Ok(value.to_string().into()),
            _ => match value.as_str() {
                Some(text) => Ok(text.into()),
                None => self.wrong(value, "a string"),
            },
        }
    }

    pub fn number(&self, position: usize) -> Outcome<f64> {
        match self.get(position) {
            Value::Number(number) => Ok(*number),
            other => self.wrong(other, "a number"),
        }
    }

    pub fn number_or(&self, position: usize, default: f64) -> Outcome<f64> {
        if matches!(self.get(position), Value::Null) {
            Ok(default)
        } else {
            self.number(position)
        }
    }

    /// The range that `slice(start, end)` takes of so many items. A negative position counts from
    /// the end.
    pub fn slice_of(&self, length: usize) -> Outcome<std::ops::Range<usize>> {
        let place = |at: f64| {
            if at.trunc() < 0.0 {
                length.saturating_sub(-at as usize)
            } else {
                length.min(at as usize)
            }
        };
        let start = place(self.number(0)?);
        let end = place(self.number_or(1, f64::INFINITY)?);
        Ok(start..end.max(start))
    }

    pub fn wrong<T>(&self, value: &Value, wanted: &str) -> Outcome<T> {
        match value {
            Value::Null => Err(Failure::NullArgument),
            _ => fail(format!(
                "{}() needs {wanted}, not a value of the type {}",
                self.function,
                value.type_name()
            )),
        }
    }

    pub fn not_a_method_of<T>(&self, value: &Value) -> Outcome<T> {
        fail(format!(
            "the type {} has no function {}()",
            value.type_name(),
            self.function
        ))
    }
}
