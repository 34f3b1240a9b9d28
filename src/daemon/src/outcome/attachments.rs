//! An attachment that goes, while a note holds its name in a form that is no link.

use std::collections::HashSet;

use notes::{FileNames, References, can_hold_links, link_key};
use protocol::{Result, VaultPath, words};
use vault::Draft;

use super::referrers::Referrers;

/// Tells the user how many files may still use the attachments that the whole plan deletes. Their
/// links are counted with the other broken links.
pub fn count_namings(draft: &mut Draft, referrers: &mut Referrers) -> Result<()> {
    let mut deleted = draft.deleted_files();
    deleted.retain(|path| !can_hold_links(path));
    if deleted.is_empty() {
        return Ok(());
    }
    let names = FileNames::new(&deleted)?;
    let names_without_link = |path: &VaultPath, text: &str| {
        let held = names.held_in(text);
        if held.is_empty() {
            return false;
        }
        let references = References::of(path, text);
        let linked: HashSet<_> = references
            .to_files()
            .map(|it| link_key(&it.target))
            .collect();
        let mut files = held.iter().filter_map(|namesakes| namesakes.first());
        files.any(|file| !linked.contains(&link_key(file.as_str())))
    };
    let endings = Vec::from_iter(names.endings());
    let count = referrers
        .holding(draft, &endings, names_without_link)?
        .files
        .len();
    if count > 0 {
        let what = match deleted.as_slice() {
            [only] => format!("\"{}\"", only.name()),
            _ => "a deleted file".to_owned(),
        };
        let files = words::count(count, "file");
        draft.tell_user([format!(
            "The name of {what} stands without a link in {files}, where it may still be in use."
        )]);
    }
    Ok(())
}
