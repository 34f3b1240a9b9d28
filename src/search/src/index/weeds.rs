//! Files that nothing is wrong with, and that the user may still want to tidy: orphans, empty notes
//! and duplicates.

use std::collections::HashMap;

use notes::{Frontmatter, body_start};
use protocol::text::without_bom;
use protocol::{Finding, FindingKind, Revision, VaultPath, words};

use super::catalog::Id;
use super::content::LARGE_WINDOW;
use super::lookup::Lookup;
use super::parallel::{filter_in_parallel, in_parallel};

/// A larger note is taken to hold something, unread.
const EMPTY_BYTES: u64 = 4 << 10;
const COPIES_NAMED: usize = 3;

/// The notes that no other file links to.
pub fn orphans(lookup: &Lookup<'_>, scope: &VaultPath) -> Vec<Finding> {
    let backlinks = lookup.kept_backlinks();
    let backlinks = backlinks.unwrap_or_else(|| lookup.all_backlinks());
    let notes = lookup.notes_under(scope);
    let orphans = lookup.catalog.by_path(&notes);
    orphans
        .filter(|&id| backlinks.to(id).all(|source| source == id))
        .filter_map(|id| lookup.catalog.path(id))
        .map(|path| Finding::new(FindingKind::Orphan, path, "No visible file links to it."))
        .collect()
}

/// The notes with neither text nor properties.
pub fn empty_notes(lookup: &Lookup<'_>, scope: &VaultPath) -> Vec<Finding> {
    let is_small = |id: &Id| {
        let file = lookup.catalog.file(*id);
        file.is_some_and(|file| file.bytes <= EMPTY_BYTES)
    };
    let notes = lookup.notes_under(scope);
    let empty = filter_in_parallel(notes.ones().filter(is_small), |id| {
        text_of(lookup, id).is_some_and(|text| is_empty(&text))
    });
    let paths = empty.into_iter().filter_map(|id| lookup.catalog.path(id));
    let finding = |path| Finding::new(FindingKind::Empty, path, "It has no text or properties.");
    let mut findings: Vec<Finding> = paths.map(finding).collect();
    findings.sort_by(|a, b| a.path.cmp(&b.path));
    findings
}

/// The files that have the same content as another, which may be anywhere. Copies come together.
pub fn duplicates(lookup: &Lookup<'_>, scope: &VaultPath) -> Vec<Finding> {
    let catalog = &lookup.catalog;
    let mut by_size = HashMap::<u64, usize>::new();
    for file in catalog.files.ones().filter_map(|id| catalog.file(id)) {
        *by_size.entry(file.bytes).or_default() += 1;
    }
    let fingerprint = |id| {
        let bytes = catalog.file(id)?.bytes;
        let is_small_note = catalog.notes.contains(id) && bytes < LARGE_WINDOW as u64;
        if is_small_note && let Some(text) = text_of(lookup, id) {
            return fingerprint_of_note(&text);
        }
        if bytes == 0 || by_size.get(&bytes) == Some(&1) {
            return None;
        }
        let (file, _) = lookup.open(id)?;
        Some(lookup.view.digest(&file).ok()?.revision)
    };
    let mut by_content = HashMap::<Revision, Vec<&VaultPath>>::new();
    for (id, content) in in_parallel(catalog.files.ones(), fingerprint) {
        by_content
            .entry(content)
            .or_default()
            .extend(catalog.path(id));
    }
    let mut groups: Vec<Vec<&VaultPath>> = by_content.into_values().collect();
    groups.retain(|copies| copies.len() > 1);
    for copies in &mut groups {
        copies.sort();
    }
    groups.sort();

    let in_scope = lookup.files_under(scope);
    let mut findings = Vec::new();
    for copies in &groups {
        for path in copies {
            if catalog.id(path).is_some_and(|id| in_scope.contains(id)) {
                findings.push(duplicate(path, copies));
            }
        }
    }
    findings
}

fn duplicate(path: &VaultPath, copies: &[&VaultPath]) -> Finding {
    let others = copies.iter().filter(|copy| **copy != path);
    let quoted = others.map(|copy| format!("\"{copy}\""));
    let others = words::first_few_of(quoted, COPIES_NAMED, copies.len() - 1);
    let detail = format!("It has the same content as {others}.");
    Finding::new(FindingKind::Duplicate, path, detail)
}

/// The same for two notes that differ only in how they were saved. An empty note has none.
fn fingerprint_of_note(text: &str) -> Option<Revision> {
    if is_empty(text) {
        return None;
    }
    let plain = without_bom(text).trim().replace("\r\n", "\n");
    Some(Revision::of(protocol::text::nfc(&plain).as_bytes()))
}

fn is_empty(text: &str) -> bool {
    let has_no_properties = |frontmatter: Frontmatter| text[frontmatter.yaml].trim().is_empty();
    text[body_start(text)..].trim().is_empty()
        && Frontmatter::parse(text).is_none_or(has_no_properties)
}

/// `None` for a file that isn't UTF-8.
fn text_of(lookup: &Lookup<'_>, id: Id) -> Option<String> {
    let (file, _) = lookup.open(id)?;
    String::from_utf8(file.read_all().ok()?).ok()
}
