//! The shapes in a query's text. A *form* gives the length of the phrase, regex or group that a
//! text starts with.

use super::units::Unit;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Operator {
    Content,
    Tag,
    Path,
    File,
    MatchCase,
    IgnoreCase,
    Within(Unit),
}

const OPERATORS: [(&str, Operator); 12] = [
    ("content", Operator::Content),
    ("tag", Operator::Tag),
    ("path", Operator::Path),
    ("file", Operator::File),
    ("match-case", Operator::MatchCase),
    ("ignore-case", Operator::IgnoreCase),
    ("line", Operator::Within(Unit::Line)),
    ("block", Operator::Within(Unit::Block)),
    ("section", Operator::Within(Unit::Section)),
    ("task", Operator::Within(Unit::Task)),
    ("task-todo", Operator::Within(Unit::OpenTask)),
    ("task-done", Operator::Within(Unit::DoneTask)),
];

/// The operator that `text` starts with, and what follows it. If a space follows the colon, most
/// operators' names are just words of prose.
pub fn operator(text: &str) -> Option<(Operator, &str)> {
    let (name, value) = text.split_once(':')?;
    let (_, operator) = OPERATORS
        .into_iter()
        .find(|(own, _)| name.eq_ignore_ascii_case(own))?;
    let may_be_bare = matches!(operator, Operator::Within(Unit::OpenTask | Unit::DoneTask));
    let has_value = value.starts_with(|c: char| !c.is_whitespace());
    if !has_value && !may_be_bare {
        return None;
    }
    Some((operator, value))
}

/// What follows a minus sign. `-`, `--force` and `->` are text.
pub fn negated(text: &str) -> Option<&str> {
    let starts_term =
        |c: char| !c.is_whitespace() && (!c.is_ascii_punctuation() || "\"/[(#@_.".contains(c));
    text.strip_prefix('-')
        .filter(|rest| rest.starts_with(starts_term))
}

/// The relation that a property's value starts with, such as `<=`, and what follows it.
pub fn comparison(text: &str) -> Option<(&str, &str)> {
    let (sign, bound) = ["<=", ">=", "<", ">"]
        .into_iter()
        .find_map(|sign| Some((sign, text.strip_prefix(sign)?)))?;
    let bound = bound.trim_start();
    if bound.is_empty() {
        return None;
    }
    Some((sign, bound))
}

/// `< 5` becomes `<5`, which is one item. A value with quotes or a regex stays as it is.
pub fn joined_bounds(value: &str) -> String {
    if value.contains(['"', '/']) {
        return value.to_owned();
    }
    let mut joined = String::new();
    for word in value.split_whitespace() {
        joined.push_str(word);
        if !matches!(word, "<" | "<=" | ">" | ">=") {
            joined.push(' ');
        }
    }
    joined
}

/// An item runs to the next white space that isn't enclosed. Bare parentheses enclose only with
/// `groups`.
pub fn item_length(text: &str, groups: bool) -> usize {
    let mut value = text;
    while let Some(rest) = negated(value).or_else(|| operator(value).map(|(_, value)| value)) {
        value = rest;
    }
    if let Some(bound) = value.strip_prefix(['<', '>'])
        && phrase(bound).is_some()
    {
        value = bound;
    }
    let prefix_length = text.len() - value.len();
    let ends_item = |&length: &usize| {
        value[length..]
            .chars()
            .next()
            .is_none_or(char::is_whitespace)
    };
    let grouped = if groups || prefix_length > 0 {
        group(value)
    } else {
        None
    };
    let enclosed = [phrase(value), regex(value), grouped, brackets(value)]
        .into_iter()
        .flatten()
        .find(ends_item);
    let value_length = enclosed.or_else(|| value.find(char::is_whitespace));
    prefix_length + value_length.unwrap_or(value.len())
}

/// Without an `OR`, or an operator inside them, bare parentheses are far more often prose or code
/// than a group.
pub fn has_groups(text: &str) -> bool {
    if [" OR ", " AND ", "NOT ("]
        .iter()
        .any(|it| text.contains(it))
    {
        return true;
    }
    let is_operator = |word| operator(negated(word).unwrap_or(word)).is_some();
    for after_opening in text.split('(').skip(1) {
        if let Some((inside, _)) = after_opening.split_once(')')
            && inside.split_whitespace().any(is_operator)
        {
            return true;
        }
    }
    false
}

