//! A property that gets a new name, in the bases and queries that use it.

use std::ops::Range;

use protocol::VaultPath;
use protocol::text::fold_name;
use serde_json::Value;

use super::expression::Language;
use super::property_fields::in_expression;
use super::{Code, NESTED_BLOCKS, kind_of_code};
use crate::base::{KeyedScalar, base_blocks, keyed_scalars};
use crate::canvas;
use crate::frontmatter::body_start;
use crate::inline_fields::dataview_name;
use crate::lines::{bom_len, slice, splice};
use crate::link::Quoting;
use crate::quoted::{self, Unquoted};
use crate::structure::Structure;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PropertyRename {
    pub from: String,
    pub to: String,
}

/// A file after a rename.
pub struct QueriesRenamed {
    /// None if it can stay as it is.
    pub text: Option<String>,
    /// It has a query that may still mean the old name.
    pub is_in_doubt: bool,
}

/// A place that names the property, or may.
pub(super) struct Mention {
    pub range: Range<usize>,
    /// None where it isn't certain that the property is meant.
    pub new: Option<String>,
}

impl Mention {
    /// Moves it from an inner text to the text around it.
    fn placed(self, outer: impl Fn(usize) -> usize, quoting: Option<Quoting>) -> Self {
        let escaped = |new: String| quoting.map_or(new.clone(), |quoting| quoting.escape(&new));
        Self {
            range: outer(self.range.start)..outer(self.range.end),
            new: self.new.map(escaped),
        }
    }
}

impl PropertyRename {
    /// A text that names the property holds one of these, in some letter case.
    pub fn spellings(&self) -> Vec<String> {
        vec![self.from.clone(), dataview_name(&self.from)]
    }

    /// Follows the rename in the file's bases and queries. Its own properties stay.
    pub fn in_queries(&self, path: &VaultPath, text: &str) -> QueriesRenamed {
        let mut mentions = if path.has_extension("canvas") {
            self.in_canvas(text)
        } else if path.has_extension("base") {
            let start = bom_len(text);
            let in_base = self.in_base(slice(text, start..text.len())).into_iter();
            in_base.map(|it| it.placed(|at| start + at, None)).collect()
        } else {
            self.in_markdown(text, body_start(text), 0)
        };
        mentions.sort_by_key(|mention| mention.range.start);
        let is_in_doubt = mentions.iter().any(|mention| mention.new.is_none());
        let edits = mentions
            .into_iter()
            .filter_map(|it| Some((it.range, it.new?)));
        let renamed = splice(text, edits);
        QueriesRenamed {
            text: (renamed != text).then_some(renamed),
            is_in_doubt,
        }
    }

    pub(super) fn is_old(&self, name: &str) -> bool {
        fold_name(name) == fold_name(&self.from)
    }

    fn in_canvas(&self, text: &str) -> Vec<Mention> {
        let mut mentions = Vec::new();
        for card in canvas::text_cards(text) {
            let unquoted = Unquoted::new(slice(text, card.clone()), Quoting::Double);
            let in_canvas = |offset| card.start + unquoted.source_offset(offset);
            for mention in self.in_markdown(&unquoted.text, 0, 0) {
                mentions.push(mention.placed(in_canvas, Some(Quoting::Double)));
            }
        }
        mentions
    }

    fn in_markdown(&self, text: &str, start: usize, depth: usize) -> Vec<Mention> {
        let mut mentions = Vec::new();
        if !text.contains(['`', '~']) {
            return mentions;
        }
        for range in Structure::read(text, start).found.code {
            let Some((kind, inside)) = kind_of_code(slice(text, range.clone())) else {
                continue;
            };
            let start = range.start + inside.start;
            let source = slice(text, start..range.start + inside.end);
            let in_block = match kind {
                Code::Query(language) => in_expression(self, source, language),
                Code::Tasks => in_expression(self, source, Language::Script),
                Code::Search => self.in_search(source),
                Code::Admonition if depth < NESTED_BLOCKS => self.in_markdown(source, 0, depth + 1),
                Code::Admonition => continue,
            };
            mentions.extend(
                in_block
                    .into_iter()
                    .map(|it| it.placed(|at| start + at, None)),
            );
        }
        for block in base_blocks(text) {
            for mention in self.in_base(&block.yaml) {
                mentions.push(mention.placed(|offset| block.offset_in_note(offset), None));
            }
        }
        mentions
    }

