//! Everything that one note holds.

use std::ops::Range;

use protocol::Result;
use serde_json::{Map, Value};

use crate::frontmatter::Frontmatter;
use crate::lines::{bom_len, slice};
use crate::link::Link;
use crate::parts::{Block, Heading, Tag, TopBlock};
use crate::structure::{Collected, Structure};
use crate::tasks::{Task, task};
use crate::yaml::YamlError;
use crate::{body, target};

/// Each list is in the order of the text.
#[derive(Debug)]
pub struct Note {
    pub frontmatter: Option<Frontmatter>,
    pub headings: Vec<Heading>,
    pub blocks: Vec<Block>,
    pub top_blocks: Vec<TopBlock>,
    /// Every occurrence, those of the frontmatter included.
    pub tags: Vec<Tag>,
    pub tasks: Vec<Task>,
    /// Into the vault only: no URL.
    pub links: Vec<Link>,
    /// Its code and its HTML, where plugins and the browser find more references.
    pub(crate) code: Vec<Range<usize>>,
    pub(crate) markup: Vec<Range<usize>>,
}

impl Note {
    /// Never fails: a note with broken frontmatter still has its body.
    pub fn parse(text: &str) -> Self {
        let Some(frontmatter) = Frontmatter::parse(text) else {
            return Self::parse_body(text, bom_len(text));
        };
        let mut note = Self::parse_body(text, frontmatter.end);
        note.tags.splice(..0, frontmatter.tags());
        note.links.splice(..0, frontmatter.links(text));
        Self {
            frontmatter: Some(frontmatter),
            ..note
        }
    }

    pub fn parse_body(text: &str, start: usize) -> Self {
        let found = Structure::read(text, start).found;
        let links = body::links(text, start, &found);
        let tags = body::tags(text, start, &found, &links);
        let Collected {
            headings,
            blocks,
            top_blocks,
            items,
            code,
            markup,
            ..
        } = found;
        let tasks = items
            .into_iter()
            .filter_map(|item| task(slice(text, item.clone()), item.start))
            .collect();
        Self {
            frontmatter: None,
            headings,
            blocks,
            top_blocks,
            tags,
            tasks,
            links,
            code,
            markup,
        }
    }

    /// `wanted` is a heading's text or `Parent#Child`. Leading `#` marks tell twins of different
    /// levels apart.
    pub fn heading(&self, text: &str, wanted: &str) -> Result<&Heading> {
        target::heading(&self.headings, text, wanted)
    }

    /// Whether `wanted` names one heading or several.
    pub fn has_heading(&self, wanted: &str) -> bool {
        target::has_heading(&self.headings, wanted)
    }

    /// `wanted` is the id, with or without its `^`.
    pub fn block(&self, text: &str, wanted: &str) -> Result<&Block> {
        target::block(&self.blocks, text, wanted)
    }

    /// None if the frontmatter is missing or broken.
    pub fn properties(&self) -> Option<&Map<String, Value>> {
        self.frontmatter.as_ref()?.properties().ok()
    }

    pub fn frontmatter_error(&self) -> Option<&YamlError> {
        self.frontmatter.as_ref()?.properties().err()
    }
}