/// Whether a `NOT` between these is an operator. Beside another word in capitals, as in `NOT FOUND`
/// and `DO NOT disturb`, it is a word.
pub fn negates(previous: &str, rest: &str) -> bool {
    let in_capitals =
        |word: &str| word.starts_with(char::is_uppercase) && !word.contains(char::is_lowercase);
    let Some(next) = rest.split_whitespace().next() else {
        return false;
    };
    matches!(previous, "AND" | "OR") || !(in_capitals(previous) || in_capitals(next))
}

/// The name and the value in a property's brackets, unless they hold a link, checkbox, footnote or
/// callout.
pub fn property(item: &str) -> Option<(&str, Option<&str>)> {
    let inner = whole(item, brackets)?;
    let is_checkbox = inner.trim().len() <= 1
        && !inner.contains(|c: char| c.is_alphabetic() && !"xX".contains(c));
    if is_checkbox || inner.starts_with(['[', '^', '!', ':']) {
        return None;
    }
    let name_end = phrase(inner).or_else(|| regex(inner)).unwrap_or(0);
    let Some(colon) = inner[name_end..].find(':').map(|at| name_end + at) else {
        return Some((inner.trim(), None));
    };
    let name = inner[..colon].trim();
    match inner[colon + 1..].trim() {
        "" => Some((name, None)),
        value => Some((name, Some(value))),
    }
}

pub fn unquoted(value: &str) -> String {
    match whole(value, phrase) {
        Some(inner) => inner.replace("\\\"", "\""),
        None => value.to_owned(),
    }
}

/// What is inside, if all of `text` has this form.
pub fn whole(text: &str, form: fn(&str) -> Option<usize>) -> Option<&str> {
    let length = form(text)?;
    if length != text.len() {
        return None;
    }
    Some(&text[1..length - 1])
}

pub fn phrase(text: &str) -> Option<usize> {
    let (end, _) = unescaped(text.strip_prefix('"')?).find(|&(_, c)| c == '"')?;
    (end > 0).then_some(end + 2)
}

pub fn regex(text: &str) -> Option<usize> {
    let inner = text
        .strip_prefix('/')
        .filter(|inner| !inner.starts_with(char::is_whitespace))?;
    let mut in_class = false;
    let outside_classes = unescaped(inner).find(|&(_, c)| {
        in_class = c == '[' || (in_class && c != ']');
        c == '/' && !in_class
    });
    // A class that never closes still makes a regex, so that the error can name the fault.
    let (end, _) = outside_classes.or_else(|| unescaped(inner).find(|&(_, c)| c == '/'))?;
    (end > 0).then_some(end + 2)
}

pub fn group(text: &str) -> Option<usize> {
    balanced(text, '(', ')').filter(|&length| !text[1..length - 1].trim().is_empty())
}

fn brackets(text: &str) -> Option<usize> {
    balanced(text, '[', ']')
}

/// Signs inside a phrase or a regex don't count.
fn balanced(text: &str, open: char, close: char) -> Option<usize> {
    let ends_item =
        |rest: &str| rest.starts_with(|c: char| c.is_whitespace() || matches!(c, ')' | ']' | ':'));
    let mut rest = text.strip_prefix(open)?;
    let mut depth = 1;
    let mut at_item = true;
    while depth > 0 {
        if at_item
            && let Some(length) = phrase(rest).or_else(|| regex(rest))
            && ends_item(&rest[length..])
        {
            rest = &rest[length..];
        }
        let next = rest.chars().next()?;
        if next == open {
            depth += 1;
        } else if next == close {
            depth -= 1;
        }
        at_item = next.is_whitespace() || matches!(next, '(' | ':' | '-');
        rest = &rest[next.len_utf8()..];
    }
    Some(text.len() - rest.len())
}

fn unescaped(text: &str) -> impl Iterator<Item = (usize, char)> {
    let mut escaped = false;
    text.char_indices().filter(move |&(_, c)| {
        let plain = !escaped && c != '\\';
        escaped = !escaped && c == '\\';
        plain
    })
}
