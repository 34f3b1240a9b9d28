//! The files that a note's HTML shows or leads to, as in `<img src="map.png">`.

use std::ops::Range;

use crate::cover::Cover;
use crate::lines::slice;
use crate::link::{Link, LinkStyle};

const ATTRIBUTES: [&str; 3] = ["src", "href", "poster"];

/// `markup` holds the note's HTML, and `code` its comments and scripts.
pub fn addresses(text: &str, markup: &[Range<usize>], code: &[Range<usize>]) -> Vec<Link> {
    let mut links = Vec::new();
    for range in markup {
        let source = slice(text, range.clone());
        if !source.trim_ascii_start().starts_with('<') {
            continue;
        }
        let up_to_end = slice(text, 0..range.end);
        for (sign, _) in source.match_indices('=') {
            links.extend(address_after(up_to_end, range.start + sign));
        }
    }
    if !links.is_empty() {
        links.sort_by_key(|link| link.range.start);
        let mut in_code = Cover::new(code.iter().cloned());
        links.retain(|link| !in_code.holds(link.range.start));
    }
    links
}

/// The value after the `=` at `sign`, if its attribute takes an address.
fn address_after(html: &str, sign: usize) -> Option<Link> {
    let before = slice(html, 0..sign).trim_ascii_end();
    let before_name = before.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    let name = slice(before, before_name.len()..before.len());
    let takes_an_address = ATTRIBUTES
        .iter()
        .any(|known| known.eq_ignore_ascii_case(name));
    if !takes_an_address || !before_name.ends_with(char::is_whitespace) {
        return None;
    }
    let value = slice(html, sign + 1..html.len()).trim_ascii_start();
    let start = html.len() - value.len();
    match value.chars().next()? {
        quote @ ('"' | '\'') => {
            let length = slice(value, 1..value.len()).find(quote)?;
            Link::address(html, start + 1..start + 1 + length, LinkStyle::Html)
        }
        _ => {
            let length = value.find(|c: char| c.is_whitespace() || c == '>')?;
            Link::address(html, start..start + length, LinkStyle::Markdown)
        }
    }
}
