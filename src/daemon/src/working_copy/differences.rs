//! What the assistant has done: how its copy differs from the base.

use std::collections::{BTreeMap, HashSet};
use std::io::{self, Read};

use bytes::Bytes;
use disk::{Folder, Stamp};
use protocol::{Deadline, LeftOut, Result, Revision, VaultPath, limits};
use vault::{Digest, Entry};

use super::failed;
use super::pairing::{ByContent, Pairs, by_identity};
use super::record::{Base, Original};
use super::scan::{Stray, open_file};
use super::store::WorkingCopy;

#[derive(Default)]
pub struct Differences {
    pub created: Vec<Present>,
    /// Edited, moved or both.
    pub changed: Vec<Changed>,
    pub deleted: Vec<Original>,
    /// Files that have become strays, or whose place a stray has taken. They are not deleted.
    pub strayed: Vec<Original>,
    pub strays: Vec<LeftOut>,
    /// Only those with nothing in them.
    pub new_folders: Vec<VaultPath>,
    /// Each comes before those inside it.
    pub gone_folders: Vec<VaultPath>,
}

pub struct Changed {
    pub original: Original,
    pub present: Present,
}

/// A file as it is in the copy.
pub struct Present {
    pub path: VaultPath,
    pub stamp: Stamp,
    pub content: Content,
}

pub enum Content {
    AsGiven,
    New(Bytes),
    /// With the reason.
    Unread(String),
}

/// The files whose stamps don't show them to be as they were given.
#[derive(Default)]
struct Suspects {
    missing: Vec<Original>,
    /// Something is at the path, which may be the same file or another.
    in_place: BTreeMap<VaultPath, Base>,
    new: Vec<Entry>,
}

/// Reads the files that differ, up to what one request may hold.
struct Reader<'a> {
    files: &'a Folder,
    bytes_left: u64,
}

impl Changed {
    pub fn is_move(&self) -> bool {
        self.original.path != self.present.path
    }
}

impl Present {
    pub fn new_content(&self) -> Option<&Bytes> {
        match &self.content {
            Content::New(content) => Some(content),
            Content::AsGiven | Content::Unread(_) => None,
        }
    }

    pub fn new_text(&self) -> Option<&str> {
        str::from_utf8(self.new_content()?).ok()
    }
}

impl Differences {
    pub fn of(copy: &WorkingCopy) -> Result<Self> {
        let files = copy.files().map_err(failed)?;
        let mut differences = Self {
            strays: copy.scan.strays.iter().map(Stray::left_out).collect(),
            ..Self::default()
        };
        differences.compare_folders(copy);

        let mut suspects = Suspects::of(copy);
        let mut moves = suspects.moved_files(copy);
        differences.strayed = suspects.take_strayed(copy, &files, &moves);
        let mut by_content = ByContent {
            gone: suspects.missing.iter().collect(),
            arrived: suspects.new.iter().collect(),
            texts: &copy.texts,
            open: &|path| Some(open_file(&files, path).ok()?.0),
        };
        by_content.add_equal_to(&mut moves);
        by_content.add_alike_to(&mut moves);

        let mut reader = Reader {
            files: &files,
            bytes_left: limits::SUBMITTED_BYTES,
        };
        let mut surviving = suspects.in_place;
        for original in suspects.missing {
            if moves.contains_key(&original.path) {
                surviving.insert(original.path, original.base);
            } else {
                differences.deleted.push(original);
            }
        }
        for (path, base) in surviving {
            let now_at = moves.get(&path).unwrap_or(&path);
            let present = reader.read(now_at, copy.scan.files[now_at], Some(&base))?;
            if present.path != path || !matches!(present.content, Content::AsGiven) {
                let original = Original { path, base };
                differences.changed.push(Changed { original, present });
            }
        }
        let destinations: HashSet<&VaultPath> = moves.values().collect();
        for Entry { path, stamp } in &suspects.new {
            if !destinations.contains(path) {
                differences.created.push(reader.read(path, *stamp, None)?);
            }
        }
        Ok(differences)
    }

    pub fn is_empty(&self) -> bool {
        self.created.is_empty()
            && self.changed.is_empty()
            && self.deleted.is_empty()
            && self.strays.is_empty()
            && self.new_folders.is_empty()
            && self.gone_folders.is_empty()
    }

    /// The bases of all the files that differ.
    pub fn originals(&self) -> impl Iterator<Item = &Original> {
        let changed = self.changed.iter().map(|changed| &changed.original);
        changed.chain(&self.deleted).chain(&self.strayed)
    }

    /// The new, edited and moved files.
    pub fn presents(&self) -> impl Iterator<Item = &Present> {
        let changed = self.changed.iter().map(|changed| &changed.present);
        changed.chain(&self.created)
    }

