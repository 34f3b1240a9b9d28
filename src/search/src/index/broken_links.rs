//! Links to a file, a heading or a block that isn't there.

use std::collections::{HashMap, HashSet};

use protocol::text::shorten;

use super::catalog::{Id, IdSet};
use super::content::{Facts, LinkFact};
use super::lookup::Lookup;
use crate::text::fold;

const SHOWN_CHARS: usize = 300;

pub struct LinkChecker<'a> {
    view: &'a Lookup<'a>,
    /// Whether each target must be looked at on the disk, as no sweep covered it.
    confirms_targets: bool,
    confirmed: IdSet,
    anchors: HashMap<Id, Option<Anchors>>,
}

/// What a link's `#` can lead to in one note.
struct Anchors {
    /// By [`heading_key`]: the position and level of each heading with that text.
    headings: HashMap<String, Vec<(usize, u8)>>,
    block_ids: HashSet<String>,
}

impl<'a> LinkChecker<'a> {
    pub fn new(view: &'a Lookup<'a>, confirms_targets: bool) -> Self {
        Self {
            view,
            confirms_targets,
            confirmed: view.catalog.no_ids(),
            anchors: HashMap::new(),
        }
    }

    /// What is wrong with each broken link of this file.
    pub fn check(&mut self, source: Id) -> Vec<String> {
        let view = self.view;
        let detail = |link: &LinkFact<'_>| {
            let missing = self.missing(link, source)?;
            Some(format!(
                "{} at offset {} leads to {missing}.",
                link.text, link.offset
            ))
        };
        view.facts(source, |facts| {
            facts.links.iter().filter_map(detail).collect()
        })
        .unwrap_or_default()
    }

    fn missing(&mut self, link: &LinkFact<'_>, source: Id) -> Option<String> {
        if has_placeholder(link) {
            return None;
        }
        let catalog = &self.view.catalog;
        let Some(id) = catalog.resolve(&link.target, catalog.path(source)?) else {
            return Some("no file".to_owned());
        };
        let path = catalog.path(id)?;
        if self.confirms_targets && !self.confirmed.put(id) && !self.view.is_still_visible(path) {
            return Some("no file".to_owned());
        }
        // After the `#` of a drawing or a PDF, and in `#[^1]`, stands something else.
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
            .or_insert_with(|| self.view.facts(id, Anchors::of).flatten());
        let (kind, name) = anchors.as_ref()?.missing(&link.subpath)?;
        Some(format!(
            "no {kind} \"{}\" in \"{path}\"",
            shorten(name, SHOWN_CHARS)
        ))
    }
}

impl Anchors {
    /// `None` if they may not all be known.
    fn of(facts: Facts<'_>) -> Option<Self> {
        let mut headings = HashMap::<_, Vec<_>>::new();
        for (position, (level, text)) in facts.headings.iter().enumerate() {
            headings
                .entry(heading_key(text))
                .or_default()
                .push((position, *level));
        }
        let block_ids = facts
            .block_ids
            .iter()
            .map(|id| id.to_ascii_lowercase())
            .collect();
        facts
            .faults
            .iter()
            .all(|(kind, _)| kind != "too_large")
            .then_some(Self {
                headings,
                block_ids,
            })
    }

    /// The kind and the name of the first part that isn't there. `A#B` is a heading B, after A and
    /// deeper than it.
    fn missing<'s>(&self, subpath: &'s str) -> Option<(&'static str, &'s str)> {
        let mut from = 0;
        let mut above = 0;
        for part in subpath
            .split('#')
            .map(str::trim)
            .filter(|part| !part.is_empty())
        {
            if let Some(id) = part.strip_prefix('^') {
                return (!self.block_ids.contains(&id.to_ascii_lowercase()))
                    .then_some(("block", part));
            }
            let mut alike = self.headings.get(&heading_key(part)).into_iter().flatten();
            let Some(&(position, level)) =
                alike.find(|&&(position, level)| position >= from && level > above)
            else {
                return (!self.headings.contains_key(&heading_key(subpath)))
                    .then_some(("heading", part));
            };
            (from, above) = (position + 1, level);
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

/// Obsidian leaves punctuation out of the links that it writes, and ignores it when it follows one.
fn heading_key(text: &str) -> String {
    let is_gap = |c: char| c.is_whitespace() || (c.is_ascii_punctuation() && !"-_'".contains(c));
    fold(text)
        .split(is_gap)
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}
