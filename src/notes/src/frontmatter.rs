//! The properties between two `---` lines at the top of a note.

use std::ops::Range;

use serde_json::{Map, Value};

use super::lines::{LINE_ENDS, bom_len, next_line, slice};
use super::quoted::{self, Quoting};
use super::yaml::{self, Document, YamlError};
use super::{Link, Tag, inline};

#[derive(Debug)]
pub struct Frontmatter {
    /// Between the two `---` lines.
    pub yaml: Range<usize>,
    /// After the closing `---` line.
    pub end: usize,
    pub(super) document: Result<Document, YamlError>,
}

impl Frontmatter {
    /// Leaves the body unread.
    pub fn parse(text: &str) -> Option<Self> {
        let (yaml, end) = locate(text)?;
        Some(Self {
            document: yaml::load(slice(text, yaml.clone())),
            yaml,
            end,
        })
    }

    /// Like [`Self::parse`], but where a `{{placeholder}}` or `<% command %>` breaks the YAML, each
    /// counts as text. The values then have underscores in place of its marks.
    pub fn parse_as_template(text: &str) -> Option<Self> {
        let frontmatter = Self::parse(text)?;
        if frontmatter.document.is_ok() {
            return Some(frontmatter);
        }
        match yaml::load(&without_blanks(slice(text, frontmatter.yaml.clone()))) {
            Ok(document) => Some(Self {
                document: Ok(document),
                ..frontmatter
            }),
            Err(_) => Some(frontmatter),
        }
    }

    pub fn properties(&self) -> Result<&Map<String, Value>, &YamlError> {
        self.document.as_ref().map(|document| &document.properties)
    }

    /// From `tags`: a list, or one string of tags between commas or spaces. Each has the offset of
    /// that key.
    pub fn tags(&self) -> Vec<Tag> {
        let Ok(document) = &self.document else {
            return Vec::new();
        };
        let mut tags = Vec::new();
        for ((key, value), key_start) in document.properties.iter().zip(&document.keys) {
            if !key.eq_ignore_ascii_case("tags") {
                continue;
            }
            let words: Vec<&str> = match value {
                Value::String(words) => words
                    .split(|c: char| c == ',' || c.is_whitespace())
                    .collect(),
                Value::Array(items) => items.iter().filter_map(Value::as_str).collect(),
                _ => Vec::new(),
            };
            for word in words {
                let name = word.trim().trim_start_matches('#');
                if inline::tag_at_start(name) == Some(name) {
                    tags.push(Tag {
                        name: name.to_owned(),
                        offset: self.yaml.start + key_start,
                    });
                }
            }
        }
        tags
    }

    /// The note's other names: a list, or one string.
    pub fn aliases(&self) -> Vec<String> {
        let mut aliases = Vec::new();
        for (key, value) in self.properties().into_iter().flatten() {
            if key.eq_ignore_ascii_case("aliases") {
                let items = value
                    .as_array()
                    .map_or(std::slice::from_ref(value), Vec::as_slice);
                aliases.extend(items.iter().filter_map(Value::as_str).map(str::to_owned));
            }
        }
        aliases
    }

    pub(super) fn links(&self, text: &str) -> Vec<Link> {
        let Ok(document) = &self.document else {
            return Vec::new();
        };
        let mut links = Vec::new();
        for quote_in_yaml in &document.quotes {
            let quote = self.yaml.start + quote_in_yaml;
            let quoting = match text.as_bytes().get(quote) {
                Some(b'\'') => Quoting::Single,
                _ => Quoting::Double,
            };
            links.extend(quoted::links(text, quoted::inside(text, quote), quoting));
        }
        links
    }
}

/// After the frontmatter, sound or not, and after a byte-order mark. Parses no YAML.
pub fn body_start(text: &str) -> usize {
    locate(text).map_or(bom_len(text), |(_, end)| end)
}

pub(super) fn is_fence(line: &str) -> bool {
    line.strip_prefix("---")
        .is_some_and(|rest| rest.trim_ascii().is_empty())
}

/// With plain text of the same length for each of a template's blanks, and spaces for a blank that
/// fills its lines.
fn without_blanks(yaml: &str) -> String {
    let mut plain = yaml.to_owned();
    for (open, close) in [("<%", "%>"), ("{{", "}}")] {
        let mut from = 0;
        while let Some(start) = slice(&plain, from..plain.len())
            .find(open)
            .map(|at| from + at)
            && let Some(length) = slice(&plain, start..plain.len()).find(close)
        {
            from = start + length + close.len();
            let starts_line = start == 0 || slice(&plain, 0..start).ends_with(LINE_ENDS);
            let fills_lines =
                starts_line && slice(&plain, from..plain.len()).starts_with(LINE_ENDS);
            let mask = |byte: u8| match byte {
                _ if fills_lines => ' ',
                _ if byte.is_ascii_alphanumeric() => char::from(byte),
                _ => '_',
            };
            let masked: String = slice(&plain, start..from).bytes().map(mask).collect();
            plain.replace_range(start..from, &masked);
        }
    }
    plain
}

/// The range of the YAML, and the offset after the closing `---` line.
fn locate(text: &str) -> Option<(Range<usize>, usize)> {
    let first = bom_len(text);
    let start = next_line(text, first);
    if !is_fence(slice(text, first..start)) {
        return None;
    }
    let mut line = start;
    while line < text.len() {
        let next = next_line(text, line);
        if is_fence(slice(text, line..next)) {
            return Some((start..line, next));
        }
        line = next;
    }
    None
}
