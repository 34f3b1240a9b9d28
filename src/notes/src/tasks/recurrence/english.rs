//! Rules in the English of npm's `rrule`: "every 2 weeks on Monday and Friday when done".
//!
//! That library passes over the words that it doesn't know. Here they make the rule unknown, since
//! a guess would put the task on the wrong day.

use jiff::civil::Date;
use rrule::Frequency;

use super::Rule;

const WEEKDAYS: [&str; 7] = [
    "monday",
    "tuesday",
    "wednesday",
    "thursday",
    "friday",
    "saturday",
    "sunday",
];
const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
/// They only join the words that mean something.
const FILLERS: [&str; 6] = ["", "on", "in", "the", "and", "or"];
/// Keeps the months of a yearly rule within what a span of time can hold.
const LONGEST_INTERVAL: u16 = 9_999;

pub fn parse(text: &str) -> Option<Rule> {
    let text = text.to_ascii_lowercase();
    let words = text
        .trim_end_matches(['.', '!'])
        .split(|c: char| c.is_whitespace() || c == ',');
    let words: Vec<_> = words.filter(|word| !FILLERS.contains(word)).collect();
    let before_when_done = words.strip_suffix(&["when", "done"]);
    let after_every = before_when_done
        .unwrap_or(&words)
        .strip_prefix(&["every"])?;
    let (interval, words) = match after_every {
        [number, rest @ ..] if let Ok(interval @ 1..=LONGEST_INTERVAL) = number.parse() => {
            (interval, rest)
        }
        rest => (1, rest),
    };
    let (frequency, mut words) = frequency(words)?;
    let mut rule = Rule {
        when_done: before_when_done.is_some(),
        frequency,
        interval,
        weekdays: Vec::new(),
        month_days: Vec::new(),
        months: Vec::new(),
        weeks: Vec::new(),
        times: None,
        until: None,
    };
    while !words.is_empty() {
        words = add_part(&mut rule, words)?;
    }
    // iCalendar has no weekly rule for "every Friday the 13th".
    if rule.frequency == Frequency::Weekly && interval == 1 && !rule.month_days.is_empty() {
        rule.frequency = Frequency::Monthly;
    }
    // Only weeks, months and years have days to choose from.
    let has_days =
        !(rule.weekdays.is_empty() && rule.month_days.is_empty() && rule.months.is_empty());
    if has_days && frequency > Frequency::Daily {
        return None;
    }
    Some(rule)
}

/// The frequency that `words` start with, and the words that still have to be read.
fn frequency<'a>(words: &'a [&'a str]) -> Option<(Frequency, &'a [&'a str])> {
    let (first, rest) = words.split_first()?;
    Some(match first.strip_suffix('s').unwrap_or(first) {
        "minute" => (Frequency::Minutely, rest),
        "hour" => (Frequency::Hourly, rest),
        "day" => (Frequency::Daily, rest),
        "week" => (Frequency::Weekly, rest),
        "month" => (Frequency::Monthly, rest),
        "year" => (Frequency::Yearly, rest),
        "weekday" => (Frequency::Weekly, words),
        _ if weekday(first).is_some() => (Frequency::Weekly, words),
        _ if month(first).is_some() => (Frequency::Yearly, words),
        _ => return None,
    })
}

/// Reads the first thing that `words` name, and returns the rest.
fn add_part<'a>(rule: &mut Rule, words: &'a [&'a str]) -> Option<&'a [&'a str]> {
    let leading = |words: &[&str], holds: fn(&str) -> bool| {
        words.iter().take_while(|word| holds(word)).count()
    };
    match words {
        ["until" | "til" | "till", date @ ..] => rule.until = Some(last_day(date)?),
        ["for", times] | ["for", times, "time" | "times"] => rule.times = Some(times.parse().ok()?),
        // A task has a day, and no time of day.
        ["at", rest @ ..] => {
            let is_time = |word: &str| {
                matches!(word, "am" | "pm") || word.starts_with(|c: char| c.is_ascii_digit())
            };
            return rest.get(leading(rest, is_time)..);
        }
        ["week" | "weeks", rest @ ..] => {
            let (numbers, rest) = rest.split_at(leading(rest, |word| word.parse::<i16>().is_ok()));
            rule.weeks
                .extend(numbers.iter().flat_map(|number| number.parse::<i16>()));
            return (!numbers.is_empty()).then_some(rest);
        }
        ["weekday" | "weekdays", rest @ ..] => {
            rule.weekdays
                .extend(WEEKDAYS.into_iter().take(5).filter_map(weekday));
            return Some(rest);
        }
        [word, rest @ ..] if let Some(weekday) = weekday(word) => {
            rule.weekdays.push(weekday);
            return Some(rest);
        }
        [word, rest @ ..] if let Some(month) = month(word) => {
            rule.months.push(month);
            return Some(rest);
        }
        ["last", rest @ ..] => return add_nth(rule, -1, rest),
        [word, "last", rest @ ..] => return add_nth(rule, -ordinal(word)?, rest),
        [word, rest @ ..] => return add_nth(rule, ordinal(word)?, rest),
        [] => {}
    }
    Some(&[])
}

fn add_nth<'a>(rule: &mut Rule, nth: i16, words: &'a [&'a str]) -> Option<&'a [&'a str]> {
    match words {
        // iCalendar would take "the last weekday" for a last day that happens to be a weekday.
        ["weekday" | "weekdays", ..] => None,
        [word, rest @ ..] if let Some(weekday) = weekday(word) => {
            rule.weekdays.push(format!("{nth}{weekday}"));
            Some(rest)
        }
        ["day" | "days", rest @ ..] | rest => {
            rule.month_days.push(nth);
            Some(rest)
        }
    }
}

/// The weekday that `word` names, as iCalendar spells it.
fn weekday(word: &str) -> Option<String> {
    if word.len() < 2 {
        return None;
    }
    let is_named = |day: &&str| day.starts_with(word) || word.strip_suffix('s') == Some(day);
    let day = WEEKDAYS.into_iter().find(is_named)?;
    Some(day[..2].to_ascii_uppercase())
}

fn month(word: &str) -> Option<usize> {
    MONTHS
        .iter()
        .position(|month| word.len() >= 3 && month.starts_with(word))
        .map(|index| index + 1)
}

/// Reads `third`, `3rd`, `3.` or `3`.
fn ordinal(word: &str) -> Option<i16> {
    let names = ["first", "second", "third", "fourth", "fifth"];
    if let Some(index) = names.iter().position(|name| *name == word) {
        return i16::try_from(index + 1).ok();
    }
    let digits = ["st", "nd", "rd", "th", "."]
        .iter()
        .find_map(|ending| word.strip_suffix(ending))
        .unwrap_or(word);
    digits.parse().ok().filter(|&nth| nth > 0)
}

fn last_day(words: &[&str]) -> Option<Date> {
    let date = |month: usize, day: &str, year: &str| {
        Date::new(
            year.parse().ok()?,
            month.try_into().ok()?,
            ordinal(day)?.try_into().ok()?,
        )
        .ok()
    };
    match words {
        [iso] => iso.parse().ok(),
        [name, day, year] if let Some(month) = month(name) => date(month, day, year),
        [day, name, year] => date(month(name)?, day, year),
        _ => None,
    }
}
