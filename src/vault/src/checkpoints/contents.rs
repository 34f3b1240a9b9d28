//! The contents that commits name: kept in pieces, or still whole as versions 1 to 3 stored them.

use std::collections::HashSet;

use bytes::Bytes;
use protocol::{Result, Revision};
use rusqlite::{Connection, OptionalExtension, params};

use super::database::deleted;
use super::pieces::{Pieces, release};
use super::{Checkpoints, Failure};
use crate::plan::{Plan, Step};

/// Calls get their turn between two transactions, and the disk needs little room to spare.
const CONVERTED_AT_ONCE: usize = 4 << 20;

impl Checkpoints {
    /// `None` if it was never kept, or no longer is what its revision says.
    pub fn content(&self, revision: Revision) -> Result<Option<Bytes>> {
        let content = self.0.read(|database| {
            if let Some(content) = Pieces::of(database)?.load(revision)? {
                return Ok(Some(content));
            }
            let mut whole = database.prepare_cached("SELECT content FROM contents WHERE revision = ?")?;
            Ok(whole.query_row([revision.0], |row| row.get::<_, Vec<u8>>(0)).optional()?.map(Bytes::from))
        })?;
        Ok(content.filter(|content| Revision::of(content) == revision))
    }

    /// Turns the whole contents into pieces. Each is in one form or the other, wherever this is cut short.
    pub(super) fn convert(&self) -> Result<()> {
        if !self.has_whole_contents()? {
            return Ok(());
        }
        while self.0.write(convert_some)? {}
        self.0.empty_log()
    }

    pub(super) fn has_whole_contents(&self) -> Result<bool> {
        self.0.read(|database| Ok(database.prepare_cached("SELECT 1 FROM contents")?.exists([])?))
    }
}

pub fn save_contents(database: &Connection, commit: i64, plan: &Plan) -> Result<(), Failure> {
    let (mut pieces, mut seen) = (Pieces::of(database)?, HashSet::new());
    for revision in plan.steps.iter().flat_map(Step::revisions).filter(|revision| seen.insert(*revision)) {
        database.prepare_cached("INSERT INTO uses VALUES (?, ?)")?.execute(params![commit, revision.0])?;
        plan.contents.get(&revision).map_or(Ok(()), |content| pieces.save(revision, content))?;
    }
    Ok(())
}

/// Deletes the commit, and the contents that only it needed.
pub fn delete_commit(database: &Connection, commit: i64) -> Result<(), Failure> {
    let mut query = database.prepare_cached("SELECT revision FROM uses WHERE number = ?")?;
    let revisions: Vec<[u8; 32]> = query.query_map([commit], |row| row.get(0))?.collect::<Result<_, _>>()?;
    database.prepare_cached("DELETE FROM commits WHERE number = ?")?.execute([commit])?;
    for revision in revisions.into_iter().map(Revision) {
        if !is_used(database, revision)? {
            database.prepare_cached("DELETE FROM contents WHERE revision = ?")?.execute([revision.0])?;
            release(database, revision)?;
        }
    }
    Ok(())
}

/// Returns whether any may be left. The newest go first, since the file shrinks from its end.
fn convert_some(database: &Connection) -> Result<bool, Failure> {
    let (mut pieces, mut converted) = (Pieces::of(database)?, 0);
    let mut newest = database.prepare_cached("SELECT rowid, content FROM contents ORDER BY 1 DESC LIMIT 1")?;
    while converted < CONVERTED_AT_ONCE {
        let mut rows = newest.query([])?;
        let Some(row) = rows.next()? else { return Ok(false) };
        let (id, content): (i64, _) = (row.get(0)?, row.get_ref(1)?.as_bytes().unwrap_or_default());
        // A damaged one has another revision, which no commit uses.
        let revision = Revision::of(content);
        if is_used(database, revision)? {
            pieces.save(revision, content)?;
        }
        converted += content.len();
        drop(rows);
        deleted(database.prepare_cached("DELETE FROM contents WHERE rowid = ?")?.execute([id])?)?;
    }
    Ok(true)
}

fn is_used(database: &Connection, revision: Revision) -> Result<bool, Failure> {
    Ok(database.prepare_cached("SELECT 1 FROM uses WHERE revision = ?")?.exists([revision.0])?)
}
