//! Regexes as Obsidian takes them. JavaScript reads much as plain text that Rust's syntax refuses.

use std::str::Chars;

/// One piece of a regex, in Rust's syntax.
enum Atom {
    Character(char),
    /// A class such as `\w`, or anything else that can't end a range.
    Other(String),
}

/// What JavaScript means by `source`. Look-around and backreferences stay as they are, and so are
/// still refused.
pub fn translate(source: &str) -> String {
    let mut translated = String::new();
    let mut chars = source.chars();
    while let Some(c) = chars.next() {
        match c {
            '\\' => translated.push_str(&escape(&mut chars, false).spelled()),
            '[' => translated.push_str(&class(&mut chars)),
            '{' if !starts_a_count(chars.as_str()) => translated.push_str(r"\{"),
            _ => translated.push(c),
        }
    }
    translated
}

impl Atom {
    fn spelled(&self) -> String {
        match self {
            Self::Character(c) => format!(r"\x{{{:x}}}", u32::from(*c)),
            Self::Other(text) => text.clone(),
        }
    }
}

/// `rest` follows a `{`.
fn starts_a_count(rest: &str) -> bool {
    let Some((counts, _)) = rest.split_once('}') else {
        return false;
    };
    let (fewest, most) = counts.split_once(',').unwrap_or((counts, ""));
    !fewest.is_empty()
        && fewest
            .bytes()
            .chain(most.bytes())
            .all(|byte| byte.is_ascii_digit())
}

/// `chars` follow a `[`.
fn class(chars: &mut Chars<'_>) -> String {
    let is_negated = skip(chars, "^");
    if skip(chars, "]") {
        return if is_negated { r"[\s\S]" } else { r"[^\s\S]" }.to_owned();
    }
    let mut class = if is_negated { "[^" } else { "[" }.to_owned();
    while !skip(chars, "]") {
        let Some(first) = member(chars) else {
            return class;
        };
        class.push_str(&first.spelled());
        if !chars.as_str().starts_with("-]") && skip(chars, "-") {
            let Some(last) = member(chars) else {
                return class;
            };
            // Beside a class, as in `[\w-.]`, a hyphen spans no range.
            let is_range = matches!((&first, &last), (Atom::Character(_), Atom::Character(_)));
            class.push_str(if is_range { "-" } else { r"\-" });
            class.push_str(&last.spelled());
        }
    }
    class + "]"
}

fn member(chars: &mut Chars<'_>) -> Option<Atom> {
    let c = chars.next()?;
    Some(if c == '\\' {
        escape(chars, true)
    } else {
        Atom::Character(c)
    })
}

/// `chars` follow a backslash.
fn escape(chars: &mut Chars<'_>, is_in_class: bool) -> Atom {
    let Some(c) = chars.next() else {
        return Atom::Other(r"\".to_owned());
    };
    let rest = chars.as_str();
    Atom::Character(match c {
        'b' if is_in_class => '\u{8}',
        'b' | 'B' | 'd' | 'D' | 's' | 'S' | 'w' | 'W' | '1'..='9' => {
            return Atom::Other(format!(r"\{c}"));
        }
        'k' if rest.starts_with('<') => return Atom::Other(r"\k".to_owned()),
        'p' | 'P' | 'u'
            if let Some((name, after)) =
                rest.strip_prefix('{').and_then(|it| it.split_once('}')) =>
        {
            *chars = after.chars();
            return Atom::Other(format!(r"\{c}{{{name}}}"));
        }
        'c' if rest.starts_with(|letter: char| letter.is_ascii_alphabetic()) => chars
            .next()
            .map_or(c, |letter| char::from(letter as u8 % 32)),
        'x' => hexadecimal(chars, 2)
            .and_then(|code| char::from_u32(code.into()))
            .unwrap_or(c),
        'u' => code_units(chars).unwrap_or(c),
        '0' => '\0',
        'f' => '\u{c}',
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        'v' => '\u{b}',
        _ => c,
    })
}

/// `chars` follow a `\u`. An emoji takes two of them.
fn code_units(chars: &mut Chars<'_>) -> Option<char> {
    let first = hexadecimal(chars, 4)?;
    let is_half = char::from_u32(first.into()).is_none();
    let second = if is_half && skip(chars, r"\u") {
        hexadecimal(chars, 4)
    } else {
        None
    };
    let decoded = char::decode_utf16([first].into_iter().chain(second)).next()?;
    Some(decoded.unwrap_or(char::REPLACEMENT_CHARACTER))
}

fn hexadecimal(chars: &mut Chars<'_>, length: usize) -> Option<u16> {
    let (digits, rest) = chars.as_str().split_at_checked(length)?;
    if !digits.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        return None;
    }
    *chars = rest.chars();
    u16::from_str_radix(digits, 16).ok()
}

fn skip(chars: &mut Chars<'_>, prefix: &str) -> bool {
    let Some(rest) = chars.as_str().strip_prefix(prefix) else {
        return false;
    };
    *chars = rest.chars();
    true
}
