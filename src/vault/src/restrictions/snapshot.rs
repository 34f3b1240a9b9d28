//! What is restricted at one moment. No I/O.

use std::collections::HashMap;
use std::sync::Arc;

use itertools::Itertools;
use notes::originals_of;
use protocol::{Restriction, RestrictionCause, Revision, VaultPath, text};
use serde::{Deserialize, Serialize};

use crate::rules::{RuleKind, Rules, Share, lineage};

/// A name like `a.md~~~~` is a copy of a copy many times over.
const MOST_OTHER_NAMES: usize = 64;
/// No file has this name, so a rule that matches it matches whatever is in its folder.
const ANY_NAME: &str = "\u{e000}";

#[derive(Debug, Clone)]
pub struct Restrictions {
    pub(super) rules: Arc<Rules>,
    pub(super) facts: Arc<Facts>,
}

/// What can't be told from a path and the rules. Both maps are by the folded path.
#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Facts {
    pub private: HashMap<String, PrivateFile>,
    pub renamed: HashMap<String, Renamed>,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) struct PrivateFile {
    pub path: VaultPath,
    /// `None` for a note that has the mark.
    pub inherited: Option<Inherited>,
}

/// Why a file is private for good, though no rule names it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Inherited {
    AttachmentOf(VaultPath),
    CopyOf(VaultPath),
}

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Renamed {
    pub path: VaultPath,
    pub is_folder: bool,
    pub former: Vec<VaultPath>,
    /// It is a copy that may yet take the place of the file at `former`.
    pub is_twin: bool,
    /// What doesn't pass on from the former names.
    pub lifted: Vec<Restriction>,
    /// The `!` lines that were there before the rename, and so don't mean this file.
    pub outranks: Vec<Restriction>,
}

pub struct FormerPath {
    pub then: VaultPath,
    pub now: VaultPath,
    pub is_folder: bool,
}

/// A path that the rules judge in place of a file's own.
#[derive(Debug, Clone)]
pub(crate) struct OtherName {
    pub path: VaultPath,
    pub is_original: bool,
}

impl Restrictions {
    pub fn rules(&self) -> &Arc<Rules> {
        &self.rules
    }

    /// Whether the ignore file or a mark hides the path, directly or as an attachment, copy or
    /// renamed file.
    pub fn is_private(&self, path: &VaultPath, is_folder: bool) -> bool {
        self.is_private_file(path, is_folder)
            || self.is_covered(&[RuleKind::Ignore], path, is_folder)
    }

    /// Private, excluded, or in `memory/` while that is off.
    pub fn hides(&self, path: &VaultPath, is_folder: bool) -> bool {
        self.is_private_file(path, is_folder) || self.hides_by_name(path, is_folder)
    }

    /// Like [`Self::hides`], as if no note had the mark and no file were an attachment.
    pub fn hides_by_name(&self, path: &VaultPath, is_folder: bool) -> bool {
        self.hides_memory(path)
            || self.is_covered(&[RuleKind::Ignore, RuleKind::Excluded], path, is_folder)
    }

    /// [`Self::hides`] for an entry of a folder that is known to be visible.
    pub fn hides_entry(&self, path: &VaultPath, is_folder: bool) -> bool {
        let kinds = [RuleKind::Ignore, RuleKind::Excluded];
        self.hides_memory(path)
            || kinds
                .iter()
                .any(|kind| self.rules.matches(*kind, path.as_str(), is_folder))
            || self.is_private_file(path, is_folder)
            || self.covered_name(&kinds, path, is_folder).is_some()
    }

    pub fn protects(&self, path: &VaultPath, is_folder: bool) -> bool {
        self.is_covered(&[RuleKind::Protect], path, is_folder)
    }

    /// Whether a `!` pattern of the share names this file as it was called before, or its original.
    pub fn keeps_from(
        &self,
        share: &Share,
        restriction: Restriction,
        path: &VaultPath,
        is_folder: bool,
    ) -> bool {
        self.denied_name(share, restriction, path, is_folder)
            .is_some()
    }

    pub(crate) fn denied_name(
        &self,
        share: &Share,
        restriction: Restriction,
        path: &VaultPath,
        is_folder: bool,
    ) -> Option<OtherName> {
        if !share.has_denials() {
            return None;
        }
        let names = self.other_names(restriction, path, is_folder);
        names
            .into_iter()
            .find(|name| share.denies(restriction, &name.path, is_folder))
    }

