//! The fields and methods of dates.

use super::arguments::Arguments;
use super::evaluator::Evaluator;
use crate::failure::{Outcome, or_fail};
use crate::syntax::Method;
use crate::value::{Date, Value};

const STEPS_PER_FORMAT_BYTE: usize = 16;
pub const STEPS_PER_DATE: usize = 10;

impl Evaluator<'_> {
    pub(super) fn date_method(
        &self,
        date: Date,
        method: Method,
        arguments: &Arguments,
    ) -> Outcome<Value> {
        self.budget.steps(STEPS_PER_DATE)?;
        match method {
            Method::Date => in_range(date.without_time(&self.zone)).map(Value::Date),
            Method::Format => {
                let format = arguments.text(0)?;
                self.budget.steps(format.len() * STEPS_PER_FORMAT_BYTE)?;
                let time = in_range(date.zoned(&self.zone))?;
                self.text(notes::format_moment(&time, &format))
            }
            Method::Relative => self.text(in_range(date.relative_to(self.now, &self.zone))?),
            Method::Time => self.text(format!("{:.0}", date.local.time())),
            _ => arguments.not_a_method_of(&Value::Date(date)),
        }
    }
}

pub fn field(date: Date, name: &str) -> Option<f64> {
    let local = date.local;
    Some(match name {
        "year" => local.year().into(),
        "month" => local.month().into(),
        "day" => local.day().into(),
        "hour" => local.hour().into(),
        "minute" => local.minute().into(),
        "second" => local.second().into(),
        "millisecond" => local.millisecond().into(),
        _ => return None,
    })
}

pub fn in_range<T>(result: Option<T>) -> Outcome<T> {
    or_fail(result, || {
        "the date lies outside the years -9999 to 9999".to_owned()
    })
}
