//! What Obsidian adds to Markdown's text: wikilinks and tags.
//!
//! They are found in the source, outside what the parser calls code: to Obsidian, a `*`, `_` or `|`
//! in a wikilink is no markup.

use unicode_normalization::char::is_combining_mark;

use crate::cover::Cover;
use crate::lines::slice;
use crate::link::Link;
use crate::parts::Tag;
use crate::structure::Found;

/// How far a highlight's or strikethrough's other mark is looked for.
const SPAN_BYTES: usize = 400;

pub fn wikilinks(text: &str, start: usize, mut code: Cover) -> Vec<Link> {
    let bytes = text.as_bytes();
    let mut links = Vec::new();
    let mut open = None;
    for at in memchr::memchr3_iter(b'[', b']', b'\n', slice(text, start..text.len()).as_bytes())
        .map(|at| start + at)
    {
        match bytes.get(at..at + 2) {
            Some(b"[[") => open = (!code.holds(at) && !is_escaped(text, at)).then_some(at + 2),
            Some(b"]]") => links.extend(open.take().and_then(|inner| Link::wiki(text, inner..at))),
            Some([b'\n', _]) => open = None,
            _ => {}
        }
    }
    links
}

fn is_escaped(text: &str, offset: usize) -> bool {
    slice(text, 0..offset)
        .bytes()
        .rev()
        .take_while(|&byte| byte == b'\\')
        .count()
        % 2
        == 1
}

/// A tag starts after white space or markup.
pub fn tags(text: &str, start: usize, found: &Found, mut hidden: Cover) -> Vec<Tag> {
    let starts_tag = |at: usize| {
        slice(text, start..at)
            .chars()
            .next_back()
            .is_none_or(char::is_whitespace)
            || (found.hashes_after_markup.binary_search(&at).is_ok() && !is_escaped(text, at))
            || follows_obsidian_markup(text, at)
    };
    let tag = |at: usize| {
        let underscores = &found.closing_underscores;
        let limit = underscores.get(underscores.partition_point(|&underscore| underscore <= at));
        let name = tag_at_start(text.get(at + 1..limit.copied().unwrap_or(text.len()))?)?;
        Some(Tag {
            name: name.to_owned(),
            offset: at,
        })
    };
    let hashes =
        memchr::memchr_iter(b'#', slice(text, start..text.len()).as_bytes()).map(|at| start + at);
    hashes
        .filter(|&at| !hidden.holds(at) && starts_tag(at))
        .filter_map(tag)
        .collect()
}

/// After an escaped character, a wikilink, or the opening mark of `==a highlight==` or `~~a
/// strikethrough~~`.
fn follows_obsidian_markup(text: &str, at: usize) -> bool {
    let before = slice(text, 0..at);
    let is_closed = |mark: &str| {
        let after = slice(text, at..text.floor_char_boundary(at + SPAN_BYTES));
        after.lines().next().is_some_and(|line| line.contains(mark))
    };
    (before.ends_with(|c: char| c.is_ascii_punctuation()) && is_escaped(text, at - 1))
        || before.ends_with("]]")
        || ["==", "~~"]
            .iter()
            .any(|mark| before.ends_with(mark) && is_closed(mark))
}

pub fn tag_at_start(text: &str) -> Option<&str> {
    let name = text.split(|c| !is_tag_char(c)).next()?;
    (!name.chars().all(char::is_numeric)).then_some(name)
}

pub fn is_tag_char(c: char) -> bool {
    let joiner = matches!(c, '\u{200c}' | '\u{200d}' | '\u{e0020}'..='\u{e007f}');
    let emoji = matches!(c, '\u{2194}'..='\u{21aa}' | '\u{231a}'..='\u{23ff}' | '\u{25aa}'..='\u{27bf}')
        || matches!(c, '\u{2934}' | '\u{2935}' | '\u{2b00}'..='\u{2bff}' | '\u{1f000}'..='\u{1faff}')
        || matches!(c, '‼' | '⁉' | '™' | '〰' | '〽' | '㊗' | '㊙');
    c.is_alphanumeric() || matches!(c, '_' | '-' | '/') || emoji || joiner || is_combining_mark(c)
}
