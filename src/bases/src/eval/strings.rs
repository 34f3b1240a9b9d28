//! The methods of strings. Positions count UTF-16 units, as in JavaScript.

use super::arguments::Arguments;
use super::equality::{all, any};
use super::evaluator::Evaluator;
use crate::failure::{Outcome, fail};
use crate::syntax::Method;
use crate::value::Value;

impl Evaluator<'_> {
    pub(super) fn string_method(
        &self,
        text: &str,
        method: Method,
        arguments: &Arguments,
    ) -> Outcome<Value> {
        self.budget.bytes(text.len())?;
        let holds = |part: &Value| {
            self.budget.bytes(text.len() + part.weight())?;
            Ok(!matches!(part, Value::Null) && text.contains(&*arguments.as_text(part)?))
        };
        match method {
            Method::Contains => holds(arguments.get(0)).map(Value::Boolean),
            Method::ContainsAll => all(arguments.spread(), holds).map(Value::Boolean),
            Method::ContainsAny => any(arguments.spread(), holds).map(Value::Boolean),
            Method::EndsWith => Ok(Value::Boolean(text.ends_with(&*arguments.text(0)?))),
            Method::StartsWith => Ok(Value::Boolean(text.starts_with(&*arguments.text(0)?))),
            Method::Lower => self.text(text.to_lowercase()),
            Method::Repeat => match arguments.number(0)?.trunc() {
                ..0.0 => fail("repeat() takes no negative count"),
                count => {
                    self.budget
                        .bytes(text.len().saturating_mul(count as usize))?;
                    Ok(Value::text(text.repeat(count as usize)))
                }
            },
            Method::Replace => self.replace(text, arguments),
            Method::Reverse => self.text(text.chars().rev().collect::<String>()),
            Method::Slice => {
                let range = arguments.slice_of(text.encode_utf16().count())?;
                let units = text.encode_utf16().skip(range.start).take(range.len());
                self.text(String::from_utf16_lossy(&units.collect::<Vec<u16>>()))
            }
            Method::Split => self.split(text, arguments),
            Method::Title => {
                let words = text.split_inclusive(char::is_whitespace);
                self.text(words.map(capitalized).collect::<String>())
            }
            Method::Trim => {
                self.text(text.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}'))
            }
            _ => arguments.not_a_method_of(&Value::text("")),
        }
    }
}

fn capitalized(word: &str) -> String {
    let mut chars = word.chars();
    match chars.next() {
        Some(first) => first.to_uppercase().chain(chars).collect(),
        None => String::new(),
    }
}
