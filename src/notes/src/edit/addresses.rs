//! The targets of links, in which `find` replaces nothing unless it holds the link's brackets. The
//! same goes for the folders and files that queries name.

use std::ops::Range;

use protocol::{Error, Hint, VaultPath};

use crate::candidates::quote;
use crate::lines::{line_start, next_line, slice};
use crate::references::{NameKind, References, can_hold_links};

/// What stands around a target, in any style of link.
const BRACKETS: [char; 8] = ['[', ']', '(', ')', '<', '>', '"', '\''];
/// A line without any of these has no link and names no folder, which spares most edits a parse.
const SIGNS_OF_A_LINK: [&str; 8] = ["[[", "](", "]:", "=", "\"", "'", "include", "path:"];

pub struct Addresses<'a> {
    note: &'a str,
    /// In the order of the text.
    targets: Vec<Target>,
    /// The paths that queries name, in the order of the text.
    literals: Vec<Range<usize>>,
    /// Each address starts at its `://`. The list is empty where `find` is meant to match in them.
    web_addresses: Vec<Range<usize>>,
}

struct Target {
    /// The path, with its headings or block id.
    address: Range<usize>,
    link: Range<usize>,
}

impl<'a> Addresses<'a> {
    pub fn around<I>(path: &VaultPath, note: &'a str, find: &str, matches: impl Fn() -> I) -> Self
    where
        I: Iterator<Item = Range<usize>>,
    {
        let mut addresses = Self {
            note,
            targets: Vec::new(),
            literals: Vec::new(),
            web_addresses: Vec::new(),
        };
        if !can_hold_links(path) {
            return addresses;
        }
        if any_may_be_in_a_link(note, matches()) {
            addresses.add_references(References::of(path, note));
        }
        // A word that also stands in plain text is meant there. A word that only web addresses
        // have is meant in those.
        if !find.contains(['/', '.', ':']) {
            addresses.web_addresses = web_addresses(note);
            if matches().all(|found| addresses.would_break(&found)) {
                addresses.web_addresses.clear();
            }
        }
        addresses
    }

    fn add_references(&mut self, references: References) {
        for name in references.names {
            if !matches!(name.kind, NameKind::Tag | NameKind::Words) {
                self.literals.push(name.range);
            }
        }
        self.literals.sort_by_key(|literal| literal.start);
        for link in references.links.into_iter().chain(references.mentions) {
            let end = match link.subpath_range(self.note) {
                Some(subpath) => subpath.end,
                None => link.target_range.end,
            };
            self.targets.push(Target {
                address: link.target_range.start..end,
                link: link.range,
            });
        }
        self.targets.sort_by_key(|target| target.address.start);
    }

    pub fn would_break(&self, found: &Range<usize>) -> bool {
        self.is_in_web_address(found) || self.is_in_target(found) || self.is_in_literal(found)
    }

    fn is_in_web_address(&self, found: &Range<usize>) -> bool {
        let passed = self
            .web_addresses
            .partition_point(|address| address.end <= found.start);
        self.web_addresses
            .get(passed)
            .is_some_and(|address| address.start < found.start && found.end <= address.end)
    }

    /// The error for a `find` that matches only in targets. `first` is its first match.
    pub fn refusal(&self, find: &str, first: &Range<usize>) -> Error {
        let find = quote(find);
        if self.is_in_literal(first) {
            return Error::invalid(format!("{find} is only in a path that a query names."))
                .hint(Hint::FindWholeQueryPath);
        }
        let why = format!("{find} is only in the target of a link, which would break.");
        let error = Error::invalid(why).hint(Hint::FindWholeLink);
        let Some(target) = self.target_at(first) else {
            return error;
        };
        let link = quote(slice(self.note, target.link.clone()));
        error.with_excerpts(format!("The link: {link}."))
    }

    fn is_in_literal(&self, found: &Range<usize>) -> bool {
        let passed = self
            .literals
            .partition_point(|literal| literal.end <= found.start);
        self.literals
            .get(passed)
            .is_some_and(|literal| literal.start <= found.start && found.end <= literal.end)
    }

    fn is_in_target(&self, found: &Range<usize>) -> bool {
        self.target_at(found).is_some_and(|Target { address, .. }| {
            let before = slice(self.note, found.start..address.start);
            let after = slice(self.note, address.end..found.end);
            !before.contains(BRACKETS) && !after.contains(BRACKETS)
        })
    }

    fn target_at(&self, found: &Range<usize>) -> Option<&Target> {
        let passed = self
            .targets
            .partition_point(|target| target.address.end <= found.start);
        self.targets
            .get(passed)
            .filter(|target| target.address.start < found.end)
    }
}

fn any_may_be_in_a_link(note: &str, matches: impl Iterator<Item = Range<usize>>) -> bool {
    let mut looked_to = 0;
    for found in matches {
        if found.end > looked_to {
            let start = line_start(note, found.start);
            looked_to = next_line(note, found.end);
            let lines = slice(note, start..looked_to);
            if SIGNS_OF_A_LINK.iter().any(|sign| lines.contains(sign)) {
                return true;
            }
        }
    }
    false
}

fn web_addresses(note: &str) -> Vec<Range<usize>> {
    let ends_address = |c: char| c.is_whitespace() || BRACKETS.contains(&c);
    let mut addresses: Vec<Range<usize>> = Vec::new();
    for start in memchr::memmem::find_iter(note.as_bytes(), "://") {
        if addresses.last().is_none_or(|last| last.end <= start) {
            let length = slice(note, start..note.len())
                .find(ends_address)
                .unwrap_or(note.len() - start);
            addresses.push(start..start + length);
        }
    }
    addresses
}
