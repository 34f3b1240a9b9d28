//! The checkpoints' files on disk: the database, the two that SQLite keeps beside it, and those set
//! aside.

#![expect(
    clippy::disallowed_methods,
    reason = "it handles the checkpoints' files"
)]

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use jiff::Timestamp;

const NAME: &str = "checkpoints.sqlite3";
const SET_ASIDE: &str = "checkpoints.sqlite3.damaged-";
const LOG_ENDING: &str = "-wal";
const INDEX_ENDING: &str = "-shm";
/// SQLite keeps this beside a file that has no log yet.
const JOURNAL_ENDING: &str = "-journal";

#[derive(Debug, Clone)]
pub struct Files {
    pub main: PathBuf,
    pub log: PathBuf,
    /// The log's index, which SQLite maps into memory.
    index: PathBuf,
}

/// The three files at one moment. A file that can't be looked at counts as missing.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Sighting {
    pub main: Option<Seen>,
    pub log: Option<Seen>,
    pub index: Option<Seen>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Seen {
    inode: u64,
    pub bytes: u64,
    modified: (i64, i64),
}

impl Files {
    pub fn in_folder(state_folder: &Path) -> Self {
        Self::at(state_folder.join(NAME))
    }

    fn at(main: PathBuf) -> Self {
        Self {
            log: with_ending(&main, LOG_ENDING),
            index: with_ending(&main, INDEX_ENDING),
            main,
        }
    }

    pub fn folder(&self) -> &Path {
        self.main.parent().unwrap_or(&self.main)
    }

    /// Makes the database's file if there is none.
    pub fn open(&self) -> io::Result<File> {
        File::options()
            .read(true)
            .write(true)
            .create(true)
            .truncate(false)
            .mode(0o600)
            .open(&self.main)
    }

    pub fn sight(&self) -> Sighting {
        // Readers write to the index too, so its time tells nothing.
        let index = Seen::of(&self.index).map(|seen| Seen {
            modified: (0, 0),
            ..seen
        });
        Sighting {
            main: Seen::of(&self.main),
            log: Seen::of(&self.log),
            index,
        }
    }

    /// Where a new database is built, to take the place of this one.
    pub fn successor(&self) -> Self {
        Self::at(with_ending(&self.main, ".new"))
    }

    /// Where a copy is mended, so that the damaged database stays as it was found.
    pub fn working_copy(&self) -> Self {
        Self::at(with_ending(&self.main, ".copy"))
    }

    pub fn remove(&self) -> io::Result<()> {
        let journal = with_ending(&self.main, JOURNAL_ENDING);
        let all = [&self.main, &self.log, &self.index, &journal];
        all.into_iter()
            .try_for_each(|file| unless_missing(fs::remove_file(file)))
    }

    /// Sets the database aside with its log, and puts `successor` in its place.
    pub fn replace_with(&self, successor: &Self) -> io::Result<()> {
        let mut names = (1..).map(|number| self.folder().join(format!("{SET_ASIDE}{number}")));
        let aside = Self::at(names.find(|name| !name.exists()).unwrap_or_default());
        unless_missing(fs::remove_file(&self.index))?;
        unless_missing(fs::rename(&self.log, &aside.log))?;
        fs::rename(&self.main, &aside.main)?;
        fs::rename(&successor.main, &self.main)?;
        File::open(self.folder())?.sync_all()
    }

    /// The damaged databases, in order of their names.
    pub fn set_aside(&self) -> Vec<PathBuf> {
        let is_set_aside = |name: &str| {
            name.strip_prefix(SET_ASIDE)
                .is_some_and(|rest| rest.parse::<u32>().is_ok())
        };
        let entries = fs::read_dir(self.folder()).into_iter().flatten().flatten();
        let own = entries.filter(|entry| entry.file_name().to_str().is_some_and(is_set_aside));
        let mut files: Vec<PathBuf> = own.map(|entry| entry.path()).collect();
        files.sort();
        files
    }

    /// They hold the text of notes, so they are kept no longer than the runs in them.
    pub fn remove_set_aside_before(&self, time: Timestamp) {
        for file in self.set_aside() {
            if file
                .metadata()
                .is_ok_and(|about| about.ctime() < time.as_second())
            {
                let _ = Self::at(file).remove();
            }
        }
    }
}

impl Sighting {
    pub fn bytes(&self) -> u64 {
        self.each()
            .into_iter()
            .flatten()
            .map(|seen| seen.bytes)
            .sum()
    }

    pub fn is_of_the_same_files(&self, before: &Self) -> bool {
        let inodes = |sighting: &Self| sighting.each().map(|seen| seen.map(|seen| seen.inode));
        inodes(self) == inodes(before)
    }

    /// Whether a file that is still there has become shorter.
    pub fn is_cut(&self, before: &Self) -> bool {
        let mut pairs = self
            .each()
            .into_iter()
            .zip(before.each())
            .filter_map(|(now, before)| now.zip(before));
        pairs.any(|(now, before)| now.bytes < before.bytes)
    }

    fn each(&self) -> [Option<Seen>; 3] {
        [self.main, self.log, self.index]
    }
}

impl Seen {
    fn of(file: &Path) -> Option<Self> {
        let about = file.metadata().ok()?;
        Some(Self {
            inode: about.ino(),
            bytes: about.len(),
            modified: (about.mtime(), about.mtime_nsec()),
        })
    }
}

fn with_ending(path: &Path, ending: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(ending);
    name.into()
}

fn unless_missing(result: io::Result<()>) -> io::Result<()> {
    match result {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(()),
        other => other,
    }
}
