//! Reading the files that hold certain words, for a question that the index can only narrow.

use notes::can_hold_links;
use protocol::VaultPath;
use protocol::text::readable;

use super::catalog::Id;
use super::lookup::Lookup;
use super::parallel::in_parallel;
use super::search::may_hold_any;

/// What `look` finds in each note, canvas and base that may hold one of `words`, by path.
pub fn in_holders<'a, T: Send>(
    lookup: &'a Lookup<'_>,
    words: &[impl AsRef<str>],
    look: impl Fn(&VaultPath, &str) -> Option<T> + Sync,
) -> Vec<(&'a VaultPath, T)> {
    let catalog = &lookup.catalog;
    let mut files = may_hold_any(lookup, words);
    // The index has the words of a canvas's cards, but not those of the JSON around them.
    files.extend(catalog.files.difference(&catalog.notes));
    let look_into = |id: Id| {
        let path = catalog.path(id).filter(|path| can_hold_links(path))?;
        let (file, _) = lookup.open(id)?;
        look(path, &readable(&file.read_all().ok()?))
    };
    let mut found = Vec::new();
    for (id, finding) in in_parallel(files.ones(), look_into) {
        found.extend(catalog.path(id).map(|path| (path, finding)));
    }
    found.sort_by_key(|(path, _)| *path);
    found
}
