//! The strings of a YAML text, each with the way back to its bytes.

use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::{Scanner, TScalarStyle, Token, TokenType};

use super::Offsets;
use crate::lines::slice;
use crate::quoted::{self, Quoting, Unquoted};
use crate::yaml::{Cursor, eased};

pub struct Scalar {
    pub text: String,
    pub quoting: Option<Quoting>,
    offsets: Offsets,
}

impl Scalar {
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
                scalars.extend(match style {
                    TScalarStyle::SingleQuoted => {
                        Some(Scalar::quoted(source, start, Quoting::Single))
                    }
                    TScalarStyle::DoubleQuoted => {
                        Some(Scalar::quoted(source, start, Quoting::Double))
                    }
                    _ => Scalar::bare(source, start, text),
                });
            }
            Ok(_) => {}
            Err(_) => return Vec::new(),
        }
    }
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