    fn compare_folders(&mut self, copy: &WorkingCopy) {
        let scan = &copy.scan;
        for folder in &copy.record.folders {
            if !scan.folders.contains_key(folder) && !scan.obscures(folder) {
                self.gone_folders.push(folder.clone());
            }
        }
        for folder in scan.folders.keys() {
            if !folder.is_root() && !copy.record.folders.contains(folder) {
                self.new_folders.push(folder.clone());
            }
        }
        if !self.new_folders.is_empty() {
            let paths = scan.files.keys().chain(scan.folders.keys());
            let mut filled: HashSet<VaultPath> = paths.map(VaultPath::parent).collect();
            filled.extend(scan.strays.iter().map(|stray| stray.folder.clone()));
            self.new_folders.retain(|folder| !filled.contains(folder));
        }
    }
}

impl Suspects {
    fn of(copy: &WorkingCopy) -> Self {
        let mut suspects = Self::default();
        for (path, base) in &copy.record.files {
            match copy.scan.files.get(path) {
                Some(stamp) if base.in_copy.is_unchanged(stamp) => {}
                Some(_) => drop(suspects.in_place.insert(path.clone(), *base)),
                None => suspects.missing.push(Original {
                    path: path.clone(),
                    base: *base,
                }),
            }
        }
        let known = copy.record.files.len() - suspects.missing.len();
        if copy.scan.files.len() > known {
            for (path, stamp) in &copy.scan.files {
                if !copy.record.files.contains_key(path) {
                    suspects.new.push(Entry {
                        path: path.clone(),
                        stamp: *stamp,
                    });
                }
            }
            suspects.new.sort_by(|a, b| a.path.cmp(&b.path));
        }
        suspects
    }

    /// The files that the file system knows to have moved.
    fn moved_files(&self, copy: &WorkingCopy) -> Pairs {
        let mut gone = self.missing.clone();
        let mut arrived = self.new.clone();
        for (path, base) in &self.in_place {
            let stamp = copy.scan.files[path];
            if !base.in_copy.is_same_file(&stamp) {
                let path = path.clone();
                arrived.push(Entry {
                    path: path.clone(),
                    stamp,
                });
                gone.push(Original { path, base: *base });
            }
        }
        let mut moves = by_identity(&gone, &arrived, |original| original.base.in_copy);

        // An editor renames a file to a backup and writes it anew, and `mv` can overwrite a file.
        // Both are edits. So a path that is still there takes part only if one file has left it and
        // another has come.
        let mut origins: Pairs = moves
            .iter()
            .map(|(from, to)| (to.clone(), from.clone()))
            .collect();
        let mut doubtful: Vec<VaultPath> = self.in_place.keys().cloned().collect();
        while let Some(path) = doubtful.pop() {
            let is_whole = moves.contains_key(&path) && origins.contains_key(&path);
            if is_whole || !self.in_place.contains_key(&path) {
                continue;
            }
            if let Some(to) = moves.remove(&path) {
                origins.remove(&to);
                doubtful.push(to);
            }
            if let Some(from) = origins.remove(&path) {
                moves.remove(&from);
                doubtful.push(from);
            }
        }
        moves
    }

    fn take_strayed(&mut self, copy: &WorkingCopy, files: &Folder, moves: &Pairs) -> Vec<Original> {
        if self.missing.is_empty() || copy.scan.strays.is_empty() {
            return Vec::new();
        }
        let identities = copy.scan.stray_identities(files);
        let has_strayed = |original: &mut Original| {
            let identity = original.base.in_copy.identity;
            let is_among_strays = identity.is_some_and(|it| identities.contains(&it));
            !moves.contains_key(&original.path)
                && (is_among_strays || copy.scan.obscures(&original.path))
        };
        self.missing.extract_if(.., has_strayed).collect()
    }
}

impl Reader<'_> {
    fn read(&mut self, path: &VaultPath, stamp: Stamp, base: Option<&Base>) -> Result<Present> {
        Deadline::current().check()?;
        let content = self
            .content(path, base)
            .unwrap_or_else(|cause| Content::Unread(format!("it can't be read: {cause}.")));
        Ok(Present {
            path: path.clone(),
            stamp,
            content,
        })
    }

    fn content(&mut self, path: &VaultPath, base: Option<&Base>) -> io::Result<Content> {
        let (file, stamp) = open_file(self.files, path)?;
        if let Some(base) = base
            && base.bytes == stamp.bytes
            && Digest::of_file(&file)?.revision == base.revision
        {
            return Ok(Content::AsGiven);
        }
        if stamp.bytes > limits::SUBMITTED_FILE_BYTES {
            let most = limits::SUBMITTED_FILE_BYTES >> 20;
            return Ok(Content::Unread(format!("it is larger than {most} MiB.")));
        }
        if stamp.bytes > self.bytes_left {
            let reason = "this request is full. The next one can take it.";
            return Ok(Content::Unread(reason.to_owned()));
        }
        let mut content = Vec::with_capacity(stamp.bytes as usize + 1);
        file.take(stamp.bytes + 1).read_to_end(&mut content)?;
        if content.len() as u64 != stamp.bytes {
            return Err(io::Error::other("it is being written"));
        }
        self.bytes_left -= stamp.bytes;
        if base.is_some_and(|base| base.revision == Revision::of(&content)) {
            return Ok(Content::AsGiven);
        }
        Ok(Content::New(content.into()))
    }
}
