//! `replace` and `split`, by a string or a regex.

use std::ops::Range;

use fancy_regex::Captures;

use super::arguments::Arguments;
use super::evaluator::Evaluator;
use crate::failure::Outcome;
use crate::value::Value;

const STEPS_PER_MATCH: usize = 4;

struct Match<'t> {
    range: Range<usize>,
    /// None for a string.
    groups: Option<Captures<'t>>,
}

impl Evaluator<'_> {
    pub(super) fn replace(&self, text: &str, arguments: &Arguments) -> Outcome<Value> {
        let replacement = arguments.text(1)?;
        let mut result = String::new();
        let mut copied = 0;
        let only_first = matches!(arguments.get(0), Value::Regex(pattern) if !pattern.is_global);
        self.each_match(text, arguments, |found| {
            result.push_str(text.get(copied..found.range.start).unwrap_or_default());
            copied = found.range.end;
            let mut rest = &*replacement;
            while !rest.is_empty() {
                let (piece, after) = next_piece(rest, text, &found);
                self.budget.steps(1)?;
                self.budget.bytes(piece.len() + rest.len() - after.len())?;
                result.push_str(piece);
                rest = after;
            }
            Ok(!only_first)
        })?;
        self.text(result + text.get(copied..).unwrap_or_default())
    }

    pub(super) fn split(&self, text: &str, arguments: &Arguments) -> Outcome<Value> {
        let limit = arguments.number_or(1, -1.0)?;
        let most = if limit >= 0.0 {
            limit as usize
        } else {
            usize::MAX
        };
        let mut parts = Vec::new();
        let mut start = 0;
        let mut has_a_rest = true;
        self.each_match(text, arguments, |Match { range, groups }| {
            has_a_rest = !text.is_empty();
            // An empty match splits neither end off a part.
            if range.end > start && range.start < text.len() {
                parts.push(self.text(text.get(start..range.start).unwrap_or_default())?);
                for group in groups.iter().flat_map(|groups| groups.iter().skip(1)) {
                    self.budget.steps(STEPS_PER_MATCH)?;
                    parts.push(group.map_or(Ok(Value::Null), |group| self.text(group.as_str()))?);
                }
                start = range.end;
            }
            Ok(parts.len() < most)
        })?;
        if has_a_rest {
            parts.push(self.text(text.get(start..).unwrap_or_default())?);
        }
        parts.truncate(most);
        self.list(parts)
    }

    /// Looks for the first argument for as long as `take` returns true.
    fn each_match<'t>(
        &self,
        text: &'t str,
        arguments: &Arguments,
        mut take: impl FnMut(Match<'t>) -> Outcome<bool>,
    ) -> Outcome<()> {
        let mut take = |found| {
            self.budget.steps(STEPS_PER_MATCH)?;
            take(found)
        };
        let Value::Regex(pattern) = arguments.get(0) else {
            let wanted = arguments.text(0)?;
            for (at, _) in text.match_indices(&*wanted) {
                let range = at..at + wanted.len();
                if !take(Match {
                    range,
                    groups: None,
                })? {
                    break;
                }
            }
            return Ok(());
        };
        let mut start = 0;
        while let Some(groups) = pattern.find(text, start, &self.budget)? {
            let range = groups.get(0).map_or(start..start, |whole| whole.range());
            let is_last = range.is_empty() && range.end == text.len();
            start = text.ceil_char_boundary(range.end + usize::from(range.is_empty()));
            let groups = Some(groups);
            let wants_more = take(Match { range, groups })?;
            if !wants_more || is_last {
                break;
            }
        }
        Ok(())
    }
}

/// What the start of a replacement stands for, and its rest. Knows JavaScript's `$1`, `$&`,
/// `$<name>` and their kin.
fn next_piece<'a>(replacement: &'a str, text: &'a str, found: &Match<'a>) -> (&'a str, &'a str) {
    let Some(code) = replacement.strip_prefix('$') else {
        return replacement.split_at(replacement.find('$').unwrap_or(replacement.len()));
    };
    let part = |range: Range<usize>| text.get(range).unwrap_or_default();
    let captured = |group: Option<fancy_regex::Match<'a>>| group.map_or("", |group| group.as_str());
    let numbered = |digits: usize| {
        let (number, rest) = code.split_at_checked(digits)?;
        if number.starts_with('+') {
            return None;
        }
        let number: usize = number.parse().ok()?;
        let groups = found.groups.as_ref()?;
        if !(1..groups.len()).contains(&number) {
            return None;
        }
        Some((captured(groups.get(number)), rest))
    };
    let named = || {
        let name = code.strip_prefix('<')?;
        let (name, rest) = name.split_at(name.find(|c: char| !c.is_alphanumeric() && c != '_')?);
        let rest = rest.strip_prefix('>')?;
        let groups = found.groups.as_ref()?;
        Some((captured(groups.name(name)), rest))
    };
    match code.split_at_checked(1) {
        Some(("$", rest)) => ("$", rest),
        Some(("&", rest)) => (part(found.range.clone()), rest),
        Some(("`", rest)) => (part(0..found.range.start), rest),
        Some(("'", rest)) => (part(found.range.end..text.len()), rest),
        _ => numbered(2)
            .or_else(|| numbered(1))
            .or_else(named)
            .unwrap_or(("$", code)),
    }
}
