//! What a file refers to, with enough of each spelling to rewrite it.

use std::ops::Range;

use protocol::text::fold_name;

use crate::inline::tag_at_start;
use crate::lines::slice;
use crate::link::{Link, Quoting};

/// A longer literal can't be a path.
const LONGEST_NAME: usize = 4_096;

#[derive(Debug, Default)]
pub struct References {
    /// What Obsidian counts as links.
    pub links: Vec<Link>,
    /// These lead to a file in the same way, but are no backlinks.
    pub mentions: Vec<Link>,
    pub names: Vec<Name>,
}

/// A literal that a query compares with, or a tag outside a note's own text.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Name {
    /// Without escapes. A tag has its `#` only if it is written so.
    pub text: String,
    pub kind: NameKind,
    pub range: Range<usize>,
    delimiter: Delimiter,
    quoting: Option<Quoting>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NameKind {
    Tag,
    /// As in `file.inFolder("Books")`.
    Folder,
    /// The whole path of a folder or a file, as in `FROM "Books"`.
    Path,
    /// Text that a path must hold, as in `path includes Books`.
    PathPart,
    /// As in `file.name == "Dune"`.
    FileName,
    /// It may be any of these, or plain text. It is never rewritten.
    Words,
}

/// What ends a name.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Delimiter {
    Quote(char),
    /// A quote inside another string.
    InnerQuote,
    Space,
    Line,
}

/// The key under which a file is found that names this tag, or one nested in the same top tag.
pub fn tag_key(tag: &str) -> String {
    format!("#{}", fold_name(tag.split('/').next().unwrap_or(tag)))
}

impl Name {
    /// The tag that it is or may be, without `#`.
    pub fn as_tag(&self) -> Option<&str> {
        let name = self.text.strip_prefix('#').unwrap_or(&self.text);
        let may_be_one = matches!(self.kind, NameKind::Tag | NameKind::Words)
            && tag_at_start(name) == Some(name);
        may_be_one.then_some(name)
    }

    /// `new` as it must be written in this place. None where that isn't certain.
    pub(crate) fn spell(&self, new: &str) -> Option<String> {
        let spelled = match self.delimiter {
            Delimiter::Quote(quote) => new.replace(quote, &format!("\\{quote}")),
            Delimiter::InnerQuote if new.contains(['"', '\'', '`']) => return None,
            Delimiter::Space if new.contains([' ', '(', ')', '"']) => {
                format!("\"{}\"", new.replace('"', "\\\""))
            }
            Delimiter::InnerQuote | Delimiter::Space | Delimiter::Line => new.to_owned(),
        };
        Some(match self.quoting {
            Some(quoting) => quoting.escape(&spelled),
            None => spelled,
        })
    }
}

impl References {
    /// The links, and then the mentions.
    pub fn to_files(&self) -> impl Iterator<Item = &Link> + Clone {
        self.links.iter().chain(&self.mentions)
    }

    pub(super) fn add_name(
        &mut self,
        text: &str,
        range: Range<usize>,
        kind: NameKind,
        delimiter: Delimiter,
    ) {
        let written = slice(text, range.clone());
        if !written.is_empty() && written.len() <= LONGEST_NAME {
            self.names.push(Name {
                text: written.replace('\\', ""),
                kind,
                range,
                delimiter,
                quoting: None,
            });
        }
    }

    /// Adds each `#tag` in `range` that doesn't stand inside a word or a link.
    pub(super) fn add_tags(&mut self, text: &str, range: Range<usize>) {
        let source = slice(text, range.clone());
        for (at, _) in source.match_indices('#') {
            let before = slice(source, 0..at).chars().next_back();
            let starts_a_word =
                before.is_none_or(|c| c.is_whitespace() || matches!(c, '(' | '-' | '!' | ','));
            if starts_a_word && let Some(tag) = tag_at_start(slice(source, at + 1..source.len())) {
                let start = range.start + at;
                self.add_name(
                    text,
                    start..start + 1 + tag.len(),
                    NameKind::Tag,
                    Delimiter::Space,
                );
            }
        }
    }

    pub(super) fn extend(&mut self, more: Self) {
        self.links.extend(more.links);
        self.mentions.extend(more.mentions);
        self.names.extend(more.names);
    }

    /// Moves all from the offsets of an inner text to those of the text around it.
    pub(super) fn placed(mut self, outer: impl Fn(usize) -> usize) -> Self {
        let place = |range: &mut Range<usize>| *range = outer(range.start)..outer(range.end);
        for link in self.links.iter_mut().chain(&mut self.mentions) {
            place(&mut link.range);
            place(&mut link.target_range);
        }
        for name in &mut self.names {
            place(&mut name.range);
        }
        self
    }

    /// For what was found inside a string of YAML or JSON.
    pub(super) fn quoted(mut self, quoting: Quoting) -> Self {
        for link in self.links.iter_mut().chain(&mut self.mentions) {
            link.quoting = Some(quoting);
        }
        for name in &mut self.names {
            name.quoting = Some(quoting);
        }
        self
    }
}
