//! One number, duration or date for many.

use crate::syntax::Method;
use crate::value::{Date, Duration, Value};

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::EnumString, strum::VariantNames)]
#[strum(ascii_case_insensitive)]
pub enum Statistic {
    Average,
    Earliest,
    Latest,
    Max,
    Median,
    Min,
    Range,
    Stddev,
    Sum,
}

impl Statistic {
    pub(super) fn of_method(method: Method) -> Option<Self> {
        if method == Method::Mean {
            Some(Self::Average)
        } else {
            <&str>::from(method).parse().ok()
        }
    }

    /// The type of the values that it is taken of: the first that fits and is among `values`.
    /// Others are passed over.
    pub fn input_type(self, values: &[Value]) -> &'static str {
        let fitting: &[&str] = match self {
            Self::Earliest | Self::Latest => return "date",
            Self::Max | Self::Min | Self::Range => &["number", "duration", "date"],
            _ => &["number", "duration"],
        };
        let is_there = |name: &&str| values.iter().any(|value| value.type_name() == *name);
        fitting.iter().copied().find(is_there).unwrap_or("number")
    }

    pub fn of(self, values: &[Value]) -> Value {
        let input = self.input_type(values);
        let measures = values
            .iter()
            .filter(|value| value.type_name() == input)
            .filter_map(|value| match value {
                Value::Number(number) if !number.is_nan() => Some(*number),
                Value::Duration(duration) => Some(duration.milliseconds()),
                _ => None,
            });
        let dates = values.iter().filter_map(|value| match value {
            Value::Date(date) => Some(*date),
            _ => None,
        });
        let result = match input {
            "date" => self.of_dates(dates),
            "duration" => self
                .of_numbers(measures.collect())
                .map(Duration::from_milliseconds)
                .map(Value::Duration),
            _ => self.of_numbers(measures.collect()).map(Value::Number),
        };
        result.unwrap_or_default()
    }

    fn of_dates(self, dates: impl Iterator<Item = Date> + Clone) -> Option<Value> {
        let earliest = dates.clone().min_by_key(|date| date.milliseconds)?;
        let latest = dates.max_by_key(|date| date.milliseconds)?;
        Some(match self {
            Self::Earliest | Self::Min => Value::Date(earliest),
            Self::Latest | Self::Max => Value::Date(latest),
            _ => Value::Duration(latest.since(earliest)),
        })
    }

    fn of_numbers(self, mut numbers: Vec<f64>) -> Option<f64> {
        let sum = numbers.iter().sum::<f64>();
        let count = numbers.len();
        let mean = sum / count as f64;
        let extreme = |pick: fn(f64, f64) -> f64| numbers.iter().copied().reduce(pick);
        match self {
            Self::Sum => Some(sum),
            _ if count == 0 => None,
            Self::Average => Some(mean),
            Self::Max | Self::Latest => extreme(f64::max),
            Self::Min | Self::Earliest => extreme(f64::min),
            Self::Range => Some(extreme(f64::max)? - extreme(f64::min)?),
            Self::Stddev => {
                let squares = numbers.iter().map(|number| (number - mean).powi(2));
                let variance = squares.sum::<f64>() / count as f64;
                Some(variance.sqrt())
            }
            Self::Median => {
                numbers.sort_unstable_by(f64::total_cmp);
                let lower = numbers[(count - 1) / 2];
                let upper = numbers[count / 2];
                Some(lower.midpoint(upper))
            }
        }
    }
}
