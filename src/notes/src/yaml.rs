//! YAML as JSON values, with the places in the source that edits and links need.

use std::collections::HashMap;
use std::fmt;

use protocol::text;
use serde_json::{Map, Value};
use yaml_rust2::Yaml;
use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::{Marker, TScalarStyle};

use super::lines::{line_breaks, line_number, lines, slice};

const SOURCE_BYTES: usize = 1 << 20;
const DEPTH: usize = 32;
/// What anchors and aliases may copy, in values and bytes of text.
const COPIED_WEIGHT: usize = 200_000;

const TOO_LARGE: &str = "the frontmatter is larger than 1 MiB";
const TOO_DEEP: &str = "values are nested more than 32 levels deep";

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct YamlError {
    /// In the note, counted from 1.
    pub line: usize,
    pub cause: String,
}

impl YamlError {
    pub fn is_past_a_limit(&self) -> bool {
        [TOO_LARGE, TOO_DEEP].contains(&self.cause.as_str())
    }
}

impl fmt::Display for YamlError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: {}", self.line, self.cause)
    }
}

/// Offsets are into the YAML source.
#[derive(Debug, Default)]
pub struct Document {
    pub properties: Map<String, Value>,
    /// Where each property's key starts, in the order of `properties`.
    pub keys: Vec<usize>,
    /// The opening quote of each quoted string.
    pub quotes: Vec<usize>,
}

/// `source` starts on the note's second line.
pub fn load(source: &str) -> Result<Document, YamlError> {
    let last_line = lines(source).count().max(1);
    let error_at = |line: usize, cause: &str| YamlError {
        line: line.min(last_line) + 1,
        cause: cause.to_owned(),
    };
    if source.len() > SOURCE_BYTES {
        return Err(error_at(1, TOO_LARGE));
    }
    // The scanner takes a NUL for the end of its input.
    if let Some(nul) = source.find('\0') {
        return Err(error_at(
            line_number(source, nul),
            "there is a NUL character",
        ));
    }
    let eased = eased(source);
    // At the very end of its input, the scanner reads an empty `|` block as a line feed. A comment
    // ends it first.
    let mut parser = Parser::new(eased.chars().chain(['#']));
    let mut loader = Loader::new(source);
    loop {
        match parser.next_token() {
            Ok((Event::StreamEnd, _)) => return Ok(loader.document),
            Ok((event, mark)) => loader
                .take(event, mark)
                .map_err(|cause| error_at(mark.line(), &cause))?,
            Err(error) if error.info().contains("recursion limit") => {
                return Err(error_at(error.marker().line(), TOO_DEEP));
            }
            Err(error) => return Err(error_at(error.marker().line(), error.info())),
        }
    }
}

/// Obsidian reads two things that the parser refuses: a tab after a key's colon, and a list's
/// closing bracket at the start of a line. No key or value changes its line or column.
pub fn eased(source: &str) -> String {
    let ease = |line: &str| match line.split_once(':') {
        _ if line.starts_with([']', '}']) => format!(" {line}"),
        Some((key, value)) if !key.starts_with([' ', '"', '\'']) => {
            let rest = value.trim_start_matches('\t');
            format!("{key}:{}{rest}", " ".repeat(value.len() - rest.len()))
        }
        _ => line.to_owned(),
    };
    lines(source).map(ease).collect()
}

#[derive(Clone)]
struct Node {
    value: Value,
    /// How many values and bytes of text a copy of it takes.
    weight: usize,
    depth: usize,
}

/// A list or map whose end is still to come.
struct Collection {
    node: Node,
    /// Zero if it has none.
    anchor: usize,
    start: usize,
    /// The key that waits for its value.
    key: Option<String>,
}

struct Loader<'a> {
    source: &'a str,
    cursor: Cursor<'a>,
    open: Vec<Collection>,
    anchors: HashMap<usize, Node>,
    copied: usize,
    ended: bool,
    document: Document,
}

impl<'a> Loader<'a> {
    fn new(source: &'a str) -> Self {
        let cursor = Cursor::new(source);
        let document = Document::default();
        Self {
            source,
            cursor,
            open: Vec::new(),
            anchors: HashMap::new(),
            copied: 0,
            ended: false,
            document,
        }
    }

    fn take(&mut self, event: Event, mark: Marker) -> Result<(), String> {
        let offset = self.cursor.offset_of(mark);
        match event {
            Event::SequenceStart(anchor, _) => self.begin(Value::Array(Vec::new()), anchor, offset),
            Event::MappingStart(anchor, _) => self.begin(Value::Object(Map::new()), anchor, offset),
            Event::SequenceEnd | Event::MappingEnd => {
                let Some(Collection {
                    node,
                    anchor,
                    start,
                    ..
                }) = self.open.pop()
                else {
                    return Ok(());
                };
                // A template's `{{date}}` is a mapping with a mapping for its key.
                let spelling = self.source.get(start..=offset).unwrap_or_default();
                self.add(node, anchor, start, spelling)
            }
            Event::Scalar(spelling, style, anchor, tag) => {
                if matches!(
                    style,
                    TScalarStyle::SingleQuoted | TScalarStyle::DoubleQuoted
                ) {
                    self.document.quotes.push(offset);
                }
                let typed =
                    style == TScalarStyle::Plain && tag.is_none_or(|tag| tag.suffix != "str");
                let value = if typed {
                    plain_value(&spelling)
                } else {
                    spelling.as_str().into()
                };
                let node = Node {
                    value,
                    weight: spelling.len() + 1,
                    depth: 0,
                };
                self.add(node, anchor, offset, &spelling)
            }
            Event::Alias(anchor) => {
                let node = self
                    .anchors
                    .get(&anchor)
                    .cloned()
                    .ok_or("an alias stands inside its own anchor")?;
                self.charge(node.weight)?;
                let spelling = node.value.as_str().unwrap_or("*").to_owned();
                self.add(node, 0, offset, &spelling)
            }
            _ => Ok(()),
        }
    }

