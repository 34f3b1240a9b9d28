//! Parsing a note or canvas for its facts and labels.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashSet};
use std::io;
use std::ops::ControlFlow;

use notes::{Link, Note, References, TaskDetails, dataview_name, inline_properties, link_key};
use protocol::Revision;
use protocol::text::shorten;
use vault::VisibleFile;

use super::facts::{Facts, LinkFact, Metadata, Property, key_hash};
use super::fences::{Fences, parse_window};
use super::label::{Label, NAME_CHARS};
use super::read::{PARSING_WINDOW, each_window};
use crate::text::{Window, fold};

/// With more links, tasks, headings and labels than this, the later windows of a note are not
/// parsed.
const MOST_FACTS: usize = 200_000;
const SHOWN_CHARS: usize = 1_000;

#[derive(Default)]
pub struct Parsed {
    pub facts: Facts<'static>,
    pub metadata: Metadata<'static>,
    pub labels: BTreeSet<String>,
    folded_tags: HashSet<String>,
    fences: Fences,
    is_binary: bool,
}

impl Parsed {
    pub fn of(file: &VisibleFile) -> io::Result<Self> {
        let mut parsed = Self::default();
        each_window(file, PARSING_WINDOW, |window| {
            parsed.add(file, window);
            ControlFlow::Continue(())
        })?;
        Ok(parsed)
    }

    pub(super) fn add(&mut self, file: &VisibleFile, window: &Window<'_>) {
        let text = window.text();
        let start = window.start() as usize;
        if !self.is_binary && (!window.is_utf8 || text.contains('\0')) {
            self.is_binary = true;
            self.labels.insert(Label::NotUtf8.with(""));
            self.fault("not_utf8", "It is binary, or not UTF-8. Save it as UTF-8.");
        }
        if start == 0 && !window.is_last {
            self.labels.insert(Label::Cut.with(""));
            let detail = "It is too large to parse in one piece, so links, tags and tasks may be \
                          missed. Split it.";
            self.fault("too_large", detail);
        }
        if file.path.is_markdown() && self.fact_count() <= MOST_FACTS {
            let note = parse_window(window, self.fences.advance(window));
            let is_whole = start == 0 && window.is_last && window.is_utf8;
            if is_whole && !note.tasks.is_empty() {
                self.facts.revision = Some(Revision::of(text.as_bytes()).0);
            }
            self.add_note(note, text, start);
        } else if start == 0 && !file.path.is_markdown() {
            let references = References::of(&file.path, text);
            self.add_keys(&references);
            self.add_links(references.links, text, start);
        }
    }

    fn fact_count(&self) -> usize {
        let facts = &self.facts;
        self.labels.len()
            + facts.links.len()
            + facts.tasks.tasks.len()
            + facts.headings.len()
            + facts.block_ids.len()
    }

    fn add_note(&mut self, note: Note, text: &str, start: usize) {
        self.add_keys(&References::beside_links(&note, text));
        // A template's placeholders may break its YAML until they are filled.
        let is_template = || {
            notes::Frontmatter::parse_as_template(text).is_some_and(|it| it.properties().is_ok())
        };
        if let Some(error) = note.frontmatter_error()
            && !is_template()
        {
            self.fault("bad_frontmatter", &shorten(&error.to_string(), SHOWN_CHARS));
        }
        for (name, value) in note.properties().into_iter().flatten() {
            self.labels.insert(Label::Property.with(&fold(name)));
            self.metadata.properties.push(Property {
                name: name.clone().into(),
                json: value.to_string().into(),
            });
        }
        for (name, value) in inline_properties(&note, text) {
            self.labels.insert(Label::Property.with(&fold(&name)));
            self.labels
                .insert(Label::Property.with(&fold(&dataview_name(&name))));
            self.metadata.inline.push(Property {
                name: name.into(),
                json: value.to_string().into(),
            });
        }
        for tag in &note.tags {
            let is_new = self.folded_tags.insert(fold(&tag.name));
            if is_new {
                self.labels.insert(Label::Tag.with(&tag.name));
                self.metadata.tags.push(owned(&tag.name, NAME_CHARS));
            }
        }
        self.facts.tasks.add(&note, text, start);
        for task in &note.tasks {
            self.labels.insert(Label::Task.with(""));
            self.labels
                .insert(Label::TaskStatus.with(&task.status.to_string()));
            let details = TaskDetails::of(&task.text);
            // How a card spells its date depends on the plugin's settings.
            let is_card = self.facts.tasks.is_board();
            if details.day().is_some() || details.has_unreadable_due || is_card {
                self.labels.insert(Label::DatedTask.with(""));
            }
        }
        for heading in &note.headings {
            let name = owned(&heading.text, NAME_CHARS);
            self.facts.headings.push((heading.level, name));
        }
        for block in &note.blocks {
            self.facts.block_ids.push(owned(&block.id, NAME_CHARS));
        }
        self.add_links(note.links, text, start);
    }

    /// A move or a rename finds the file by these keys, but they are no backlinks.
    fn add_keys(&mut self, references: &References) {
        self.labels
            .extend(references.keys().iter().map(|key| Label::Link.with(key)));
    }

    fn add_links(&mut self, links: Vec<Link>, text: &str, start: usize) {
        for link in links {
            let key = link_key(&link.target);
            self.labels.insert(Label::Link.with(&key));
            self.facts.links.push(LinkFact {
                key_hash: key_hash(&key),
                target: owned(&link.target, NAME_CHARS),
                subpath: owned(link.subpath.as_deref().unwrap_or_default(), NAME_CHARS),
                text: owned(link.written(text), SHOWN_CHARS),
                offset: start + link.range.start,
            });
        }
    }

    pub(super) fn fault(&mut self, kind: &str, detail: &str) {
        self.labels.insert(Label::Fault.with(""));
        self.facts.faults.push((kind.to_owned(), detail.to_owned()));
    }
}

fn owned(text: &str, most_chars: usize) -> Cow<'static, str> {
    shorten(text, most_chars).into_owned().into()
}
