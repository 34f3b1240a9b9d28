//! Dates with a number in them, as notes and questions spell them.

use std::ops::Range;

use jiff::civil::{Date, ISOWeekDate, Weekday};

use super::names;
use crate::text::continues_word;

pub const YEARS: Range<u32> = 1900..2200;
/// Stands in for a missing year. It has a 29 February.
pub const ANY_YEAR: i16 = 2000;
const ORDINAL_ENDINGS: &str = "st,nd,rd,th,er,º,го";
const JOINING_WORDS: &str = "of,de,del";
/// The longest form is "8 th of May , 2023".
const MOST_TOKENS: usize = 7;

/// A part that is left out is 0.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Written {
    pub year: i16,
    pub month: i8,
    pub day: i8,
}

impl Written {
    fn new(year: Option<u32>, month: u32, day: Option<u32>) -> Option<Self> {
        let year = match year {
            Some(year) if YEARS.contains(&year) => year as i16,
            Some(_) => return None,
            None => 0,
        };
        let month = i8::try_from(month).ok()?;
        let first_day = i8::try_from(day.unwrap_or(1)).ok()?;
        let checked_year = if year == 0 { ANY_YEAR } else { year };
        Date::new(checked_year, month, first_day).ok()?;
        let day = if day.is_some() { first_day } else { 0 };
        Some(Self { year, month, day })
    }

    pub fn digits(self) -> String {
        format!("{:04}{:02}{:02}", self.year, self.month, self.day)
    }

