//! Comparing users' text, and showing it safely.

use std::borrow::Cow;

use unicode_normalization::{UnicodeNormalization, is_nfc};

pub fn nfc(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || is_nfc(text) {
        Cow::Borrowed(text)
    } else {
        Cow::Owned(text.nfc().collect())
    }
}

/// Obsidian reads a no-break space in a name as a plain one.
pub fn plain_spaces(name: &str) -> Cow<'_, str> {
    const NO_BREAK: [char; 2] = ['\u{a0}', '\u{202f}'];
    if name.contains(NO_BREAK) {
        Cow::Owned(name.replace(NO_BREAK, " "))
    } else {
        Cow::Borrowed(name)
    }
}

/// Equal for two names that differ only in letter case, Unicode form or the kind of their spaces.
pub fn fold_name(name: &str) -> String {
    if name.is_ascii() {
        return name.to_ascii_lowercase();
    }
    // By character: `str::to_lowercase` treats a sigma by its place in the word.
    let name = plain_spaces(name);
    let lower = name.nfd().flat_map(char::to_lowercase);
    lower
        .map(|c| if c == 'ς' { 'σ' } else { c })
        .nfc()
        .collect()
}

pub fn without_bom(text: &str) -> &str {
    text.strip_prefix('\u{feff}').unwrap_or(text)
}

/// A byte that isn't UTF-8 reads as `?`, which keeps every offset.
pub fn decoded(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(bytes) {
        return Cow::Borrowed(text);
    }
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(std::iter::repeat_n('?', chunk.invalid().len()));
    }
    Cow::Owned(text)
}

/// Like [`decoded`], and it also gives the ASCII of a file in UTF-16. Offsets don't hold.
pub fn readable(bytes: &[u8]) -> Cow<'_, str> {
    match bytes
        .strip_prefix(b"\xff\xfe")
        .or_else(|| bytes.strip_prefix(b"\xfe\xff"))
    {
        Some(utf16) => Cow::Owned(decoded(utf16).replace('\0', "")),
        None => decoded(bytes),
    }
}

/// At most `chars` characters, with an ellipsis where text was cut.
pub fn shorten(text: &str, chars: usize) -> Cow<'_, str> {
    match text.char_indices().nth(chars) {
        Some((end, _)) => Cow::Owned(format!("{}…", &text[..end])),
        None => Cow::Borrowed(text),
    }
}

/// Spells out control codes, invisible characters and the marks that reorder text, but keeps line
/// feeds and tabs.
pub fn printable(text: &str) -> String {
    spell_out(text, |c| c != '\n' && c != '\t' && steers_display(c))
}

/// Like [`printable`], for text that must stay on one line.
pub fn printable_line(text: &str) -> String {
    spell_out(text, steers_display)
}

/// Spells out only the characters that take no room, in which text can hide from a reader but not
/// from a model.
pub fn with_invisibles_shown(text: &str) -> String {
    spell_out(text, |_| false)
}

/// A byte that isn't UTF-8 is spelled like `\xe9`.
pub fn with_bytes_shown(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(bytes) {
        return Cow::Borrowed(text);
    }
    let mut shown = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        shown.push_str(chunk.valid());
        shown.push_str(&chunk.invalid().escape_ascii().to_string());
    }
    Cow::Owned(shown)
}

pub fn steers_display(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Zero-width spaces, fillers, invisible operators, tag letters and the rare variation selectors.
fn is_invisible(c: char) -> bool {
    matches!(
        c,
        '\u{34f}' | '\u{115f}' | '\u{1160}' | '\u{180e}' | '\u{200b}' | '\u{3164}' | '\u{ffa0}'
            | '\u{2060}'..='\u{2065}'
            | '\u{206a}'..='\u{206f}'
            | '\u{fff9}'..='\u{fffb}'
            | '\u{1d173}'..='\u{1d17a}'
            | '\u{e0000}'..='\u{e0fff}'
    )
}

/// Joiners, direction marks, soft hyphens, variation selectors and the byte-order mark. Emoji and
/// many scripts need one or two in a row, and a longer row is a message.
fn is_quiet(c: char) -> bool {
    matches!(
        c,
        '\u{ad}' | '\u{61c}' | '\u{200c}'..='\u{200f}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}'
    )
}

fn spell_out(text: &str, unsafe_char: impl Fn(char) -> bool) -> String {
    let mut shown = String::with_capacity(text.len());
    let mut quiet_in_a_row = 0;
    for c in text.chars() {
        quiet_in_a_row = if is_quiet(c) { quiet_in_a_row + 1 } else { 0 };
        if unsafe_char(c) || is_invisible(c) || quiet_in_a_row > 2 {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_fold_across_case_and_form() {
        assert_eq!(fold_name("CAFE\u{301}.md"), fold_name("café.md"));
        assert_eq!(fold_name("ΟΔΟΣ"), fold_name("οδος"));
        assert_ne!(fold_name("cafe"), fold_name("café"));
    }

    #[test]
    fn invisible_characters_are_spelled_out_but_not_those_that_a_script_needs() {
        assert_eq!(
            printable("a\u{200b}b\u{e0068}\u{e0101}"),
            "a\\u{200b}b\\u{e0068}\\u{e0101}"
        );
        assert_eq!(
            printable("\u{200c}\u{200d}\u{200c}"),
            "\u{200c}\u{200d}\\u{200c}"
        );
        let ordinary = "\u{feff}❤\u{fe0f}\u{200d}🔥 می\u{200c}روم";
        assert_eq!(printable(ordinary), ordinary);
    }

    #[test]
    fn control_codes_are_spelled_out() {
        assert_eq!(
            printable("a\u{1b}[2J\r\n\u{202e}"),
            "a\\u{1b}[2J\\r\n\\u{202e}"
        );
        assert_eq!(printable_line("a\nb\0"), "a\\nb\\u{0}");
    }
}