    fn in_base(&self, yaml: &str) -> Vec<Mention> {
        let mut mentions = Vec::new();
        for keyed in keyed_scalars(yaml) {
            let scalar = &keyed.scalar;
            let found = match role_of(&keyed) {
                Role::Formula => in_expression(self, &scalar.text, Language::Base),
                Role::Column => Vec::from_iter(self.as_column(&scalar.text, scalar.quoting)),
                Role::Other => continue,
            };
            for mention in found {
                mentions.push(mention.placed(|at| scalar.source_offset(at), scalar.quoting));
            }
        }
        mentions
    }

    /// A column is written as `note.price`, or as `price`.
    fn as_column(&self, column: &str, quoting: Option<Quoting>) -> Option<Mention> {
        let name = column.strip_prefix("note.").unwrap_or(column);
        let is_another_kind = column.starts_with("file.") || column.starts_with("formula.");
        if is_another_kind || !self.is_old(name) {
            return None;
        }
        let is_plain = |c: char| c.is_alphanumeric() || matches!(c, ' ' | '-' | '_');
        let is_word = self.to.starts_with(char::is_alphabetic)
            && !["true", "false", "null"].contains(&fold_name(&self.to).as_str());
        let needs_prefix = name.len() < column.len() || !is_word || self.to.contains('.');
        let prefix = if needs_prefix { "note." } else { "" };
        let mut new = format!("{prefix}{}", self.to);
        if quoting.is_none() && !self.to.chars().all(is_plain) {
            new = Value::from(new).to_string();
        }
        Some(Mention {
            range: 0..column.len(),
            new: Some(new),
        })
    }

    /// As in `[status]`, `[status:done]` and `["due date":2031]`.
    fn in_search(&self, query: &str) -> Vec<Mention> {
        let mut mentions = Vec::new();
        for (bracket, _) in query.match_indices('[') {
            let start = bracket + 1;
            let rest = slice(query, start..query.len());
            let length = if rest.starts_with('"') {
                quoted::inside(rest, 0).end + 1
            } else {
                rest.find([':', ']', '[', '\n']).unwrap_or(rest.len())
            };
            let is_property = slice(rest, length..rest.len()).starts_with([':', ']'])
                && !slice(query, 0..bracket).ends_with('[');
            let written = slice(rest, 0..length);
            if !is_property || !self.is_old(written.trim().trim_matches('"')) {
                continue;
            }
            let is_plain = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_');
            let new = if written.starts_with('"') || !self.to.chars().all(is_plain) {
                Value::from(self.to.as_str()).to_string()
            } else {
                self.to.clone()
            };
            mentions.push(Mention {
                range: start..start + length,
                new: Some(new),
            });
        }
        mentions
    }
}

/// What a string of a base is, by the keys above it.
enum Role {
    Formula,
    Column,
    Other,
}

fn role_of(keyed: &KeyedScalar) -> Role {
    let keys: Vec<&str> = keyed.keys.iter().map(String::as_str).collect();
    match (keys.as_slice(), keyed.is_key) {
        (["filters" | "formulas" | "summaries", ..] | ["views", "filters", ..], false) => {
            Role::Formula
        }
        (["properties" | "display"] | ["views", "summaries" | "columnSize"], true)
        | (
            ["views", "order" | "sort" | "groupBy" | "image"]
            | ["views", "sort" | "groupBy", "property" | "column"],
            false,
        ) => Role::Column,
        (["views", "name"], _) => Role::Other,
        // A plugin's view has settings of its own, like `coordinates: note.location`.
        (["views", ..], _) if keyed.scalar.text.starts_with("note.") => Role::Column,
        _ => Role::Other,
    }
}
