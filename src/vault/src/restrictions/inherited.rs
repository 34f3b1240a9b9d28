//! Which files are private because a private note embeds or links them, or because they are a
//! private file's copy.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use itertools::Itertools;
use notes::{Resolver, can_hold_links, link_key, originals_of};
use protocol::VaultPath;

use super::census::Seen;
use super::record::Record;
use super::snapshot::{Facts, Inherited, PrivateFile, Restrictions};
use crate::rules::{RuleKind, Rules};

/// What the record and the marked notes say, before anything new follows from it.
pub fn known_facts(record: &Record, census: &BTreeMap<VaultPath, Seen>) -> Facts {
    let mut private = HashMap::new();
    for (path, entry) in record
        .entries
        .iter()
        .filter(|(_, entry)| entry.inherited.is_some())
    {
        private.insert(
            path.folded(),
            PrivateFile {
                path: path.clone(),
                inherited: entry.inherited.clone(),
            },
        );
    }
    for (path, _) in census.iter().filter(|(_, seen)| seen.is_marked) {
        private.insert(
            path.folded(),
            PrivateFile {
                path: path.clone(),
                inherited: None,
            },
        );
    }
    Facts {
        private,
        renamed: record.renamed(),
    }
}

/// A file, with the targets of its links if those are known.
pub struct Holder<'a> {
    pub path: &'a VaultPath,
    pub links: &'a [String],
}

/// What a plan puts into the vault that may bear on what is private.
#[derive(Default)]
pub struct Arrivals<'a> {
    /// Notes that have the mark, each with the targets of its links.
    pub marked: Vec<(&'a VaultPath, Vec<String>)>,
    /// Attachments, and files that are named like a copy.
    pub others: Vec<&'a VaultPath>,
    /// The paths of the files that it moves, deletes or rewrites.
    pub vacated: HashSet<&'a VaultPath>,
}

impl Arrivals<'_> {
    /// The marked notes come first, then the attachments and copies that follow from them.
    pub(super) fn made_private(
        &self,
        census: &BTreeMap<VaultPath, Seen>,
        before: &Restrictions,
    ) -> Vec<VaultPath> {
        let mut facts = Facts::clone(&before.facts);
        let mut files = holders(census);
        files.retain(|file| !self.vacated.contains(file.path));
        files.extend(self.others.iter().map(|path| Holder { path, links: &[] }));
        for (path, links) in &self.marked {
            facts.private.insert(
                path.folded(),
                PrivateFile {
                    path: (*path).clone(),
                    inherited: None,
                },
            );
            files.push(Holder { path, links });
        }
        let inherited = inherit(&before.rules, &mut facts, &files)
            .into_iter()
            .map(|(path, _)| path)
            .sorted();
        let after = before.with_facts(facts);
        let all = self
            .marked
            .iter()
            .map(|(path, _)| (*path).clone())
            .chain(inherited);
        all.filter(|path| after.is_private(path, false) && !before.is_private(path, false))
            .collect()
    }
}

pub fn holders(census: &BTreeMap<VaultPath, Seen>) -> Vec<Holder<'_>> {
    let files = census.iter().filter(|(_, seen)| !seen.is_folder());
    files
        .map(|(path, seen)| Holder {
            path,
            links: seen.links.as_deref().unwrap_or_default(),
        })
        .collect()
}

/// The files among `files` that become private, beyond what `facts` say. The facts gain them too.
pub fn inherit(
    rules: &Arc<Rules>,
    facts: &mut Facts,
    files: &[Holder<'_>],
) -> Vec<(VaultPath, Inherited)> {
    let mut all = Vec::new();
    // A copy has attachments of its own, and an attachment has copies.
    loop {
        let restrictions = Restrictions {
            rules: rules.clone(),
            facts: Arc::new(facts.clone()),
        };
        let known = all.len();
        for (path, inherited) in [
            copies(&restrictions, files),
            attachments(&restrictions, files),
        ]
        .concat()
        {
            let file = || {
                all.push((path.clone(), inherited.clone()));
                PrivateFile {
                    path: path.clone(),
                    inherited: Some(inherited),
                }
            };
            facts.private.entry(path.folded()).or_insert_with(file);
        }
        if all.len() == known {
            return all;
        }
    }
}

fn copies(restrictions: &Restrictions, files: &[Holder<'_>]) -> Vec<(VaultPath, Inherited)> {
    let copy = |file: &Holder<'_>| {
        let mut originals = originals_of(file.path.name())
            .into_iter()
            .flat_map(|name| file.path.parent().join(&name));
        let original = originals.find(|original| restrictions.is_private(original, false))?;
        is_exposed(restrictions, file.path)
            .then(|| (file.path.clone(), Inherited::CopyOf(original)))
    };
    files.iter().filter_map(copy).collect()
}

fn attachments(restrictions: &Restrictions, files: &[Holder<'_>]) -> Vec<(VaultPath, Inherited)> {
    let mut links = Vec::new();
    for note in files
        .iter()
        .filter(|file| !file.links.is_empty() && restrictions.is_private(file.path, false))
    {
        links.extend(note.links.iter().map(|target| (note.path, target)));
    }
    if links.is_empty() {
        return Vec::new();
    }
    let keys: HashSet<String> = links.iter().map(|(_, target)| link_key(target)).collect();
    let is_wanted =
        |path: &&VaultPath| !can_hold_links(path) && keys.contains(&link_key(path.as_str()));
    let resolver: Resolver = files
        .iter()
        .map(|file| file.path)
        .filter(is_wanted)
        .cloned()
        .collect();
    let attachment = |(note, target): (&VaultPath, &String)| {
        let path = resolver
            .resolve(target, note)
            .filter(|path| !can_hold_links(path))?;
        is_exposed(restrictions, path)
            .then(|| (path.clone(), Inherited::AttachmentOf(note.clone())))
    };
    links.into_iter().filter_map(attachment).collect()
}

/// A file in a private folder needs no entry of its own, and is free with its folder. A link from a
/// private note is found again once the file is moved out.
fn is_exposed(restrictions: &Restrictions, path: &VaultPath) -> bool {
    !restrictions.rules.covers(RuleKind::Ignore, path, false)
        && !restrictions.is_private(&path.parent(), true)
}
