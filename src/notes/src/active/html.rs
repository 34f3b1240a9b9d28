//! HTML that fetches or runs something.

use std::ops::Range;

use super::address::{remote, remote_addresses, without_references};
use super::raw_html::is_empty_line;
use super::{Active, ActiveSet};
use crate::lines::slice;

const FRAMES: [&str; 6] = ["iframe", "frame", "object", "embed", "webview", "portal"];
/// Attributes whose address is fetched with no click.
const FETCHED: [&str; 9] = [
    "src",
    "srcset",
    "imagesrcset",
    "poster",
    "background",
    "data",
    "lowsrc",
    "to",
    "values",
];
/// The elements of which that is also true of `href`.
const FETCHING_BY_HREF: [&str; 6] = ["image", "use", "feimage", "link", "base", "script"];
/// What makes a style fetch. A backslash can spell any of the others.
const FETCHING_STYLES: [&str; 5] = ["url(", "image-set(", "src(", "@import", "\\"];

const MOST_READINGS: usize = 32;

struct Tag<'a> {
    /// In lower case, as are the attributes' names.
    name: String,
    attributes: Vec<(String, &'a str)>,
    written: &'a str,
}

/// Each `<` is tried, also inside another tag: whether the outer tag is a tag depends on the
/// Markdown parser. `raw` has the ranges, in order, that a browser may get as they stand.
pub fn find(text: &str, raw: &[Range<usize>], found: &mut ActiveSet) {
    // Tags inside tags are read again, and only a text that is made to confuse has many.
    let mut allowance = MOST_READINGS * text.len();
    for start in memchr::memchr_iter(b'<', text.as_bytes()) {
        let Some(tag) = Tag::at_start(slice(text, start..text.len())) else {
            continue;
        };
        let Some(left) = allowance.checked_sub(tag.written.len()) else {
            found.insert(Active::code("HTML that is too tangled to check", text));
            return;
        };
        allowance = left;
        let rest = slice(text, start + tag.written.len()..text.len());
        let passed = raw.partition_point(|range| range.end <= start);
        let is_raw = raw.get(passed).is_some_and(|range| range.contains(&start));
        if !is_raw && tag.is_prose(rest) {
            continue;
        }
        tag.judge(found);
        match tag.name.as_str() {
            "script" => {
                let script = up_to_end_tag(rest, "script");
                found.insert(Active::code("an HTML script", script));
            }
            "style" => in_style(up_to_end_tag(rest, "style"), found),
            _ => {}
        }
    }
}

/// Also ends at the next start of such an element, which is judged by itself.
fn up_to_end_tag<'a>(text: &'a str, name: &str) -> &'a str {
    let names_it = |at: &usize| {
        let after = slice(text, at + 1..text.len());
        let after = after.strip_prefix('/').unwrap_or(after);
        after
            .get(..name.len())
            .is_some_and(|own| own.eq_ignore_ascii_case(name))
    };
    let end = memchr::memchr_iter(b'<', text.as_bytes()).find(names_it);
    slice(text, 0..end.unwrap_or(text.len()))
}

impl<'a> Tag<'a> {
    fn at_start(text: &'a str) -> Option<Self> {
        if !starts_a_tag(text) {
            return None;
        }
        let ends_a_name = |c: char| c.is_ascii_whitespace() || matches!(c, '/' | '>' | '<');
        let (name, mut rest) = split_before(slice(text, 1..text.len()), ends_a_name);
        let name = name.to_ascii_lowercase();
        let mut attributes = Vec::new();
        loop {
            rest = past_spaces(rest);
            // So that prose like `a<b` doesn't reach to the end. The attributes that follow count
            // for the next tag.
            let is_at_next_tag = starts_a_tag(rest) && !FETCHING_BY_HREF.contains(&name.as_str());
            if rest.is_empty() || rest.starts_with('>') || is_at_next_tag {
                return Some(Self {
                    name,
                    attributes,
                    written: slice(text, 0..text.len() - rest.len()),
                });
            }
            if let Some(after) = rest.strip_prefix(['/', '<']) {
                rest = after;
                continue;
            }
            let (key, after) = split_before(rest, |c| ends_a_name(c) || c == '=');
            rest = past_spaces(after);
            if let Some(assigned) = rest.strip_prefix('=') {
                let (value, after) = value_at_start(past_spaces(assigned));
                attributes.push((key.to_ascii_lowercase(), value));
                rest = after;
            }
        }
    }

