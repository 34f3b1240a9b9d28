//! Where a link leads once the text that it names, or the text that it stands in, is in another
//! note.

use std::collections::HashMap;
use std::ops::Range;

use protocol::{Error, Hint, Result, VaultPath};

use super::{Edits, Transfer};
use crate::lines::{line_number, slice};
use crate::link::Link;
use crate::parts::Heading;
use crate::references::links_in;
use crate::relink::{Way, redirected};
use crate::rename::subpath::{self, Anchors, fit_for_link};
use crate::resolve::Resolver;
use crate::spelling::spell;
use crate::target::parents;

/// A file, with all that it has of [`links_in`].
#[derive(Clone, Copy)]
pub struct Holder<'a> {
    pub path: &'a VaultPath,
    pub text: &'a str,
    pub links: &'a [Link],
}

/// The headings and blocks that change their note.
pub(super) struct Moved<'a> {
    /// All headings of the note that they leave.
    pub old: &'a [Heading],
    /// The positions of those that leave.
    pub leaving: Range<usize>,
    /// The headings that they come after.
    pub preceding: Vec<Heading>,
    /// The last of `preceding` was added to tell them from their twins.
    pub is_titled: bool,
    /// Each block's id in lower case, and its new id if it gets one.
    pub blocks: HashMap<String, Option<String>>,
}

pub struct Redirects {
    transfer: Transfer,
    before: Anchors,
    leaving: Range<usize>,
    /// The destination's headings.
    new: Vec<Heading>,
    parents: Vec<Option<usize>>,
    after: Anchors,
    /// The position in `new` of the first heading that has come.
    first_arrival: usize,
    title: Option<usize>,
    blocks: HashMap<String, Option<String>>,
}

/// What becomes of a link to the note that gives text away.
#[derive(PartialEq)]
enum Fate {
    Stays,
    /// It leads to the other note, with new parts after its `#` if it needs them.
    Follows(Option<Vec<String>>),
    /// No link can find its heading there.
    Stranded,
}

impl Redirects {
    pub(super) fn new(transfer: &Transfer, moved: Moved) -> Self {
        let first_arrival = moved.preceding.len();
        let mut new = moved.preceding;
        new.extend_from_slice(&moved.old[moved.leaving.clone()]);
        Self {
            transfer: transfer.clone(),
            before: Anchors::new(moved.old),
            leaving: moved.leaving,
            parents: parents(&new),
            after: Anchors::new(&new),
            new,
            first_arrival,
            title: moved.is_titled.then(|| first_arrival - 1),
            blocks: moved.blocks,
        }
    }

    /// The new text of a file that stays where it is. None if no link changes.
    pub fn rewrite(&self, holder: &Holder, files: &Resolver) -> Result<Option<String>> {
        let edits = self.edits(holder, holder.path, |_| true, files)?;
        if edits.is_empty() {
            return Ok(None);
        }
        Ok(Some(
            Edits::new(edits).apply(holder.text, 0..holder.text.len()),
        ))
    }

    /// Whether the file has a link to the text that goes.
    pub fn concerns(&self, holder: &Holder, files: &Resolver) -> bool {
        self.fates(holder, files).any(|fate| fate != Fate::Stays)
    }

    pub(super) fn strands(&self, holder: &Holder, files: &Resolver) -> bool {
        self.fates(holder, files).any(|fate| fate == Fate::Stranded)
    }

    fn fates(&self, holder: &Holder, files: &Resolver) -> impl Iterator<Item = Fate> {
        let leads_to_source = move |link: &&Link| {
            files.resolve(&link.target, holder.path) == Some(&self.transfer.from)
        };
        let links = holder.links.iter().filter(leads_to_source);
        links.map(move |link| self.fate(holder.text, link))
    }

