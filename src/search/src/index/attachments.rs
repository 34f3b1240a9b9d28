//! What replies say of attachments: PDFs that the index lacks, and files that nothing links to.

use std::collections::HashSet;

use notes::{FileNames, can_hold_links, link_key};
use protocol::{Result, VaultPath, words};

use super::catalog::IdSet;
use super::content::Label;
use super::holders::in_holders;
use super::lookup::Lookup;
use super::pdfs::Pdfs;
use super::visible::VisibleCatalog;

/// The PDFs whose text the index lacks.
#[derive(Default)]
pub struct MissingPdfs {
    pub waiting: usize,
    pub given_up: usize,
    /// Names one PDF that was given up, with the cause.
    pub failure: Option<String>,
}

impl MissingPdfs {
    pub fn among(files: &IdSet, catalog: &VisibleCatalog, pdfs: &Pdfs) -> Self {
        let mut missing = Self::default();
        let attempts = pdfs.attempts.lock();
        for id in catalog.unindexed_pdfs.intersection(files) {
            let Some(file) = catalog.file(id) else {
                continue;
            };
            let is_extracted = catalog.backlog.contains(id);
            match attempts.given_up(file.key) {
                Some(cause) if !is_extracted => {
                    missing.given_up += 1;
                    if missing.failure.is_none() {
                        let path = protocol::text::shorten(file.path.as_str(), 60);
                        missing.failure = Some(format!("\"{path}\": {cause}"));
                    }
                }
                _ => missing.waiting += 1,
            }
        }
        missing
    }

    pub fn failure_warning(&self) -> Option<String> {
        let failure = self.failure.as_ref()?;
        Some(format!(
            "Search lacks the text of {} that could not be read, such as {failure}.",
            words::count(self.given_up, "PDF")
        ))
    }
}

/// For an answer that depends on the text of the PDFs at or below `scope`.
pub fn pdf_warnings(lookup: &Lookup<'_>, scope: &VaultPath) -> Vec<String> {
    if lookup.catalog.unindexed_pdfs.is_clear() {
        return Vec::new();
    }
    let missing = MissingPdfs::among(&lookup.files_under(scope), &lookup.catalog, lookup.pdfs);
    let mut warnings = Vec::new();
    if missing.waiting > 0 {
        warnings.push(format!(
            "This may miss {} whose text is still being extracted. Ask again soon.",
            words::count(missing.waiting, "PDF")
        ));
    }
    warnings.extend(missing.failure_warning());
    warnings
}

/// The attachments whose name no visible file holds in any form, ordered by path.
pub fn unlinked_attachments<'a>(
    lookup: &'a Lookup<'_>,
    scope: &VaultPath,
) -> Result<Vec<&'a VaultPath>> {
    let files = lookup
        .catalog
        .under(scope)
        .filter_map(|id| lookup.catalog.path(id));
    let mut attachments: Vec<&VaultPath> = files.filter(|path| !can_hold_links(path)).collect();
    let keys: HashSet<String> = attachments
        .iter()
        .map(|path| link_key(path.as_str()))
        .collect();
    let mut used = HashSet::new();
    lookup.each_label(
        Label::Link,
        &lookup.catalog.files,
        |key| keys.contains(key),
        |key, _| {
            used.insert(key.to_owned());
        },
    );
    attachments.retain(|path| !used.contains(&link_key(path.as_str())));
    if attachments.is_empty() {
        return Ok(attachments);
    }

    let names = FileNames::new(attachments.iter().copied())?;
    let endings = Vec::from_iter(names.endings());
    let mut named = HashSet::new();
    for (_, held) in in_holders(lookup, &endings, |_, text| Some(names.held_in(text))) {
        for namesakes in held {
            // All files of one name come together, so the first tells whether they are known.
            if namesakes.first().is_some_and(|file| !named.contains(file)) {
                named.extend(namesakes.iter().copied());
            }
        }
    }
    attachments.retain(|path| !named.contains(path));
    Ok(attachments)
}
