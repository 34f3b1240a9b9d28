//! `check`: what is wrong in the vault. Broken links come last, since a vault can have thousands.

use std::collections::BTreeMap;

use notes::conflict_originals_of;
use protocol::text::fold_name;
use protocol::{Error, Finding, Findings, Result, VaultPath};

use super::attachments::unlinked_attachments;
use super::broken_links::{LinkChecker, Pointer};
use super::catalog::Id;
use super::content::Label;
use super::lookup::Lookup;
use super::paging::{Paged, Paging};

/// Sync tools put at least the day into the name of a copy.
const DIGITS_OF_A_DATE: usize = 8;

pub fn check(
    lookup: &Lookup<'_>,
    scope: &VaultPath,
    attachments: bool,
    pointer: Pointer,
    paging: Paging,
) -> Result<Findings> {
    let scope = lookup.scope(scope)?;
    let faulty = lookup.candidates(Label::Fault, &[""]);
    let faults = lookup
        .catalog
        .under(&scope)
        .filter(|&id| faulty.contains(id))
        .flat_map(|id| faults(lookup, id));
    let mut checker = LinkChecker::new(lookup, !scope.is_root());
    let broken = lookup
        .catalog
        .under(&scope)
        .filter_map(|id| Some((id, lookup.catalog.path(id)?)))
        .flat_map(|(id, path)| {
            checker
                .check(id, pointer)
                .into_iter()
                .map(move |detail| finding("broken_link", path, detail))
        });
    let unlinked = if attachments {
        unlinked_attachments(lookup, &scope)
    } else {
        Vec::new()
    };
    let unlinked = unlinked
        .into_iter()
        .map(|path| finding("unlinked_attachment", path, "No visible file links to it."));
    let all = by_name(lookup, &scope)?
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

fn faults(lookup: &Lookup<'_>, id: Id) -> Vec<Finding> {
    let Some(path) = lookup.catalog.path(id) else {
        return Vec::new();
    };
    match lookup.facts(id, |facts| facts.faults) {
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

/// Finds conflict copies, twins, and folders that can't be listed. The catalog holds no folders,
/// so this function walks the disk.
fn by_name(lookup: &Lookup<'_>, scope: &VaultPath) -> Result<Vec<Finding>> {
    let mut findings = Vec::new();
    if !scope.is_root() {
        let unread = |cause| Error::io(format!("read the folder of \"{scope}\""), cause);
        findings = among_siblings(lookup, lookup.view.twins(scope).map_err(unread)?);
        findings.retain(|finding| finding.path == *scope);
    }
    if lookup.catalog.id(scope).is_none() {
        // A walk gives each folder's entries together, so only one folder is held at a time.
        let mut siblings = Vec::<VaultPath>::new();
        let unread = lookup.view.walk(scope, |entry| {
            let starts_folder = siblings
                .last()
                .is_some_and(|last| folder_of(last) != folder_of(&entry.path));
            if starts_folder {
                findings.extend(among_siblings(lookup, std::mem::take(&mut siblings)));
            }
            siblings.push(entry.path);
        })?;
        findings.extend(among_siblings(lookup, siblings));
        for (folder, error) in &unread {
            findings.push(finding("unreadable", folder, &error.message));
        }
    }
    findings.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(findings)
}

fn folder_of(path: &VaultPath) -> Option<&str> {
    path.as_str().strip_suffix(path.name())
}

fn among_siblings(lookup: &Lookup<'_>, paths: Vec<VaultPath>) -> Vec<Finding> {
    let mut alike = BTreeMap::<_, Vec<_>>::new();
    let mut findings = Vec::new();
    for path in paths {
        alike.entry(fold_name(path.name())).or_default().push(path);
    }
    for twins in alike.values() {
        for path in twins {
            findings.extend(sync_conflict(lookup, path));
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

/// A name can look like a conflict copy's by chance. So a copy must have its original beside it,
/// or a date in its name.
fn sync_conflict(lookup: &Lookup<'_>, path: &VaultPath) -> Option<Finding> {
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
        if lookup.catalog.under(&original).next().is_some() {
            let detail = format!("A sync tool left this copy. Merge it into \"{original}\".");
            return Some(finding("sync_conflict", path, detail));
        }
        let digits = addition.bytes().filter(u8::is_ascii_digit).count();
        if names_a_conflict && digits >= DIGITS_OF_A_DATE {
            is_dated = true;
        }
    }
    if !is_dated {
        return None;
    }
    let detail = "A sync tool left this copy, and its original is gone. Rename it.";
    Some(finding("sync_conflict", path, detail))
}
