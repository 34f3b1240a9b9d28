//! Dropping runs: after 30 days, and sooner under the user's cap.

use jiff::{SignedDuration, Timestamp};
use protocol::{Result, limits};
use rusqlite::{Connection, OptionalExtension};

use super::contents::{delete_commit, has_whole_contents};
use super::failure::deleted;
use super::open::{LOG_BYTES, used_bytes};
use super::{Checkpoints, Failure};

/// Calls get their turn between two transactions.
const DROPPED_AT_ONCE: usize = 64;
/// A transaction takes about as much room as it frees, in the log or in memory.
const FREED_AT_ONCE: u64 = 16 << 20;

const EXPIRED: &str = "SELECT id FROM runs
    WHERE changed_at + clock_lag < ?
        AND NOT EXISTS (SELECT 1 FROM commits WHERE run = id AND NOT done)
    ORDER BY last_commit";

/// Oldest first. The run of a vault's latest change stays. So does an undo while what it took back
/// is kept, which could otherwise be taken back twice.
const DISPENSABLE: &str = "SELECT id FROM runs
    WHERE NOT EXISTS (
        SELECT 1 FROM commits AS own WHERE run = id AND (
            NOT done
            OR NOT EXISTS (SELECT 1 FROM commits WHERE number > own.number
                AND vault = own.vault AND done)
            OR EXISTS (
                SELECT 1 FROM reversals JOIN commits USING (number)
                    WHERE by_number = own.number AND run != own.run)))
    ORDER BY last_commit";

impl Checkpoints {
    /// Looks for damage, drops the runs that are past keeping, and converts what an older version
    /// stored. `now` comes from [`Self::believable_time`].
    pub fn prune(&self, now: Timestamp) -> Result<()> {
        let checked = self.database.check_fully();
        let oldest = now - SignedDuration::from_hours(24 * limits::DAYS_KEPT);
        self.database.files.remove_set_aside_before(oldest);
        let oldest = oldest.as_microsecond();
        let expired = |database: &Connection| {
            Ok(database
                .prepare_cached(EXPIRED)?
                .query_row([oldest], |row| row.get(0))
                .optional()?)
        };
        if self.drop_runs(expired)? {
            self.database.empty_log()?;
        }
        checked.and_then(|()| self.convert())
    }

    /// Drops the oldest runs until the files fit into `cap` bytes. An open run stays, or its undo
    /// would be partial. Returns whether any was dropped.
    pub fn keep_within(&self, cap: u64, is_open: impl Fn(&str) -> bool) -> Result<bool> {
        if self.bytes() <= cap {
            return Ok(false);
        }
        // The cap is undercut by the log's size, so that most later changes need no pruning.
        let wanted = cap - LOG_BYTES.min(cap / 8);
        let has_dropped = self.drop_runs(|database| {
            // Once they are converted, they may well fit.
            if used_bytes(database)? <= wanted || has_whole_contents(database)? {
                return Ok(None);
            }
            let mut query = database.prepare_cached(DISPENSABLE)?;
            let mut runs = query.query_map([], |row| row.get::<_, String>(0))?;
            Ok(runs
                .find(|run| !run.as_ref().is_ok_and(|run| is_open(run)))
                .transpose()?)
        })?;
        // The log is emptied even if no run was dropped, since the log alone may exceed the cap.
        self.database.empty_log().map(|()| has_dropped)
    }

    /// What the files take on disk.
    pub fn bytes(&self) -> u64 {
        self.database.bytes()
    }

    fn drop_runs(
        &self,
        next: impl Fn(&Connection) -> Result<Option<String>, Failure>,
    ) -> Result<bool> {
        let drop_some = |database: &Connection| {
            let before = used_bytes(database)?;
            let mut dropped = 0;
            while dropped < DROPPED_AT_ONCE
                && before.saturating_sub(used_bytes(database)?) < FREED_AT_ONCE
            {
                let Some(run) = next(database)? else { break };
                delete_run(database, &run)?;
                dropped += 1;
            }
            Ok(dropped)
        };
        let mut has_dropped = false;
        loop {
            let logged = match self.database.read(&next) {
                Ok(None) => Ok(0),
                Ok(Some(_)) => self.database.write(drop_some),
                Err(error) => Err(error),
            };
            let dropped = match logged {
                Err(_) if self.database.is_short_of_room() => {
                    self.database.write_in_place(drop_some)?
                }
                logged => logged?,
            };
            if dropped == 0 {
                return Ok(has_dropped);
            }
            has_dropped = true;
        }
    }
}

fn delete_run(database: &Connection, run: &str) -> Result<(), Failure> {
    let mut query = database.prepare_cached("SELECT number FROM commits WHERE run = ?")?;
    let commits: Vec<i64> = query
        .query_map([run], |row| row.get(0))?
        .collect::<Result<_, _>>()?;
    let mut delete_receipt =
        database.prepare_cached("DELETE FROM receipts WHERE number = ? AND until < ?")?;
    for commit in commits {
        delete_commit(database, commit)?;
        delete_receipt.execute([commit, Timestamp::now().as_microsecond()])?;
    }
    deleted(
        database
            .prepare_cached("DELETE FROM runs WHERE id = ?")?
            .execute([run])?,
    )
}
