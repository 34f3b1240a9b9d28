//! A formula's text as tokens.

use std::ops::Range;
use std::str::Chars;

use protocol::text::nfc;

use crate::failure::quoted;

/// Longest first among those that start alike.
const SYMBOLS: [&str; 23] = [
    "||", "&&", "==", "!=", "<=", ">=", "<", ">", "+", "-", "*", "/", "%", "!", "(", ")", "[", "]",
    "{", "}", ",", ".", ":",
];

#[derive(Debug, Clone, PartialEq)]
pub enum Token<'a> {
    Number(f64),
    Text(String),
    Regex { source: &'a str, flags: &'a str },
    Name(&'a str),
    Symbol(&'static str),
    End,
}

#[derive(Debug)]
pub struct SyntaxError {
    /// A byte offset into the formula.
    pub at: usize,
    pub problem: String,
}

/// Ends with [`Token::End`].
pub fn tokens(formula: &str) -> Result<Vec<(Token<'_>, Range<usize>)>, SyntaxError> {
    let mut tokens = Vec::new();
    let mut rest = formula.trim_start();
    while !rest.is_empty() {
        let at = formula.len() - rest.len();
        let follows_a_value = tokens.last().is_some_and(|(token, _)| match token {
            Token::Symbol(symbol) => [")", "]", "}"].contains(symbol),
            _ => true,
        });
        let (token, after) =
            token(rest, follows_a_value).map_err(|problem| SyntaxError { at, problem })?;
        tokens.push((token, at..formula.len() - after.len()));
        rest = after.trim_start();
    }
    tokens.push((Token::End, formula.len()..formula.len()));
    Ok(tokens)
}

/// The token that `text` starts with, and what follows it.
fn token(text: &str, follows_a_value: bool) -> Result<(Token<'_>, &str), String> {
    let mut chars = text.chars();
    let first = chars.next().unwrap_or_default();
    match first {
        '"' | '\'' => {
            string(chars, first).ok_or_else(|| format!("this text has no closing {first}"))
        }
        '/' if !follows_a_value => {
            regex(chars.as_str()).ok_or_else(|| "this regex has no closing /".to_owned())
        }
        '0'..='9' => Ok(number(text)),
        '.' if !follows_a_value && chars.next().is_some_and(|c| c.is_ascii_digit()) => {
            Ok(number(text))
        }
        _ if is_name_char(first) => {
            let (name, rest) = split_while(text, is_name_char);
            Ok((Token::Name(name), rest))
        }
        _ => {
            let symbol = SYMBOLS
                .into_iter()
                .find_map(|symbol| Some((Token::Symbol(symbol), text.strip_prefix(symbol)?)));
            symbol.ok_or_else(|| match first {
                '=' => "\"=\" is no operator. Compare with ==".to_owned(),
                '&' | '|' => format!("\"{first}\" is no operator. Write {first}{first}"),
                '?' => "\"?\" is no operator. Write if(condition, a, b)".to_owned(),
                _ => format!("{} can't stand here", quoted(&first.to_string())),
            })
        }
    }
}

/// Curly quotes are left out, so that a curly quote typed for a straight quote is an error and no
/// property's name.
fn is_name_char(c: char) -> bool {
    c.is_ascii_alphanumeric()
        || matches!(c, '_' | '$')
        || !(c.is_ascii() || c.is_whitespace() || "“”„‘’".contains(c))
}

fn split_while(text: &str, wanted: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|c| !wanted(c)).unwrap_or(text.len()))
}

/// In `1.isTruthy()` the dot is not the number's.
fn number(text: &str) -> (Token<'_>, &str) {
    fn after_digits(text: &str) -> Option<&str> {
        let (digits, rest) = split_while(text, |c| c.is_ascii_digit());
        (!digits.is_empty()).then_some(rest)
    }
    let rest = after_digits(text).unwrap_or(text);
    let rest = rest
        .strip_prefix('.')
        .and_then(after_digits)
        .unwrap_or(rest);
    let exponent = rest
        .strip_prefix(['e', 'E'])
        .map(|rest| rest.strip_prefix(['+', '-']).unwrap_or(rest));
    let rest = exponent.and_then(after_digits).unwrap_or(rest);
    let written = &text[..text.len() - rest.len()];
    let number = written.parse().unwrap_or(f64::NAN);
    (Token::Number(number), rest)
}

fn string(mut chars: Chars<'_>, quote: char) -> Option<(Token<'_>, &str)> {
    let mut units = Vec::new();
    loop {
        let meant = match chars.next()? {
            c if c == quote => break,
            '\\' => match chars.next()? {
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                'u' if let Some((hex, rest)) = chars.as_str().split_at_checked(4)
                    && let Ok(unit) = u16::from_str_radix(hex, 16) =>
                {
                    units.push(unit);
                    chars = rest.chars();
                    continue;
                }
                escaped => escaped,
            },
            c => c,
        };
        units.extend_from_slice(meant.encode_utf16(&mut [0; 2]));
    }
    let text = nfc(&String::from_utf16_lossy(&units)).into_owned();
    Some((Token::Text(text), chars.as_str()))
}

/// `text` follows the opening slash.
fn regex(text: &str) -> Option<(Token<'_>, &str)> {
    let mut chars = text.char_indices();
    let mut in_class = false;
    loop {
        match chars.next()? {
            (_, '\\') => {
                chars.next();
            }
            (_, bracket @ ('[' | ']')) => in_class = bracket == '[',
            (end, '/') if !in_class => {
                let (flags, rest) = split_while(chars.as_str(), |c| c.is_ascii_alphabetic());
                let source = text.get(..end)?;
                return Some((Token::Regex { source, flags }, rest));
            }
            _ => {}
        }
    }
}
