//! The one list of where a file, a folder or a tag can be named. Moves, renames and `check` all go
//! by it.
//!
//! | In | What | | --- | --- | | A note's text, a canvas's text cards, an admonition block | Links,
//! tags, and the addresses of HTML | | Frontmatter | Links with or without quotes, and values like
//! `banner: a.png` | | A canvas | File cards and group backgrounds | | A base, or a `base`,
//! Dataview, Tasks or search block | Links, and the literal tags, folders and files |

mod expression;
mod found;
mod html;
mod instructions;
mod properties;
mod property_fields;
mod property_rename;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::ops::Range;

use protocol::VaultPath;

use self::expression::Language;
use self::found::Delimiter;
pub use self::found::{Name, NameKind, References, tag_key};
pub use self::property_rename::PropertyRename;
use crate::base::{base_blocks, scalars};
use crate::canvas;
use crate::lines::{bom_len, lines, next_line, slice};
use crate::link::{Link, Quoting};
use crate::note::Note;
use crate::quoted::Unquoted;
use crate::resolve::link_key;

/// How deep admonition blocks are followed into each other.
const NESTED_BLOCKS: usize = 4;

/// A note, a canvas or a base.
pub fn can_hold_links(path: &VaultPath) -> bool {
    path.is_markdown() || path.has_extension("canvas") || path.has_extension("base")
}

/// All that leads to a file, and that a move rewrites.
pub fn links_in(path: &VaultPath, text: &str) -> Vec<Link> {
    let references = References::of(path, text);
    references
        .links
        .into_iter()
        .chain(references.mentions)
        .collect()
}

impl References {
    pub fn of(path: &VaultPath, text: &str) -> Self {
        if path.has_extension("canvas") {
            return in_canvas(text);
        }
        if path.has_extension("base") {
            let start = bom_len(text);
            return in_base(slice(text, start..text.len())).placed(|offset| start + offset);
        }
        let note = Note::parse(text);
        let beside_links = Self::beside_links(&note, text);
        Self {
            links: note.links,
            ..beside_links
        }
    }

    /// What a parsed note names apart from its own links and tags.
    pub fn beside_links(note: &Note, text: &str) -> Self {
        let mut found = in_blocks(note, text, 0);
        if let Some(frontmatter) = &note.frontmatter {
            found
                .mentions
                .extend(properties::mentions(text, frontmatter, &note.links));
        }
        found
    }

    /// The [`link_key`] of each file and folder that may be meant, and the [`tag_key`] of each tag.
    pub fn keys(&self) -> BTreeSet<String> {
        let mut keys: BTreeSet<String> =
            self.to_files().map(|link| link_key(&link.target)).collect();
        for name in &self.names {
            if name.kind != NameKind::Tag {
                let parts = name.text.split('/').filter(|part| !part.is_empty());
                keys.extend(parts.map(link_key));
            }
            keys.extend(name.as_tag().map(tag_key));
        }
        keys
    }
}

fn in_canvas(text: &str) -> References {
    let mut found = References {
        links: canvas::file_cards(text),
        ..References::default()
    };
    for card in canvas::text_cards(text) {
        let unquoted = Unquoted::new(slice(text, card.clone()), Quoting::Double);
        let in_card = in_inner_markdown(&unquoted.text, 0)
            .placed(|offset| card.start + unquoted.source_offset(offset));
        found.extend(in_card.quoted(Quoting::Double));
    }
    found.links.sort_by_key(|link| link.range.start);
    found
}

fn in_base(yaml: &str) -> References {
    let mut found = References::default();
    for scalar in scalars(yaml, |text| text.contains(['"', '\'', '['])) {
        let in_formula = expression::scan(&scalar.text, Language::Base)
            .placed(|offset| scalar.source_offset(offset));
        found.extend(match scalar.quoting {
            Some(quoting) => in_formula.quoted(quoting),
            None => in_formula,
        });
    }
    found
}

/// Markdown that is no note's own body, so that its tags are listed here too.
fn in_inner_markdown(text: &str, depth: usize) -> References {
    let note = Note::parse_body(text, 0);
    let mut found = in_blocks(&note, text, depth);
    for tag in &note.tags {
        let range = tag.offset..tag.offset + 1 + tag.name.len();
        found.add_name(text, range, NameKind::Tag, Delimiter::Space);
    }
    References {
        links: note.links,
        ..found
    }
}

fn in_blocks(note: &Note, text: &str, depth: usize) -> References {
    let mut found = References {
        mentions: html::addresses(text, &note.markup, &note.code),
        ..References::default()
    };
    for range in &note.code {
        let Some((kind, inside)) = kind_of_code(slice(text, range.clone())) else {
            continue;
        };
        let start = range.start + inside.start;
        let source = slice(text, start..range.start + inside.end);
        let mut in_block = match kind {
            Code::Query(language) => expression::scan(source, language),
            Code::Tasks => instructions::in_tasks_query(source),
            Code::Search => instructions::in_search(source),
            Code::Admonition if depth < NESTED_BLOCKS => in_inner_markdown(source, depth + 1),
            Code::Admonition => continue,
        };
        // Obsidian sees no links in code.
        in_block.mentions.append(&mut in_block.links);
        found.extend(in_block.placed(|offset| start + offset));
    }
    for block in base_blocks(text) {
        found.extend(in_base(&block.yaml).placed(|offset| block.offset_in_note(offset)));
    }
    found
}

enum Code {
    Query(Language),
    Tasks,
    Search,
    Admonition,
}

/// For a code block or span that a plugin reads: its kind, and where in `code` the source stands.
fn kind_of_code(code: &str) -> Option<(Code, Range<usize>)> {
    let unfenced = code.trim_start_matches(['`', '~']);
    let marks = code.len() - unfenced.len();
    let word = lines(unfenced).next()?.split_ascii_whitespace().next()?;
    let block = next_line(code, 0)..code.trim_ascii_end().trim_end_matches(['`', '~']).len();
    let span = marks..code.trim_end_matches('`').len();
    Some(match (marks, word) {
        (0, _) => return None,
        (3.., "dataview") => (Code::Query(Language::Dataview), block),
        (3.., "dataviewjs") => (Code::Query(Language::Script), block),
        (3.., "tasks") => (Code::Tasks, block),
        (3.., "query") => (Code::Search, block),
        (3.., _) if word.starts_with("ad-") => (Code::Admonition, block),
        _ if word.starts_with("$=") => (Code::Query(Language::Script), span),
        _ if word.starts_with('=') && !word.starts_with("==") => {
            (Code::Query(Language::Dataview), span)
        }
        _ => return None,
    })
}
