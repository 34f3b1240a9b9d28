//! Counts, sizes, times and ids as people read them.

use jiff::Timestamp;
use jiff::tz::TimeZone;
use protocol::ErrorKind;
pub use protocol::words::count;

use super::{Problem, Result};

pub const SHORT_ID_CHARS: usize = 8;

pub fn size(bytes: u64) -> String {
    indicatif::DecimalBytes(bytes).to_string()
}

pub fn on_or_off(switch: bool) -> &'static str {
    if switch { "on" } else { "off" }
}

pub fn minute(time: Timestamp) -> String {
    time.to_zoned_datetime(TimeZone::system())
        .strftime("%Y-%m-%d %H:%M")
        .to_string()
}

pub fn second(time: Timestamp) -> String {
    time.to_zoned_datetime(TimeZone::system())
        .strftime("%Y-%m-%d %H:%M:%S")
        .to_string()
}

pub fn seconds_until(time: Timestamp) -> i64 {
    (time.as_second() - Timestamp::now().as_second()).max(0)
}

pub fn time_left(expires_at: Option<Timestamp>) -> String {
    match expires_at.map(seconds_until) {
        None => "no time limit".to_owned(),
        Some(seconds @ ..=60) => format!("{seconds} s left"),
        Some(seconds) => format!("{} min left", (seconds + 30) / 60),
    }
}

pub fn short_id(id: &str) -> &str {
    id.get(..SHORT_ID_CHARS).unwrap_or(id)
}

/// The one id that starts with what was typed. `lister` is the command that shows them.
pub fn complete_id<'a>(
    typed: &str,
    ids: impl Iterator<Item = &'a str>,
    noun: &str,
    lister: &str,
) -> Result<String> {
    let lower = typed.to_ascii_lowercase();
    let fitting: Vec<&str> = ids
        .filter(|id| !typed.is_empty() && id.to_ascii_lowercase().starts_with(&lower))
        .collect();
    match fitting.as_slice() {
        [only] => Ok((*only).to_owned()),
        several if several.contains(&typed) => Ok(typed.to_owned()),
        [] => Err(unknown_id(typed, noun, lister)),
        several => Err(Problem::bad_input(format!(
            "\"{typed}\" fits {}. Give more of the id: `jarvis-vault {lister} --json` has it \
             whole.",
            count(several.len(), noun)
        ))),
    }
}

pub fn unknown_id(typed: &str, noun: &str, lister: &str) -> Problem {
    Problem::new(
        ErrorKind::NotFound,
        format!("there is no {noun} \"{typed}\". `jarvis-vault {lister}` lists them."),
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Exit;

    #[test]
    fn an_id_is_completed_only_when_one_fits() {
        let complete = |typed| {
            complete_id(typed, ["ab1", "ab12", "c"].into_iter(), "run", "runs")
                .map_err(|p| p.exit())
        };
        assert_eq!(complete("AB12").unwrap(), "ab12");
        assert_eq!(complete("ab1").unwrap(), "ab1");
        assert_eq!(complete("ab"), Err(Exit::BadInput));
        assert_eq!(complete("d"), Err(Exit::NotFound));
        assert_eq!(complete(""), Err(Exit::NotFound));
    }
}
