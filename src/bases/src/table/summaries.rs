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
use crate::value::Value;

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
            Some((_, Ok(formula))) => Value::list(values).and_then(|values| {
                let scope = Scope {
                    values: Some(&values),
                    ..Scope::default()
                };
                self.evaluator.evaluate(&formula.expr, &scope)
            }),
            None if let Ok(statistic) = name.parse() => {
                Ok(self.statistic(statistic, column, &values))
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
