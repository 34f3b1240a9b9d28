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
    let (interval, words) = match before_when_done
        .unwrap_or(&words)
        .strip_prefix(&["every"])?
    {
        [number, rest @ ..] if let Ok(interval @ 1..=LONGEST_INTERVAL) = number.parse() => {
            (interval, rest)
        }
        rest => (1, rest),
    };
    let (frequency, mut words) = frequency(words)?;
    let (weekdays, month_days, months, weeks, times, until) = Default::default();
    let when_done = before_when_done.is_some();
    let mut rule = Rule {
        when_done,
        frequency,
        interval,
        weekdays,
        month_days,
        months,
        weeks,
        times,
        until,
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
    (frequency <= Frequency::Daily || !has_days).then_some(rule)
}

/// And the words that still have to be read.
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
        _ => (Frequency::Yearly, month(first).map(|_| words)?),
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
        // iCalendar would take "the last weekday" for a last day that happens to be one.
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

/// As iCalendar spells it.
fn weekday(word: &str) -> Option<String> {
    let names = |day: &&str| {
        word.len() >= 2 && (day.starts_with(word) || word.strip_suffix('s') == Some(day))
    };
    Some(
        WEEKDAYS
            .into_iter()
            .find(names)?
            .get(..2)?
            .to_ascii_uppercase(),
    )
}

fn month(word: &str) -> Option<usize> {
    MONTHS
        .iter()
        .position(|month| word.len() >= 3 && month.starts_with(word))
        .map(|index| index + 1)
}

fn ordinal(word: &str) -> Option<i16> {
    let digits = ["st", "nd", "rd", "th", "."]
        .iter()
        .find_map(|ending| word.strip_suffix(ending))
        .unwrap_or(word);
    let spelled = ["first", "second", "third", "fourth", "fifth"]
        .into_iter()
        .zip(1..)
        .find(|(name, _)| *name == word);
    spelled
        .map(|(_, nth)| nth)
        .or_else(|| digits.parse().ok())
        .filter(|&nth| nth > 0)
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
        [first, second, year] => month(first).map_or_else(
            || date(month(second)?, first, year),
            |month| date(month, second, year),
        ),
        _ => None,
    }
}