    fn begin(&mut self, value: Value, anchor: usize, start: usize) -> Result<(), String> {
        if self.open.len() > DEPTH {
            return Err(TOO_DEEP.to_owned());
        }
        self.open.push(Collection {
            node: Node {
                value,
                weight: 1,
                depth: 1,
            },
            anchor,
            start,
            key: None,
        });
        Ok(())
    }

    fn charge(&mut self, weight: usize) -> Result<(), String> {
        self.copied += weight;
        if self.copied > COPIED_WEIGHT {
            Err("YAML aliases expand to too much data".to_owned())
        } else {
            Ok(())
        }
    }

    /// `spelling` names the node if it turns out to be a key.
    fn add(
        &mut self,
        node: Node,
        anchor: usize,
        start: usize,
        spelling: &str,
    ) -> Result<(), String> {
        if anchor != 0 {
            self.charge(node.weight)?;
            self.anchors.insert(anchor, node.clone());
        }
        let level = self.open.len();
        if level + node.depth > DEPTH + 1 {
            return Err(TOO_DEEP.to_owned());
        }
        let Some(parent) = self.open.last_mut() else {
            return self.finish(node.value);
        };
        parent.node.weight += node.weight;
        parent.node.depth = parent.node.depth.max(node.depth + 1);
        match (&mut parent.node.value, parent.key.take()) {
            (Value::Array(items), _) => items.push(node.value),
            (Value::Object(map), Some(key)) => {
                map.insert(key, node.value);
            }
            (Value::Object(map), None) if map.contains_key(spelling) => {
                return Err(format!(
                    "the key \"{}\" is there twice",
                    text::shorten(spelling, 80)
                ));
            }
            _ => {
                parent.key = Some(spelling.to_owned());
                if level == 1 {
                    self.document.keys.push(start);
                }
            }
        }
        Ok(())
    }

    fn finish(&mut self, root: Value) -> Result<(), String> {
        let is_first_document = !self.ended;
        self.ended = true;
        match root {
            Value::Object(properties) if is_first_document => self.document.properties = properties,
            Value::Null => {}
            _ => return Err("the frontmatter is not one list of \"key: value\" lines".to_owned()),
        }
        Ok(())
    }
}

/// Dates stay text, and so does a number that JSON can't hold.
pub fn plain_value(spelling: &str) -> Value {
    let digits = spelling
        .trim_start_matches(['-', '+'])
        .bytes()
        .all(|byte| byte.is_ascii_digit());
    match Yaml::from_str(spelling) {
        Yaml::Null => Value::Null,
        Yaml::Boolean(value) => value.into(),
        Yaml::Integer(value) => value.into(),
        Yaml::Real(_) if digits => spelling
            .parse::<u64>()
            .map_or_else(|_| spelling.into(), Value::from),
        Yaml::Real(_) => spelling
            .parse()
            .ok()
            .and_then(serde_json::Number::from_f64)
            .map_or_else(|| spelling.into(), Value::Number),
        _ if matches!(spelling, "Null" | "NULL") => Value::Null,
        _ => spelling.into(),
    }
}

/// Turns lines and columns into byte offsets: a marker's own index mixes bytes with characters.
pub struct Cursor<'a> {
    source: &'a str,
    line_starts: Vec<usize>,
    line: usize,
    column: usize,
    offset: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(source: &'a str) -> Self {
        let line_starts = std::iter::once(0)
            .chain(line_breaks(source, 0..source.len()))
            .collect();
        Self {
            source,
            line_starts,
            line: 1,
            column: 0,
            offset: 0,
        }
    }

    /// Moves from the last place asked for, so that one long line is walked once.
    pub fn offset_of(&mut self, mark: Marker) -> usize {
        if mark.line() != self.line {
            let start = self.line_starts.get(mark.line().saturating_sub(1));
            self.line = mark.line();
            self.column = 0;
            self.offset = start.copied().unwrap_or(self.source.len());
        }
        let steps = mark.col().abs_diff(self.column);
        if mark.col() >= self.column {
            let ahead = slice(self.source, self.offset..self.source.len()).chars();
            self.offset += ahead.take(steps).map(char::len_utf8).sum::<usize>();
        } else {
            let behind = slice(self.source, 0..self.offset).chars().rev();
            self.offset -= behind.take(steps).map(char::len_utf8).sum::<usize>();
        }
        self.column = mark.col();
        self.offset
    }
}
