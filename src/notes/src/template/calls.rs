//! The little JavaScript that Templater's commands are matched as: a chain of calls with plain
//! arguments.

use crate::lines::slice;

#[derive(Debug, Clone, Copy)]
pub enum Argument<'a> {
    Text(&'a str),
    Number(i32),
    Flag(bool),
}

#[derive(Debug)]
pub struct Call<'a> {
    /// The first of a chain has its dots, as in `tp.date.now`.
    pub name: &'a str,
    pub arguments: Vec<Argument<'a>>,
}

/// Reads `a.b(…).c(…)`. None unless each argument is a whole number, true or false,
/// `tp.file.title`, or quoted text with nothing to work out.
pub fn chain<'a>(code: &'a str, title: &'a str) -> Option<Vec<Call<'a>>> {
    let mut calls = Vec::new();
    let mut rest = code;
    loop {
        let (name, list) = rest.split_once('(')?;
        let (arguments, after) = arguments(list, title)?;
        calls.push(Call {
            name: name.trim(),
            arguments,
        });
        if after.trim().is_empty() {
            return Some(calls);
        }
        rest = after.trim_start().strip_prefix('.')?;
    }
}

/// The quoted text that `code` starts with, and what follows it.
pub fn quoted(code: &str) -> Option<(&str, &str)> {
    let mark = code
        .chars()
        .next()
        .filter(|mark| matches!(mark, '"' | '\'' | '`'))?;
    let (text, after) = slice(code, 1..code.len()).split_once(mark)?;
    let is_plain = !text.contains(['\\', '\n']) && !text.contains("${");
    is_plain.then_some((text, after))
}

/// With what follows the closing bracket.
fn arguments<'a>(list: &'a str, title: &'a str) -> Option<(Vec<Argument<'a>>, &'a str)> {
    let mut arguments = Vec::new();
    let mut rest = list.trim_start();
    loop {
        if let Some(after) = rest.strip_prefix(')') {
            return Some((arguments, after));
        }
        // People copy `format = "…"` from Templater's manual. In JavaScript the name changes
        // nothing.
        let after_name = rest
            .trim_start_matches(|c: char| c.is_ascii_alphabetic() || c == '_')
            .trim_start();
        rest = after_name.strip_prefix('=').map_or(rest, str::trim_start);
        let (argument, after) = match quoted(rest) {
            Some((text, after)) => (Argument::Text(text), after.trim_start()),
            None => {
                let (word, after) = rest.split_at(rest.find([',', ')'])?);
                (unquoted(word.trim(), title)?, after)
            }
        };
        arguments.push(argument);
        rest = if after.starts_with(')') {
            after
        } else {
            after.strip_prefix(',')?.trim_start()
        };
    }
}

fn unquoted<'a>(word: &str, title: &'a str) -> Option<Argument<'a>> {
    if word == "tp.file.title" {
        return Some(Argument::Text(title));
    }
    if let Ok(flag) = word.parse() {
        return Some(Argument::Flag(flag));
    }
    word.parse().ok().map(Argument::Number)
}
