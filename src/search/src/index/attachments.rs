//! What replies say of attachments: PDFs that the index lacks, and files that nothing links to.

use std::collections::HashSet;

use notes::{can_hold_links, link_key};
use protocol::VaultPath;

use super::catalog::IdSet;
use super::content::Label;
use super::lookup::Lookup;
use super::pdfs::Pdfs;
use super::visible::VisibleCatalog;

/// The PDFs whose text the index lacks.
#[derive(Default)]
pub struct MissingPdfs {
    pub waiting: usize,
    pub given_up: usize,
    /// Names one of those that were given up.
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
            match attempts
                .given_up(file.key)
                .filter(|_| !catalog.backlog.contains(id))
            {
                None => missing.waiting += 1,
                Some(cause) => {
                    missing.given_up += 1;
                    let path = protocol::text::shorten(file.path.as_str(), 60);
                    missing
                        .failure
                        .get_or_insert_with(|| format!("\"{path}\": {cause}"));
                }
            }
        }
        missing
    }

    pub fn failure_warning(&self) -> Option<String> {
        let failure = self.failure.as_ref()?;
        Some(format!(
            "Search lacks the text of {} that could not be read, such as {failure}.",
            count(self.given_up)
        ))
    }
}

/// For an answer that depends on the text of the PDFs at or below `scope`.
pub fn pdf_warnings(view: &Lookup<'_>, scope: &VaultPath) -> Vec<String> {
    if view.catalog.unindexed_pdfs.is_clear() {
        return Vec::new();
    }
    let missing = MissingPdfs::among(&view.files_under(scope), &view.catalog, view.pdfs);
    let waiting = format!(
        "This may miss {} whose text is still being extracted. Ask again soon.",
        count(missing.waiting)
    );
    (missing.waiting > 0)
        .then_some(waiting)
        .into_iter()
        .chain(missing.failure_warning())
        .collect()
}

fn count(pdfs: usize) -> String {
    format!("{pdfs} PDF{}", if pdfs == 1 { "" } else { "s" })
}

/// By path. These are the files whose name no visible file has in any kind of reference.
pub fn unlinked_attachments<'a>(view: &'a Lookup<'_>, scope: &VaultPath) -> Vec<&'a VaultPath> {
    let files = view
        .catalog
        .under(scope)
        .filter_map(|id| view.catalog.path(id));
    let mut attachments: Vec<&VaultPath> = files.filter(|path| !can_hold_links(path)).collect();
    let keys: HashSet<String> = attachments
        .iter()
        .map(|path| link_key(path.as_str()))
        .collect();
    let mut used = HashSet::new();
    view.each_label(
        Label::Link,
        &view.catalog.files,
        |key| keys.contains(key),
        |key, _| _ = used.insert(key.to_owned()),
    );
    attachments.retain(|path| !used.contains(&link_key(path.as_str())));
    attachments
}
