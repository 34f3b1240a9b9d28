//! Broken links as findings: one for each link, or one for each target.

use std::cell::{OnceCell, RefCell};
use std::cmp::Reverse;
use std::collections::HashMap;

use itertools::Itertools;
use protocol::text::{fold_name, shorten};
use protocol::{Finding, FindingKind, VaultPath, words};

use super::broken_links::{BrokenLink, Lack, LinkChecker, Pointer, SHOWN_CHARS, heading_key};
use super::catalog::Id;
use super::content::Facts;
use super::lookup::Lookup;
use super::near_files::{MOST_NEAR, NearFiles, is_near};

const SOURCES_NAMED: usize = 3;
/// Later headings of a note are not offered.
const HEADINGS_COMPARED: usize = 200;

/// The broken links to one target.
pub struct Wanted {
    first: BrokenLink,
    links: usize,
    sources: Vec<Id>,
}

pub struct LinkFindings<'a> {
    lookup: &'a Lookup<'a>,
    near_files: OnceCell<NearFiles<'a>>,
    /// Each note's first headings, by its id.
    headings: RefCell<HashMap<Id, Vec<String>>>,
}

/// By source, then by offset.
pub fn broken_links<'a>(
    lookup: &'a Lookup<'a>,
    scope: &VaultPath,
    pointer: Pointer,
) -> impl Iterator<Item = BrokenLink> + use<'a> {
    let mut checker = LinkChecker::new(lookup, !scope.is_root());
    let files = lookup.catalog.under(scope);
    files.flat_map(move |id| checker.check(id, pointer))
}

/// Missing files come before missing headings and blocks, and then the target with the most links
/// comes first. `links` come by source.
pub fn by_target(links: impl Iterator<Item = BrokenLink>) -> Vec<Wanted> {
    let mut positions = HashMap::new();
    let mut all = Vec::new();
    for link in links {
        let source = link.source;
        let position = *positions.entry(target_key(&link)).or_insert(all.len());
        if position == all.len() {
            all.push(Wanted {
                first: link,
                links: 0,
                sources: Vec::new(),
            });
        }
        let wanted = &mut all[position];
        wanted.links += 1;
        if wanted.sources.last() != Some(&source) {
            wanted.sources.push(source);
        }
    }
    all.sort_by_key(|wanted| {
        let is_file = matches!(wanted.first.lack, Lack::File);
        Reverse((is_file, wanted.links, wanted.sources.len()))
    });
    all
}

/// The same for each spelling of one target.
fn target_key(link: &BrokenLink) -> String {
    match &link.lack {
        Lack::File => fold_name(&link.target).trim_end_matches(".md").to_owned(),
        Lack::Heading { note, name } => format!("#{note}#{}", heading_key(name)),
        Lack::Block { note, name } => format!("#{note}#{}", fold_name(name)),
    }
}

impl<'a> LinkFindings<'a> {
    pub fn new(lookup: &'a Lookup<'a>) -> Self {
        Self {
            lookup,
            near_files: OnceCell::new(),
            headings: RefCell::default(),
        }
    }

    pub fn of_link(&self, link: BrokenLink) -> Option<Finding> {
        let path = self.lookup.catalog.path(link.source)?;
        Some(Finding {
            near: Some(self.near(&link)),
            target: Some(link.target),
            ..Finding::new(FindingKind::BrokenLink, path, link.detail)
        })
    }

    pub fn of_target(&self, wanted: Wanted) -> Option<Finding> {
        let mut finding = self.of_link(wanted.first)?;
        if wanted.links > 1 {
            let files = words::count(wanted.sources.len(), "file");
            finding.detail += &format!(" {} links in {files} want that target.", wanted.links);
        }
        let sources = wanted.sources.iter().take(SOURCES_NAMED);
        let sources = sources.filter_map(|id| self.lookup.catalog.path(*id));
        finding.sources = Some(sources.cloned().collect());
        finding.count = Some(wanted.links);
        Some(finding)
    }

    fn near(&self, link: &BrokenLink) -> Vec<String> {
        match &link.lack {
            Lack::File => {
                let files = self.near_files.get_or_init(|| NearFiles::new(self.lookup));
                let near = files.to(&link.target).into_iter();
                let visible = near.filter(|path| self.lookup.is_still_visible(path));
                visible.map(ToString::to_string).collect()
            }
            Lack::Heading { note, name } => self.near_headings(*note, name),
            Lack::Block { .. } => Vec::new(),
        }
    }

    /// Each is written as `Plan.md#Goals`.
    fn near_headings(&self, note: Id, name: &str) -> Vec<String> {
        let Some(path) = self.lookup.catalog.path(note) else {
            return Vec::new();
        };
        let first_headings = |facts: Facts<'_>| {
            let headings = facts.headings.iter().take(HEADINGS_COMPARED);
            let texts = headings.map(|(_, text)| shorten(text, SHOWN_CHARS).into_owned());
            texts.unique().collect()
        };
        let mut known = self.headings.borrow_mut();
        let headings = known
            .entry(note)
            .or_insert_with(|| self.lookup.facts(note, first_headings).unwrap_or_default());
        let typed = heading_key(name);
        let near = headings
            .iter()
            .filter(|text| is_near(&typed, &heading_key(text)));
        let near = near.take(MOST_NEAR);
        near.map(|text| format!("{path}#{text}")).collect()
    }
}
