//! The field `since`.

use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use jiff::{Span, Timestamp};
use protocol::{Error, Result};

/// An instant, a local date or time, a time of today, or a span back from now.
pub fn parse_since(since: &str) -> Result<Timestamp> {
    let zone = TimeZone::system();
    let today = zone.to_datetime(Timestamp::now()).date();
    let since = &match since.trim().to_ascii_lowercase().as_str() {
        "today" => today.to_string(),
        "yesterday" => today.yesterday().unwrap_or(today).to_string(),
        time if time.len() == "09:30".len() && time.get(2..3) == Some(":") => {
            format!("{today}T{time}")
        }
        _ => since.trim().to_owned(),
    };
    let local = || zone.to_timestamp(since.parse::<DateTime>()?);
    let back = |span: Span| {
        Timestamp::now()
            .to_zoned_datetime(zone.clone())
            .checked_sub(span.abs())
    };
    let parsed = since
        .parse()
        .or_else(|_| local())
        .or_else(|_| since.parse().and_then(back).map(|it| it.timestamp()));
    parsed.map_err(|_| {
        Error::invalid("\"since\" must be like 2031-02-03, 2031-02-03T09:30:00Z, 7d or 2h.")
    })
}