    /// As in `a<b`: Markdown takes it for a tag only if it has a proper name, and ends in its
    /// paragraph.
    fn is_prose(&self, rest: &str) -> bool {
        let is_in_name = |c: char| c.is_ascii_alphanumeric() || "-_:".contains(c);
        if !self.name.chars().all(is_in_name) {
            return true;
        }
        let mut lines = self.written.split_inclusive('\n');
        match lines.find(|line| is_empty_line(line) || line.contains('>')) {
            Some(line) => is_empty_line(line),
            None => rest.is_empty(),
        }
    }

    fn judge(&self, found: &mut ActiveSet) {
        let name = self.name.as_str();
        // `a<object` in prose is no tag: a frame without attributes shows nothing.
        if name == "script" || (FRAMES.contains(&name) && !self.attributes.is_empty()) {
            found.insert(Active::code(format!("an HTML {name}"), self.written));
        }
        for (key, value) in &self.attributes {
            let value = without_references(value);
            let is_href = key == "href" || key.ends_with(":href");
            if FETCHED.contains(&key.as_str()) || (is_href && FETCHING_BY_HREF.contains(&name)) {
                found.extend(remote(&value).map(Active::Embed));
                // `srcset` and `values` are lists.
                let later_entries = value.split([',', ';']).skip(1);
                found.extend(later_entries.filter_map(remote).map(Active::Embed));
            } else if name == "meta" && key == "content" {
                found.extend(value.split('=').filter_map(remote).map(Active::Embed));
            } else if key == "style" || value.to_ascii_lowercase().starts_with("url(") {
                in_style(&value, found);
            }
            let is_handler = key.len() > "once".len()
                && key.starts_with("on")
                && key.chars().all(|c| c.is_ascii_alphabetic());
            let scheme: String = value
                .chars()
                .filter(|c| *c > ' ')
                .take("javascript:".len())
                .collect();
            if is_handler || scheme.eq_ignore_ascii_case("javascript:") {
                found.insert(Active::code("an HTML script", &value));
            }
        }
    }
}

fn starts_a_tag(text: &str) -> bool {
    text.strip_prefix('<')
        .is_some_and(|name| name.starts_with(|c: char| c.is_ascii_alphabetic()))
}

fn in_style(style: &str, found: &mut ActiveSet) {
    let lower = style.to_ascii_lowercase();
    if !FETCHING_STYLES.iter().any(|mark| lower.contains(mark)) {
        return;
    }
    if style.contains('\\') {
        found.insert(Active::code(
            "a style with escapes, which can hide an address",
            style,
        ));
    }
    found.extend(remote_addresses(style).into_iter().map(Active::Embed));
    // An address in quotes may hold spaces and brackets.
    let between_quotes = style.split(['"', '\'']);
    found.extend(between_quotes.filter_map(remote).map(Active::Embed));
}

/// Also past the `>` marks that start a line of a quote or callout, which Markdown takes away.
fn past_spaces(text: &str) -> &str {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_whitespace());
    let has_new_line = slice(text, 0..text.len() - rest.len()).contains(['\n', '\r']);
    if has_new_line {
        rest.trim_start_matches(|c: char| c.is_ascii_whitespace() || c == '>')
    } else {
        rest
    }
}

/// An attribute's value, and what follows it.
fn value_at_start(text: &str) -> (&str, &str) {
    for quote in ['"', '\''] {
        if let Some(quoted) = text.strip_prefix(quote) {
            return quoted.split_once(quote).unwrap_or((quoted, ""));
        }
    }
    split_before(text, |c| c.is_ascii_whitespace() || c == '>')
}

fn split_before(text: &str, is_end: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(is_end).unwrap_or(text.len()))
}
