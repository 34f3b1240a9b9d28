//! Links to a file, a heading or a block that isn't there.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};

use protocol::text::shorten;

use super::catalog::{Id, IdSet};
use super::content::{Facts, LinkFact};
use super::lookup::Lookup;
use crate::text::fold;

pub const SHOWN_CHARS: usize = 300;

/// How a finding says where its link stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Pointer {
    Offset,
    Line,
}

pub struct BrokenLink {
    pub source: Id,
    /// As the link spells it. It has the part after the `#` only if the file is there.
    pub target: String,
    pub lack: Lack,
    pub detail: String,
}

/// What a link doesn't find.
pub enum Lack {
    File,
    Heading { note: Id, name: String },
    Block { note: Id, name: String },
}

pub struct LinkChecker<'a> {
    lookup: &'a Lookup<'a>,
    /// Whether each target must be looked at on the disk, as no sweep covered it.
    confirms_targets: bool,
    confirmed: IdSet,
    anchors: HashMap<Id, Option<Anchors>>,
}

/// What a link's `#` can lead to in one note.
struct Anchors {
    /// The headings, by their [`heading_key`].
    headings: HashMap<String, Vec<Heading>>,
    block_ids: HashSet<String>,
}

struct Heading {
    /// Counts the note's headings from 0.
    position: usize,
    level: u8,
}

/// The part of a link's subpath that the note lacks.
enum MissingAnchor<'a> {
    Heading(&'a str),
    Block(&'a str),
}

impl<'a> LinkChecker<'a> {
    pub fn new(lookup: &'a Lookup<'a>, confirms_targets: bool) -> Self {
        Self {
            lookup,
            confirms_targets,
            confirmed: lookup.catalog.no_ids(),
            anchors: HashMap::new(),
        }
    }

    /// The broken links of this file.
    pub fn check(&mut self, source: Id, pointer: Pointer) -> Vec<BrokenLink> {
        let lookup = self.lookup;
        let line_ends = OnceCell::new();
        let place = |offset: usize| {
            if pointer == Pointer::Line
                && let Some(ends) = line_ends.get_or_init(|| line_ends_of(lookup, source))
            {
                return format!("on line {}", ends.partition_point(|end| *end < offset) + 1);
            }
            format!("at offset {offset}")
        };
        let broken = |link: &LinkFact<'_>| {
            let lack = self.missing(link, source)?;
            let target = match lack {
                Lack::File => link.target.to_string(),
                _ => format!("{}#{}", link.target, link.subpath),
            };
            let missing = lack.in_words(lookup)?;
            Some(BrokenLink {
                source,
                target: shorten(&target, SHOWN_CHARS).into_owned(),
                lack,
                detail: format!("{} {} leads to {missing}.", link.text, place(link.offset)),
            })
        };
        let broken = lookup.facts(source, |facts| {
            facts.links.iter().filter_map(broken).collect()
        });
        broken.unwrap_or_default()
    }

    fn missing(&mut self, link: &LinkFact<'_>, source: Id) -> Option<Lack> {
        if has_placeholder(link) {
            return None;
        }
        let catalog = &self.lookup.catalog;
        let Some(id) = catalog.resolve(&link.target, catalog.path(source)?) else {
            return Some(Lack::File);
        };
        let path = catalog.path(id)?;
        if self.confirms_targets && !self.confirmed.contains(id) {
            self.confirmed.insert(id);
            if !self.lookup.is_still_visible(path) {
                return Some(Lack::File);
            }
        }
        // In a link to a drawing, a PDF or a footnote, the `#` names no heading or block.
        let is_drawing = path.name().ends_with(".excalidraw.md");
        if link.subpath.is_empty()
            || link.subpath.starts_with("[^")
            || !path.is_markdown()
            || is_drawing
        {
            return None;
        }
        let anchors = self
            .anchors
            .entry(id)
            .or_insert_with(|| self.lookup.facts(id, Anchors::of).flatten());
        let shown = |name: &str| shorten(name, SHOWN_CHARS).into_owned();
        Some(match anchors.as_ref()?.missing(&link.subpath)? {
            MissingAnchor::Heading(name) => Lack::Heading {
                note: id,
                name: shown(name),
            },
            MissingAnchor::Block(name) => Lack::Block {
                note: id,
                name: shown(name),
            },
        })
    }
}

impl Lack {
    fn in_words(&self, lookup: &Lookup<'_>) -> Option<String> {
        let path = |note: &Id| lookup.catalog.path(*note);
        Some(match self {
            Self::File => "no file".to_owned(),
            Self::Heading { note, name } => format!("no heading \"{name}\" in \"{}\"", path(note)?),
            Self::Block { note, name } => format!("no block \"{name}\" in \"{}\"", path(note)?),
        })
    }
}

impl Anchors {
    /// `None` if the note is too large for all of its anchors to be known.
    fn of(facts: Facts<'_>) -> Option<Self> {
        if facts.faults.iter().any(|(kind, _)| kind == "too_large") {
            return None;
        }
        let mut headings = HashMap::<_, Vec<_>>::new();
        for (position, (level, text)) in facts.headings.iter().enumerate() {
            let heading = Heading {
                position,
                level: *level,
            };
            headings.entry(heading_key(text)).or_default().push(heading);
        }
        let block_ids = facts
            .block_ids
            .iter()
            .map(|id| id.to_ascii_lowercase())
            .collect();
        Some(Self {
            headings,
            block_ids,
        })
    }

    /// The first part of `subpath` that isn't there. `A#B` means a heading B that comes after A,
    /// and is deeper than A.
    fn missing<'s>(&self, subpath: &'s str) -> Option<MissingAnchor<'s>> {
        let mut first_position = 0;
        let mut parent_level = 0;
        for name in subpath.split('#').map(str::trim) {
            if name.is_empty() {
                continue;
            }
            if let Some(id) = name.strip_prefix('^') {
                if self.block_ids.contains(&id.to_ascii_lowercase()) {
                    return None;
                }
                return Some(MissingAnchor::Block(name));
            }
            let mut namesakes = self.headings.get(&heading_key(name)).into_iter().flatten();
            let found = namesakes
                .find(|heading| heading.position >= first_position && heading.level > parent_level);
            let Some(heading) = found else {
                // The `#` may be part of one heading's text.
                if self.headings.contains_key(&heading_key(subpath)) {
                    return None;
                }
                return Some(MissingAnchor::Heading(name));
            };
            first_position = heading.position + 1;
            parent_level = heading.level;
        }
        None
    }
}

/// A template's link, such as `[[{{date}}]]`, gets its target only when the template is used.
fn has_placeholder(link: &LinkFact<'_>) -> bool {
    let is_in_target =
        |opening: &&str| link.target.contains(opening) || link.subpath.contains(opening);
    // In `[text](<% path %>)`, Markdown takes the angle brackets for its own.
    ["<%", "{{", "${"].iter().any(is_in_target) || link.text.contains("](<%")
}

/// Obsidian leaves punctuation out of the links that it writes, and ignores punctuation when it
/// follows a link.
pub fn heading_key(text: &str) -> String {
    let is_gap = |c: char| c.is_whitespace() || (c.is_ascii_punctuation() && !"-_'".contains(c));
    fold(text)
        .split(is_gap)
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}

/// The offsets of a file's line feeds. `None` if it can't be read.
fn line_ends_of(lookup: &Lookup<'_>, id: Id) -> Option<Vec<usize>> {
    let (_, content) = lookup.view.read(lookup.catalog.path(id)?).ok()?;
    Some(
        (0..content.len())
            .filter(|offset| content[*offset] == b'\n')
            .collect(),
    )
}
