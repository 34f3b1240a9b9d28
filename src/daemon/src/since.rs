//! The field `since`.

use jiff::civil::{Date, DateTime};
use jiff::tz::TimeZone;
use jiff::{Span, Timestamp};
use protocol::{ErrorKind, Fact, Result};

/// An instant, a local date or time, a time of today, or a span back from now.
pub fn parse_since(since: &str) -> Result<Timestamp> {
    let zone = TimeZone::system();
    let today = zone.to_datetime(Timestamp::now()).date();
    let since = spelled_out(since.trim(), today);
    let parsed = since
        .parse::<Timestamp>()
        .or_else(|_| local_time(&since, &zone))
        .or_else(|_| span_back(&since, &zone));
    parsed.map_err(|_| ErrorKind::InvalidRequest.of(Fact::BadSince))
}

/// Puts the date in place of a word for a day, and before a time of day.
fn spelled_out(since: &str, today: Date) -> String {
    let is_time_of_day = since.len() == "09:30".len() && since.get(2..3) == Some(":");
    if since.eq_ignore_ascii_case("today") {
        today.to_string()
    } else if since.eq_ignore_ascii_case("yesterday") {
        today.yesterday().unwrap_or(today).to_string()
    } else if is_time_of_day {
        format!("{today}T{since}")
    } else {
        since.to_owned()
    }
}

fn local_time(since: &str, zone: &TimeZone) -> Result<Timestamp, jiff::Error> {
    zone.to_timestamp(since.parse::<DateTime>()?)
}

fn span_back(since: &str, zone: &TimeZone) -> Result<Timestamp, jiff::Error> {
    let span: Span = since.parse()?;
    let now = Timestamp::now().to_zoned_datetime(zone.clone());
    Ok(now.checked_sub(span.abs())?.timestamp())
}
