//! Those of Templater's `<% %>` commands that are plainly a date, the title or the folder. They are
//! matched, never run.

use jiff::ZonedDateTime;

use super::blanks::{Blanks, offset};
use super::calls::Argument::{Flag, Number, Text};
use super::calls::{Argument, Call, chain, quoted};
use crate::lines::slice;
use crate::moment::{Locale, WeekRule, parse_numeric_date};
use crate::period::Period;

const DATE_FORMAT: &str = "YYYY-MM-DD";

/// The text before the first command, that command with its marks, and the rest.
pub fn split(text: &str) -> Option<(&str, &str, &str)> {
    let (before, rest) = text.split_at(text.find("<%")?);
    let code_length = slice(rest, "<%".len()..rest.len()).find("%>")?;
    let (command, after) = rest.split_at(code_length + "<%%>".len());
    Some((before, command, after))
}

fn code(command: &str) -> &str {
    let inner = slice(command, 2..command.len().saturating_sub(2));
    inner.trim_matches(['-', '_']).trim().trim_end_matches(';')
}

/// A `<%* … %>`, which stands for no value.
pub fn is_script(command: &str) -> bool {
    command.starts_with("<%") && code(command).starts_with('*')
}

/// `<%* tR = "" %>` drops all before it, such as the template's own properties.
pub fn starts_over(command: &str) -> bool {
    let words: String = code(command).split_whitespace().collect();
    matches!(words.as_str(), "*tR=\"\"" | "*tR=''")
}

/// People write `<% "---" %>` so that Obsidian doesn't take the properties for the template's own.
pub fn literal(command: &str) -> Option<&str> {
    quoted(code(command))
        .filter(|(_, after)| after.is_empty())
        .map(|(text, _)| text)
}

pub fn value(command: &str, blanks: &Blanks<'_>) -> Option<String> {
    let code = code(command);
    if code == "tp.file.title" {
        return Some(blanks.title().to_owned());
    }
    match chain(code, blanks.title())?.as_slice() {
        [only] => file_value(only, blanks).or_else(|| date_value(only, blanks)),
        [first, methods @ .., last] => moment_value(first, methods, last, blanks),
        [] => None,
    }
}

/// Beside a command, `-` takes out one line end and `_` all white space. Returns what remains of
/// `after`.
pub fn trim_around<'a>(command: &str, before: &mut String, after: &'a str) -> &'a str {
    let kept = match command.get(..3) {
        Some("<%_") => before.trim_end(),
        Some("<%-") => before
            .strip_suffix("\r\n")
            .or_else(|| before.strip_suffix('\n'))
            .unwrap_or(before),
        _ => before,
    };
    before.truncate(kept.len());
    match command.get(command.len() - 3..) {
        Some("_%>") => after.trim_start(),
        Some("-%>") => after
            .strip_prefix("\r\n")
            .or_else(|| after.strip_prefix('\n'))
            .unwrap_or(after),
        _ => after,
    }
}

fn file_value(call: &Call<'_>, blanks: &Blanks<'_>) -> Option<String> {
    let folder = blanks.path.parent();
    match (call.name, call.arguments.as_slice()) {
        ("tp.file.folder", [] | [Flag(false)]) => Some(folder.name().to_owned()),
        ("tp.file.folder", [Flag(true)]) if folder.is_root() => Some("/".to_owned()),
        ("tp.file.folder", [Flag(true)]) => Some(folder.to_string()),
        ("tp.file.path", [Flag(true)]) => Some(blanks.path.to_string()),
        ("tp.file.cursor", [] | [Number(_)]) => Some(String::new()),
        _ => None,
    }
}

fn date_value(call: &Call<'_>, blanks: &Blanks<'_>) -> Option<String> {
    let is_files_time = matches!(
        call.name,
        "tp.file.creation_date" | "tp.file.last_modified_date"
    );
    let (format, rest) = match call.arguments.as_slice() {
        [] if is_files_time => ("YYYY-MM-DD HH:mm", &[][..]),
        [] => (DATE_FORMAT, &[][..]),
        [Text(format), rest @ ..] => (*format, rest),
        _ => return None,
    };
    let time = match (call.name, rest) {
        (_, []) if is_files_time => blanks.now.clone(),
        ("tp.date.now", []) => blanks.now.clone(),
        ("tp.date.tomorrow", []) => blanks.now.tomorrow().ok()?,
        ("tp.date.yesterday", []) => blanks.now.yesterday().ok()?,
        ("tp.date.now", [shift, reference @ ..]) => {
            shifted(starting_point(reference, blanks)?, *shift)?
        }
        ("tp.date.weekday", [Number(day), reference @ ..]) => {
            on_weekday(starting_point(reference, blanks)?, *day, blanks.locale.week)?
        }
        _ => return None,
    };
    Some(blanks.locale.format(&time, format))
}

