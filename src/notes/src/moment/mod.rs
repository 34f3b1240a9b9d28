//! Dates in the format tokens of Moment.js, which Obsidian's settings, templates and bases use.

mod locale;
mod pattern;

use itertools::Itertools;
use jiff::ZonedDateTime;
use jiff::civil::Date;
pub use locale::{Locale, WeekRule};
pub use pattern::tokens;
use pattern::{Piece, pieces};

const LONG_FORMATS: [&str; 10] = [
    "LT", "LTS", "L", "LL", "LLL", "LLLL", "l", "ll", "lll", "llll",
];

/// With the names and weeks of Moment's default locale, English.
pub fn format_moment(time: &ZonedDateTime, pattern: &str) -> String {
    Locale::english().format(time, pattern)
}

/// The day that `text` spells by a pattern with a year, a month and a day in numbers. Like Moment,
/// it passes over whatever stands between and after them.
pub fn parse_numeric_date(text: &str, pattern: &str) -> Option<Date> {
    let mut rest = text;
    let mut take = |most_digits: usize| {
        rest = rest.trim_start_matches(|c: char| !c.is_ascii_digit());
        let length = rest
            .bytes()
            .take(most_digits)
            .take_while(u8::is_ascii_digit)
            .count();
        let (digits, after) = rest.split_at(length);
        rest = after;
        digits
    };
    let mut year = None;
    let mut month = None;
    let mut day = None;
    for token in tokens(pattern) {
        match token {
            "YYYY" => {
                let digits = take(4);
                if digits.len() < 4 {
                    return None;
                }
                year = digits.parse().ok();
            }
            "MM" | "M" => month = take(2).parse().ok(),
            "DD" | "D" | "Do" => day = take(2).parse().ok(),
            "dd" | "ddd" | "dddd" => {}
            _ => break,
        }
    }
    Date::new(year?, month?, day?).ok()
}

impl Locale {
    pub fn format(&self, time: &ZonedDateTime, pattern: &str) -> String {
        let pieces = self.short_pieces(pattern);
        let tokens = pieces.iter().filter_map(Piece::token);
        // Moment's Polish declines no month after an ordinal.
        let is_day = |token| matches!(token, "D" | "DD") || (token == "Do" && self.id != "pl");
        let follows_day = tokens
            .tuple_windows()
            .any(|(day, month)| is_day(day) && month.starts_with("MMM"));
        let mut formatted = String::new();
        for piece in pieces {
            match piece {
                Piece::Text(text) => formatted.push_str(text),
                Piece::Token(token) => formatted.push_str(&self.expand(time, token, follows_day)),
            }
        }
        let own_digit = |c: char| self.digits.chars().nth("0123456789,".find(c)?);
        formatted
            .chars()
            .map(|c| own_digit(c).unwrap_or(c))
            .collect()
    }

    /// With each of `LONG_FORMATS` spelled out.
    fn short_pieces<'a>(&self, pattern: &'a str) -> Vec<Piece<'a>> {
        let mut short = Vec::new();
        for piece in pieces(pattern) {
            match LONG_FORMATS
                .iter()
                .position(|long| piece == Piece::Token(long))
            {
                Some(index) => short.extend(self.short_pieces(self.long_formats.get(index))),
                None => short.push(piece),
            }
        }
        short
    }

    fn expand(&self, time: &ZonedDateTime, token: &str, follows_day: bool) -> String {
        let strftime = |pattern: &str| time.strftime(pattern).to_string();
        let weekday = usize::from(time.weekday().to_sunday_zero_offset().unsigned_abs());
        match token {
            "MMMM" => self.months.get(time.date(), follows_day).to_owned(),
            "MMM" => self.short_months.get(time.date(), follows_day).to_owned(),
            "dddd" => self.weekdays.get(weekday).to_owned(),
            "ddd" => self.short_weekdays.get(weekday).to_owned(),
            "dd" => self.shortest_weekdays.get(weekday).to_owned(),
            "A" => strftime("%p"),
            "a" => strftime("%P"),
            "Z" => strftime("%:z"),
            "ZZ" => strftime("%z"),
            "z" | "zz" => String::new(),
            "X" => time.timestamp().as_second().to_string(),
            "x" => time.timestamp().as_millisecond().to_string(),
            "DDDD" => format!("{:03}", time.day_of_year()),
            "DDD" => time.day_of_year().to_string(),
            "YYYYYY" => format!("{:+07}", time.year()),
            "YY" | "gg" | "GG" => format!("{:02}", self.number(time, token).rem_euclid(100)),
            "NNNN" => "Anno Domini".to_owned(),
            _ if token.starts_with('N') => "AD".to_owned(),
            _ if token.starts_with('S') => format!("{:03}000000", time.millisecond())
                .chars()
                .take(token.len())
                .collect(),
            _ if token.ends_with('o') => self.ordinal(self.number(time, token).unsigned_abs()),
            _ => format!("{:01$}", self.number(time, token), token.len()),
        }
    }

    fn number(&self, time: &ZonedDateTime, token: &str) -> i16 {
        let date = time.date();
        match token.chars().next() {
            Some('Y' | 'y') => date.year(),
            Some('g') => self.week.year_and_week(date).0,
            Some('w') => self.week.year_and_week(date).1,
            Some('G') => date.iso_week_date().year(),
            Some('W') => date.iso_week_date().week().into(),
            Some('Q') => ((date.month() + 2) / 3).into(),
            Some('M') => date.month().into(),
            Some('D') if token == "DDDo" => date.day_of_year(),
            Some('D') => date.day().into(),
            Some('d') => date.weekday().to_sunday_zero_offset().into(),
            Some('e') => self.week.day_of_week(date).into(),
            Some('E') => date.weekday().to_monday_one_offset().into(),
            Some('H') => time.hour().into(),
            Some('h') => ((time.hour() + 11) % 12 + 1).into(),
            Some('k') => ((time.hour() + 23) % 24 + 1).into(),
            Some('m') => time.minute().into(),
            _ => time.second().into(),
        }
    }

    /// A number that is no day of a month takes the ending of a day with the same last digits.
    fn ordinal(&self, number: u16) -> String {
        let day = if (1..=31).contains(&(number % 100)) {
            number % 100
        } else {
            20 + number % 10
        };
        self.ordinals
            .get(usize::from(day) - 1)
            .replace('#', &number.to_string())
    }
}
