//! Bringing a copy up to date, around the assistant's work. A new copy is made the same way.

use protocol::{Result, VaultPath, words};

use super::differences::Differences;
use super::fates::{Fate, Fates};
use super::filling::{fill, seal};
use super::listing::Listing;
use super::record::Original;
use super::sorting::sort;
use super::store::{Idle, WorkingCopy};

const FILES_NAMED: usize = 5;

pub struct Refreshed {
    /// If not, another refresh goes on from here.
    pub is_whole: bool,
    /// How many files still hold work that the vault lacks.
    pub unapplied: usize,
    pub warnings: Vec<String>,
}

pub fn refresh(copy: &mut WorkingCopy, _: &Idle, listing: &Listing) -> Result<Refreshed> {
    bring_back(copy, listing)?;
    let differences = Differences::of(copy)?;
    let sorted = sort(copy, listing, &differences)?;
    let filled = fill(copy, listing, &sorted.claimed)?;
    seal(copy, listing, &sorted.worked_on)?;
    let mut unapplied = 0;
    if !differences.is_empty() {
        copy.scan_anew()?;
        let left = Differences::of(copy)?;
        unapplied = left.changed.len() + left.created.len() + left.deleted.len();
    }
    Ok(Refreshed {
        is_whole: !filled.is_cut_short,
        unapplied,
        warnings: Vec::from_iter(unreadable_warning(listing, &filled.unreadable)),
    })
}

fn bring_back(copy: &mut WorkingCopy, listing: &Listing) -> Result<()> {
    let originals: Vec<&Original> = copy
        .record
        .aside
        .iter()
        .flat_map(|it| &it.original)
        .collect();
    let fates = Fates::follow(&originals, listing, copy)?;
    copy.bring_back(|aside| {
        let is_in_sight = |original| matches!(fates.of(original), Fate::At(_));
        !listing.view.hides(&aside.path, false) && aside.original.as_ref().is_none_or(is_in_sight)
    })
}

fn unreadable_warning(listing: &Listing, files: &[VaultPath]) -> Option<String> {
    if listing.unreadable.is_empty() && files.is_empty() {
        return None;
    }
    let paths = listing.unreadable.iter().chain(files);
    let names = words::first_few(paths.map(|path| format!("\"{path}\"")), FILES_NAMED);
    Some(format!("The copy lacks what can't be read: {names}."))
}
