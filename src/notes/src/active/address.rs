//! Telling an address on another machine, however it is spelled.

use std::borrow::Cow;

/// A browser adds the slashes after these itself.
const WEB_SCHEMES: [&str; 5] = ["http", "https", "ftp", "ws", "wss"];
/// The named character references that can stand in the start of an address, or in a Templater
/// command's.
const REFERENCES: [(&str, char); 14] = [
    ("amp", '&'),
    ("colon", ':'),
    ("sol", '/'),
    ("bsol", '\\'),
    ("period", '.'),
    ("commat", '@'),
    ("lpar", '('),
    ("Tab", '\t'),
    ("NewLine", '\n'),
    ("lt", '<'),
    ("LT", '<'),
    ("gt", '>'),
    ("percnt", '%'),
    ("plus", '+'),
];

/// `written` as a browser reads it, if it leads to another machine.
pub fn remote(written: &str) -> Option<String> {
    let address = written
        .trim_matches(|c: char| c <= ' ')
        .replace(['\t', '\n', '\r'], "")
        .replace('\\', "/");
    if address.starts_with("//") {
        return Some(format!("https:{address}"));
    }
    let (scheme, rest) = address.split_once(':')?;
    let is_web = WEB_SCHEMES
        .iter()
        .any(|web| web.eq_ignore_ascii_case(scheme));
    let is_shared_folder =
        scheme.eq_ignore_ascii_case("file") && rest.starts_with("//") && !rest.starts_with("///");
    let names_a_host = !rest.trim_start_matches('/').is_empty();
    let is_remote = is_shared_folder || (is_web && names_a_host);
    is_remote.then_some(address)
}

/// `text` itself if it is a remote address, and else those among its words.
pub fn remote_addresses(text: &str) -> Vec<String> {
    let is_break = |c: char| {
        c.is_whitespace() || matches!(c, '(' | ')' | '[' | ']' | '<' | '>' | '"' | '\'' | ',')
    };
    if let Some(address) = remote(text) {
        return vec![address];
    }
    text.split(is_break)
        .filter(|word| word.len() > "//".len())
        .filter_map(remote)
        .collect()
}

/// Resolves Markdown's backslashes, and character references.
pub fn unescaped(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        if character == '\\'
            && let Some(escaped) = characters.next_if(char::is_ascii_punctuation)
        {
            plain.push(escaped);
        } else {
            plain.push(character);
        }
    }
    without_references(&plain).into_owned()
}

/// Resolves references like `&#104;` and `&colon;`.
pub fn without_references(text: &str) -> Cow<'_, str> {
    let Some((start, rest)) = text.split_once('&') else {
        return Cow::Borrowed(text);
    };
    let mut plain = start.to_owned();
    for piece in rest.split('&') {
        let (character, after) = reference(piece).unwrap_or(('&', piece));
        plain.push(character);
        plain.push_str(after);
    }
    Cow::Owned(plain)
}

/// The character that the text after an `&` stands for, and what follows it.
fn reference(text: &str) -> Option<(char, &str)> {
    let Some(number) = text.strip_prefix('#') else {
        return REFERENCES.iter().find_map(|(name, character)| {
            text.strip_prefix(name)?
                .strip_prefix(';')
                .map(|after| (*character, after))
        });
    };
    let hex_number = number.strip_prefix(['x', 'X']);
    let radix = if hex_number.is_some() { 16 } else { 10 };
    let number = hex_number.unwrap_or(number);
    let length = number
        .find(|c: char| !c.is_digit(radix))
        .unwrap_or(number.len());
    let (digits, after) = number.split_at(length);
    let character = char::from_u32(u32::from_str_radix(digits, radix).ok()?)?;
    // A browser needs no semicolon after a number.
    Some((character, after.strip_prefix(';').unwrap_or(after)))
}
