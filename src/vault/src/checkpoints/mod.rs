//! Each commit's steps and contents, saved before it begins. They serve crash recovery and undo
//! alike.

mod clock;
mod commits;
mod contents;
mod database;
mod failure;
mod files;
mod header;
mod history;
mod open;
mod pieces;
mod pruning;
mod receipts;
mod salvage;
mod schema;

use std::collections::HashSet;
use std::path::Path;
use std::sync::atomic::{AtomicI64, Ordering};

use clock::clock_lag;
pub use commits::StoredCommit;
use consent::{AssistantId, Receipt};
pub use contents::Saved;
use contents::{delete_commit, save_contents};
use database::Database;
use failure::Failure;
pub use history::{RunFilter, StoredRun};
use jiff::Timestamp;
use parking_lot::Mutex;
use protocol::{Error, Result, Revision};
use receipts::save_receipt;
use rusqlite::{Connection, OptionalExtension, params};
use schema::ORDER_RUNS;

use crate::plan::{Plan, Step, Undone};

const DAMAGED_VERSION: &str = "The checkpoints hold a damaged version of a file, so the change that needs it \
    can't be undone. New changes can. The user should have the disk checked, and \
    take that version from a backup.";

#[derive(Debug)]
pub struct Checkpoints {
    database: Database,
    /// The highest number of a commit that this daemon has given, also in a file that is gone.
    last_number: AtomicI64,
    /// The contents that were found damaged, and have not been saved anew.
    damaged: Mutex<HashSet<Revision>>,
}

#[derive(Debug)]
pub struct Commit {
    pub number: i64,
    /// Part of the names of its temporary files.
    pub token: String,
    pub steps: Vec<Step>,
    /// No step from this position on has begun.
    pub reached: usize,
    pub done: bool,
}

/// The run that a commit belongs to.
#[derive(Debug, Clone, Default)]
pub struct RunLabel {
    pub id: String,
    pub title: String,
    pub program: String,
    pub assistant: AssistantId,
    pub vault_name: String,
    pub is_undo: bool,
    pub undoes: Undone,
}

impl Checkpoints {
    pub fn in_folder(state_folder: &Path) -> Self {
        Self {
            database: Database::in_folder(state_folder),
            last_number: AtomicI64::new(0),
            damaged: Mutex::default(),
        }
    }

    /// What the user should know of damage. It fails while no change can be saved.
    pub fn warnings(&self) -> Result<Vec<String>> {
        self.database.check_quickly()?;
        let mut warnings = Vec::new();
        if let Some(file) = self.database.files.set_aside().last() {
            warnings.push(format!(
                "The checkpoints for undo were damaged, and are set aside as {}. What could be \
                 read is kept, so some earlier changes may not be undone. New ones can. The \
                 user should have the disk checked, and can then delete that file.",
                file.display()
            ));
        }
        if !self.damaged.lock().is_empty() {
            warnings.push(DAMAGED_VERSION.to_owned());
        }
        Ok(warnings)
    }

    /// The error of a write that found no room, until some is freed or a change fits.
    pub fn shortage(&self) -> Option<Error> {
        self.database.shortage()
    }

    pub fn is_disk_full(&self) -> bool {
        self.database.is_disk_full()
    }

    /// Makes a run known that has changed nothing, so that it can still be asked about.
    pub fn note_run(&self, vault: &str, run: &RunLabel) -> Result<()> {
        self.database.write(|database| {
            save_run(database, vault, run, None)?;
            mark_undone(database, run)
        })
    }

    pub fn begin(
        &self,
        vault: &str,
        run: &RunLabel,
        plan: &Plan,
        token: String,
        reached: usize,
    ) -> Result<Commit> {
        let number = self.database.write(|database| {
            let now = Timestamp::now().as_microsecond();
            let number = self.next_number(database, now)?;
            save_run(database, vault, run, Some(number))?;
            let row = params![
                number,
                run.id,
                vault,
                token,
                reached as i64,
                serde_json::to_string(&plan.steps)?,
                now
            ];
            database
                .prepare_cached("INSERT INTO commits VALUES (?, ?, ?, ?, ?, 0, ?, ?)")?
                .execute(row)?;
            save_contents(database, number, plan)?;
            Ok(number)
        })?;
        self.damaged
            .lock()
            .retain(|revision| !plan.contents.contains_key(revision));
        Ok(Commit {
            number,
            token,
            steps: plan.steps.clone(),
            reached,
            done: false,
        })
    }

    /// Callers remember their commits by number, so none is given twice, even after the file was
    /// removed. The clock sees to that between daemons.
    fn next_number(&self, database: &Connection, now: i64) -> Result<i64, Failure> {
        let last = last_commit(database)?.max(self.last_number.load(Ordering::Relaxed));
        let number = last.saturating_add(1).max(now);
        self.last_number.store(number, Ordering::Relaxed);
        Ok(number)
    }

    pub fn reach(&self, commit: i64, reached: usize) -> Result<()> {
        let sql = "UPDATE commits SET reached = ? WHERE number = ?";
        self.database.write(|database| {
            still_there(
                database
                    .prepare_cached(sql)?
                    .execute([reached as i64, commit])?,
            )
        })
    }

