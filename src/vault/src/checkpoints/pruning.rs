//! Dropping runs: after 30 days, and sooner under the user's cap.

use jiff::{SignedDuration, Timestamp};
use protocol::{Result, limits};
use rusqlite::{Connection, OptionalExtension};

use super::contents::delete_commit;
use super::database::{LOG_BYTES, deleted, used_bytes};
use super::{Checkpoints, Failure};

/// Calls get their turn between two transactions.
const DROPPED_AT_ONCE: usize = 64;

const EXPIRED: &str = "SELECT id FROM runs
    WHERE changed_at < ? AND NOT EXISTS (SELECT 1 FROM commits WHERE run = id AND NOT done)";

/// Oldest first. The run of a vault's latest change stays. So does an undo while what it took back is kept, which
/// could otherwise be taken back twice.
const DISPENSABLE: &str = "SELECT id FROM runs
    WHERE NOT EXISTS (
        SELECT 1 FROM commits AS own WHERE run = id AND (
            NOT done
            OR NOT EXISTS (SELECT 1 FROM commits WHERE number > own.number AND vault = own.vault AND done)
            OR EXISTS (
                SELECT 1 FROM reversals JOIN commits USING (number) WHERE by_number = own.number AND run != own.run)))
    ORDER BY changed_at";

impl Checkpoints {
    /// Drops the runs that are past keeping, and converts what an older version stored.
    pub fn prune(&self, now: Timestamp) -> Result<()> {
        let oldest = (now - SignedDuration::from_hours(24 * limits::DAYS_KEPT)).as_microsecond();
        let expired = |database: &Connection| {
            Ok(database.prepare_cached(EXPIRED)?.query_row([oldest], |row| row.get(0)).optional()?)
        };
        if self.drop_runs(expired)? {
            self.0.empty_log()?;
        }
        self.convert()
    }

    /// Drops the oldest runs until the files fit into `cap` bytes. An open run stays, or its undo would be partial.
    /// Returns whether any was dropped.
    pub fn keep_within(&self, cap: u64, is_open: impl Fn(&str) -> bool) -> Result<bool> {
        // Once they are converted, they may well fit.
        if self.bytes() <= cap || self.has_whole_contents()? {
            return Ok(false);
        }
        // With room for the log, most changes need not come here.
        let wanted = cap - LOG_BYTES.min(cap / 8);
        let has_dropped = self.drop_runs(|database| {
            if used_bytes(database)? <= wanted {
                return Ok(None);
            }
            let mut query = database.prepare_cached(DISPENSABLE)?;
            let mut runs = query.query_map([], |row| row.get::<_, String>(0))?;
            Ok(runs.find(|run| !run.as_ref().is_ok_and(|run| is_open(run))).transpose()?)
        })?;
        // Also when none was dropped, since the log alone may be what is too much.
        self.0.empty_log().map(|()| has_dropped)
    }

    /// What the files take on disk.
    pub fn bytes(&self) -> u64 {
        self.0.bytes()
    }

    fn drop_runs(&self, next: impl Fn(&Connection) -> Result<Option<String>, Failure>) -> Result<bool> {
        let mut has_dropped = false;
        while self.0.read(&next)?.is_some() {
            self.0.write(|database| {
                for _ in 0..DROPPED_AT_ONCE {
                    let Some(run) = next(database)? else { break };
                    delete_run(database, &run)?;
                }
                Ok(())
            })?;
            has_dropped = true;
        }
        Ok(has_dropped)
    }
}

fn delete_run(database: &Connection, run: &str) -> Result<(), Failure> {
    let mut query = database.prepare_cached("SELECT number FROM commits WHERE run = ?")?;
    let commits: Vec<i64> = query.query_map([run], |row| row.get(0))?.collect::<Result<_, _>>()?;
    commits.into_iter().try_for_each(|commit| delete_commit(database, commit))?;
    deleted(database.prepare_cached("DELETE FROM runs WHERE id = ?")?.execute([run])?)
}
