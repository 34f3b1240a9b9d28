//! Looking back at runs in the checkpoints.

use std::collections::HashSet;

use consent::AssistantId;
use jiff::Timestamp;
use protocol::Result;
use rusqlite::{Row, params};

use super::{Checkpoints, Failure};
use crate::plan::{Step, StepId};

pub(super) const RUN: &str =
    "SELECT id, vault, title, program, started_at, changed_at, is_undo, kept, undone_by NOT NULL,
    assistant, assistant_token, vault_name, last_commit FROM runs";

type StoredStep = (StepId, Step);

#[derive(Debug, Clone)]
pub struct StoredRun {
    pub id: String,
    pub vault: String,
    pub title: String,
    pub program: String,
    pub assistant: AssistantId,
    pub vault_name: String,
    pub started_at: Timestamp,
    pub changed_at: Timestamp,
    pub is_undo: bool,
    pub kept: bool,
    pub undone: bool,
    pub last_commit: i64,
}

/// Which runs to list.
pub struct RunFilter<'a> {
    pub vault: Option<&'a str>,
    /// Serves while the vault's id can't be read.
    pub vault_name: &'a str,
    pub id_prefix: Option<&'a str>,
}

impl Checkpoints {
    pub fn run(&self, id: &str) -> Result<Option<StoredRun>> {
        self.database.read(|database| {
            database
                .prepare(&format!("{RUN} WHERE id = ?"))?
                .query_and_then([id], stored_run)?
                .next()
                .transpose()
        })
    }

    /// The runs that changed something, the last to do so first.
    pub fn runs(&self, filter: &RunFilter, offset: usize, limit: usize) -> Result<Vec<StoredRun>> {
        // As a range, so that only those runs are looked at.
        let by_id = if filter.id_prefix.is_some() {
            "id >= ?1 AND id < ?1 || char(0x10ffff)"
        } else {
            "?1 IS NULL"
        };
        let sql = format!(
            "{RUN} WHERE {by_id} AND coalesce(vault = ?2, vault_name = ?3)
            AND EXISTS (SELECT 1 FROM commits WHERE run = id AND done)
            ORDER BY last_commit DESC LIMIT ?4 OFFSET ?5"
        );
        let offset = i64::try_from(offset).unwrap_or(i64::MAX);
        let arguments = params![
            filter.id_prefix,
            filter.vault,
            filter.vault_name,
            limit as i64,
            offset
        ];
        self.database.read(|database| {
            database
                .prepare(&sql)?
                .query_and_then(arguments, stored_run)?
                .collect()
        })
    }

    /// The numbers of a run's commits, oldest first.
    pub fn commits_of(&self, run: &str) -> Result<Vec<i64>> {
        self.database.read(|database| {
            let mut query = database
                .prepare_cached("SELECT number FROM commits WHERE run = ? AND done ORDER BY 1")?;
            Ok(query
                .query_map([run], |row| row.get(0))?
                .collect::<Result<_, _>>()?)
        })
    }

    /// Those of `commits` that haven't been dropped.
    pub fn still_kept(&self, commits: &[i64]) -> Result<Vec<i64>> {
        self.database.read(|database| {
            let mut query = database.prepare_cached("SELECT 1 FROM commits WHERE number = ?")?;
            let kept = commits
                .iter()
                .map(|commit| Ok(query.exists([commit])?.then_some(*commit)));
            kept.filter_map(Result::transpose).collect()
        })
    }

    /// The steps of these commits in one list, and the runs that they are from.
    pub fn steps(&self, commits: &[i64]) -> Result<(Vec<StoredStep>, Vec<String>)> {
        self.database.read(|database| {
            let mut query =
                database.prepare_cached("SELECT steps, run FROM commits WHERE number = ?")?;
            let mut steps = Vec::new();
            let mut runs = Vec::new();
            for commit in commits {
                if let Some(row) = query.query([commit])?.next()? {
                    let own: Vec<Step> = serde_json::from_str(row.get_ref(0)?.as_str()?)?;
                    steps.extend((0..).map(|position| (*commit, position)).zip(own));
                    runs.push(row.get(1)?);
                }
            }
            runs.sort();
            runs.dedup();
            Ok((steps, runs))
        })
    }

    /// Steps that an undo outside `commits` has taken back, and no redo has brought again.
    /// `commits` are in order.
    pub fn taken_back(&self, commits: &[i64]) -> Result<HashSet<StepId>> {
        let sql = "SELECT number, position, by_number, by_position FROM reversals
            WHERE number >= ? ORDER BY 3 DESC";
        self.database.read(|database| {
            let mut query = database.prepare_cached(sql)?;
            let mut rows = query.query([commits.first()])?;
            let mut steps = HashSet::new();
            while let Some(row) = rows.next()? {
                let by: StepId = (row.get(2)?, row.get(3)?);
                if !steps.contains(&by) && commits.binary_search(&by.0).is_err() {
                    steps.insert((row.get(0)?, row.get(1)?));
                }
            }
            Ok(steps)
        })
    }

    pub fn keep(&self, run: &str) -> Result<()> {
        self.database.write(|database| {
            Ok(database
                .execute("UPDATE runs SET kept = 1 WHERE id = ?", [run])
                .map(drop)?)
        })
    }
}

pub(super) fn stored_run(row: &Row) -> Result<StoredRun, Failure> {
    Ok(StoredRun {
        id: row.get(0)?,
        vault: row.get(1)?,
        title: row.get(2)?,
        program: row.get(3)?,
        started_at: Timestamp::from_microsecond(row.get(4)?)?,
        changed_at: Timestamp::from_microsecond(row.get(5)?)?,
        is_undo: row.get(6)?,
        kept: row.get(7)?,
        undone: row.get(8)?,
        assistant: AssistantId {
            name: row.get(9)?,
            token: row.get(10)?,
        },
        vault_name: row.get(11)?,
        last_commit: row.get(12)?,
    })
}