    /// The edits after which each `wanted` link means the same when it stands in the note `home`.
    pub(super) fn edits(
        &self,
        holder: &Holder,
        home: &VaultPath,
        wanted: impl Fn(&Link) -> bool,
        files: &Resolver,
    ) -> Result<Vec<(Range<usize>, String)>> {
        let unreachable = |link: &Link| {
            let line = line_number(holder.text, link.range.start);
            Error::invalid(format!(
                "the link on line {line} of \"{}\" can't be made to reach its target after this \
                 change.",
                holder.path
            ))
        };
        let mut edits = Vec::new();
        let mut last_changed = None;
        for link in holder.links.iter().filter(|link| wanted(link)) {
            let Some(file) = files.resolve(&link.target, holder.path) else {
                continue;
            };
            let fate = if *file == self.transfer.from {
                self.fate(holder.text, link)
            } else {
                Fate::Stays
            };
            let (new_file, new_parts) = match fate {
                Fate::Stays => (file, None),
                Fate::Follows(parts) => (&self.transfer.to, parts),
                Fate::Stranded => return Err(unreachable(link).hint(Hint::EditThatLineFirst)),
            };
            let old = Way {
                source: holder.path,
                file,
            };
            let new = Way {
                source: home,
                file: new_file,
            };
            let target = redirected(files, link, old, new)
                .ok_or_else(|| unreachable(link).hint(Hint::ChoosePlainName))?;
            let known = edits.len();
            if target != link.target {
                let written = slice(holder.text, link.target_range.clone());
                edits.push((link.target_range.clone(), spell(link, written, &target)));
            }
            edits.extend(new_parts.and_then(|parts| subpath_edit(holder.text, link, &parts)));
            // A note that embeds itself would show itself without end.
            let becomes_own = new_file == home && file != holder.path;
            if becomes_own && link.subpath.is_none() && link.written(holder.text).starts_with('!') {
                edits.push((link.range.start..link.range.start + 1, String::new()));
            }
            if edits.len() > known {
                last_changed = Some(link);
            }
        }

        // A backtick or `$` in a new name can turn a link into code, so the result must prove
        // itself.
        if let Some(link) = last_changed {
            let rewritten = Edits::new(edits.clone()).apply(holder.text, 0..holder.text.len());
            if links_in(holder.path, &rewritten).len() != holder.links.len() {
                return Err(unreachable(link).hint(Hint::ChoosePlainName));
            }
        }
        Ok(edits)
    }

    fn fate(&self, text: &str, link: &Link) -> Fate {
        // A link to the whole note, or to a part that the note lacks, goes where the note goes.
        let with_the_note = match self.transfer.heading {
            Some(_) => Fate::Stays,
            None => Fate::Follows(None),
        };
        let parts = subpath::parts(&subpath::whole(text, link).unwrap_or_default());
        if let Some(id) = parts.last().and_then(|part| part.strip_prefix('^')) {
            return match self.blocks.get(&id.to_ascii_lowercase()) {
                Some(new_id) => Fate::Follows(new_id.as_ref().map(|id| vec![format!("^{id}")])),
                None => with_the_note,
            };
        }
        let parts = self.before.as_meant(parts);
        let found = self.before.resolve(&parts);
        match found.and_then(|found| found.last().copied()) {
            Some(old) if self.leaving.contains(&old) => {
                let target = self.first_arrival + old - self.leaving.start;
                match self.parts_for(&parts, target) {
                    Some(new) if new == parts => Fate::Follows(None),
                    Some(new) => Fate::Follows(Some(new)),
                    None => Fate::Stranded,
                }
            }
            _ => with_the_note,
        }
    }

    /// As many of the link's own parts as find the heading, or else the headings above it.
    fn parts_for(&self, parts: &[String], target: usize) -> Option<Vec<String>> {
        let finds = |parts: &[String]| {
            let found = self.after.resolve(parts);
            found.is_some_and(|found| found.last() == Some(&target))
        };
        let name = |index: usize| fit_for_link(&self.new[index].text);
        if let Some(first) = (0..parts.len()).find(|&first| finds(&parts[first..])) {
            return Some(parts[first..].to_vec());
        }
        let mut trail = Vec::new();
        for index in std::iter::successors(Some(target), |index| self.parents[*index]) {
            trail.insert(0, name(index));
            if finds(&trail) {
                return Some(trail);
            }
        }
        let title = name(self.title?);
        // No heading is above one of the first level, but the title stands right before it.
        if target == self.first_arrival {
            return Some(vec![title]);
        }
        let mut titled = [&[title][..], parts].concat();
        while titled.len() > 1 && !finds(&titled) {
            titled.remove(1);
        }
        finds(&titled).then_some(titled)
    }
}

fn subpath_edit(text: &str, link: &Link, parts: &[String]) -> Option<(Range<usize>, String)> {
    let (_, range) = subpath::with_range(text, link)?;
    let written = slice(text, range.clone());
    let spelled: Vec<_> = parts
        .iter()
        .map(|part| spell(link, written, part))
        .collect();
    Some((range, spelled.join("#")))
}
