//! `check`: what is wrong in the vault. Broken links come last, since a vault can have thousands.

use std::collections::BTreeMap;

use notes::conflict_originals_of;
use protocol::text::fold_name;
use protocol::{Error, Finding, FindingKind, Findings, Result, VaultPath};

use super::attachments::unlinked_attachments;
use super::broken_links::{BrokenLink, Pointer};
use super::catalog::Id;
use super::content::Label;
use super::link_findings::{LinkFindings, broken_links, by_target};
use super::lookup::Lookup;
use super::paging::{Paged, Paging};
use super::weeds::{duplicates, empty_notes, orphans};

/// Sync tools put at least the day into the name of a copy.
const DIGITS_OF_A_DATE: usize = 8;

pub struct CheckOptions {
    pub scope: VaultPath,
    /// Only this kind. Without it, every kind that is a fault.
    pub kind: Option<FindingKind>,
    /// Without `kind`, also lists the unlinked attachments.
    pub attachments: bool,
    pub pointer: Pointer,
    pub paging: Paging,
}

/// What becomes a finding once it is on the page.
enum Found {
    Ready(Finding),
    Link(BrokenLink),
}

pub fn check(lookup: &Lookup<'_>, options: &CheckOptions) -> Result<Findings> {
    let scope = lookup.scope(&options.scope)?;
    let links = broken_links(lookup, &scope, options.pointer);
    let link_findings = LinkFindings::new(lookup);
    let paging = options.paging;
    let Paged {
        entries,
        next_offset,
        total,
    } = match options.kind {
        Some(FindingKind::BrokenLink) => {
            paging.cut(by_target(links), |wanted| link_findings.of_target(wanted))
        }
        Some(kind) => paging.cut(of_kind(lookup, &scope, kind)?, Some),
        None => {
            let mut first = faults_of_files(lookup, &scope)?;
            if options.attachments {
                first.extend(of_kind(lookup, &scope, FindingKind::UnlinkedAttachment)?);
            }
            let first = first.into_iter().map(Found::Ready);
            paging.cut(first.chain(links.map(Found::Link)), |found| match found {
                Found::Ready(finding) => Some(finding),
                Found::Link(link) => link_findings.of_link(link),
            })
        }
    };
    Ok(Findings {
        findings: entries,
        next_offset,
        total,
    })
}

/// Any kind but broken links.
fn of_kind(lookup: &Lookup<'_>, scope: &VaultPath, kind: FindingKind) -> Result<Vec<Finding>> {
    Ok(match kind {
        FindingKind::Orphan => orphans(lookup, scope),
        FindingKind::Empty => empty_notes(lookup, scope),
        FindingKind::Duplicate => duplicates(lookup, scope),
        FindingKind::UnlinkedAttachment => {
            let finding = |path| Finding::new(kind, path, "No visible file links to it.");
            let unlinked = unlinked_attachments(lookup, scope)?;
            unlinked.into_iter().map(finding).collect()
        }
        _ => {
            let mut findings = faults_of_files(lookup, scope)?;
            findings.retain(|finding| finding.kind == kind);
            findings
        }
    })
}

/// The faults of names, and then those of content.
fn faults_of_files(lookup: &Lookup<'_>, scope: &VaultPath) -> Result<Vec<Finding>> {
    let mut findings = by_name(lookup, scope)?;
    let faulty = lookup.candidates(Label::Fault, &[""]);
    for id in lookup.catalog.under(scope) {
        if faulty.contains(id) {
            findings.extend(faults(lookup, id));
        }
    }
    Ok(findings)
}

fn faults(lookup: &Lookup<'_>, id: Id) -> Vec<Finding> {
    let Some(path) = lookup.catalog.path(id) else {
        return Vec::new();
    };
    match lookup.facts(id, |facts| facts.faults) {
        Some(faults) => faults
            .into_iter()
            .filter_map(|(kind, detail)| Some(Finding::new(kind.parse().ok()?, path, detail)))
            .collect(),
        None => vec![Finding::new(
            FindingKind::Unreadable,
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
            findings.push(Finding::new(
                FindingKind::Unreadable,
                folder,
                &error.message,
            ));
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
                findings.push(Finding::new(FindingKind::NameTwin, path, detail));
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
            return Some(Finding::new(FindingKind::SyncConflict, path, detail));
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
    Some(Finding::new(FindingKind::SyncConflict, path, detail))
}
