//! A day as a request names it.

use jiff::civil::Date;
use protocol::{Error, Hint, Result};

use crate::candidates::quote;

/// `YYYY-MM-DD`, `today`, `tomorrow` or `yesterday`. A timestamp is refused: its day may not be the
/// local one.
pub fn parse_day(text: &str, today: Date) -> Result<Date> {
    let day = match text.trim().to_ascii_lowercase().as_str() {
        "today" => Some(today),
        "tomorrow" => today.tomorrow().ok(),
        "yesterday" => today.yesterday().ok(),
        date if date.len() <= "YYYY-MM-DD".len() => date.parse().ok(),
        _ => None,
    };
    day.ok_or_else(|| {
        let text = quote(text);
        Error::invalid(format!("{text} is not a date.")).hint(Hint::SendDay {
            today: today.to_string(),
        })
    })
}