    /// Differs whenever [`Self::keeps_from`] may differ for what a share sees.
    pub fn renames_fingerprint(&self) -> Revision {
        Revision::of(
            format!(
                "{}{:?}",
                self.rules.pattern_fingerprint(),
                self.facts.renamed
            )
            .as_bytes(),
        )
    }

    /// Each path that a restricted file or folder had before, with the path that it has now.
    pub(crate) fn former_paths(&self) -> Vec<FormerPath> {
        let mut paths = Vec::new();
        for renamed in self
            .facts
            .renamed
            .values()
            .filter(|renamed| !renamed.is_twin)
        {
            let Renamed {
                path: now,
                is_folder,
                ..
            } = renamed;
            paths.extend(renamed.former.iter().map(|then| FormerPath {
                then: then.clone(),
                now: now.clone(),
                is_folder: *is_folder,
            }));
        }
        paths.sort_by(|one, other| one.now.cmp(&other.now));
        paths
    }

    /// The marked notes, sorted by path.
    pub(crate) fn marked_notes(&self) -> Vec<&VaultPath> {
        let marked = self
            .facts
            .private
            .values()
            .filter(|file| file.inherited.is_none());
        marked.map(|file| &file.path).sorted().collect()
    }

    /// What the rules say by themselves, as if no file were marked, renamed or attached.
    pub(crate) fn without_facts(&self) -> Self {
        self.with_facts(Facts::default())
    }

    pub(crate) fn is_excluded(&self, path: &VaultPath, is_folder: bool) -> bool {
        self.is_covered(&[RuleKind::Excluded], path, is_folder)
    }

    pub(crate) fn is_marked(&self, path: &VaultPath) -> bool {
        self.facts
            .private
            .get(&path.folded())
            .is_some_and(|file| file.inherited.is_none())
    }

    pub(crate) fn without_mark_on(&self, path: &VaultPath) -> Self {
        let mut facts = Facts::clone(&self.facts);
        facts.private.remove(&path.folded());
        self.with_facts(facts)
    }

    pub(super) fn with_facts(&self, facts: Facts) -> Self {
        Self {
            rules: self.rules.clone(),
            facts: Arc::new(facts),
        }
    }

    /// Why the path itself has the restriction, if it has it. A folder above it may be the reason
    /// too.
    pub fn cause(
        &self,
        restriction: Restriction,
        path: &VaultPath,
        is_folder: bool,
    ) -> Option<RestrictionCause> {
        let kinds: Vec<RuleKind> = RuleKind::ALL
            .into_iter()
            .filter(|kind| kind.restriction() == restriction)
            .collect();
        if let Some(cause) = kinds
            .iter()
            .find_map(|kind| self.rules.cause(*kind, path, is_folder))
        {
            return Some(cause);
        }
        if restriction == Restriction::Hidden
            && let Some(file) = self.private_file(path, is_folder)
        {
            return Some(match file.inherited.clone() {
                None => RestrictionCause::Mark,
                Some(Inherited::AttachmentOf(of)) => RestrictionCause::Attachment { of },
                Some(Inherited::CopyOf(of)) => RestrictionCause::Copy { of },
            });
        }
        if let Some(name) = self.covered_name(&kinds, path, is_folder) {
            return Some(name.into());
        }
        if restriction == Restriction::Hidden && self.hides_memory(path) {
            return Some(RestrictionCause::Memory);
        }
        None
    }

    /// The same facts under other rules.
    pub(crate) fn under(&self, rules: Arc<Rules>) -> Self {
        Self {
            rules,
            facts: self.facts.clone(),
        }
    }

    /// Where the two may differ in what they hide. The root stands for everything.
    pub fn differences(&self, other: &Self) -> Vec<VaultPath> {
        let has_same_rules =
            Arc::ptr_eq(&self.rules, &other.rules) || self.rules.sources() == other.rules.sources();
        if has_same_rules && Arc::ptr_eq(&self.facts, &other.facts) {
            return Vec::new();
        }
        if !has_same_rules || self.facts.renamed != other.facts.renamed {
            return vec![VaultPath::root()];
        }
        let only_in = |one: &Facts, another: &Facts| -> Vec<VaultPath> {
            let differing = one
                .private
                .iter()
                .filter(|(key, file)| another.private.get(*key) != Some(file));
            differing.map(|(_, file)| file.path.clone()).collect()
        };
        [
            only_in(&self.facts, &other.facts),
            only_in(&other.facts, &self.facts),
        ]
        .concat()
    }

