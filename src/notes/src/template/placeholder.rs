//! The `{{name+1d:FORMAT}}` of Obsidian's Templates and of the Calendar, Periodic Notes and
//! Journals plugins.

use jiff::{Span, ToSpan, ZonedDateTime};

use super::blanks::{Blanks, offset};
use crate::lines::slice;
use crate::obsidian_settings::weekday_named;
use crate::period::Period;

/// Pieces of text, each with the placeholder that follows it. That is empty where none does.
pub fn split(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.split_inclusive("}}").map(|piece| {
        let is_whole = |open: &usize| {
            piece.ends_with("}}") && !slice(piece, *open..piece.len()).contains('\n')
        };
        piece.split_at(piece.rfind("{{").filter(is_whole).unwrap_or(piece.len()))
    })
}

pub fn value(placeholder: &str, blanks: &Blanks<'_>) -> Option<String> {
    let inner = placeholder.strip_prefix("{{")?.strip_suffix("}}")?;
    let (head, format) = inner.split_once(':').unwrap_or((inner, ""));
    let (head, boundary) = head.split_once('<').unwrap_or((head, ""));
    let (name, shift) = head.split_at(head.find(['+', '-']).unwrap_or(head.len()));
    let name = name.trim().to_ascii_lowercase();
    if inner.trim().len() == name.len()
        && let Some(text) = text_named(&name, blanks)
    {
        return Some(text);
    }
    let (time, usual_format) = date_named(&name, !shift.is_empty(), blanks)?;
    let time = time
        .checked_add(parse_shift(&shift.replace(' ', ""))?)
        .ok()?;
    let time = if boundary.is_empty() {
        time
    } else {
        at_boundary(&time, boundary, blanks)?
    };
    let format = format.trim();
    Some(blanks.locale.format(
        &time,
        if format.is_empty() {
            usual_format?
        } else {
            format
        },
    ))
}

fn text_named(name: &str, blanks: &Blanks<'_>) -> Option<String> {
    let journal = blanks.note.and_then(|note| note.journal.clone());
    match name {
        "title" => Some(blanks.title().to_owned()),
        "note_name" if journal.is_some() => Some(blanks.title().to_owned()),
        "journal_name" => journal,
        _ => None,
    }
}

/// With the format that it has if the placeholder gives none.
fn date_named<'a>(
    name: &str,
    is_shifted: bool,
    blanks: &Blanks<'a>,
) -> Option<(ZonedDateTime, Option<&'a str>)> {
    let time = blanks.note.map_or(blanks.now, |note| &note.time);
    let week = blanks.locale.week;
    let name_format = blanks.note.map_or(blanks.date_format, |note| &note.format);
    let journal_period = blanks
        .note
        .filter(|note| note.journal.is_some())
        .map(|note| note.period);
    let days_to = |day: jiff::civil::Date| day.since(time.date()).ok();
    let (days, usual_format) = match name {
        "date" if !is_shifted && !blanks.note.is_some_and(|note| note.date_is_name) => {
            (Span::new(), Some(blanks.date_format))
        }
        "date" => (Span::new(), Some(name_format)),
        "time" => (Span::new(), Some(blanks.time_format)),
        "yesterday" => ((-1).days(), Some(name_format)),
        "tomorrow" => (1.day(), Some(name_format)),
        "start_date" => (
            days_to(week.start_of(journal_period?, time.date()))?,
            Some(name_format),
        ),
        "end_date" => (
            days_to(week.end_of(journal_period?, time.date()))?,
            Some(name_format),
        ),
        "current_date" if journal_period.is_some() => {
            (days_to(blanks.now.date())?, Some("YYYY-MM-DD"))
        }
        "current_time" if journal_period.is_some() => (Span::new(), Some("HH:mm")),
        _ => match Period::named(name).filter(|period| *period != Period::Day) {
            Some(period) => {
                // Without a format, `{{year}}` is a date only in a yearly note. Elsewhere it is
                // some other plugin's.
                let is_own = blanks.note.is_some_and(|note| note.period == period);
                (
                    days_to(week.start_of(period, time.date()))?,
                    is_own.then_some(name_format),
                )
            }
            None => {
                let wanted = (weekday_named(name)? - week.first_day).rem_euclid(7);
                ((wanted - week.day_of_week(time.date())).days(), None)
            }
        },
    };
    Some((time.checked_add(days).ok()?, usual_format))
}

/// Such as `-1d`, or nothing.
fn parse_shift(shift: &str) -> Option<Span> {
    let mut count = shift.chars();
    count.next_back().map_or(Some(Span::new()), |unit| {
        offset(count.as_str().parse().ok()?, unit)
    })
}

/// `boundary` is what follows the bracket in Journals' `<startOf=week>`.
fn at_boundary(time: &ZonedDateTime, boundary: &str, blanks: &Blanks<'_>) -> Option<ZonedDateTime> {
    match boundary.trim().strip_suffix('>')?.split_once('=')? {
        ("startOf", period) => blanks.start_of(Period::named(period)?, time),
        ("endOf", period) => blanks.end_of(Period::named(period)?, time),
        _ => None,
    }
}
