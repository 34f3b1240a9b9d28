//! One value for a column of all rows.

use std::collections::HashSet;

use protocol::Result;
use strum::VariantNames;

use super::run::{Purpose, Run};
use crate::definition::{Base, Column};
use crate::eval::Scope;
use crate::eval::statistics::Statistic;
use crate::failure::{Outcome, fail, quoted, suggestion};
use crate::files::FileId;
use crate::value::{Duration, Value};

#[derive(Debug, Clone, Copy, strum::EnumString, VariantNames)]
#[strum(ascii_case_insensitive)]
enum Count {
    Checked,
    Empty,
    Filled,
    Unchecked,
    Unique,
}

impl Run<'_> {
    /// A base's own summary comes before a built-in summary of that name.
    pub fn summary(
        &self,
        base: &Base,
        column: &Column,
        name: &str,
        rows: &[FileId],
    ) -> Result<Outcome<Value>> {
        if let Err(problem) = &column.formula {
            return Ok(fail(problem));
        }
        let values = self.column(column, rows, Purpose::Summary, |value| {
            self.evaluator.budget.keep(value.weight())?;
            Ok(value)
        })?;
        self.evaluator.start_row();
        Ok(match base.summaries.iter().find(|(own, _)| own == name) {
            Some((_, Err(problem))) => fail(problem),
            Some((_, Ok(formula))) => Value::list(self.measures(values)).and_then(|values| {
                let scope = Scope {
                    values: Some(&values),
                    ..Scope::default()
                };
                self.evaluator.evaluate(&formula.expr, &scope)
            }),
            None if let Ok(statistic) = name.parse() => {
                Ok(self.statistic(statistic, column, &self.measures(values)))
            }
            None if let Ok(count) = name.parse() => self.count(count, &values).map(Value::from),
            None => {
                let own = base.summaries.iter().map(|(name, _)| name.as_str());
                let mut advice = suggestion(name, own);
                if advice.is_empty() {
                    let built_in = [Statistic::VARIANTS, Count::VARIANTS].concat();
                    advice = format!(". Built in are {}", built_in.join(", "));
                }
                fail(format!("there is no summary {}{advice}", quoted(name)))
            }
        })
    }

    /// Inline fields give a list where a note has the key more than once, and text for a duration.
    /// Each number and duration in those counts.
    fn measures(&self, values: Vec<Value>) -> Vec<Value> {
        let holds_measures = |value: &Value| match value {
            Value::List(items) => items
                .iter()
                .any(|item| matches!(item, Value::Number(_)) || duration_in(item).is_some()),
            _ => duration_in(value).is_some(),
        };
        if !values.iter().any(holds_measures) || !self.files.has_inline_fields() {
            return values;
        }
        let items = values.iter().flat_map(Value::elements);
        items
            .map(|item| duration_in(item).map_or_else(|| item.clone(), Value::Duration))
            .collect()
    }

    fn statistic(&self, statistic: Statistic, column: &Column, values: &[Value]) -> Value {
        let input = statistic.input_type(values);
        let others = values
            .iter()
            .filter(|value| !value.is_empty() && value.type_name() != input)
            .count();
        if others > 0 {
            self.warn(format!(
                "{statistic:?} of {} leaves out what is no {input}: {others} of its values",
                quoted(&column.id)
            ));
        }
        statistic.of(values)
    }

    fn count(&self, count: Count, values: &[Value]) -> Outcome<usize> {
        let filled = values.iter().filter(|value| !value.is_empty());
        Ok(match count {
            Count::Checked => filled
                .filter(|value| matches!(value, Value::Boolean(true)))
                .count(),
            Count::Unchecked => filled
                .filter(|value| matches!(value, Value::Boolean(false)))
                .count(),
            Count::Empty => values.len() - filled.count(),
            Count::Filled => filled.count(),
            Count::Unique => filled
                .map(|value| self.evaluator.identity(value))
                .collect::<Outcome<HashSet<_>>>()?
                .len(),
        })
    }
}

/// A text like `7 hours` or `1hr, 30 mins`, which is a duration to Dataview.
fn duration_in(value: &Value) -> Option<Duration> {
    let Value::Text(text) = value else {
        return None;
    };
    if !text.starts_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let mut spelled = String::new();
    let mut rest: &str = text;
    while !rest.is_empty() {
        let (amount, from_unit) = rest.split_at(rest.find(|c: char| c.is_ascii_alphabetic())?);
        rest = from_unit.trim_start_matches(|c: char| c.is_ascii_alphabetic());
        spelled += amount.trim_start_matches(',');
        spelled += match from_unit.strip_suffix(rest)? {
            "yr" | "yrs" => "year",
            "mo" | "mos" => "month",
            "wk" | "wks" => "week",
            "hr" | "hrs" => "hour",
            "min" | "mins" => "minute",
            "sec" | "secs" => "second",
            // Dataview has no unit in capitals, and `5M` is more likely five million.
            unit if unit.contains(char::is_uppercase) => return None,
            unit => unit,
        };
    }
    Duration::parse(&spelled)
}