    pub fn from_digits(digits: &str) -> Option<Self> {
        let number: u32 = digits.parse().ok()?;
        Some(Self {
            year: (number / 10_000).try_into().ok()?,
            month: (number / 100 % 100) as i8,
            day: (number % 100) as i8,
        })
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Token<'a> {
    /// With its count of digits.
    Number(u32, usize),
    Word(&'a str),
    Sign(char),
    End,
}

/// Calls `found` with each date and where it stands. 3/4/2023 is found twice, once each way round.
pub fn each_date(text: &str, mut found: impl FnMut(Written, Range<usize>)) {
    let mut at = 0;
    while let Some(skipped) = text.as_bytes()[at..].iter().position(u8::is_ascii_digit) {
        let start = at + skipped;
        at = start + text[start..].bytes().take_while(u8::is_ascii_digit).count();
        if text[..start].ends_with(|c: char| c.is_ascii_alphabetic()) {
            continue;
        }
        let (tokens, ends) = tokens(text, start);
        if let Some((readings, used)) = in_figures(&tokens) {
            at = ends[used - 1];
            for date in readings.into_iter().flatten() {
                found(date, start..at);
            }
        } else if let Some((date, used)) = day_first(&tokens) {
            at = ends[used - 1];
            found(date, start..at);
        } else if let Some((month, from)) = month_before(&text[..start])
            && let Some((date, used)) = after_month(month, &tokens)
        {
            at = ends[used - 1];
            found(date, from..at);
        }
    }
}

/// The tokens from `at` on, and where each ends.
fn tokens(text: &str, mut at: usize) -> ([Token<'_>; MOST_TOKENS], [usize; MOST_TOKENS]) {
    let mut tokens = [Token::End; MOST_TOKENS];
    let mut ends = [0; MOST_TOKENS];
    for (token, end) in tokens.iter_mut().zip(&mut ends) {
        let rest = text[at..]
            .strip_prefix([' ', '\u{a0}'])
            .unwrap_or(&text[at..]);
        let Some(first) = rest.chars().next().filter(|c| !c.is_whitespace()) else {
            break;
        };
        let run = |belongs: fn(char) -> bool| {
            rest.chars()
                .take(20)
                .take_while(|&c| belongs(c))
                .map(char::len_utf8)
                .sum()
        };
        let digits: usize = run(|c| c.is_ascii_digit());
        let letters: usize = run(is_letter);
        let length = if digits > 0 {
            // A time stamp such as 202305081430 keeps its date.
            let number = rest[..digits.min(8)].parse().unwrap_or(0);
            *token = Token::Number(number, digits);
            digits
        } else if letters > 0 {
            *token = Token::Word(&rest[..letters]);
            letters
        } else {
            *token = Token::Sign(first);
            first.len_utf8()
        };
        at = text.len() - rest.len() + length;
        *end = at;
    }
    (tokens, ends)
}

fn is_letter(c: char) -> bool {
    continues_word(c) && !c.is_numeric()
}

/// A date in figures, and the number of tokens that it takes. A date like 3/4/2023 has two
/// readings.
fn in_figures(tokens: &[Token<'_>]) -> Option<([Option<Written>; 2], usize)> {
    use Token::{Number, Sign};
    let full = |year, month, day| Written::new(Some(year), month, Some(day));
    let (first, second, used) = match *tokens {
        [Number(all, 8 | 12 | 14), ..] => (full(all / 10_000, all / 100 % 100, all % 100), None, 1),
        [
            Number(y, 4),
            Sign('年' | '년'),
            Number(m, _),
            Sign('月' | '월'),
            Number(d, 1..=2),
            ..,
        ]
        | [
            Number(y, 4),
            Sign('-' | '/' | '.' | '_'),
            Number(m, 1..=2),
            Sign('-' | '/' | '.' | '_'),
            Number(d, 1..=2),
            ..,
        ] => (full(y, m, d), None, 5),
        [
            Number(y, 4),
            Sign('年' | '년'),
            Number(m, _),
            Sign('月' | '월'),
            ..,
        ]
        | [Number(y, 4), Sign('-'), Number(m, 2), ..] => (Written::new(Some(y), m, None), None, 3),
        // A weekly note is from the middle of its week.
        [
            Number(y, 4),
            Sign('-'),
            Token::Word("W" | "w"),
            Number(week, 2),
            ..,
        ] => {
            let middle = ISOWeekDate::new(y as i16, week as i8, Weekday::Thursday)
                .ok()?
                .date();
            (
                full(
                    middle.year() as u32,
                    middle.month() as u32,
                    middle.day() as u32,
                ),
                None,
                4,
            )
        }
        [Number(m, _), Sign('月' | '월'), Number(d, 1..=2), ..] => {
            (Written::new(None, m, Some(d)), None, 3)
        }
        [Number(m, _), Sign('月' | '월'), ..] => (Written::new(None, m, None), None, 2),
        [
            Number(d, 1..=2),
            Sign('.'),
            Number(m, 1..=2),
            Sign('.'),
            Number(y, 4),
            ..,
        ] => (full(y, m, d), None, 5),
        [
            Number(a, 1..=2),
            Sign('/' | '-'),
            Number(b, 1..=2),
            Sign('/' | '-'),
            Number(y, 4),
            ..,
        ] => {
            let month_first = if a == b { None } else { full(y, a, b) };
            (full(y, b, a), month_first, 5)
        }
        _ => return None,
    };
    if first.is_none() && second.is_none() {
        return None;
    }
    Some(([first, second], used))
}

/// "8 May", "8th of May, 2023", "8. Mai 2023".
fn day_first(tokens: &[Token<'_>]) -> Option<(Written, usize)> {
    let [Token::Number(day, 1..=2), rest @ ..] = tokens else {
        return None;
    };
    let rest = past(rest, ORDINAL_ENDINGS, '.');
    let [Token::Word(name), rest @ ..] = past(rest, JOINING_WORDS, '-') else {
        return None;
    };
    let (year, rest) = year_at(rest);
    let date = Written::new(year, names::month(name)? as u32, Some(*day))?;
    Some((date, tokens.len() - rest.len()))
}

/// What follows the month in "May 8th, 2023" and "May 2023".
fn after_month(month: i8, tokens: &[Token<'_>]) -> Option<(Written, usize)> {
    let (day, rest) = match tokens {
        [Token::Number(day, 1..=2), rest @ ..] => (Some(*day), past(rest, ORDINAL_ENDINGS, '\0')),
        _ => (None, tokens),
    };
    let (year, rest) = year_at(rest);
    if year.is_none() && day.is_none() {
        return None;
    }
    let date = Written::new(year, month as u32, day)?;
    Some((date, tokens.len() - rest.len()))
}

fn year_at<'a>(tokens: &'a [Token<'a>]) -> (Option<u32>, &'a [Token<'a>]) {
    match past(past(tokens, "", '-'), JOINING_WORDS, ',') {
        [Token::Number(year, 4), rest @ ..] if YEARS.contains(year) => (Some(*year), rest),
        _ => (None, tokens),
    }
}

/// Skips one of `words`, or `sign`.
fn past<'a>(tokens: &'a [Token<'a>], words: &str, sign: char) -> &'a [Token<'a>] {
    match tokens {
        [Token::Word(word), rest @ ..]
            if words
                .split(',')
                .any(|listed| listed.eq_ignore_ascii_case(word)) =>
        {
            rest
        }
        [Token::Sign(found), rest @ ..] if *found == sign => rest,
        _ => tokens,
    }
}

/// The month that `text` ends with, and where its name starts.
fn month_before(text: &str) -> Option<(i8, usize)> {
    let text = text.strip_suffix([' ', '\u{a0}'])?;
    let joined = JOINING_WORDS
        .split(',')
        .find_map(|word| text.strip_suffix(word)?.strip_suffix(' '));
    let text = joined
        .or_else(|| text.strip_suffix([',', '.']))
        .unwrap_or(text);
    let start = text.trim_end_matches(is_letter).len();
    Some((names::month(&text[start..])?, start))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn dates(text: &str) -> Vec<String> {
        let mut dates = Vec::new();
        each_date(text, |date, _| dates.push(date.digits()));
        dates
    }

    #[test]
    fn one_day_has_many_spellings() {
        let spellings = "2023-05-08T10:00|2023/5/8|202305081430|8.5.2023|8 May, 2023|\
            the 8th of MAY 2023|May 8,2023|May 8th 2023|08-May-2023|8. Mai 2023|\
            8 de mayo de 2023|8 мая 2023|2023年5月8日|2023년 5월 8일";
        for text in spellings.split('|') {
            assert_eq!(dates(text), ["20230508"], "{text}");
        }
    }

    #[test]
    fn parts_may_be_missing_or_unsure() {
        assert_eq!(
            dates("May of 2023, Aug 15th; 2024-02 or 29 Feb"),
            ["20230500", "00000815", "20240200", "00000229"]
        );
        assert_eq!(dates("2026-W51"), ["20261217"]);
        assert_eq!(
            dates("3/4/2023 and 13/4/2023"),
            ["20230403", "20230304", "20230413"]
        );
        assert!(
            dates("v1.2.3, 2023-02-30x, 99999999, 1999-2003, may 40, May\n8")
                .iter()
                .all(|date| date == "20230200")
        );
    }
}
