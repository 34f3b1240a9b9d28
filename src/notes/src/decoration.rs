//! What people put around the words of a heading or a task: emoji, tags, HTML and Markdown's marks.

use itertools::Itertools;
use protocol::text::fold_name;
use unicode_normalization::char::is_combining_mark;

use crate::inline::{is_tag_char, tag_at_start};
use crate::typography::plain_twin;

const EMOJI_STYLE: char = '\u{fe0f}';
const KEYCAP: char = '\u{20e3}';

/// Folded, with plain quotes and single spaces.
pub fn without_markup(text: &str) -> String {
    let bare = fold_name(text).replace(['*', '_', '`', '[', ']', '~', '=', '\\'], "");
    let bare: String = bare.chars().map(plain_twin).collect();
    bare.split_whitespace().join(" ")
}

/// Like [`without_markup`], and without emoji, tags, HTML and a closing colon, unless nothing else
/// is there.
pub fn without_decoration(text: &str) -> String {
    let words = without_html(text)
        .split_whitespace()
        .filter(|word| !is_tag(word))
        .join(" ");
    let is_keycap = |rest: &str| {
        rest.chars().nth(1) == Some(EMOJI_STYLE) && rest.chars().nth(2) == Some(KEYCAP)
    };
    let kept = words
        .char_indices()
        .filter(|&(at, c)| !is_emoji(c) && !is_keycap(words.split_at(at).1));
    let bare = without_markup(&kept.map(|(_, c)| c).collect::<String>());
    match bare.trim_end_matches([':', '：', ' ']) {
        "" => without_markup(text),
        bare => bare.to_owned(),
    }
}

pub fn emoji(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|&c| is_emoji(c) && c != EMOJI_STYLE)
}

/// Folded, each with its `#`.
pub fn tags(text: &str) -> impl Iterator<Item = String> {
    text.split_whitespace()
        .filter(|word| is_tag(word))
        .map(fold_name)
}

fn is_tag(word: &str) -> bool {
    let name = word.trim_end_matches(':').strip_prefix('#');
    name.is_some_and(|name| tag_at_start(name) == Some(name))
}

/// A tag may hold letters, digits, three kinds of punctuation, and emoji.
fn is_emoji(c: char) -> bool {
    matches!(c, EMOJI_STYLE | KEYCAP | 'ℹ')
        || (!c.is_ascii() && is_tag_char(c) && !c.is_alphanumeric() && !is_combining_mark(c))
}

fn without_html(text: &str) -> String {
    let opens_element =
        |rest: &str| rest.starts_with(|c: char| c.is_ascii_alphabetic() || matches!(c, '/' | '!'));
    let mut kept = String::new();
    for piece in text.split_inclusive('>') {
        match piece.rsplit_once('<') {
            Some((before, element)) if opens_element(element) && element.ends_with('>') => {
                kept.push_str(before)
            }
            _ => kept.push_str(piece),
        }
    }
    kept.replace("&nbsp;", " ")
}
