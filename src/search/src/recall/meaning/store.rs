//! The vectors of one vault and one model, in SQLite. It is only a cache.
//!
//! A vector is filed under its text's hash, so a passage is embedded once however often its note
//! changes or moves.

#![expect(clippy::disallowed_methods, reason = "it handles the daemon's cache")]

use std::collections::{HashMap, HashSet};
use std::error::Error;
use std::fs;
use std::path::Path;

use protocol::Revision;
use rusqlite::{Connection, OptionalExtension, params};
use serde::{Deserialize, Serialize};
use storage::make_private_folder;

use super::vector::Signs;

/// Goes up whenever the tables or the cutting of passages change. It is part of the file's name.
const VERSION: u32 = 2;
const SCHEMA: &str =
    "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = FAST;
    CREATE TABLE IF NOT EXISTS notes (key INTEGER PRIMARY KEY, passages BLOB NOT NULL);
    CREATE TABLE IF NOT EXISTS vectors (hash INTEGER PRIMARY KEY, vector BLOB NOT NULL);";

pub type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Embedded {
    pub offset: u64,
    pub hash: i64,
    pub signs: Signs,
}

pub struct Store {
    database: Connection,
    /// By [`crate::recall::Note::key`].
    notes: HashMap<u64, Box<[Embedded]>>,
}

impl Store {
    /// Whatever another model or version left in `folder` goes.
    pub fn open(folder: &Path, model: Revision) -> Result<Self> {
        folder
            .ancestors()
            .take(3)
            .try_for_each(make_private_folder)?;
        let name = format!("{VERSION}-{model}.sqlite");
        for entry in fs::read_dir(folder)?.flatten() {
            let is_ours = entry.file_name().to_string_lossy().starts_with(&name);
            if !is_ours {
                fs::remove_file(entry.path())?;
            }
        }
        Self::load(Connection::open(folder.join(name))?)
    }

    pub fn in_memory() -> Result<Self> {
        Self::load(Connection::open_in_memory()?)
    }

    fn load(database: Connection) -> Result<Self> {
        database.execute_batch(SCHEMA)?;
        let mut notes = HashMap::new();
        let mut all = database.prepare("SELECT key, passages FROM notes")?;
        for row in all.query_map([], |row| {
            Ok((row.get::<_, i64>(0)?, row.get::<_, Vec<u8>>(1)?))
        })? {
            let (key, passages) = row?;
            notes.insert(
                key.cast_unsigned(),
                postcard::from_bytes::<Vec<_>>(&passages)?.into(),
            );
        }
        drop(all);
        Ok(Self { database, notes })
    }

    pub fn passages(&self, key: Option<u64>) -> Option<&[Embedded]> {
        self.notes.get(&key?).map(|passages| &**passages)
    }

    pub fn vector(&self, hash: i64) -> Result<Option<Vec<u8>>> {
        let mut select = self
            .database
            .prepare_cached("SELECT vector FROM vectors WHERE hash = ?")?;
        Ok(select.query_row([hash], |row| row.get(0)).optional()?)
    }

    pub fn add(
        &mut self,
        notes: Vec<(u64, Box<[Embedded]>)>,
        vectors: &HashMap<i64, Vec<u8>>,
    ) -> Result<()> {
        let change = self.database.transaction()?;
        for (hash, vector) in vectors {
            change
                .prepare_cached("INSERT OR IGNORE INTO vectors VALUES (?, ?)")?
                .execute(params![hash, vector])?;
        }
        for (key, passages) in &notes {
            let row = params![key.cast_signed(), postcard::to_stdvec(passages)?];
            change
                .prepare_cached("INSERT OR REPLACE INTO notes VALUES (?, ?)")?
                .execute(row)?;
        }
        change.commit()?;
        self.notes.extend(notes);
        Ok(())
    }

    /// For a note that can't be read. It is tried again when it changes, and at the next start.
    pub fn pass_over(&mut self, key: u64) {
        self.notes.insert(key, Box::default());
    }

    /// Forgets the other notes, and the vectors that only they had.
    pub fn keep_only(&mut self, keys: &HashSet<u64>) -> Result<()> {
        let gone: Vec<_> = self
            .notes
            .extract_if(|key, _| !keys.contains(key))
            .collect();
        if gone.is_empty() {
            return Ok(());
        }
        let mut unused: HashSet<_> = gone
            .iter()
            .flat_map(|(_, passages)| passages)
            .map(|passage| passage.hash)
            .collect();
        for passage in self.notes.values().flatten() {
            unused.remove(&passage.hash);
        }
        let change = self.database.transaction()?;
        for (key, _) in gone {
            change
                .prepare_cached("DELETE FROM notes WHERE key = ?")?
                .execute([key.cast_signed()])?;
        }
        for hash in unused {
            change
                .prepare_cached("DELETE FROM vectors WHERE hash = ?")?
                .execute([hash])?;
        }
        Ok(change.commit()?)
    }
}
