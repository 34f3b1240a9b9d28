//! The files and folders that a copy is to have, and which of them the assistant may change.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::time::SystemTime;

use disk::Stamp;
use protocol::{ErrorKind, Mode, Result, VaultPath, limits, words};
use vault::View;

/// The assistant's share as it is now.
pub struct Listing<'a> {
    pub(super) view: &'a View,
    pub(super) files: BTreeMap<VaultPath, Stamp>,
    pub(super) folders: BTreeSet<VaultPath>,
    pub(super) unreadable: Vec<VaultPath>,
    mode: Mode,
    /// When the listing began.
    pub(super) at: SystemTime,
}

impl<'a> Listing<'a> {
    /// `TooLarge` for a share that is too large for a copy.
    pub fn of(view: &'a View, mode: Mode) -> Result<Self> {
        let at = SystemTime::now();
        let mut files = Vec::new();
        let mut folders = BTreeSet::new();
        let unread = view.walk(&VaultPath::root(), |entry| {
            if entry.is_folder() {
                folders.insert(entry.path);
            } else {
                files.push((entry.path, entry.stamp));
            }
        })?;
        check_size(&files)?;
        Ok(Self {
            view,
            files: BTreeMap::from_iter(files),
            folders,
            unreadable: unread.into_iter().map(|(folder, _)| folder).collect(),
            mode,
            at,
        })
    }

    pub(super) fn may_change(&self, file: &VaultPath) -> bool {
        let is_read_only = self.files.get(file).is_some_and(|it| it.mode & 0o200 == 0);
        self.mode == Mode::Agent && !is_read_only && !self.view.forbids_change(file, false)
    }

    /// Whether the assistant could put something new at this path.
    pub(super) fn has_room_at(&self, path: &VaultPath) -> bool {
        let meets_a_file = path.lineage().any(|it| self.files.contains_key(&it));
        !meets_a_file && !self.folders.contains(path) && self.may_change(path)
    }

    /// Whether anything could be made, changed or removed inside the folder.
    pub(super) fn may_change_in(&self, folder: &VaultPath) -> bool {
        if self.mode != Mode::Agent {
            return false;
        }
        match self.view.share() {
            Some(share) if folder.is_root() || !share.lets_change(folder, true) => {
                share.may_change_below(folder)
            }
            _ => folder.is_root() || !self.view.forbids_change(folder, true),
        }
    }
}

fn check_size(files: &[(VaultPath, Stamp)]) -> Result<()> {
    let total = |sum: u64, (_, stamp): &(VaultPath, Stamp)| sum.saturating_add(stamp.bytes);
    let bytes = files.iter().fold(0, total);
    if bytes <= limits::COPY_BYTES && files.len() <= limits::COPY_FILES {
        return Ok(());
    }
    let weight = |stamp: &Stamp| {
        if bytes > limits::COPY_BYTES {
            stamp.bytes
        } else {
            1
        }
    };
    let weighed = files.iter().map(|(path, stamp)| (path, weight(stamp)));
    let largest = largest_part(weighed.collect());
    Err(ErrorKind::TooLarge.because(format!(
        "this share has {} MiB in {}, and a working copy holds at most {} GiB in {} files. Its \
         largest part is \"{largest}\".",
        bytes >> 20,
        words::count(files.len(), "file"),
        limits::COPY_BYTES >> 30,
        limits::COPY_FILES,
    )))
}

/// The heaviest entry at the top, or the one inside it that makes up nearly all of its weight.
fn largest_part(mut files: Vec<(&VaultPath, u64)>) -> VaultPath {
    let mut part = VaultPath::root();
    let mut part_weight = 0;
    for depth in 0.. {
        let mut inside = HashMap::<&str, u64>::new();
        for (path, weight) in &files {
            if let Some(name) = path.parts().nth(depth) {
                let sum = inside.entry(name).or_default();
                *sum = sum.saturating_add(*weight);
            }
        }
        let Some((name, weight)) = inside.into_iter().max_by_key(|(_, weight)| *weight) else {
            break;
        };
        match part.join(name) {
            Ok(inner) if weight >= part_weight / 10 * 9 => part = inner,
            _ => break,
        }
        part_weight = weight;
        files.retain(|(path, _)| path.below(&part).is_some());
    }
    part
}