/// `moment(…)`, any methods that move it, and one that gives text or a number.
fn moment_value(
    first: &Call<'_>,
    methods: &[Call<'_>],
    last: &Call<'_>,
    blanks: &Blanks<'_>,
) -> Option<String> {
    if !matches!(
        first.name,
        "moment" | "window.moment" | "tp.obsidian.moment"
    ) {
        return None;
    }
    let mut time = starting_point(&first.arguments, blanks)?;
    let mut locale = blanks.locale;
    for method in methods {
        match (method.name, method.arguments.as_slice()) {
            ("locale", [Text(name)]) => locale = Locale::named(name)?,
            _ => time = moved(time, method, &Blanks { locale, ..*blanks })?,
        }
    }
    let format = match (last.name, last.arguments.as_slice()) {
        ("format", [Text(format)]) => format,
        ("format", []) => "YYYY-MM-DDTHH:mm:ssZ",
        ("year", []) => "YYYY",
        ("quarter", []) => "Q",
        ("week", []) => "w",
        ("isoWeek", []) => "W",
        ("date", []) => "D",
        ("dayOfYear", []) => "DDD",
        _ => return None,
    };
    Some(locale.format(&time, format))
}

fn moved(time: ZonedDateTime, method: &Call<'_>, blanks: &Blanks<'_>) -> Option<ZonedDateTime> {
    let mut with_iso_weeks = Blanks { ..*blanks };
    with_iso_weeks.locale.week = WeekRule::ISO;
    let span = |count: &Argument<'_>, unit: &str| offset(number(*count)?, unit_letter(unit)?);
    match (method.name, method.arguments.as_slice()) {
        ("clone", []) => Some(time),
        ("add", [count, Text(unit)]) => time.checked_add(span(count, unit)?).ok(),
        ("subtract", [count, Text(unit)]) => time.checked_sub(span(count, unit)?).ok(),
        ("startOf", [Text("isoWeek")]) => with_iso_weeks.start_of(Period::Week, &time),
        ("endOf", [Text("isoWeek")]) => with_iso_weeks.end_of(Period::Week, &time),
        ("startOf", [Text(unit)]) => {
            blanks.start_of(Period::named(unit.trim_end_matches('s'))?, &time)
        }
        ("endOf", [Text(unit)]) => blanks.end_of(Period::named(unit.trim_end_matches('s'))?, &time),
        ("weekday", [Number(day)]) => on_weekday(time, *day, blanks.locale.week),
        ("isoWeekday", [Number(day)]) => on_weekday(time, day.checked_sub(1)?, WeekRule::ISO),
        ("day", [Number(day)]) => on_weekday(time, *day, Locale::english().week),
        _ => None,
    }
}

fn number(argument: Argument<'_>) -> Option<i32> {
    match argument {
        Number(number) => Some(number),
        Text(digits) => digits.parse().ok(),
        Flag(_) => None,
    }
}

fn unit_letter(unit: &str) -> Option<char> {
    match unit.to_ascii_lowercase().trim_end_matches('s') {
        _ if unit.len() == 1 => unit.chars().next(),
        "month" => Some('M'),
        name @ ("year" | "quarter" | "week" | "day" | "hour" | "minute" | "second") => {
            name.chars().next()
        }
        _ => None,
    }
}

/// `day` counts from the week's first day, and may lead into another week.
fn on_weekday(time: ZonedDateTime, day: i32, weeks: WeekRule) -> Option<ZonedDateTime> {
    let days = day.checked_sub(weeks.day_of_week(time.date()).into())?;
    shifted(time, Number(days))
}

/// Now, or the day that a reference spells: a periodic note's own, or a day in numbers.
fn starting_point(reference: &[Argument<'_>], blanks: &Blanks<'_>) -> Option<ZonedDateTime> {
    let (text, format) = match reference {
        [] => return Some(blanks.now.clone()),
        [Text(text)] => (*text, DATE_FORMAT),
        [Text(text), Text(format)] | [Text(text), Text(format), Flag(_)] => (*text, *format),
        _ => return None,
    };
    let own = blanks.note.map(|note| &note.time);
    let own =
        own.filter(|time| text == blanks.title() || text == blanks.locale.format(time, format));
    let day = own
        .map(ZonedDateTime::date)
        .or_else(|| parse_numeric_date(text, format))?;
    day.to_zoned_datetime(blanks.now.time_zone().clone()).ok()
}

/// By a number of days, or by an ISO 8601 duration whose parts may have signs: `P-1M`, `-P1W`,
/// `PT2H`.
fn shifted(mut time: ZonedDateTime, shift: Argument<'_>) -> Option<ZonedDateTime> {
    let duration = match shift {
        Number(days) => return time.checked_add(offset(days, 'd')?).ok(),
        Text(duration) => duration,
        Flag(_) => return None,
    };
    let sign = if duration.starts_with('-') { -1 } else { 1 };
    let parts = duration.trim_start_matches(['-', '+']).strip_prefix('P')?;
    let (days, hours) = parts.split_once('T').unwrap_or((parts, ""));
    let parts = [days, &hours.to_ascii_lowercase()].concat();
    for part in parts.split_inclusive(char::is_alphabetic) {
        let mut characters = part.chars();
        let unit = characters.next_back()?;
        let count: i32 = characters.as_str().parse().ok()?;
        let span = offset(count.checked_mul(sign)?, unit)?;
        time = time.checked_add(span).ok()?;
    }
    Some(time)
}
