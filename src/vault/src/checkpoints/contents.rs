//! The contents that commits name: kept in pieces, or still whole as versions 1 to 3 stored them.

use bytes::Bytes;
use itertools::Itertools;
use protocol::{Result, Revision};
use rusqlite::{Connection, OptionalExtension, params};

use super::failure::deleted;
use super::pieces::{Pieces, find, release};
use super::{Checkpoints, Failure};
use crate::plan::{Contents, Plan, Step};

/// Calls get their turn between two transactions, and the disk needs little room to spare.
const CONVERTED_AT_ONCE: usize = 4 << 20;

/// What the checkpoints hold of one content.
#[derive(Debug, Default)]
pub enum Saved {
    Whole(Bytes),
    Damaged,
    #[default]
    Missing,
}

impl Checkpoints {
    /// `None` if it was never kept, or no longer is what its revision says.
    pub fn content(&self, revision: Revision) -> Result<Option<Bytes>> {
        Ok(match self.saved(revision)? {
            Saved::Whole(content) => Some(content),
            Saved::Damaged | Saved::Missing => None,
        })
    }

    pub fn saved(&self, revision: Revision) -> Result<Saved> {
        let saved = self.database.read(|database| {
            if let Some(content) = Pieces::of(database)?.load(revision)? {
                return Ok(Saved::Whole(content));
            }
            let mut whole =
                database.prepare_cached("SELECT content FROM contents WHERE revision = ?")?;
            Ok(
                match whole
                    .query_row([revision.0], |row| row.get::<_, Vec<u8>>(0))
                    .optional()?
                {
                    Some(content) => Saved::Whole(content.into()),
                    None if find(database, &revision.0)?.is_some() => Saved::Damaged,
                    None => Saved::Missing,
                },
            )
        })?;
        match saved {
            Saved::Missing => Ok(saved),
            Saved::Whole(ref content) if Revision::of(content) == revision => Ok(saved),
            Saved::Whole(_) | Saved::Damaged => {
                self.damaged.lock().insert(revision);
                Ok(Saved::Damaged)
            }
        }
    }

    /// Adds contents that an unfinished commit names, and that its plan had no room for.
    pub fn add_contents(&self, contents: &Contents) -> Result<()> {
        self.database.write(|database| {
            let mut pieces = Pieces::of(database)?;
            contents
                .iter()
                .try_for_each(|(revision, content)| pieces.save(*revision, content))
        })
    }

    /// Turns the contents that older versions stored whole into pieces. If this is cut short, each
    /// content is still complete in one of the two forms.
    pub(super) fn convert(&self) -> Result<()> {
        if !self.database.read(has_whole_contents)? {
            return Ok(());
        }
        while self.database.write(convert_some)? {}
        self.database.empty_log()
    }
}

pub fn has_whole_contents(database: &Connection) -> Result<bool, Failure> {
    Ok(database
        .prepare_cached("SELECT 1 FROM contents")?
        .exists([])?)
}

pub fn save_contents(database: &Connection, commit: i64, plan: &Plan) -> Result<(), Failure> {
    note_uses(database, commit, &plan.steps)?;
    let mut pieces = Pieces::of(database)?;
    for revision in plan.steps.iter().flat_map(Step::revisions).unique() {
        if let Some(content) = plan.contents.get(&revision) {
            pieces.save(revision, content)?;
        }
    }
    Ok(())
}

pub fn note_uses(database: &Connection, commit: i64, steps: &[Step]) -> Result<(), Failure> {
    let mut insert = database.prepare_cached("INSERT OR IGNORE INTO uses VALUES (?, ?)")?;
    for revision in steps.iter().flat_map(Step::revisions) {
        insert.execute(params![commit, revision.0])?;
    }
    Ok(())
}

/// Deletes the commit, and the contents that only it needed.
pub fn delete_commit(database: &Connection, commit: i64) -> Result<(), Failure> {
    let mut query = database.prepare_cached("SELECT revision FROM uses WHERE number = ?")?;
    let revisions: Vec<[u8; 32]> = query
        .query_map([commit], |row| row.get(0))?
        .collect::<Result<_, _>>()?;
    database
        .prepare_cached("DELETE FROM commits WHERE number = ?")?
        .execute([commit])?;
    for revision in revisions.into_iter().map(Revision) {
        if !is_used(database, revision)? {
            database
                .prepare_cached("DELETE FROM contents WHERE revision = ?")?
                .execute([revision.0])?;
            release(database, revision)?;
        }
    }
    Ok(())
}

/// Returns whether any may be left. The newest go first, since the file shrinks from its end.
fn convert_some(database: &Connection) -> Result<bool, Failure> {
    let mut pieces = Pieces::of(database)?;
    let mut converted = 0;
    let mut newest =
        database.prepare_cached("SELECT rowid, content FROM contents ORDER BY 1 DESC LIMIT 1")?;
    while converted < CONVERTED_AT_ONCE {
        let mut rows = newest.query([])?;
        let Some(row) = rows.next()? else {
            return Ok(false);
        };
        let id: i64 = row.get(0)?;
        let content = row.get_ref(1)?.as_bytes().unwrap_or_default();
        // A damaged content has another revision, which no commit uses.
        let revision = Revision::of(content);
        if is_used(database, revision)? {
            pieces.save(revision, &Bytes::copy_from_slice(content))?;
        }
        converted += content.len();
        drop(rows);
        deleted(
            database
                .prepare_cached("DELETE FROM contents WHERE rowid = ?")?
                .execute([id])?,
        )?;
    }
    Ok(true)
}

fn is_used(database: &Connection, revision: Revision) -> Result<bool, Failure> {
    Ok(database
        .prepare_cached("SELECT 1 FROM uses WHERE revision = ?")?
        .exists([revision.0])?)
}
