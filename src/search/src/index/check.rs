//! `check`: what is wrong in the vault. Broken links come last, since a vault can have thousands.

use std::collections::BTreeMap;

use notes::conflict_originals_of;
use protocol::text::fold_name;
use protocol::{Error, Finding, Findings, Result, VaultPath};

use super::attachments::unlinked_attachments;
use super::broken_links::LinkChecker;
use super::catalog::Id;
use super::content::Label;
use super::lookup::Lookup;
use super::paging::{Paged, Paging};

/// Sync tools put at least the day into the name of a copy.
const DIGITS_OF_A_DATE: usize = 8;

pub fn check(
    view: &Lookup<'_>,
    scope: &VaultPath,
    attachments: bool,
    paging: Paging,
) -> Result<Findings> {
    let scope = view.scope(scope)?;
    let faulty = view.candidates(Label::Fault, &[""]);
    let faults = view
        .catalog
        .under(&scope)
        .filter(|&id| faulty.contains(id))
        .flat_map(|id| faults(view, id));
    let mut checker = LinkChecker::new(view, !scope.is_root());
    let broken = view
        .catalog
        .under(&scope)
        .filter_map(|id| Some((id, view.catalog.path(id)?)))
        .flat_map(|(id, path)| {
            checker
                .check(id)
                .into_iter()
                .map(move |detail| finding("broken_link", path, detail))
        });
    let unlinked = if attachments {
        unlinked_attachments(view, &scope)
    } else {
        Vec::new()
    };
    let unlinked = unlinked
        .into_iter()
        .map(|path| finding("unlinked_attachment", path, "No visible file links to it."));
    let all = by_name(view, &scope)?
        .into_iter()
        .chain(faults)
        .chain(unlinked)
        .chain(broken);
    let Paged {
        entries,
        next_offset,
        total,
    } = paging.cut(all, Some);
    Ok(Findings {
        findings: entries,
        next_offset,
        total,
    })
}

fn finding(kind: &str, path: &VaultPath, detail: impl Into<String>) -> Finding {
    Finding {
        kind: kind.to_owned(),
        path: path.clone(),
        detail: detail.into(),
    }
}

fn faults(view: &Lookup<'_>, id: Id) -> Vec<Finding> {
    let Some(path) = view.catalog.path(id) else {
        return Vec::new();
    };
    match view.facts(id, |facts| facts.faults) {
        Some(faults) => faults
            .into_iter()
            .map(|(kind, detail)| finding(&kind, path, detail))
            .collect(),
        None => vec![finding(
            "unreadable",
            path,
            "It can't be read. Check its permissions.",
        )],
    }
}

/// Conflict copies, twins and folders that can't be listed. The catalog holds no folders, so this
/// walks.
fn by_name(view: &Lookup<'_>, scope: &VaultPath) -> Result<Vec<Finding>> {
    let mut findings = Vec::new();
    if !scope.is_root() {
        let unread = |cause| Error::io(format!("read the folder of \"{scope}\""), cause);
        findings = among_siblings(view, view.vault.twins(scope).map_err(unread)?);
        findings.retain(|finding| finding.path == *scope);
    }
    if view.catalog.id(scope).is_none() {
        // A walk gives each folder's entries together, so only one folder is held at a time.
        let mut siblings = Vec::<VaultPath>::new();
        let unread = view.vault.walk(scope, |entry| {
            if siblings
                .last()
                .is_some_and(|last| folder_of(last) != folder_of(&entry.path))
            {
                findings.extend(among_siblings(view, std::mem::take(&mut siblings)));
            }
            siblings.push(entry.path);
        })?;
        findings.extend(among_siblings(view, siblings));
        findings.extend(
            unread
                .iter()
                .map(|(folder, error)| finding("unreadable", folder, &error.message)),
        );
    }
    findings.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(findings)
}

fn folder_of(path: &VaultPath) -> Option<&str> {
    path.as_str().strip_suffix(path.name())
}

fn among_siblings(view: &Lookup<'_>, paths: Vec<VaultPath>) -> Vec<Finding> {
    let mut alike = BTreeMap::<_, Vec<_>>::new();
    let mut findings = Vec::new();
    paths
        .into_iter()
        .for_each(|path| alike.entry(fold_name(path.name())).or_default().push(path));
    for twins in alike.values() {
        for path in twins {
            findings.extend(sync_conflict(view, path));
            if let Some(twin) = twins.iter().find(|twin| *twin != path) {
                let detail = format!(
                    "It differs from \"{twin}\" only in letter case or Unicode form. Rename one."
                );
                findings.push(finding("name_twin", path, detail));
            }
        }
    }
    findings
}

/// A name that merely looks like a copy's is told from one by the original beside it.
fn sync_conflict(view: &Lookup<'_>, path: &VaultPath) -> Option<Finding> {
    let name = path.name();
    let mut is_dated = false;
    for original in conflict_originals_of(name) {
        let shared = name
            .bytes()
            .zip(original.bytes())
            .take_while(|(a, b)| a == b)
            .count();
        let addition = &name[name.floor_char_boundary(shared)..];
        let lower = addition.to_ascii_lowercase();
        let names_a_conflict = lower.contains("conflict") || lower.contains("safebackup");
        // Windows names a computer in capitals, which tells `Work-LAPTOP-4F7Q2KD` from
        // `Work-laptop-setup`.
        if !names_a_conflict && !addition.contains("DESKTOP-") && !addition.contains("LAPTOP-") {
            continue;
        }
        let original = path.parent().join(&original).ok()?;
        if view.catalog.under(&original).next().is_some() {
            let detail = format!("A sync tool left this copy. Merge it into \"{original}\".");
            return Some(finding("sync_conflict", path, detail));
        }
        is_dated |= names_a_conflict
            && addition.bytes().filter(u8::is_ascii_digit).count() >= DIGITS_OF_A_DATE;
    }
    is_dated.then(|| {
        finding(
            "sync_conflict",
            path,
            "A sync tool left this copy, and its original is gone. Rename it.",
        )
    })
}
