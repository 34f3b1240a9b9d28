//! The targets of links, in which `find` replaces nothing unless it holds the link's brackets. The
//! same goes for the folders and files that queries name.

use std::ops::Range;

use protocol::{Error, VaultPath};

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
    /// Each from its `://`. Empty where `find` is meant to match in them.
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
            let References {
                links,
                mentions,
                names,
            } = References::of(path, note);
            let paths = names
                .into_iter()
                .filter(|name| !matches!(name.kind, NameKind::Tag | NameKind::Words));
            addresses.literals = paths.map(|name| name.range).collect();
            addresses.literals.sort_by_key(|literal| literal.start);
            for link in links.into_iter().chain(mentions) {
                let end = link
                    .subpath_range(note)
                    .map_or(link.target_range.end, |subpath| subpath.end);
                addresses.targets.push(Target {
                    address: link.target_range.start..end,
                    link: link.range,
                });
            }
            addresses.targets.sort_by_key(|target| target.address.start);
        }
        // A word that the text has too is meant there. One that only web addresses have is meant in
        // those.
        if !find.contains(['/', '.', ':']) {
            addresses.web_addresses = web_addresses(note);
            if matches().all(|found| addresses.would_break(&found)) {
                addresses.web_addresses.clear();
            }
        }
        addresses
    }

    pub fn would_break(&self, found: &Range<usize>) -> bool {
        let passed = self
            .web_addresses
            .partition_point(|address| address.end <= found.start);
        let holds_it =
            |address: &Range<usize>| address.start < found.start && found.end <= address.end;
        self.web_addresses.get(passed).is_some_and(holds_it)
            || self.is_in_target(found)
            || self.is_in_literal(found)
    }

    /// For a `find` that matches only in targets, as at `first`.
    pub fn refusal(&self, find: &str, first: &Range<usize>) -> Error {
        if self.is_in_literal(first) {
            return Error::invalid(format!(
                "{} is only in a path that a query names. To point the query elsewhere, send \"find\" with the quotes \
                 or words around the path. To rename the folder or file itself, use move.",
                quote(find)
            ));
        }
        let error = Error::invalid(format!(
            "{} is only in the target of a link, which would break. To point the link elsewhere, send \"find\" with its \
             brackets or quotes, like \"[[Old]]\". To rename the file itself, use move.",
            quote(find)
        ));
        match self.target_at(first) {
            Some(target) => error.with_excerpts(format!(
                "The link: {}.",
                quote(slice(self.note, target.link.clone()))
            )),
            None => error,
        }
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
            if SIGNS_OF_A_LINK
                .iter()
                .any(|sign| slice(note, start..looked_to).contains(sign))
            {
                return true;
            }
        }
    }
    false
}

fn web_addresses(note: &str) -> Vec<Range<usize>> {
    let ends_one = |c: char| c.is_whitespace() || BRACKETS.contains(&c);
    let mut addresses: Vec<Range<usize>> = Vec::new();
    for start in memchr::memmem::find_iter(note.as_bytes(), "://") {
        if addresses.last().is_none_or(|last| last.end <= start) {
            let length = slice(note, start..note.len())
                .find(ends_one)
                .unwrap_or(note.len() - start);
            addresses.push(start..start + length);
        }
    }
    addresses
}
