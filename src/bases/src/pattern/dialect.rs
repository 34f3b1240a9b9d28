//! A JavaScript regex in the spelling of `fancy-regex`.

use std::str::Chars;

const WORD: &str = "[0-9A-Za-z_]";

#[derive(Default)]
pub struct Translation {
    pub text: String,
    /// How long it would be with every repeat written out.
    pub positions: usize,
    /// It looks around or refers back, so one pass over a text may not be enough.
    pub backtracks: bool,
}

pub fn translate(source: &str, flags: &str) -> Translation {
    let modes: String = "ims".chars().filter(|&mode| flags.contains(mode)).collect();
    let mut result = Translation::default();
    let mut chars = source.chars();
    // The positions before each open group.
    let mut groups = Vec::new();
    // The positions of what a repeat would apply to.
    let mut last = 1_usize;
    while let Some(c) = chars.next() {
        let piece = match c {
            '\\' => escape(&mut chars, false, &mut result.backtracks),
            '[' => class(&mut chars),
            '.' if !flags.contains('s') => r"[^\n\r\x{2028}\x{2029}]".to_owned(),
            '{' if let Some((counts, most, rest)) = repeat(chars.as_str()) => {
                chars = rest.chars();
                result.positions = result.positions.saturating_add(last.saturating_mul(most));
                format!("{{{counts}}}")
            }
            '{' | '}' | ']' => format!("\\{c}"),
            _ => c.to_string(),
        };
        result.text.push_str(&piece);
        result.positions = result.positions.saturating_add(1);
        last = 1;
        if c == '(' {
            result.backtracks |=
                chars.as_str().starts_with('?') && !chars.as_str().starts_with("?:");
            groups.push(result.positions);
        } else if c == ')' {
            last = result.positions - groups.pop().unwrap_or(0);
        }
        // The engine reads `a++` as a repeat that never gives back.
        result.backtracks |= "*+?}".contains(c) && chars.as_str().starts_with('+');
    }
    if flags.contains('y') {
        result.text.insert_str(0, r"\G");
    }
    if !modes.is_empty() {
        result.text.insert_str(0, &format!("(?{modes})"));
    }
    result
}

/// `text` follows a `{`. Gives the counts as written, the largest, and what follows the `}`.
fn repeat(text: &str) -> Option<(&str, usize, &str)> {
    let (counts, rest) = text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != ',')?);
    let (fewest, most) = counts.split_once(',').unwrap_or((counts, ""));
    if fewest.is_empty() {
        return None;
    }
    let largest = if most.is_empty() { fewest } else { most };
    let largest = largest.parse().unwrap_or(usize::MAX);
    Some((counts, largest, rest.strip_prefix('}')?))
}

/// `chars` follow a `[`.
fn class(chars: &mut Chars<'_>) -> String {
    for (empty, meant) in [("]", r"[^\s\S]"), ("^]", r"[\s\S]")] {
        if let Some(rest) = chars.as_str().strip_prefix(empty) {
            *chars = rest.chars();
            return meant.to_owned();
        }
    }
    let mut text = "[".to_owned();
    while let Some(c) = chars.next() {
        match c {
            ']' => return text + "]",
            '\\' => text.push_str(&escape(chars, true, &mut false)),
            // Beside a class, as in `[\w-.]`, a hyphen spans no range.
            '-' if ends_with_class(&text) || starts_with_class(chars.as_str()) => {
                text.push_str(r"\-")
            }
            '[' | '&' | '~' => text.push_str(&format!(r"\x{{{:x}}}", u32::from(c))),
            _ => text.push(c),
        }
    }
    text
}

/// `translated` has `\d` and `\w` in brackets already.
fn ends_with_class(translated: &str) -> bool {
    let ends_in_bracket = translated.ends_with(']') && !translated.ends_with(r"\]");
    ends_in_bracket || translated.ends_with('-') || translated.ends_with(r"\s")
}

fn starts_with_class(source: &str) -> bool {
    let classes = [r"\d", r"\D", r"\s", r"\S", r"\w", r"\W"];
    classes.iter().any(|class| source.starts_with(class))
}

/// `chars` follow a backslash.
fn escape(chars: &mut Chars<'_>, in_class: bool, backtracks: &mut bool) -> String {
    let Some(c) = chars.next() else {
        return "\\".to_owned();
    };
    *backtracks |= matches!(c, 'b' | 'B' | 'k' | '1'..='9');
    match c {
        'd' => "[0-9]".to_owned(),
        'D' => "[^0-9]".to_owned(),
        'w' => WORD.to_owned(),
        'W' => WORD.replacen('[', "[^", 1),
        'b' if in_class => r"\x08".to_owned(),
        'b' => format!("(?:(?<={WORD})(?!{WORD})|(?<!{WORD})(?={WORD}))"),
        'B' => format!("(?:(?<={WORD})(?={WORD})|(?<!{WORD})(?!{WORD}))"),
        '0' => r"\x00".to_owned(),
        'p' | 'P' | 'u'
            if let Some(braced) = chars.as_str().strip_prefix('{')
                && let Some((name, rest)) = braced.split_once('}') =>
        {
            *chars = rest.chars();
            format!("\\{c}{{{name}}}")
        }
        's' | 'S' | 'f' | 'n' | 'r' | 't' | 'v' | 'x' | 'u' | 'k' | '1'..='9' => format!("\\{c}"),
        _ => format!(r"\x{{{:x}}}", u32::from(c)),
    }
}