    pub fn finish(&self, commit: i64, run: &RunLabel, receipt: Option<&Receipt>) -> Result<()> {
        self.database.write(|database| {
            still_there(
                database
                    .prepare_cached("UPDATE commits SET done = 1 WHERE number = ?")?
                    .execute([commit])?,
            )?;
            if let Some(receipt) = receipt {
                save_receipt(database, commit, receipt)?;
            }
            for ((number, position), own) in &run.undoes.steps {
                let sql =
                    "INSERT INTO reversals SELECT number, ?, ?, ? FROM commits WHERE number = ?";
                database.prepare_cached(sql)?.execute(params![
                    position,
                    commit,
                    *own as i64,
                    number
                ])?;
            }
            mark_undone(database, run)
        })?;
        self.database.forget_shortage();
        Ok(())
    }

    pub fn is_finished(&self, commit: i64) -> Result<bool> {
        let sql = "SELECT 1 FROM commits WHERE number = ? AND done";
        self.database
            .read(|database| Ok(database.prepare_cached(sql)?.exists([commit])?))
    }

    /// Ends a commit that was taken back, but for the steps that `stayed`.
    pub fn abandon(&self, commit: i64, stayed: &[Step]) -> Result<()> {
        self.database.write(|database| {
            if stayed.is_empty() {
                let sql = "SELECT run FROM commits WHERE number = ?";
                let run: Option<String> = database
                    .query_row(sql, [commit], |row| row.get(0))
                    .optional()?;
                delete_commit(database, commit)?;
                database.execute(&format!("{ORDER_RUNS} WHERE id = ?"), [run])?;
            } else {
                let steps = serde_json::to_string(stayed)?;
                database.execute(
                    "UPDATE commits SET done = 1, steps = ? WHERE number = ?",
                    params![steps, commit],
                )?;
            }
            Ok(())
        })
    }

    /// A vault's newest commit if it is unfinished, and then up to `done` finished commits. No
    /// older commit can be unfinished.
    pub fn last_commits(&self, vault: &str, done: usize) -> Result<Vec<Commit>> {
        let sql = "SELECT number, token, reached, done, steps FROM commits
            WHERE vault = ? ORDER BY number DESC";
        self.database.read(|database| {
            let mut query = database.prepare_cached(sql)?;
            let mut rows = query.query([vault])?;
            let mut commits = Vec::new();
            let mut wanted = done;
            while let Some(row) = rows.next()? {
                let is_done = row.get(3)? || !commits.is_empty();
                let Some(left) = wanted.checked_sub(is_done.into()) else {
                    break;
                };
                wanted = left;
                commits.push(Commit {
                    number: row.get(0)?,
                    token: row.get(1)?,
                    steps: serde_json::from_str(row.get_ref(4)?.as_str()?)?,
                    reached: row.get::<_, u32>(2)? as usize,
                    done: is_done,
                });
            }
            Ok(commits)
        })
    }
}

/// A change whose checkpoint is lost while it is made must be taken back at once, as nothing could
/// do so later.
fn still_there(updated_rows: usize) -> Result<(), Failure> {
    if updated_rows == 0 {
        Err("the file was removed or damaged during the change".into())
    } else {
        Ok(())
    }
}

fn last_commit(database: &Connection) -> Result<i64, Failure> {
    let mut query = database.prepare_cached("SELECT coalesce(max(number), 0) FROM commits")?;
    Ok(query.query_row([], |row| row.get(0))?)
}

fn mark_undone(database: &Connection, run: &RunLabel) -> Result<(), Failure> {
    for undone in &run.undoes.runs {
        database.execute(
            "UPDATE runs SET undone_by = coalesce(undone_by, ?) WHERE id = ?",
            [&run.id, undone],
        )?;
        // Undoing an undo brings back what that took away.
        database.execute(
            "UPDATE runs SET undone_by = NULL WHERE undone_by = ?",
            [undone],
        )?;
    }
    Ok(())
}

fn save_run(
    database: &Connection,
    vault: &str,
    run: &RunLabel,
    commit: Option<i64>,
) -> Result<(), Failure> {
    let sql = "INSERT INTO runs (id, vault, title, program, started_at, changed_at, is_undo,
            assistant, assistant_token, vault_name, last_commit, clock_lag)
        VALUES (?1, ?2, ?3, ?4, ?5, ?5, ?6, ?7, ?8, ?9, coalesce(?10, 0), ?11)
        ON CONFLICT DO UPDATE SET changed_at = ?5, vault = ?2, kept = 0, undone_by = NULL,
            last_commit = coalesce(?10, last_commit), clock_lag = ?11";
    let now = Timestamp::now().as_microsecond();
    let lag = clock_lag(database, now)?;
    let RunLabel {
        id,
        title,
        program,
        assistant: AssistantId { name, token },
        vault_name,
        is_undo,
        ..
    } = run;
    let row = params![
        id, vault, title, program, now, is_undo, name, token, vault_name, commit, lag
    ];
    database.prepare_cached(sql)?.execute(row)?;
    Ok(())
}
