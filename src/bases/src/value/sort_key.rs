//! The order of values: numbers and dates as such, and text as people sort it, so `a2` before `A10`
//! before `b`.

use protocol::NaturalKey;

use super::Value;

/// Bytes that compare as the values do. An empty value has none.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct SortKey(Vec<u8>);

/// The first byte of each value in a key. An earlier mark sorts first.
#[repr(u8)]
enum Mark {
    End,
    Boolean,
    Number,
    Duration,
    Date,
    Text,
}

impl SortKey {
    pub fn of(value: &Value) -> Self {
        let mut key = Self::default();
        key.add(value);
        key
    }

    pub fn weight(&self) -> usize {
        size_of::<Self>() + self.0.len()
    }

    /// Empty values come last in both directions.
    pub fn compare(&self, other: &Self, descending: bool) -> std::cmp::Ordering {
        let order = if descending {
            other.cmp(self)
        } else {
            self.cmp(other)
        };
        self.0.is_empty().cmp(&other.0.is_empty()).then(order)
    }

    /// A number that orders as [`Self::compare`] does, but may tie for long keys. The flag
    /// says whether the number holds the whole key, so that a tie means equal keys.
    pub fn rank(&self, descending: bool) -> (u128, bool) {
        let mut bytes = [0; 16];
        let shown = self.0.len().min(15);
        bytes[..shown].copy_from_slice(&self.0[..shown]);
        bytes[15] = self.0.len().min(16) as u8;
        let rank = u128::from_be_bytes(bytes);
        let is_reversed = descending || self.0.is_empty();
        let rank = if is_reversed { !rank } else { rank };
        (rank, shown == self.0.len())
    }

    fn add(&mut self, value: &Value) {
        match value {
            _ if value.is_empty() => {}
            Value::Boolean(truth) => self.0.extend([Mark::Boolean as u8, u8::from(*truth)]),
            Value::Number(number) => self.add_number(Mark::Number, *number),
            Value::Duration(duration) => self.add_number(Mark::Duration, duration.milliseconds()),
            Value::Date(date) => self.add_number(Mark::Date, date.milliseconds as f64),
            Value::List(list) => {
                for item in list.iter() {
                    self.add(item);
                }
            }
            _ => match value.as_str() {
                Some(text) => self.add_text(text),
                None => self.add_text(&value.to_string()),
            },
        }
    }

    fn add_number(&mut self, mark: Mark, number: f64) {
        const SIGN_BIT: u64 = 1 << 63;
        if number.is_nan() {
            return;
        }
        // Adding zero turns -0 into 0.
        let bits = (number + 0.0).to_bits();
        // These bits, read as an unsigned integer, compare as the floats do.
        let ordered = if number < 0.0 { !bits } else { bits | SIGN_BIT };
        self.0.push(mark as u8);
        self.0.extend(ordered.to_be_bytes());
    }

    fn add_text(&mut self, text: &str) {
        self.0.push(Mark::Text as u8);
        self.0.extend(NaturalKey::of(text).as_bytes());
        self.0.push(Mark::End as u8);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranks_never_contradict_the_keys() {
        let lengths = [0, 1, 2, 14, 15, 16, 17];
        let keys = lengths.map(|length| {
            [0, 1].map(|last| (1..=length).map(move |at| if at < length { 0 } else { last }))
        });
        let keys: Vec<_> = keys
            .into_iter()
            .flatten()
            .map(|bytes| SortKey(bytes.collect()))
            .collect();
        for (a, b) in keys.iter().flat_map(|a| keys.iter().map(move |b| (a, b))) {
            for descending in [false, true] {
                let (rank, is_exact) = a.rank(descending);
                let (other, _) = b.rank(descending);
                assert!(
                    rank.cmp(&other) == a.compare(b, descending) || (rank == other && !is_exact),
                    "{a:?} {b:?}"
                );
            }
        }
    }
}