    /// Whether a rule, or a `!` pattern of one of the shares, restricts the path under any of its
    /// names.
    pub(super) fn restricts_anyone(
        &self,
        shares: &[Arc<Share>],
        path: &VaultPath,
        is_folder: bool,
    ) -> bool {
        let has_rules = RuleKind::ALL
            .into_iter()
            .any(|kind| self.rules.has_any(kind));
        if !has_rules && !shares.iter().any(|share| share.has_denials()) {
            return false;
        }
        let others = Restriction::ALL
            .into_iter()
            .flat_map(|restriction| self.other_names(restriction, path, is_folder));
        let mut names = std::iter::once(path.clone()).chain(others.map(|name| name.path));
        names.any(|name| self.is_restricted_name(shares, &name, is_folder))
    }

    pub(super) fn is_restricted_name(
        &self,
        shares: &[Arc<Share>],
        path: &VaultPath,
        is_folder: bool,
    ) -> bool {
        let is_denied = |share: &Arc<Share>| {
            share.has_denials()
                && Restriction::ALL
                    .iter()
                    .any(|it| share.denies(*it, path, is_folder))
        };
        RuleKind::ALL
            .iter()
            .any(|kind| self.rules.covers(*kind, path, is_folder))
            || shares.iter().any(is_denied)
    }

    /// Whether a rule means this very file or folder, and not just all that is in the folder above
    /// it. What a rule names takes the restriction along, and the rest is free once it is moved
    /// out.
    pub(super) fn is_named(
        &self,
        shares: &[Arc<Share>],
        path: &VaultPath,
        is_folder: bool,
    ) -> bool {
        let others = Restriction::ALL
            .into_iter()
            .flat_map(|restriction| self.other_names(restriction, path, is_folder));
        std::iter::once(path.clone())
            .chain(others.map(|name| name.path))
            .any(|name| {
                let by_rule = |kind| {
                    singles_out(&name, is_folder, |path, is_folder| {
                        self.rules.matches(kind, path.as_str(), is_folder)
                    })
                };
                let by_share = |share: &Arc<Share>| {
                    let by_key = |key| {
                        singles_out(&name, is_folder, |path, is_folder| {
                            share.denies(key, path, is_folder)
                        })
                    };
                    share.has_denials() && Restriction::ALL.into_iter().any(by_key)
                };
                RuleKind::ALL.into_iter().any(by_rule)
                    || shares.iter().any(by_share)
                    || (is_folder && self.is_on_the_way(shares, &name))
            })
    }

    /// Whether a rule like `Clients/*/` reaches into this free folder by its name, and would lose
    /// it in a rename.
    fn is_on_the_way(&self, shares: &[Arc<Share>], folder: &VaultPath) -> bool {
        let name = text::fold_name(folder.name());
        (self.rules.spells_folder(&name) || shares.iter().any(|share| share.denies_through(&name)))
            && !self.is_restricted_name(shares, folder, true)
    }

    /// The earlier paths of this file or of a folder above it, and the paths of the files that it
    /// is a copy of.
    pub(super) fn other_names(
        &self,
        restriction: Restriction,
        path: &VaultPath,
        is_folder: bool,
    ) -> Vec<OtherName> {
        let mut names = self.next_names(restriction, path, is_folder);
        let mut next = 0;
        while next < names.len() && names.len() < MOST_OTHER_NAMES {
            // A former path may belong to another file by now. So only that path's originals count,
            // and not that file's own former paths.
            let name = names[next].clone();
            let further = self.next_names(restriction, &name.path, is_folder);
            for found in further
                .into_iter()
                .filter(|found| name.is_original || found.is_original)
            {
                if !names.iter().any(|known| known.path == found.path) {
                    names.push(OtherName {
                        is_original: name.is_original,
                        ..found
                    });
                }
            }
            next += 1;
        }
        names
    }

