//! JavaScript's regexes, on an engine that can be stopped.

mod dialect;

use std::fmt;

use fancy_regex::{Captures, Regex, RegexBuilder};

use self::dialect::Translation;
use crate::budget::{Budget, SLOW_REGEX};
use crate::failure::Outcome;

const MOST_POSITIONS: usize = 2_000;
const MOST_BACKTRACKS: usize = 200_000;
const COMPILED_BYTES: usize = 1 << 20;
/// No search may start whose worst case is past this, since it can't be stopped before its end.
const WORST_CASE: usize = 500_000_000;

#[derive(Debug)]
pub struct Pattern {
    written: String,
    regex: Regex,
    positions: usize,
    backtracks: bool,
    pub is_global: bool,
}

impl Pattern {
    pub fn compile(source: &str, flags: &str) -> Result<Self, String> {
        if let Some(flag) = flags.chars().find(|&flag| !"gimsuy".contains(flag)) {
            return Err(format!("a regex has no flag \"{flag}\""));
        }
        let Translation {
            text,
            positions,
            backtracks,
        } = dialect::translate(source, flags);
        if positions > MOST_POSITIONS {
            return Err("this regex is too large. Use smaller repeat counts".to_owned());
        }
        let mut builder = RegexBuilder::new(&text);
        builder
            .backtrack_limit(MOST_BACKTRACKS)
            .delegate_size_limit(COMPILED_BYTES)
            .delegate_dfa_size_limit(1 << 16);
        let regex = builder.build().map_err(|error| match error {
            fancy_regex::Error::ParseError(_, cause) => format!("this regex is invalid: {cause}"),
            _ => format!("this regex is invalid: {error}"),
        })?;
        Ok(Self {
            written: format!("/{source}/{flags}"),
            regex,
            positions,
            backtracks,
            is_global: flags.contains('g'),
        })
    }

    /// The first match that starts at or after `start`.
    pub fn find<'t>(
        &self,
        text: &'t str,
        start: usize,
        budget: &Budget,
    ) -> Outcome<Option<Captures<'t>>> {
        let passes = if self.backtracks {
            text.len() / 8 + 1
        } else {
            1
        };
        let worst_case = text
            .len()
            .saturating_mul(self.positions)
            .saturating_mul(passes);
        if worst_case > WORST_CASE {
            return Err(SLOW_REGEX);
        }
        budget.timed(|| {
            self.regex
                .captures_from_pos(text, start)
                .map_err(|_| SLOW_REGEX)
        })
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.written)
    }
}
