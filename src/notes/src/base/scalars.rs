//! The strings of a YAML text, each with the way back to its bytes.

use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::{Scanner, TScalarStyle, Token, TokenType};

use super::Offsets;
use crate::lines::slice;
use crate::quoted::{self, Quoting, Unquoted};
use crate::yaml::{Cursor, eased};

/// No setting of a base lies deeper.
const KEYS_KEPT: usize = 3;

pub struct Scalar {
    pub text: String,
    pub quoting: Option<Quoting>,
    offsets: Offsets,
}

/// A scalar, and its place in the document.
pub struct KeyedScalar {
    pub scalar: Scalar,
    /// The first few keys that lead to it. Lists don't count.
    pub keys: Vec<String>,
    /// It is itself a key, under those.
    pub is_key: bool,
}

/// A list or mapping that the parser is in.
enum Open {
    List,
    /// With the key whose value comes next, if that has been read.
    Mapping(Option<String>),
}

impl Scalar {
    fn at(source: &str, start: usize, text: String, style: TScalarStyle) -> Option<Self> {
        match style {
            TScalarStyle::SingleQuoted => Some(Self::quoted(source, start, Quoting::Single)),
            TScalarStyle::DoubleQuoted => Some(Self::quoted(source, start, Quoting::Double)),
            _ => Self::bare(source, start, text),
        }
    }

    pub fn source_offset(&self, offset: usize) -> usize {
        self.offsets.source(offset)
    }

    fn quoted(source: &str, quote: usize, quoting: Quoting) -> Self {
        let inside = quoted::inside(source, quote);
        let Unquoted { text, marks } = Unquoted::new(slice(source, inside.clone()), quoting);
        let marks = marks
            .into_iter()
            .map(|(decoded, source)| (decoded, inside.start + source));
        Self {
            text,
            quoting: Some(quoting),
            offsets: Offsets(marks.collect()),
        }
    }

    /// A plain or block scalar differs from its source only in white space.
    fn bare(source: &str, start: usize, text: String) -> Option<Self> {
        let is_visible = |(_, c): &(usize, char)| !c.is_ascii_whitespace();
        let mut written = slice(source, start..source.len())
            .char_indices()
            .filter(is_visible);
        let mut offsets = Offsets::default();
        for (decoded, meant) in text.char_indices().filter(is_visible) {
            let (at, _) = written.next().filter(|(_, c)| *c == meant)?;
            offsets.align(decoded, start + at);
        }
        Some(Self {
            text,
            quoting: None,
            offsets,
        })
    }
}

/// The scalars whose text is `wanted`. Empty if `source` isn't YAML.
pub fn scalars(source: &str, wanted: fn(&str) -> bool) -> Vec<Scalar> {
    let eased = eased(source);
    let mut parser = Parser::new(eased.chars());
    let mut cursor = Cursor::new(source);
    let mut scalars = Vec::new();
    loop {
        match parser.next_token() {
            Ok((Event::StreamEnd, _)) => return scalars,
            Ok((Event::Scalar(text, style, ..), mark)) if wanted(&text) => {
                let start = cursor.offset_of(mark);
                scalars.extend(Scalar::at(source, start, text, style));
            }
            Ok(_) => {}
            Err(_) => return Vec::new(),
        }
    }
}

/// Every scalar that isn't empty. There are none if `source` isn't YAML.
pub fn keyed_scalars(source: &str) -> Vec<KeyedScalar> {
    let eased = eased(source);
    let mut parser = Parser::new(eased.chars());
    let mut cursor = Cursor::new(source);
    let mut scalars = Vec::new();
    let mut open = Vec::new();
    while let Ok((event, mark)) = parser.next_token() {
        let mut key = None;
        match event {
            Event::StreamEnd => return scalars,
            Event::SequenceStart(..) => {
                open.push(Open::List);
                continue;
            }
            Event::MappingStart(..) => open.push(Open::Mapping(None)),
            Event::SequenceEnd | Event::MappingEnd => drop(open.pop()),
            Event::Scalar(text, style, ..) => {
                let is_key = matches!(open.last(), Some(Open::Mapping(None)));
                if is_key {
                    key = Some(text.clone());
                }
                if !text.is_empty()
                    && let Some(scalar) = Scalar::at(source, cursor.offset_of(mark), text, style)
                {
                    let keys = open.iter().filter_map(|above| match above {
                        Open::Mapping(key) => key.clone(),
                        Open::List => None,
                    });
                    let keys = keys.take(KEYS_KEPT).collect();
                    scalars.push(KeyedScalar {
                        scalar,
                        keys,
                        is_key,
                    });
                }
            }
            _ => {}
        }
        // After a key its value comes, and after a value the next key.
        if let Some(Open::Mapping(current)) = open.last_mut() {
            *current = key;
        }
    }
    Vec::new()
}

/// The first line with a YAML tag, counted from 1. Leaves out YAML's own tags, such as `!!str`.
pub fn first_tagged_line(source: &str) -> Option<usize> {
    let mut scanner = Scanner::new(source.chars());
    loop {
        match scanner.next_token() {
            Ok(Some(Token(mark, TokenType::Tag(handle, _)))) if handle != "!!" => {
                return Some(mark.line());
            }
            Ok(Some(_)) => {}
            Ok(None) => return None,
            Err(error) if error.info().contains("a tag") => return Some(error.marker().line()),
            Err(_) => return None,
        }
    }
}
