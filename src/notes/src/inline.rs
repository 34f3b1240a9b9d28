//! What Obsidian adds to Markdown's text: wikilinks and tags.
//!
//! They are found in the source, outside what the parser calls code: to Obsidian, a `*`, `_` or `|`
//! in a wikilink is no markup.

use unicode_normalization::char::is_combining_mark;

use crate::cover::Cover;
use crate::lines::slice;
use crate::link::Link;
use crate::parts::Tag;
use crate::structure::Collected;

/// How far a highlight's or strikethrough's other mark is looked for.
const SPAN_BYTES: usize = 400;

pub fn wikilinks(text: &str, start: usize, mut code: Cover) -> Vec<Link> {
    let body = slice(text, start..text.len());
    let mut links = Vec::new();
    // Where the text after the last `[[` starts, while that link is still open.
    let mut open = None;
    for in_body in memchr::memchr3_iter(b'[', b']', b'\n', body.as_bytes()) {
        let at = start + in_body;
        match text.as_bytes().get(at..at + 2) {
            Some(b"[[") if code.holds(at) || is_escaped(text, at) => open = None,
            Some(b"[[") => open = Some(at + 2),
            Some(b"]]") => {
                if let Some(inner_start) = open.take() {
                    links.extend(Link::wiki(text, inner_start..at));
                }
            }
            Some([b'\n', _]) => open = None,
            _ => {}
        }
    }
    links
}

fn is_escaped(text: &str, offset: usize) -> bool {
    let before = slice(text, 0..offset);
    let backslashes = before.len() - before.trim_end_matches('\\').len();
    backslashes % 2 == 1
}

/// A tag starts after white space or markup.
pub fn tags(text: &str, start: usize, found: &Collected, mut hidden: Cover) -> Vec<Tag> {
    let starts_tag = |at: usize| {
        let previous = slice(text, start..at).chars().next_back();
        let follows_markdown =
            || found.hashes_after_markup.binary_search(&at).is_ok() && !is_escaped(text, at);
        previous.is_none_or(char::is_whitespace)
            || follows_markdown()
            || follows_obsidian_markup(text, at)
    };
    let mut tags = Vec::new();
    for in_body in memchr::memchr_iter(b'#', slice(text, start..text.len()).as_bytes()) {
        let offset = start + in_body;
        if hidden.holds(offset) || !starts_tag(offset) {
            continue;
        }
        // The `_` that closes emphasis ends the tag.
        let underscores = &found.closing_underscores;
        let passed = underscores.partition_point(|&underscore| underscore <= offset);
        let limit = underscores.get(passed).copied().unwrap_or(text.len());
        if let Some(name) = tag_at_start(slice(text, offset + 1..limit)) {
            let name = name.to_owned();
            tags.push(Tag { name, offset });
        }
    }
    tags
}

/// After an escaped character, a wikilink, or the opening mark of `==a highlight==` or `~~a
/// strikethrough~~`.
fn follows_obsidian_markup(text: &str, at: usize) -> bool {
    let before = slice(text, 0..at);
    let is_closed = |mark: &str| {
        let after = slice(text, at..text.floor_char_boundary(at + SPAN_BYTES));
        after.lines().next().is_some_and(|line| line.contains(mark))
    };
    let follows_escape =
        before.ends_with(|c: char| c.is_ascii_punctuation()) && is_escaped(text, at - 1);
    let opens_span = |mark: &&str| before.ends_with(mark) && is_closed(mark);
    follows_escape || before.ends_with("]]") || ["==", "~~"].iter().any(opens_span)
}

pub fn tag_at_start(text: &str) -> Option<&str> {
    let name = text.split(|c| !is_tag_char(c)).next()?;
    (!name.chars().all(char::is_numeric)).then_some(name)
}

pub fn is_tag_char(c: char) -> bool {
    let is_joiner = matches!(c, '\u{200c}' | '\u{200d}' | '\u{e0020}'..='\u{e007f}');
    let is_emoji = matches!(
        c,
        '\u{2194}'..='\u{21aa}'
            | '\u{231a}'..='\u{23ff}'
            | '\u{25aa}'..='\u{27bf}'
            | '\u{2934}'..='\u{2935}'
            | '\u{2b00}'..='\u{2bff}'
            | '\u{1f000}'..='\u{1faff}'
            | '‼' | '⁉' | '™' | '〰' | '〽' | '㊗' | '㊙'
    );
    c.is_alphanumeric()
        || matches!(c, '_' | '-' | '/')
        || is_emoji
        || is_joiner
        || is_combining_mark(c)
}
