//! A Moment.js format as a series of tokens and literal text.

use crate::lines::slice;

/// Longest first among those that start alike.
const TOKENS: &[&str] = &[
    "YYYYYY",
    "YYYYY",
    "YYYY",
    "YY",
    "Y",
    "MMMM",
    "MMM",
    "MM",
    "Mo",
    "M",
    "DDDD",
    "DDDo",
    "DDD",
    "DD",
    "Do",
    "D",
    "dddd",
    "ddd",
    "dd",
    "do",
    "d",
    "e",
    "E",
    "ggggg",
    "gggg",
    "gg",
    "GGGGG",
    "GGGG",
    "GG",
    "Qo",
    "Q",
    "ww",
    "wo",
    "w",
    "WW",
    "Wo",
    "W",
    "HH",
    "H",
    "hh",
    "h",
    "kk",
    "k",
    "mm",
    "m",
    "ss",
    "s",
    "SSSSSSSSS",
    "SSSSSSSS",
    "SSSSSSS",
    "SSSSSS",
    "SSSSS",
    "SSSS",
    "SSS",
    "SS",
    "S",
    "A",
    "a",
    "ZZ",
    "Z",
    "zz",
    "z",
    "X",
    "x",
    "yyyy",
    "yyy",
    "yy",
    "yo",
    "y",
    "NNNNN",
    "NNNN",
    "NNN",
    "NN",
    "N",
    "LTS",
    "LT",
    "LLLL",
    "LLL",
    "LL",
    "L",
    "llll",
    "lll",
    "ll",
    "l",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Piece<'a> {
    Token(&'static str),
    Text(&'a str),
}

impl Piece<'_> {
    pub fn token(&self) -> Option<&'static str> {
        if let Self::Token(token) = self {
            Some(token)
        } else {
            None
        }
    }
}

pub fn pieces(mut rest: &str) -> impl Iterator<Item = Piece<'_>> {
    std::iter::from_fn(move || {
        let (piece, length) = piece_at_start(rest)?;
        rest = slice(rest, length..rest.len());
        Some(piece)
    })
}

/// The first piece of `pattern`, and how many bytes spell it.
fn piece_at_start(pattern: &str) -> Option<(Piece<'_>, usize)> {
    let (first, after) = pattern.split_at(pattern.chars().next()?.len_utf8());
    if first == "["
        && let Some((text, _)) = after.split('[').next()?.rsplit_once(']')
    {
        return Some((Piece::Text(text), text.len() + "[]".len()));
    }
    if first == "\\" {
        let next_character = slice(after, 0..after.ceil_char_boundary(1));
        let escaped = token_at_start(after).unwrap_or(next_character);
        return Some((Piece::Text(escaped), first.len() + escaped.len()));
    }
    match token_at_start(pattern) {
        Some(token) => Some((Piece::Token(token), token.len())),
        None => Some((Piece::Text(first), first.len())),
    }
}

pub fn tokens(pattern: &str) -> impl Iterator<Item = &'static str> {
    pieces(pattern).filter_map(|piece| piece.token())
}

fn token_at_start(text: &str) -> Option<&'static str> {
    let first = text.bytes().next().filter(u8::is_ascii_alphabetic)?;
    TOKENS
        .iter()
        .copied()
        .find(|token| token.as_bytes()[0] == first && text.starts_with(token))
}
