//! A day as a request names it.

use jiff::civil::Date;
use protocol::{Error, Result};

use crate::candidates::quote;

/// `YYYY-MM-DD`, `today`, `tomorrow` or `yesterday`. A timestamp is refused: its day may not be the local one.
pub fn parse_day(text: &str, today: Date) -> Result<Date> {
    let day = match text.trim().to_ascii_lowercase().as_str() {
        "today" => Some(today),
        "tomorrow" => today.tomorrow().ok(),
        "yesterday" => today.yesterday().ok(),
        date => date
            .parse()
            .ok()
            .filter(|_| date.len() <= "YYYY-MM-DD".len()),
    };
    day.ok_or_else(|| {
        let text = quote(text);
        Error::invalid(format!(
            "{text} is not a date. Send YYYY-MM-DD, today, tomorrow or yesterday; today is {today}."
        ))
    })
}