    fn next_names(
        &self,
        restriction: Restriction,
        path: &VaultPath,
        is_folder: bool,
    ) -> Vec<OtherName> {
        let mut names = Vec::new();
        let whole: Vec<(&str, bool)> = lineage(path, is_folder).collect();
        for &(part, _) in &whole {
            let rest = &path.as_str()[part.len()..];
            let mut add = |start: &str, is_original: bool| {
                names.extend(
                    VaultPath::parse(&format!("{start}{rest}"))
                        .ok()
                        .map(|path| OtherName { path, is_original }),
                );
            };
            let is_lifted = || {
                let mut from_here = whole.iter().filter(|(other, _)| other.len() >= part.len());
                from_here.any(|(other, is_folder)| self.rules.lifts(restriction, other, *is_folder))
            };
            if let Some(renamed) = self.renamed(part)
                && !renamed.lifted.contains(&restriction)
                && (renamed.outranks.contains(&restriction) || !is_lifted())
            {
                for former in &renamed.former {
                    add(former.as_str(), renamed.is_twin);
                }
            }
            let name_start = part.rfind('/').map_or(0, |slash| slash + 1);
            let originals = originals_of(&part[name_start..]);
            if !originals.is_empty() && !is_lifted() {
                for original in &originals {
                    add(&format!("{}{original}", &part[..name_start]), true);
                }
            }
        }
        names
    }

    fn renamed(&self, path: &str) -> Option<&Renamed> {
        if self.facts.renamed.is_empty() {
            None
        } else {
            self.facts.renamed.get(&text::fold_name(path))
        }
    }

    fn is_covered(&self, kinds: &[RuleKind], path: &VaultPath, is_folder: bool) -> bool {
        kinds
            .iter()
            .any(|kind| self.rules.covers(*kind, path, is_folder))
            || self.covered_name(kinds, path, is_folder).is_some()
    }

    /// The first of the path's other names that a rule of these kinds covers. All the kinds belong
    /// to one restriction.
    fn covered_name(
        &self,
        kinds: &[RuleKind],
        path: &VaultPath,
        is_folder: bool,
    ) -> Option<OtherName> {
        let kind_in_use = kinds.iter().find(|kind| self.rules.has_any(**kind))?;
        let names = self.other_names(kind_in_use.restriction(), path, is_folder);
        names.into_iter().find(|name| {
            kinds
                .iter()
                .any(|kind| self.rules.covers(*kind, &name.path, is_folder))
        })
    }

    fn is_private_file(&self, path: &VaultPath, is_folder: bool) -> bool {
        self.private_file(path, is_folder).is_some()
    }

    fn private_file(&self, path: &VaultPath, is_folder: bool) -> Option<&PrivateFile> {
        if is_folder || self.facts.private.is_empty() {
            return None;
        }
        let file = self.facts.private.get(&path.folded())?;
        let is_lifted = match file.inherited {
            None => false,
            Some(Inherited::AttachmentOf(_)) => self.rules.lifts_attachment(path),
            Some(Inherited::CopyOf(_)) => {
                self.rules.lifts(Restriction::Hidden, path.as_str(), false)
            }
        };
        (!is_lifted).then_some(file)
    }

    fn hides_memory(&self, path: &VaultPath) -> bool {
        !self.rules.sources().memory_enabled && path.is_in_memory()
    }
}

impl From<OtherName> for RestrictionCause {
    fn from(name: OtherName) -> Self {
        if name.is_original {
            Self::Copy { of: name.path }
        } else {
            Self::Renamed { from: name.path }
        }
    }
}

/// Whether `matches` takes this path, or all in this folder, and would not take any neighbour of
/// the same kind.
fn singles_out(
    path: &VaultPath,
    is_folder: bool,
    matches: impl Fn(&VaultPath, bool) -> bool,
) -> bool {
    let is_taken = |path: &VaultPath| {
        let takes_any_note = || {
            path.join(&format!("{ANY_NAME}.md"))
                .is_ok_and(|note| matches(&note, false))
        };
        matches(path, is_folder) || (is_folder && takes_any_note())
    };
    if !is_taken(path) {
        return false;
    }
    let extension = match path.name().rfind('.') {
        Some(dot) if !is_folder => &path.name()[dot..],
        _ => "",
    };
    let Ok(neighbour) = path.parent().join(&format!("{ANY_NAME}{extension}")) else {
        return true;
    };
    let is_only_by_its_notes = !matches(path, is_folder);
    !(if is_only_by_its_notes {
        is_taken(&neighbour)
    } else {
        matches(&neighbour, is_folder)
    })
}
